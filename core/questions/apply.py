"""What taking some suggestions would write. Nothing is written here: `workspace` writes the changes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..declared.agents.table import AGENTS_MD
from ..declared.config import CONFIG
from ..errors import DriftmapError
from ..fixes.edits.change import FileChange
from ..fixes.edits.planning import plan
from ..snapshot import Snapshot
from ..statements.edit_values import AddDependencies
from ..statements.suggestion import Suggestion, reword
from ..text import count
from .discover import GivenName, check_each, find_named

__all__ = ["CONFIG", "ApplyAnswer", "ApplyRequest", "FileChange", "ask_apply", "has_first_contract", "reword"]


@dataclass(frozen=True)
class ApplyRequest:
    suggestions: Sequence[Suggestion] = ()
    """Those that a person has chosen already."""
    names: Sequence[GivenName] = ()
    condition: str | None = None
    """Words to follow each new dependency."""


@dataclass(frozen=True)
class ApplyAnswer:
    changes: Sequence[FileChange]
    """One for each file, by path."""
    cautions: Sequence[str]
    passed_over: Sequence[Suggestion]
    """The guesses that a path or a code named. Only its own id takes one."""
    proposals: Sequence[Suggestion]
    """The proposals among those taken, whose case a person should see with the diff."""

    @property
    def writable(self) -> list[FileChange]:
        return [change for change in self.changes if change.writes]

    @property
    def by_hand(self) -> int:
        """How many suggestions a person has to paste."""
        return sum(len(change.paste_only) for change in self.changes)


def ask_apply(snapshot: Snapshot, request: ApplyRequest) -> ApplyAnswer:
    """Fit the suggestions to the files as they now stand."""
    named, ids = find_named(snapshot, request.names), {name.id for name in request.names}
    guesses = {one.id: one for one in named if one.needs_own_consent and one.id not in ids}
    suggestions = [*request.suggestions, *check_each(snapshot, (one for one in named if one.id not in guesses))]
    if request.condition is not None:
        suggestions = _reworded(suggestions, request.condition)
    cautions, proposals = list(_partial_lists(snapshot, suggestions)), [one for one in suggestions if one.is_proposal]
    return ApplyAnswer(plan(snapshot, suggestions), cautions, list(guesses.values()), proposals)


def has_first_contract(changes: Sequence[FileChange]) -> bool:
    """Tell whether some changes create the root's contract, which a review can then complete."""
    return any(change.path == AGENTS_MD and change.before is None for change in changes)


def _reworded(suggestions: Sequence[Suggestion], condition: str) -> list[Suggestion]:
    if not any(suggestion.takes_condition for suggestion in suggestions):
        raise DriftmapError("--condition needs a suggestion that declares one dependency.")
    return [reword(suggestion, condition) if suggestion.takes_condition else suggestion for suggestion in suggestions]


def _partial_lists(snapshot: Snapshot, suggestions: Sequence[Suggestion]) -> Iterator[str]:
    for path, targets in sorted(snapshot.graph.undeclared_imports.items()):
        contract = snapshot.declared.contracts[path]
        edits = [suggestion.edit for suggestion in suggestions if suggestion.path == contract.path]
        taken = {target for edit in edits if isinstance(edit, AddDependencies) for target in edit.targets}
        if taken and contract.list_line is None and (left := len(targets.keys() - taken)):
            yield f"This starts a list in {contract.path}. What it leaves out becomes {count(left, 'warning')}."
