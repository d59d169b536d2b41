"""Finding a witness among the commits after a first mention, as a contract is often committed before its code."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice

from ..code.words import is_searched
from ..repository import paths
from ..repository.history import FileEdit, History
from .breakage import PathSearch

_MOST_VERSIONS = 60
"""A name is sought in this many versions of files. Reading all that came later takes many times as long as a check."""


class LaterCommits:
    """The commits since some mentions, in the order of time."""

    def __init__(self, history: History, mentions: set[str]) -> None:
        self._history, self._mentions = history, mentions
        self._commits = history.commits_since(mentions)[::-1]
        self._order = {commit.id: position for position, commit in enumerate(self._commits)}

    def is_after(self, commit: str, other: str) -> bool:
        return self._order.get(commit, -1) > self._order.get(other, len(self._order))

    def with_paths(self, searches: Mapping[PathSearch, set[str]]) -> dict[tuple[PathSearch, str], list[str]]:
        """Return, for each search and mention, the later commits that last wrote a deleted path which it may mean."""
        by_name: dict[str, list[str]] = defaultdict(list)
        for path in self._history.deletions((), self._mentions) if searches else ():
            by_name[paths.name(path)].append(path)
        meant = {
            search: [
                path
                for name in {paths.name(place) for place in (*search.places, search.tail) if place}
                for path in by_name.get(name, ())
                if path in search.places or f"/{path}".endswith(f"/{search.tail}")
            ]
            for search in searches
        }
        last: dict[str, str] = {}
        for edit in self._history.edits({path for some in meant.values() for path in some}, self._mentions):
            for path in paths.lineage(edit.path) if edit.after else ():
                last.setdefault(path, edit.commit.id)
        return {
            (search, mention): [last[path] for path in meant[search] if self.is_after(last.get(path, ""), mention)]
            for search, mentions in searches.items()
            for mention in mentions
        }

    def versions_after(self, starts: Collection[tuple[str, str]]) -> dict[tuple[str, str], list[FileEdit]]:
        """Return, for each mention and path, the first versions of the searched files under it that came later."""
        placed = self._history.edits({under for _, under in starts} - {paths.ROOT}, self._mentions)
        return {start: self._first_versions(*start, placed) for start in starts}

    def _first_versions(self, mention: str, under: str, placed: Sequence[FileEdit]) -> list[FileEdit]:
        def edits() -> Iterator[FileEdit]:
            if under != paths.ROOT:
                yield from (
                    edit
                    for edit in reversed(placed)
                    if paths.holds(under, edit.path) and self.is_after(edit.commit.id, mention)
                )
                return
            for commit in islice(self._commits, self._order.get(mention, len(self._commits)) + 1, None):
                yield from self._history.edits_in([commit])

        return list(islice((edit for edit in edits() if edit.after and is_searched(edit.path)), _MOST_VERSIONS))
