"""Small pieces of wording, and the one place where repository text is made safe for a terminal."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import AnyStr, cast

_LINE_END = re.compile(r"\r\n|\r|\n")
# C0 and C1 controls but tab and newline, bidirectional overrides, line separators, and the surrogates of odd names.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def lines(text: str) -> list[str]:
    """Split as editors and Markdown do; `str.splitlines` also splits at form feeds, which shifts line numbers."""
    split = _LINE_END.split(text) if "\r" in text else text.split("\n")
    return split if split[-1] else split[:-1]


def numbered(pattern: re.Pattern[AnyStr], text: AnyStr, line: int = 1) -> Iterator[tuple[int, re.Match[AnyStr]]]:
    """Yield each match with the line on which it starts, in a text that starts on `line`."""
    line_end, counted = cast(AnyStr, b"\n" if isinstance(text, bytes) else "\n"), 0
    for match in pattern.finditer(text):
        line += text.count(line_end, counted, match.start())
        counted = match.start()
        yield line, match


def shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    """Count the items with which two sequences both begin."""
    return len(list(takewhile(bool, map(str.__eq__, first, second))))


def letters_and_digits(name: str) -> str:
    """Return a name in lower case and without punctuation, which tools differ in keeping."""
    return re.sub(r"[\W_]", "", name.lower())


def printable(text: str) -> str:
    """Return text that cannot drive a terminal. Tabs and newlines stay."""
    return _UNSAFE.sub("\ufffd", text)


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\ufffd").replace("\t", " ")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def list_some(names: Sequence[str]) -> str:
    """Join names into words, as in "a, b and c". Of more than five, four are named and the rest are counted."""
    shown = [*names[:4], f"{len(names) - 4:,} more"] if len(names) > 5 else list(names)
    return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))
