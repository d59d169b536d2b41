"""`rule`: a sentence reads like a ban, but is too unclear to enforce."""

from collections.abc import Iterator

from ..checks.evidence import imports_point, place
from ..checks.suggestion import UNSAID, Point, Suggestion, Weight
from ..declared.model import Ban, UnconfirmedBan
from ..edits.meaning import breaking_imports, is_banned
from ..edits.operations import Forbid
from ..repository.history import History
from ..snapshot import Snapshot


def suggest_bans(snapshot: Snapshot, _history: History) -> Iterator[Suggestion]:
    for contract in snapshot.declared.contracts.values():
        for rule in contract.unconfirmed_bans:
            if not is_banned(snapshot, rule.source, rule.target):
                yield _offer(snapshot, contract.path, rule)


def _offer(snapshot: Snapshot, path: str, rule: UnconfirmedBan) -> Suggestion:
    case_for = [Point("The contract says something like it, which is not enforced", rule.provenance)]
    case_against = [Point(rule.doubt[:1].upper() + rule.doubt[1:], rule.provenance)]
    if breaking := breaking_imports(snapshot, Ban(rule.source, rule.target, rule.provenance)):
        case_against.insert(0, imports_point(breaking, " would break it"))
    else:
        case_for.append(Point("No import breaks it today", place(rule.source, "keeps the rule")))
    return Suggestion(
        "rule",
        path,
        rule.target,
        f"Enforce that {rule.source} must not import {rule.target}",
        tuple(case_for),
        tuple(case_against),
        Weight(UNSAID, 0 if breaking else 1),
        Forbid(rule.source, rule.target),
        subject=rule.source,
    )
