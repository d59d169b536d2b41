"""The names that no backticks mark: those in bold, those that an example imports, and the variables that a block sets.

Many are a product's or another tool's, so one that is missing is not even doubtful. Only a witness breaks it.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from ...code.tasks.options import ASSIGNMENT
from ...code.words import is_distinctive
from ...declared.contracts.reading import ContractReading
from ...documents.passages import Passage
from ...documents.references import Reference
from ...documents.shell import SHELL_LANGUAGES, ShellCommand, read_shell
from ...documents.tokens import tags_of
from ..commands.surroundings import said_by
from ..judgement import Judgement
from ..reader import MEANING_TAGS, statement_in
from ..statement import Statement
from .reader import name_use

_BOLD = re.compile(r"\*\*([A-Za-z_]\w*(?:\(\))?)(?:\*\*(?= ?(?:$|[:(|—–-]))|:\*\*)")
_CODE_LIKE = re.compile(r"\w+\(\)|[a-z]+[A-Z]\w*|[A-Z][a-z]+(?:[A-Z][a-z]+)+|[^\W_]+_\w+")
_VARIABLE = re.compile(r"[A-Z][A-Z\d]*(?:_[A-Z\d]+)+(?==)")


def read_unmarked_names(reading: ContractReading) -> Iterator[Statement]:
    """Read them in a contract or a guide. A skill or a prompt often shows code that it has its agent write."""
    if reading.placement.role not in ("contract", "guide"):
        return
    for passage in reading.passages:
        if passage.kind in ("item", "row"):
            yield from _in_bold(reading, passage)
    for block in reading.code_blocks:
        yield from (
            _variables(reading, block) if block.language.lower() in SHELL_LANGUAGES else _imported(reading, block)
        )


def as_unmarked(judgement: Judgement) -> Judgement:
    """Leave an unmarked name unchecked if it is missing or, but for a variable, if the code only uses it."""
    reference, search = judgement.statement.reference, judgement.definition
    is_only_used = search is not None and search.need in ("word", "code") and not reference.written.isupper()
    if reference.form == "word" and (judgement.verdict == "doubtful" or is_only_used):
        return replace(judgement, verdict="unchecked")
    return judgement


def _statement(reading: ContractReading, passage: Passage, name: str, start: int) -> Statement:
    reference = Reference(name, "word", passage.line, start, start + len(name))
    use = name_use(reference._replace(form="code"), None)
    return statement_in(reading, passage, reference, "name")._replace(detail=use)


def _in_bold(reading: ContractReading, entry: Passage) -> Iterator[Statement]:
    """Read a name in bold that opens an entry, if it is spelled as only code is."""
    bold = _BOLD.match(entry.text)
    if bold and _CODE_LIKE.fullmatch(bold[1]):
        tags = tags_of(entry.tokens) & MEANING_TAGS
        yield _statement(reading, entry, bold[1], bold.start(1))._replace(tags=tags, clause_tags=tags)


def _variables(reading: ContractReading, block: Passage) -> Iterator[Statement]:
    """Read the variables that a block sets for a program. One that the block itself expands is its own."""
    commands = (step for step in read_shell(block.text) if isinstance(step, ShellCommand)) if "=" in block.text else ()
    for words, comment in commands:
        for word in words[1:] if words[0].text in ("export", "env") else words:
            if not ASSIGNMENT.match(word.text):
                break
            variable = _VARIABLE.match(block.text, word.start)
            if variable and not re.search(rf"\$\{{?{variable[0]}\b", block.text):
                tags, clause_tags = said_by(comment, block.tongue)
                yield _statement(reading, block, variable[0], word.start)._replace(tags=tags, clause_tags=clause_tags)


def _imported(reading: ContractReading, block: Passage) -> Iterator[Statement]:
    """Read the names that an example takes from this repository's own modules."""
    code, written = reading.names.code, block.language.lower()
    languages = (code.languages[name] for name in code.conventions)
    language = next((one for one in languages if written == one.name or f".{written}" in one.extensions), None)
    # An import is resolved as if it stood in one of the source files that the contract governs.
    files = reading.names.tree.files_under(reading.directory) if language else ()
    example = next(
        (file for file in files if language and file.endswith(language.extensions[0]) and file in code.files), ""
    )
    if not example:
        return
    rows = block.text.split("\n")
    for line, names in code.reader.own_imports_in(example, block.text.encode()):
        start = sum(len(row) + 1 for row in rows[: line - 1])
        # A comment over an import may set it out as the wrong one.
        comment = rows[line - 2] if line > 1 and rows[line - 2].lstrip()[:1] in ("#", "/") else ""
        tags, clause_tags = said_by(comment.lstrip(" #/"), block.tongue)
        for name in filter(is_distinctive, names):
            if place := re.compile(rf"(?<![\w./-]){re.escape(name)}(?![\w./-])").search(block.text, start):
                yield _statement(reading, block, name, place.start())._replace(tags=tags, clause_tags=clause_tags)
