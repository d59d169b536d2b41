import os
import time

import pytest

from driftmap.workspace.revision_choices import compared
from driftmap.workspace.scan import Scanner
from driving import exploring, in_loop
from support import commit, write


@in_loop
async def test_edges_show_their_provenance_and_the_evidence_follows_the_cursor(demo):
    async with exploring(demo) as person:
        await person.go("pay")
        assert person.rows("depends") == [
            "✗ src/shop/ui banned 1",
            "↓ src/shop/log not declared 3",
            "↑ src/shop/fraud declared, no code",
            "■ src/shop/db 3",
        ]
        assert person.rows("used") == [
            "■ src/shop/checkout 1",
            "● src/shop/admin 2",
            "· tests tests 2",
        ]
        await person.press("2")
        assert "▶ 4 from ..ui import money" in person.detail
        assert "Must not depend on `src/shop/ui/`" in person.detail
        await person.press("end")
        assert "needs atomic transfers" in person.detail
        await person.press("enter")
        assert person.selection == "src/shop/db"
        await person.press("backspace")
        assert person.selection == "src/shop/pay"


@in_loop
async def test_a_repository_with_no_contracts_opens_on_its_structure(tmp_path):
    files = {"app/__init__.py": "", "app/db/rows.py": "import app.core.conf\n", "app/core/conf.py": "import yaml\n"}
    async with exploring(write(tmp_path, files)) as person:
        assert person.rows("depends") == ["● db → core 1"]
        assert "yaml" in person.detail
        assert "There is no AGENTS.md" in person.drawn("#drift")


@in_loop
async def test_the_tree_opens_closes_and_filters(demo):
    async with exploring(demo) as person:
        await person.go("src/shop")
        await person.press("j", "l", "l")
        assert person.selection == "src/shop/admin/__init__.py"
        await person.press("h", "h")
        assert person.selection == "src/shop/admin"
        assert not any("refunds.py" in row for row in person.rows("tree"))
        await person.press("slash")
        await person.type("LEDGER.py")
        assert person.rows("tree") == ["src/shop/db/ledger.py"]
        await person.press("escape")
        assert person.selection == "src/shop/db/ledger.py"
        assert "def transfer(source: str" in person.seen


@in_loop
async def test_a_filter_keeps_headings_and_says_when_nothing_matches(demo):
    async with exploring(demo) as person:
        await person.press("4", "slash")
        await person.type("pay log")
        assert person.rows("drift") == ["Docs behind code 2", "↓ pay → log unlisted"]
        await person.press("slash")
        await person.type("zz")
        assert person.explorer.pane.filter == "pay logzz"
        assert "Nothing matches" in person.drawn("#drift")


@in_loop
async def test_impact_toggles_live_and_takes_a_marked_set(demo):
    async with exploring(demo) as person:
        await person.go("cart.py")
        await person.press("6")
        assert "△ src/shop/ui/pages.py types" in person.rows("impact")
        assert "· 1 test to run" in person.rows("impact")
        await person.press("T", "t")
        assert not any("pages.py" in row or "test" in row for row in person.rows("impact"))
        await person.press("1", "space")
        await person.go("connection.py")
        await person.press("space", "6")
        assert {"▲ src/shop/checkout/order.py breaks", "▲ src/shop/pay/charge.py breaks"} <= set(person.rows("impact"))
        await person.press(*["minus"] * 6)
        assert [row.split()[1] for row in person.rows("impact") if row.startswith("Hop")] == ["1"]


@in_loop
async def test_why_gives_the_chain_or_the_reverse_one_or_says_there_is_none(demo):
    async with exploring(demo) as person:
        await person.go("order.py")
        await person.press("W")
        await person.type("connection.py")
        assert "from shop.db import orders" in person.detail
        assert "from .connection import transaction" in person.detail
        await person.press("escape", "W")
        await person.type("api.ts")
        assert "No chain" in person.drawn("RowList")
        await person.press("escape")
        await person.go("money.py")
        await person.press("W")
        await person.type("receipt.py")
        assert "But src/shop/pay/receipt.py depends on" in person.app.screen.rows.page.title


