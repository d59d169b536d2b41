"""What every report of findings shares: their groups, their totals and the names of their codes."""

from collections.abc import Sequence

from ...core.checks.check import SEVERITIES, Finding, Severity
from ...core.checks.drift import GROUP_TITLES, DriftGroup, group_of
from ...core.snapshot import Snapshot
from ...core.text import count

MEANINGS = {
    "ACC001": "Contract is not UTF-8 text",
    "ACC005": "Dependencies are not declared yet",
    "ACC010": "Declared dependency is missing",
    "ACC011": "Declared dependency is outside the repository",
    "ACC013": "Declaration cannot be verified from imports",
    "ACC014": "Cycle between boundaries",
    "ACC020": "Docs ahead of code",
    "ACC021": "Declared one way, imported the other",
    "ACC022": "Docs behind code",
    "ACC024": "Import breaks a ban",
    "ACC030": "Two contracts claim one path",
    "ACC031": "Dependency has no owner",
    "ACC040": "No analyzer for a language",
    "ACC041": "File could not be analysed",
    "ACC060": "Declaration file is malformed",
    "ACC070": "Contract names a path that is gone",
    "DM001": "Citation does not resolve",
    "DM002": "Contracts exceed 32 KiB together",
    "DM003": "Relation or need has no target",
}
_NOUNS: dict[Severity, str] = {"error": "error", "warning": "warning", "info": "note"}


def meaning(code: str) -> str:
    return MEANINGS.get(code, code)


def grouped(findings: Sequence[Finding]) -> dict[DriftGroup, list[Finding]]:
    """Every group, the most urgent first."""
    groups: dict[DriftGroup, list[Finding]] = {group: [] for group in GROUP_TITLES}
    for finding in findings:
        groups[group_of(finding)].append(finding)
    return groups


def by_severity(findings: Sequence[Finding]) -> dict[Severity, int]:
    return {severity: sum(finding.severity == severity for finding in findings) for severity in SEVERITIES}


def totals(findings: Sequence[Finding]) -> str:
    return ", ".join(count(number, _NOUNS[severity]) for severity, number in by_severity(findings).items())


def place(finding: Finding) -> str:
    return finding.path if finding.line is None else f"{finding.path}:{finding.line}"


def count_accepted(snapshot: Snapshot) -> int:
    return len(snapshot.all_findings) - len(snapshot.findings)
