"""Finding a word where it stands whole, and not as a part of a longer one."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from operator import itemgetter

from ahocorasick_rs import BytesAhoCorasick, Implementation

_LONG_TEXT = 16_000
"""From this size an automaton repays its making. It is ten times as fast as `bytes.find`."""
_HYPHEN = ord("-")
TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256))
"""A table that turns each byte that is no part of a word into a space."""
_IN_WORDS = frozenset(TO_SPACES) - {32}


def word_starts(data: bytes, word: str) -> Iterator[int]:
    """Yield where a word stands whole in a text. A word with a hyphen is not whole inside a longer such word."""
    encoded, is_hyphenated = word.encode(errors="surrogatepass"), "-" in word
    for start in _starts(data, encoded):
        before, after = start - 1, start + len(encoded)
        if is_hyphenated and before >= 0 and data[before] == _HYPHEN:
            before -= 1
        if is_hyphenated and after < len(data) and data[after] == _HYPHEN:
            after += 1
        if (before < 0 or data[before] not in _IN_WORDS) and (after >= len(data) or data[after] not in _IN_WORDS):
            yield start


def _starts(data: bytes, part: bytes) -> Iterator[int]:
    if len(data) > _LONG_TEXT and len(part) > 1:
        yield from map(itemgetter(1), _automaton(part).find_matches_as_indexes(data, overlapping=True))
        return
    start = -1
    while (start := data.find(part, start + 1)) >= 0:
        yield start


@lru_cache(1 << 10)
def _automaton(part: bytes) -> BytesAhoCorasick:
    return BytesAhoCorasick([part], implementation=Implementation.NoncontiguousNFA)


def lowered(word: str) -> str:
    """Return a word as it stands in a text after `bytes.lower`, which changes only ASCII letters."""
    return word.encode(errors="replace").lower().decode()


def holds_word(data: bytes, word: str) -> bool:
    return next(word_starts(data, word), None) is not None


def lines_holding(data: bytes, words: Iterable[str]) -> tuple[int, ...]:
    """Return the numbers of the lines on which any of some words stands whole, in order."""
    numbers: list[int] = []
    number, counted = 1, 0
    for start in sorted(start for word in words for start in word_starts(data, word)):
        number, counted = number + data.count(b"\n", counted, start), start
        numbers.append(number)
    return tuple(dict.fromkeys(numbers))
