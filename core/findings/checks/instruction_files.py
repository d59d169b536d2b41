"""Instruction files and skills that are too long for an agent, or cannot work as they are written."""

from collections.abc import Iterator

from ...declared.agents.diagnosis import find_faults
from ...declared.agents.loading import Loading, size_of
from ...declared.agents.table import CODEX
from ...declared.problems import LoadingFault
from ...provenance import Provenance
from ...repository import paths
from ..check import Check, Facts, Finding


def _find_long_contracts(facts: Facts) -> Iterator[Finding]:
    """Report the file at which the limit is first passed, and not again those below it."""
    instructions = facts.declared.instructions
    codex = instructions.agents[CODEX.name]
    limit, unlimited = codex.total_bytes or 0, codex._replace(total_bytes=None)
    files = [file for _, file in instructions.read_by(codex) if facts.declared.origins.is_ours(file.path)]
    if sum(size_of(file.document) for file in files) <= limit:
        return
    for directory in dict.fromkeys(file.directory for file in files):
        chain = Loading(instructions, unlimited, directory, directory).files[::-1]
        sizes = [size_of(file.document) for file in chain]
        if sum(sizes[1:]) <= limit < sum(sizes) and paths.parent(chain[0].path) == directory:
            message = (
                f"The files that Codex loads from the root to here hold {sum(sizes):,} bytes, and it reads only the "
                f"first {limit:,}. Shorten them, or move detail into linked files."
            )
            evidence = [
                Provenance("declared", file.document.path, None, f"{size:,} bytes")
                for file, size in zip(chain, sizes, strict=True)
            ]
            yield LONG_CONTRACTS.finding(evidence[0], message, evidence=evidence)


LONG_CONTRACTS = Check(
    code="DM002",
    severity="info",
    title="Contracts exceed 32 KiB together",
    label="too long",
    meaning="The files that Codex loads from the root to a directory exceed its limit, by default 32 KiB",
    advice="Shorten them, or move detail into linked files",
    find=_find_long_contracts,
)


def _find_unworkable_file(facts: Facts) -> Iterator[Finding]:
    declared = facts.declared
    mentioned = {named.target for contract in declared.own_contracts for named in contract.named_paths}
    faults: dict[tuple[str, str], LoadingFault] = {}
    found = find_faults(declared.instructions, declared.names, declared.contracts, mentioned)
    # Several agents may read one file, and the one that fares worst speaks for them all.
    for fault in sorted(found, key=lambda fault: fault.is_minor):
        faults.setdefault((fault.provenance.source, fault.target), fault)
    for fault in faults.values():
        if declared.origins.is_ours(fault.provenance.source):
            severity = "info" if fault.is_minor else "warning"
            yield UNWORKABLE_FILE.finding(fault.provenance, fault.message, fault.target, severity=severity)


UNWORKABLE_FILE = Check(
    code="DM009",
    severity="warning",
    may_be_info=True,
    title="Instruction file cannot work",
    label="cannot work",
    group="not-loaded",
    meaning="A contract or skill has a dead glob, bad front matter, an ignored name, a failing import or a conflict",
    advice="Mend the line or the name that is given",
    find=_find_unworkable_file,
)
