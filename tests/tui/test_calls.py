"""Call trees, the trail, and going back and forward."""

import threading

import pytest

from driftmap.core.code.uses.finder import UseFinder
from driving import exploring, in_loop
from support import write

PADDING = "# A line.\n" * 80
FILES = {
    "db/ledger.py": "def transfer():\n    pass\n",
    "pay/charge.py": f"from db.ledger import transfer\n{PADDING}def charge():\n    transfer()\n{PADDING}",
    "pay/refund.py": "from db.ledger import transfer\ndef refund():\n    transfer()\n    refund()\n",
    "shop/order.py": "from pay.charge import charge\nclass Order:\n    def place(self):\n        charge()\n",
    "shop/main.py": "from shop.order import Order\ndef main():\n    Order().place()\ndef other(x):\n    x.place()\n",
    "tests/test_db.py": "from db.ledger import transfer\ndef test_it():\n    transfer()\n",
    "ops.yaml": "job: db.ledger.transfer\n",
}


@pytest.fixture
def shop(tmp_path):
    return write(tmp_path, FILES)


def screen(person):
    """All that is drawn but the footer, whose keys for back and forward change."""
    strips = person.app.screen._compositor.render_strips()
    return "\n".join([*(strip.text for strip in strips[:-1]), repr(person.app.focused)])


@in_loop
async def test_callers_open_hop_by_hop_and_each_is_read_in_its_file(shop):
    async with exploring(shop) as person:
        await person.go("::transfer")
        closed = ["▸ ● charge() charge.py", "▸ ● refund() refund.py", "▸ tests (1)", "▸ imports (3)", "▸ mentions (1)"]
        assert person.rows("used") == closed
        await person.burst("3", *"lllll", "l")
        assert person.rows("used")[:4] == [
            "▾ ● charge() charge.py",
            "▾ ● Order.place() order.py",
            "● main() no callers",
            "▸ by name only (1)",
        ]
        assert "transfer ‹ charge ‹ Order.place ‹ main" in person.drawn("Header")
        assert "main() uses Order.place()" in person.seen and "▶3 Order().place()" in person.seen.replace("▶ ", "▶")
        assert person.explorer.view.key == "db/ledger.py::transfer" and "ends here" in person.told[-1]
        await person.press("h", "h")
        assert person.rows("used")[1] == "▸ ● Order.place() order.py"
        await person.press("minus")
        assert person.rows("used") == closed and person.explorer.pane.cursor == 0


@in_loop
async def test_recursion_is_marked_and_folds_open(shop):
    async with exploring(shop) as person:
        await person.go("::transfer")
        await person.press("3", "j", "l", "l", "l")
        assert person.explorer.pane.row.text.split() == ["↺", "●", "refund()", "refund.py"]
        assert "recursion" in person.told[-1]
        await person.press("j", "enter", "j")
        assert person.explorer.pane.row.follow == "tests/test_db.py::test_it"
        await person.press("end", "l", "l", "enter")
        assert person.selection == "ops.yaml"


@in_loop
async def test_callees_show_their_bodies_and_no_search_runs_on_the_ui_thread(shop, monkeypatch):
    threads, search = set(), UseFinder.uses
    monkeypatch.setattr(UseFinder, "uses", lambda *given: threads.add(threading.current_thread()) or search(*given))
    async with exploring(shop) as person:
        await person.go("::Order.place")
        await person.press("2", "l", "l")
        assert person.rows("depends") == ["▾ ● charge() charge.py", "▸ ● transfer() ledger.py"]
        assert "Order.place › charge › transfer" in person.drawn("Header") and "def transfer" in person.seen
    assert threads and threading.current_thread() not in threads


@pytest.mark.parametrize("size", [(160, 48), (80, 24)])
@in_loop
async def test_back_and_forward_restore_every_cell_of_the_screen(shop, size):
    write(shop, {f"pay/c{n:02}.py": "from db.ledger import transfer\ndef go():\n    transfer()\n" for n in range(60)})
    async with exploring(shop, size=size) as person:
        await person.go("::transfer")
        await person.press("6", "3", "end", *"kkkk", "l", "J")
        assert person.explorer.pane.row.follow == "pay/charge.py::charge" and person.explorer.pane.scroll_y
        places = [screen(person)]
        await person.press("enter", "4", "3", "l", "0", "z")
        assert "transfer ‹ charge ‹ Order.place" in person.drawn("Header")
        places.append(screen(person))
        await person.go("ops.yaml")
        assert "‹" not in person.drawn("Header")
        await person.press("z", "1", "k")
        places.append(screen(person))
        for key, place in (("backspace", 1), ("backspace", 0), ("greater_than_sign", 1), ("greater_than_sign", 2)):
            await person.press(key)
            assert screen(person) == places[place]
        await person.burst("backspace", "backspace", "greater_than_sign")
        assert screen(person) == places[1]


@in_loop
async def test_back_returns_to_the_map_and_its_list_and_closing_one_leaves_no_trace(shop):
    async with exploring(shop) as person:
        places = [screen(person)]
        for keys in (["m", "n", "n"], ["enter", "j"], ["enter"]):
            await person.press(*keys)
            places.append(screen(person))
        assert person.selection.startswith("pay/") and "map › " in person.drawn("Header")
        for place in places[-2::-1]:
            await person.press("backspace")
            assert screen(person) == place
        for place in places[1:]:
            await person.press("greater_than_sign")
            assert screen(person) == place
        await person.press("m", "o", "escape", "backspace")
        assert screen(person) == places[2]


@in_loop
async def test_back_to_what_has_gone_lands_beside_it(shop):
    async with exploring(shop) as person:
        await person.go("::refund")
        await person.press("3", "l")
        await person.go("ops.yaml")
        (shop / "pay/refund.py").unlink()
        await person.press("R", "backspace")
        assert person.selection == "pay" and not person.explorer.pane.is_stale


@in_loop
async def test_the_tree_collapses_to_the_top_folder_of_the_selection(shop):
    async with exploring(shop) as person:
        await person.go("::charge")
        await person.press("minus")
        assert person.selection == "pay"
        assert {row.key for row in person.explorer.pane.rows} == {".", "db", "pay", "shop", "tests", "ops.yaml"}


@in_loop
async def test_files_of_one_name_are_told_apart_and_a_cramped_tree_drops_its_shared_indentation(shop):
    call = "from db.ledger import transfer\n" + "".join(f"def a_long_handler_{n}(): ...\n" for n in range(20))
    write(shop, {f"api/{part}/routes.py": f"{call}def go():\n    transfer()\n" for part in ("v1", "v2")})
    async with exploring(shop, size=(80, 24)) as person:
        await person.go("::transfer")
        assert person.rows("used")[:3] == ["▸ ● go() v1/routes.py", "▸ ● go() v2/routes.py", "▸ ● charge() charge.py"]
        await person.go("a_long_handler_12")
        await person.press("3")
        assert "\n a_long_handler_12()" in person.drawn("#tree")
