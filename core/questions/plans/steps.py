"""The steps of a plan, and where the files are once its moves are made."""

from collections.abc import Mapping
from functools import cached_property
from typing import NamedTuple

from ...errors import DriftmapError, Missing, Unreadable
from ...graph.edges import AnyEdge
from ...repository import paths
from ...repository.source import Source
from ...repository.tree import Tree
from ...text import one_line
from ..diff.renames import with_directories


class Move(NamedTuple):
    """A file or directory gets a new path. As with `mv`, a `target` that is a directory means a place inside it."""

    source: str
    target: str


class Cut(NamedTuple):
    """One path stops importing another."""

    source: str
    target: str
    only: frozenset[tuple[str, str]] = frozenset()
    """The ends of the imports that are meant, where a row of the map stands for less than its whole path."""


Step = Move | Cut
"""Its paths are those that the steps before it leave."""


def cut_of(edge: AnyEdge) -> Cut:
    """Return the cut of just the imports that an edge stands for."""
    return Cut(edge.source, edge.target, frozenset((one.source, one.target) for one in edge.imports))


def describe_step(step: Step) -> str:
    return f"move {step.source} to {step.target}" if isinstance(step, Move) else f"cut {step.source} → {step.target}"


class Places:
    """Where today's files are after some moves."""

    def __init__(self, source: Source, today: Tree, moved: Mapping[str, str] | None = None) -> None:
        self._source, self._today = source, today
        self.moved: Mapping[str, str] = moved or {}
        """The new path of each file that has one."""

    @cached_property
    def tree(self) -> Tree:
        today, moved = self._today, self.moved
        if not moved:
            return today
        files, absent = ([moved.get(path, path) for path in some] for some in (today.sorted_files, today.absent))
        bare = Tree(files)
        homes = with_directories(moved, today, bare) if today.links else moved
        links = {homes.get(link, link): homes.get(real, real) for link, real in today.links.items()}
        as_text = today.links_as_text and [moved.get(path, path) for path in today.links_as_text]
        return Tree(bare.sorted_files, absent, today.outer_ignore_files, links, links_as_text=as_text)

    @cached_property
    def homes(self) -> dict[str, str]:
        """The new path of each file and directory that has one."""
        return with_directories(self.moved, self._today, self.tree)

    @cached_property
    def _origins(self) -> dict[str, str]:
        return {new: old for old, new in self.homes.items() if old in self.moved or new not in self._today}

    def home(self, path: str) -> str:
        """Return where one of today's paths will be."""
        return self.homes.get(path, path)

    def origin(self, path: str) -> str:
        """Return where a planned path is today."""
        return self._origins.get(path, path)

    def follow(self, given: str, start: str) -> str:
        """Read a path as `require` does. One of today's that has moved means its new place."""
        read = [self._read(given, base) for base in (start, paths.ROOT)]
        there = (path for path in (*read, *map(self.home, read)) if path in self.tree)
        return next(there, None) or self.require(given, start)

    def require(self, given: str, start: str) -> str:
        """Read a path from the directory `start` if it is there, and else from the root. Raises `DriftmapError`."""
        for base in (start, paths.ROOT):
            if (path := self._read(given, base)) in self.tree:
                return path
        if (path := self._read(given, paths.ROOT)) in self.homes:
            raise DriftmapError(f"An earlier step moved {path} to {self.homes[path]}.")
        raise DriftmapError(f"{given or 'An empty path'} is not a file or directory of the repository.")

    def settle(self, move: Move, start: str) -> Move:
        """Return a move with the whole path that it gives. Raises `DriftmapError` with the reason if it cannot be made.

        Its target is read from where its source was.
        """
        tree, source = self.tree, self.require(move.source, start)
        if source == paths.ROOT:
            raise DriftmapError("The repository itself cannot be moved.")
        if not move.target.strip() or one_line(move.target) != move.target:
            raise DriftmapError(f"The new place of {source} must be a path.")
        target = self._read(move.target, start if source == self._read(move.source, start) else paths.ROOT)
        if paths.escapes(target) or ".git" in target.lower().split("/"):
            raise DriftmapError(f"{move.target} lies outside the repository's files.")
        loses_extension = source in tree.files and paths.extension(source) and not paths.extension(target)
        is_folder = target in tree.directories or move.target.endswith(("/", "\\")) or loses_extension
        if source != target and is_folder:
            target = paths.child(target, paths.name(source))
        if source == target:
            raise DriftmapError(f"{source} is there already.")
        if paths.holds(source, target):
            raise DriftmapError(f"{source} cannot be moved into itself.")
        self._require_free(source, target)
        return Move(source, target)

    def after(self, move: Move) -> "Places":
        """Return the places after one more move, which has been settled."""
        files = self.tree.files_under(move.source)
        moved = {**self.moved, **{self.origin(path): paths.moved(path, *move) for path in files}}
        return Places(self._source, self._today, {old: new for old, new in moved.items() if old != new})

    def _read(self, given: str, base: str) -> str:
        """Return the normal form of a path as it was typed. One that starts with a slash starts at the root."""
        typed = given.strip().replace("\\", "/")
        return typed and self.tree.spell(paths.from_root(typed if typed[0] == "/" else f"{base}/{typed}"))

    def _require_free(self, source: str, target: str) -> None:
        tree, refusal = self.tree, f"{source} cannot become {target}"
        if target in tree.directories:
            raise DriftmapError(f"{refusal}: that directory exists. To merge the two, move what is in the first.")
        for above in paths.lineage(target):
            if above in tree.files or above in tree.links:
                raise DriftmapError(f"{refusal}: {above} is a {'link' if above in tree.links else 'file'}.")
            if above in tree.directories:
                break
            beside = (other for other in tree.children(paths.parent(above)) if (other, above) != (source, target))
            if twin := next((other for other in beside if other.casefold() == above.casefold()), None):
                raise DriftmapError(f"{refusal}: {twin} differs only in letter case, which some systems ignore.")
        if target not in self._today and target.casefold() != source.casefold() and self._is_on_disk(target):
            raise DriftmapError(f"{refusal}: an ignored file is there.")

    def _is_on_disk(self, path: str) -> bool:
        try:
            self._source.read(path, 0)
        except Unreadable as error:
            return not isinstance(error, Missing)
        return True
