"""`rule`: a sentence reads like a ban, but is too unclear to enforce."""

from collections.abc import Iterator
from dataclasses import replace

from ..edits.operations import Forbid
from ..model import Ban, UnclearRule
from ..snapshot import Snapshot
from .evidence import imports_point, place
from .history import History
from .suggestion import UNSAID, Point, Suggestion, Weight


def unclear_rules(snapshot: Snapshot, _history: History) -> Iterator[Suggestion]:
    for contract in snapshot.declared.contracts.values():
        for rule in contract.unclear_rules:
            if not any(ban.forbids(rule.source, rule.target) for ban in snapshot.declared.bans):
                yield _offer(snapshot, contract.path, rule)


def _offer(snapshot: Snapshot, path: str, rule: UnclearRule) -> Suggestion:
    ban = Ban(rule.source, rule.target, rule.provenance)
    imports = snapshot.code.imports_from(rule.source)
    breaking = [each for each in imports if not each.test and ban.forbids(each.source, each.target)]
    said = Point("The contract says something like it, which is not enforced", rule.provenance)
    doubt = Point(rule.doubt[:1].upper() + rule.doubt[1:], rule.provenance)
    offer = Suggestion(
        "rule",
        path,
        rule.target,
        f"Enforce that {rule.source} must not import {rule.target}",
        (said, Point("No import breaks it today", place(rule.source, "keeps the rule"))),
        (doubt,),
        Weight(UNSAID, 1),
        Forbid(rule.source, rule.target),
        subject=rule.source,
    )
    if not breaking:
        return offer
    return replace(
        offer,
        case_for=(said,),
        case_against=(imports_point(breaking, " would break it"), doubt),
        weight=Weight(UNSAID),
        why_paste_only="the code breaks this ban, so writing it would make `check` fail",
    )
