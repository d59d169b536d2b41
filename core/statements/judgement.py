"""A statement of any kind with its verdict."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..code.words import Search
from ..declared.contracts.contract import Contract
from ..documents.passages import TextSpan
from ..past.breakage import Breakage, PathSearch
from ..provenance import Provenance
from ..repository.history import Commit
from .finding_kind import FindingKind
from .statement import Statement

Verdict = Literal["holds", "broken", "doubtful", "unchecked"]
"""A `doubtful` statement names something that is not there, and nothing shows that it ever was."""
WORST_FIRST: tuple[Verdict, ...] = ("broken", "doubtful", "unchecked", "holds")
Waiver = Literal["dismissed", "switched off"]

_LONGEST_SUBJECT = 100


def _describe_lost_word(breakage: Breakage) -> str:
    return (
        f"It became `{breakage.successor}` in {breakage.was_at}" if breakage.successor else f"It left {breakage.was_at}"
    )


class BreakageWords(NamedTuple):
    """How a kind of statement tells what broke one. The defaults suit a word that has left a file."""

    describe: Callable[[Breakage], str] = _describe_lost_word
    """Says what happened, without when."""
    commit_label: str = "Broken by"
    file_label: str = "Was in"
    """It is empty if `Breakage.was_at` is the thing itself, and not a file that held it."""
    successor_label: str = "Became"


class FindingText(NamedTuple):
    """What the finding says of a statement that needs no history to be reported."""

    kind: FindingKind
    message: str
    provenance: Provenance
    evidence: Sequence[Provenance] = ()
    at: Provenance | None = None
    """Where it is reported, if not where its provenance points."""
    subject: str = ""
    """What its id is made from, if not from the contract's path."""


@dataclass(frozen=True, slots=True, eq=False)
class Judgement:
    contract: Contract
    statement: Statement
    verdict: Verdict
    reason: str
    """Why, as a sentence with no full stop, such as "Makefile has no target `docs`"."""
    subject: str = ""
    """The path, name, script or new member concerned, which is the target of its finding."""
    evidence: tuple[Provenance, ...] = ()
    """Where it is borne out or refuted: the path, the Makefile's line, the default's line."""
    question: Search | PathSearch | None = None
    """For one that fails, what to look for in the past. If that is found, it is broken and gets a `breakage`."""
    if_witnessed: "Judgement | None" = None
    """For one that does not fail, or fails for another reason, what takes its place if the `question` is answered."""
    is_undated: bool = False
    """Whether its kind must learn from history when it was written, and then judge it again."""
    breakage: Breakage | None = None
    words: BreakageWords = BreakageWords()  # noqa: RUF009
    definition: Search | None = None
    """For a name that exists, the search whose best line is its evidence. Finding that line reads all the code."""
    correction: str = ""
    """What the files alone show that it should say."""
    is_noted: bool = False
    """Whether it is worth a finding of severity info, though it is only doubtful."""
    is_in_rule: bool = False
    """Whether it is about a name in a rule, which fails only if history shows that the code moved."""
    finding_text: FindingText | None = None
    """What its finding says, whatever the verdict. Without it, a finding gives the reason, the breakage and advice."""
    finding_id: str | None = None
    """The finding that it raised. Only a `Proof` fills in this and `waiver`."""
    waiver: Waiver | None = None
    """Why its finding is not reported."""

    @property
    def kind(self) -> str:
        return self.statement.kind

    @property
    def provenance(self) -> Provenance:
        return self.statement.provenance

    @property
    def path(self) -> str:
        return self.provenance.source

    @property
    def line(self) -> int:
        return self.provenance.line or 1

    @property
    def span(self) -> TextSpan | None:
        """Where it is written. One that a whole sentence or list makes has only a line."""
        return None if self.statement.is_whole_line else self.statement.span

    @property
    def text(self) -> str:
        return self.statement.reference.written if self.statement.is_whole_line else self.provenance.detail

    @property
    def raises_finding(self) -> bool:
        return self.verdict == "broken" or self.is_noted or self.finding_text is not None

    @property
    def needs_attention(self) -> bool:
        return self.verdict in ("broken", "doubtful") and self.waiver is None

    @property
    def is_lost_reference(self) -> bool:
        """Whether what it names is broken or in doubt. Unlike the imports' verdict, that may depend on history."""
        return self.verdict in ("broken", "doubtful") and self.span is not None and self.finding_text is None

    @property
    def lacks_witness(self) -> bool:
        """Whether more history could turn its doubt into a finding."""
        return self.verdict == "doubtful" and self.question is not None


def describe_breakage(judgement: Judgement) -> str:
    """Say what ended a statement's truth, in one sentence. It is empty if history shows nothing."""
    breakage = judgement.breakage
    if breakage is None:
        return ""
    event = judgement.words.describe(breakage)
    if breakage.commit:
        return f"{event} with {_describe_commit(breakage.commit)}."
    return f"{event} with uncommitted work." if breakage.is_uncommitted else f"{event} after {breakage.witness[:7]}."


def _describe_commit(commit: Commit) -> str:
    subject = commit.subject if len(commit.subject) <= _LONGEST_SUBJECT else commit.subject[:_LONGEST_SUBJECT] + "…"
    return f'{commit.id[:7]} "{subject}" ({commit.author}, {commit.date})'
