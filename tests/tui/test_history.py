from driftmap.workspace.revision_choices import compared
from driving import exploring, in_loop
from support import commit, write


@in_loop
async def test_heat_authors_and_what_changes_together(tmp_path):
    commit(tmp_path, {"calm.py": "v = 1\n"})
    for n in range(4):
        commit(tmp_path, {"hot.py": f"v = {n}\n" * 50, "web.ts": f"let v = {n}\n"}, f"Step {n}", author="Ada")
    async with exploring(tmp_path) as person:
        await person.until(lambda: person.explorer.view.activity)
        await person.press("S")
        rows = person.explorer.boundaries.rows[1:]
        assert [(row.key, row.text[-1]) for row in rows] == [("hot.py", "█"), ("web.ts", "▂"), ("calm.py", "▁")]
        await person.go("hot.py")
        assert "50 lines, 4 commits by 1 author" in person.detail and "Ada (4)" in person.detail
        for pane in "23":
            await person.press(pane)
            assert person.explorer.pane.row.text.split() == ["◇", "web.ts", "4"]
            assert "Step 3" in person.detail


@in_loop
async def test_heat_with_no_history_says_so(tmp_path):
    async with exploring(write(tmp_path, {"a.py": ""})) as person:
        await person.until(lambda: person.explorer.view.activity)
        await person.press("H")
        assert "no git history" in person.told[-1]


@in_loop
async def test_a_range_shows_its_end_with_the_cycle_that_it_made(tmp_path, clipboard):
    commit(tmp_path, {"a/m.py": "import b.m\n", "a/test_m.py": "import b.m\n", "b/m.py": "def pay(): ...\n"})
    commit(tmp_path, {"b/m.py": "import a.m\n"})
    commit(tmp_path, {"later.py": ""})
    async with exploring(tmp_path, compared=compared(tmp_path, "HEAD~2..HEAD~1")) as person:
        await person.until(lambda: person.explorer.view.comparison)
        assert "later.py" not in person.explorer.view.snapshot.tree
        await person.press("4")
        rows = [" ".join(row.text.split()) for row in person.explorer.pane.rows]
        assert "↺ a, b cycle new" in rows and "− pay removed" in rows
        await person.press("w")
        assert "only to the working tree" in person.told[-1]
        await person.press("m")
        drawn = person.drawn("MatrixView")
        assert drawn.count("↺+") == 2 and "●2" not in drawn and "↺2" not in drawn
        await person.press("c", "y")
        assert clipboard[-1].startswith("Removing 1 import breaks") and "/m.py:1" in clipboard[-1]
