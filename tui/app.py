"""The application: themes, help, the palette, messages to the person, and quitting."""

import sys
from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Any, ClassVar

from textual import events
from textual.app import App, SystemCommand
from textual.binding import Binding, BindingType
from textual.notifications import SeverityLevel
from textual.screen import Screen

from .. import themes
from ..core.errors import DriftmapError, internal_error
from ..core.text import count, printable
from ..themes.palettes import PALETTES
from .handoff import Handoff
from .keys import KEYS
from .lane import Failed
from .palette import commands
from .screens.dialogs import Choice
from .screens.explorer import Explorer
from .screens.help import Help
from .type_ahead import TypeAhead


class DriftmapApp(App[None], inherit_bindings=False):
    CSS = files(themes).joinpath("explorer.tcss").read_text(encoding="utf-8")
    TITLE = "driftmap"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (124, "wide")]  # noqa: RUF012
    ALLOW_SELECT = False
    NOTIFICATION_TIMEOUT = 4
    # Ahead of a dialog's own keys, so that these work everywhere. A text box still gets its "?".
    BINDINGS: ClassVar[list[BindingType]] = [Binding(key.keys, key.action, priority=True) for key in KEYS["app"]]

    def __init__(self, root: Path, *, since: str | None = None, theme: str = "dark", watch: bool = True) -> None:
        super().__init__()
        self.animation_level = "none"
        for palette in PALETTES.values():
            self.register_theme(palette.theme)
        self.theme = theme
        self.faults: list[Exception] = []
        """Failures that were driftmap's own, not the input's."""
        self.type_ahead = TypeAhead(self)
        self.explorer = Explorer(root, Handoff(self, root), since, watch=watch)

    def on_mount(self) -> None:
        # While a worker thread computes, the UI thread waits this long for each turn. The default is 5 ms.
        sys.setswitchinterval(0.001)

    def get_default_screen(self) -> Screen[None]:
        return self.explorer

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        return commands(self, self.explorer)

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Messages hold repository text, so never markup. The newest replaces the others."""
        self.clear_notifications()
        super().notify(printable(message), title=title, severity=severity, timeout=timeout, markup=False)

    async def on_event(self, event: events.Event) -> None:
        if not (isinstance(event, events.Key) and self.type_ahead.holds_back(event)):
            await super().on_event(event)

    def on_failed(self, event: Failed) -> None:
        error = event.error
        if not isinstance(error, DriftmapError):
            self.faults.append(error)
        self.notify(
            str(error) if isinstance(error, DriftmapError) else internal_error(error), severity="error", timeout=12
        )

    def action_command_palette(self) -> None:
        if self.screen is self.explorer:
            super().action_command_palette()

    def action_help(self) -> None:
        if isinstance(self.screen, Help):
            self.screen.dismiss()
        else:
            self.push_screen(Help(getattr(self.screen, "CONTEXT", self.explorer.pane.id or "")))

    def action_next_theme(self) -> None:
        names = list(PALETTES)
        self.theme = names[(names.index(self.theme) + 1) % len(names)]
        self.notify(f"Theme: {self.theme}. --theme {self.theme} starts with it.")

    async def action_quit(self) -> None:
        staged = self.explorer.triage.staged
        if not staged or isinstance(self.screen, Choice):
            self.exit()
            return

        def chosen(key: str | None) -> None:
            if key == "q":
                self.exit()
            elif key == "w":
                self.explorer.action_review()

        message = f"{count(len(staged), 'edit')} staged, but not written."
        self.push_screen(Choice("Quit?", message, {"w": "Review and write", "q": "Quit without writing"}), chosen)
