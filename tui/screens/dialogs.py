"""Small dialogs: a line of text, and a choice by one key."""

from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

from textual import events
from textual.app import ComposeResult
from textual.binding import BindingType
from textual.containers import Vertical, VerticalScroll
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


class Option(NamedTuple):
    meaning: str
    choose: Callable[[], object]


class Menu(ModalScreen[None]):
    """A message, which scrolls if it is long, and a choice by one key."""

    BINDINGS: ClassVar[list[BindingType]] = [("escape", "close"), ("j", "scroll(1)"), ("k", "scroll(-1)")]

    def __init__(self, title: str, message: str, options: Mapping[str, Option], id: str | None = None) -> None:
        super().__init__(id=id)
        self._title, self._message, self._keys = title, Static(), Static(classes="options")
        self._options, self._is_closing = options, False
        self.fill(message, options)

    @property
    def is_open(self) -> bool:
        return not self._is_closing

    def compose(self) -> ComposeResult:
        with Dialog(self._title, "esc close"):
            yield from (VerticalScroll(self._message), self._keys)

    def fill(self, message: str, options: Mapping[str, Option]) -> None:
        self._options, self._keys.display = options, bool(options)
        self._message.update(literal(message))
        rows = (Content.assemble((f"{key}  ", "bold $accent"), option.meaning) for key, option in options.items())
        self._keys.update(Content("\n").join(rows))

    def close(self) -> None:
        """Close the dialog now or, if the help lies over it, once that is closed."""
        if not self._is_closing and self.is_active:
            self.dismiss()
        self._is_closing = True

    def action_close(self) -> None:
        self.close()

    def action_scroll(self, step: int) -> None:
        self.query_one(VerticalScroll).scroll_relative(y=step, animate=False)

    def on_screen_resume(self) -> None:
        if self._is_closing and self.is_active:
            self.dismiss()

    def on_key(self, event: events.Key) -> None:
        if event.key in self._options and self.is_active:
            event.stop()
            self.close()
            self._options[event.key].choose()
