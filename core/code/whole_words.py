"""Finding a word where it stands whole, and not as a part of a longer one."""

from collections.abc import Iterable, Iterator

_HYPHEN = ord("-")
TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256))
"""A table that turns each byte that is no part of a word into a space."""
_IN_WORDS = frozenset(TO_SPACES) - {32}


def word_starts(data: bytes, word: str) -> Iterator[int]:
    """Yield where a word stands whole in a text. A word with a hyphen is not whole inside a longer such word."""
    encoded, start = word.encode(errors="surrogatepass"), -1
    is_hyphenated = "-" in word
    while (start := data.find(encoded, start + 1)) >= 0:
        before, after = start - 1, start + len(encoded)
        if is_hyphenated and before >= 0 and data[before] == _HYPHEN:
            before -= 1
        if is_hyphenated and after < len(data) and data[after] == _HYPHEN:
            after += 1
        if (before < 0 or data[before] not in _IN_WORDS) and (after >= len(data) or data[after] not in _IN_WORDS):
            yield start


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
