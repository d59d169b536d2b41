"""One state of a repository. The explorer, the commands and the MCP server are three views of it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from .checks.check import SEVERITIES, Finding
from .code.model import Code
from .declared.config import Config
from .errors import DriftmapError, Missing, Unreadable
from .provenance import Provenance
from .repository import paths
from .repository.history import Basis
from .repository.source import Source
from .repository.tree import Tree

if TYPE_CHECKING:
    from .checks.decisions import Decisions
    from .declared.reader import Declared
    from .graph.graph import Graph

MEMORY = ".acc-memory.md"


@dataclass(frozen=True, eq=False)
class Snapshot:
    """Each part is imported and derived when first asked for, so a command pays only for what it shows."""

    source: Source
    basis: Basis
    config: Config
    tree: Tree
    code: Code

    @cached_property
    def declared(self) -> "Declared":
        from .declared.reader import read_declared

        return read_declared(self.source, self.tree, self.code, self.config)

    @cached_property
    def graph(self) -> "Graph":
        from .graph.graph import Graph

        return Graph(self.tree, self.code, self.declared)

    @cached_property
    def decisions(self) -> "Decisions":
        from .checks.decisions import read_decisions

        return read_decisions(self.source)

    @cached_property
    def all_findings(self) -> list[Finding]:
        """Worst first, with those that a person has accepted."""
        from .checks.contracts import graph_findings
        from .checks.drift import drift_findings

        found = (
            *self.config.findings,
            *self.decisions.findings,
            *self.declared.findings,
            *drift_findings(self.graph),
            *graph_findings(self.source, self.graph),
        )
        return sorted(
            found, key=lambda f: (SEVERITIES.index(f.severity), f.path, f.line or 0, f.code, f.target or "", f.message)
        )

    @cached_property
    def findings(self) -> list[Finding]:
        return [self.decisions.narrow(each) for each in self.all_findings if not self.decisions.accepts(each)]

    @cached_property
    def memory(self) -> dict[str, Provenance]:
        """By boundary. Memory is often git-ignored, so it is looked for by name; then it is not in `tree`."""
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

    def require(self, path: str) -> str:
        """The normal form of a root-relative path that a person or agent gave, or a deliverable's directory."""
        normal = paths.join(paths.ROOT, path)
        if normal in self.tree:
            return normal
        if (slashed := paths.join(paths.ROOT, path.replace("\\", "/"))) in self.tree:
            return slashed
        if holders := self.declared.names.by_id(path, paths.ROOT):
            if holders[1:]:
                raise DriftmapError(f"{path} is the id of {holders[0]} and of {holders[1]}. Give the path.")
            return holders[0]
        if paths.escapes(normal):
            raise DriftmapError(f"{path} is outside the repository.")
        from difflib import get_close_matches

        known = [*sorted(self.tree.directories), *self.tree.sorted_files]
        namesakes = [other for other in known if f"/{other.lower()}".endswith(f"/{normal.lower()}")]
        above = next(step for step in paths.lineage(normal) if step in self.tree)
        ids = [each.id for each in self.declared.deliverables.values()]
        close = namesakes or get_close_matches(normal, [*self.tree.children(above), *ids], 1, 0.8)
        hint = f" Did you mean {close[0]}?" if close else ""
        raise DriftmapError(f"{path} is not in the repository, or is ignored.{hint}")
