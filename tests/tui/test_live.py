import shutil

from driftmap.core.errors import DriftmapError
from driving import exploring, in_loop
from support import write


@in_loop
async def test_a_save_updates_the_panes_and_keeps_the_place_and_staged_edits(demo):
    async with exploring(demo, watch=True) as person:
        await person.go("pay")
        await person.press("5", "a", "2", "end")
        write(demo, {"src/shop/pay/.saving": "from ..mail import confirm\n"})
        (demo / "src/shop/pay/.saving").replace(demo / "src/shop/pay/receipt.py")
        await person.until(lambda: "↓ src/shop/mail not declared 1" in person.rows("depends"))
        assert (person.selection, person.explorer.pane.row.follow) == ("src/shop/pay", "src/shop/db")
        assert len(person.explorer.triage.staged) == 1
        shutil.rmtree(demo / "src/shop/pay")
        await person.until(lambda: person.selection == "src/shop")


@in_loop
async def test_where_watching_fails_it_says_so_and_r_scans_again(demo, monkeypatch):
    def refuse(scanner, stop):
        raise DriftmapError("Cannot watch for changes: too many watches.")

    monkeypatch.setattr("driftmap.workspace.watch.changes", refuse)
    async with exploring(demo, watch=True) as person:
        await person.until(lambda: "R rescans" in person.drawn("Bar"))
        write(demo, {"src/shop/pay/receipt.py": None})
        await person.press("R")
        assert not any("banned" in row for row in person.rows("drift"))
