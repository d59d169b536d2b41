"""The map: a dependency matrix of a directory's children, in layer order."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..code.cycles import EXACT_LIMIT, Pair, cut_of_all_cycles, heights, lightest_cut, onward_from, strong_components
from ..code.model import Import
from ..declared.model import Relation
from ..repository import paths
from .edges import EDGE_STATUSES, AnyEdge, Edge, EdgeType
from .graph import Graph
from .levels import Grain, forbids_cycles, parts_of
from .main_parts import main_parts
from .selection import among_parts, fork

Edges = Mapping[Pair, AnyEdge]
"""Edges by their source and target."""


class Child(NamedTuple):
    path: str
    layer: int
    """The layer is 0 if it needs no sibling, and else one more than the highest that it needs.

    A cycle's members share one, unless they are main parts.
    """
    fan_in: int
    """How many siblings depend on it."""
    fan_out: int
    cycle: int | None
    """Its place in `Matrix.cycles`."""

    @property
    def instability(self) -> float | None:
        """A measure from 0, only depended on, to 1, only depending. It is None if the child is neither."""
        return self.fan_out / (self.fan_in + self.fan_out) if self.fan_in or self.fan_out else None


class Cycle(NamedTuple):
    members: Sequence[str]
    """The members, in the matrix's order."""
    cut: Sequence[AnyEdge]
    """The cells whose removal would break the cycle, without their tests' imports, lightest first."""
    exact: bool
    """Whether no smaller cut exists. If not, the cut is a heuristic's."""
    forbidden_by: str = ""
    """The language that forbids a cycle among these packages, so that this one is only between folders."""
    forbidden_between: str = ""
    """That language's word for its packages."""

    @property
    def imports(self) -> list[Import]:
        return [imported for edge in self.cut for imported in edge.imports]

    @property
    def by_target(self) -> list[tuple[str, list[Import]]]:
        """The cut's imports by the file or package that they go to, the most first."""
        found: dict[str, list[Import]] = defaultdict(list)
        for imported in self.imports:
            found[imported.target].append(imported)
        return sorted(found.items(), key=lambda group: (-len(group[1]), group[0]))

    def describe_kind(self) -> str:
        """Say that the cycle is only between folders, or nothing if it is more."""
        if not self.forbidden_by:
            return ""
        return f"This cycle is between folders: {self.forbidden_by} forbids one between {self.forbidden_between}."


@dataclass(frozen=True)
class Matrix:
    directory: str
    """The one asked for, or the first below it where the structure forks."""
    children: Sequence[Child]
    """Each comes before all that it depends on, but for the cycles' cuts. Those with no sibling's link come last."""
    cells: Edges
    cycles: Sequence[Cycle]
    """The cycles, largest first."""
    grain: Grain = "children"
    short_names: Mapping[str, str] = field(default_factory=dict[str, str])

    def name_of(self, path: str) -> str:
        name = "(own files)" if path == self.directory else paths.relative(self.directory, path)
        return self.short_names.get(path, name)


def matrix(graph: Graph, directory: str, grain: Grain = "children") -> Matrix:
    """Make the map of a directory.

    Tests, reversed declarations and pointers have cells, but count toward no layer, measure or cycle.
    """
    main = main_parts(graph, directory) if grain == "main parts" else None
    directory = main.directory if main else fork(graph, directory)
    part_of = main.part_of if main else parts_of(graph, directory, grain)
    cells = by_ends(among_parts(graph, directory, part_of))
    links = {pair: link for pair, edge in cells.items() if (link := as_structure(edge))}
    cycles = _cycles(graph, links)
    cycle_of = {member: index for index, cycle in enumerate(cycles) for member in cycle.members}
    head = {member: cycles[index].members[0] for member, index in cycle_of.items()}
    if main:
        # One cycle often runs through most of a program, so its members keep the layers that its cut leaves them.
        head = {}
        links_in_order = links.keys() - {(edge.source, edge.target) for cycle in cycles for edge in cycle.cut}
    else:
        links_in_order = {(head.get(source, source), head.get(target, target)) for source, target in links}
    layers = heights(links_in_order)
    fan_out, fan_in = Counter(source for source, _ in links), Counter(target for _, target in links)
    source = (path for path in graph.tree.files_under(directory) if path in graph.code.files)
    with_code = (part.path for part in main) if main else map(part_of, source)
    children = [
        Child(path, layers.get(head.get(path, path), 0), fan_in[path], fan_out[path], cycle_of.get(path))
        for path in dict.fromkeys((*cycle_of, *with_code, *(end for pair in cells for end in pair)))
    ]
    stack_of = {part.path: index for index, stack in enumerate(main.stacks if main else ()) for part in stack}
    children.sort(
        key=lambda one: (one.instability is None, stack_of.get(one.path, 0), -one.layer, head.get(one.path, one.path))
    )
    names = {child.path: main.name_of(child.path) for child in children} if main else {}
    return Matrix(directory, children, cells, cycles, grain, names)


