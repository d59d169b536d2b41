"""What a deliverable says."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from ...provenance import Provenance
from ...repository import paths
from ..model import NEEDS, NamedPath, Relation

UNKNOWN = "unknown"


class Need(NamedTuple):
    supplier: str
    """The supplier, as written after `from`."""
    condition: str
    provenance: Provenance
    when: str = ""
    gating: bool = True
    evidence: tuple[str, ...] = ()
    target: str | None = None
    """The supplier's path or, for one outside the repository, its name with the prefix. None if it is missing."""
    is_external: bool = False


@dataclass(frozen=True, slots=True)
class Deliverable:
    id: str
    name: str
    provenance: Provenance
    """Its `id` line."""
    needs: tuple[Need, ...] = ()
    text_file: str | None = None
    """The ScopeOfWork.md beside it."""
    code_paths: tuple[tuple[str, Provenance], ...] = ()
    """Root-relative globs."""
    code: tuple[NamedPath, ...] = ()
    """The files and directories that those match."""
    checks: tuple[str, ...] = ()

    @property
    def path(self) -> str:
        return self.provenance.source

    @property
    def directory(self) -> str:
        return paths.parent(self.path)

    @property
    def relations(self) -> Iterator[Relation]:
        for need in self.needs:
            if need.target:
                condition = f"{need.condition} (when: {need.when})".lstrip() if need.when else need.condition
                severity = "breaks" if need.gating else "review"
                yield Relation(
                    self.directory, need.target, NEEDS, severity, need.provenance, condition, need.is_external
                )
