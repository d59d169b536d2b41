"""The findings of a path as a person works through them: by section, the latest first, with those dismissed."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..findings.acceptance import is_accepted
from ..findings.check import SEVERITIES, DriftGroup, Finding
from ..findings.checks import cycle, no_dependency_list
from ..findings.proof import Proof
from ..repository import paths
from ..snapshot import Snapshot
from ..statements.tally import Tally
from .check import DriftSection, concerns, sections_of

__all__ = ["DriftAnswer", "DriftGroup", "DriftRequest", "DriftSection", "Finding", "ask_drift"]


@dataclass(frozen=True)
class DriftRequest:
    path: str = paths.ROOT
    proof: Proof | None = None
    """The snapshot's proof, if the caller has made it yet."""


@dataclass(frozen=True)
class DriftAnswer:
    findings: Sequence[Finding]
    """The open findings, as `check` gives them."""
    sections: Sequence[DriftSection]
    """The same findings by section. None is empty."""
    dismissed: Sequence[Finding]
    elsewhere: int
    """How many errors and warnings are not the path's."""
    statements: Tally | None
    """What was checked under the path, if the request has a proof."""

    @property
    def problems(self) -> list[Finding]:
        """The open errors and warnings."""
        return [finding for finding in self.findings if finding.severity != "info"]

    @property
    def problems_by_title(self) -> list[tuple[str, int]]:
        """How many of those each check raised, the most first."""
        return Counter(finding.check.title for finding in self.problems).most_common()


def ask_drift(snapshot: Snapshot, request: DriftRequest) -> DriftAnswer:
    """Return the findings of a path."""
    findings = [finding for finding in snapshot.findings if concerns(snapshot, request.path, finding)]
    accepted = (finding for finding in snapshot.all_findings if is_accepted(snapshot, finding))
    return DriftAnswer(
        findings,
        list(_sections(sorted(findings, key=_urgency, reverse=True))),
        dismissed=[finding for finding in accepted if concerns(snapshot, request.path, finding)],
        elsewhere=_count_problems(snapshot.findings) - _count_problems(findings),
        statements=request.proof and request.proof.tally(request.proof.under(request.path)),
    )


def count_by_group(snapshot: Snapshot) -> Counter[DriftGroup]:
    """Count the open findings of the whole repository."""
    return Counter(finding.group for finding in snapshot.findings)


def is_cycle(finding: Finding) -> bool:
    return finding.check is cycle.CHECK


def _count_problems(findings: Sequence[Finding]) -> int:
    return sum(finding.severity != "info" for finding in findings)


def _urgency(finding: Finding) -> tuple[int, bool, bool, str]:
    """Rank by severity, then by whether history shows it to be broken, then by how lately."""
    breakage = finding.judgement and finding.judgement.breakage
    date = finding.broken_by.date if finding.broken_by else ""
    return -SEVERITIES.index(finding.severity), bool(breakage), bool(breakage and breakage.is_uncommitted), date


def _sections(findings: Sequence[Finding]) -> Iterator[DriftSection]:
    for section in sections_of(findings):
        if section.group == "notes":
            yield from (part for part in _split_notes(section) if part.findings or part.folded)
        else:
            yield section


def _split_notes(notes: DriftSection) -> Iterator[DriftSection]:
    """Set apart the notes that ask for a decision, and fold those that all say the same."""
    unconfirmed = [note for note in notes.findings if note.rule and note.rule.is_unconfirmed]
    cycles = list(filter(is_cycle, notes.findings))
    alike = [note for note in notes.findings if note.check is no_dependency_list.CHECK]
    folded = alike if len(alike) > 1 else []
    placed = {note.id for note in (*unconfirmed, *cycles, *folded)}
    yield DriftSection("Rules to confirm", "notes", unconfirmed)
    yield DriftSection("Cycles", "problems", cycles)
    yield notes._replace(findings=[note for note in notes.findings if note.id not in placed], folded=folded)
