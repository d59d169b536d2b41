"""What a person does with rules, from whichever list: confirm a reading, reject one, or draft a new rule."""

from collections.abc import Callable, Sequence
from functools import partial
from textwrap import shorten

from textual.widget import Widget

from ..core.questions.confirm import confirm_rule
from ..core.questions.dependency_map import Matrix
from ..core.questions.discover import Suggestion
from ..core.questions.rules import Rule
from ..core.snapshot import Snapshot
from .handoff import Handoff
from .keymap import key_for
from .screens.dialogs import Prompt
from .screens.picker import Picker
from .triage import REASON, Triage
from .worker import BackgroundWorker

_LONGEST_NOTICE = 120


def why_no_reading(rule: Rule | None) -> str:
    return "" if rule and rule.reading and rule.is_unconfirmed else "Only an unconfirmed rule has a reading to confirm."


def why_no_subject(rule: Rule | None) -> str:
    has_choice = rule and rule.has_choice_of_subject
    return why_no_reading(rule) or ("" if has_choice else "This kind of rule has no one subject to choose.")


class RuleActions:
    def __init__(self, owner: Widget, handoff: Handoff, triage: Triage) -> None:
        self._owner, self._handoff, self._triage = owner, handoff, triage
        self._worker = BackgroundWorker(owner, keep_all=True)

    def confirm(self, rule: Rule, subjects: Sequence[str] = ()) -> None:
        confirmed = confirm_rule(rule, subjects)
        self._triage.decide(confirmed.decision, "the confirmation")
        self._owner.notify(f"Confirmed that {confirmed.description}. {key_for('explorer', 'undo')} undoes it.")

    def choose_subject(self, rule: Rule) -> None:
        self._handoff.ask(Picker("Which code does it bind?", rule.subjects), lambda one: self.confirm(rule, [one]))

    def reject(self, snapshot: Snapshot, rule: Rule) -> None:
        """Reject a rule, or take back what was decided about it."""
        if decision := snapshot.decisions.by_id.get(rule.id):
            self._triage.restore(decision)
        elif rule.is_in_config:
            self._owner.notify(f"To lift a rule of the config, delete it there. {key_for('rules', 'edit')} opens it.")
        elif rule.decision:
            self._owner.notify("Its `rule` suggestion was rejected. `driftmap dismiss --list` shows that decision.")
        else:
            prompt = Prompt("Reject the rule", f"It will be neither enforced nor reported.\n{REASON}")
            self._handoff.ask(prompt, partial(self._triage.dismiss, snapshot, rule))

    def draft_ban(self, snapshot: Snapshot, source: str, target: str, context: str = "explorer") -> None:
        """Stage a ban. `context` is the one whose key for the review is then named."""
        from ..core.questions.rule_drafts import draft_ban

        self._draft(lambda: draft_ban(snapshot, source, target), context)

    def draft_layers(self, snapshot: Snapshot, matrix: Matrix) -> None:
        from ..core.questions.rule_drafts import draft_layers

        self._draft(lambda: draft_layers(snapshot, matrix), "map")

    def _draft(self, make: Callable[[], Sequence[Suggestion]], context: str) -> None:
        def stage(drafts: Sequence[Suggestion]) -> None:
            self._triage.stage(drafts)
            said = (shorten(f"{draft.description}.", _LONGEST_NOTICE, placeholder=" …") for draft in drafts)
            review = key_for(context, "review")
            self._owner.notify(f"Staged: {' '.join(said)}\n{review} reviews and writes.", timeout=8)

        self._worker.submit(make, stage)
