"""What suggestions want to know of a repository's past."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Commit(NamedTuple):
    id: str
    author: str


class Move(NamedTuple):
    to: str
    commit: str | None
    """The commit that moved it, or None if the move is only staged."""


class History(Protocol):
    def moves(self, path: str) -> Sequence[Move]:
        """Return where a file or directory that is gone was moved, step by step. Empty if that is not known."""
        ...

    def commits(self, directory: str) -> Sequence[Commit]:
        """Return the recent commits by people that changed anything under it, newest first."""
        ...

    def is_new(self, path: str, line: int) -> bool:
        """Tell whether the line was written in the last commit."""
        ...


class NoHistory:
    def moves(self, path: str) -> Sequence[Move]:
        return ()

    def commits(self, directory: str) -> Sequence[Commit]:
        return ()

    def is_new(self, path: str, line: int) -> bool:
        return False


@dataclass(frozen=True, slots=True)
class Basis:
    """Which state of the repository an answer describes."""

    commit: str | None = None
    branch: str | None = None
    uncommitted: int = 0
    problem: str = ""
    """Why git gave no answer, in a few words, where the root does lie in a git repository."""


def describe_basis(basis: Basis) -> str:
    """Name a basis, as in `main@3f2a1c9 +2`, where 2 files have uncommitted changes."""
    if basis.problem:
        return basis.problem
    if basis.commit is None:
        return "no commits" if basis.branch else "no git"
    return f"{basis.branch or 'detached'}@{basis.commit[:7]}" + (f" +{basis.uncommitted}" if basis.uncommitted else "")
