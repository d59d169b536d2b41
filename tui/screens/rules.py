"""Every rule of the selection, with its sentence, its reading and the lines that break it."""

from collections.abc import Callable

from ...core.questions.rules import CheckedRule, Rule, RulesRequest, ask_rules
from ..content.rules import rules_page
from ..handoff import Handoff
from ..page import Page
from ..rule_actions import RuleActions, why_no_reading, why_no_subject
from ..triage import Triage
from ..view import View
from ..worker import BackgroundWorker
from .listing import ListScreen


class RulesScreen(ListScreen):
    key_contexts = ("rules", "history", "view")
    CRUMB = "rules"

    def __init__(self, view: View, handoff: Handoff, actions: RuleActions, triage: Triage) -> None:
        super().__init__(Page(empty="Working…", title="Rules"), view.snapshot, handoff)
        self._view, self._actions, self._triage = view, actions, triage
        self._worker = BackgroundWorker(self)

    def on_mount(self) -> None:
        self.present(self._view)

    def present(self, view: View) -> None:
        self._view, self.snapshot = view, view.snapshot
        request = RulesRequest(view.selection)
        self._worker.submit(lambda: rules_page(ask_rules(view.snapshot, request), request.path), self.show)

    def _maker(self) -> Callable[[View], ListScreen]:
        return lambda view: RulesScreen(view, self.handoff, self._actions, self._triage)

    def why_not_accept(self) -> str:
        return why_no_reading(self._rule)

    def action_accept(self) -> None:
        if rule := self._rule:
            self._actions.confirm(rule)

    def why_not_choose_subject(self) -> str:
        return why_no_subject(self._rule)

    def action_choose_subject(self) -> None:
        if rule := self._rule:
            self._actions.choose_subject(rule)

    def action_reject(self) -> None:
        if rule := self._rule:
            self._actions.reject(self._view.snapshot, rule)

    def why_not_undo(self) -> str:
        return self._triage.why_not_undo()

    def action_undo(self) -> None:
        self._triage.undo()

    @property
    def _rule(self) -> Rule | None:
        item = self.rows.row and self.rows.row.item
        return item.rule if isinstance(item, CheckedRule) else None