@in_loop
async def test_the_map_drills_lists_imports_and_breaks_cycles(tmp_path):
    files = {
        "a/one.py": "import b.x\nimport b.y\n",
        "b/x.py": "import a.one\nimport b.y\n",
        "b/y.py": "",
    }
    async with exploring(write(tmp_path, files)) as person:
        await person.press("m")
        rows = [line.split()[1:] for line in person.drawn("MatrixView").splitlines()[3:5]]
        assert rows == [["1", "↺", "a/", "1", "1", "0.5", "╲", "●2"], ["2", "↺", "b/", "1", "1", "0.5", "↺1", "╲"]]
        await person.press("c", "G")
        assert "▶ 1 import a.one" in person.detail
        await person.press("escape", "n", "enter")
        assert "2 imports in 1 file" in person.detail
        await person.press("escape", "j", "i")
        assert "x.py" in person.drawn("MatrixView")
        await person.press("backspace", "c", "G", "enter")
        assert person.selection == "b/x.py"


@in_loop
async def test_a_large_map_gathers_its_cells_under_the_most_used_columns(tmp_path):
    files = {f"m{number:02}.py": "import zcore\n" + "import util\n" * (number % 2) for number in range(50)}
    async with exploring(write(tmp_path, files | {"util.py": "", "zcore.py": ""}), size=(80, 24)) as person:
        await person.press("m")
        lines = person.drawn("MatrixView").splitlines()
        assert lines[1].split() == ["zcore.py", "util.py"]
        assert lines[4].split()[-2:] == ["●1", "●1"]
        await person.press("j", "l", "enter")
        assert "m01.py → util.py" in person.detail
        await person.press("escape", "S")
        assert person.drawn("MatrixView").split()[:2] == ["m00", "m01"]


@in_loop
async def test_the_contract_is_marked_and_memory_is_labelled(demo):
    write(demo, {".gitignore": ".acc-memory.md\n"})
    async with exploring(demo) as person:
        await person.go("pay")
        await person.press("8")
        assert "✓`src/shop/db/` — needs atomic transfers" in person.seen
        await person.press("end")
        assert "≈ memory" in person.detail
        assert "ends in 42" in person.seen
        await person.press("9")
        assert "Who refunds a charge" in person.detail


@in_loop
async def test_since_marks_what_changed(demo):
    start = commit(demo, {})
    write(demo, {"src/shop/db/ledger.py": "from ..mail import confirm\n", "src/shop/fraud/score.py": ""})
    async with exploring(demo, compared=compared(demo, start)) as person:
        await person.press("4")
        assert {"↓ db → mail new", "+ db → mail added", "− fraud → db removed"} <= set(person.rows("drift"))
        changed = [row.key for row in person.explorer.panes["tree"].rows if "Δ" in row.text]
        assert changed == [".", "src/shop", "src/shop/db", "src/shop/fraud"]
        await person.press("6")
        assert "▲ src/shop/pay/charge.py breaks" in person.rows("impact")
        await person.go("db")
        assert "↓ src/shop/mail Δ not declared 1" in person.rows("depends")


@in_loop
async def test_the_mouse_selects_rows_and_tabs(demo):
    async with exploring(demo) as person:
        keys = [row.key for row in person.explorer.panes["tree"].rows]
        await person.pilot.click("#tree", offset=(8, keys.index("src/shop/checkout")))
        await person.until(lambda: person.selection == "src/shop/checkout")
        await person.pilot.click("#tabs-title", offset=(15, 0))
        await person.until(lambda: person.explorer.pane.id == "queue")
        assert "add src/shop/mail" in person.explorer.pane.row.text


