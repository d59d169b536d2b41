"""`rule`: a sentence reads like a ban, but leaves a doubt."""

from collections.abc import Iterator

from ..checks.evidence import discovered_at, imports_point
from ..checks.fixes import AppendLine, Meaning
from ..checks.suggestion import Point, Suggestion, Urgency, Weight
from ..declared.contracts.contract import Contract
from ..declared.model import RULE, UnconfirmedBan
from ..documents.writing import code_span
from ..repository.tree import Tree
from ..snapshot import Snapshot


def suggest_bans(snapshot: Snapshot) -> Iterator[Suggestion]:
    for contract in snapshot.declared.contracts.values():
        for ban in contract.unconfirmed_bans:
            if not (snapshot.graph.is_banned(ban.source, ban.target) or _holds_only_tests(snapshot, ban.source)):
                yield _offer(snapshot, contract, ban)


def _holds_only_tests(snapshot: Snapshot, path: str) -> bool:
    """Tests are exempt from bans, so a ban on them would bind nothing."""
    imports = snapshot.code.imports_from(path)
    return bool(imports) and all(found.test and snapshot.code.is_test(found.source) for found in imports)


def _offer(snapshot: Snapshot, contract: Contract, ban: UnconfirmedBan) -> Suggestion:
    case_for = [Point("The contract says something like it, which is not enforced", ban.provenance)]
    case_against = [Point(ban.doubt[:1].upper() + ban.doubt[1:], ban.provenance)]
    if breaking := snapshot.graph.breaking_imports(ban):
        case_against.insert(0, imports_point(breaking, " would break it"))
    else:
        case_for.append(Point("No import breaks it today", discovered_at(ban.source, "keeps the rule")))
    return Suggestion(
        kind=RULE,
        verb="ban",
        path=contract.path,
        target=ban.target,
        description=f"Enforce that {ban.source} must not import {ban.target}",
        case_for=tuple(case_for),
        case_against=tuple(case_against),
        weight=Weight(Urgency.INFO, 0 if breaking else 1),
        edit=AppendLine(tuple(_wordings(snapshot.tree, contract, ban)), Meaning("ban", ban.target, ban.source)),
        subject=ban.source,
    )


def _wordings(tree: Tree, contract: Contract, ban: UnconfirmedBan) -> Iterator[str]:
    """Yield the ban in words so plain that it is enforced. A leading slash settles a path that could mean another."""
    for prefix in ("", "/"):
        source, target = (
            code_span(prefix + path + "/" * (path in tree.directories)) for path in (ban.source, ban.target)
        )
        yield f"{'This directory' if ban.source == contract.directory else source} must not import {target}."
