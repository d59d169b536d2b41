"""Small dialogs: a line of text, and a choice by one key."""

from collections.abc import Mapping
from typing import ClassVar

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Input, Static

from ...core.text import one_line, printable


def literal(text: str) -> Content:
    """Wrap text for Textual's own widgets, which would read a plain string as markup."""
    return Content(printable(text))


class Dialog(Vertical):
    def __init__(self, title: str, hint: str) -> None:
        super().__init__()
        self.border_title, self.border_subtitle = literal(title), literal(hint)


class Prompt(ModalScreen[str | None]):
    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss")]

    def __init__(self, title: str, message: str, value: str = "") -> None:
        super().__init__()
        self._title, self._message, self._value = title, message, value

    def compose(self) -> ComposeResult:
        with Dialog(self._title, "enter confirm · esc cancel"):
            yield Static(literal(self._message))
            yield Input(one_line(self._value), compact=True)

    def on_input_submitted(self, event: Input.Submitted) -> None:
        self.dismiss(event.value.strip())


class Choice(ModalScreen[str | None]):
    """A dialog that answers with the key that was pressed."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape", "dismiss")]

    def __init__(self, title: str, message: str, choices: Mapping[str, str]) -> None:
        super().__init__()
        self._title, self._message, self._choices = title, message, choices

    def compose(self) -> ComposeResult:
        with Dialog(self._title, "esc cancel"):
            yield Static(literal(self._message))
            for key, meaning in self._choices.items():
                yield Static(Content.assemble((f"{key}  ", "bold $accent"), meaning), classes="choice")

    def on_key(self, event: events.Key) -> None:
        if event.key in self._choices and self.is_active:
            event.stop()
            self.dismiss(event.key)
