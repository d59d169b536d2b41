"""Where the contracts and the code disagree: the open findings of a path, and what was checked to find them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..documents.writing import code_span, comment_text
from ..findings.check import GROUP_TITLES, SEVERITIES, Check, DriftGroup, Finding, Severity
from ..findings.folding import fold_notes
from ..findings.registry import suggest_fixes
from ..repository import paths
from ..repository.history import Commit
from ..snapshot import Snapshot
from ..statements.tally import Tally, describe_tally
from ..text import count
from .last_review import ReviewStanding, review_standings
from .rules import RulesAnswer

__all__ = ["Check", "CheckAnswer", "CheckRequest", "Finding", "ask_check", "concerns"]

_NOUNS: dict[Severity, str] = {"error": "error", "warning": "warning", "info": "note"}

_ROWS = 40
"""How many findings of each group are listed, so that the report fits in a comment."""
_ALWAYS: tuple[DriftGroup, ...] = ("violations", "behind", "ahead")


class DriftSection(NamedTuple):
    title: str
    group: DriftGroup
    findings: Sequence[Finding]
    folded: Sequence[Finding] = ()
    """Further notes, on contracts with no dependency list, which all say the same."""
    commit: Commit | None = None
    """The commit that caused all of its findings, if that is why they are together."""


@dataclass(frozen=True)
class CheckRequest:
    path: str = paths.ROOT
    among: Sequence[Finding] | None = None
    """Only these findings, such as those that an earlier revision did not have."""
    is_folded: bool = True
    """Whether several notes with one cause are given as one."""


@dataclass(frozen=True)
class CheckAnswer:
    findings: Sequence[Finding]
    """The worst first."""
    groups: Mapping[DriftGroup, Sequence[Finding]]
    """The same findings by group. Every group is here, the most urgent first."""
    severities: Mapping[Severity, int]
    accepted: int
    """This count and those below are of the whole repository."""
    contracts: int
    statements: Tally
    rules: RulesAnswer
    reviews: Sequence[ReviewStanding]

    @property
    def sections(self) -> list[DriftSection]:
        """The findings as a person reads them."""
        return sections_of(self.findings)

    @property
    def totals(self) -> str:
        """The findings counted in words, as in "1 error, 2 warnings, 0 notes"."""
        return ", ".join(count(number, _NOUNS[severity]) for severity, number in self.severities.items())

    @property
    def checked(self) -> str:
        """What was checked, in whole sentences."""
        return describe_tally(self.statements)

    def fails(self, *, strict: bool) -> bool:
        return bool(self.severities["error"] or (strict and self.severities["warning"]))


def ask_check(snapshot: Snapshot, request: CheckRequest) -> CheckAnswer:
    """Return the findings of a path that nobody has accepted."""
    among = snapshot.findings if request.among is None else request.among
    findings = [finding for finding in among if concerns(snapshot, request.path, finding)]
    findings = fold_notes(findings) if request.is_folded else findings
    proof = snapshot.proof
    return CheckAnswer(
        findings,
        {group: [finding for finding in findings if finding.group == group] for group in GROUP_TITLES},
        {severity: sum(finding.severity == severity for finding in findings) for severity in SEVERITIES},
        accepted=len(snapshot.all_findings) - len(snapshot.findings),
        contracts=len(snapshot.declared.contracts),
        statements=proof.summary,
        rules=RulesAnswer(proof.rules),
        reviews=review_standings(snapshot, proof, (contract.path for contract in snapshot.declared.own_contracts)),
    )


def sections_of(findings: Sequence[Finding]) -> list[DriftSection]:
    """Sort findings into sections, of which none is empty: violations, each commit that caused several, the rest."""
    caused: dict[Commit, list[Finding]] = {}
    for finding in findings:
        if finding.broken_by and finding.severity != "info" and finding.group != "violations":
            caused.setdefault(finding.broken_by, []).append(finding)
    by_commit = [
        DriftSection(f'Caused by {commit.id[:7]} "{commit.subject}"', own[0].group, own, commit=commit)
        for commit, own in sorted(caused.items(), key=lambda pair: pair[0].date, reverse=True)
        if len(own) > 1
    ]
    placed = {finding.id for section in by_commit for finding in section.findings}
    violations, *others = (
        DriftSection(title, group, [one for one in findings if one.group == group and one.id not in placed])
        for group, title in GROUP_TITLES.items()
    )
    return [section for section in (violations, *by_commit, *others) if section.findings]


def is_about_a_line(snapshot: Snapshot, finding: Finding) -> bool:
    """Tell whether a finding stands on a line of a contract, so that other words there could mend it."""
    return finding.line is not None and snapshot.declared.instructing(finding.path) is not None


def needs_a_reader(snapshot: Snapshot, findings: Iterable[Finding]) -> bool:
    """Tell whether a warning about a contract's line has no sure fix. The likeliest are tried first, for speed."""
    warnings = [one for one in findings if one.severity != "info" and is_about_a_line(snapshot, one)]
    warnings.sort(key=lambda one: (one.check.fix is not None, one.moved_to is not None))
    return not all(any(fix.is_sure for fix in suggest_fixes(snapshot, snapshot.findings, one)) for one in warnings)


def concerns(snapshot: Snapshot, path: str, finding: Finding) -> bool:
    """Tell whether a finding is one of a path's: its place, its target or some of its evidence lies there.

    A finding in a contract also belongs to the directory that the contract governs, since a rule file that is scoped
    by a glob lies elsewhere.
    """
    contract = snapshot.declared.contracts.get(finding.path)
    places = (finding.path, finding.target, contract and contract.directory)
    return any(place and paths.holds(path, place) for place in places) or any(
        paths.holds(path, place.source) for place in finding.evidence
    )


def drift_report(snapshot: Snapshot, answer: CheckAnswer, root: str, *, everything: bool = False) -> str:
    """Write the findings as Markdown, for a pull request comment or a job summary.

    `root` is the root's path from the top of the git repository.
    """
    blocks = ["# Drift report", f"{answer.totals}, at {code_span(snapshot.basis.describe())}.", answer.checked]
    for group, members in answer.groups.items():
        if members or group in _ALWAYS:
            blocks += [
                f"## {GROUP_TITLES[group]}",
                "\n".join(_items(members, root, len(members) if everything else _ROWS)) or "None.",
            ]
    if unknowns := len(snapshot.code.unknowns):
        blocks.append(f"The scan has {count(unknowns, 'unknown')}; `driftmap gaps` lists them.")
    return "\n\n".join(blocks) + "\n"


def _items(findings: Sequence[Finding], root: str, most: int) -> Iterator[str]:
    for finding in findings[:most]:
        path = paths.join(root, finding.path)
        place = path if finding.line is None else f"{path}:{finding.line}"
        yield f"- **{finding.code}** {finding.severity}, {code_span(place)}: {comment_text(finding.message)}"
    if len(findings) > most:
        yield f"- {len(findings) - most:,} more, which `driftmap check --all` lists."
