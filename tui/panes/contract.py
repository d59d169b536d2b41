"""The Contract tab: the proof of the selection's contract, or what an agent loads for it."""

from collections.abc import Callable, Sequence

from ...core.provenance import Provenance
from ...core.questions.context import AGENT_NAMES
from ...core.questions.contract import evidence_of
from ...core.questions.discover import Suggestion
from ...core.questions.drift import Finding
from ...core.questions.statements import Judgement, Tally
from ..content.contract import contract_page
from ..keys import bindings
from ..page import Page, Row
from ..view import View
from .pane import FixingTab, ProposalWanted


class ContractPane(FixingTab):
    BINDINGS = bindings("contract")

    _agent: str | None = None

    def on_mount(self) -> None:
        self._left_at: dict[str, str] = {}
        """For each selection from which a row was followed, that row's key. Backspace comes back to it."""

    def build(self, view: View) -> Page:
        if (agent := self._agent) is None:
            return contract_page(view)
        from ..content.context import context_page  # The token counter is slow to import.

        return context_page(view, agent)

    def first_key(self, view: View, page: Page) -> str:
        """Choose the cursor's row: its statement while the same contract shows, or else the selected document."""
        is_same = bool(self._statement and page.rows and self.page.rows[0].key == page.rows[0].key)
        return self._left_at.pop(view.selection, self.row.key if self.row and is_same else view.selection)

    def follow(self) -> None:
        if self.view and self.row:
            self._left_at[self.view.selection] = self.row.key
        if self.row and isinstance(self.row.item, Suggestion):
            self.action_fix()
        elif self._statement:
            self._with_evidence(lambda place: self.post_message(self.Followed(place.source)))
        else:
            super().follow()

    def action_edit_evidence(self) -> None:
        self._with_evidence(lambda place: self.post_message(self.Opened(place)))

    def action_fix(self) -> None:
        statement = self._statement
        if self.row and isinstance(proposal := self.row.item, Suggestion):
            self.post_message(ProposalWanted(proposal.path, proposal.id))
        elif statement and statement.needs_attention:
            self.stage_fixes([one for one in self.subjects if isinstance(one, Finding)])
        else:
            self.notify("There is nothing to fix here. n goes to the next statement that is broken or doubtful.")

    def action_next_problem(self, step: int) -> None:
        total = len(self.rows)
        around = ((self.cursor + step * distance) % total for distance in range(1, total + 1))
        # The first row stands for the contract whose statements follow it.
        found = next((at for at in around if _needs_attention(self.rows[at]) and at), None)
        if found is not None:
            self.go(found)
        elif self.view and self.view.proof:
            self.notify("No statement here is broken or doubtful.")
        else:
            self.notify("The statements are still being checked.")

    def action_documents(self) -> None:
        first = next((at for at, row in enumerate(self.rows) if not row.key), None)
        if first is None:
            self.notify("No other document bears on the selection.")
        else:
            self.go(0 if self.cursor > first else first)

    def action_step_agent(self, step: int) -> None:
        choices = [None, *AGENT_NAMES]
        self._agent = choices[(choices.index(self._agent) + step) % len(choices)]
        self.cursor_to_top()
        self.rebuild()

    def action_reword(self) -> None:
        if self.row and isinstance(self.row.item, Suggestion):
            self.action_fix()
        else:
            super().action_reword()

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
                self.notify("This row has no evidence to go to. e opens its own line.")

        self.requests.submit(lambda: evidence_of(view.snapshot, statement) if view and statement else [], found)


def _needs_attention(row: Row) -> bool:
    """Tell whether a row is a proposal, a broken or doubtful statement, or another document with a broken one."""
    if isinstance(row.item, Tally):
        return row.item.broken > 0
    return isinstance(row.item, Suggestion) or (isinstance(row.item, Judgement) and row.item.needs_attention)
