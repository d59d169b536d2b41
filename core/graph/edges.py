"""The edges of the graph."""

from dataclasses import dataclass
from typing import Literal, get_args

from ..code.model import Import
from ..declared.model import LinkSeverity
from ..provenance import Provenance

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
    """As in `Dependency`. Such an edge is `unverifiable`, has no imports, and is never drift."""
    severity: LinkSeverity | None = None
    """Of a relation or need."""
    external: bool = False
    """Whether the target is no path but a supplier's name, such as `external:bank`."""

    @property
    def code_backed(self) -> bool:
        return bool(self.imports)
