"""When the lines of contracts were written, and when any contract first mentioned a thing."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from ..declared.agents.table import AGENTS_MD
from ..declared.contracts.contract import Placement
from ..repository import paths
from ..repository.history import Commit, FileEdit, History
from ..repository.source import DOCUMENT_LIMIT
from .words import Search, Searcher

_EARLIER_NAMES = (AGENTS_MD, "CLAUDE.md")
"""A contract has often had the other of these names, and a line has often come down from the contract above."""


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

    def prepare(self) -> None:
        """Have the history sought while other work goes on."""
        if "_edits" not in vars(self):
            self._history.expect_edits(self.files)

    def written_at(self, path: str, line: str) -> Commit | None:
        """Return the last commit that put a line into a contract, if any did."""
        wanted = line.strip().encode()
        edits = self._by_path.get(path, ())
        added = (edit for edit in edits if wanted in self._text(edit.after) and wanted not in self._text(edit.before))
        return next((edit.commit for edit in added), None)

    def first_mentions(self, words: Iterable[str]) -> dict[str, Commit]:
        """Return the first commit at which any of the contracts had each word."""
        searches = {Search.for_word(word): word for word in words}
        searcher, first = Searcher(searches), dict[str, Commit]()
        for edit in reversed(self._edits):
            for search in searcher.satisfied_by(edit.path, self._text(edit.after)):
                first[searches[search]] = edit.commit
                searcher.drop(search)
        return first

    def newest(self, commits: Iterable[Commit]) -> Commit:
        return min(commits, key=self._ages.__getitem__)

    def _text(self, content: str | None) -> bytes:
        return self._texts.get(content or "", b"")

    @cached_property
    def _edits(self) -> list[FileEdit]:
        return list(self._history.edits(self.files))

    @cached_property
    def _ages(self) -> dict[Commit, int]:
        return {edit.commit: age for age, edit in enumerate(self._edits)}

    @cached_property
    def _by_path(self) -> dict[str, list[FileEdit]]:
        by_path: dict[str, list[FileEdit]] = defaultdict(list)
        for edit in self._edits:
            by_path[edit.path].append(edit)
        return by_path

    @cached_property
    def _texts(self) -> dict[str, bytes]:
        contents = (content for edit in self._edits for content in (edit.after, edit.before) if content)
        return dict(self._history.read(dict.fromkeys(contents, DOCUMENT_LIMIT)))
