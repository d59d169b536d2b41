"""The subcommands and flags that a command gives to a program of the repository."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...code.words import Search
from ...declared.contracts.contract import Contract
from ...declared.contracts.reading import ContractReading
from ...documents.passages import Passage
from ...documents.references import Reference
from ...documents.shell import Word
from ..excuses import excuse
from ..grounds import Grounds, Stated
from ..judgement import Judgement
from ..reader import statement_in
from ..statement import Statement
from .searches import any_spelling

_FLAG = re.compile(r"--[a-z][a-z\d]+(?:-[a-z\d]+)*(?==|$)")
_SUBCOMMAND = re.compile(r"[a-z][a-z\d]{2,}(?:[-_:][a-z\d]+)*")


class ArgumentUse(NamedTuple):
    script: str = ""
    """The file that is given a subcommand. A flag has none, since any module may read it."""


def read_arguments(
    reading: ContractReading, passage: Passage, words: Sequence[Word], script: str
) -> Iterator[Statement]:
    """Read the words that follow a script of the repository or, with no `script`, one of its tasks."""
    for index, word in enumerate(words):
        flag = _FLAG.match(word.text)
        is_subcommand = index == 0 and script and _SUBCOMMAND.fullmatch(word.text)
        name = flag[0] if flag else word.text
        if (flag or is_subcommand) and passage.text.startswith(name, word.start):
            reference = Reference(name, "argument", passage.line, word.start, word.start + len(name))
            yield statement_in(reading, passage, reference, "name")._replace(detail=ArgumentUse("" if flag else script))


class StatedArgument(NamedTuple):
    contract: Contract
    statement: Statement
    use: ArgumentUse
    searches: Sequence[Search]


def stated_arguments(grounds: Grounds, stated: Stated) -> list[StatedArgument]:
    return [
        StatedArgument(contract, statement, use, _searches(grounds, statement.reference.written, use))
        for contract, statement in stated
        if isinstance(use := statement.detail, ArgumentUse)
    ]


def judge_arguments(grounds: Grounds, arguments: Sequence[StatedArgument]) -> Iterator[Judgement]:
    """Judge those that the code does not quote. They may be values or another tool's, so only a witness breaks one."""
    found = grounds.words.find({search for argument in arguments for search in argument.searches})
    for contract, statement, use, some in arguments:
        name = statement.reference.written
        if not any(found[search] for search in some) and not excuse(statement, "existence"):
            reason = f"`{name}` is not in {use.script or 'the code'}"
            yield Judgement(contract, statement, "unchecked", reason, name, question=some[0])


def _searches(grounds: Grounds, name: str, use: ArgumentUse) -> list[Search]:
    """Return the searches that keep an argument alive. The first is also how a witness must have it."""
    if use.script:
        imported = (one.target for one in grounds.code.imports_from(use.script))
        quoted = Search(((f'"{name}"',), (f"'{name}'",)), use.script)
        return [quoted, *(quoted._replace(under=place) for place in imported), Search(((name,),), use.script, "code")]
    spellings = any_spelling(name)._replace(aside=False)
    return [Search(((name,),), aside=False), *([spellings] if name.count("-") > 2 else [])]
