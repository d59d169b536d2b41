"""Where a contract's list items, table rows and other tools' blocks lie. Lines count from 0; an end is exclusive."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..documents.markdown import parse
from ..text import lines

_COMMENT = re.compile(r"\s*<!--(.*)-->\s*")
_OPENS = re.compile(r"(?<![a-z])(?:begin|start)(?![a-z])", re.IGNORECASE)
_CLOSES = re.compile(r"(?<![a-z])(?:end|stop)(?![a-z])", re.IGNORECASE)
_GENERATED = re.compile(
    r"@generated|\b(?:this|the) (?:file|document) (?:is|was) (?:auto-?|automatically )?generated"
    r"|<!--.*(?:generated (?:by|from)|do not edit)",
    re.IGNORECASE,
)
_HEADER_LINES = 6


class ListEntry(NamedTuple):
    """A list item or a table's body row."""

    start: int
    end: int
    is_row: bool
    container: tuple[int, int]
    """The list or table."""

    def holds(self, line: int | None) -> bool:
        """`line` counts from 1, as in a provenance."""
        return line is not None and self.start < line <= self.end


def entries(text: str) -> list[ListEntry]:
    """Outer before inner, without the blank lines that follow them."""
    rows = lines(text)
    containers: dict[int, tuple[int, int]] = {}
    found: list[ListEntry] = []
    for token in parse(text)[0]:
        if not token.map:
            continue
        start, end = token.map
        while end > start + 1 and not rows[min(end, len(rows)) - 1].strip(" \t>"):
            end -= 1
        if token.type in ("bullet_list_open", "ordered_list_open", "table_open"):
            containers[token.level] = (start, end)
        elif token.type == "list_item_open":
            found.append(ListEntry(start, end, False, containers[token.level - 1]))
        elif token.type == "tr_open" and start > containers[token.level - 2][0]:
            found.append(ListEntry(start, end, True, containers[token.level - 2]))
    return found


def marked_lines(rows: Sequence[str]) -> list[tuple[int, int]]:
    """The blocks that another tool rewrites, with their markers. A generated file is one block with no edges."""
    blocks: list[tuple[int, int]] = []
    opened: list[int] = []
    comments: dict[str, int] = {}
    for index, row in enumerate(rows):
        if not (comment := _COMMENT.fullmatch(row)):
            continue
        words = comment[1].strip()
        if words.startswith("/") and (name := words[1:].strip()) in comments:
            blocks.append((comments[name], index + 1))
        elif opened and (_CLOSES.search(words) or words.startswith("/")):
            blocks.append((opened.pop(), index + 1))
        elif _OPENS.search(words):
            opened.append(index)
        comments[words] = index
    header = (index for index, row in enumerate(rows[:_HEADER_LINES]) if _GENERATED.search(row[:500]))
    if any(not any(start <= index < end for start, end in blocks) for index in header):
        return [(-1, len(rows) + 1)]
    return blocks
