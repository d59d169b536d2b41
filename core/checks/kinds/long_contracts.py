"""The contracts from the root down to a directory are longer than Codex reads."""

from collections.abc import Iterator

from ...declared.agents.loading import Loading, size_of
from ...declared.agents.table import CODEX
from ...provenance import Provenance
from ...repository import paths
from ...repository.samples import is_sample
from ..check import Check, Facts, Finding


def _find(facts: Facts) -> Iterator[Finding]:
    instructions = facts.declared.instructions
    codex = instructions.agents[CODEX.name]
    files = [file for _, file in instructions.read_by(codex) if not is_sample(file.path) and not file.document.problem]
    if sum(size_of(file.document) for file in files) <= (codex.total_bytes or 0):
        return
    for directory in dict.fromkeys(file.directory for file in files):
        chain = Loading(instructions, codex, directory, directory).files[::-1]
        own = [file for file in chain if paths.parent(file.path) == directory and not file.document.problem]
        if own and own[0].bytes_taken is not None:
            sizes = {file.document.path: size_of(file.document) for file in chain}
            total = sum(size_of(file.document) for file in chain)
            message = (
                f"The files that Codex loads from the root to here hold {total:,} bytes, and it reads only the first "
                f"{codex.total_bytes:,}. Shorten them, or move detail into linked files."
            )
            evidence = [Provenance("declared", path, None, f"{size:,} bytes") for path, size in sizes.items()]
            yield CHECK.finding(evidence[0], message, evidence=evidence)


CHECK = Check(
    code="DM002",
    severity="info",
    title="Contracts exceed 32 KiB together",
    label="too long",
    meaning="The files that Codex loads from the root to a directory exceed its limit, by default 32 KiB",
    advice="Shorten them, or move detail into linked files",
    find=_find,
)
