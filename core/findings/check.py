"""A check, the facts that it is given, and the findings that it makes."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Protocol, get_args

from ..code.cycles import Pair
from ..code.model import Code, Import, Unknown
from ..declared.config import Config
from ..declared.reader import Declared
from ..graph.edges import Edge
from ..graph.graph import Graph
from ..past.past import Past
from ..provenance import Provenance, stable_id
from ..repository.history import Commit, History
from ..repository.private import Privacy
from ..repository.source import Source
from ..repository.tree import Tree
from ..rules.book import RuleBook
from ..rules.rule import Rule
from ..statements.finding_kind import DriftGroup, FindingKind, Severity
from ..statements.judgement import Judgement
from ..statements.suggestion import Suggestion
from ..statements.verdicts import Verdicts
from .decisions import Decisions

SEVERITIES: tuple[Severity, ...] = get_args(Severity)

GROUP_TITLES: dict[DriftGroup, str] = {
    "violations": "Violations",
    "ahead": "Docs ahead of code",
    "behind": "Docs behind code",
    "not-loaded": "Not loaded",
    "problems": "Other problems",
    "notes": "Notes",
}


class Facts(Protocol):
    """What a check may ask about. A snapshot has all of it."""

    @property
    def source(self) -> Source: ...

    @property
    def config(self) -> Config: ...

    @property
    def history(self) -> History: ...

    @property
    def tree(self) -> Tree: ...

    @property
    def code(self) -> Code: ...

    @property
    def privacy(self) -> Privacy: ...

    @cached_property
    def unknowns(self) -> list[Unknown]: ...

    @cached_property
    def declared(self) -> Declared: ...

    @cached_property
    def rules(self) -> RuleBook: ...

    @cached_property
    def past(self) -> Past: ...

    @cached_property
    def graph(self) -> Graph: ...

    @cached_property
    def verdicts(self) -> Verdicts: ...

    @cached_property
    def decisions(self) -> Decisions: ...

    @cached_property
    def all_findings(self) -> "list[Finding]": ...


class Change(NamedTuple):
    """What a check of two revisions may ask about."""

    before: Facts
    after: Facts
    edges_before: Mapping[Pair, Edge]
    edges_after: Mapping[Pair, Edge]
    moves: Mapping[str, str]
    """The new path of each file and directory that moved."""
    files: Collection[str]
    """The files that were added, deleted or edited."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Check(FindingKind):
    find: "Callable[[Facts], Iterable[Finding]] | None" = None
    find_in_change: "Callable[[Change], Iterable[Finding]] | None" = None
    has_one_cause: bool = False
    """Whether all its findings with one target have the same cause, and so are listed as one."""
    fix: "Callable[[Facts, Sequence[Finding]], Iterable[Suggestion]] | None" = None
    """Suggests edits, given those of its findings that nobody has accepted."""

    def finding(
        self,
        provenance: Provenance,
        message: str,
        target: str | None = None,
        *,
        at: Provenance | None = None,
        severity: Severity | None = None,
        evidence: Iterable[Provenance] = (),
        imports: Sequence[Import] = (),
        subject: str = "",
        rule: Rule | None = None,
    ) -> "Finding":
        """Make a finding. It is reported where its provenance points, unless `at` gives another place."""
        place = at or provenance
        return Finding(
            check=self,
            severity=severity or self.severity,
            path=place.source,
            line=place.line,
            target=target,
            message=message,
            provenance=provenance,
            context=tuple(evidence),
            imports=tuple(imports),
            offenders=tuple(imported.provenance for imported in imports),
            subject=subject,
            rule=rule,
            is_unsure=severity not in (None, self.severity),
        )


@dataclass(frozen=True, slots=True, kw_only=True)
class Finding:
    check: Check
    severity: Severity
    path: str
    line: int | None
    target: str | None
    message: str
    """What is wrong, and what to do."""
    provenance: Provenance
    context: tuple[Provenance, ...]
    """Further places to look."""
    imports: tuple[Import, ...]
    """The imports that are each at fault, such as those that break a rule. Accepting some does not accept the rest."""
    offenders: tuple[Provenance, ...]
    """The places of those imports, without any that are accepted or that an earlier revision had."""
    subject: str
    """What the finding is about, where `path` does not say or would change with unrelated edits."""
    judgement: Judgement | None = field(default=None, compare=False)
    """The surest of its `judgements`, if it is about a reference that is lost."""
    judgements: tuple[Judgement, ...] = field(default=(), compare=False)
    """The verdicts that raised it, for a finding about statements."""
    rule: Rule | None = field(default=None, compare=False)
    """The rule that is broken."""
    is_unsure: bool = False
    """Whether its check rated it below its usual severity, whatever the config then made of it."""
    redacted_id: str = ""
    """For a finding about what a private file says, the id that it had before it lost its words."""

    @property
    def code(self) -> str:
        return self.check.code

    @property
    def id(self) -> str:
        return self.redacted_id or stable_id(self.code, self.subject or self.path, self.target or "")

    @property
    def group(self) -> DriftGroup:
        if self.check.group and not self.is_unsure:
            return self.check.group
        return "notes" if self.severity == "info" else "problems"

    @property
    def broken_by(self) -> Commit | None:
        """The commit that made its statement untrue."""
        breakage = self.judgement and self.judgement.breakage
        return breakage.commit if breakage else None

    @property
    def moved_to(self) -> str | None:
        """Where history shows that its path went, or what took its name's place."""
        breakage = self.judgement and self.judgement.breakage
        return breakage.successor if breakage else None

    @property
    def place(self) -> str:
        return self.path if self.line is None else f"{self.path}:{self.line}"

    @property
    def evidence(self) -> tuple[Provenance, ...]:
        return (*self.context, *self.offenders)

    def narrowed_to(self, offenders: Sequence[Provenance], remark: str = "") -> "Finding":
        """Return the finding with only some of its offenders, and reported at the first of them."""
        first, message = offenders[0], self.message + remark
        return replace(
            self, path=first.source, line=first.line, provenance=first, offenders=tuple(offenders), message=message
        )
