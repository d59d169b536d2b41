"""The nodes, edges and bans of the whole repository, around a path, or among a directory's children."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..graph.edges import AnyEdge, Edge, sort_edges, without_relations
from ..graph.graph import Graph
from ..graph.selection import among_children, depends_on, fork, used_by
from ..provenance import Provenance
from ..repository import paths
from ..rules.rule import Ban
from ..snapshot import Snapshot
from .diagrams import DIAGRAMS


@dataclass(frozen=True)
class GraphRequest:
    path: str | None = None
    """None asks for the edges between all the boundaries."""
    scope: Literal["around", "inside"] | None = None
    """The default is `inside` for a diagram of a path, and else `around`. If a scope has no edge, the other is used."""
    diagram: str | None = None
    """A key of `DIAGRAMS`."""


class GraphNode(NamedTuple):
    id: str
    name: str
    kind: Literal["boundary", "note", "file", "directory", "external"]
    provenance: Provenance
    has_contract: bool
    owners: Sequence[str]
    deliverable: str | None
    is_only_owned: bool
    """Whether it is here only because a contract says that it owns it."""


class GraphEdge(NamedTuple):
    edge: AnyEdge
    kind: Literal["dependency", "ownership"]


@dataclass(frozen=True)
class GraphAnswer:
    nodes: Mapping[str, GraphNode]
    """The nodes by id, in that order."""
    by_source: Mapping[str, Sequence[AnyEdge]]
    """Every dependency, banned or not."""
    allowed: Sequence[GraphEdge]
    """The dependencies that break no rule, and what the contracts own, in the order of their ends."""
    violations: Sequence[AnyEdge]
    bans: Sequence[Ban]
    diagram: str | None

    @property
    def node_count(self) -> int:
        return sum(not node.is_only_owned for node in self.nodes.values())

    @property
    def edge_count(self) -> int:
        return sum(map(len, self.by_source.values()))


def ask_graph(snapshot: Snapshot, request: GraphRequest) -> GraphAnswer:
    path = request.path
    is_inside = request.scope == "inside" if request.scope else bool(request.diagram and path)
    edges = _scoped_edges(snapshot.graph, path, is_inside)
    ids = {end for edge in edges for end in (edge.source, edge.target)}
    ids |= {path} if path else {boundary.id for boundary in snapshot.graph.boundaries}
    owned = [
        Edge(contract.directory, named.target, "unverifiable", named.provenance)
        for contract in snapshot.declared.contracts.values()
        if contract.directory in ids
        for named in contract.owns
    ]
    allowed = [GraphEdge(edge, "dependency") for edge in edges if edge.mark != "banned"]
    allowed += [GraphEdge(edge, "ownership") for edge in owned]
    by_source: dict[str, list[AnyEdge]] = {}
    for edge in sorted(edges, key=lambda edge: edge.source):
        by_source.setdefault(edge.source, []).append(edge)
    outside = {edge.target: edge.provenance for edge in reversed(edges) if edge.is_external}
    bans = (ban for ban in snapshot.rules.bans if not path or ban.sources.covers(path) or paths.holds(path, ban.source))
    return GraphAnswer(
        {id: _node(snapshot, id, outside, id not in ids) for id in sorted(ids | {edge.target for edge in owned})},
        by_source,
        sorted(allowed, key=lambda row: (row.edge.source, row.edge.target, row.kind)),
        [edge for edge in edges if edge.mark == "banned"],
        sorted(bans, key=lambda ban: (ban.source, ban.target)),
        DIAGRAMS[request.diagram](sorted(ids), edges) if request.diagram else None,
    )


def _scoped_edges(graph: Graph, path: str | None, is_inside: bool) -> list[AnyEdge]:
    def around() -> list[AnyEdge]:
        if path is None:
            return sort_edges([*graph.edges, *graph.relations])
        return [*depends_on(graph, path), *used_by(graph, path)]

    def inside() -> list[AnyEdge]:
        return among_children(graph, fork(graph, path or paths.ROOT))

    if is_inside:
        return inside() or around()
    edges = around()
    # One note must not hide the code's structure.
    if edges and not without_relations(edges):
        return [*without_relations(inside()), *edges]
    return edges or inside()


def _node(snapshot: Snapshot, id: str, outside: Mapping[str, Provenance], is_only_owned: bool) -> GraphNode:
    declared = snapshot.declared
    if boundary := snapshot.graph.boundaries.get(id):
        kind, name, origin = "boundary", boundary.name, boundary.provenance
    elif note := declared.notes.get(id):
        kind, name, origin = "note", note.title, note.provenance
    elif id in snapshot.tree:
        kind = "file" if id in snapshot.tree.files else "directory"
        name, origin = paths.name(id), Provenance("discovered", id, None, kind)
    else:
        kind, name, origin = "external", id, outside[id]
    owners = [owner.name for owner in declared.owners(id) if kind != "external"]
    deliverable = declared.deliverables[id].id if id in declared.deliverables else None
    return GraphNode(id, name, kind, origin, bool(declared.contracts_in(id)), owners, deliverable, is_only_owned)
