"""Choosing a path or a command by a few of its letters."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widgets import Input

from ...core.questions.go_to import best_paths
from ..page import Page, Row
from ..widgets.row_list import RowList
from ..worker import BackgroundWorker
from .dialogs import Dialog


class Picker(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "dismiss"),
        Binding("down,ctrl+n,tab", "move(1)"),
        Binding("up,shift+tab", "move(-1)"),
        Binding("enter", "choose", priority=True),
    ]

    def __init__(
        self,
        title: str,
        choices: Sequence[str] | Callable[[str], Sequence[str]],
        remarks: Mapping[str, str] | None = None,
        hint: str = "Type a few letters",
    ) -> None:
        """`choices` are all that there are, or a function that finds the best for a query."""
        super().__init__()
        self._title, self._remarks = title, dict[str, str]() if remarks is None else remarks
        self._best = choices if callable(choices) else partial(best_paths, choices)
        self._input = Input(placeholder=hint, compact=True)
        self._list = RowList()
        self._list.can_focus = False
        self._worker = BackgroundWorker(self)
        self._sought: str | None = None
        self._listed: str | None = None
        self._is_choosing = False

    def compose(self) -> ComposeResult:
        with Dialog(self._title, "↑↓ move · enter choose · esc cancel"):
            yield self._input
            yield self._list

    def on_mount(self) -> None:
        self._search()

    def on_input_changed(self) -> None:
        # News of the last letter can come after Enter, whose search it must not replace.
        if self._input.value != self._sought:
            self._search()

    def action_move(self, step: int) -> None:
        self._list.action_move(step)

    def action_choose(self) -> None:
        if self._listed != self._input.value:
            # Enter can come before the list has caught up with the typing.
            self._search(then_choose=True)
        elif self._list.row:
            self.dismiss(self._list.row.key)

    @property
    def is_unsettled(self) -> bool:
        """Whether the next key must wait, since a choice is about to be made."""
        return self._is_choosing and self._worker.busy

    def _search(self, *, then_choose: bool = False) -> None:
        self._is_choosing = then_choose
        query = self._sought = self._input.value

        def show(found: Sequence[str]) -> None:
            self._listed, self._list.cursor = query, 0
            self._list.show(
                Page(
                    [Row(choice, ((choice, ""),), ((self._remarks.get(choice, ""), "muted"),)) for choice in found],
                    "Nothing has those letters.",
                ),
                keep="",
            )
            if then_choose:
                self.action_choose()

        self._worker.submit(lambda: self._best(query), show)
