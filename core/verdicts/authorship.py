"""When the lines of contracts were written, and when any contract first mentioned a thing."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import Future
from typing import NamedTuple

from ..declared.agents.table import AGENTS_MD
from ..declared.contracts.contract import Placement
from ..repository import paths
from ..repository.history import Commit, History
from ..repository.source import DOCUMENT_LIMIT
from .background import in_background
from .words import Search, Searcher

_EARLIER_NAMES = (AGENTS_MD, "CLAUDE.md")
"""A contract has often had the other of these names, and a line has often come down from the contract above."""


class _Version(NamedTuple):
    commit: Commit
    path: str
    before: bytes
    after: bytes


class _Versions(NamedTuple):
    all: list[_Version]
    """The newest is first."""
    by_path: dict[str, list[_Version]]
    ages: dict[Commit, int]


class Authorship:
    """Reads every version of some contracts once. That is much faster than `git blame` for each."""

    def __init__(self, history: History, contracts: Iterable[Placement]) -> None:
        self._history = history
        self.files = frozenset(
            path
            for contract in contracts
            for above in paths.lineage(contract.scope.directory)
            for path in (contract.path, *(paths.child(above, name) for name in _EARLIER_NAMES))
        )
        self._reading: Future[_Versions] | None = None

    def prepare(self) -> Future[_Versions]:
        """Start reading, in a thread of its own, so that other work goes on while git searches."""
        if self._reading is None:
            self._reading = in_background(self._read)
        return self._reading

    def written_at(self, path: str, line: str) -> Commit | None:
        """Return the last commit that put a line into a contract, if any did."""
        wanted, versions = line.strip().encode(), self.prepare().result().by_path.get(path, ())
        return next((found.commit for found in versions if wanted in found.after and wanted not in found.before), None)

    def first_mentions(self, words: Iterable[str]) -> dict[str, Commit]:
        """Return the first commit at which any of the contracts had each word."""
        searches = {Search.for_word(word): word for word in words}
        searcher, first = Searcher(searches), dict[str, Commit]()
        for version in reversed(self.prepare().result().all):
            for search in searcher.satisfied_by(version.path, version.after):
                first[searches[search]] = version.commit
                searcher.drop(search)
        return first

    def newest(self, commits: Iterable[Commit]) -> Commit:
        return min(commits, key=self.prepare().result().ages.__getitem__)

    def _read(self) -> _Versions:
        edits = self._history.edits(self.files)
        contents = (content for edit in edits for content in (edit.after, edit.before) if content)
        texts = dict(self._history.read(dict.fromkeys(contents, DOCUMENT_LIMIT)))
        versions = _Versions([], defaultdict(list), {edit.commit: age for age, edit in enumerate(edits)})
        for commit, path, before, after in edits:
            versions.all.append(_Version(commit, path, texts.get(before or "", b""), texts.get(after or "", b"")))
            versions.by_path[path].append(versions.all[-1])
        return versions
