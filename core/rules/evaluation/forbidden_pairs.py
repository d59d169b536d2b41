"""Which pairs of paths each kind of rule keeps apart."""

from collections.abc import Iterable, Sequence

from ...repository import paths
from ..rule import Places, Reading, covers


class ForbiddenPairs:
    """Judges the ends of an import by their paths alone."""

    def __init__(self, reading: Reading, is_one_body: bool = False) -> None:
        """`is_one_body` says that the sources are one body of code, which may import itself."""
        self._reading, self._is_one_body = reading, is_one_body
        self._bound = {match: place.pattern for place in reversed(reading.bound) for match in place.matches}
        self._ranks = reading.ranks
        self._targets = _matches(reading.targets)
        self._above_targets = _with_ancestors(self._targets)
        self._above_ends = _with_ancestors(self._targets | _matches(reading.sources))
        self._open_packages = _packages_of(reading.targets if reading.kind == "only" else reading.through)

    def side_of(self, importer: str) -> str | None:
        """Return the part of the bound code that a file lies in, if the rule binds it."""
        if not self._reading.binds(importer):
            return None
        if self._reading.kind in ("protected", "entry"):
            return paths.nearest(importer, self._targets) or paths.highest_outside(importer, self._above_ends)
        return self.member_of(importer)

    def member_of(self, path: str) -> str | None:
        return paths.nearest(path, self._bound)

    def pattern_of(self, side: str) -> str:
        """Return the path or glob by which the rule binds a side."""
        return self._bound.get(side, side)

    def forbids(self, side: str, importer: str, imported: str) -> str | None:
        """Return the forbidden part that an import reaches into, if there is one."""
        reading = self._reading
        match reading.kind:
            case "ban":
                return None if self._is_way_in(imported) else self._banned(side, importer, imported)
            case "only":
                # A glob such as `app/*.py` matches files, which together are the code that is meant.
                is_own = paths.holds(side, imported) or (
                    (self._is_one_body or side == importer) and covers(reading.sources, imported)
                )
                if is_own or covers(reading.targets, imported) or imported in self._open_packages:
                    return None
                return paths.highest_outside(imported, self._above_targets.union(paths.lineage(side)))
            case "protected" | "entry":
                entered = paths.nearest(imported, self._targets)
                is_own = entered is None or paths.holds(entered, importer) or importer in self._targets
                return None if is_own or self._is_way_in(imported) else entered
            case "layers":
                if (member := self.member_of(imported)) is None or member == side:
                    return None
                is_peer = self._ranks[member] == self._ranks[side] and reading.are_peers_apart
                return member if is_peer or self._ranks[member] < self._ranks[side] else None
            case "independent" | "acyclic":
                return member if (member := self.member_of(imported)) != side else None

    def _banned(self, side: str, importer: str, imported: str) -> str | None:
        steps: Sequence[str] = list(paths.lineage(imported))[::-1]
        for place in self._reading.targets:
            if target := next((step for step in steps if step in place.matches), None):
                # A ban on a directory above the bound one means the rest of that directory.
                inner = side if paths.holds(target, side) else target
                if not (paths.holds(inner, importer) and paths.holds(inner, imported)):
                    return target
        return None

    def _is_way_in(self, imported: str) -> bool:
        return covers(self._reading.through, imported) or imported in self._open_packages


def _matches(places: Places) -> frozenset[str]:
    return frozenset[str]().union(*(place.matches for place in places))


def _packages_of(places: Places) -> set[str]:
    """Return the directories of the files among some places.

    Where a language imports whole directories, a file can be reached only by an import of its own.
    """
    return {paths.parent(path) for path in _matches(places) if paths.extension(path)}


def _with_ancestors(places: Iterable[str]) -> frozenset[str]:
    return frozenset(above for place in places for above in paths.lineage(place)) | {paths.ROOT}
