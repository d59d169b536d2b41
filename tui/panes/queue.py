"""The queue of suggestions."""

from functools import partial

from ...core.questions.apply import reword
from ...core.questions.discover import Suggestion
from ...core.questions.dismiss import Decision
from ...core.questions.rules import CheckedRule, Rule
from ..content.queue import OPTIONAL, queue_page
from ..keys import bindings
from ..page import Page
from ..screens.dialogs import Prompt
from ..triage import REASON
from ..view import View
from ..worker import BackgroundWorker
from .pane import Tab


class QueuePane(Tab):
    BINDINGS = bindings("queue")

    _is_unfolded = False
    _wanted = ""

    def on_mount(self) -> None:
        self._sets = BackgroundWorker(self, keep_all=True)

    def build(self, view: View) -> Page:
        return queue_page(view, is_unfolded=self._is_unfolded or bool(self.filter))

    def aim_at(self, id: str) -> None:
        """Have the cursor start on a proposal or a reading, once the next page comes."""
        self._wanted, self.filter = id, ""
        self.cursor_to_top()

    def first_key(self, view: View, page: Page) -> str:
        wanted = self._wanted
        if any(row.key == wanted for row in page.rows):
            self._wanted = ""
        return wanted

    def present(self, view: View) -> None:
        # While the queue is out of sight the cursor is nobody's, and it should not hide what arrives above it.
        if not self.display and self.view and view.snapshot.proposals != self.view.snapshot.proposals:
            self.cursor_to_top()
        super().present(view)

    def set_filter(self, text: str) -> None:
        """Filter the rows, with the optional suggestions unfolded."""
        was_filtered = bool(self.filter)
        super().set_filter(text)
        if was_filtered != bool(text):
            self.rebuild()

    def follow(self) -> None:
        if self.row and self.row.key == OPTIONAL:
            self._is_unfolded = not self._is_unfolded
            self.rebuild()
        else:
            super().follow()

    @property
    def suggestion(self) -> Suggestion | None:
        return self.row.item if self.row and isinstance(self.row.item, Suggestion) else None

    @property
    def _reading(self) -> Rule | None:
        return self.row.item.rule if self.row and isinstance(self.row.item, CheckedRule) else None

    def action_confirm(self) -> None:
        self.rule_actions.confirm(self._reading)
        self.action_move(self._reading is not None)

    def action_accept(self) -> None:
        if self._reading:
            self.action_confirm()
        elif (suggestion := self.suggestion) and suggestion.id in self.triage.staged:
            self.triage.unstage([suggestion.id])
        elif suggestion:
            self.triage.stage([suggestion])
            self.action_move(not suggestion.is_paste_only)

    def action_accept_group(self) -> None:
        if not (suggestion := self.suggestion) or not (view := self.view):
            return
        if suggestion.is_proposal:
            self.notify("A proposal is a model's guess, so it is accepted only alone, with a.")
            return
        title = suggestion.set_title or suggestion.path
        items = ((index, row.item) for index, row in enumerate(self.rows) if isinstance(row.item, Suggestion))
        alike = (title, suggestion.is_optional)
        items = ((index, item) for index, item in items if not item.is_proposal)
        group = {index: item for index, item in items if (item.set_title or item.path, item.is_optional) == alike}
        if suggestion.set_title:
            self._sets.submit(
                lambda: view.queue.whole_set(title, view.selection), partial(self.triage.stage, in_bulk=True)
            )
        elif edits := [item for item in group.values() if item.kind != "unknown-owner"]:
            self.triage.stage(edits, in_bulk=True)
        else:
            self.notify("An owner is a guess about a person, so it is accepted only alone, with a.")
            return
        self.go(max(group) + 1)

    def action_reword(self) -> None:
        if not (suggestion := self.suggestion):
            return
        if suggestion.is_proposal:
            self.reword(suggestion, partial(self.action_move, 1))
            return
        if not suggestion.takes_condition:
            self.notify("Only a proposal, or the condition of a new dependency, can be reworded here.")
            return
        message = f"Why does it depend on {suggestion.target}? These words follow it in the list."
        prompt = Prompt("Condition", message, suggestion.condition)
        self.handoff.ask(prompt, lambda condition: self.triage.stage([reword(suggestion, condition)]))

    def action_reject(self) -> None:
        if self.row and isinstance(self.row.item, Decision):
            self.triage.restore(self.row.item)
        if not (subject := self.suggestion or self._reading) or not (view := self.view):
            return
        if isinstance(subject, Suggestion) and not subject.is_proposal:
            message = f"{subject.description}\n{REASON}"
            self.handoff.ask(Prompt("Reject", message), partial(self.triage.dismiss, view.snapshot, subject))
            return
        self.triage.dismiss(view.snapshot, subject, "")
        self.notify("Rejected. u undoes it.", timeout=2)
        self.action_move(1)
