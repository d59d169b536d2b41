"""The queue of suggestions."""

from functools import partial

from ...core.questions.apply import reword
from ...core.questions.discover import Suggestion
from ...core.questions.dismiss import Decision
from ...core.questions.rules import CheckedRule, Rule
from ..actions import actions_on
from ..content.queue import OPTIONAL, STAGED, queue_page
from ..keymap import key_for
from ..page import Page
from ..screens.dialogs import Prompt
from ..triage import REASON
from ..view import View
from ..worker import BackgroundWorker
from .pane import Tab


class QueuePane(Tab):
    _wanted = ""

    def on_mount(self) -> None:
        self._sets = BackgroundWorker(self, keep_all=True)

    def build(self, view: View) -> Page:
        return queue_page(view, is_unfolded=bool(self.opened or self.filter))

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

    def take(self, view: View, page: Page) -> None:
        # Accepting the last row moves the cursor past the place where the staged edits are about to be listed.
        is_past = self.row and self.row.key == OPTIONAL and all(row.key != STAGED for row in self.rows)
        super().take(view, page)
        if is_past and self.has_focus:
            self.go(next((index for index, row in enumerate(self.rows) if row.key == STAGED), self.cursor))

    def follow(self) -> None:
        if self.row and self.row.key == STAGED:
            self.call_later(next(action for action in actions_on(self.screen) if action.key.action == "review").run)
        elif self.row and self.row.key == OPTIONAL:
            self.opened ^= {OPTIONAL}
            self.rebuild()
        else:
            super().follow()

    @property
    def suggestion(self) -> Suggestion | None:
        return self.row.item if self.row and isinstance(self.row.item, Suggestion) else None

    @property
    def _reading(self) -> Rule | None:
        return self.row.item.rule if self.row and isinstance(self.row.item, CheckedRule) else None

    def why_not_accept(self) -> str:
        return "" if self.suggestion or self._reading else "This row is no suggestion."

    def action_accept(self) -> None:
        if reading := self._reading:
            self.rule_actions.confirm(reading)
            self.action_move(1)
        elif (suggestion := self.suggestion) and suggestion.id in self.triage.staged:
            self.triage.unstage([suggestion.id])
        elif suggestion:
            self.triage.stage([suggestion])
            self.action_move(not suggestion.is_paste_only)

    def why_not_accept_group(self) -> str:
        if not (suggestion := self.suggestion):
            return "This row is no suggestion."
        alone = f"so it is accepted only alone, with {key_for('queue', 'accept')}."
        return f"A proposal is a model's guess, {alone}" if suggestion.is_proposal else ""

    def action_accept_group(self) -> None:
        if not (suggestion := self.suggestion) or not (view := self.view):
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
            accept = key_for("queue", "accept")
            self.notify(f"An owner is a guess about a person, so it is accepted only alone, with {accept}.")
            return
        self.go(max(group) + 1)

    def why_not_reword(self) -> str:
        if self.suggestion and (self.suggestion.is_proposal or self.suggestion.takes_condition):
            return ""
        return "Only a proposal, or the condition of a new dependency, can be reworded here."

    def action_reword(self) -> None:
        if not (suggestion := self.suggestion):
            return
        if suggestion.is_proposal:
            self.reword(suggestion, partial(self.action_move, 1))
            return
        message = f"Why does it depend on {suggestion.target}? These words follow it in the list."
        prompt = Prompt("Condition", message, suggestion.condition)
        self.handoff.ask(prompt, lambda condition: self.triage.stage([reword(suggestion, condition)]))

    def why_not_reject(self) -> str:
        return "" if self.row and isinstance(self.row.item, Decision) else self.why_not_accept()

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
        self.notify(f"Rejected. {key_for('explorer', 'undo')} undoes it.", timeout=2)
        self.action_move(1)
