"""The facts that contracts, notes, deliverables and configs declare."""

from dataclasses import dataclass
from typing import Literal, get_args

from ..provenance import Provenance
from ..repository import paths

LinkSeverity = Literal["breaks", "may-break", "types", "review"]
"""How badly a dependent suffers when what it depends on changes, strongest first."""

LINK_SEVERITIES: tuple[LinkSeverity, ...] = get_args(LinkSeverity)
NEEDS = "needs"
"""The relation of a deliverable to its supplier."""

RULE = "rule"
"""The kind of the suggestion to enforce an unconfirmed ban."""

_POINTERS = ("part of", "see also")


@dataclass(frozen=True, slots=True)
class Dependency:
    """A contract says that the directory `source` depends on `target`, which exists. Imports can bear it out."""

    source: str
    target: str
    provenance: Provenance
    condition: str = ""
    needs_import: bool = True
    """False if its entry says that the use is of another kind, such as a call over HTTP."""


@dataclass(frozen=True, slots=True)
class Relation:
    """A note or a deliverable says how it rests on `target`. No import can show that, so it is never drift."""

    source: str
    target: str
    kind: str
    """The type of a note's relation, such as `depends on`, or `NEEDS`."""
    severity: LinkSeverity
    provenance: Provenance
    condition: str = ""
    is_external: bool = False
    """Whether the target is no path but a supplier's name, such as `external:bank`."""

    @property
    def description(self) -> str:
        """Its type and severity, such as `needs (breaks)`."""
        return f"{self.kind} ({self.severity})"

    @property
    def is_pointer(self) -> bool:
        """Whether it only points at its target. Such links run both ways by nature, so they make no cycle."""
        return self.kind in _POINTERS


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
    directory: str | None = None
    """For a ban that binds a rule's globs, the directory that stands for all of them in its finding."""

    @property
    def sentence(self) -> str:
        return f"{self.source} must not import {self.target}"

    @property
    def wording(self) -> str:
        """The words that declare it, on one line."""
        return " ".join(self.provenance.detail.split())

    def binds_any_of(self, path: str) -> bool:
        """Tell whether it binds a path, or anything under it."""
        bound = (self.source,) if self.sources is None else (self.source, *self.sources)
        return self.binds(path) or any(paths.holds(path, source) for source in bound)

    def binds(self, path: str) -> bool:
        return _match(self.source, self.sources, path) is not None

    def forbids(self, importer: str, imported: str) -> str | None:
        """Return the banned path that this import reaches into, if the ban forbids it."""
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
    """A sentence that reads like a ban but leaves a doubt. It is offered as a suggestion, and never enforced."""

    source: str
    target: str
    provenance: Provenance
    doubt: str
