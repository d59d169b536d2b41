"""The facts. Each carries its provenance, so one without a source cannot be built."""

import hashlib
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from . import paths

ProvenanceKind = Literal["declared", "discovered", "inferred", "memory"]
ImportKind = Literal["runtime", "deferred", "type-only", "dynamic"]
Severity = Literal["error", "warning", "info"]
LinkSeverity = Literal["breaks", "may-break", "types", "review"]
"""How badly a dependent suffers when what it depends on changes, strongest first."""

SEVERITIES: tuple[Severity, ...] = get_args(Severity)
LINK_SEVERITIES: tuple[LinkSeverity, ...] = get_args(LinkSeverity)
NEEDS = "needs"
"""The relation of a deliverable to its supplier."""


def is_pointer(relation: str) -> bool:
    """Whether a relation only points at its target. Such links run both ways by nature, so they make no cycle."""
    return relation in ("part of", "see also")


def stable_id(*parts: str) -> str:
    """A short name for a thing that depends on nothing but `parts`."""
    return hashlib.sha256("\0".join(parts).encode("utf-8", "surrogatepass")).hexdigest()[:8]


@dataclass(frozen=True, slots=True)
class Provenance:
    kind: ProvenanceKind
    source: str
    line: int | None = None
    detail: str = ""

    @property
    def place(self) -> str:
        return self.source if self.line is None else f"{self.source}:{self.line}"


class Import(NamedTuple):
    """A file's import of a file, or of a directory's own files (a Go package, a wildcard, a namespace)."""

    source: str
    target: str
    line: int
    kind: ImportKind
    test: bool

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", self.source, self.line, f"{self.kind} import of {self.target}")


class Unknown(NamedTuple):
    """Something that the scan could not see."""

    kind: Literal["unresolved-import", "unreadable-file", "no-analyzer", "unmapped-path"]
    path: str
    line: int | None
    detail: str

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", self.path, self.line, self.detail)


@dataclass(frozen=True, slots=True)
class Basis:
    """Which state of the repository an answer describes."""

    commit: str | None = None
    branch: str | None = None
    uncommitted: int = 0


@dataclass(frozen=True, slots=True)
class Boundary:
    id: str
    name: str
    provenance: Provenance


@dataclass(frozen=True, slots=True)
class Declaration:
    """`source` says that it depends on `target`, which exists."""

    source: str
    target: str
    provenance: Provenance
    condition: str = ""
    severity: LinkSeverity = "review"
    relation: str = ""
    """The type of a note's relation, or `NEEDS`. Empty for a contract's dependency, which imports can verify."""


@dataclass(frozen=True, slots=True)
class Ban:
    """Nothing under `source` may import anything under `target`.

    Either may be a glob, and then `sources` or `targets` holds the paths that it matches.
    """

    source: str
    target: str
    provenance: Provenance
    sources: frozenset[str] | None = None
    targets: frozenset[str] | None = None

    def binds(self, path: str) -> bool:
        return _match(self.source, self.sources, path) is not None

    def forbids(self, importer: str, imported: str) -> str | None:
        """The banned path that this import reaches into, if the ban forbids it."""
        bound = _match(self.source, self.sources, importer)
        target = _match(self.target, self.targets, imported)
        if bound is None or target is None:
            return None
        # A ban on a directory above the bound one means the rest of that directory.
        inner = bound if paths.holds(target, bound) else target
        return None if paths.holds(inner, importer) and paths.holds(inner, imported) else target


def _match(pattern: str, matches: frozenset[str] | None, path: str) -> str | None:
    if matches is None:
        return pattern if paths.holds(pattern, path) else None
    return next((above for above in reversed(list(paths.lineage(path))) if above in matches), None)


@dataclass(frozen=True, slots=True)
class Owner:
    name: str
    provenance: Provenance


@dataclass(frozen=True, slots=True)
class Mention:
    """A contract's reference to a path that exists."""

    target: str
    provenance: Provenance


@dataclass(frozen=True, slots=True)
class Finding:
    code: str
    severity: Severity
    path: str
    line: int | None
    target: str | None
    message: str
    """What is wrong, and what to do."""
    provenance: Provenance
    evidence: tuple[Provenance, ...] = ()
    """Further places to look, such as each offending import."""
    subject: str = ""
    """What the finding is about, where `path` does not say or would change with unrelated edits."""

    @property
    def id(self) -> str:
        return stable_id(self.code, self.subject or self.path, self.target or "")


@dataclass(frozen=True, slots=True)
class UnclearRule:
    """Reads like a ban, but its subject is unclear or an exception stands beside it. Offered, never enforced."""

    source: str
    target: str
    provenance: Provenance
    doubt: str


@dataclass(frozen=True, slots=True)
class Contract:
    path: str
    declarations: tuple[Declaration, ...] = ()
    list_line: int | None = None
    """The line of the heading or label over a complete dependency list, if there is one."""
    bans: tuple[Ban, ...] = ()
    unclear_rules: tuple[UnclearRule, ...] = ()
    owners: tuple[Owner, ...] = ()
    owns: tuple[Mention, ...] = ()
    requires: tuple[Mention, ...] = ()
    """The skills and standards that it names."""
    mentions: tuple[Mention, ...] = ()
    findings: tuple[Finding, ...] = ()
    """What is wrong with the text itself, whatever the code does."""

    @property
    def directory(self) -> str:
        return paths.parent(self.path)

    @property
    def list_provenance(self) -> Provenance:
        return Provenance("declared", self.path, self.list_line, "dependency list" if self.list_line else "contract")


EdgeStatus = Literal["banned", "reversed", "undeclared", "unbacked", "backed", "unverifiable", "discovered", "tests"]
"""Where an edge stands in the truth table, most urgent first.

`undeclared` is docs behind code and `unbacked` is docs ahead of code. `discovered` is no drift: no list applies.
"""

EDGE_STATUSES: tuple[EdgeStatus, ...] = get_args(EdgeStatus)


@dataclass(frozen=True, slots=True)
class Edge:
    """A dependency between two paths: a view of the imports and the declaration behind it."""

    source: str
    target: str
    status: EdgeStatus
    provenance: Provenance
    imports: tuple[Import, ...] = ()
    condition: str = ""
    rule: Provenance | None = None
    """The ban or the dependency list that the imports break."""
    relation: str = ""
    """As in `Declaration`. Such an edge is `unverifiable`, has no imports, and is never drift."""
    severity: LinkSeverity | None = None
    """Of a relation or need."""
    external: bool = False
    """Whether the target is no path but a supplier's name, such as `external:bank`."""

    @property
    def code_backed(self) -> bool:
        return bool(self.imports)
