import asyncio
import inspect
import threading

import pytest
from textual.geometry import Region

from driftmap.core.code.uses.finder import UseFinder
from driftmap.core.questions import go_to
from driftmap.core.questions.tree import TreeAnswer
from driftmap.tui.page import Row, para
from driftmap.tui.widgets import highlight, text_search, typeset
from driving import exploring, in_loop
from support import commit, write

BODY = [f"    value_{number:02} = {'1' * 65}" for number in range(60)]
LONG = "x = '" + " ".join(f"word{number}" for number in range(400)) + " far_end'\n"
FILES = {
    "AGENTS.md": "# Rules\n\nSee `app/gone.py`.\n",
    "app/lib.py": "def helper():\n    return 1\n",
    "app/long.py": LONG,
    "app/main.py": "from app.lib import helper\n" + "\n" * 1000 + "\n".join(["def work():", *BODY, "    helper()\n"]),
}


@pytest.mark.parametrize(("size", "fewest"), [((160, 48), 30), ((80, 24), 12)])
@in_loop
async def test_going_to_a_function_shows_many_of_its_lines_whole(tmp_path, size, fewest):
    """The lines have 80 columns where the lists stand beside the view, and fill the screen where they stand above."""
    body = [line[: min(80, size[0] - 8)] for line in BODY]
    assert len(BODY[0]) == 80
    files = FILES | {"app/main.py": "\n" * 1000 + "\n".join(["def work():", *body])}
    files["AGENTS.md"] = "Call `work()` in `app/main.py`.\n"
    async with exploring(write(tmp_path, files), size) as person:
        await person.go("work")
        rows = person.drawn("MainView").split("\n")
        assert sum(any(row.endswith(line) for row in rows) for line in ["def work():", *body]) >= fewest
        assert 2 * person.main.region.area >= size[0] * size[1]


@in_loop
async def test_the_whole_file_is_coloured_scrolled_searched_and_followed(tmp_path):
    async with exploring(write(tmp_path, FILES)) as person:
        await person.go("work")
        strips = person.main.render_lines(Region(0, 0, *person.main.outer_size))
        colours = {part.text.strip(): part.style.color for strip in strips for part in strip}
        assert len({colours["def"], colours["work"], colours["1" * 65]}) == 3
        await person.press("J", "J")
        assert "def work" not in person.seen and person.explorer.boundaries.has_focus
        await person.press("0", "slash")
        await person.type("helper")
        assert person.main.place.line == 1063 and "/helper 2 of 2" in person.seen
        await person.press("n")
        assert person.main.place.line == 1
        await person.press("N", "enter")
        assert person.explorer.view.key == "app/lib.py::helper" and "return 1" in person.seen
        await person.press("backspace")
        assert person.main.place.line == 1063


@in_loop
async def test_the_end_of_a_long_line_can_be_reached(tmp_path):
    async with exploring(write(tmp_path, FILES), (80, 24)) as person:
        await person.go("app/long.py")
        assert "far_end" not in person.seen
        await person.press(*"J" * 9)
        assert "far_end" in person.seen


@in_loop
async def test_a_private_file_is_shown_and_never_copied(tmp_path, clipboard):
    files = {".env": "TOKEN=hushhush\n", "app/a.py": ""}
    async with exploring(write(tmp_path, files)) as person:
        await person.go(".env")
        assert "TOKEN=hushhush" in person.seen and "private: never copied" in person.seen
        await person.press("y", "0", "y", "P", "7", "y")
        assert clipboard and not any("hushhush" in text for text in clipboard)


@in_loop
async def test_no_parse_highlight_or_search_runs_on_the_ui_thread(tmp_path, monkeypatch):
    threads = {}

    def watch(owner, name):
        original = getattr(owner, name)

        def watched(*arguments, **named):
            threads.setdefault(name, set()).add(threading.current_thread())
            return original(*arguments, **named)

        is_static = isinstance(inspect.getattr_static(owner, name), staticmethod)
        monkeypatch.setattr(owner, name, staticmethod(watched) if is_static else watched)

    slow = [
        (UseFinder, "uses"),
        (TreeAnswer, "prepare"),
        (go_to, "best_paths"),
        (highlight.Highlighter, "work_towards"),
        (typeset.Typesetter, "lay_out"),
        (text_search.TextSearch, "find"),
    ]
    commit(tmp_path, FILES)
    async with exploring(tmp_path) as person:
        slow += [(type(person.explorer.view.snapshot.code.reader), name) for name in ("outline", "names_of")]
        for owner, name in slow:
            watch(owner, name)
        await person.press("slash")
        await person.type("lib")
        await person.press("enter", "enter", "j")
        assert person.explorer.view.key == "app/lib.py::helper"
        await person.go("work")
        await person.press("0", "slash")
        await person.type("helper")
        await person.press("enter", "1", "minus")
        write(tmp_path, {path: FILES[path] + "\ndef more(): ...\n" for path in ("app/lib.py", "app/main.py")})
        await person.press("R", "backspace", "backspace", "R")
        assert person.explorer.view.key == "app/lib.py::helper"
        await person.burst("B", "enter")
        await person.press("G", "k", "enter")
    assert threads.keys() == {name for _, name in slow}
    assert [name for name, seen in threads.items() if threading.main_thread() in seen] == []


@in_loop
async def test_a_slow_row_does_not_leave_the_row_before_on_the_screen(tmp_path):
    release = threading.Event()

    def detail():
        release.wait(30)
        return [para("Ready")]

    async with exploring(write(tmp_path, FILES)) as person:
        await person.go("helper")
        person.main.show(None, Row("slow", (("The slow row", ""),), detail=detail), "slow")
        while "return 1" in person.seen:
            await asyncio.sleep(0.02)
        assert person.detail == "The slow row Working…"
        release.set()
        await person.until(lambda: "Ready" in person.seen)
