"""The scrolling pane that shows the evidence for whatever is under the cursor."""

from typing import ClassVar

from textual.binding import BindingType
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip

from ...core.source import MemorySource, Source
from ..keys import bindings
from ..lane import Lane
from ..page import Detail
from .paint import palette_of
from .typeset import Typesetter


class DetailView(ScrollView, can_focus=True, inherit_bindings=False):
    BINDINGS: ClassVar[list[BindingType]] = bindings("move")

    def __init__(self) -> None:
        super().__init__(id="detail")
        self.lines: list[Strip] = []
        self._lane = Lane(self)
        self._source: Source = MemorySource({})
        self._detail: Detail | None = None
        self._key = ""
        self._width = 0

    def show(self, source: Source, detail: Detail | None, key: str = "") -> None:
        """Keeps the scroll position while `key` stays the same."""
        if key != self._key:
            self.scroll_home(animate=False, immediate=True)
        self._source, self._detail, self._key = source, detail, key
        self._lay_out()

    def on_mount(self) -> None:
        self.app.theme_changed_signal.subscribe(self, lambda _: self._lay_out())  # pyright: ignore[reportUnknownMemberType]

    def on_resize(self) -> None:
        if self.size.width != self._width:
            self._lay_out()

    def action_move(self, step: int) -> None:
        self.scroll_relative(y=step, animate=False, immediate=True)

    def action_page(self, direction: int) -> None:
        self.action_move(direction * max(1, self.size.height - 1))

    def action_edge(self, direction: int) -> None:
        self.action_move(direction * len(self.lines))

    def render_line(self, y: int) -> Strip:
        index = y + self.scroll_offset.y
        line = self.lines[index] if index < len(self.lines) else Strip([])
        return line.apply_style(self.rich_style).adjust_cell_length(self.size.width, self.rich_style)

    def _lay_out(self) -> None:
        self._width = self.size.width
        source, detail, palette, width = self._source, self._detail, palette_of(self), self._width - 2
        self._lane.submit(lambda: Typesetter(source, palette, width).lay_out(detail() if detail else ()), self._draw)

    def _draw(self, lines: list[Strip]) -> None:
        self.lines = lines
        self.virtual_size = Size(0, len(lines))
        self.refresh()
