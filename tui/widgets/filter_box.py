"""The line where a pane's filter is typed."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.widgets import Input

from .row_list import RowList


class FilterBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "cancel"),
        Binding("enter,tab,shift+tab", "keep"),
        Binding("down", "move(1)"),
        Binding("up", "move(-1)"),
    ]

    def __init__(self) -> None:
        super().__init__(placeholder="Filter: enter keeps it, esc clears it", compact=True, select_on_focus=False)
        self._rows: RowList | None = None

    def open(self, rows: RowList) -> None:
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
