"""The map of a directory: which of its parts depends on which, in layers, with its cycles."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from ..code.model import Import
from ..graph.edges import AnyEdge, Edge
from ..graph.graph import Graph
from ..graph.main_parts import main_parts
from ..graph.matrix import Cycle, Matrix, matrix
from ..graph.selection import fork
from ..repository import paths
from ..snapshot import Snapshot
from .diagrams import Diagram, layered_diagram
from .diff.cycles import CycleChange

__all__ = ["Cycle", "Import", "MapAnswer", "MapRequest", "Matrix", "ask_map", "one_for_each_line"]

_LARGE = 40


@dataclass(frozen=True)
class MapRequest:
    directory: str
    packages: bool = False
    """Whether the rows are all the packages under the directory, and not its children."""
    tests: bool = False
    """Whether the tests' imports show. At the root, the rows are then its children, and not the main parts."""
    by_use: bool | None = None
    """Whether the columns are only those with a cell, the most used first, or else mirror the rows.

    By default a large map goes by use, since it is nearly empty and that brings its cells together.
    """
    changes: Sequence[CycleChange] = ()
    """What became of the repository's cycles since a revision."""


@dataclass(frozen=True, eq=False)
class MapAnswer:
    """A row depends on the columns where it has a cell. The rows are the children of `matrix`."""

    _graph: Graph = field(repr=False)
    matrix: Matrix
    names: Sequence[str]
    """Each row's name. A folder's ends in a slash."""
    columns: Sequence[int]
    """Each column's row."""
    cells: Mapping[tuple[int, int], AnyEdge]
    """The edges by row and column."""
    cut: frozenset[tuple[str, str]]
    """The ends of the edges whose removal would break the cycles."""
    by_use: bool
    changes: Sequence[CycleChange]
    """The changes to the cycles of this map."""
    is_outermost: bool

    @property
    def outer(self) -> str | None:
        """The nearest directory above that has another map, if there is one. Above a main part, that is the root."""
        here, parts = self.matrix.directory, main_parts(self._graph, paths.ROOT)
        if self.is_outermost:
            return None
        above = (above for above in paths.lineage(here) if not paths.holds(here, fork(self._graph, above)))
        return next((directory for directory in above if directory not in parts.opened), paths.ROOT)

    @property
    def diagram(self) -> Diagram:
        return layered_diagram(self.matrix)

    def row_of(self, path: str) -> int:
        """Return the row that holds a path, or else the first."""
        rows = {child.path: row for row, child in enumerate(self.matrix.children)}
        holders = (above for above in paths.lineage(path) if above == path or above != self.matrix.directory)
        return next((rows[above] for above in holders if above in rows), 0)

    def is_loose_files(self, row: str) -> bool:
        """Tell whether a row stands only for the files directly in its folder, since others lie inside it."""
        return any(child.path != row and paths.holds(row, child.path) for child in self.matrix.children)

    def cycle_change(self, path: str) -> int:
        """Return 1 for a row that came into a cycle, -1 for one that left a cycle, and else 0."""
        for change in self.changes:
            if path in change.after and (path not in change.before or change.joined > 1):
                return 1
            if path in change.before and path not in change.after:
                return -1
        return 0


def ask_map(snapshot: Snapshot, request: MapRequest) -> MapAnswer:
    parts = main_parts(snapshot.graph, paths.ROOT)
    is_outermost = paths.holds(request.directory, parts.directory)
    if is_outermost and len(list(parts)) > 1 and not (request.packages or request.tests):
        whole = matrix(snapshot.graph, paths.ROOT, "main parts")
    else:
        whole = matrix(snapshot.graph, request.directory, "packages" if request.packages else "children")
    rows = {child.path: row for row, child in enumerate(whole.children)}
    folders = snapshot.tree.directories
    shown = {
        pair: edge if request.tests else _without_tests(edge)
        for pair, edge in whole.cells.items()
        if request.tests or edge.mark != "tests"
    }
    uses = Counter(rows[target] for _, target in shown)
    by_use = bool(uses) and (len(rows) > _LARGE if request.by_use is None else request.by_use)
    columns = sorted(uses, key=lambda row: (-uses[row], row)) if by_use else range(len(rows))
    column_of = {row: column for column, row in enumerate(columns)}
    return MapAnswer(
        snapshot.graph,
        whole,
        [whole.name_of(path) + ("/" if path != whole.directory and path in folders else "") for path in rows],
        columns,
        {(rows[source], column_of[rows[target]]): edge for (source, target), edge in shown.items()},
        frozenset((edge.source, edge.target) for cycle in whole.cycles for edge in cycle.cut),
        by_use,
        [change for change in request.changes if len(rows.keys() & {*change.before, *change.after}) > 1],
        is_outermost,
    )


def one_for_each_line(imports: Iterable[Import]) -> list[Import]:
    """Return the imports of a cell or a cut as they are listed: the first of each line."""
    by_line: dict[tuple[str, int], Import] = {}
    for imported in imports:
        by_line.setdefault((imported.source, imported.line), imported)
    return list(by_line.values())


def _without_tests(edge: AnyEdge) -> AnyEdge:
    """Drop the imports by tests from a cell, unless they alone make it a violation."""
    own = tuple(imported for imported in edge.imports if not imported.test)
    return replace(edge, imports=own) if isinstance(edge, Edge) and (own or edge.status != "banned") else edge
