"""The findings that come from setting the contracts beside the code, and from what the scan could not read."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from ..code.model import Import
from ..declared.model import is_pointer
from ..graph.blind_spots import blind_spot
from ..graph.cycles import strong_components
from ..graph.edges import Edge
from ..graph.graph import Graph
from ..provenance import Provenance
from ..repository import paths
from ..repository.samples import is_sample
from ..text import count
from .check import Finding

DriftGroup = Literal["violations", "behind", "ahead", "problems", "notes"]

GROUP_TITLES: dict[DriftGroup, str] = {
    "violations": "Violations",
    "behind": "Docs behind code",
    "ahead": "Docs ahead of code",
    "problems": "Other problems",
    "notes": "Notes",
}
_GROUPS: dict[str, DriftGroup] = {
    "ACC024": "violations",
    "ACC021": "violations",
    "ACC022": "behind",
    "ACC020": "ahead",
    "ACC010": "ahead",
    "ACC070": "ahead",
}


def group_of(finding: Finding) -> DriftGroup:
    return "notes" if finding.severity == "info" else _GROUPS.get(finding.code, "problems")


def drift_findings(graph: Graph) -> Iterator[Finding]:
    yield from map(_violation, graph.violations)
    contracts = {contract.path for contract in graph.declared.contracts.values() if not is_sample(contract.path)}
    for edge in graph.declared_edges:
        # An edge into a contract's own directory is never drift.
        if (
            edge.status != "backed"
            and edge.provenance.source in contracts
            and not paths.holds(edge.source, edge.target)
        ):
            yield _unbacked(graph, edge)
    yield from _behind(graph)
    yield from _import_cycles(graph)
    yield from _relation_cycles(graph)
    yield from _unseen(graph)


def undeclared_imports(graph: Graph) -> dict[str, dict[str, list[Import]]]:
    """By contract directory, then target: the imports, tests aside, that leave a contract uncovered."""
    found: dict[str, dict[str, list[Import]]] = defaultdict(lambda: defaultdict(list))
    for each, verdict in graph.verdicts:
        if verdict.contract and not verdict.declaration and not is_sample(verdict.contract.path):
            directory = verdict.contract.directory
            found[directory][graph.boundaries.far_end(directory, each.target)].append(each)
    return found


def tally(imports: Sequence[Import]) -> str:
    return f"{count(len(imports), 'import')} in {count(len({each.source for each in imports}), 'file')}"


def _evidence(imports: Sequence[Import]) -> tuple[Provenance, ...]:
    return tuple(each.provenance for each in imports)


def _violation(edge: Edge) -> Finding:
    first, rule = edge.imports[0], edge.rule or edge.provenance
    message = (
        f"{edge.source} imports {edge.target} ({tally(edge.imports)}), which {rule.place} bans. "
        "Remove the import, or lift the ban."
    )
    subject = f"{rule.source}:{edge.source}"
    evidence = (rule, *_evidence(edge.imports))
    return Finding(
        "ACC024", "error", first.source, first.line, edge.target, message, first.provenance, evidence, subject
    )


def _unbacked(graph: Graph, edge: Edge) -> Finding:
    said = f"{edge.source} declares a dependency on {edge.target}"
    where = (edge.provenance.source, edge.provenance.line, edge.target)
    if edge.status == "reversed":
        reverse = graph.reverse_imports(edge.source, edge.target)
        message = f"{said}, but the imports run the other way ({tally(reverse)}). Correct the contract or the code."
        return Finding("ACC021", "error", *where, message, edge.provenance, _evidence(reverse))
    if edge.status == "unbacked":
        message = f"{said}, but imports nothing from it. Remove the declaration if it no longer holds."
        return Finding("ACC020", "warning", *where, message, edge.provenance)
    why = blind_spot(graph.tree, graph.code, edge.source, edge.target)
    message = f"{said}, which imports cannot show: {why}. Check it by hand."
    return Finding("ACC013", "info", *where, message, edge.provenance)


def _behind(graph: Graph) -> Iterator[Finding]:
    for directory, targets in undeclared_imports(graph).items():
        contract = graph.declared.contracts[directory]
        if contract.list_line is None:
            firsts = [imports[0] for _, imports in sorted(targets.items())]
            message = (
                f"Dependencies are not declared yet: {directory} imports {_some(sorted(targets))}. "
                "`driftmap discover` drafts the list."
            )
            yield Finding("ACC005", "info", contract.path, None, None, message, firsts[0].provenance, _evidence(firsts))
            continue
        for target, imports in targets.items():
            message = f"{directory} imports {target} ({tally(imports)}), but its dependency list leaves it out. Add it."
            yield Finding(
                "ACC022",
                "warning",
                contract.path,
                contract.list_line,
                target,
                message,
                imports[0].provenance,
                _evidence(imports),
            )


def _import_cycles(graph: Graph) -> Iterator[Finding]:
    inside = graph.boundaries
    edges = [
        edge
        for edge in graph.edges
        if edge.source in inside and edge.target in inside and not is_sample(edge.provenance.source)
        if edge.status != "tests" and not edge.relation and not paths.holds(edge.source, edge.target)
    ]
    return _cycles(edges, "The map shows what would break it.")


def _relation_cycles(graph: Graph) -> Iterator[Finding]:
    edges = [edge for edge in graph.relation_edges if not is_pointer(edge.relation)]
    yield from _cycles(edges, "Check that one of them can come first.")
    for source, edge in {edge.source: edge for edge in edges if edge.source == edge.target}.items():
        said, message = edge.provenance, f"{source} needs itself. Check the need's `from`."
        yield Finding("ACC014", "info", said.source, said.line, source, message, said)


def _cycles(edges: Sequence[Edge], advice: str) -> Iterator[Finding]:
    if {edge.source for edge in edges}.isdisjoint(edge.target for edge in edges):
        return
    onward: dict[str, list[Edge]] = defaultdict(list)
    for edge in edges:
        onward[edge.source].append(edge)
    for members in strong_components({source: [edge.target for edge in out] for source, out in onward.items()}):
        links = [edge for source in sorted(members) for edge in onward[source] if source != edge.target in members]
        first, said = links[0], links[0].provenance
        message = f"{_some(sorted(members))} depend on each other in a cycle. {advice}"
        evidence = tuple(edge.provenance for edge in links)
        subject = f"{first.source} {first.relation}".rstrip()
        yield Finding("ACC014", "info", said.source, said.line, first.target, message, said, evidence, subject)


def _unseen(graph: Graph) -> Iterator[Finding]:
    for unknown in graph.code.unknowns:
        if unknown.kind == "no-analyzer":
            message = f"There is {unknown.detail}, so their imports are not in the graph. Declare those by hand."
            yield Finding(
                "ACC040",
                "info",
                unknown.path,
                None,
                None,
                message,
                unknown.provenance,
                subject=paths.extension(unknown.path),
            )
        elif unknown.kind == "unreadable-file" and not is_sample(unknown.path):
            message = f"This file was not analysed: {unknown.detail}. Mend it, or `ignore` it in the config."
            yield Finding("ACC041", "warning", unknown.path, None, None, message, unknown.provenance)


def _some(names: Sequence[str]) -> str:
    shown = [*names[:4], f"{len(names) - 4:,} more"] if len(names) > 5 else list(names)
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))
