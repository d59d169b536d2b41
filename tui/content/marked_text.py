"""A contract's text, with each statement marked by its verdict."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from ...core.legend import MARKS
from ...core.questions.contract import Contract
from ...core.questions.discover import QueuedProposal
from ...core.questions.statements import WORST_FIRST, Judgement
from ..page import TextLine, TextPiece

_LONGEST_LINE = 4000
_PADDING = re.compile(r"(?<![ │])(  ) +|(---)-+")
"""What aligns a table's columns or a tree's remarks. Wrapped lines cannot stay aligned, so it only wastes room."""
_INDENT = re.compile(r"[\s│|]*")


class _Stretch(NamedTuple):
    """The part of one line that a statement covers."""

    start: int
    end: int
    key: str
    statement: Judgement
    is_first: bool


def style_of(statement: Judgement) -> str:
    return "waived" if statement.waiver else statement.verdict


def marked_text(
    contract: Contract, statements: Mapping[str, Judgement], proposals: Sequence[QueuedProposal]
) -> Iterator[TextLine]:
    """Yield the lines of a contract, given its statements by their rows' keys.

    A mark stands before the words of each statement. One that a whole sentence or list makes is named after its line,
    and so is a proposal.
    """
    document = contract.reading.document
    rows = document.lines
    stretches: dict[int, list[_Stretch]] = defaultdict(list)
    tags: dict[int, dict[str, Judgement]] = defaultdict(dict)
    for key, statement in statements.items():
        span = statement.span
        if span is None or statement.statement.is_summary:
            tags[statement.line][key] = statement
            continue
        for number in range(span.line, span.end_line + 1):
            end = span.end_column if number == span.end_line else len(rows[number - 1])
            is_first = number == span.line
            stretches[number].append(_Stretch(span.column if is_first else 0, end, key, statement, is_first))
    proposed: dict[int, list[str]] = defaultdict(list)
    for suggestion, wording in proposals:
        proposed[wording.line].append(suggestion.id)
    for number, row in enumerate(rows, 1):
        is_heading = document.block_starts.get(number - 1) == "heading"
        style = "muted" if number - 1 in document.fence_lines else "key" if is_heading else ""
        pieces = list(_pieces(row, style, stretches[number]))
        for key, statement in tags[number].items():
            word = statement.statement.label or statement.kind
            pieces += (
                TextPiece(" "),
                TextPiece(f"‹{_glyph(statement)}\xa0{word}›", style_of(statement), frozenset([key])),
            )
        for key in proposed[number]:
            pieces += (TextPiece(" "), TextPiece("‹◇\xa0proposal›", "inferred", frozenset([key])))
        here = [*(stretch.statement for stretch in stretches[number]), *tags[number].values()]
        worst = min((found for found in here if found.needs_attention), key=_badness, default=None)
        flag = (_glyph(worst), worst.verdict) if worst else ("◇" if proposed[number] else " ", "inferred")
        yield TextLine((flag, (f"{number:>{len(str(len(rows)))}} ", "muted")), pieces, number)


def _pieces(row: str, style: str, stretches: Sequence[_Stretch]) -> Iterator[TextPiece]:
    """Cut a line into styled pieces. Where statements overlap, the innermost gives the colour."""
    indent = found.end() if (found := _INDENT.match(row)) else 0
    for start, end in pairwise(sorted({0, indent, len(row), *(edge for stretch in stretches for edge in stretch[:2])})):
        over = [stretch for stretch in stretches if stretch.start <= start < stretch.end]
        for stretch in over:
            if stretch.start == start and stretch.is_first:
                yield TextPiece(_glyph(stretch.statement), style_of(stretch.statement), frozenset([stretch.key]))
        inner = min(over, key=lambda stretch: (stretch.end - stretch.start, _badness(stretch.statement)), default=None)
        words = row[start:end][:_LONGEST_LINE].expandtabs(4)
        yield TextPiece(
            _PADDING.sub(r"\1\2", words) if start >= indent else words,
            style_of(inner.statement) if inner else style,
            frozenset(stretch.key for stretch in over),
        )


def _glyph(statement: Judgement) -> str:
    return MARKS[statement.verdict].glyph


def _badness(statement: Judgement) -> int:
    return WORST_FIRST.index(statement.verdict)
