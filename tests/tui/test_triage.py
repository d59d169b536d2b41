import asyncio
import json

import pytest

from driving import exploring, in_loop
from support import commit, run, write

PAY = "src/shop/pay/AGENTS.md"
DECISIONS = ".driftmap/decisions.jsonl"


@in_loop
async def test_see_drift_accept_write_and_it_is_gone_with_every_other_byte_unchanged(demo):
    before = b"\xef\xbb\xbf" + (demo / PAY).read_bytes().replace(b"\n", b"\r\n").rstrip()
    write(demo, {PAY: before})
    async with exploring(demo) as person:
        await person.go("pay")
        assert "↓ pay → log unlisted" in person.rows("drift")
        await person.press("5")
        assert "add src/shop/log" in person.explorer.pane.row.text
        assert "3 imports in 3 files" in person.detail
        await person.press("a", "w")
        assert "+- `src/shop/log/`" in person.detail
        assert (demo / PAY).read_bytes() == before
        await person.press("w", "4")
        assert "↓ pay → log unlisted" not in person.rows("drift")
        assert "■ src/shop/log 3" in person.rows("depends")
        assert (demo / PAY).read_bytes() == before.replace(b"first\r\n", b"first\r\n- `src/shop/log/`\r\n")
        assert not person.explorer.triage.staged

        await person.press("u")
        assert (demo / PAY).read_bytes() == before
        assert "↓ pay → log unlisted" in person.rows("drift")
        assert len(person.explorer.triage.staged) == 1


@in_loop
async def test_a_group_is_accepted_with_a_reworded_condition(demo):
    async with exploring(demo) as person:
        await person.go("pay")
        await person.press("5", "r")
        await person.type("keeps the [audit] trail")
        await person.press("A", "w", "w")
    text = (demo / PAY).read_text()
    assert "- `src/shop/log/` — keeps the [audit] trail\n" in text
    assert "fraud" not in text


@in_loop
async def test_a_finding_is_fixed_from_the_drift_panel(demo):
    async with exploring(demo) as person:
        await person.go("pay")
        await person.press("4", "a")
        assert "No edit" in person.told[-1]
        await person.press("j", "a")
        assert [entry.target for entry in person.explorer.triage.staged.values()] == ["src/shop/fraud"]


@in_loop
async def test_a_rejection_is_stored_listed_restored_and_undone(demo):
    async with exploring(demo) as person:
        await person.go("pay")
        await person.press("5", "x")
        await person.type("logging is everywhere")
        assert json.loads((demo / DECISIONS).read_text())["reason"] == "logging is everywhere"
        assert person.rows("queue")[-2:] == ["Rejected 1", "− missing-dependency src/shop/log"]
        await person.press("end", "x")
        assert "◇ add src/shop/log fix" in person.rows("queue")
        await person.press("u")
        assert person.rows("queue")[-1] == "− missing-dependency src/shop/log"
        await person.press("u")
        assert not (demo / DECISIONS).exists()
        await person.press("u")
        assert person.told[-1] == "There is nothing to undo."


@in_loop
async def test_a_dismissed_finding_no_longer_fails_check(demo):
    async with exploring(demo) as person:
        await person.press("4", "x", "enter", "home", "x", "enter")
        assert "Dismissed 2" in person.rows("drift")
    assert run(demo, "check").status == 0


@in_loop
async def test_a_file_that_changed_under_the_review_is_not_overwritten(demo):
    async with exploring(demo) as person:
        await person.go("pay")
        await person.press("5", "a", "w")
        write(demo, {PAY: "# Rewritten meanwhile\n"})
        await person.press("w")
        assert "was not written" in person.told[-1]
        assert len(person.explorer.triage.staged) == 1
    assert (demo / PAY).read_text() == "# Rewritten meanwhile\n"


@in_loop
async def test_the_review_names_a_symlinks_real_target(demo):
    (demo / PAY).rename(demo / "pay.md")
    (demo / PAY).symlink_to("../../../pay.md")
    async with exploring(demo) as person:
        await person.go("src/shop/pay")
        await person.press("5", "a", "w")
        assert person.detail.startswith("pay.md +")


