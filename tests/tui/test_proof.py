"""The Contract tab as the proof, and witnesses in the drift panel."""

import threading

import pytest

from driftmap.core.statements.verdicts import Verdicts
from driftmap.workspace.demo import make_demo
from driving import exploring, in_loop
from support import commit, write


@pytest.fixture
def shop(tmp_path):
    return make_demo(tmp_path / "shop")


async def step_to(person, text):
    await person.press("8", "home")
    await person.press(*"j" * next(at for at, row in enumerate(person.rows("contract")) if text in row))


@pytest.mark.parametrize("size", [(80, 24), (132, 36)])
@in_loop
async def test_the_first_screen_shows_what_broke_and_the_commits(shop, size):
    async with exploring(shop, size) as person:
        drawn = person.drawn("#drift")
        witnessed = [finding for finding in person.explorer.view.snapshot.findings if finding.broken_by]
        assert sum(finding.broken_by.id[:7] in drawn for finding in witnessed) >= 3
        assert " hold, 9 broken" in person.drawn("Header")


@in_loop
async def test_each_statement_is_marked_and_keys_step_through_them(shop):
    async with exploring(shop) as person:
        await person.press("8")
        drawn = person.drawn("MainView")
        assert "✓`transfer()`" in drawn and "✗`format_price()`" in drawn and "‹○\xa0owner›" in drawn
        stops = []
        for _ in range(5):
            await person.press("n")
            stops.append(person.explorer.pane.row.text.split()[1])
        assert stops == [
            "src/shop/emails/",
            "format_price()",
            "src/shop/schema.sql",
            "make",
            "src/shop/checkout/AGENTS.md",
        ]
        await person.press("N", "N")
        assert "Keep the schema beside its queries driftmap demo, 2025-01-29" in person.detail
        assert "Moved to src/shop/db/schema.sql" in person.detail
        await person.press("slash")
        await person.type("broken name")
        assert person.rows("contract") == ["✗ format_price() name broken"]


@in_loop
async def test_enter_goes_to_the_evidence_and_backspace_returns(shop, monkeypatch):
    opened = []
    async with exploring(shop) as person:
        monkeypatch.setattr(person.explorer.handoff, "edit", lambda place: opened.append(place.place))
        await step_to(person, "make test")
        assert "Makefile:6" in person.detail
        await step_to(person, "transfer()")
        assert "def transfer(" in person.detail
        await person.press("e", "E", "enter")
        assert opened == ["AGENTS.md:17", "src/shop/db/ledger.py:4"]
        assert person.selection == "src/shop/db/ledger.py"
        await person.press("backspace")
        assert "transfer()" in person.explorer.pane.row.text


@in_loop
async def test_f_stages_the_fix_and_without_one_it_says_who_can(tmp_path):
    commit(tmp_path, {"AGENTS.md": "Call `fire_kiln()` in `src/a.py`.\n", "src/a.py": "def fire_kiln():\n    pass\n"})
    commit(tmp_path, {"src/a.py": None, "src/b.py": "def fire_kiln():\n    pass\n"})
    async with exploring(tmp_path) as person:
        await step_to(person, "src/a.py")
        await person.press("f")
        assert [fix.path for fix in person.explorer.triage.staged.values()] == ["AGENTS.md"]
        write(tmp_path, {"src/b.py": "HEAT = 1\n"})
        await person.press("R")
        await step_to(person, "fire_kiln")
        assert "No fix is sure. v asks a model for new words." in person.detail


@in_loop
async def test_other_documents_stay_in_reach(shop):
    async with exploring(shop) as person:
        await person.go("src/shop/pay")
        await person.press("8", "d", "j")
        assert "Memory" in person.rows("contract") and "an agent's notes" in person.detail
        await person.press("k", "enter")
        assert person.selection == "AGENTS.md" and "✗`format_price()`" in person.drawn("MainView")


@in_loop
async def test_the_panes_fill_before_the_witnesses_which_leave_the_cursor_alone(shop, monkeypatch):
    allowed, settle = threading.Event(), Verdicts.settle

    def slow(verdicts, *progress):
        for tell in progress:
            tell("Asking history")
            allowed.wait()
        return settle(verdicts, *progress)

    monkeypatch.setattr(Verdicts, "settle", slow)
    async with exploring(shop, wait=False) as person:
        while not (
            hasattr(person.app, "explorer") and "Asking history" in person.drawn("Bar") and person.rows("drift")
        ):
            await person.pilot.pause(0.01)
        drift = person.explorer.panes["drift"]
        assert person.rows("depends") and not any("format_price" in row for row in person.rows("drift"))
        person.explorer.action_pane("drift")
        await person.pilot.pause()
        drift.go(next(at for at, row in enumerate(drift.rows) if "unused" in row.text))
        allowed.set()
        await person.until(lambda: any("format_price" in row for row in person.rows("drift")))
        assert "unused" in drift.row.text and "hold" in person.drawn("Header")


@in_loop
async def test_a_rename_marks_the_sentence_and_no_witness_goes_meanwhile(shop, monkeypatch):
    async with exploring(shop, watch=True) as person:
        await step_to(person, "transfer()")
        shown, drift = [], person.explorer.panes["drift"]
        present = drift.present
        monkeypatch.setattr(drift, "present", lambda view: (shown.append(view), present(view)))
        for file in (shop / "src").rglob("*.py"):
            file.write_text(file.read_text().replace("transfer", "move_cents"))
        await person.until(lambda: "✗`transfer()`" in person.drawn("MainView"))
        assert "uncommitted work" in person.detail
        assert all(any(finding.target == "format_price" for finding in view.snapshot.findings) for view in shown)


@in_loop
async def test_notes_on_missing_lists_fold_into_one_row(tmp_path):
    parts = {f"{name}/{file}": text for name in "abc" for file, text in (("AGENTS.md", "Hi"), ("x.py", "import z.y"))}
    async with exploring(write(tmp_path, parts | {"z/y.py": ""})) as person:
        await person.press("4")
        assert person.rows("drift") == ["Notes 3", "▸ 3 contracts no list"]
        await person.press("enter")
        assert person.rows("drift")[1:] == ["▾ 3 contracts no list", "· a no list", "· b no list", "· c no list"]
        await person.press("a")
        assert len(person.explorer.triage.staged) == 3


@in_loop
async def test_the_proof_scrolls_from_the_list_and_a_click_chooses_a_statement(tmp_path):
    text = "".join(f"Line {number} says little.\n" for number in range(100)) + "See `src/a.py`.\n"
    async with exploring(write(tmp_path, {"AGENTS.md": text, "src/a.py": ""})) as person:
        await person.press("8", "J", "J")
        assert "Line 50 says" in person.seen and "Line 3 says" not in person.seen
        await person.press("J", "J", "J")
        row = next(y for y, line in enumerate(person.drawn("MainView").splitlines()) if "src/a.py" in line)
        await person.pilot.click("MainView", offset=(14, row))
        await person.until(lambda: "src/a.py" in person.explorer.pane.row.text)
