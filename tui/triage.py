"""Accepting, rejecting and writing, each of which can be undone."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from textual.message import Message
from textual.widget import Widget

from ..core.errors import Refused
from ..core.questions.apply import FileChange, has_first_contract
from ..core.questions.discover import Suggestion
from ..core.questions.dismiss import DECISIONS, Decision, dismissal
from ..core.questions.drift import Finding
from ..core.questions.propose import PROPOSALS, Proposal
from ..core.questions.rules import Rule
from ..core.snapshot import Snapshot
from ..core.text import count, list_some
from ..workspace import decisions
from ..workspace.proposals import forget_proposals, restore_proposals
from ..workspace.writes import WriteFailed, undo_changes, write_changes
from .keymap import key_for
from .worker import BackgroundWorker, Failed, Result

REASON = f"A reason, if you give one, is kept in {DECISIONS}."


class StagingChanged(Message):
    pass


class FilesChanged(Message):
    def __init__(self, paths: set[str]) -> None:
        super().__init__()
        self.paths = paths


class _UndoStep(NamedTuple):
    name: str
    undo: Callable[[], None]


class _Written(NamedTuple):
    changes: Sequence[FileChange]
    proposals: Sequence[Proposal]
    """Those that left the store with them."""


class Triage:
    def __init__(self, owner: Widget, root: Path) -> None:
        self._owner, self._root = owner, root
        self._worker = BackgroundWorker(owner, keep_all=True)
        self._steps: list[_UndoStep] = []
        self.staged: dict[str, Suggestion] = {}
        self.decided: frozenset[str] = frozenset()
        """The ids of the decisions that were saved here, and that no scan has found yet."""

    def catch_up(self, snapshot: Snapshot) -> None:
        self.decided = self.decided.difference(snapshot.decisions.by_id)

    @property
    def writing(self) -> bool:
        return self._worker.busy

    def stage(self, suggestions: Sequence[Suggestion], *, says_so: bool = False, in_bulk: bool = False) -> None:
        """Stage suggestions, and say what is left: what only a person can write and, `in_bulk`, the guesses."""
        passed = {one.id: one for one in suggestions if in_bulk and one.needs_own_consent and one.id not in self.staged}
        proposals = sum(one.is_proposal for one in passed.values())
        suggestions = [suggestion for suggestion in suggestions if not (in_bulk and suggestion.needs_own_consent)]
        edits = [suggestion for suggestion in suggestions if not suggestion.is_paste_only]
        by_hand = [suggestion for suggestion in suggestions if suggestion.is_paste_only]
        said: list[str] = []
        if edits:
            self._steps.append(_UndoStep(f"accepting {count(len(edits), 'suggestion')}", self._restager()))
            self._set(self.staged | {suggestion.id: suggestion for suggestion in edits})
            files = list_some(list(dict.fromkeys(edit.path for edit in edits)))
            if says_so:
                review = key_for("explorer", "review")
                said.append(f"Staged {count(len(edits), 'edit')} to {files}. {review} reviews and writes.")
        if by_hand:
            why = f": {by_hand[0].why_paste_only}" if len(by_hand) == 1 else ""
            copy = f"In the queue, {key_for('explorer', 'copy')} copies the text."
            said.append(f"{count(len(by_hand), 'edit')} must be made by hand{why}. {copy}")
        if passed:
            kinds = (len(passed) - proposals, "guess", "guesses"), (proposals, "proposal", "proposals")
            accept = f"In the queue, {key_for('queue', 'accept')} accepts one."
            said.append(f"Passed over {list_some([count(*kind) for kind in kinds if kind[0]])}. {accept}")
        if said:
            self._owner.notify(" ".join(said), timeout=8)

    def unstage(self, ids: Sequence[str]) -> None:
        self._steps.append(_UndoStep("unstaging", self._restager()))
        self._drop(ids)

    def dismiss(self, snapshot: Snapshot, subject: Finding | Suggestion | Rule, reason: str) -> None:
        self.decide(dismissal(snapshot, subject, reason), "the dismissal")

    def decide(self, decision: Decision, name: str) -> None:
        """Store a decision. `name` is what an undo calls it."""

        def done(saved: FileChange) -> None:
            self._steps.append(_UndoStep(name, partial(undo, saved, self._restager())))
            self.decided |= {decision.id}
            self._drop([decision.id])

        def undo(saved: FileChange, restage: Callable[[], None]) -> None:
            self.decided -= {decision.id}
            self._unsave(saved, restage)

        self._change_decisions(lambda: decisions.save(self._root, add=[decision]), done)

    def restore(self, decision: Decision) -> None:
        def done(saved: FileChange) -> None:
            self._steps.append(_UndoStep("restoring", partial(self._unsave, saved, self._restager())))

        self._change_decisions(lambda: decisions.save(self._root, remove=[decision.id]), done)

    def write(self, changes: Sequence[FileChange]) -> None:
        def attempt() -> tuple[_Written, Refused | None]:
            failure = None
            try:
                written = _Written(write_changes(self._root, changes), ())
            except WriteFailed as error:
                written, failure = _Written(error.written, ()), error
            try:
                return written._replace(proposals=forget_proposals(self._root, written.changes)), failure
            except Refused as error:
                return written, failure or Refused(f"Wrote {_names(written.changes)}. {error}")

        def done(outcome: tuple[_Written, Refused | None]) -> None:
            written, failure = outcome
            self._owner.post_message(FilesChanged({PROPOSALS, *(change.path for change in changes)}))
            if written.changes:
                undo = partial(self._unwrite, written, self._restager())
                self._steps.append(_UndoStep(f"writing {_names(written.changes)}", undo))
                self._drop([id for change in written.changes for id in change.ids])
            if failure:
                self._owner.post_message(Failed(failure))
            else:
                said = f"Wrote {_names(written.changes)}. {key_for('explorer', 'undo')} undoes it."
                if has_first_contract(written.changes):
                    said += f" {key_for('explorer', 'second_opinion')} asks a model to complete it."
                self._owner.notify(said)

        self._worker.submit(attempt, done)

    def why_not_undo(self) -> str:
        return "" if self._steps or self.writing else "There is nothing to undo."

    def undo(self) -> None:
        if self.writing:
            self._worker.submit(lambda: None, lambda _: self.undo())
        elif reason := self.why_not_undo():
            self._owner.notify(reason)
        else:
            step = self._steps.pop()
            self._owner.notify(f"Undoing {step.name}.")
            step.undo()

    def _unwrite(self, written: _Written, restage: Callable[[], None]) -> None:
        def attempt() -> None:
            undo_changes(self._root, written.changes)
            restore_proposals(self._root, written.proposals)

        def done(_: object) -> None:
            self._owner.post_message(FilesChanged({PROPOSALS, *(change.path for change in written.changes)}))
            restage()

        self._worker.submit(attempt, done)

    def _unsave(self, saved: FileChange, restage: Callable[[], None]) -> None:
        self._change_decisions(lambda: decisions.undo_save(self._root, saved), lambda _: restage())

    def _change_decisions(self, work: Callable[[], Result], then: Callable[[Result], None]) -> None:
        def done(result: Result) -> None:
            self._owner.post_message(FilesChanged({DECISIONS}))
            then(result)

        self._worker.submit(work, done)

    def _restager(self) -> Callable[[], None]:
        return partial(self._set, self.staged)

    def _drop(self, ids: Sequence[str]) -> None:
        self._set({id: suggestion for id, suggestion in self.staged.items() if id not in ids})

    def _set(self, staged: dict[str, Suggestion]) -> None:
        """Stage a new dictionary and never change the old one, which worker threads and undo steps still hold."""
        self.staged = staged
        self._owner.post_message(StagingChanged())


def _names(changes: Sequence[FileChange]) -> str:
    return changes[0].path if len(changes) == 1 else count(len(changes), "file")
