"""The findings about contracts that take more than one contract's text."""

from collections.abc import Iterator

from ..declared.model import Contract, Mention
from ..documents.citations import find_citations
from ..graph.citations import CitationChecker
from ..graph.graph import Graph
from ..provenance import Provenance
from ..repository import paths
from ..repository.samples import is_sample
from ..repository.source import Source
from .check import Finding

CHAIN_LIMIT = 32 * 1024
"""Codex's default `project_doc_max_bytes`."""


def graph_findings(source: Source, graph: Graph) -> Iterator[Finding]:
    contracts = [contract for contract in graph.declared.contracts.values() if not is_sample(contract.path)]
    yield from _rival_claims(graph, contracts)
    yield from _unowned(graph, contracts)
    yield from _long_chains(graph, contracts)
    yield from _broken_citations(CitationChecker(source, graph), graph, contracts)


def _rival_claims(graph: Graph, contracts: list[Contract]) -> Iterator[Finding]:
    first_claims: dict[str, Mention] = {}
    for contract in contracts:
        for claim in contract.owns:
            rival = first_claims.setdefault(claim.target, claim).provenance
            resident = graph.declared.contracts.get(claim.target)
            if rival.source == contract.path and resident and resident.owners and contract.owners:
                agree = {owner.name for owner in resident.owners} & {owner.name for owner in contract.owners}
                rival = rival if agree else resident.owners[0].provenance
            if rival.source != contract.path:
                message = f"{claim.target} is claimed here and by {rival.place}. Keep one of the two claims."
                where = (contract.path, claim.provenance.line, claim.target)
                yield Finding("ACC030", "error", *where, message, claim.provenance, (rival,))


def _unowned(graph: Graph, contracts: list[Contract]) -> Iterator[Finding]:
    declared = graph.declared
    if not declared.codeowners and not any(contract.owners for contract in contracts):
        return
    claimed = {claim.target for contract in contracts for claim in contract.owns}
    for contract in contracts:
        for declaration in contract.declarations:
            target, said = declaration.target, declaration.provenance
            if not declared.owners(target) and claimed.isdisjoint(paths.lineage(target)):
                message = f"The dependency {target} has no owner. Add `Owner:` to its contract, or a CODEOWNERS rule."
                yield Finding("ACC031", "info", contract.path, said.line, target, message, said)


def _long_chains(graph: Graph, contracts: list[Contract]) -> Iterator[Finding]:
    texts = graph.declared.texts
    # Counted with LF line ends, so that a checkout on Windows gives the same finding.
    sizes = {path: len(text.replace("\r\n", "\n").encode()) for path, text in texts.items()}
    for contract in contracts:
        chain = graph.declared.governing(contract.directory)
        total = sum(sizes[each.path] for each in chain)
        if total - sizes[contract.path] <= CHAIN_LIMIT < total:
            message = (
                f"The contracts from the root to here hold {total:,} bytes, and Codex by default reads only the first "
                f"{CHAIN_LIMIT:,}. Shorten them, or move detail into linked files."
            )
            evidence = tuple(Provenance("declared", each.path, None, f"{sizes[each.path]:,} bytes") for each in chain)
            yield Finding("DM002", "info", contract.path, None, None, message, evidence[0], evidence)


def _broken_citations(citations: CitationChecker, graph: Graph, contracts: list[Contract]) -> Iterator[Finding]:
    for contract in contracts:
        seen: set[str] = set()
        for citation in find_citations(graph.declared.texts[contract.path]):
            check = citations.check(citation, contract.directory)
            if check.verdict == "fail" and citation.tag not in seen:
                seen.add(citation.tag)
                message = f"{citation.tag} does not resolve: {check.reason}. Correct the citation, or remove the claim."
                provenance = Provenance("declared", contract.path, citation.line, citation.tag)
                subject = f"{contract.path}:{citation.tag}"
                yield Finding(
                    "DM001", "error", contract.path, citation.line, check.target, message, provenance, subject=subject
                )
