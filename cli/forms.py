"""The JSON forms that several commands share. Programs rely on every key."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

from ..core.provenance import Provenance
from ..core.snapshot import Snapshot, Unknown

if TYPE_CHECKING:
    from ..core.questions.check import Finding
    from ..core.questions.dismiss import Decision
    from ..core.questions.edges import AnyEdge
    from ..core.questions.impact.answer import Ban
    from ..core.questions.last_review import ReviewStanding
    from ..core.questions.rules import Rule, RulesAnswer
    from ..core.questions.statements import Tally

Json = dict[str, Any]

SCHEMA_VERSION = 1
QUOTING_THE_PAST = ("diff", "touches")
"""These commands and tools answer from other commits, which may hold a password that has been removed since."""


class Written(list[str]):
    """A value that is already JSON text, in pieces, so that a long one is not copied again and again."""


def written(fields: Json) -> Written:
    """Write JSON as `json.dumps` does with sorted keys, except that a field may be `Written` already."""
    pieces = Written(["{"])
    for index, (key, value) in enumerate(sorted(fields.items())):
        pieces.append(f"{', ' if index else ''}{json.dumps(key)}: ")
        pieces += value if isinstance(value, Written) else [json.dumps(value, sort_keys=True)]
    pieces.append("}")
    return pieces


def envelope(command: str, snapshot: Snapshot, result: Json | Written, unknowns: Iterable[Unknown] = ()) -> Json:
    basis = snapshot.basis
    return {
        "schema_version": SCHEMA_VERSION,
        "command": command,
        "basis": {"commit": basis.commit, "branch": basis.branch, "uncommitted": basis.uncommitted},
        "result": result,
        "unknowns": [unknown._asdict() for unknown in (*snapshot.unknowns, *unknowns)],
    }


def provenance_json(provenance: Provenance) -> Json:
    return {"kind": provenance.kind, "source": provenance.source, "line": provenance.line, "detail": provenance.detail}


def rows_json(rows: Iterable[Any]) -> list[Json]:
    """Give every field of some named tuples, each of which has a provenance."""
    return [row._asdict() | {"provenance": provenance_json(row.provenance)} for row in rows]


def edge_json(edge: "AnyEdge") -> Json:
    from ..core.questions.edges import Relation

    shared = {
        "from": edge.source,
        "to": edge.target,
        "kind": "dependency",
        "condition": edge.condition,
        "provenance": provenance_json(edge.provenance),
    }
    if isinstance(edge, Relation):
        # Programs read a status from every edge, and no import can verify a relation.
        fixed = {"status": "unverifiable", "code_backed": False, "imports": 0}
        return shared | fixed | {"relation": edge.kind, "severity": edge.severity}
    return shared | {"status": edge.status, "code_backed": bool(edge.imports), "imports": len(edge.imports)}


def ban_json(ban: "Ban") -> Json:
    return {"from": ban.source, "to": ban.target, "provenance": provenance_json(ban.provenance)}


def rule_words_json(rule: "Rule") -> Json:
    from ..core.questions.rules import describe_reading

    return {
        "kind": rule.reading and rule.reading.kind,
        "text": rule.text,
        "reading": rule.reading and describe_reading(rule.reading),
        "provenance": provenance_json(rule.provenance),
    }


def finding_json(finding: "Finding") -> Json:
    return {
        "id": finding.id,
        "code": finding.code,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "target": finding.target,
        "message": finding.message,
        "provenance": provenance_json(finding.provenance),
        "broken_by": finding.broken_by and finding.broken_by.id,
        "breaking_commit": finding.broken_by and finding.broken_by._asdict(),
        "moved_to": finding.moved_to,
        "rule": finding.rule and finding.rule.id,
    }


def decision_json(decision: "Decision") -> Json:
    """Give a decision's fields, without the one that is derived from `files` and `imports`."""
    return {key: value for key, value in asdict(decision).items() if key != "whole_files"}


def tally_json(tally: "Tally") -> Json:
    return tally._asdict() | {"total": tally.total}


def standings_json(standings: "Iterable[ReviewStanding]") -> list[Json]:
    return [standing._asdict() for standing in standings]


def rule_counts_json(answer: "RulesAnswer") -> Json:
    return {status: len(members) for status, members in answer.by_status.items()} | {"total": len(answer.rules)}
