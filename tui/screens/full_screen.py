"""A screen that covers the panes, and to which back and forward can return."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from textual.screen import ModalScreen

from ..view import View

if TYPE_CHECKING:
    from ..navigation import Navigator


class HistoryKeys:
    """The actions of the key table's context `history`."""

    navigator: "Navigator"

    def why_not_back(self) -> str:
        return self.navigator.why_not_step(-1)

    def action_back(self) -> None:
        self.navigator.step(-1)

    def why_not_forward(self) -> str:
        return self.navigator.why_not_step(1)

    def action_forward(self) -> None:
        self.navigator.step(1)


class FullScreen(HistoryKeys, ModalScreen[None]):
    """`Navigator.open` opens one, and gives it its `navigator`."""

    CRUMB = ""
    """Its word in the trail, if any."""

    def __init__(self) -> None:
        super().__init__(classes="full")

    def bookmark(self) -> Callable[[View], "FullScreen"]:
        """Return a function that makes this screen again, with the cursor where it is now."""
        raise NotImplementedError

    def action_close(self) -> None:
        self.navigator.close()
