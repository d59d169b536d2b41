"""Where the last year's work went: a path's commits, authors and heat, and the paths that change with it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import NamedTuple

from ..graph.edges import AnyEdge
from ..repository import paths
from ..repository.history import Commit, Reach
from ..repository.origin import is_lockfile
from ..repository.source import read_code_or_nothing
from ..snapshot import Snapshot
from ..text import count

_RECORD = re.compile(
    r".*(?:\.snap|\.min\.\w+)|(?:change(?:log|s)|history|news|release[-_]?notes)(?:\.(?:md|rst|txt|adoc))?",
    re.IGNORECASE,
)
"""The names of snapshots, bundles and changelogs, which only record what was done elsewhere."""
_FOCUSED = 30
"""A commit of more files is no evidence that two of them belong together."""
_LEAST_TOGETHER = 3
_LEAST_SHARE = 0.3
"""How many of their commits, on average, two paths must share."""
_MOST_COMPANIONS = 8
_NAMED_AUTHORS = 3


class Companion(NamedTuple):
    path: str
    commits: Sequence[Commit]
    """The commits that changed both, newest first."""
    is_linked: bool
    """Whether an import, a shared package or a declaration joins the two."""


class Activity:
    """An index of the last year's commits by path. Making one reads that history, and the files that it changed."""

    def __init__(self, snapshot: Snapshot, earlier: "Activity | None" = None) -> None:
        """`earlier` belongs to the scan before. The files that it counted, and that are as they were, are not read."""
        self.snapshot = snapshot
        self.reach: Reach = snapshot.history.reach()
        self._works = snapshot.history.last_year()
        self._edited = frozenset(snapshot.history.uncommitted())
        touched = {path for work in self._works for path in work.files}
        known = earlier.lines if earlier and earlier.snapshot.history.extent == snapshot.history.extent else {}
        stale = self._edited | earlier._edited if earlier else self._edited

        def size(path: str) -> int:
            if path in known and path not in stale:
                return known[path]
            return len(read_code_or_nothing(snapshot.source, path).splitlines())

        written = filter(self._is_written, sorted(touched & snapshot.tree.files))
        self.lines: dict[str, int] = {path: lines for path in written if (lines := size(path))}
        """The size of each written text file that changed."""
        self._indexes: dict[str, list[int]] = defaultdict(list)
        for index, work in enumerate(self._works):
            for path in paths.with_folders([file for file in work.files if file in self.lines]):
                self._indexes[path].append(index)
        self.heat = {path: lines * len(self._indexes[path]) for path, lines in self.lines.items()}
        """Commits times lines. A directory has the heat of its hottest file."""
        self.companions = cache(self._find_companions)
        self._hottest = sorted(self.heat, key=lambda path: -self.heat[path])
        for path in self._hottest:
            for above in paths.lineage(path):
                self.heat.setdefault(above, self.heat[path])

    @property
    def gap(self) -> str:
        """What the history lacks, in words. It is empty if it lacks nothing."""
        if self.reach == "none":
            return "There is no git history here, so nothing is known of hot spots or authors."
        if self.reach == "shallow":
            return "This is a shallow clone, so commits may be missing. `git fetch --unshallow` brings the rest."
        return ""

    def hottest(self, path: str = paths.ROOT) -> list[str]:
        return [file for file in self._hottest if paths.holds(path, file)]

    def commits(self, path: str) -> list[Commit]:
        return [self._works[index].commit for index in self._indexes.get(path, ())]

    def _find_companions(self, path: str) -> list[Companion]:
        """Return what often changes with a path, most often first: files with a file, and folders with a folder."""
        is_file, far_end = path in self.snapshot.tree.files, self.snapshot.graph.boundaries.far_end
        together: dict[str, list[Commit]] = defaultdict(list)
        for work in (self._works[index] for index in self._indexes.get(path, ())):
            if len(work.files) <= _FOCUSED:
                others = (file for file in work.files if file in self.lines and not paths.holds(path, file))
                for other in set(others if is_file else (far_end(path, file) for file in others)):
                    together[other].append(work.commit)

        def is_often(other: str) -> bool:
            mean = (len(self._indexes[path]) + len(self._indexes[other])) / 2
            return len(together[other]) >= max(_LEAST_TOGETHER, _LEAST_SHARE * mean)

        best = sorted(filter(is_often, together), key=lambda other: (-len(together[other]), other))
        return [Companion(other, together[other], self._are_linked(path, other)) for other in best[:_MOST_COMPANIONS]]

    def _are_linked(self, one: str, other: str) -> bool:
        code, graph = self.snapshot.code, self.snapshot.graph
        files = [code.files.get(one), code.files.get(other)]
        if files[0] and files[1] and files[0].scope and files[0].scope == files[1].scope:
            return True
        declared: Iterable[AnyEdge] = (*graph.declared_edges, *graph.relations)
        return any(
            any(paths.holds(source, imported.source) for imported in code.imports_into(target))
            or any(paths.holds(source, edge.source) and paths.holds(target, edge.target) for edge in declared)
            for source, target in ((one, other), (other, one))
        )

    def _is_written(self, path: str) -> bool:
        file = self.snapshot.code.files.get(path)
        return (file is None or file.origin == "written") and not (
            is_lockfile(path) or _RECORD.fullmatch(paths.name(path))
        )