@in_loop
async def test_quitting_with_staged_edits_asks_first(demo):
    async with exploring(demo) as person:
        await person.press("5", "a", "q")
        assert "1 edit staged" in person.drawn("VerticalScroll Static")
        await person.press("escape")
        assert person.app.return_code is None
        await person.press("ctrl+c")
        person.app.simulate_key("q")
        while person.app.return_code is None:
            await asyncio.sleep(0.01)
        assert person.app.return_code == 0


@in_loop
async def test_keys_typed_ahead_go_where_they_were_meant(demo):
    async with exploring(demo) as person:
        await person.press("5", "1")
        await person.burst("g", *"checkout", "enter", "5", "r", *"sends mail", "enter")
        [staged] = person.explorer.triage.staged.values()
        assert (staged.target, staged.condition) == ("src/shop/mail", "sends mail")


@in_loop
async def test_undoing_a_second_dismissal_brings_back_the_first_with_its_reason(demo):
    run(demo, "dismiss", "ACC024", "--reason", "until the rewrite")
    before = (demo / DECISIONS).read_bytes()
    write(demo, {"src/shop/pay/second.py": "from ..ui import money\n"})
    async with exploring(demo) as person:
        await person.press("4", "x", "enter")
        assert b"second.py" in (demo / DECISIONS).read_bytes()
        await person.press("u")
    assert (demo / DECISIONS).read_bytes() == before


@in_loop
async def test_the_review_names_a_hard_link(demo):
    (demo / "pay.txt").hardlink_to(demo / PAY)
    async with exploring(demo) as person:
        await person.go("src/shop/pay")
        await person.press("5", "a", "w")
        assert "writing also changes pay.txt" in person.detail


@pytest.mark.parametrize("keys", [("F",), ("4", "A"), ("5", "A")])
@in_loop
async def test_a_key_for_many_fixes_passes_over_a_guess_and_its_own_key_takes_it(tmp_path, keys):
    says = "- `src/a.py` — a\n- `src/b.py` — b\n- `src/gone.py` — gone\n- `src/shelved.py` — shelved\n"
    code = {"src/a.py": "", "src/b.py": "", "src/gone.py": "x = 1\n", "src/shelved.py": "SHELF = 2\n"}
    commit(tmp_path, {"AGENTS.md": says} | code)
    commit(tmp_path, {"src/gone.py": None, "src/shelved.py": None, "archive/shelved.py": "SHELF = 2\n"})
    async with exploring(tmp_path) as person:
        staged = lambda: [one.target for one in person.explorer.triage.staged.values()]  # noqa: E731
        await person.press(*keys)
        assert staged() == ["src/gone.py"]
        assert "Passed over 1 guess." in str(person.told)
        await person.press("5", "home")
        assert any("src/shelved.py" in row and row.endswith("guess") for row in person.rows("queue"))
        await person.press("slash")
        await person.type("shelved")
        await person.press("a")
        assert staged() == ["src/gone.py", "src/shelved.py"]


@in_loop
async def test_a_first_contract_is_offered_only_where_there_is_one_and_then_a_review(tmp_path):
    commit(tmp_path, {"a.py": ""})
    async with exploring(tmp_path) as person:
        assert "first AGENTS.md" not in person.seen and "drafts one" not in person.seen
    commit(tmp_path, {".github/workflows/ci.yml": "on: push\njobs: {test: {steps: [run: pytest]}}\n"})
    async with exploring(tmp_path) as person:
        assert "draft a first AGENTS.md" in person.seen
        await person.press("5", "a", "w", "w")
        assert "- Test: `pytest`" in (tmp_path / "AGENTS.md").read_text()
        assert any("v asks a model to complete it" in note.message for note in person.app._notifications)
        await person.press("v")
        assert "AGENTS.md" in person.app.screen.query("Static").first().render().plain
