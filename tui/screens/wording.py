"""The dialog in which a person rewords a proposal, or the lines of a finding."""

from collections.abc import Callable
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import ModalScreen
from textual.widgets import Static, TextArea

from ...core.errors import DriftmapError
from ...core.questions.discover import Suggestion
from ...core.text import printable
from ..worker import BackgroundWorker
from .dialogs import Dialog, literal


class _Words(TextArea):
    @property
    def is_stale(self) -> bool:
        """While its words are being checked, keys wait, since they are meant for what comes next."""
        return self.read_only

    def on_paste(self, event: events.Paste) -> None:
        event.text = printable(event.text)
        event.stop()


class Wording(ModalScreen[Suggestion | None]):
    """Answers with the suggestion to stage. It stays open, with the reason, if the words cannot be written."""

    BINDINGS: ClassVar[list[BindingType]] = [
        ("escape", "dismiss"),
        Binding("enter", "accept", priority=True),
        Binding("ctrl+n,shift+enter,alt+enter", "new_line", priority=True),
    ]

    def __init__(self, place: str, about: str, words: str, make: Callable[[str], Suggestion]) -> None:
        """`make` is called off the UI thread."""
        super().__init__()
        self._place, self._about, self._make = place, about, make
        self._words = _Words(words, compact=True, highlight_cursor_line=False)
        self._fault = Static(classes="fault")
        self._worker = BackgroundWorker(self)

    def compose(self) -> ComposeResult:
        with Dialog(f"Reword {self._place}", "enter accept · ctrl+n new line · esc cancel"):
            yield from (Static(literal(self._about), classes="about"), self._words, self._fault)

    def on_mount(self) -> None:
        self._words.move_cursor(self._words.document.end)

    def action_new_line(self) -> None:
        self._words.insert("\n")

    def action_accept(self) -> None:
        words, self._words.read_only = self._words.text, True

        def attempt() -> Suggestion | DriftmapError:
            try:
                return self._make(words)
            except DriftmapError as error:
                return error

        self._worker.submit(attempt, self._checked)

    def _checked(self, outcome: Suggestion | DriftmapError) -> None:
        if isinstance(outcome, Suggestion) and self.is_active:
            self.dismiss(outcome)
        elif isinstance(outcome, DriftmapError):
            self._fault.update(literal(str(outcome)))
        self._words.read_only = False
