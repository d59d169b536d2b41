"""The edges and relations that a change added, removed or changed. Both sides are judged with the same boundaries."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...code.cycles import Pair
from ...code.model import Import
from ...declared.model import Relation
from ...graph.edges import AnyEdge, Edge, sort_edges, without_relations
from ...graph.graph import Graph
from ...graph.matrix import by_ends
from ...graph.selection import among_children, fork
from ...repository import paths
from .renames import Moves

_LIKENESSES: tuple[Callable[[Relation], Hashable], ...] = (
    lambda relation: (relation.kind, relation.condition, relation.severity),
    lambda relation: (relation.kind, relation.condition),
    lambda relation: relation.kind,
    lambda relation: None,
)
"""The ways to pair old and new, closest first, so that reordering changes nothing and an edit is set beside the line
that it came from.
"""


class EdgeChange(NamedTuple):
    """An edge on both sides, whose status, condition, relation or severity differs."""

    before: AnyEdge
    after: AnyEdge


class RevisionEdges:
    """One revision's edges, set against the other's."""

    def __init__(self, graph: Graph, edges: Mapping[Pair, Edge]) -> None:
        self.graph, self.edges = graph, edges
        self.imported = {imported[:2] for imported in graph.code.imports}
        self._edge_of = {imported[:2]: edge for edge in edges.values() for imported in edge.imports}
        self._folders: dict[Pair, list[Import]] = defaultdict(list)
        for imported in graph.code.imports:
            if not imported.test:
                target = imported.target if imported.target in graph.tree.directories else paths.parent(imported.target)
                self._folders[paths.parent(imported.source), target].append(imported)

    def only_here(self, other: "RevisionEdges") -> list[Edge]:
        """Return the edges that the other side lacks. The same imports drawn as another edge do not count."""
        return [
            edge
            for pair, edge in self.edges.items()
            if pair not in other.edges
            and not (edge.imports and other.imported.issuperset(imported[:2] for imported in edge.imports))
        ]

    def changed_from(self, before: "RevisionEdges") -> Iterator[EdgeChange]:
        for pair, edge in self.edges.items():
            redrawn = [before._edge_of.get(imported[:2]) for imported in edge.imports]
            old = before.edges.get(pair) or (redrawn[0] if redrawn and all(redrawn) else None)
            if old and (old.status, old.condition) != (edge.status, edge.condition):
                yield EdgeChange(old, edge)

    def folders_only_here(self, other: "RevisionEdges", listed: Sequence[Edge], moves: Moves) -> list[Edge]:
        """Return the edges between folders that the other side lacks, whose paths `moves` brings to this side's.

        Where folders are the language's packages, each edge between two counts. Elsewhere it counts inside one
        boundary if no `listed` edge holds it, and is named by the siblings that it is the first to join.
        """
        known = {*other._folders, *((moves.get(near, near), moves.get(far, far)) for near, far in other._folders)}
        said = {imported for edge in listed for imported in edge.imports}
        named, joined = {(edge.source, edge.target) for edge in listed}, set(map(_siblings, known))
        nearest = self.graph.boundaries.nearest
        found: dict[Pair, list[Import]] = defaultdict(list)
        for pair, imports in self._folders.items():
            if pair[0] != pair[1] and pair not in known:
                if self.graph.code.files[imports[0].source].scope:
                    found[pair] += imports
                elif nearest(pair[0]) == nearest(pair[1]) and not said.issuperset(imports):
                    found[pair if _siblings(pair) in joined else _siblings(pair)] += imports
        ends = {imported[:2]: pair for pair, imports in found.items() if pair not in named for imported in imports}
        fresh = (imported for imports in found.values() for imported in imports)
        rolled = self.graph.roll_up(fresh, lambda source, target: ends.get((source, target)))
        return sort_edges(by_ends(edge for edge in rolled if edge.imports).values())


def sides(before: Graph, after: Graph) -> tuple[RevisionEdges, RevisionEdges]:
    """Return each side with its edges: between boundaries or, if neither has any, where the code first forks."""
    old, new = _with_boundaries(before, after), _with_boundaries(after, before)

    def among(graph: Graph, directory: str) -> dict[Pair, Edge]:
        return by_ends(without_relations(among_children(graph, directory)))

    if old.edges or new.edges:
        return RevisionEdges(old, by_ends(old.edges)), RevisionEdges(new, by_ends(new.edges))
    forks = [place for graph in (old, new) if among(graph, place := fork(graph, paths.ROOT))]
    both = paths.common(*forks) if forks else paths.ROOT
    return RevisionEdges(old, among(old, both)), RevisionEdges(new, among(new, both))


def _with_boundaries(graph: Graph, other: Graph) -> Graph:
    further = [found for found in other.boundaries if found.id not in graph.boundaries and found.id in graph.tree]
    return Graph(graph.tree, graph.code, graph.declared, graph.rules, further) if further else graph


def _siblings(pair: Pair) -> Pair:
    """Return the two siblings that hold a pair of folders, or the pair itself if one holds the other."""
    above = paths.common(*pair)
    return pair if above in pair else (paths.step_toward(above, pair[0]), paths.step_toward(above, pair[1]))


def relation_changes(before: Graph, after: Graph) -> tuple[list[Relation], list[Relation], list[EdgeChange]]:
    """Return the relations that were added, removed and reworded. Several may join the same two ends."""
    old, new = before.relations, after.relations
    changed: list[tuple[Relation, Relation]] = []
    for likeness in _LIKENESSES:
        pairs, old, new = _pair_off(old, new, likeness)
        changed += [] if likeness is _LIKENESSES[0] else pairs
    changed.sort(key=lambda pair: (pair[1].source, pair[1].target, pair[1].provenance.line or 0))
    return new, old, [EdgeChange(*pair) for pair in changed]


def _pair_off(
    old: Sequence[Relation], new: Sequence[Relation], likeness: Callable[[Relation], Hashable]
) -> tuple[list[tuple[Relation, Relation]], list[Relation], list[Relation]]:
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for index in reversed(range(len(old))):
        waiting[old[index].source, old[index].target, likeness(old[index])].append(index)
    partners: dict[int, Relation] = {}
    unpaired: list[Relation] = []
    for relation in new:
        if alike := waiting.get((relation.source, relation.target, likeness(relation))):
            partners[alike.pop()] = relation
        else:
            unpaired.append(relation)
    pairs = [(old[index], relation) for index, relation in partners.items()]
    return pairs, [relation for index, relation in enumerate(old) if index not in partners], unpaired
