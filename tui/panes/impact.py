"""Impact, with its live toggles."""

from ...core.questions.impact.answer import Dependent, ImpactAnswer
from ..content.impact import impact_of, impact_page, tests_to_copy
from ..page import Page
from ..view import View
from .pane import Tab


class ImpactPane(Tab):
    _depth: int | None = None
    _tests = True
    _types = True

    def build(self, view: View) -> Page:
        return impact_page(view, impact_of(view, self._depth, self._tests, self._types))

    def copy(self) -> None:
        """Copy the row. Tests are copied as commands or, where no runner is known, as a list."""
        impact = self.row and self.row.item
        if not isinstance(impact, ImpactAnswer):
            super().copy()
            return
        self.handoff.copy(lambda: tests_to_copy(impact))

    def action_step(self, step: int) -> None:
        """Step the depth. One more than the deepest that there is means all hops."""
        deepest = max((row.item.hop for row in self.page.rows if isinstance(row.item, Dependent)), default=0)
        if step < 0:
            self._depth = max(1, min(self._depth or deepest, deepest) - 1)
        elif self._depth is not None:
            self._depth = self._depth + 1 if deepest >= self._depth else None
        self.rebuild()

    def action_toggle_tests(self) -> None:
        self._tests = not self._tests
        self.rebuild()

    def action_toggle_types(self) -> None:
        self._types = not self._types
        self.rebuild()
