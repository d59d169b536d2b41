"""The explorer's top line: which repository this is, the trail, and how it stands."""

from collections.abc import Sequence

from ..content.standing import plan_badge, standing_lines
from ..content.trail import Crumb, trail_lines
from ..keymap import key_for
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
        self._trail: Sequence[Crumb] = ()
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

    def show_trail(self, trail: Sequence[Crumb]) -> None:
        before, self._trail = self._trail, trail if len(trail) > 1 else ()
        if self._trail != before:
            self.on_resize()

    def on_resize(self) -> None:
        if self._view is None:
            self.show(self._title, ((f"{self._activity}…", "muted"),))
            return
        basis = self._view.snapshot.basis.describe() + (
            "" if self.watching else f" · {key_for('explorer', 'rescan')} rescans"
        )
        label = (*self._title, (f"  {basis}", "muted"))
        lines = standing_lines(
            self._view, self._activity, *((0, 0) if self._view.plan else (self.to_triage, self.proposed))
        )
        title = self._title
        if plan := self._view.plan:
            title = (*self._title[1:], *plan_badge(len(plan.trial.steps)))
            label = (*self._title, *title[1:], (" · no file is touched", "muted"))
            label = label if width_of(label) <= self.size.width - width_of(lines[-1]) - 4 else title
        if compared := self._view.compared:
            # Nothing is checked out for a commit, so no branch or "detached" is named beside it.
            label = self._title if compared.end else label
            # The change's name outlasts the basis and the two names.
            named = (f"  Δ {compared.name}", "changed")
            room, title = self.size.width - width_of(lines[-1]) - 4, (*self._title[1:], named)
            label = next((one for one in ((*label, named), (*self._title, named)) if width_of(one) <= room), title)
        if trails := list(trail_lines(self._trail)):
            # The basis gives way first, then the two names, and then the trail's start.
            labels = [*((*start, ("   ", ""), *trails[0]) for start in (label, title, title[1:])), *trails]
            labels = [*labels[:3], title] if plan else labels
            room = self.size.width - width_of(lines[-1]) - 4
            label = next((one for one in labels if width_of(one) <= room), labels[-1])
        room = self.size.width - width_of(label) - 4
        self.show(label, next((line for line in lines if width_of(line) <= room), lines[-1]))
