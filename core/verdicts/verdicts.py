"""All the verdicts of one state of the repository."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

from ..declared.contracts.contract import StatementKind
from ..repository.history import History
from .commands import judge_commands
from .judgement import Grounds, Judgement
from .values import judge_values

Progress = Callable[[str], None]
"""A function that is told, in a few words, what is being done. An exception from it cancels the work."""

_JUDGES: dict[StatementKind, Callable[[Grounds], Iterable[Judgement]]] = {
    "command": judge_commands,
    "value": judge_values,
}


class Verdicts:
    def __init__(self, grounds: Grounds, history: History) -> None:
        self.grounds, self._history = grounds, history

    def failing(self, kind: StatementKind) -> Sequence[Judgement]:
        """Return the judgements of one kind that are broken, or worth a note."""
        return [found for found in self.all if found.statement.kind == kind and found.verdict == "broken"]

    def settle(self, progress: Progress) -> None:
        """Do now, with progress, all the work that `all` would do when it is first asked for."""
        progress(f"Checked {len(self.all)} statements")

    @cached_property
    def all(self) -> Sequence[Judgement]:
        return [judgement for judge in _JUDGES.values() for judgement in judge(self.grounds)]