def layer_order(matrix: Matrix) -> list[list[str]]:
    """Return the children that import each other as layers, highest first. Only the cycles' cuts break the order.

    A row that stands for a folder's loose files is left out, since its path would mean the rows inside it too.
    """
    holders = {matrix.directory}
    if matrix.grain == "main parts":
        holders |= paths.with_folders([paths.parent(child.path) for child in matrix.children])
    links = {
        pair: weight
        for pair, edge in matrix.cells.items()
        if holders.isdisjoint(pair) and (weight := sum(not found.test for found in edge.imports))
    }
    return layers_of(links.keys() - cut_of_all_cycles(links))


def layers_of(pairs: Iterable[Pair]) -> list[list[str]]:
    """Return the ends of some links with no cycle as layers, highest first."""
    by_height: dict[int, list[str]] = defaultdict(list)
    for path, height in sorted(heights(pairs).items()):
        by_height[height].append(path)
    return [by_height[height] for height in sorted(by_height, reverse=True)]


def by_ends(edges: Iterable[EdgeType]) -> dict[Pair, EdgeType]:
    """Keep one edge for each source and target: the most urgent, with the imports of all."""
    merged: dict[Pair, EdgeType] = {}
    for edge in sorted(edges, key=_precedence):
        first = merged.setdefault((edge.source, edge.target), edge)
        if first is not edge and isinstance(first, Edge):
            imports = tuple(dict.fromkeys((*first.imports, *edge.imports)))
            merged[edge.source, edge.target] = replace(first, imports=imports)
    return merged


def as_structure(edge: AnyEdge) -> AnyEdge | None:
    """Return what an edge counts for in layers and cycles, if it counts at all."""
    if isinstance(edge, Relation):
        return None if edge.is_pointer else edge
    imports = tuple(found for found in edge.imports if not found.test)
    if imports and len(imports) == len(edge.imports):
        return edge
    return (
        replace(edge, imports=imports)
        if imports or edge.build_file or edge.status in ("unbacked", "unverifiable")
        else None
    )


def _precedence(edge: AnyEdge) -> tuple[str, str, int]:
    """Give a sort key that puts what the code does before any relation, and a pointer last."""
    rank = len(EDGE_STATUSES) + edge.is_pointer if isinstance(edge, Relation) else EDGE_STATUSES.index(edge.status)
    return edge.source, edge.target, rank


def _cycles(graph: Graph, links: Edges) -> list[Cycle]:
    onward = onward_from(links)
    cycles: list[Cycle] = []
    for members in sorted(map(sorted, strong_components(onward)), key=lambda members: (-len(members), members)):
        inside = set(members)
        pairs = [(source, target) for source in members for target in onward[source] if target in inside]
        # A declaration with no code is one line to remove.
        weights = {pair: len(links[pair].imports) or 1 for pair in pairs}
        cut = sorted(lightest_cut(weights), key=weights.__getitem__)
        layers = heights(weights.keys() - cut)
        members.sort(key=lambda member: -layers.get(member, 0))
        language, unit = forbids_cycles(graph.code, (imported for pair in pairs for imported in links[pair].imports))
        cycles.append(Cycle(members, [links[pair] for pair in cut], len(members) <= EXACT_LIMIT, language, unit))
    return cycles
