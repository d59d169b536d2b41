"""The verdicts on bans."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..code.model import Import
from ..declared.model import Ban
from ..graph.edges import describe_imports
from ..repository import paths
from ..snapshot import Snapshot
from ..text import count
from .findings import FindingIndex
from .statement import CheckedStatement


def check_rules(snapshot: Snapshot, findings: FindingIndex) -> Iterator[CheckedStatement]:
    graph, contracts = snapshot.graph, snapshot.declared.own_contracts
    banned = [imported for imported, verdict in graph.verdicts if verdict.ban]
    for ban in (*(ban for contract in contracts for ban in contract.bans), *snapshot.declared.config_bans):
        breaking = [imported for imported in banned if ban.forbids(imported.source, imported.target)]
        yield _ban(snapshot, ban, breaking, findings)
    for doubted in (ban for contract in contracts for ban in contract.unconfirmed_bans):
        text = Ban(doubted.source, doubted.target, doubted.provenance).sentence
        breaking = graph.breaking_imports(doubted)
        reason = f"It is not enforced: {doubted.doubt}"
        reason += f". If it were, {describe_imports(breaking)} would break it" if breaking else ""
        evidence = tuple(imported.provenance for imported in breaking)
        yield CheckedStatement(doubted.provenance, "rule", text, "unchecked", reason, evidence)


def _ban(snapshot: Snapshot, ban: Ban, breaking: Sequence[Import], findings: FindingIndex) -> CheckedStatement:
    checked = partial(CheckedStatement, ban.provenance, "rule", ban.sentence)
    if breaking:
        evidence = tuple(imported.provenance for imported in breaking)
        return checked(
            "broken", f"It is broken by {describe_imports(breaking)}", evidence, findings.of_imports(breaking)
        )
    if frozenset[str]() in (ban.sources, ban.targets):
        return checked("unchecked", f"{ban.target if ban.sources != frozenset() else ban.source} matches nothing")
    tree, bound = snapshot.tree, (ban.source,) if ban.sources is None else ban.sources
    if any(map(tree.is_partly_absent, bound)):
        return checked("unchecked", f"{paths.describe(ban.source)} is not checked out in full")
    files = {file for path in bound for file in tree.files_under(path) if file in snapshot.code.files}
    if not files:
        return checked("unchecked", f"{paths.describe(ban.source)} holds no code that driftmap can analyse")
    return checked("holds", f"No import in {count(len(files), 'source file')} breaks it")
