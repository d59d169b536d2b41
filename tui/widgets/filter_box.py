"""The line where a list's filter or the main view's search is typed."""

from typing import TYPE_CHECKING, ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input

if TYPE_CHECKING:
    from .main_view import MainView
    from .row_list import RowList


class FilterBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel"),
        Binding("enter,tab,shift+tab", "keep"),
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
    ]

    def __init__(self) -> None:
        super().__init__(compact=True, select_on_focus=False)
        self._rows: RowList | MainView | None = None

    def open(self, rows: "RowList | MainView", purpose: str = "Filter") -> None:
        self.placeholder = f"{purpose}: enter keeps it, esc clears it"
        self._rows = rows
        self.value = rows.filter
        self.cursor_position = len(self.value)
        self.display = True
        self.screen.set_focus(self)

    def on_input_changed(self) -> None:
        if self._rows and self._rows.filter != self.value:
            self._rows.set_filter(self.value)

    def on_blur(self) -> None:
        self.display = self.screen.focused is self

    def action_move(self, step: int) -> None:
        if self._rows:
            self._rows.action_move(step)

    def action_keep(self) -> None:
        self.on_input_changed()
        self.screen.set_focus(self._rows)

    def action_cancel(self) -> None:
        self.value = ""
        self.action_keep()
