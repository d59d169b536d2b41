"""The facts that contracts, notes, deliverables and configs declare."""

from dataclasses import dataclass
from typing import ClassVar, Literal, get_args

from ..provenance import Provenance

LinkSeverity = Literal["breaks", "may-break", "types", "review"]
"""How badly a dependent suffers when what it depends on changes, strongest first."""

LINK_SEVERITIES: tuple[LinkSeverity, ...] = get_args(LinkSeverity)
NEEDS = "needs"
"""The relation of a deliverable to its supplier."""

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
    imports: ClassVar[tuple[()]] = ()
    mark: ClassVar[str] = "relation"
    """Its key in the legend. With `imports`, it lets a relation be listed among the graph's edges."""

    @property
    def description(self) -> str:
        """Its type and severity, such as `needs (breaks)`."""
        return f"{self.kind} ({self.severity})"

    @property
    def is_pointer(self) -> bool:
        """Whether it only points at its target. Such links run both ways by nature, so they make no cycle."""
        return self.kind in _POINTERS


@dataclass(frozen=True, slots=True)
class Owner:
    name: str
    provenance: Provenance


@dataclass(frozen=True, slots=True)
class NamedPath:
    """A contract's or a deliverable's reference to a path that exists."""

    target: str
    provenance: Provenance
