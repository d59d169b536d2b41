"""A full-screen list with the main view beside it."""

from collections.abc import Callable

from textual.app import ComposeResult
from textual.containers import Horizontal

from ...core.snapshot import Snapshot
from ...core.text import one_line
from ..handoff import Handoff
from ..page import Page, Row
from ..view import View
from ..widgets.bars import KeyBar
from ..widgets.filter_box import FilterBox
from ..widgets.main_view import MainView
from ..widgets.row_list import ListPosition, RowList
from .dialogs import literal
from .following import choose_target
from .full_screen import FullScreen


class ListScreen(FullScreen):
    key_contexts: tuple[str, ...] = ("list", "history", "view")

    def __init__(self, page: Page, snapshot: Snapshot, handoff: Handoff) -> None:
        super().__init__()
        self.snapshot, self.handoff = snapshot, handoff
        self.rows = RowList()
        self._page, self._main = page, MainView()
        self._frame = Horizontal(self.rows, self._main, classes="frame split")
        self._restoring: ListPosition | None = None

    def bookmark(self) -> Callable[[View], FullScreen]:
        make, rows, main = self._maker(), self._restoring or self.rows.position, self._main.destination

        def reopen(view: View) -> FullScreen:
            screen = make(view)
            screen._restoring = rows
            screen._main.restore(main)
            return screen

        return reopen

    def _maker(self) -> Callable[[View], "ListScreen"]:
        page, snapshot, handoff = self._page, self.snapshot, self.handoff
        return lambda _: ListScreen(page, snapshot, handoff)

    @property
    def row(self) -> Row | None:
        return self.rows.row

    def compose(self) -> ComposeResult:
        yield self._frame
        yield FilterBox()
        yield KeyBar()

    def on_mount(self) -> None:
        self.show(self._page)

    def show(self, page: Page) -> None:
        self._page = page
        self._frame.border_title, self._frame.border_subtitle = literal(one_line(page.title)), literal(page.note)
        if self._restoring and page.rows:
            self.rows.show_at(page, self._restoring)
            self._restoring = None
        else:
            self.rows.show(page)

    def on_row_list_moved(self) -> None:
        row = self.row
        self._main.show(self.snapshot, row, row.key if row else "")

    def on_main_view_followed(self, event: MainView.Followed) -> None:
        choose_target(self.handoff, event.answer, self.navigator.jump)

    def action_scroll_main(self, direction: int) -> None:
        self._main.scroll_half_page(direction)

    def why_not_switch_side(self) -> str:
        return self._main.why_not_switch_side()

    def action_switch_side(self) -> None:
        self._main.switch_side()

    def why_not_follow(self) -> str:
        return "" if self.row and self.row.follow else "This row points at nothing."

    def action_follow(self) -> None:
        if self.row and self.row.follow:
            self.navigator.jump(self.row.follow)

    def why_not_edit(self) -> str:
        return "" if self.row and self.row.place else "This row has no file to open."

    def action_edit(self) -> None:
        if self.row and self.row.place:
            self.handoff.edit(self.row.place)

    def action_copy(self) -> None:
        text = "".join(f"{line}\n" for line in (self._page.title, *(row.copy or row.text for row in self._page.rows)))
        self.handoff.copy(lambda: (text, "the list"))
