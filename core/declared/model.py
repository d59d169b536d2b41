"""The facts. Each carries its provenance, so one without a source cannot be built."""

from dataclasses import dataclass
from typing import Literal, get_args

from ..checks.check import Finding
from ..provenance import Provenance
from ..repository import paths

LinkSeverity = Literal["breaks", "may-break", "types", "review"]
"""How badly a dependent suffers when what it depends on changes, strongest first."""

LINK_SEVERITIES: tuple[LinkSeverity, ...] = get_args(LinkSeverity)
NEEDS = "needs"
"""The relation of a deliverable to its supplier."""


def is_pointer(relation: str) -> bool:
    """Whether a relation only points at its target. Such links run both ways by nature, so they make no cycle."""
    return relation in ("part of", "see also")


@dataclass(frozen=True, slots=True)
class Dependency:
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
class UnconfirmedBan:
    """Reads like a ban, but its subject is unclear or an exception stands beside it. Offered, never enforced."""

    source: str
    target: str
    provenance: Provenance
    doubt: str


@dataclass(frozen=True, slots=True)
class Contract:
    path: str
    declarations: tuple[Dependency, ...] = ()
    list_line: int | None = None
    """The line of the heading or label over a complete dependency list, if there is one."""
    bans: tuple[Ban, ...] = ()
    unconfirmed_bans: tuple[UnconfirmedBan, ...] = ()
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
