"""Following paths that are gone: which commit took each away, and where it went."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from ..errors import Unreadable
from ..repository import paths
from ..repository.history import Commit, History
from ..repository.source import CODE_LIMIT, Source
from ..repository.tree import Tree
from .breakage import Breakage

_MOST_MOVES = 8
_FEW = 0.25


class Relocation:
    """What one change did to the places of files: a commit, the uncommitted work, or all between two snapshots."""

    def __init__(self, renames: Mapping[str, str], deleted: Iterable[str], added: Collection[str]) -> None:
        self._renames, self._deleted, self._added = renames, Tree({*deleted, *renames}), added

    def destination_of(self, path: str) -> str | None:
        """Return where a file or directory was moved, if it was. A directory was if most of it went to one place."""
        renamed = filter(self._renames.__contains__, self._deleted.files_under(path))
        moved = [(old[len(path) :], f"/{self._renames[old]}") for old in renamed]
        homes = Counter(new.removesuffix(inside)[1:] or paths.ROOT for inside, new in moved if new.endswith(inside))
        return next((home for home, files in homes.most_common(1) if files * 2 > len(moved)), None)

    def home_of(self, path: str) -> str | None:
        """Return the destination of a path if a contract could name that in its place, which the root never is."""
        home = self.destination_of(path)
        return None if home == paths.ROOT else home

    def scatters(self, old: str, new: str) -> bool:
        """Tell whether some of a directory went elsewhere than its new place, or much of it was deleted."""
        left = self._deleted.files_under(old)
        lost = [path for path in left if paths.moved(path, old, new) not in self._added]
        is_split = any(not paths.holds(new, self._renames.get(path, new)) for path in lost)
        return is_split or len(lost) > _FEW * len(left)


class Arrival(NamedTuple):
    """Where a path is now."""

    to: str
    commit: Commit | None
    """The commit that put it there, or None if uncommitted work did."""


class _Trail(NamedTuple):
    """What became of a path that a commit deleted."""

    deleted_by: Commit | None = None
    was_moved: bool = False
    was_scattered: bool = False
    end: Arrival | None = None


class MoveTracker:
    """Follows paths through the moves of commits, and then through those of uncommitted work."""

    def __init__(self, source: Source, tree: Tree, history: History) -> None:
        self._source, self._tree, self._history = source, tree, history
        self._relocations: dict[Commit, Relocation] = {}

    def find_move(self, path: str) -> Arrival | None:
        """Return where a path went that no commit is known to have had. Only the recent commits are searched."""
        if home := self.uncommitted.home_of(path):
            return Arrival(home, None)
        return self._follow({path: None})[path].end

    def trace(self, witnesses: Mapping[str, str]) -> dict[str, Breakage]:
        """Return what broke some paths that were gone by the last commit, each given with a commit that had it."""
        return {
            path: Breakage(
                witnesses[path],
                path,
                trail.deleted_by,
                successor=trail.end.to if trail.end else None,
                was_moved=trail.was_moved,
                was_defined=True,
                was_scattered=trail.was_scattered,
            )
            for path, trail in self._follow(witnesses).items()
        }

    def trace_uncommitted(self, path: str, tip: str) -> Breakage:
        """Return what broke a path that the last commit has."""
        gone = Breakage(tip, path, is_uncommitted=True, was_defined=True)
        if home := self.uncommitted.home_of(path):
            return gone._replace(successor=home, was_moved=True, was_scattered=self.uncommitted.scatters(path, home))
        return gone

    @cached_property
    def uncommitted(self) -> Relocation:
        """What uncommitted work has moved. A move that is not staged shows as a new file of the same content."""
        history, tree, uncommitted = self._history, self._tree, self._history.uncommitted()
        deleted = {path: content for path, content in uncommitted.items() if content and path not in tree}
        added = [path for path, content in uncommitted.items() if not content and path in tree]
        if not (deleted and added):
            return Relocation({}, deleted, ())
        by_content = {content: path for path, content in deleted.items()}
        by_data = {data: by_content[id] for id, data in history.read(dict.fromkeys(by_content, CODE_LIMIT)) if data}
        renames: dict[str, str] = {}
        for new in added:
            try:
                if old := by_data.get(self._source.read(new)):
                    renames.setdefault(old, new)
            except Unreadable:
                continue
        staged = {old: new for old, new in history.renames(None).items() if new in tree}
        return Relocation(renames | staged, deleted, set(added))

    def _follow(self, starts: Mapping[str, str | None]) -> dict[str, _Trail]:
        """Follow paths together, one move at a time, each from a commit that had it or from none."""
        trails = dict.fromkeys(starts, _Trail())
        waiting = {path: (path, commit) for path, commit in starts.items()}
        for _ in range(_MOST_MOVES):
            if not waiting:
                break
            places, since = zip(*waiting.values(), strict=True)
            deletions = self._history.deletions(set(places), {commit for commit in since if commit})
            following, waiting = waiting, {}
            for path, (place, _) in following.items():
                commit = deletions.get(place)
                if place == path:
                    trails[path] = trails[path]._replace(deleted_by=commit)
                if commit and (home := self._relocation(commit).home_of(place)):
                    is_scattered = trails[path].was_scattered or self._relocation(commit).scatters(place, home)
                    end = self._end(home, commit)
                    trails[path] = trails[path]._replace(was_moved=True, was_scattered=is_scattered, end=end)
                    if end is None:
                        waiting[path] = home, commit.id if starts[path] else None
        return trails

    def _end(self, home: str, commit: Commit) -> Arrival | None:
        """Return where a path that a commit moved is now, unless a later commit took it away again."""
        if home in self._tree:
            return Arrival(home, commit)
        later = self.uncommitted.home_of(home)
        return Arrival(later, None) if later else None

    def _relocation(self, commit: Commit) -> Relocation:
        if commit not in self._relocations:
            edits = self._history.edits_in([commit])
            deleted = (edit.path for edit in edits if not edit.after)
            added = {edit.path for edit in edits if not edit.before}
            self._relocations[commit] = Relocation(self._history.renames(commit.id), deleted, added)
        return self._relocations[commit]
