"""Which lines of a file bear on a review: those that changed, and those that share words with the other side."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise

from ..errors import Unreadable
from ..slices.words import spaced
from ..source import Source, read_code
from ..text import lines

_LINE_START = 1000


def vocabulary(rows: Iterable[str]) -> frozenset[str]:
    """The longer words, without a plural's ending."""
    return frozenset(
        word.removesuffix("s") for row in rows for word in spaced(row[:_LINE_START]).split() if len(word) > 3
    )


def echoes(rows: Sequence[str], words: frozenset[str]) -> list[int]:
    """The lines that use any of the words, best first. A word counts for less the more lines use it."""
    shared = {number: found for number, row in enumerate(rows, 1) if (found := sorted(vocabulary([row]) & words))}
    uses = Counter(word for found in shared.values() for word in found)
    return sorted(shared, key=lambda number: -sum(1 / uses[word] for word in shared[number]))


def changed_lines(before: Source, path: str, rows: Sequence[str]) -> tuple[list[int], frozenset[int]]:
    """The lines that follow another line than they did, which finds deletions too, and those that are new.

    A real diff takes quadratic time on some files.
    """
    try:
        old = lines(read_code(before, path).decode(errors="replace"))
    except Unreadable:
        old = []
    pairs, known = set(pairwise([None, *old, None])), set(old)
    near = [min(number, len(rows)) for number, pair in enumerate(pairwise([None, *rows, None]), 1) if pair not in pairs]
    return near, frozenset(number for number, row in enumerate(rows, 1) if row not in known)
