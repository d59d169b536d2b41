"""The relations and needs that a change added, removed or reworded. Several may join the same two ends."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from ..graph.edges import Edge
from ..graph.graph import Graph

_LIKENESSES: tuple[Callable[[Edge], Hashable], ...] = (
    lambda edge: (edge.relation, edge.condition, edge.severity),
    lambda edge: (edge.relation, edge.condition),
    lambda edge: edge.relation,
    lambda edge: None,
)
"""Closest first, so that reordering changes nothing and an edit is set beside the line that it came from."""


def relation_changes(before: Graph, after: Graph) -> tuple[list[Edge], list[Edge], list[tuple[Edge, Edge]]]:
    """Those added, those removed, and each changed one as it was and as it is."""
    old, new = before.relation_edges, after.relation_edges
    changed: list[tuple[Edge, Edge]] = []
    for likeness in _LIKENESSES:
        pairs, old, new = _pair_off(old, new, likeness)
        changed += [] if likeness is _LIKENESSES[0] else pairs
    return new, old, sorted(changed, key=lambda pair: (pair[1].source, pair[1].target, pair[1].provenance.line or 0))


def _pair_off(
    old: Sequence[Edge], new: Sequence[Edge], likeness: Callable[[Edge], Hashable]
) -> tuple[list[tuple[Edge, Edge]], list[Edge], list[Edge]]:
    waiting: dict[Hashable, list[int]] = defaultdict(list)
    for index in reversed(range(len(old))):
        waiting[old[index].source, old[index].target, likeness(old[index])].append(index)
    partners: dict[int, Edge] = {}
    unpaired: list[Edge] = []
    for edge in new:
        if alike := waiting.get((edge.source, edge.target, likeness(edge))):
            partners[alike.pop()] = edge
        else:
            unpaired.append(edge)
    pairs = [(old[index], edge) for index, edge in partners.items()]
    return pairs, [edge for index, edge in enumerate(old) if index not in partners], unpaired
