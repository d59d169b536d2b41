"""The Contract tab: the proof of the selection's contract, or what an agent loads for it."""

from collections.abc import Callable, Sequence

from ...core.provenance import Provenance
from ...core.questions.context import AGENT_TITLES
from ...core.questions.contract import evidence_of
from ...core.questions.discover import Suggestion
from ...core.questions.drift import Finding
from ...core.questions.statements import Judgement, Tally
from ..content.contract import contract_page
from ..keymap import key_for
from ..page import Page, Row
from ..screens.picker import Picker
from ..view import View
from .pane import FixingTab, ProposalWanted

_NO_AGENT = "No agent: the contract and its proof"


class ContractPane(FixingTab):
    _agent: str | None = None

    def build(self, view: View) -> Page:
        if (agent := self._agent) is None:
            return contract_page(view)
        from ..content.context import context_page  # The token counter is slow to import.

        return context_page(view, agent)

    def first_key(self, view: View, page: Page) -> str:
        """Choose the cursor's row: its statement while the same contract shows, or else the selected document."""
        is_same = bool(self._statement and page.rows and self.page.rows[0].key == page.rows[0].key)
        return self.row.key if self.row and is_same else view.selection

    def follow(self) -> None:
        if self._proposal:
            self.action_accept()
        elif self._agent and self.cursor == 0:
            self.action_choose_agent()
        elif self._statement:
            self._with_evidence(lambda place: self.post_message(self.Followed(place.source)))
        else:
            super().follow()

    def why_not_edit_evidence(self) -> str:
        return "" if self._statement else "Only a statement has evidence."

    def action_edit_evidence(self) -> None:
        self._with_evidence(lambda place: self.post_message(self.Opened(place)))

    def why_not_accept(self) -> str:
        if self._proposal or (self._statement and self._statement.needs_attention):
            return ""
        return f"There is nothing to fix here. {key_for('contract', 'next_problem(1)')} goes to the next problem."

    def action_accept(self) -> None:
        if proposal := self._proposal:
            self.post_message(ProposalWanted(proposal.path, proposal.id))
        else:
            super().action_accept()

    def why_not_next_problem(self, step: int) -> str:
        if self._next_problem(step) is not None:
            return ""
        is_checked = self.view and self.view.proof
        return "No statement here is broken or doubtful." if is_checked else "The statements are still being checked."

    def action_next_problem(self, step: int) -> None:
        self.go(self._next_problem(step) or self.cursor)

    def why_not_documents(self) -> str:
        return "No other document bears on the selection." if all(row.key for row in self.rows) else ""

    def action_documents(self) -> None:
        first = next(at for at, row in enumerate(self.rows) if not row.key)
        self.go(0 if self.cursor > first else first)

    def action_choose_agent(self) -> None:
        names = {title: name for name, title in AGENT_TITLES.items()}

        def show(title: str) -> None:
            self._agent = names.get(title)
            self.cursor_to_top()
            self.rebuild()

        self.handoff.ask(Picker("Show what is loaded by", [*([_NO_AGENT] if self._agent else []), *names]), show)

    def action_reword(self) -> None:
        if self._proposal:
            self.action_accept()
        else:
            super().action_reword()

    def _next_problem(self, step: int) -> int | None:
        total = len(self.rows)
        around = ((self.cursor + step * distance) % total for distance in range(1, total + 1))
        # The first row stands for the contract whose statements follow it.
        return next((at for at in around if _needs_attention(self.rows[at]) and at), None)

    @property
    def _proposal(self) -> Suggestion | None:
        return self.row.item if self.row and isinstance(self.row.item, Suggestion) else None

    @property
    def subjects(self) -> Sequence[Finding | Suggestion]:
        finding = self._statement and self.view and self.view.proof and self.view.proof.finding_of(self._statement)
        return [finding] if finding else super().subjects

    @property
    def _statement(self) -> Judgement | None:
        return self.row.item if self.row and isinstance(self.row.item, Judgement) else None

    def _with_evidence(self, then: Callable[[Provenance], object]) -> None:
        view, statement = self.view, self._statement

        def found(places: list[Provenance]) -> None:
            if places:
                then(places[0])
            else:
                self.notify(f"This row has no evidence to go to. {key_for('explorer', 'edit')} opens its own line.")

        self.requests.submit(lambda: evidence_of(view.snapshot, statement) if view and statement else [], found)


def _needs_attention(row: Row) -> bool:
    """Tell whether a row is a proposal, a broken or doubtful statement, or another document with a broken one."""
    if isinstance(row.item, Tally):
        return row.item.broken > 0
    return isinstance(row.item, Suggestion) or (isinstance(row.item, Judgement) and row.item.needs_attention)
