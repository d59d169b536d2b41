"""One contract while it is being read."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ...checks.check import Finding, Severity
from ...documents.passages import Passage
from ...documents.sentences import Reference
from ...provenance import Provenance
from ...repository import paths
from ..names.resolver import NameResolver

SELF = (
    r"(?:(?:this|the current) (?:\w+ )?(?:module|package|crate|directory|folder|layer|library|component|service|app"
    r"|code|boundary|project|subsystem|plugin|feature)|we|it)"
)
"""How a contract speaks of its own directory."""

LIST = r"§(?:(?: ?\([^()]{0,80}\))?(?:,? (?:and|or|nor|plus|&|\+|/) |[,;] ?)(?:(?:on|from|the) )?§)*"
"""References in a row, each perhaps with a remark in brackets."""


@dataclass
class Document:
    path: str
    passages: Sequence[Passage]
    targets: NameResolver
    findings: list[Finding] = field(default_factory=list[Finding])
    judged: set[Reference] = field(default_factory=set[Reference])
    """The references that one rule has dealt with, so that no other reports them."""

    @property
    def directory(self) -> str:
        return paths.parent(self.path)

    def resolve(self, reference: Reference) -> str | None:
        return self.targets.resolve(self.directory, reference)

    def resolve_word(self, word: str) -> str | None:
        """A plain word that is the name of a directory or package."""
        path = self.resolve(Reference(word, "bare", 0, 0))
        return path if path in self.targets.tree.directories else None

    def provenance(self, line: int, detail: str) -> Provenance:
        return Provenance("declared", self.path, line, detail)

    def report(self, code: str, severity: Severity, reference: Reference, target: str, message: str) -> None:
        provenance = self.provenance(reference.line, reference.written)
        self.findings.append(Finding(code, severity, self.path, reference.line, target, message, provenance))
