"""The large view: a few lines about the row under the cursor, above its whole file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import chop_cells
from rich.style import Style
from textual import events
from textual.geometry import Region
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ...core.errors import DriftmapError
from ...core.provenance import Provenance
from ...core.questions.follow import FollowAnswer, FollowRequest, ask_follow
from ...core.snapshot import Snapshot
from ...core.text import count
from ...themes.palettes import DARK
from ..keymap import key_for
from ..page import Line, Row, Span, para
from ..worker import BackgroundWorker
from .document import Wrapped
from .filter_box import FilterBox
from .paint import cached_strip, fit, palette_of, titled_rule, width_of
from .sheet import EMPTY, Sheet, Side, SideName, waiting_sheet
from .text_search import MatchPlace, TextSearch

_TITLE_ROWS, _WHEEL_ROWS = 1, 3
_SLOW_SECONDS = 0.2
_NO_LINE = "Names can be followed only on a line of a file."
_WORD = re.compile(r"[\w$]+")


class ViewPosition(NamedTuple):
    """Where the person is in the main view. It counts lines, and so outlasts a change of width."""

    key: str
    side: SideName
    top: int
    cursor: int


class MainView(Widget, can_focus=True, inherit_bindings=False):
    key_contexts = ("main", "move")

    class Drawn(Message):
        """Some text is laid out, and the next frame shows it."""

    class Followed(Message):
        """The person asked where the names on a line lead."""

        def __init__(self, answer: FollowAnswer) -> None:
            super().__init__()
            self.answer = answer

    class RowsClicked(Message):
        """The person clicked on the words of some rows, in a proof."""

        def __init__(self, keys: frozenset[str]) -> None:
            super().__init__()
            self.keys = keys

    def __init__(self, digit: str = "") -> None:
        super().__init__(id="main")
        self.sheet = EMPTY
        self.side_name: SideName = "Details"
        self._digit = digit
        self._laying_out, self._colouring, self._finding = (BackgroundWorker(self) for _ in range(3))
        self._asked: tuple[Snapshot | None, Row | None, str] = None, None, ""
        self._key = ""
        self._is_detail_first = False
        self._wanted: ViewPosition | None = None
        self._about: Sequence[int] = ()
        self._left_out = self._top = self._cursor = 0
        self._sought = TextSearch()
        self._canvas = 0, DARK, Style()

    def show(self, snapshot: Snapshot | None, row: Row | None, key: str = "") -> None:
        """Show a row's detail and its file. The person's place is kept while `key` stays the same."""
        is_another, self._asked = key != self._asked[2], (snapshot, row, key)
        self._lay_out()
        if is_another and row:
            self.set_timer(_SLOW_SECONDS, lambda: self._admit_delay(row, key))

    def _admit_delay(self, row: Row, key: str) -> None:
        """Put a row's label in place of the text of the row before, which would mislead."""
        if self.is_busy and self._asked[2] == key != self._key:
            self._draw(waiting_sheet(row.label, self.size.width - 2), "", False)

    @property
    def position(self) -> ViewPosition:
        return ViewPosition(self._key, self.side_name, self._line_in(self._top), self._cursor)

    @property
    def destination(self) -> ViewPosition:
        """The position or, while a return is under way, the one that it leads to."""
        return self._wanted or self.position

    def restore(self, position: ViewPosition) -> None:
        """Return to a position: now if its row is the one shown, or else once that is."""
        self._wanted = position
        if position.key == self._key and not self._laying_out.busy:
            self._draw(self.sheet, self._key, self._is_detail_first)

    @property
    def is_busy(self) -> bool:
        return self._laying_out.busy

    @property
    def is_stale(self) -> bool:
        """Whether the next key should wait, since the text or the cursor is about to change."""
        return self._laying_out.busy or self._finding.busy

    @property
    def place(self) -> Provenance | None:
        """The file's line under the cursor, if a file is shown."""
        if self.side_name == "Details":
            return None
        document = self._wrapped.document
        numbers = map(document.number, range(self._cursor, len(document.texts)))
        return Provenance("discovered", self.sheet.path, next(filter(None, numbers), None))

    def scroll_half_page(self, direction: int) -> None:
        self._scroll(direction * max(1, self._height // 2))

    def why_not_switch_side(self) -> str:
        return "" if self._side_names[1:] else "This row has no other side, such as a diff or more details."

    def switch_side(self) -> None:
        names = self._side_names
        self._turn_to(names[(names.index(self.side_name) + 1) % len(names)])

    @property
    def filter(self) -> str:
        return self._sought.text

    def set_filter(self, text: str) -> None:
        self._sought = TextSearch(text)
        self._search(0)
        self.refresh()

    def action_search(self) -> None:
        self.set_filter("")
        self.screen.query_one(FilterBox).open(self, "Search")

    def why_not_next_match(self, _: int) -> str:
        return "" if self.filter else f"Nothing is searched for. {key_for('main', 'search')} starts a search."

    def action_next_match(self, step: int) -> None:
        self._search(step)

    def why_not_follow(self) -> str:
        is_on_line = self._asked[0] and self.side_name != "Details" and self._wrapped.document.texts
        return "" if is_on_line and self._wrapped.document.number(self._cursor) else _NO_LINE

    def action_follow(self, name: str = "") -> None:
        snapshot, place = self._asked[0], self.place
        if snapshot is None or place is None or self.why_not_follow():
            self.notify(_NO_LINE)
            return
        request = FollowRequest(place.source, place.line or 1, name)

        def found(answer: FollowAnswer) -> None:
            if answer.targets:
                self.post_message(self.Followed(answer))
            else:
                self.notify(f"No name {'here' if name else 'on this line'} leads to a definition in this repository.")

        self._finding.submit(lambda: ask_follow(snapshot, request), found)

    def action_move(self, step: int) -> None:
        """Move the cursor by lines. A line that is longer than the view is scrolled through first."""
        wrapped, bottom = self._wrapped, self._top + self._height
        is_cut = wrapped.row_of(self._cursor + 1) > bottom if step > 0 else wrapped.row_of(self._cursor) < self._top
        if self.side_name == "Details" or is_cut:
            self._scroll(step)
        else:
            self._cursor = max(0, min(self._cursor + step, len(wrapped.document.texts) - 1))
            row = wrapped.row_of(self._cursor)
            end = min(wrapped.row_of(self._cursor + 1), row + self._height)
            self._scroll(min(row, max(self._top, end - self._height)) - self._top)

    def action_page(self, direction: int) -> None:
        top = self._top
        self._scroll(direction * max(1, self._height - 1))
        if self._top == top:
            self.action_edge(direction)

    def action_edge(self, direction: int) -> None:
        self._cursor = max(0, len(self._wrapped.document.texts) - 1) if direction > 0 else 0
        self._scroll(direction * len(self._wrapped.parts))

    def on_mouse_scroll_down(self) -> None:
        self._scroll(_WHEEL_ROWS)

    def on_mouse_scroll_up(self) -> None:
        self._scroll(-_WHEEL_ROWS)

    def on_click(self, event: events.Click) -> None:
        if (at := event.get_content_offset(self)) is None:
            return
        wrapped, row = self._wrapped, self._top + at.y - self._head_rows
        if at.y < _TITLE_ROWS:
            self._click_title(at.x)
        elif at.y >= self._head_rows and row < len(wrapped.parts):
            self._cursor, start, end, indent = wrapped.parts[row]
            text, cells = (
                wrapped.document.texts[self._cursor],
                at.x - 1 - wrapped.document.margin(self._cursor) - indent,
            )
            offset = start + (len(chop_cells(text[start:end], cells)[0]) if cells > 1 and end > start else 0)
            self.refresh()
            if event.chain == 2:
                self.action_follow(next((word[0] for word in _WORD.finditer(text) if word.end() > offset), ""))
            elif keys := wrapped.document.rows_at(self._cursor, offset):
                self.post_message(self.RowsClicked(keys))

    def on_resize(self) -> None:
        self._lay_out()

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def render_lines(self, crop: Region) -> list[Strip]:
        # Each of these is slow to work out, and is the same for every line.
        self._canvas = self.size.width, palette_of(self), self.rich_style
        return super().render_lines(crop)

    def render_line(self, y: int) -> Strip:
        width, palette, background = self._canvas
        side, row = self._side, self._top + y - self._head_rows
        line: Line = ()
        if y < _TITLE_ROWS:
            aside = self._whereabouts()
            title = fit(self._title(), max(width // 3, width - width_of(aside) - 6))
            line = titled_rule(title, aside, width, has_focus=self.has_focus)
        elif y < self._head_rows:
            line = self._about_line(y - _TITLE_ROWS, width)
        elif row < len(side.wrapped.parts):
            index, start = side.wrapped.parts[row][:2]
            is_cursor = self.has_focus and index == self._cursor and self.side_name != "Details"
            is_first = index == side.marked.start and index in side.marked
            sign = "▌" if is_cursor else "▶" if is_first and not start else "│" if index in side.marked else " "
            if is_cursor or is_first:
                background += Style(bgcolor=palette.cursor if is_cursor else palette.panel)
            line = ((sign, "accent"), *side.wrapped.drawn(row, side.chosen, self._sought.pattern))
        return cached_strip(line, width, palette, background)

    @property
    def _side(self) -> Side:
        return self.sheet.sides[self.side_name]

    @property
    def _wrapped(self) -> Wrapped:
        return self._side.wrapped

    @property
    def _side_names(self) -> list[SideName]:
        """The details are a side of their own only where they do not fit above the file."""
        return [name for name in self.sheet.sides if name != "Details" or self._left_out or not self.sheet.about]

    @property
    def _head_rows(self) -> int:
        """The rows that do not scroll. A rule parts them from the file, unless a short view has one line above it."""
        if self.side_name == "Details":
            return _TITLE_ROWS
        has_rule = self._left_out or len(self._about) > 1 or (self._about and self.size.height > 20)
        return _TITLE_ROWS + len(self._about) + bool(has_rule)

    @property
    def _height(self) -> int:
        return max(1, self.size.height - self._head_rows)

    def _line_in(self, row: int) -> int:
        parts = self._wrapped.parts
        return parts[min(row, len(parts) - 1)].line if parts else 0

    def _side_titles(self) -> list[Span]:
        names = self._side_names
        return [(name, "key underlined" if name == self.side_name else "muted") for name in names if len(names) > 1]

    def _title(self) -> Line:
        style = "key" if self.has_focus else "muted"
        name = (self.sheet.path, "key" if self.has_focus else "strong") if self.sheet.path else ("Details", style)
        private = (("  private: never copied", "warning"),) if self.sheet.is_private else ()
        return ((f"{self._digit} ".lstrip(), style), name, *private)

    def _whereabouts(self) -> Line:
        """Say what is searched for, how far down the view is, and last which sides there are."""
        words = [status] if (status := self._sought.status) else []
        if len(self._wrapped.parts) > self._height:
            at = self._line_in(self._top) if self.side_name == "Details" else self._cursor
            words.append(f"{at + 1:,}/{len(self._wrapped.document.texts):,}")
        spans: list[Span] = [(" · ".join(words), "muted")] if words else []
        if titles := self._side_titles():
            spans.append((f"{'  ' if words else ''}{key_for('view', 'switch_side')}:", "muted"))
        return (*spans, *(span for title in titles for span in ((" ", ""), title)))

    def _click_title(self, x: int) -> None:
        start = self.size.width - 2
        for name, title in zip(reversed(self._side_names), reversed(self._side_titles()), strict=False):
            start -= width_of((title,)) + 1
            if x > start:
                self._turn_to(name)
                return

    def _about_line(self, index: int, width: int) -> Line:
        if self.sheet.about and index < len(self._about):
            return ((" ", ""), *self.sheet.about.drawn(self._about[index]))
        more = f" {count(self._left_out, 'more line')} in Details " if self._left_out else ""
        return (("╌" * max(0, width - len(more) - 1), "rule"), (more, "muted"), ("╌", "rule"))

    def _lay_out(self) -> None:
        (snapshot, row, key), width, height = self._asked, self.size.width - 2, self.size.height
        if height == 0:
            return

        def lay_out() -> Sheet:
            if row is None:
                return EMPTY
            from .typeset import Typesetter  # Its highlighter would delay the first frame.

            try:
                sheet = Typesetter(snapshot, width, height).lay_out(row.detail() if row.detail else (), row.place)
            except DriftmapError as error:
                sheet = Typesetter(snapshot, width).lay_out([para(str(error), "muted")])
            first = next(iter(sheet.sides.values()))
            if highlighter := first.wrapped.document.highlighter:
                # So that the first frame has its colours.
                highlighter.work_towards(max(0, first.marked.start - height // 3), first.marked.start + height)
            return sheet

        self._laying_out.submit(lay_out, lambda sheet: self._draw(sheet, key, bool(row and row.is_detail_first)))

    def _draw(self, sheet: Sheet, key: str, is_detail_first: bool) -> None:
        before, path, head_rows, texts = self.position, self.sheet.path, self._head_rows, self._wrapped.document.texts
        within_line, top = self._top - self._wrapped.row_of(before.top), self._top
        self.sheet, self._key, self._is_detail_first = sheet, key, is_detail_first
        height = self.size.height - _TITLE_ROWS
        self._about, self._left_out = sheet.about_rows(height, is_detail_first=is_detail_first)
        if self._wanted and self._wanted.key == key:
            before, self._wanted, within_line = self._wanted, None, 0
        names = self._side_names
        if before.key == key and before.side in names:
            self.side_name, self._cursor = before.side, before.cursor
            self._top = self._wrapped.row_of(before.top) + within_line
        else:
            self.side_name = "Details" if is_detail_first and self._left_out else names[0]
            is_same_file = bool(path) and (path, before.side) == (sheet.path, self.side_name)
            # The text stays where it is on the screen, if the marked lines can be seen that way.
            self._open(top + self._head_rows - head_rows if is_same_file and self.side_name != "Details" else None)
        if self._wrapped.document.texts != texts:
            self._sought.matches = None
            if before.key != key:
                self._sought = TextSearch()
        self._scroll(0)
        if sheet is not EMPTY:
            self.post_message(self.Drawn())

    def _open(self, top: int | None = None) -> None:
        side = self._side
        first, end = side.wrapped.row_of(side.marked.start), side.wrapped.row_of(side.marked.stop)
        is_seen = top is not None and top <= first and max(end, first + 3) <= top + self._height
        self._top = top if top is not None and is_seen else side.opening_row(self._height)
        self._cursor = side.marked.start

    def _turn_to(self, name: SideName) -> None:
        """Show another side. Between two sides of a file, a cursor that the person has moved keeps its line."""
        place = self.place if self._cursor != self._side.marked.start or not self._side.marked else None
        self.side_name, self._sought.matches = name, None
        self._open()
        if place and place.line and name != "Details":
            self._cursor = self._wrapped.document.index_of(place.line)
            self._top = self._wrapped.row_of(self._cursor) - self._height // 3
        self._scroll(0)

    def _scroll(self, rows: int) -> None:
        """Scroll, and bring the cursor along where it would be left behind."""
        self._top = max(0, min(self._top + rows, len(self._wrapped.parts) - self._height))
        self._cursor = max(self._line_in(self._top), min(self._cursor, self._line_in(self._top + self._height - 1)))
        self.refresh()
        self._colour()

    def _colour(self) -> None:
        """Have the lines on the screen highlighted, in steps so short that nothing else waits long."""
        highlighter = self._wrapped.document.highlighter
        first, end = self._line_in(self._top), self._line_in(self._top + self._height) + 1
        if highlighter is None or highlighter.has_reached(end):
            return
        drawn = [highlighter.spans(index) for index in range(first, end)]

        def go_on(_: None) -> None:
            if drawn != [highlighter.spans(index) for index in range(first, end)]:
                self.refresh()
            # The next row comes first, and colouring starts again once that is drawn.
            if not self._laying_out.busy:
                self._colour()

        self._colouring.submit(lambda: highlighter.work_towards(first, end), go_on)

    def _search(self, step: int) -> None:
        sought, texts, known = self._sought, self._wrapped.document.texts, self._sought.matches

        def go(matches: Sequence[MatchPlace]) -> None:
            if sought is not self._sought or texts != self._wrapped.document.texts:
                return
            if place := sought.advance(matches, self._cursor, step):
                self._cursor, row = place[0], self._wrapped.row_at(*place)
                if not self._top <= row < self._top + self._height:
                    self._top = row - self._height // 3
            self._scroll(0)

        if sought.text:
            self._finding.submit(lambda: sought.find(texts) if known is None else known, go)
