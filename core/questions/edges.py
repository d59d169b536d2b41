"""What a path depends on and what uses it or, where little does, how its own parts depend on each other."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..declared.model import Relation
from ..graph.edges import AnyEdge, Edge, EdgeStatus, sort_edges, urgency
from ..graph.graph import Graph
from ..graph.main_parts import main_parts
from ..graph.selection import among_children, among_parts, depends_on, fork, used_by
from ..repository import paths
from ..snapshot import Snapshot

__all__ = ["AnyEdge", "Edge", "EdgeStatus", "EdgesAnswer", "EdgesRequest", "Relation", "UsedPart", "ask_edges"]


@dataclass(frozen=True)
class EdgesRequest:
    path: str


class EdgeGroup(NamedTuple):
    title: str
    edges: Sequence[AnyEdge]


class UsedPart(NamedTuple):
    path: str
    edges: Sequence[AnyEdge]
    """The edges that end at it."""

    @property
    def users(self) -> int:
        return len({edge.source for edge in self.edges})

    @property
    def is_imported(self) -> bool:
        return any(edge.imports for edge in self.edges)

    @property
    def heaviest_first(self) -> list[AnyEdge]:
        return sorted(self.edges, key=lambda edge: -len(edge.imports))


class InnerEdges(NamedTuple):
    directory: str
    """The one asked for, or the first below it where the structure forks."""
    groups: Sequence[EdgeGroup]
    """The edges between its children and those between deeper boundaries, the longer list first. None is empty."""
    most_used: Sequence[UsedPart]


@dataclass(frozen=True)
class EdgesAnswer:
    """Each list of edges has the most urgent first."""

    depends_on: Sequence[AnyEdge]
    used_by: Sequence[AnyEdge]
    has_code: bool
    inside: InnerEdges | None
    """Given for a directory that depends on nothing, and that at most tests and declarations reach."""


def ask_edges(snapshot: Snapshot, request: EdgesRequest) -> EdgesAnswer:
    graph, path = snapshot.graph, request.path
    outgoing, incoming = depends_on(graph, path), used_by(graph, path)
    is_linked = outgoing or any(edge.imports and edge.mark != "tests" for edge in incoming)
    return EdgesAnswer(
        sorted(outgoing, key=lambda edge: (urgency(edge), edge.target)),
        _by_urgency_and_source(incoming),
        any(file in graph.code.files for file in graph.tree.files_under(path)),
        None if is_linked or path in graph.tree.files else _inside(graph, path),
    )


def _inside(graph: Graph, path: str) -> InnerEdges | None:
    """Return the edges among a directory's main parts or, if there are none, among its children."""
    parts = main_parts(graph, path)
    directory, title, children = parts.directory, "Between its main parts", among_parts(graph, path, parts.part_of)
    if not children:
        directory, title = fork(graph, path), "Between its children"
        children = among_children(graph, directory)
    shown = {(edge.source, edge.target) for edge in children}
    deeper = [
        edge
        for edge in sort_edges([*graph.edges, *graph.relations])
        if paths.holds(path, edge.source) and paths.holds(path, edge.target)
        if edge.mark != "discovered" or (parts.part_of(edge.source) and parts.part_of(edge.target))
        if (edge.source, edge.target) not in shown and edge.mark != "tests"
    ]
    titled = {"Between boundaries": deeper, title: children}
    groups = [EdgeGroup(title, _by_urgency_and_source(edges)) for title, edges in titled.items() if edges]
    groups.sort(key=lambda group: -len(group.edges))
    return InnerEdges(directory, groups, _most_used(max(children, deeper, key=len))) if groups else None


def _by_urgency_and_source(edges: Iterable[AnyEdge]) -> list[AnyEdge]:
    return sorted(edges, key=lambda edge: (urgency(edge), edge.source))


def _most_used(edges: Iterable[AnyEdge]) -> list[UsedPart]:
    by_target: dict[str, list[AnyEdge]] = defaultdict(list)
    for edge in edges:
        by_target[edge.target].append(edge)
    parts = (UsedPart(target, incoming) for target, incoming in by_target.items())
    return sorted(parts, key=lambda part: (-len(part.edges), part.path))
