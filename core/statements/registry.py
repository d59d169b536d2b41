"""The kinds of statement, and the reading of a contract for all of them."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from operator import attrgetter

from ..declared.contracts.contract import Contract
from .citations.kind import CITATION
from .commands.kind import COMMAND
from .dependencies.kind import DEPENDENCY
from .inventories.kind import INVENTORY
from .names.kind import NAME
from .owners.kind import OWNER
from .paths.kind import PATH
from .reader import read_references
from .rules.kind import RULE
from .statement import Repeat, Statement
from .values.kind import VALUE

KINDS = {kind.name: kind for kind in (PATH, NAME, COMMAND, VALUE, INVENTORY, DEPENDENCY, OWNER, CITATION, RULE)}
"""Paths are judged first. They are quick, and if one fails, git can work while the rest is judged."""
_WITNESSED = (PATH, NAME, COMMAND)
"""The kinds that a witness can break. Only those are read in a prompt, a guide or settings."""


def read_statements(contract: Contract) -> tuple[Statement, ...]:
    """Return a contract's statements in the order in which they are written."""
    reading = contract.reading
    statements = list(read_references(reading, contract.listed))
    for kind in KINDS.values() if contract.placement.role in ("contract", "skill") else _WITNESSED:
        statements += list(kind.read(reading, statements)) if kind.read else ()
    if unknown := {statement.kind for statement in statements} - KINDS.keys():
        raise LookupError(f"No registered kind of statement would judge {sorted(unknown)}.")
    statements.sort(key=attrgetter("span"))
    blocks = reading.passages or reading.code_blocks
    return _with_occurrences(statements, blocks[0].file_lines) if blocks else ()


def _with_occurrences(statements: Sequence[Statement], lines: Sequence[str]) -> tuple[Statement, ...]:
    indexes_by_identity: dict[Hashable, list[int]] = defaultdict(list)
    for index, statement in enumerate(statements):
        indexes_by_identity[statement.identity].append(index)
    placed = list(statements)
    for indexes in indexes_by_identity.values():
        texts = tuple(lines[statements[index].span.line - 1] for index in indexes)
        for position, index in enumerate(indexes):
            placed[index] = statements[index]._replace(occurrence=Repeat(texts, position))
    return tuple(placed)
