"""What driftmap has found in a contract and cannot mend itself, so that the reader starts from there."""

import re
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from ...declared.contracts.contract import Contract
from ...findings.check import Finding
from ...findings.registry import suggest_fixes
from ...fixes.proposals.audit import suggest_proposals
from ...past.breakage import PathSearch
from ...repository import paths
from ...repository.credentials import mask_credentials
from ...repository.source import read_code_or_nothing
from ...snapshot import Snapshot
from ...statements.judgement import Judgement, describe_breakage
from ...statements.suggestion import Suggestion
from ...text import list_some
from .change import ChangedFile, changes_between
from .pieces import EvidencePiece, pieces_of_change
from .terms import terms_of

_MOST_NEAR = 4
_MOST_HUNKS = 6
"""Each costs the listing of two commits."""


class Lead(NamedTuple):
    line: int
    text: str
    judgement: Judgement | None = None
    is_sure_of_fault: bool = False


class Leads:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot

    def in_contract(self, contract: Contract) -> list[Lead]:
        """Return the broken statements that have no sure fix and no proposal, and then the doubtful ones."""
        findings = (finding for finding in self._snapshot.findings if finding.path == contract.path)
        broken = [lead for finding in findings if finding.id not in self._mended for lead in self.of_finding(finding)]
        raised = {judgement for finding in self._snapshot.all_findings for judgement in finding.judgements}
        doubtful = (
            Lead(one.line, f"{one.reason}, which may be no fault.{self._near(one)}", one)
            for one in self._snapshot.verdicts.settle()
            if one.verdict == "doubtful" and one.contract.path == contract.path and one not in raised
        )
        return [*sorted(broken, key=lambda lead: not lead.is_sure_of_fault), *doubtful]

    def of_finding(self, finding: Finding) -> Iterator[Lead]:
        for one in finding.judgements:
            said = " ".join(filter(None, (f"{one.reason}.", describe_breakage(one))))
            yield Lead(one.line, said + self._near(one), one, finding.severity != "info")

    def about(self, subject: Finding | Suggestion) -> list[Lead]:
        """Return what to say of one finding or suggestion that a person has asked about."""
        if isinstance(subject, Finding):
            return list(self.of_finding(subject)) or [Lead(subject.line or 1, subject.message)]
        cited = (point.citation for point in subject.case_for if point.citation.source == subject.path)
        line = next((place.line for place in cited if place.line), 1)
        said = f"This edit is suggested: {subject.description}. Its text: {subject.paste}"
        mended = (finding for finding in self._snapshot.findings if finding.id in subject.mends)
        return [
            Lead(line, f"{said} If it is wrong, or other words are better, propose those."),
            *(lead for finding in mended for lead in self.of_finding(finding)),
        ]

    def unread_rules(self, contract: Contract) -> list[Lead]:
        rules = self._snapshot.rules.of(contract.path)
        unread = (rule for rule in rules if rule.reading is None and rule.decision is None)
        return [
            Lead(rule.provenance.line or 1, "This may be a rule about imports, and was not understood.")
            for rule in unread
        ]

    def breaking_pieces(self, leads: Sequence[Lead]) -> Iterator[EvidencePiece]:
        """Yield, for each statement that a commit broke, the piece of that commit which removed what it names."""
        history = self._snapshot.history
        broken = {
            (one.breakage.commit.id, one.breakage.was_at, one.subject)
            for one in (lead.judgement for lead in leads)
            if one and one.breakage and one.breakage.commit and not isinstance(one.question, PathSearch)
        }
        for commit, path in sorted({place[:2] for place in broken})[:_MOST_HUNKS]:
            before, after = history.files_at(f"{commit}^"), history.files_at(commit)
            files = changes_between(self._snapshot, before, after, path).files if before and after else ()
            pieces = [piece for file in files for piece in pieces_of_change(file, f"as {commit[:7]} changed it")]
            wanted = (terms_of([subject]) for *place, subject in sorted(broken) if place == [commit, path] and pieces)
            yield from dict.fromkeys(_best_for(terms, pieces) for terms in wanted)

    @cached_property
    def _mended(self) -> set[str]:
        snapshot = self._snapshot
        fixes = (fix for fix in suggest_fixes(snapshot, snapshot.findings) if fix.is_sure)
        return {id for fix in (*fixes, *suggest_proposals(snapshot)) for id in fix.mends}

    def _near(self, judgement: Judgement) -> str:
        """Name the living paths or names that are most like one that is gone."""
        snapshot, subject = self._snapshot, judgement.subject
        if isinstance(judgement.question, PathSearch):
            folder = next((above for above in paths.lineage(subject) if above in snapshot.tree.directories), paths.ROOT)
            namesakes = snapshot.tree.named(paths.name(subject))[:_MOST_NEAR]
            near = namesakes or get_close_matches(subject, snapshot.tree.children(folder)[:500], _MOST_NEAR, 0.8)
        elif judgement.breakage and judgement.breakage.was_at in snapshot.tree.files:
            text = read_code_or_nothing(snapshot.privacy, judgement.breakage.was_at).decode(errors="replace")
            names = set(re.findall(r"[^\W\d][\w-]{2,60}", mask_credentials(text)))
            near = get_close_matches(re.split(r"[.:#]", subject)[-1], sorted(names), _MOST_NEAR)
        else:
            near = []
        return f" Nearest living: {list_some(near)}." if near else ""


def is_caused_by(lead: Lead, files: Sequence[ChangedFile]) -> bool:
    """Tell whether a change removed or moved what a statement names, or changed the file that refutes it."""
    judgement = lead.judgement
    if judgement is None:
        return False
    if isinstance(judgement.question, PathSearch):
        was_at = judgement.breakage.was_at if judgement.breakage else judgement.subject
        return any(paths.holds(was_at, file.old_path) for file in files if file.old_path not in ("", file.new_path))
    if judgement.question:
        word = re.split(r"[.:#]", judgement.subject)[-1]
        return any(file.before.count(word) > file.after.count(word) for file in files)
    sources = {place.source for place in judgement.evidence}
    return any(
        file.path in sources or (not file.old_path and paths.holds(judgement.subject, file.path)) for file in files
    )


def _best_for(terms: frozenset[str], pieces: Sequence[EvidencePiece]) -> EvidencePiece:
    return max(pieces, key=lambda piece: sum(piece.terms.get(term, 0) for term in terms))
