"""What driftmap asks of a repository's past."""

import re
from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, Protocol

from .private import Privacy
from .source import Source
from .tree import Tree

_BOT = re.compile(
    r"(?i:\bbot\b|_bot\b|dependabot|renovate|github[- ]actions|\bcopilot\b|\bopenhands\b|\(aider\))|[a-z]Bot$"
    r"|(?i:^(?:claude(?: code| (?:opus|sonnet|haiku).*)?|codex|cursor ?agent|devin ai|gemini(?: cli)?|amp)$)"
)


class Commit(NamedTuple):
    id: str
    author: str
    date: str = ""
    """The author's date, such as `2025-03-14`."""
    subject: str = ""


class Work(NamedTuple):
    """A commit with the files that it changed, by the names that they have at the tip."""

    commit: Commit
    files: tuple[str, ...]


class FileEdit(NamedTuple):
    """What one commit did to one file. A file's content is given by its id, or is None where there is no file."""

    commit: Commit
    path: str
    before: str | None
    after: str | None


class CommitFiles(NamedTuple):
    """The files of an earlier commit."""

    commit: str
    tree: Tree
    source: Source
    privacy: Privacy
    """Which of them were private then. A caller must also ask which are private now."""


Reach = Literal["whole", "shallow", "partial", "none"]
"""How much of the past there is to read. A partial clone has every commit, but not all that the commits held."""


class History(Protocol):
    """The past of one state of the files. An answer leaves out what the clone lacks, and nothing is ever fetched.

    If git fails for any other reason, a question raises `DriftmapError`. The answers here are those of no history.
    """

    tip: str | None = None
    """The commit that the files are, or that uncommitted work starts from. Asking reads no history."""
    extent: Hashable = None
    """What decides which past there is: the tip, and what a clone has fetched. Answers hold while it is equal."""
    base: str | None = None
    """The commit that the files are being compared with, if any."""

    def with_base(self, base: str | None) -> "History":
        """Return the same history, for files that are being compared with a commit."""
        return self

    def with_moves(self, homes: Mapping[str, str]) -> "History":
        """Return the same history, as if uncommitted work had also given each of some files a new path."""
        return self

    def reach(self) -> Reach:
        return "none"

    def uncommitted(self) -> Mapping[str, str | None]:
        """Return what the tip holds for each file that has changed since."""
        return {}

    def content_at_tip(self, path: str) -> str | None:
        return None

    def differences(self, commits: Collection[str]) -> Mapping[str, Mapping[str, str | None]]:
        """Return, for each of some commits, what it holds for each file that differs at the tip."""
        return {}

    def files_at(self, revision: str) -> CommitFiles | None:
        """Return the files of the commit that any text names, if the clone has it."""
        return None

    def common_ancestor(self, one: str, other: str) -> str | None:
        """Return the latest commit that two others both come from. It is one of them if the other follows it."""
        return None

    def edits(self, files: Collection[str], since: Collection[str] = ()) -> Sequence[FileEdit]:
        """Return the edits to some files, newest first. They go back as far as the oldest of the commits in `since`
        or, with none, to the commit that made the last of the files.
        """
        return ()

    def deletions(self, places: Collection[str], since: Collection[str]) -> Mapping[str, Commit]:
        """Return the last commit that deleted each of some files, or a file in each of some directories.

        It looks as far back as the oldest of the commits in `since` or, with none, through the recent commits. Other
        places may be in the answer too.
        """
        return {}

    def commits_since(self, commits: Collection[str], fewest: int = 0) -> Sequence[Commit]:
        """Return the commits back to the oldest of some, or further if they are too few. The newest is first."""
        return ()

    def edits_in(self, commits: Collection[Commit]) -> Sequence[FileEdit]:
        """Return all that some commits did. They are among those that an earlier answer had."""
        return ()

    def renames(self, commit: str | None) -> Mapping[str, str]:
        """Return git's guess at the new name of each file that a commit, or with None the staged work, moved."""
        return {}

    def read(self, limits: Mapping[str, int]) -> Iterator[tuple[str, bytes]]:
        """Yield contents by their ids, without any that has more bytes than its limit."""
        return iter(())

    def commits(self, directory: str) -> Sequence[Commit]:
        """Return the recent commits by people that changed anything under it, newest first."""
        return ()

    def last_year(self) -> Sequence[Work]:
        """Return the year of commits that ends at the tip, newest first, without bots, merges and sweeping changes."""
        return ()

    def latest_edits(self) -> Sequence[Sequence[FileEdit]]:
        """Return what each of the latest commits did, newest first, without merges, roots and sweeping changes."""
        return ()

    def is_new(self, path: str, line: int) -> bool:
        """Tell whether the line was written in the last commit."""
        return False


class NoHistory(History):
    """The past of files that git does not keep."""


def is_bot(author: str) -> bool:
    """Tell whether a name is a program's, such as an updater's or a coding agent's."""
    return bool(_BOT.search(author))


@dataclass(frozen=True, slots=True)
class Basis:
    """Which state of the repository an answer describes."""

    commit: str | None = None
    branch: str | None = None
    uncommitted: int = 0
    problem: str = ""
    """Why git gave no answer, in a few words, where the root does lie in a git repository."""
    fetched: frozenset[str] = frozenset()
    """Marks that change whenever a shallow or partial clone gains more of its past."""
    is_staged: bool = False
    """Whether the files are those of git's index, so that only staged changes count as uncommitted."""
    is_checked_out: bool = True
    """Whether the files are a working tree's or its index's, and not those of a commit that was asked for."""
    is_planned: bool = False
    """Whether the files are only as a plan would leave them."""

    def describe(self) -> str:
        """Name the state, as in `main@3f2a1c9 +2`, where 2 files have uncommitted changes."""
        if self.is_planned:
            return f"{replace(self, is_planned=False).describe()}, as a plan would leave it"
        if self.problem:
            return self.problem
        if self.commit is None:
            return "no commits" if self.branch else "no git"
        if not self.is_checked_out:
            return f"commit {self.commit[:7]}"
        state = f"{self.branch or 'detached'}@{self.commit[:7]}"
        if self.is_staged:
            return f"{state} +{self.uncommitted} staged"
        return f"{state} +{self.uncommitted}" if self.uncommitted else state
