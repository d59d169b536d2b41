"""The explorer's layout: small lists, each under its title, and the main view."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.geometry import Region, Size
from textual.message import Message
from textual.strip import Strip
from textual.widget import Widget

from ...core.text import count
from ..keymap import key_for, pane_key
from ..keys import PANES
from ..page import Line, Span
from .main_view import MainView
from .paint import cached_strip, palette_of, titled_rule, width_of
from .row_list import RowList

TABS = tuple(PANES)[3:]

_WIDE = 124
"""From this width, the lists fit beside a main view that shows 80 columns of code."""
_MAIN_WIDTH = 89
_ROWS_BESIDE_CHANGES = 3
_NARROWEST_COUNTED = 30
_BARS = 2
"""The header and the footer."""


class Arrangement(NamedTuple):
    lists: Sequence[Region]
    """For the tree, the two lists of edges and the tabs. The first row of each is its title."""
    main: Region


def arrange(
    size: Size, rows: Sequence[int], current: int, *, is_zoomed: bool = False, is_at_root: bool = False
) -> Arrangement:
    """Share a space between four lists, which have so many `rows`, and the main view. The `current` list grows.

    A wide space has the lists to the left of the main view. A narrow one has them above it, in two columns, since code
    needs the whole width. The tree's size never depends on the other lists, or it would jump as its cursor moves.
    At the tree's root, the tab grows too, so that the first screen shows the drift.
    """
    width, height = size
    is_tab_first = current == 0 and is_at_root and rows[-1] > 0
    growing = len(rows) - 2 if is_tab_first else current - 1
    if is_zoomed:
        side = width // 2 if width >= _WIDE else width
        lists = [Region(0, 0, side, height) if index == current else Region() for index in range(len(rows))]
        return Arrangement(lists, Region(side, 0, width - side, height))
    if width >= _WIDE:
        side = min(width * 7 // 20, width - _MAIN_WIDTH)
        tree = height * 2 // 5 if current == 0 else height // 4
        others = _stack(Region(0, tree, side, height - tree), rows[1:], growing)
        return Arrangement([Region(0, 0, side, tree), *others], Region(side, 0, width - side, height))
    band = max(0, min(height if is_tab_first else max(3, height * 3 // 8), (height - _BARS) // 2))
    tree = width * 9 // 20 if current == 0 else width * 3 // 10
    others = _stack(Region(tree + 1, 0, max(0, width - tree - 1), band), rows[1:], growing)
    return Arrangement([Region(0, 0, tree, band), *others], Region(0, band, width, height - band))


def _stack(space: Region, rows: Sequence[int], current: int) -> list[Region]:
    """Give each list its title, and then rows in turns while it has more to show. The current one has the rest."""
    heights = [int(index < space.height) for index in range(len(rows))]
    spare = space.height - sum(heights)
    if current >= 0:
        # In a short space it has them all.
        first = spare if spare < 8 else spare // 2
        heights[current] += first
        spare -= first
    while spare and (wanting := [index for index, height in enumerate(heights) if height <= rows[index]]):
        heights[min(wanting, key=heights.__getitem__)] += 1
        spare -= 1
    heights[current if current >= 0 else -1] += spare
    return [Region(space.x, space.y + sum(heights[:index]), space.width, high) for index, high in enumerate(heights)]


class ListTitle(Widget):
    """The line above a list, with its name or with those of all the tabs that share its place."""

    class Clicked(Message):
        def __init__(self, pane: str) -> None:
            super().__init__()
            self.pane = pane

    def __init__(self, ids: Sequence[str]) -> None:
        super().__init__(id=f"{ids[0]}-title" if len(ids) == 1 else "tabs-title")
        self._ids = ids
        self._shown = ids[0], "", "", False

    def describe(self, pane: RowList, width: int, height: int, *, is_current: bool) -> None:
        total = len(pane.rows)
        amount = "" if total <= height else f"{pane.cursor + 1:,}/{total:,}" if is_current else count(total, "row")
        amount = amount if is_current or width >= _NARROWEST_COUNTED else ""
        note = " · ".join(filter(None, (pane.filter and f"/{pane.filter}", pane.page.note, amount)))
        shown = pane.id or "", pane.page.title, note, pane.has_focus
        if shown != self._shown:
            self._shown = shown
            self.refresh()

    def on_click(self, event: events.Click) -> None:
        names = self._names()
        ends = ((id, 2 + width_of(names[: 2 * index + 1])) for index, id in enumerate(self._ids))
        self.post_message(self.Clicked(next((id for id, end in ends if event.x <= end), self._shown[0])))

    def render_line(self, y: int) -> Strip:
        note, has_focus = self._shown[2:]
        line = titled_rule(self._names(), ((note, "muted"),) if note else (), self.size.width, has_focus=has_focus)
        return cached_strip(line, self.size.width, palette_of(self), self.rich_style)

    def _names(self) -> Line:
        """Name the lists. Where the tabs do not fit beside the note, the last ones keep only their digits.

        Changes has none, and a bare letter would be a riddle.
        """
        active, title, note, has_focus = self._shown
        style = ("key" if has_focus else "strong") + (" underlined" if len(self._ids) > 1 else "")
        spans: list[Span] = []
        for named in range(len(self._ids), -1, -1):
            spans = []
            for index, id in enumerate(self._ids):
                name = f" {title or PANES[id]}" if id == active else f" {PANES[id]}" if index < named else ""
                if name or id != "changes":
                    spans += ((f"{pane_key(id)}{name}", style if id == active else "muted"), (" ", ""))
            if width_of(tuple(spans)) + 3 + (len(note) + 2 if note and has_focus else 0) <= self.size.width:
                break
        return tuple(spans[:-1])


class _Container(Widget):
    """Its children cover it. Working out its own lines anew at each change of their sizes would be wasted."""

    BLANK = True


class PanesLayout(_Container):
    def __init__(self, panes: Mapping[str, RowList]) -> None:
        super().__init__(id="panes")
        self.panes = panes
        self.main = MainView(key_for("explorer", "main"))
        self.tab = TABS[0]
        self.current = "tree"
        """The list that last had the focus."""
        self.zoomed: Widget | None = None
        self._titles = [*(ListTitle([id]) for id in PANES if id not in TABS), ListTitle(TABS)]
        self._lists = _Container(*self._titles, *panes.values(), id="lists")
        self._regions: dict[Widget, Region] = {}

    def compose(self) -> ComposeResult:
        yield from (self._lists, self.main)
        self.lay_out()

    def on_resize(self) -> None:
        self.update()

    def lay_out(self, pane: str | None = None, zoomed: Widget | None = None) -> None:
        """Make a list the current one, and zoom a widget or none."""
        self.current, self.zoomed = pane or self.current, zoomed
        self.tab = self.current if self.current in TABS else self.tab
        for id, one in self.panes.items():
            one.display = (id == self.tab or id not in TABS) and zoomed in (None, one)
        self.update()

    def update(self) -> None:
        """Fit the sizes and the titles to what the lists hold now."""
        ids = [*(id for id in PANES if id not in TABS), self.tab]
        panes, size = [self.panes[id] for id in ids], self.size
        rows, current = [len(pane.rows) for pane in panes], ids.index(self.current)
        if self.current == "changes":
            # It is long, and the other lists do not follow its cursor.
            rows[1:3] = (min(number, _ROWS_BESIDE_CHANGES) for number in rows[1:3])
        lists, main = arrange(size, rows, current, is_zoomed=bool(self.zoomed), is_at_root=panes[0].cursor == 0)
        if self.zoomed is self.main:
            lists, main = [Region()] * len(lists), size.region
        self.main.set_class(main.x > 0, "beside")
        self.main.display = main.width > 0 or not self.zoomed
        self._place(self.main, main)
        self._place(self._lists, Region.from_union(lists))
        for title, pane, (x, y, width, height) in zip(self._titles, panes, lists, strict=True):
            self._place(title, Region(x, y, width, min(1, height)))
            self._place(pane, Region(x, y + 1, width, max(0, height - 1)))
            title.describe(pane, width, max(0, height - 1), is_current=pane.id == self.current)

    def _place(self, widget: Widget, region: Region) -> None:
        """Setting a style lays out the whole screen again, even if the value is the same."""
        if self._regions.get(widget) != region:
            self._regions[widget] = region
            widget.styles.offset, widget.styles.width, widget.styles.height = region.offset, *region.size
