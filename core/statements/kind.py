"""All that a kind of statement supplies: its reader, its judge, its words, its checks and their fixes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from ..declared.contracts.reading import ContractReading
from ..past.breakage import Breakage
from ..provenance import Provenance
from .edit_values import Edit
from .finding_kind import FindingKind, Severity
from .grounds import Grounds, Stated
from .judgement import BreakageWords, Judgement
from .statement import Statement
from .suggestion import Point, Suggestion, weight_of

Judge = Callable[[Grounds, Stated], Iterable[Judgement]]


@dataclass(frozen=True)
class Failure:
    """What a fix is told of one open finding: the statements of one contract that are wrong about one thing."""

    finding_id: str
    severity: Severity
    provenance: Provenance
    evidence: Sequence[Provenance]
    judgements: Sequence[Judgement]

    @property
    def judgement(self) -> Judgement:
        return surest(self.judgements)

    @property
    def target(self) -> str:
        return self.judgement.subject

    @property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(judgement.statement for judgement in self.judgements)

    @property
    def moved_to(self) -> str | None:
        """Where history shows that its path went, or what took its name's place."""
        breakage = self.judgement.breakage
        return breakage.successor if breakage else None

    def suggest(
        self,
        *,
        kind: str,
        verb: str,
        description: str,
        case_for: Iterable[Point],
        case_against: Iterable[Point],
        edit: Edit,
        is_sure: bool,
        evidence: int = 0,
    ) -> Suggestion:
        """Suggest an edit that mends it. Among fixes of equal severity, those with more `evidence` come first."""
        return Suggestion(
            kind=kind,
            verb=verb,
            path=self.judgement.path,
            target=self.target,
            description=description,
            case_for=tuple(case_for),
            case_against=tuple(case_against),
            weight=weight_of(self.severity, evidence),
            mends=(self.finding_id,),
            edit=edit,
            is_sure=is_sure,
        )


def surest(judgements: Iterable[Judgement]) -> Judgement:
    """Return the first of those that are surest to be wrong."""
    return min(judgements, key=lambda judgement: (judgement.verdict != "broken", judgement.breakage is None))


@dataclass(frozen=True, eq=False, kw_only=True)
class StatementCheck(FindingKind):
    advise: Callable[[Grounds, Judgement], str] | None = None
    """Says what to do about one statement, where the general `advice` can be bettered."""
    fix: Callable[[Grounds, Sequence[Failure]], Iterable[Suggestion]] | None = None
    """Suggests edits for those of its findings that nobody has accepted."""


@dataclass(frozen=True, eq=False, kw_only=True)
class StatementKind:
    name: str
    """What `statements` calls it, and the `kind` of each of its statements."""
    read: Callable[[ContractReading, Sequence[Statement]], Iterable[Statement]] | None
    """Finds its statements, given those found so far. It is None if the contract or its references have them all."""
    judge: Judge
    """Gives the verdicts by the files alone. History is then asked about each that has a `question`."""
    checks: Sequence[StatementCheck]
    """The first reports each broken statement, unless that has a `finding_text` that names another."""
    words: BreakageWords = field(default_factory=BreakageWords)
    judge_quickly: Judge | None = None
    """Finds all that can be broken with no history, where that is much quicker than `judge`."""
    judge_by_history: Callable[[Grounds, Sequence[Judgement]], Iterable[Judgement]] | None = None
    """Judges again the statements that `judge` left undated."""
    acquit: Callable[[Grounds, Mapping[Judgement, Breakage]], Iterable[Judgement]] | None = None
    """Returns those with a witness whose thing is still there, by a search too costly to make for every statement."""

    without_witness: Callable[[Grounds, Judgement], Judgement] = lambda _grounds, judgement: judgement
    """Judges again a statement whose question history was asked, and did not answer."""

    def check_of(self, judgement: Judgement) -> StatementCheck:
        """Return the check that reports a judgement. Raises `ValueError` if that is not listed in `checks`."""
        text = judgement.finding_text
        return self.checks[self.checks.index(text.kind) if text else 0]
