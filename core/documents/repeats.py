"""Finding the blocks of text that several documents share."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

_SHORTEST = 40
"""Fewer characters than this, as in "Run the tests.", may be alike by chance, and cost little."""
_OPENS_BLOCK = re.compile(r"\s*(?:[-*+] |\d{1,9}[.)] |#{1,6} |\|)")
_FENCE = re.compile(r"\s*(?:```|~~~)")
_MARKER = re.compile(r"^(?:[-*+]|\d{1,9}[.)]) ")


class Block(NamedTuple):
    """A paragraph, list item, heading, table row or code block. Its lines count from 0, and `end` is past the last."""

    start: int
    end: int
    wording: str
    """Its text, whatever its wrapping and its list marker."""

    @property
    def is_telling(self) -> bool:
        """Whether it is long enough to be a repeat wherever it stands."""
        return len(self.wording) >= _SHORTEST and not self.is_heading and bool(self.wording.strip("|-: "))

    @property
    def is_heading(self) -> bool:
        return self.wording.startswith("#")


def find_blocks(rows: Sequence[str]) -> list[Block]:
    starts = list(_starts(rows))
    texts = (
        (start, "\n".join(rows[start:end]).rstrip())
        for start, end in zip(starts, [*starts[1:], len(rows)], strict=False)
    )
    return [
        Block(start, start + text.count("\n") + 1, _MARKER.sub("", " ".join(text.split()))) for start, text in texts
    ]


def _starts(rows: Sequence[str]) -> Iterator[int]:
    is_fenced, is_open = False, False
    for number, row in enumerate(rows):
        is_fence = bool(_FENCE.match(row))
        if row.strip() and not is_fenced and (not is_open or is_fence or _OPENS_BLOCK.match(row)):
            yield number
        is_fenced ^= is_fence
        is_open = bool(row.strip()) and not is_fence and not row.lstrip().startswith("#")
