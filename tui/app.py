"""The application: key presses, the menu, themes, messages to the person, and quitting."""

import sys
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from textual import events
from textual.app import App, ComposeResult
from textual.notifications import SeverityLevel
from textual.screen import Screen

from .. import themes
from ..core.errors import DriftmapError, internal_error
from ..core.text import count, printable
from ..themes.palettes import PALETTES
from ..workspace.collector import collect_older, collect_only_young
from ..workspace.user_config import Preferences, save_theme
from .actions import Action, actions_on
from .keymap import keys_in_use, own_table
from .type_ahead import TypeAhead
from .widgets.bars import Bar
from .worker import BackgroundWorker, Failed

if TYPE_CHECKING:
    from ..workspace.revision_choices import Compared
    from .screens.explorer import Explorer

_PAUSE_SECONDS = 0.4


class Opening(Screen[None]):
    """The first frame. It needs almost nothing, so it is drawn while the rest of driftmap loads."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self._bar = Bar()
        self._bar.label, self._bar.aside = (("driftmap  ", "key"), (title, "strong")), (("Starting…", "muted"),)

    def compose(self) -> ComposeResult:
        yield self._bar


class DriftmapApp(App[None], inherit_bindings=False):
    CSS = Path(themes.__file__).with_name("explorer.tcss").read_text(encoding="utf-8")
    TITLE = "driftmap"
    HORIZONTAL_BREAKPOINTS = [(0, "narrow"), (124, "wide")]  # noqa: RUF012
    ALLOW_SELECT = False
    ENABLE_COMMAND_PALETTE = False
    NOTIFICATION_TIMEOUT = 4
    key_contexts = ("app",)

    def __init__(
        self,
        root: Path,
        *,
        compared: "Compared | None" = None,
        theme: str = "dark",
        watch: bool = True,
        preferences: Preferences | None = None,
        sample_reply: str = "",
    ) -> None:
        """Raises `DriftmapError` if the keys of the `preferences` cannot be used. The demo has a `sample_reply`."""
        keys_in_use.set(own_table(preferences.keys if preferences else {}))
        super().__init__()
        self._preferences = preferences
        self.animation_level = "none"
        for palette in PALETTES.values():
            self.register_theme(palette.theme)
        self.theme = theme
        self._had_input = False
        self.pressed_at = 0.0
        """When the latest key was pressed, which may be well before it acts."""
        self.faults: list[Exception] = []
        """Failures that were driftmap's own, not the input's."""
        self.type_ahead = TypeAhead(self)
        self._root, self._compared, self._watching, self._sample_reply = root, compared, watch, sample_reply
        self._loading, self._keeping = BackgroundWorker(self), BackgroundWorker(self)
        self.explorer: Explorer
        """There from when it has loaded. Keys wait until then."""

    def on_mount(self) -> None:
        # While a worker thread computes, the UI thread waits this long for each turn. The default is 5 ms.
        sys.setswitchinterval(0.001)
        collect_only_young()
        self.set_interval(_PAUSE_SECONDS, self._use_pause)
        load = partial(import_module, ".screens.explorer", __package__)
        self.call_after_refresh(self._loading.submit, load, self._open)

    def _use_pause(self) -> None:
        """Collect garbage if no key was pressed since the last call, and nothing is being worked out."""
        if not self._had_input and not BackgroundWorker.any_busy():
            collect_older()
        self._had_input = False

    def _open(self, _: object) -> None:
        from .handoff import Handoff
        from .screens.explorer import Explorer

        self.explorer = Explorer(
            self._root, Handoff(self, self._root), self._compared, self._sample_reply, watch=self._watching
        )
        self.push_screen(self.explorer)
        self.type_ahead.open()

    def get_default_screen(self) -> Screen[None]:
        return Opening(self._root.name)

    def notify(
        self,
        message: str,
        *,
        title: str = "",
        severity: SeverityLevel = "information",
        timeout: float | None = None,
        markup: bool = False,
    ) -> None:
        """Show a message in place of any earlier one.

        Messages hold repository text, so they are never read as markup.
        """
        self.clear_notifications()
        super().notify(printable(message), title=title, severity=severity, timeout=timeout, markup=False)

    async def on_event(self, event: events.Event) -> None:
        self._had_input |= isinstance(event, events.InputEvent)
        if isinstance(event, events.Key | events.Paste) and self.type_ahead.holds_back(event):
            return
        if isinstance(event, events.Paste) and not (event.is_forwarded or self.type_ahead.is_in_text_field):
            self.explorer.take_pasted(event.text)
        elif isinstance(event, events.Key) and not event.is_forwarded and (action := self._action_of(event)):
            await action.run()
            self.screen.refresh_bindings()
        else:
            await super().on_event(event)

    def _action_of(self, event: events.Key) -> Action | None:
        """Return what a key does here. A text field keeps every key but the chords of the app and its menu."""
        self.app_focus, self.pressed_at = True, event.time
        is_typing = self.type_ahead.is_in_text_field
        if is_typing and event.is_printable:
            return None
        actions = (one for one in actions_on(self.screen) if one.context in ("app", "help") or not is_typing)
        return next((action for action in actions if event.key in action.key.names), None)

    def on_failed(self, event: Failed) -> None:
        error = event.error
        if isinstance(self.screen, Opening):
            raise error
        if not isinstance(error, DriftmapError):
            self.faults.append(error)
        self.notify(
            str(error) if isinstance(error, DriftmapError) else internal_error(error), severity="error", timeout=12
        )

    def action_menu(self) -> None:
        from .screens.action_menu import ActionMenu

        async def run(action: Action | None) -> None:
            if action and action.owner.is_attached:
                self.explorer.bring_forward(action.owner)
                await action.run()

        if isinstance(self.screen, ActionMenu):
            self.screen.action_close()
        else:
            self.clear_notifications()
            nearby = self.explorer.nearby_actions() if self.screen is self.explorer else []
            self.push_screen(ActionMenu(list(actions_on(self.screen)), nearby), run)

    action_palette = action_menu

    def action_next_theme(self) -> None:
        names = list(PALETTES)
        self.theme = names[(names.index(self.theme) + 1) % len(names)]
        self.notify(f"Theme: {self.theme}.")
        if self._preferences:
            self._keeping.submit(partial(save_theme, self._preferences.path, self.theme), lambda _: None)

    async def action_quit(self) -> None:
        from .screens.dialogs import Menu, Option

        staged, planner = self.explorer.triage.staged, self.explorer.planner
        if not (staged or planner.is_uncopied) or self.screen.id == "quit":
            self.exit()
            return
        said = f"{count(len(staged), 'edit')} staged, but not written." if staged else ""
        options = {"w": Option("Review and write", self.explorer.action_review)} if not planner.trial else {}
        if planner.is_uncopied:
            said += " The plan is kept nowhere, and has not been copied."
            options["y"] = Option("Copy the plan", planner.copy)
        options["q"] = Option("Quit without writing" if staged else "Quit", self.exit)
        self.push_screen(Menu("Quit?", said.strip(), options, id="quit"))
