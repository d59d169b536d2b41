"""The findings that exist only between two revisions."""

from collections.abc import Iterator

from ..compare.renames import Moves
from ..graph.cycles import Pair
from ..graph.matrix import Edges
from ..repository import paths
from ..repository.samples import is_sample
from ..snapshot import Snapshot
from .check import Finding


def owner_changes(before: Snapshot, after: Snapshot, moves: Moves, edges: Edges) -> Iterator[Finding]:
    """Once for each change of hands: not again for the paths under it that follow suit."""
    origins = {new: old for old, new in moves.items()}
    handovers: dict[str, tuple[str, str]] = {}
    nodes = {boundary.id for boundary in after.graph.boundaries}.union(*edges)
    for node in sorted(nodes, key=lambda node: (node != paths.ROOT, node)):
        if (origin := origins.get(node, node)) not in before.tree:
            continue
        old, new = before.declared.owners(origin), after.declared.owners(node)
        was, now = (", ".join(sorted({owner.name for owner in owners})) or "nobody" for owners in (old, new))
        inherited = next((handovers[above] for above in paths.lineage(node) if above in handovers), None)
        handovers[node] = was, now
        if was.casefold() != now.casefold() and (was, now) != inherited:
            where = (new or old)[0].provenance
            message = f"The owner of {node} changed from {was} to {now}. Make sure that those concerned know."
            yield Finding("ACC032", "info", where.source, where.line if new else None, node, message, where)


def unrecorded_edges(before: Snapshot, after: Snapshot, old: Edges, new: Edges, files: set[str]) -> Iterator[Finding]:
    """Edges that the code gained or lost under a contract that stayed as it was."""
    reported: set[Pair] = set()
    for verb, edges, others, other in (("now imports", new, old, before), ("no longer imports", old, new, after)):
        imported = {(each.source, each.target) for each in other.code.imports if not each.test}
        for pair, edge in edges.items():
            imports = [each for each in edge.imports if not each.test]
            if not imports or (pair in others and any(not each.test for each in others[pair].imports)):
                continue
            # An edge can also come or go because a boundary did, with the code as it was.
            if any((each.source, each.target) in imported for each in imports):
                continue
            contract = next(iter(after.declared.governing(edge.source)), None)
            foreseen = edges is new and edge.status == "backed"
            if not contract or contract.path in files or is_sample(contract.path) or foreseen:
                continue
            if (contract.path, edge.target) not in reported:
                reported.add((contract.path, edge.target))
                message = f"{edge.source} {verb} {edge.target}, but this contract did not change. Check that it holds."
                where = imports[0].provenance
                yield Finding("ACC073", "info", contract.path, contract.list_line, edge.target, message, where)
