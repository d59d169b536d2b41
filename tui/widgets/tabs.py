"""A frame whose title is a row of tabs."""

from collections.abc import Mapping

from textual import events
from textual.containers import Horizontal
from textual.content import Content
from textual.message import Message

_INSET = 3
"""The corner, one line and a space come before the title."""


class TabFrame(Horizontal):
    class Clicked(Message):
        def __init__(self, tab: str) -> None:
            super().__init__()
            self.tab = tab

    def __init__(self, titles: Mapping[str, str]) -> None:
        super().__init__(id="tabs", classes="frame split")
        self._titles = titles

    def highlight(self, active: str) -> None:
        titles = (
            Content.styled(title, "bold underline $accent" if id == active else "$text-muted")
            for id, title in self._titles.items()
        )
        self.border_title = Content("  ").join(titles)

    def on_click(self, event: events.Click) -> None:
        end = self.region.x + _INSET
        for id, title in self._titles.items() if event.screen_y == self.region.y else ():
            end += len(title) + 2
            if event.screen_x < end:
                self.post_message(self.Clicked(id))
                return
