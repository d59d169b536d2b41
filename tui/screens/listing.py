"""A full-screen list with the main view beside it."""

from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.screen import ModalScreen

from ...core.snapshot import Snapshot
from ...core.text import one_line
from ..handoff import Handoff
from ..keys import bindings
from ..page import Page
from ..widgets.bars import KeyBar
from ..widgets.filter_box import FilterBox
from ..widgets.main_view import MainView
from ..widgets.row_list import RowList
from .dialogs import literal
from .following import choose_target


class ListScreen(ModalScreen[str | None]):
    """A list with a detail, which answers with the path that the person followed, if any."""

    BINDINGS = bindings("list", "view")
    CONTEXT = "list"

    def __init__(self, page: Page, snapshot: Snapshot, handoff: Handoff) -> None:
        super().__init__(classes="full")
        self.snapshot, self.handoff = snapshot, handoff
        self.rows = RowList()
        self._page, self._main = page, MainView()
        self._frame = Horizontal(self.rows, self._main, classes="frame split")

    def compose(self) -> ComposeResult:
        yield self._frame
        yield FilterBox()
        yield KeyBar(self.CONTEXT, "view", "app")

    def on_mount(self) -> None:
        self.show(self._page)

    def show(self, page: Page) -> None:
        self._page = page
        self._frame.border_title, self._frame.border_subtitle = literal(one_line(page.title)), literal(page.note)
        self.rows.show(page)

    def on_row_list_moved(self) -> None:
        row = self.rows.row
        self._main.show(self.snapshot, row, row.key if row else "")

    def on_main_view_followed(self, event: MainView.Followed) -> None:
        choose_target(self.handoff, event.answer, self.dismiss)

    def action_scroll_main(self, direction: int) -> None:
        self._main.scroll_half_page(direction)

    def action_switch_side(self) -> None:
        self._main.switch_side()

    def action_follow(self) -> None:
        if self.rows.row and self.rows.row.follow:
            self.dismiss(self.rows.row.follow)

    def action_edit(self) -> None:
        if self.rows.row and self.rows.row.place:
            self.handoff.edit(self.rows.row.place)

    def action_copy(self) -> None:
        text = "".join(f"{line}\n" for line in (self._page.title, *(row.copy or row.text for row in self._page.rows)))
        self.handoff.copy(lambda: (text, "the list"))

    def action_close(self) -> None:
        self.dismiss()
