"""SARIF 2.1.0, for code scanning."""

import json
from collections.abc import Sequence
from urllib.parse import quote

from ...core.checks.check import Finding
from ...core.snapshot import Snapshot
from ...core.text import printable
from ..forms import Json

_LEVELS = {"error": "error", "warning": "warning", "info": "note"}
_RELATED = 20
# In a SARIF message, square brackets make a link and braces a placeholder.
_LITERAL = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def sarif(_snapshot: Snapshot, findings: Sequence[Finding]) -> str:
    from importlib.metadata import version

    checks = sorted({finding.check for finding in findings}, key=lambda check: check.code)
    rules = [{"id": check.code, "shortDescription": {"text": check.title}} for check in checks]
    run = {
        "tool": {"driver": {"name": "driftmap", "version": version("driftmap"), "rules": rules}},
        "results": [_result(finding, checks.index(finding.check)) for finding in findings],
    }
    log = {"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run]}
    return json.dumps(log, indent=2, sort_keys=True) + "\n"


def _result(finding: Finding, rule_index: int) -> Json:
    others = [place for place in finding.evidence if (place.source, place.line) != (finding.path, finding.line)]
    return {
        "ruleId": finding.code,
        "ruleIndex": rule_index,
        "level": _LEVELS[finding.severity],
        "message": _message(finding.message),
        "locations": [_location(finding.path, finding.line)],
        "relatedLocations": [
            _location(place.source, place.line) | {"id": number, "message": _message(place.detail or place.kind)}
            for number, place in enumerate(others[:_RELATED], 1)
        ],
        "partialFingerprints": {"driftmap/v1": finding.id},
    }


def _message(text: str) -> Json:
    return {"text": printable(text).translate(_LITERAL)}


def _location(path: str, line: int | None) -> Json:
    artifact = {"uri": quote(path, errors="surrogateescape"), "uriBaseId": "%SRCROOT%"}
    # Code scanning shows only results that have a line.
    return {"physicalLocation": {"artifactLocation": artifact, "region": {"startLine": line or 1}}}
