import pytest

from driving import exploring, in_loop
from support import commit, git, write

FILES = {
    "AGENTS.md": "# Shop\n\nThe ledger is `db/ledger.py`.\n",
    "db/ledger.py": "def post(): ...\n",
    "db/rows.py": "from db import ledger\n",
    "db/seed.py": "from pay import charge\n",
    "pay/AGENTS.md": "# Pay\n\nMust not import `web/`.\n",
    "pay/charge.py": "from db import ledger\nfrom db import rows\n",
    "web/page.py": "from pay import charge\n",
}


@pytest.fixture
def root(tmp_path):
    commit(tmp_path, FILES)
    return tmp_path


async def move(person, path, target):
    await person.go(path)
    await person.press("M")
    await person.type(target)


@in_loop
async def test_a_move_shows_in_every_pane_is_copied_as_a_task_and_is_undone(root, clipboard):
    async with exploring(root) as person:
        await move(person, "db/ledger.py", "web")
        assert person.selection == "web/ledger.py" and "plan: 1 step" in person.drawn("Header")
        assert "1 violation" in person.drawn("Header")
        assert {"1 ledger.py ⇒ web/", "Imports to change 2"} <= set(person.rows("changes"))
        await move(person, "db/seed.py", "tools/")
        await person.press("y")
        assert "2. Move `db/seed.py` to `tools/seed.py`." in clipboard[0] and "`AGENTS.md:3`" in clipboard[0]
        await person.press("u")
        assert person.selection == "db/seed.py" and "plan: 1 step" in person.drawn("Header")
        await person.press("u")
        assert "plan" not in person.drawn("Header") and "violation" not in person.drawn("Header")
        assert person.explorer.grid.tab == "drift"
    assert git(root, "status", "--porcelain", "--ignored") == ""


@in_loop
async def test_the_map_cuts_a_cell_and_offers_the_move_that_ends_the_cycle(root):
    async with exploring(root) as person:
        await person.press("m")
        assert "1 cycle" in person.drawn("Bar")
        await person.press("c")
        assert person.app.screen.row.text.startswith("seed.py ⇒ ")
        await person.press("enter")
        assert "plan: 1 step" in person.drawn("Bar") and "no cycle" in person.drawn("Bar")
        await person.press("u")
        assert "plan" not in person.drawn("Bar") and "1 cycle" in person.drawn("Bar")
        await person.go("db")
        await person.press("N", "X")
        assert "no cycle" in person.drawn("Bar")
        await person.press("escape")
        await person.until(lambda: person.explorer.view.plan)
        assert person.rows("changes")[0] == "1 cut db → pay"


@in_loop
async def test_an_edge_is_cut_from_the_tree_and_from_its_pane(root):
    async with exploring(root) as person:
        await person.go("web/page.py")
        await person.press("2", "X")
        await person.go("db/seed.py")
        await person.press("X", "enter")
        assert person.rows("changes")[:2] == ["1 cut page.py → pay", "2 cut seed.py → pay"]


@in_loop
async def test_a_step_that_cannot_be_made_says_why_and_nothing_is_written_under_a_plan(root, monkeypatch):
    opened = []
    monkeypatch.setattr("driftmap.workspace.editor.editor_command", lambda path, _line: path)
    monkeypatch.setattr("driftmap.workspace.editor.launch", opened.append)
    async with exploring(root) as person:
        await move(person, "db/seed.py", "db/rows.py")
        assert "db/rows.py is a file" in person.told[-1] and not person.explorer.view.plan
        await move(person, "db/ledger.py", "store/")
        await person.press("F")
        assert "A plan is shown" in person.told[-1] and not person.explorer.triage.staged
        await person.press("e")
        assert opened == [root / "db/ledger.py"]
        await person.press("q")
        assert person.app.screen.id == "quit"


@in_loop
async def test_a_plan_outlasts_a_change_on_disk_but_for_the_steps_that_it_rules_out(root):
    async with exploring(root) as person:
        await move(person, "db/seed.py", "web")
        await move(person, "db/rows.py", "pay")
        write(root, {"db/seed.py": None})
        await person.press("R")
        assert "1 step of the plan can no longer be made" in person.told[-1]
        assert person.rows("changes")[0] == "1 rows.py ⇒ pay/"
