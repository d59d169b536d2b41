"""How a person's decisions bear on findings, and the decisions that a person can make."""

from dataclasses import replace

from ..provenance import Provenance
from ..text import count
from .check import Finding
from .decisions import Decision, Decisions
from .suggestion import Suggestion


def acceptance(finding: Finding, reason: str = "") -> Decision:
    files = tuple(sorted({offender.source for offender in finding.offenders}))
    return Decision(finding.id, "accepted", finding.code, finding.path, finding.target, reason.strip(), files)


def rejection(suggestion: Suggestion, reason: str = "") -> Decision:
    return Decision(suggestion.id, "rejected", suggestion.kind, suggestion.path, suggestion.target, reason.strip())


def is_accepted(finding: Finding, decisions: Decisions) -> bool:
    decision = decisions.by_id.get(finding.id)
    return decision is not None and decision.decision == "accepted" and not _new_offenders(finding, decision)


def without_accepted_part(finding: Finding, decisions: Decisions) -> Finding:
    """Point a finding that was accepted for some files at the files that it was not accepted for."""
    decision = decisions.by_id.get(finding.id)
    new = _new_offenders(finding, decision) if decision else ()
    if not new or len(new) == len(finding.offenders):
        return finding
    files = count(len({offender.source for offender in new}), "file")
    message = f"{finding.message} It was accepted before {files} more broke it."
    return replace(finding.pointed_at(new[0]), offenders=new, message=message)


def _new_offenders(finding: Finding, decision: Decision) -> tuple[Provenance, ...]:
    accepted = set(decision.files)
    return tuple(offender for offender in finding.offenders if offender.source not in accepted)
