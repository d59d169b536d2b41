"""The JSON forms that several commands share. Programs rely on every key."""

from collections.abc import Iterable
from typing import Any

from ..core.model import Ban, Edge, Finding, Import, Provenance, Unknown
from ..core.snapshot import Snapshot

Json = dict[str, Any]

SCHEMA_VERSION = 1


def envelope(command: str, snapshot: Snapshot, result: Json, unknowns: Iterable[Unknown] = ()) -> Json:
    basis = snapshot.basis
    return {
        "schema_version": SCHEMA_VERSION,
        "command": command,
        "basis": {"commit": basis.commit, "branch": basis.branch, "uncommitted": basis.uncommitted},
        "result": result,
        "unknowns": [unknown._asdict() for unknown in (*snapshot.code.unknowns, *unknowns)],
    }


def provenance_json(provenance: Provenance) -> Json:
    return {"kind": provenance.kind, "source": provenance.source, "line": provenance.line, "detail": provenance.detail}


def import_json(each: Import) -> Json:
    return {"from": each.source, "to": each.target, "line": each.line, "kind": each.kind, "test": each.test}


def edge_json(edge: Edge) -> Json:
    return {
        "from": edge.source,
        "to": edge.target,
        "kind": "dependency",
        "status": edge.status,
        "code_backed": edge.code_backed,
        "imports": len(edge.imports),
        "condition": edge.condition,
        "provenance": provenance_json(edge.provenance),
    }


def ban_json(ban: Ban) -> Json:
    return {"from": ban.source, "to": ban.target, "provenance": provenance_json(ban.provenance)}


def finding_json(finding: Finding) -> Json:
    return {
        "id": finding.id,
        "code": finding.code,
        "severity": finding.severity,
        "path": finding.path,
        "line": finding.line,
        "target": finding.target,
        "message": finding.message,
        "provenance": provenance_json(finding.provenance),
    }
