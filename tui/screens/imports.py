"""The lists that open from the map, in which a plan can go on: a cell's imports, and the ways to end a cycle."""

from collections.abc import Callable

from ...core.questions.dependency_map import Cycle, Import, Matrix
from ...core.questions.edges import Edge
from ...core.questions.plans.answer import offers_for
from ...core.questions.plans.offers import Offer
from ...core.questions.plans.steps import Cut
from ...core.snapshot import Snapshot
from ..content.matrix import cycle_page
from ..content.plan import offer_rows
from ..handoff import Handoff
from ..page import Page, Row, heading
from ..planner import Planner
from ..view import View
from ..worker import BackgroundWorker
from .listing import ListScreen


class ImportsScreen(ListScreen):
    """A step closes it, since its rows are of the state before."""

    key_contexts = ("imports", "list", "history", "view")

    def __init__(self, page: Page, snapshot: Snapshot, handoff: Handoff, planner: Planner) -> None:
        super().__init__(page, snapshot, handoff)
        self.planner = planner

    def _maker(self) -> Callable[[View], ListScreen]:
        return lambda _: ImportsScreen(self._page, self.snapshot, self.handoff, self.planner)

    def why_not_plan_move(self) -> str:
        return self.planner.why_not() or (
            "" if self.row and isinstance(self.row.item, Import) else "This row is no file."
        )

    def action_plan_move(self) -> None:
        if self.row and isinstance(imported := self.row.item, Import):
            self.planner.ask_move(imported.source, self.action_close)

    def why_not_plan_cut(self) -> str:
        item = self.row and self.row.item
        return self.planner.why_not() if isinstance(item, Import) else self.planner.why_not_cut(item)

    def action_plan_cut(self) -> None:
        item = self.row and self.row.item
        if isinstance(item, Import):
            self.planner.take(
                [Cut(item.source, item.target, frozenset([(item.source, item.target)]))], self.action_close
            )
        elif isinstance(item, Edge):
            self.planner.cut([item], self.action_close)

    def why_not_follow(self) -> str:
        is_offer = self.row and isinstance(self.row.item, Offer | Cycle)
        return self.planner.why_not() if is_offer else super().why_not_follow()

    def action_follow(self) -> None:
        item = self.row and self.row.item
        if isinstance(item, Offer):
            self.planner.take(item.moves, self.action_close)
        elif isinstance(item, Cycle):
            self.planner.cut(item.cut, self.action_close)
        else:
            super().action_follow()


class CycleScreen(ImportsScreen):
    def __init__(self, matrix: Matrix, cycle: Cycle, snapshot: Snapshot, handoff: Handoff, planner: Planner) -> None:
        waiting: list[Row] = [] if planner.why_not() else [heading("Trying moves…", "muted")]
        super().__init__(cycle_page(matrix, cycle, waiting), snapshot, handoff, planner)
        self._matrix, self._cycle, self._worker = matrix, cycle, BackgroundWorker(self)

    def on_mount(self) -> None:
        def offered() -> Page:
            return cycle_page(self._matrix, self._cycle, offer_rows(offers_for(trial, self._matrix, self._cycle)))

        def show(page: Page) -> None:
            is_untouched = self.row is next((row for row in self.rows.rows if row.key), None)
            self.show(page)
            if is_untouched:
                self.rows.go(next(index for index, row in enumerate(page.rows) if row.key))

        if not self.planner.why_not():
            trial = self.planner.current()
            self._worker.submit(offered, show)
