"""Handing things to the world outside the explorer: the person, the clipboard, a file, the editor."""

from collections.abc import Callable
from pathlib import Path

from textual.app import App, SuspendNotSupported
from textual.screen import ModalScreen

from ..core.errors import DriftmapError
from ..core.provenance import Provenance
from ..core.text import printable
from .worker import BackgroundWorker

Text = Callable[[], tuple[str, str]]
"""A function that gives a text and the words for it. It is called off the UI thread."""


class Handoff:
    def __init__(self, app: App[None], root: Path) -> None:
        self._app, self._root = app, root
        self._worker = BackgroundWorker(app, keep_all=True)
        self.on_disk: Callable[[str], str] = str
        """Gives the real path of a file that is shown, which differs where a plan has moved it."""

    def ask(self, dialog: ModalScreen[str | None], then: Callable[[str], object]) -> None:
        """Open a dialog, and pass its answer to `then` unless the person cancels."""

        def closed(answer: str | None) -> None:
            if answer is not None:
                then(answer)

        self._app.push_screen(dialog, closed)

    def copy(self, make: Text, *, save_key: str = "") -> None:
        """Copy a text. `save_key` is the key that would save it to a file instead, if there is one."""
        from ..workspace.clipboard import NoClipboard, copy

        def attempt() -> tuple[str, str, str | NoClipboard]:
            text, name = make()
            try:
                return text, name, copy(text)
            except NoClipboard as error:
                return text, name, error

        def done(outcome: tuple[str, str, str | NoClipboard]) -> None:
            text, name, route = outcome
            offer = f" {save_key} saves it to a file." if save_key else ""
            if isinstance(route, str):
                self._app.notify(f"Copied {name} to {route}.{offer}")
                return
            self._app.copy_to_clipboard(printable(text))
            message = f"{route} Sent {name} to the terminal (OSC 52), which may ignore it.{offer}"
            self._app.notify(message, severity="warning", timeout=8)

        self._worker.submit(attempt, done)

    def save(self, make: Text, name: str) -> None:
        """`name` is the file name to offer."""
        from ..workspace.export import free_name, save_new
        from .screens.dialogs import Prompt

        def attempt(file: str) -> str:
            text, words = make()
            return f"Saved {words} to {save_new(file, text)}."

        def named(file: str) -> None:
            if file:
                self._worker.submit(lambda: attempt(file), self._app.notify)

        self.ask(Prompt("Save", "The file to create:", str(free_name(name))), named)

    def edit(self, place: Provenance) -> None:
        from ..workspace.editor import editor_command, launch

        def attempt() -> None:
            # An exception that escaped a suspension would hang the app.
            try:
                launch(editor_command(self._root / self.on_disk(place.source), place.line))
            except DriftmapError as error:
                self._app.notify(str(error), severity="error")

        try:
            with self._app.suspend():
                attempt()
        except SuspendNotSupported:
            attempt()
