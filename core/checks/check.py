"""x"""

from dataclasses import dataclass
from typing import Literal, get_args

from ..provenance import Provenance, stable_id

Severity = Literal["error", "warning", "info"]

SEVERITIES: tuple[Severity, ...] = get_args(Severity)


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