@dataclass(frozen=True, eq=False, slots=True)
class Hotspot:
    """The last year's work on one file or directory."""

    _activity: Activity = field(repr=False)
    path: str

    @property
    def lines(self) -> int:
        """A file's size. It is 0 for a directory, and for a file that did not change."""
        return self._activity.lines.get(self.path, 0)

    @property
    def commits(self) -> int:
        return len(self._activity.commits(self.path))

    @property
    def authors(self) -> list[tuple[str, int]]:
        counts = Counter(commit.author for commit in self._activity.commits(self.path))
        return sorted(counts.items(), key=lambda author: (-author[1], author[0]))

    @property
    def dependents(self) -> int:
        """How many files import it, tests aside."""
        imports = self._activity.snapshot.code.imports_into(self.path)
        return len({imported.source for imported in imports if not imported.test} - {self.path})

    @property
    def companions(self) -> list[Companion]:
        return self._activity.companions(self.path)

    @property
    def unlinked_companions(self) -> list[Companion]:
        return [other for other in self.companions if not other.is_linked]

    def describe_authors(self) -> str:
        authors = self.authors
        named = ", ".join(f"{name} ({commits:,})" for name, commits in authors[:_NAMED_AUTHORS])
        others = len(authors) - _NAMED_AUTHORS
        return f"{named} and {count(others, 'other')}" if others > 0 else named


@dataclass(frozen=True)
class HotspotsRequest:
    path: str = paths.ROOT
    activity: Activity | None = None
    """The index, if the asker keeps one."""


@dataclass(frozen=True, eq=False)
class HotspotsAnswer:
    """Each list has the hottest first, and is made when first read."""

    activity: Activity = field(repr=False)
    whole: Hotspot
    """The path that was asked about."""

    @cached_property
    def files(self) -> list[Hotspot]:
        return [Hotspot(self.activity, path) for path in self.activity.hottest(self.whole.path)]

    @property
    def source(self) -> list[Hotspot]:
        """The files that are code and no tests."""
        return [spot for spot in self.files if self._is_source(spot.path)]

    @property
    def others(self) -> list[Hotspot]:
        return [spot for spot in self.files if not self._is_source(spot.path)]

    @property
    def unlinked_pairs(self) -> list[tuple[tuple[str, str], int]]:
        """The files that change together with no link between them, tests aside, and how many commits they share."""
        pairs = {
            (min(spot.path, other.path), max(spot.path, other.path)): len(other.commits)
            for spot in self.source
            for other in spot.unlinked_companions
            if not self.activity.snapshot.code.is_test(other.path)
        }
        return sorted(pairs.items(), key=lambda pair: -pair[1])

    def _is_source(self, path: str) -> bool:
        file = self.activity.snapshot.code.files.get(path)
        return file is not None and not file.test


def ask_hotspots(snapshot: Snapshot, request: HotspotsRequest) -> HotspotsAnswer:
    activity = request.activity or Activity(snapshot)
    return HotspotsAnswer(activity, Hotspot(activity, request.path))
