"""A list with a cursor. Only the visible lines are drawn, so its length costs nothing."""

import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from rich.style import Style
from textual import events
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ...themes.palettes import DARK
from ..keymap import key_for
from ..page import Line, Page, Row
from .paint import justified_strip, palette_of, split_long_paths

_CRAMPED = 30


class ListPosition(NamedTuple):
    """Where the person is in a list."""

    key: str
    cursor: int
    top: int
    filter: str
    opened: frozenset[str]


class RowList(ScrollView, can_focus=True, inherit_bindings=False):
    class Moved(Message):
        """The row under the cursor is another one, or was rebuilt."""

        def __init__(self, rows: "RowList") -> None:
            super().__init__()
            self.rows = rows

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.page = Page()
        self.rows: Sequence[Row] = ()
        self.cursor = 0
        self.filter = ""
        self.opened: frozenset[str] = frozenset()
        """The keys of the rows that are open."""
        self._restored: tuple[int, int] | None = None
        """A cursor with its top row, which hold through the changes of size that follow a return."""
        self._canvas = 0, DARK, Style()
        self._outdent = 0
        """The indentation that all the rows on the screen share, which a cramped list does not draw."""

    @property
    def key_contexts(self) -> tuple[str, ...]:
        return ("move",)

    @property
    def position(self) -> ListPosition:
        return ListPosition(
            self.row.key if self.row else "", self.cursor, self.scroll_offset.y, self.filter, self.opened
        )

    def show_at(self, page: Page, position: ListPosition) -> None:
        """Show a page, with the cursor and the scroll as they once were."""
        self.filter, self.cursor = position.filter, position.cursor
        self.show(page, keep=position.key)
        self._restored = self.cursor, position.top + self.cursor - position.cursor
        self._reveal_cursor()

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor] if self.rows and self.rows[self.cursor].key else None

    def show(self, page: Page, *, keep: str | None = None) -> None:
        """Show a page, with the cursor on the row whose key is `keep` (by default its own), or else where it was."""
        if page == self.page and not page.rows:
            self.post_message(self.Moved(self))
            return
        keep = self.row.key if keep is None and self.row else keep
        self.page = page
        self.rows = _matching(page.rows, self.filter) if self.filter else page.rows
        self.virtual_size = Size(0, len(self.rows))
        index = next((index for index, row in enumerate(self.rows) if keep and row.key == keep), None)
        self.go(self.cursor if index is None else index)

    def set_filter(self, text: str) -> None:
        self.refresh()
        self.filter, keep = text, self.row.key if self.row else ""
        self.cursor = 0
        self.show(self.page, keep=keep)

    def go(self, index: int, direction: int = 1) -> None:
        """Move the cursor to the nearest row that is not a heading, looking first in `direction`."""
        index = max(0, min(index, len(self.rows) - 1))
        ahead, behind = range(index, len(self.rows)), range(index, -1, -1)
        searches = (ahead, behind) if direction > 0 else (behind, ahead)
        self.cursor = next((at for search in searches for at in search if self.rows and self.rows[at].key), 0)
        self._reveal_cursor()
        self._moved()

    def action_move(self, step: int) -> None:
        self.go(self.cursor + step, step)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - 1))

    def action_edge(self, direction: int) -> None:
        self.action_move(direction * len(self.rows))

    async def on_click(self, event: events.Click) -> None:
        offset = event.get_content_offset(self)
        if offset is not None and (index := offset.y + self.scroll_offset.y) < len(self.rows):
            self.go(index)
            if event.chain == 2:
                self.app.simulate_key("enter")  # pyright: ignore[reportUnknownMemberType]

    def on_resize(self) -> None:
        self._reveal_cursor()

    def watch_show_vertical_scrollbar(self) -> None:
        # Textual does not move a scroll bar while it is hidden.
        self.vertical_scrollbar.position = self.scroll_y

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # Each of these is slow to work out, and is the same for every line.
        self._canvas = self.scrollable_content_region.width, palette_of(self), self.rich_style
        seen = self.rows[self.scroll_offset.y : self.scroll_offset.y + self.size.height]
        # With the focus, the rows would shift sideways under the moving cursor.
        is_cramped = self.size.width < _CRAMPED and not self.has_focus
        self._outdent = min(map(_indent_of, seen), default=0) if is_cramped else 0
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, palette, background = self._canvas
        index = y + self.scroll_offset.y
        if index >= len(self.rows):
            return justified_strip(" ", () if self.rows else self._empty_line(y, width), (), width, palette, background)
        row = self.rows[index]
        current = index == self.cursor and bool(row.key)
        # A list that cannot take the focus is steered from the text field above it.
        is_steered = self.has_focus or not self.can_focus
        label = ((row.label[0][0][self._outdent :], row.label[0][1]), *row.label[1:]) if self._outdent else row.label
        if current:
            background += Style(bgcolor=palette.cursor if is_steered else palette.panel)
        return justified_strip("▌" if current and is_steered else " ", label, row.aside, width, palette, background)

    def _moved(self) -> None:
        self.refresh()
        self.refresh_bindings()
        self.post_message(self.Moved(self))

    def _empty_line(self, y: int, width: int) -> Line:
        message = self.page.empty
        if self.filter:
            message = f"Nothing matches “{self.filter}”. {key_for('explorer', 'back_out')} clears the filter."
        room = max(1, width - 2)
        wrapped = [line for part in split_long_paths(message, room).split("\n") for line in textwrap.wrap(part, room)]
        return ((wrapped[y], "muted"),) if y < len(wrapped) else ()

    def _reveal_cursor(self) -> None:
        """Scroll to the cursor, with the headings above it and one row below where there is room.

        After a jump, centre it.
        """
        height = self.scrollable_content_region.height
        if self._restored and self._restored[0] != self.cursor:
            self._restored = None
        if self._restored and self.cursor < self._restored[1] + height:
            self.scroll_to(y=max(0, self._restored[1]), animate=False, immediate=True, force=True)
            return
        top = line = self.cursor
        while top > 0 and not self.rows[top - 1].key:
            top -= 1
        top = max(0, top, line - max(1, height) + 1)
        region = Region(0, top, 1, min(max(1, height), line - top + 2))
        if not self.scroll_offset.y - 2 <= line <= self.scroll_offset.y + height + 1:
            region = Region(0, max(0, min(top, line - height // 2)), 1, max(1, height))
        self.scroll_to_region(region, animate=False, immediate=True, force=True, x_axis=False)


def _indent_of(row: Row) -> int:
    first = row.label[0][0] if row.label else ""
    return len(first) - len(first.lstrip(" "))


def _matching(rows: Sequence[Row], text: str) -> list[Row]:
    """Return the rows that hold every word, each under its heading."""
    words = text.casefold().split()
    kept: list[Row] = []
    above: list[Row] = []
    for row in rows:
        if not row.key:
            above = [row]
        elif all(word in f"{row.text} {row.follow} {row.keywords}".casefold() for word in words):
            kept += [*above, row]
            above = []
    return kept
