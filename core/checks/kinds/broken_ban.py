"""An import breaks a ban."""

from collections.abc import Iterator

from ...graph.edges import describe_imports
from ..check import Check, Facts, Finding


def _find(facts: Facts) -> Iterator[Finding]:
    for edge in facts.graph.violations:
        rule = edge.rule or edge.provenance
        message = (
            f"{edge.source} imports {edge.target} ({describe_imports(edge.imports)}), which {rule.place} bans. "
            "Remove the import, or lift the ban."
        )
        subject = f"{rule.source}:{edge.source}"
        yield CHECK.finding(
            edge.provenance, message, edge.target, evidence=[rule], imports=edge.imports, subject=subject
        )


CHECK = Check(
    code="ACC024",
    severity="error",
    title="Import breaks a ban",
    label="banned",
    group="violations",
    meaning="An import breaks a ban",
    advice="Remove the import, or lift the ban",
    find=_find,
)