@in_loop
async def test_a_pane_zooms_and_the_menu_runs_a_panes_command(demo):
    async with exploring(demo, size=(80, 24)) as person:
        await person.press("2", "z")
        assert person.explorer.panes["depends"].outer_size == (80, 21)
        await person.press("escape")
        assert person.explorer.panes["tree"].display
        await person.press("ctrl+p")
        await person.type("raise the budget")
        await person.until(lambda: any("of 12,000 tokens" in row for row in person.rows("slice")))


@pytest.mark.parametrize("name", ["[id]", "[Id]", "[b]x[", "esc\x1b[31m", "new\nline", "$x"])
@in_loop
async def test_names_and_text_stay_text(tmp_path, name):
    files = {
        f"app/{name}/AGENTS.md": "# [/x] \x1b]0;title\x07\n\n## Dependencies\n\nNone.\n",
        f"app/{name}/page.ts": 'import "../lib/api"; // [/x] \x1b[2J\n',
        "app/lib/api.ts": "",
    }
    shown = name.replace("\x1b", "\ufffd").replace("\n", "\ufffd")
    async with exploring(write(tmp_path, files)) as person:
        person.explorer.select(f"app/{name}")
        await person.press("1")
        assert shown in person.drawn("#tree")
        for key in [*"2456789", "m", "escape", "g", "escape", "W", "escape", "5", "x", "escape", "a", "w"]:
            await person.press(key)
            assert "\x1b" not in person.app.export_screenshot()
        await person.press("escape", "2")
        assert "// [/x] \ufffd[2J" in person.detail


@in_loop
async def test_bad_files_are_reported_and_can_be_selected(tmp_path):
    write(tmp_path, {"AGENTS.md": b"caf\xe9\n", "a.py": b"\0\1", "big.py": "#" * 3_000_000, "package.json": "{"})
    os.mkfifo(tmp_path / "pipe.py")
    (tmp_path / "loop.py").symlink_to("loop.py")
    (tmp_path / os.fsdecode(b"odd\xff.py")).write_text("")
    async with exploring(tmp_path) as person:
        assert {"! AGENTS.md not text", "! a.py unread", "! pipe.py unread"} <= set(person.rows("drift"))
        assert "! big.py unread" not in person.rows("drift")
        for pane in "1456789":
            await person.press(pane, "home", *"jjjjjjj")
        await person.go("AGENTS.md")
        await person.press("4")
        assert "not UTF-8" in person.detail


@in_loop
async def test_an_empty_directory_says_so(tmp_path):
    async with exploring(tmp_path) as person:
        assert "This directory is empty" in person.detail
        for key in [*"23456789", "y", "m", "n", "c", "enter", "i", "o", "escape"]:
            await person.press(key)
        assert person.app.screen is person.explorer


@in_loop
async def test_keys_typed_during_the_first_scan_wait_for_it(demo, monkeypatch):
    monkeypatch.setattr("driftmap.tui.type_ahead._FIRST_SCAN_SECONDS", 120)
    scan = Scanner.scan
    monkeypatch.setattr(Scanner, "scan", lambda *arguments: time.sleep(1.5) or scan(*arguments))
    async with exploring(demo, wait=False) as person:
        await person.burst("g", *"shop/pay", "ctrl+j")
        assert person.selection == "src/shop/pay"


@in_loop
async def test_a_chain_5000_deep_and_20000_levels_of_nesting(tmp_path):
    files = {f"m{number}.py": f"import m{number + 1}\n" for number in range(5000)}
    nested = "[" * 20_000 + "]" * 20_000
    files |= {"m5000.py": f"x = {nested}\n", "deep.ts": f"export const x = {nested}", "AGENTS.md": "> " * 20_000 + "x"}
    async with exploring(write(tmp_path, files)) as person:
        await person.go("deep.ts")
        await person.go("m5000.py")
        await person.press("6", "end")
        assert "5,000 hops" in person.detail
        await person.press("m")
        assert "m0.py" in person.drawn("MatrixView")
        await person.press("escape", "8")
        assert "AGENTS.md" in person.detail
