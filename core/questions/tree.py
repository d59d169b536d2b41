"""The repository as a tree: each path's boundary and drift, the order of siblings, and what starts open."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import filterfalse, islice
from typing import NamedTuple

from ..code.uses.model import Defined, split_id
from ..graph.main_parts import MainParts, main_parts
from ..provenance import ProvenanceKind
from ..repository import paths
from ..snapshot import Snapshot

_FIRST_ROWS, _FIRST_FILES = 60, 12
_MOST_MATCHES = 2000


@dataclass(frozen=True)
class TreeRequest:
    changed: Collection[str] = ()
    """The files that differ from a revision."""
    earlier: "TreeAnswer | None" = None
    """The answer for the scan before, whose order stays, and whose open files are read again."""


class TreeEntry(NamedTuple):
    path: str
    is_file: bool
    boundary: ProvenanceKind | None
    """How it is known to be a boundary, if it is one."""
    is_note: bool
    has_substance: bool
    """Whether it is a note, or is or holds code or drift."""
    origin: str
    """What a source file is if nobody here wrote it, such as `generated`."""
    is_changed: bool
    drift: Mapping[str, int]
    """How many errors and warnings of each group lie at or under it."""


@dataclass(frozen=True, eq=False)
class TreeAnswer:
    """Listing the entries of any part is quick. What needs a parse or a search is there only after `prepare`."""

    _snapshot: Snapshot = field(repr=False)
    main: Mapping[str, int]
    """The folders that hold the main parts, which come first. Those that hold several have their number of files."""
    first_open: frozenset[str]
    _with_code: Collection[str]
    _changed: Collection[str]
    _drift: Mapping[str, Mapping[str, int]]
    _outlines: dict[str, list[Defined]] = field(default_factory=dict[str, list[Defined]])
    _matches: dict[str, list[TreeEntry]] = field(default_factory=dict[str, list[TreeEntry]])

    def __contains__(self, id: str) -> bool:
        """Tell whether a path, or the file of a `path::name`, exists."""
        return id in self._snapshot.tree or split_id(id)[0] in self._snapshot.tree

    def entry(self, path: str) -> TreeEntry:
        snapshot = self._snapshot
        boundary, file = snapshot.graph.boundaries.get(path), snapshot.code.files.get(path)
        is_note = path in snapshot.declared.notes
        return TreeEntry(
            path,
            path in snapshot.tree.files,
            boundary.provenance.kind if boundary else None,
            is_note,
            bool(file) or is_note or path in self._with_code or path in self._drift,
            file.origin if file and file.origin != "written" else "",
            path in self._changed,
            self._drift.get(path, {}),
        )

    def children(self, directory: str, heat: Mapping[str, int]) -> list[str]:
        """Return the entries under a directory: by their `heat`, then the main code, then folders, by name."""
        tree = self._snapshot.tree

        def order(path: str) -> tuple[int, int, bool, bool, str]:
            rank = -self.main.get(path, -1)
            return -heat.get(path, 0), rank, path in tree.files, paths.name(path).startswith("."), path

        return [self._shared_entry(child) for child in sorted(tree.children(directory), key=order)]

    def is_prepared(self, opened: Iterable[str], text: str = "") -> bool:
        files = self._snapshot.code.files
        return all(path in self._outlines or path not in files for path in opened) and (
            not text or text in self._matches
        )

    def prepare(self, opened: Iterable[str], text: str = "") -> None:
        """Read the definitions of the source files among some paths, and search the paths for a text."""
        tree, words = self._snapshot.tree, text.casefold().split()
        for path in opened:
            if path in self._snapshot.code.files and path not in self._outlines:
                self._outlines[path] = self._snapshot.uses.definitions(path)
        if text and text not in self._matches:
            every = (*sorted(tree.directories - {paths.ROOT}), *tree.sorted_files)
            matches = (path for path in every if all(word in path.casefold() for word in words))
            self._matches[text] = [self.entry(path) for path in islice(matches, _MOST_MATCHES)]

    def keep_only(self, opened: Collection[str], text: str) -> None:
        """Forget the rest of what was prepared, so that the answer for the next scan need not prepare it again."""
        for known, kept in ((self._outlines, opened), (self._matches, (text,))):
            for key in set(known).difference(kept):
                del known[key]

    def prepare_as(self, earlier: "TreeAnswer") -> None:
        self.prepare(list(earlier._outlines), next(iter(list(earlier._matches)), ""))

    def definitions(self, path: str) -> list[Defined]:
        return self._outlines.get(path, [])

    def matching(self, text: str) -> list[TreeEntry]:
        """Return the first of all the paths that hold every word of a text."""
        return self._matches.get(text, [])

    def needed_for(self, id: str) -> list[str]:
        """Return the file that must be prepared before a `path::name` can be located."""
        return [] if id in self._snapshot.tree else [split_id(id)[0]]

    def nearest_path(self, id: str) -> str:
        """Return a path or a definition's file or, if that is gone, the nearest directory above it."""
        tree = self._snapshot.tree
        return next(above for above in paths.lineage(id if id in tree else split_id(id)[0]) if above in tree)

    def locate(self, id: str) -> tuple[str, set[str]]:
        """Return the entry or definition that stands for a path or `path::name`, and what must be open to see it."""
        there = self._shared_entry(self.nearest_path(id))
        above = set(paths.lineage(paths.parent(there))) if there != paths.ROOT else set[str]()
        path, name = split_id(id)
        if (
            name
            and id not in self._snapshot.tree
            and path in self._outlines
            and (definitions := self._snapshot.uses.named(name, path))
        ):
            return definitions[0].id, above | {path}
        return there, above

    def _shared_entry(self, path: str) -> str:
        """Return a path's entry. A directory that holds just one other shares the entry of that one."""
        tree, boundaries = self._snapshot.tree, self._snapshot.graph.boundaries
        while path not in boundaries and len(children := tree.children(path)) == 1 and children[0] not in tree.files:
            path = children[0]
        return path


