"""One state of a repository. The explorer, the commands and the MCP server are three views of it."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from .code.model import Code, Unknown
from .declared.config import Config
from .errors import Missing, Unreadable
from .provenance import Provenance
from .repository import paths
from .repository.file_memo import FileMemo
from .repository.history import Basis, History, NoHistory
from .repository.private import WITHHELD, Privacy
from .repository.scheduler import Scheduler
from .repository.source import Source
from .repository.tree import Tree

if TYPE_CHECKING:
    from .code.uses.finder import UseFinder
    from .code.words import WordIndex
    from .declared.reader import Declared
    from .findings.check import Finding
    from .findings.decisions import Decisions
    from .findings.proof import Proof
    from .graph.graph import Graph
    from .past.past import Past, PastCache
    from .proposals.store import StoredProposals
    from .rules.book import RuleBook
    from .statements.statement import Statements
    from .statements.verdicts import Verdicts

MEMORY = ".acc-memory.md"


class Handover(NamedTuple):
    """The parts that a snapshot takes from another, and so does not derive itself."""

    words: "WordIndex | None" = None
    file_memo: FileMemo | None = None
    past_cache: "PastCache | None" = None
    declared: "Declared | None" = None
    rules: "RuleBook | None" = None
    graph: "Graph | None" = None
    statements: "Statements | None" = None
    proposals: "StoredProposals | None" = None
    findings: "list[Finding] | None" = None


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Each part is imported and derived when first asked for, so a command pays only for what it shows."""

    source: Source
    basis: Basis
    config: Config
    tree: Tree
    code: Code
    privacy: Privacy
    """Which files are private. Text that may be quoted is read through this, and never from `source`."""
    history: History = field(default_factory=NoHistory)
    scheduler: Scheduler = field(default_factory=Scheduler)
    handed: Handover = field(default_factory=Handover)
    """It holds only for the fields above, so change those with `altered`, and not with `dataclasses.replace`."""

    @cached_property
    def declared(self) -> "Declared":
        from .declared.reader import read_declared

        return self.handed.declared or read_declared(
            self.source, self.file_memo, self.privacy, self.tree, self.code, self.config
        )

    @cached_property
    def rules(self) -> "RuleBook":
        from .rules.book import RuleBook

        return self.handed.rules or RuleBook(
            self.declared, self.config, self.decisions.about_rules, self.proposals.readings
        )

    @cached_property
    def graph(self) -> "Graph":
        from .graph.graph import Graph

        return self.handed.graph or Graph(self.tree, self.code, self.declared, self.rules)

    @cached_property
    def statements(self) -> "Statements":
        from .statements.registry import read_statements
        from .statements.statement import Statements

        return self.handed.statements or Statements(read_statements)

    @cached_property
    def past(self) -> "Past":
        from .past.past import Past
        from .past.states import Present

        present = Present(self.source, self.config, self.tree, self.code, self.declared, self.words)
        return Past(present, self.history, self._past_cache, self.scheduler)

    @cached_property
    def verdicts(self) -> "Verdicts":
        from .statements.grounds import Grounds
        from .statements.verdicts import Verdicts

        grounds = Grounds(
            self.source,
            self.tree,
            self.code,
            self.unknowns,
            self.declared,
            self.decisions.about_rules,
            self.rules,
            self.graph,
            self.statements,
            self.words,
            self.past,
            lambda: self.uses,
        )
        return Verdicts(grounds)

    @cached_property
    def uses(self) -> "UseFinder":
        from .code.uses.finder import UseFinder

        return UseFinder(self.source, self.privacy, self.tree, self.code)

    @cached_property
    def unknowns(self) -> list[Unknown]:
        """What the scan could not see, as it may be shown: without a private file's import or its parser's words."""
        return [
            unknown._replace(detail=WITHHELD)
            if unknown.may_quote and self.privacy.has_private_text(unknown.path)
            else unknown
            for unknown in self.code.unknowns
        ]

    @cached_property
    def file_memo(self) -> FileMemo:
        return self.handed.file_memo or FileMemo(self.source)

    @cached_property
    def words(self) -> "WordIndex":
        from .code.words import WordIndex

        return self.handed.words or WordIndex(self.source, self.tree, self.code, self.scheduler)

    @cached_property
    def _past_cache(self) -> "PastCache":
        from .past.past import PastCache

        return self.handed.past_cache or PastCache()

    @cached_property
    def decisions(self) -> "Decisions":
        from .findings.decision_file import read_decisions
        from .findings.migration import migrated

        return migrated(read_decisions(self.source), lambda: self.declared)

    @cached_property
    def proposals(self) -> "StoredProposals":
        from .proposals.store import read_proposals

        return self.handed.proposals or read_proposals(self.source)

    @cached_property
    def all_findings(self) -> "list[Finding]":
        """Every finding, worst first, with those that a person has accepted."""
        from .findings.registry import run_checks

        return run_checks(self) if self.handed.findings is None else self.handed.findings

    @cached_property
    def findings(self) -> "list[Finding]":
        """The findings that nobody has accepted, worst first."""
        from .findings.acceptance import open_part

        return [part for finding in self.all_findings if (part := open_part(self, finding))]

    @cached_property
    def proof(self) -> "Proof":
        from .findings.proof import Proof

        return Proof(self)

    @cached_property
    def memory(self) -> dict[str, Provenance]:
        """The memory files by boundary.

        Memory is often git-ignored, so it is looked for by name, and need not be in `tree`.
        """
        found: dict[str, Provenance] = {}
        for boundary in self.graph.boundaries:
            path = paths.child(boundary.id, MEMORY)
            try:
                self.source.read(path, 0)
            except Missing:
                continue
            except Unreadable:
                found[boundary.id] = Provenance("memory", path, None, "an agent's notes")
        return found

    def without_history(self) -> "Snapshot":
        """Return the same state with no history, for an answer that must depend on the files alone."""
        return self.with_history(NoHistory())

    def with_history(self, history: History) -> "Snapshot":
        """Return the same state with another history. The two share every part that needs none."""
        parts = self.declared, self.rules, self.graph, self.statements, self.proposals
        return replace(self, history=history, handed=Handover(self.words, self.file_memo, self._past_cache, *parts))

    def unchecked(self, findings: "list[Finding]") -> "Snapshot":
        """Return the same state with no history, in which some findings stand in for its own until those are known."""
        early = self.without_history()
        return replace(early, handed=early.handed._replace(findings=findings))

    def with_searches_of(self, other: "Snapshot", changed: Collection[str]) -> "Snapshot":
        """Return the same state, starting from another's searches. Of the files that both have, `changed` differ."""
        words = other.words.after(self.source, self.tree, self.code, changed)
        return replace(self, handed=Handover(words, other.file_memo.after(self.source, changed), other._past_cache))

    def imagined(self, changed: Collection[str], **fields: Any) -> "Snapshot":
        """Return a state that is only tried. It starts from this one's searches, and adds nothing to them."""
        tried = self.altered(**fields).with_searches_of(self, changed)
        return replace(tried, handed=tried.handed._replace(past_cache=self._past_cache.copy()))

    def with_proposals(self, proposals: "StoredProposals") -> "Snapshot":
        """Return the same files with proposals that are yet to be stored, in place of those that are."""
        searches = self.words, self.file_memo, self._past_cache
        return replace(self, handed=Handover(*searches, self.declared, statements=self.statements, proposals=proposals))

    def altered(self, **fields: Any) -> "Snapshot":
        """Return a state that differs in some fields, and so derives every part anew."""
        return replace(self, handed=Handover(), **fields)

    def also_private_in(self, other: Callable[[], Privacy]) -> "Snapshot":
        """Return the same state, in which a file is private too if it is so in another state."""
        return self.altered(privacy=self.privacy.together_with(other))

    def require_subject(self, given: str, read_path: Callable[[str], str]) -> str:
        """Return the normal form of a path, which `read_path` reads, or of a `path::name`. Raises `DriftmapError`."""
        path, _, name = given.partition("::")
        return self.uses.require(read_path(path), name).id if name and given not in self.tree else read_path(given)

    def require(self, path: str) -> str:
        """Return the normal form of a root-relative path or a deliverable's id. Raises `DriftmapError`."""
        # A plain path is answered without reading any contract.
        if (normal := paths.join(paths.ROOT, path)) in self.tree:
            return normal
        from .declared.names.resolver import resolve_argument

        return resolve_argument(self.declared.names, path)
