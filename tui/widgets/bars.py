"""The one-line bars at the top and bottom of a screen."""

from textual import events
from textual.strip import Strip
from textual.widget import Widget

from ..keys import KEYS, Key, KeyTable
from ..page import Line
from .paint import justified_strip, palette_of, width_of

_MOST_KEYS = 7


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
    """A footer with as many of the current keys as fit, nearest context first.

    The ways to get help and to leave always show.
    """

    def __init__(self, *contexts: str) -> None:
        super().__init__()
        self._contexts = contexts
        self._shown: list[Key] = []

    def set_contexts(self, *contexts: str) -> None:
        self._contexts = contexts
        self.on_resize()

    def on_resize(self) -> None:
        keys: dict[str, Key] = {}
        table: KeyTable = getattr(self.app, "key_table", KEYS)  # pyright: ignore[reportUnknownMemberType, reportUnknownArgumentType]
        for key in (key for context in self._contexts for key in table.get(context, ()) if key.footer and key.is_bound):
            keys.setdefault(key.keys, key)
        last = [key for key in keys.values() if key.footer in ("help", "quit", "close")]
        first = [key for key in keys.values() if key not in last][:_MOST_KEYS]
        while first and width_of(_line([*first, *last])) > self.size.width:
            first.pop()
        self._shown = [*first, *last]
        self.show(_line(self._shown)[:-1])

    def on_click(self, event: events.Click) -> None:
        for index, key in enumerate(self._shown):
            if event.x < width_of(_line(self._shown[: index + 1])):
                self.app.simulate_key(key.keys.split(",")[0])  # pyright: ignore[reportUnknownMemberType]
                return


def _line(keys: list[Key]) -> Line:
    return tuple(span for key in keys for span in ((key.shown[0], "key"), (f" {key.footer}", "muted"), ("  ", "")))
