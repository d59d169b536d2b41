"""The contracts from the root down to a directory are longer than Codex reads."""

from collections.abc import Iterator

from ...provenance import Provenance
from ..check import Check, Facts, Finding

_CODEX_LIMIT = 32 * 1024
"""Codex's default `project_doc_max_bytes`."""


def _find(facts: Facts) -> Iterator[Finding]:
    # Sizes are counted with LF line ends, so that a checkout on Windows gives the same finding.
    contracts = facts.declared.contracts
    sizes = {path: len(contract.text.replace("\r\n", "\n").encode()) for path, contract in contracts.items()}
    for contract in facts.declared.own_contracts:
        chain = [above.path for above in facts.declared.governing(contract.directory)]
        total = sum(sizes[path] for path in chain)
        if total - sizes[contract.path] <= _CODEX_LIMIT < total:
            message = (
                f"The contracts from the root to here hold {total:,} bytes, and Codex by default reads only the first "
                f"{_CODEX_LIMIT:,}. Shorten them, or move detail into linked files."
            )
            evidence = [Provenance("declared", path, None, f"{sizes[path]:,} bytes") for path in chain]
            yield CHECK.finding(evidence[0], message, at=Provenance("declared", contract.path), evidence=evidence)


CHECK = Check(
    code="DM002",
    severity="info",
    title="Contracts exceed 32 KiB together",
    label="too long",
    meaning="The contracts from the root to a directory exceed 32 KiB, Codex's default limit",
    advice="Shorten them, or move detail into linked files",
    find=_find,
)
