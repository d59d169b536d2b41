"""Contracts, source files and notes that could not be read or analysed."""

from collections.abc import Iterator

from ...errors import Missing, NotText
from ...provenance import Provenance
from ...repository import paths
from ...repository.source import CODE_LIMIT, too_large
from ..check import Check, Facts, Finding


def _find_contract_not_text(facts: Facts) -> Iterator[Finding]:
    for contract in facts.declared.own_contracts:
        if isinstance(contract.problem, NotText):
            message = f"This contract was not read: {contract.problem}. Save it as UTF-8."
            yield CONTRACT_NOT_TEXT.finding(contract.list_provenance, message)


CONTRACT_NOT_TEXT = Check(
    code="ACC001",
    severity="error",
    title="Contract is not UTF-8 text",
    label="not text",
    meaning="A contract is not UTF-8 text",
    advice="Save it as UTF-8",
    find=_find_contract_not_text,
)


def _find_no_analyzer(facts: Facts) -> Iterator[Finding]:
    for unknown in facts.code.unknowns:
        if unknown.kind == "no-analyzer":
            message = f"There is {unknown.detail}, so their imports are not in the graph. Declare those by hand."
            yield NO_ANALYZER.finding(unknown.provenance, message, subject=paths.extension(unknown.path))


NO_ANALYZER = Check(
    code="ACC040",
    severity="info",
    title="No analyzer for a language",
    label="no analyzer",
    meaning="A language has no analyzer. It is reported once for each extension",
    advice="Declare those dependencies by hand",
    find=_find_no_analyzer,
)


def _find_unread_file(facts: Facts) -> Iterator[Finding]:
    for unknown in facts.unknowns:
        # A source file of that size is a bundle, whatever its name, and nobody can mend it. It stays an unknown.
        is_bundle = unknown.path in facts.code.files and unknown.detail == str(too_large(CODE_LIMIT))
        if unknown.kind == "unreadable-file" and not is_bundle and facts.declared.origins.is_ours(unknown.path):
            message = f"This file was not analysed: {unknown.detail}. Mend it, or `ignore` it in the config."
            yield UNREAD_FILE.finding(unknown.provenance, message)
    for contract in facts.declared.own_contracts:
        # A contract in another encoding has a check of its own.
        if contract.problem and not isinstance(contract.problem, NotText):
            is_dangling = isinstance(contract.problem, Missing) and contract.path not in facts.tree.absent
            cause = "it is a link to a file that is not there" if is_dangling else contract.problem
            message = f"This contract was not read: {cause}. Mend it, or `ignore` it."
            yield UNREAD_FILE.finding(contract.list_provenance, message)
    for note in facts.declared.unread_notes:
        message = f"This note was not read: {note.cause}. Mend it, or `ignore` it."
        yield UNREAD_FILE.finding(Provenance("declared", note.path, None, "note"), message)


UNREAD_FILE = Check(
    code="ACC041",
    severity="warning",
    title="File could not be analysed",
    label="unread",
    meaning="A file could not be read, or a manifest, contract or note is over its size limit",
    advice="Mend it, or `ignore` it",
    find=_find_unread_file,
)
