"""What the explorer's lists share."""

from collections.abc import Callable, Sequence

from textual.message import Message

from ...core.errors import DriftmapError
from ...core.provenance import Provenance
from ...core.questions.discover import Suggestion
from ...core.questions.drift import Finding
from ...core.questions.reword import RewordRequest, ask_reword, staged_rewording, wording_of
from ...core.questions.rules import Rule
from ..content.trail import Crumb
from ..handoff import Handoff
from ..keymap import key_for
from ..page import Page, Row
from ..planner import Planner
from ..rule_actions import RuleActions, why_no_reading
from ..triage import Triage
from ..view import View
from ..widgets.row_list import ListPosition, RowList
from ..worker import BackgroundWorker

SLOW_SECONDS = 0.2


class ProposalWanted(Message):
    """Asks for the queue, with the cursor on a proposal or on the reading of a rule."""

    def __init__(self, contract: str, id: str) -> None:
        super().__init__()
        self.contract, self.id = contract, id


class Pane(RowList):
    """Its id is its context in the key table."""

    WORKING = "Working…"

    class Followed(Message):
        """Asks for a path to be selected or, with none, for the main view."""

        def __init__(self, path: str) -> None:
            super().__init__()
            self.path = path

    class Opened(Message):
        """Asks for the editor."""

        def __init__(self, place: Provenance | None) -> None:
            super().__init__()
            self.place = place

    def __init__(self, id: str, handoff: Handoff, triage: Triage, rule_actions: RuleActions, planner: Planner) -> None:
        super().__init__(id)
        self.handoff, self.triage, self.rule_actions, self.planner = handoff, triage, rule_actions, planner
        self.view: View | None = None
        self.page = Page(empty="Scanning…")
        self._shown_for: str | None = None
        self._restoring: ListPosition | None = None

    @property
    def key_contexts(self) -> tuple[str, ...]:
        return self.id or "", "move"

    @property
    def position(self) -> ListPosition:
        return self._restoring or super().position

    def restore(self, position: ListPosition) -> None:
        """Return to a position, once the next page comes."""
        self._restoring, self.opened, self.filter = position, position.opened, position.filter

    @property
    def is_restoring(self) -> bool:
        return self._restoring is not None

    @property
    def lists_users(self) -> bool:
        """Whether its rows use the selection."""
        return self.id in ("used", "impact")

    @property
    def crumbs(self) -> Sequence[Crumb]:
        """The links from the selection to the row under the cursor, where the list is a tree of them."""
        return ()

    def present(self, view: View) -> None:
        """Take note of a new view. Its page will follow through `take`."""
        self.view = view
        if self.display:
            self.set_timer(SLOW_SECONDS, lambda: self._admit_delay(view))

    def take(self, view: View, page: Page) -> None:
        """Show a view's page. The cursor stays where it is until the selection changes."""
        moved, self._shown_for = self.subject_of(view) != self._shown_for, self.subject_of(view)
        if position := self._restoring:
            self._restoring = None
            self.show_at(page, position)
            return
        keep = self.first_key(view, page) if moved else None
        if moved:
            self.cursor = 0
        self.show(page, keep=keep)

    def subject_of(self, view: View) -> str:
        """Return what the rows are about. The cursor starts anew when that changes."""
        return view.key

    def first_key(self, view: View, page: Page) -> str:
        """Return the key of the row on which the cursor starts for a new selection, or nothing for the first row."""
        return ""

    def cursor_to_top(self) -> None:
        """Put the cursor on the first row of the next page, as for a new selection."""
        self._shown_for = None

    @property
    def is_stale(self) -> bool:
        """Whether the rows are still to come, or those of an earlier selection."""
        return self.view is None or self.subject_of(self.view) != self._shown_for or self.is_restoring

    @property
    def shown_row(self) -> Row | None:
        """The row whose detail and file the main view shows."""
        return self.row

    @property
    def place(self) -> Provenance | None:
        return self.row.place if self.row else None

    @property
    def subjects(self) -> Sequence[Finding | Suggestion]:
        """The findings or the suggestion that the row under the cursor stands for."""
        item = self.row.item if self.row else None
        return [item] if isinstance(item, Finding | Suggestion) else []

    def follow(self) -> None:
        self.post_message(self.Followed(self.row.follow if self.row else ""))

    def why_not_copy(self) -> str:
        return "" if self.row else "There is no row to copy."

    def copy(self) -> None:
        if row := self.row:
            text = row.copy or row.follow or row.text
            self.handoff.copy(lambda: (text, text if len(text) < 40 and "\n" not in text else "the text"))

    def _admit_delay(self, view: View) -> None:
        if self.view and self.subject_of(self.view) == self.subject_of(view) != self._shown_for:
            self._shown_for = None
            self.show(Page(empty=self.WORKING))


