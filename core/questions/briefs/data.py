"""Putting a repository's text into a prompt so that it stays data."""

import hashlib
import re
from collections.abc import Iterable

from ...documents.excerpts import INERT_AT
from ...text import printable

# Local servers read a chat template's control tokens even inside a message, where one would start a new turn.
_CONTROL = re.compile(
    r"(<|\[)(?=[|｜][^\s|｜]{1,40}[|｜]?>|/?s>|[be]os>|(?:start|end)_of_turn>|</?SYS>>|/?(?:INST|SYSTEM_PROMPT)\])"
)
_ATTACHING = re.compile(r"(?<![!-~])@(?=\S)")


def inert(text: str, limit: int | None = None) -> str:
    """Return one line, of at most `limit` characters if that is given, which starts no turn and attaches no file."""
    line = printable(text if limit is None or len(text) <= limit else f"{text[:limit]}…").replace("\n", " ")
    return _ATTACHING.sub(INERT_AT, _CONTROL.sub(r"\1 ", line))


def block(name: str, rows: Iterable[str]) -> str:
    """Put rows between two marked lines. The mark is a hash of the rows, so none of them can end the block."""
    content = "".join(f"{row}\n" for row in rows)
    mark = hashlib.sha256(content.encode(errors="replace")).hexdigest()[:12]
    return f"BEGIN {name} {mark}\n{content}END {name} {mark}"


def line_ranges(numbers: set[int]) -> str:
    """Name some lines in short, as in "3-5, 9"."""
    starts = sorted(number for number in numbers if number - 1 not in numbers)
    ends = sorted(number for number in numbers if number + 1 not in numbers)
    ranges = [str(start) if start == end else f"{start}-{end}" for start, end in zip(starts, ends, strict=True)]
    return ", ".join(ranges[:12]) + (" and more" if ranges[12:] else "")