def ask_tree(snapshot: Snapshot, request: TreeRequest) -> TreeAnswer:
    drift: dict[str, Counter[str]] = defaultdict(Counter)
    for finding in snapshot.findings:
        if finding.severity != "info":
            for above in paths.lineage(finding.path):
                drift[above][finding.group] += 1
    snapshot.tree.children(paths.ROOT)  # Builds the index now, so that the first listing need not.
    if request.earlier:
        main, first_open = request.earlier.main, request.earlier.first_open
    else:
        parts = main_parts(snapshot.graph, paths.ROOT)
        main = {
            folder: files if folder in parts.opened else 0
            for folder, files in parts.sizes.items()
            if paths.parent(folder) in parts.opened
        }
        first_open = _first_open(snapshot, parts)
    with_code = paths.with_folders({paths.parent(file) for file in snapshot.code.files})
    answer = TreeAnswer(snapshot, main, first_open, with_code, paths.with_folders(request.changed), drift)
    if request.earlier:
        answer.prepare_as(request.earlier)
    return answer


def _first_open(snapshot: Snapshot, parts: MainParts) -> frozenset[str]:
    """Open the way to the main parts, and then to the outermost contracts while the list stays short.

    A folder whose own source files would push the other parts out of sight stays closed.
    """
    tree, boundaries, opened = snapshot.tree, snapshot.graph.boundaries, set(parts.opened)

    def is_crowded(directory: str) -> bool:
        files = sum(child in snapshot.code.files for child in tree.children(directory))
        return files > _FIRST_FILES and not paths.holds(directory, parts.directory)

    own = (
        boundary.id
        for boundary in boundaries
        if boundary.provenance.kind == "declared" and snapshot.declared.origins.is_ours(boundary.provenance.source)
    )
    leading = paths.with_folders([paths.parent(id) for id in own if not id.startswith(".") and id in parts.sizes])
    waiting, rows = deque([paths.ROOT]), 0
    while waiting:
        directory = waiting.popleft()
        folders = [child for child in tree.children(directory) if child in tree.directories]
        added = len(folders) if directory == paths.ROOT else len(tree.children(directory))
        if directory in opened or rows + added <= _FIRST_ROWS:
            rows += added
            opened.add(directory)
            waiting.extend(child for child in folders if child in leading and child not in boundaries)
    return frozenset(filterfalse(is_crowded, opened))