class Tab(Pane):
    """A pane that shares its place with others, which builds its own page while it is the one shown."""

    def on_mount(self) -> None:
        self._worker = BackgroundWorker(self)

    def build(self, view: View) -> Page:
        """Build the tab's page. This runs off the UI thread."""
        raise NotImplementedError

    def present(self, view: View) -> None:
        super().present(view)
        self.rebuild()

    def rebuild(self) -> None:
        if (view := self.view) is None or not self.display:
            return

        def attempt() -> Page:
            try:
                return self.build(view)
            except DriftmapError as error:
                return Page(empty=str(error))

        self._worker.submit(attempt, lambda page: self.take(view, page))

    def reword(self, subject: Finding | Suggestion, then: Callable[[], object]) -> None:
        """Let the person edit the words of a proposal or of a finding's lines, and stage them."""
        from ..screens.wording import Wording  # Its text area would delay the first frame.

        def stage(reworded: Suggestion | None) -> None:
            if reworded:
                self.triage.stage([reworded], says_so=not reworded.is_proposal)
                then()

        assert self.view
        snapshot, staged = self.view.snapshot, self.triage.staged
        own = staged_rewording(subject, staged.values()) if isinstance(subject, Finding) else staged.get(subject.id)
        try:
            edit = wording_of(snapshot, own or subject)
        except DriftmapError as error:
            self.notify(str(error))
            return
        about = subject.message if isinstance(subject, Finding) else f"In place of “{edit.old}”:"
        dialog = Wording(
            f"{subject.path}:{edit.line}",
            about,
            edit.new,
            lambda new: ask_reword(snapshot, RewordRequest(own or subject, new)),
        )
        self.app.push_screen(dialog, stage)  # pyright: ignore[reportUnknownMemberType]


class FixingTab(Tab):
    """A tab that lists untrue things, and stages the edits that mend them."""

    def on_mount(self) -> None:
        self.requests = BackgroundWorker(self, keep_all=True)

    def stage_fixes(self, findings: Sequence[Finding], *, in_bulk: bool = False) -> None:
        """Stage the fixes of some findings. One that has a proposal leads to that, which must be read to be taken."""
        if view := self.view:
            self.requests.submit(lambda: view.queue.fixes_for(findings), lambda fixes: self._stage(fixes, in_bulk))

    @property
    def unconfirmed_rule(self) -> Rule | None:
        """The rule whose reading the row under the cursor asks about."""
        rule = self.subjects[0].rule if len(self.subjects) == 1 and isinstance(self.subjects[0], Finding) else None
        return None if why_no_reading(rule) else rule

    def action_accept(self) -> None:
        findings = [one for one in self.subjects if isinstance(one, Finding)]
        if rule := self.unconfirmed_rule:
            self.rule_actions.confirm(rule)
        else:
            self.stage_fixes(findings, in_bulk=len(findings) > 1)

    def why_not_reword(self) -> str:
        if len(self.subjects) == 1:
            return ""
        return f"Only the line of one finding can be reworded. {key_for('explorer', 'edit')} opens any in your editor."

    def action_reword(self) -> None:
        self.reword(self.subjects[0], lambda: None)

    def _stage(self, fixes: list[Suggestion], in_bulk: bool) -> None:
        if not in_bulk and (proposal := next((fix for fix in fixes if fix.is_proposal), None)):
            self.post_message(ProposalWanted(proposal.path, proposal.id))
        elif fixes:
            self.triage.stage(fixes, says_so=True, in_bulk=in_bulk)
        elif self.view and any(self.view.snapshot.declared.instructing(one.path) for one in self.subjects):
            ask, reword = key_for("explorer", "second_opinion"), key_for(self.id or "", "reword")
            self.notify(f"No fix is sure. {ask} asks a model for new words, and {reword} lets you reword the line.")
        else:
            self.notify(f"No edit to a contract is suggested. {key_for('explorer', 'edit')} opens the line.")
