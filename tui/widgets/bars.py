"""The one-line bars at the top and bottom of a screen."""

from collections.abc import Sequence

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from ..actions import actions_on
from ..keys import Key
from ..page import Line
from .paint import justified_strip, palette_of, width_of

_MOST_KEYS = 8


class Bar(Widget):
    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.label: Line = ()
        self.aside: Line = ()

    def show(self, label: Line, aside: Line = ()) -> None:
        if (label, aside) != (self.label, self.aside):
            self.label, self.aside = label, aside
            self.refresh()

    def render_line(self, y: int) -> Strip:
        return justified_strip(" ", self.label, self.aside, self.size.width, palette_of(self), self.rich_style)


class KeyBar(Bar):
    """A footer with the keys that can act now, the nearest first, as far as they fit.

    The ways to open the menu and to leave always show.
    """

    _shown: Sequence[Key] = ()

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, self._update)  # pyright: ignore[reportUnknownMemberType]

    def _update(self, _: object) -> None:
        self.on_resize()

    def on_resize(self) -> None:
        actions = list(actions_on(self.screen))
        active = {action.context for action in actions}
        keys = [
            key
            for action in actions
            if (key := action.key).footer and key.keys
            if (not key.footer_in or active.intersection(key.footer_in)) and not action.why_not
        ]
        last = [key for key in keys if key.footer in ("menu", "quit", "close")]
        first = [key for key in keys if key not in last][:_MOST_KEYS]
        while first and width_of(_line([*first, *last])) > self.size.width:
            first.pop()
        self._shown = [*first, *last]
        self.show(_line(self._shown)[:-1])

    def on_click(self, event: events.Click) -> None:
        for index, key in enumerate(self._shown):
            if event.x < width_of(_line(self._shown[: index + 1])):
                self.app.simulate_key(key.names[0])  # pyright: ignore[reportUnknownMemberType]
                return


def _line(keys: Sequence[Key]) -> Line:
    return tuple(span for key in keys for span in ((key.shown[0], "key"), (f" {key.footer}", "muted"), ("  ", "")))
