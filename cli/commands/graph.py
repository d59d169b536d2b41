from collections.abc import Iterator
from typing import Literal

import click
from rich.text import Text

from ...core.questions.diagrams import DIAGRAMS
from ...core.questions.edges import AnyEdge, Relation
from ...core.questions.graph import GraphAnswer, GraphNode, GraphRequest, ask_graph
from ...core.text import count
from ..call import Call, headless
from ..forms import Json, ban_json, edge_json, provenance_json
from ..terminal import columns, mark, text


@headless
@click.argument("path", required=False)
@click.option("--format", "diagram", type=click.Choice(list(DIAGRAMS)), help="Print a diagram.")
@click.option(
    "--scope",
    type=click.Choice(["around", "inside"]),
    help="PATH's own edges, or those among its children. Default: inside for a diagram, else around.",
)
def command(call: Call, path: str | None, diagram: str | None, scope: Literal["around", "inside"] | None) -> None:
    """Show the boundaries and their edges, or those of PATH."""
    answer = ask_graph(call.snapshot, GraphRequest(call.path(path) if path else None, scope, diagram))
    call.answer(lambda: result(answer), lambda: answer.diagram or plain(answer))


def result(answer: GraphAnswer) -> Json:
    return {
        "nodes": [_node_json(node) for node in answer.nodes.values()],
        "edges": [edge_json(edge) | {"kind": kind} for edge, kind in answer.allowed],
        "violations": [edge_json(edge) for edge in answer.violations],
        "bans": [ban_json(ban) for ban in answer.bans],
    } | ({"diagram": answer.diagram} if answer.diagram else {})


def _node_json(node: GraphNode) -> Json:
    return {
        "id": node.id,
        "name": node.name,
        "type": node.kind,
        "has_local_contract": node.has_contract,
        "owners": node.owners,
        "provenance": provenance_json(node.provenance),
    } | ({} if node.deliverable is None else {"deliverable": node.deliverable})


def plain(answer: GraphAnswer) -> Iterator[Text]:
    rows = iter(columns([_row(edge) for edges in answer.by_source.values() for edge in edges]))
    for source, edges in answer.by_source.items():
        owners = ", ".join(answer.nodes[source].owners)
        yield text(source, "bold").append(text(f"  {owners}" if owners else "", "dim"))
        yield from (next(rows) for _ in edges)
    if answer.edge_count:
        yield text(f"{count(answer.node_count, 'node')}, {count(answer.edge_count, 'edge')}.")
    else:
        yield text("No edges: nothing here imports or declares another part of the repository.")


def _row(edge: AnyEdge) -> list[Text | str]:
    target, place = f"→ {edge.target}", edge.provenance.place
    if isinstance(edge, Relation):
        said = f"{place}  {edge.condition}" if edge.condition else place
        return [target, mark(edge.mark).append(f" {edge.kind}"), edge.severity, text(said, "dim")]
    return [target, mark(edge.status), count(len(edge.imports), "import") if edge.imports else "", text(place, "dim")]
