"""The map's grid. Its heads stay put while it scrolls, and only the visible cells are drawn."""

from bisect import bisect_left, bisect_right

from rich.segment import Segment
from rich.style import Style
from textual import events
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ..content.matrix import HEADS, MatrixLayout
from .paint import palette_of, strip


class MatrixView(Widget, can_focus=True):
    key_contexts = ("move",)

    class Moved(Message):
        pass

    def __init__(self) -> None:
        super().__init__()
        self.sheet: MatrixLayout | None = None
        self.is_stale = True
        """Whether another map is on its way, for which keys should wait."""
        self.message = "Working…"
        self.row = self.column = 0
        self.top = self.left = 0

    def go(self, row: int, column: int) -> None:
        if self.sheet and self.sheet.children:
            rows, columns = len(self.sheet.children), len(self.sheet.columns)
            self.row, self.column = max(0, min(row, rows - 1)), max(0, min(column, columns - 1))
            if self.size.height:
                self.top = _scrolled(self.top, self.row, self.size.height - HEADS, rows)
                self.left = _scrolled(self.left, self.column, self._columns_that_fit(self.sheet), columns)
        self.refresh()
        self.refresh_bindings()
        self.post_message(self.Moved())

    def next_cell(self, direction: int) -> None:
        if self.sheet and (filled := self.sheet.filled):
            here = self.row, self.column
            self.go(
                *filled[(bisect_right(filled, here) if direction > 0 else bisect_left(filled, here) - 1) % len(filled)]
            )

    def action_move(self, step: int) -> None:
        self.go(self.row + step, self.column)

    def action_page(self, direction: int) -> None:
        if self.sheet:
            self.go(*self.sheet.home(self.row + direction * max(1, self.size.height - HEADS - 1)))

    def action_edge(self, direction: int) -> None:
        if self.sheet:
            self.go(*self.sheet.home(direction * len(self.sheet.children)))

    def on_resize(self) -> None:
        self.go(self.row, self.column)

    def on_mouse_scroll_down(self) -> None:
        self.action_move(3)

    def on_mouse_scroll_up(self) -> None:
        self.action_move(-3)

    def on_click(self, event: events.Click) -> None:
        if self.sheet and event.y >= HEADS:
            across = event.x - self.sheet.margin(self.size.width)
            self.go(
                self.top + event.y - HEADS,
                self.column if across < 0 else self.left + across // self.sheet.cell_width(self.size.width),
            )
            if event.chain == 2:
                self.app.simulate_key("enter")  # pyright: ignore[reportUnknownMemberType]

    def render_line(self, y: int) -> Strip:
        sheet, width, palette, plain = self.sheet, self.size.width, palette_of(self), self.rich_style
        if sheet is None or not sheet.children:
            return strip(((f" {self.message}", "muted"),) if y == 1 else (), width, palette, plain)
        columns = range(self.left, min(len(sheet.columns), self.left + self._columns_that_fit(sheet)))
        row = self.top + y - HEADS
        if y < HEADS or row >= len(sheet.children):
            return strip(sheet.heads(width, columns, self.column)[y] if y < HEADS else (), width, palette, plain)
        line = Style(bgcolor=palette.cursor) if row == self.row else Style()
        band = Style(bgcolor=palette.panel) if sheet.is_shaded(row) else Style()
        segments = [
            Segment(text, plain + band + line + palette.styles[name])
            for text, name in sheet.lead(row, width, current=row == self.row)
        ]
        cell = sheet.cell_width(width)
        for column in columns:
            text, name = sheet.cell(row, column, cell)
            shade = Style(bgcolor=palette.panel) if sheet.in_cycle(row, column) else Style()
            here = (row, column) == (self.row, self.column)
            look = palette.styles["key" if here and name in ("rule", "muted") else name] + Style(reverse=here)
            segments.append(Segment(text, plain + shade + line + look))
        return Strip(segments).adjust_cell_length(width, plain)

    def _columns_that_fit(self, sheet: MatrixLayout) -> int:
        return max(1, (self.size.width - sheet.margin(self.size.width) - 1) // sheet.cell_width(self.size.width))


def _scrolled(start: int, cursor: int, room: int, size: int) -> int:
    """Return the first index to show. A step scrolls by one; a jump puts the cursor in the middle."""
    room = max(1, room)
    if not start - 1 <= cursor <= start + room:
        start = cursor - room // 2
    return max(0, cursor - room + 1, min(start, cursor, size - room))
