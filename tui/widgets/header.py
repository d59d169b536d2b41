"""The explorer's top line: which repository this is, and how it stands."""

from ..content.standing import standing_lines
from ..page import Line
from ..view import View
from .bars import Bar
from .paint import width_of


class Header(Bar):
    def __init__(self, name: str) -> None:
        super().__init__()
        self._title: Line = (("driftmap  ", "key"), (name, "strong"))
        self._view: View | None = None
        self._activity = "Scanning"
        self.watching = True
        self.to_triage = self.proposed = 0
        self.on_resize()

    def progress(self, activity: str) -> None:
        """Say what is being done, in place of what was checked. An empty text ends that."""
        self._activity = activity
        self.on_resize()

    def describe(self, view: View) -> None:
        self._view = view
        self.on_resize()

    def on_resize(self) -> None:
        if self._view is None:
            self.show(self._title, ((f"{self._activity}…", "muted"),))
            return
        basis = self._view.snapshot.basis.describe() + ("" if self.watching else " · R rescans")
        label = (*self._title, (f"  {basis}", "muted"))
        lines = standing_lines(self._view, self._activity, self.to_triage, self.proposed)
        room = self.size.width - width_of(label) - 4
        self.show(label, next((line for line in lines if width_of(line) <= room), lines[-1]))
