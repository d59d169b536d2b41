"""What the explorer's lists share."""

from collections.abc import Callable, Sequence

from textual.message import Message

from ...core.errors import DriftmapError
from ...core.provenance import Provenance
from ...core.questions.discover import Suggestion
from ...core.questions.drift import Finding
from ...core.questions.reword import RewordRequest, ask_reword, staged_rewording, wording_of
from ..handoff import Handoff
from ..page import Page, Row
from ..rule_actions import RuleActions
from ..triage import Triage
from ..view import View
from ..widgets.row_list import RowList
from ..worker import BackgroundWorker

_SLOW_SECONDS = 0.2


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

    def __init__(self, id: str, handoff: Handoff, triage: Triage, rule_actions: RuleActions) -> None:
        super().__init__(id)
        self.handoff, self.triage, self.rule_actions = handoff, triage, rule_actions
        self.view: View | None = None
        self.page = Page(empty="Scanning…")
        self._shown_for: str | None = None

    def present(self, view: View) -> None:
        """Take note of a new view. Its page will follow through `take`."""
        self.view = view
        if self.display:
            self.set_timer(_SLOW_SECONDS, lambda: self._admit_delay(view))

    def take(self, view: View, page: Page) -> None:
        """Show a view's page. The cursor stays where it is until the selection changes."""
        moved, self._shown_for = view.key != self._shown_for, view.key
        keep = self.first_key(view, page) if moved else None
        if moved:
            self.cursor = 0
        self.show(page, keep=keep)

    def first_key(self, view: View, page: Page) -> str:
        """Return the key of the row on which the cursor starts for a new selection, or nothing for the first row."""
        return ""

    def cursor_to_top(self) -> None:
        """Put the cursor on the first row of the next page, as for a new selection."""
        self._shown_for = None

    @property
    def is_stale(self) -> bool:
        """Whether the rows are still to come, or those of an earlier selection."""
        return self.view is None or self.view.key != self._shown_for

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

    def copy(self) -> None:
        if row := self.row:
            text = row.copy or row.follow or row.text
            self.handoff.copy(lambda: (text, text if len(text) < 40 and "\n" not in text else "the text"))
        else:
            self.notify("There is no row to copy.")

    def _admit_delay(self, view: View) -> None:
        if self.is_stale and self.view and self.view.key == view.key:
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

    def action_reword(self) -> None:
        if len(self.subjects) == 1:
            self.reword(self.subjects[0], lambda: None)
        else:
            self.notify("r rewords the line of one finding. e opens any line in your editor.")

    def _stage(self, fixes: list[Suggestion], in_bulk: bool) -> None:
        if not in_bulk and (proposal := next((fix for fix in fixes if fix.is_proposal), None)):
            self.post_message(ProposalWanted(proposal.path, proposal.id))
        elif fixes:
            self.triage.stage(fixes, says_so=True, in_bulk=in_bulk)
        elif self.view and any(self.view.snapshot.declared.instructing(one.path) for one in self.subjects):
            self.notify("No fix is sure. v asks a model for new words, and r lets you reword the line here.")
        else:
            self.notify("No edit to a contract is suggested. e opens the line.")
