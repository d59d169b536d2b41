"""Listing the notes that have one cause as one note."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import replace

from ..provenance import Provenance
from ..statements.dependencies.kind import UNVERIFIABLE
from ..text import list_some
from .check import Finding

_FEWEST = 3


def fold_notes(findings: Iterable[Finding]) -> list[Finding]:
    """Put the first of several notes with one cause in place of them all. It names the others, and keeps its id."""
    groups: dict[Hashable, list[Finding]] = defaultdict(list)
    for position, finding in enumerate(findings):
        groups[_cause(finding) or position].append(finding)
    return [one for group in groups.values() for one in (group if len(group) < _FEWEST else [_folded(*group)])]


def _cause(finding: Finding) -> Hashable:
    if finding.severity != "info" or finding.redacted_id:
        return None
    if finding.check.has_one_cause:
        return finding.code, finding.target
    if finding.code == UNVERIFIABLE.code:
        return finding.code, finding.judgements[0].reason
    statement = finding.judgements[0].statement if finding.judgements else None
    if statement and (statement.is_summary or finding.judgements[0].is_undated):
        # A list has fallen behind its folder, or a contract cites lines by their numbers.
        return finding.code, finding.path, statement.is_summary and statement.span
    return None


def _folded(first: Finding, *others: Finding) -> Finding:
    names = [other.path if other.path != first.path else other.target or other.place for other in others]
    message = f"{first.message} The same goes for {list_some(names)}, which `driftmap check --all` lists."
    places = (Provenance("declared", other.path, other.line, "has the same cause") for other in others)
    return replace(first, message=message, context=(*first.context, *places))
