"""The first frame. It needs almost nothing, so it is drawn while the rest of driftmap loads."""

from textual.app import ComposeResult
from textual.screen import Screen

from ..widgets.bars import Bar


class Opening(Screen[None]):
    def __init__(self, title: str) -> None:
        super().__init__()
        self._bar = Bar()
        self._bar.label, self._bar.aside = (("driftmap  ", "key"), (title, "strong")), (("Starting…", "muted"),)

    def compose(self) -> ComposeResult:
        yield self._bar
