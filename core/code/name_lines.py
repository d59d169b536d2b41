"""Ranking the lines that have a name by how much they look like its definition. Nothing is parsed.

Definitions come from `CodeReader.outline`. This serves where that cannot: names in configs and strings, formats with no
analyzer, and searches of more files than can be parsed.
"""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from itertools import islice, tee
from typing import NamedTuple

from .whole_words import word_starts

_KEYWORDS = b"def class function function* fn func fun struct enum trait interface type record object module"
_OTHER_KEYWORDS = b"mod define macro_rules! union protocol actor typealias namespace"
_ANY_KEYWORD, _ANY_OTHER = (b"|".join(map(re.escape, words.split())) for words in (_KEYWORDS, _OTHER_KEYWORDS))
_KEYWORD = re.compile(
    rb"\b(?:(?P<variable>(?<!as )const|let|var|val|static)|%b|%b)\s+(?:mut\s+|self\.|\([^()]*\)\s*|<[^()]*>\s*)?$"
    % (_ANY_KEYWORD, _ANY_OTHER)
)
_LAST_WORDS = frozenset((b"%b %b const let var val static mut" % (_KEYWORDS, _OTHER_KEYWORDS)).split())
_LOOK_BACK = 16
_NEAR_THE_TOP = (
    rb"\n[ \t]{0,4}(?:(?:[a-z]++(?:\(\w++\))? )*?(?:%b|func \([^()\n]*+\)) (\w++)"
    rb"|(?:export|pub) (?:const|let|static) (\w++)|(?:public|protected|private|static) [^=(\n;]*[ *](\w++)\()"
) % _ANY_KEYWORD
_MEMBER = re.compile(
    rb"[\s\"']*+(?:(?!(?:return|await|new|else|throw|yield|if|elif|while|for|with|case|match|except|switch)\b)"
    rb"[\w<>\[\],?*&]++\s++)*+(?:\*|self\.|this\.)?"
)
_AFTER_METHOD = re.compile(rb"\??\s*(?:<.*>)?\((?:[^\"'`()]|\([^()]*\))*+\)[^\"'`(]*?(?:\{|\{\}|=>.*)\s*$")
_AFTER_KEY = re.compile(rb"[\"'?]?\s*(?::(?!:)|=(?![=>]))")
_AFTER_FUNCTION_VALUE = re.compile(rb"\s*(?::[^=]*)?[=:]\s*(?:async\b|function\b|lambda\b|.*=>)")
_AFTER_IMPORTED = re.compile(rb"\s*(?:[,}]|from\b|as\b|$)")
_BEFORE_QUOTED = re.compile(rb"[\"'`][\w./:-]*$")
_AFTER_QUOTED = re.compile(rb"[\w./:-]*(?:[\"'`]|[=<>~@\[]| [<\[])")
_OUTSIDE_STRINGS = re.compile(
    rb"""(?:[^"'`]++|"(?:[^"\\]|\\.)*+"|(?<=[&<])'|'(?:[^'\\]|\\.)*+'|`[^`]*+`|`[^`]*\$\{(?=[^}]*$))*+"""
)
_MAY_BIND = re.compile(rb"[\"'?]?[ \t]*[:=]|[?<(].*(?:[{}]\s*$|=>)", re.MULTILINE)
_MOST_LOOKS = 50
_WIDEST = 200


class NameRole(IntEnum):
    """How a line has a name. The lower it is, the more the line is like a definition."""

    DECLARED = 0
    """As a function, a type, a method with a body, or a variable at the top of its file."""
    ASSIGNED = 1
    """As a key, a field or a local variable."""
    QUOTED = 2
    """As a string, or a part of a dotted one."""
    USED = 3


class NameLine(NamedTuple):
    """A line that has a name."""

    role: NameRole
    line: int
    text: bytes
    word: str


class Spot(NamedTuple):
    """One place where a word stands, with the text of its line on each side."""

    start: int
    before: bytes
    after: bytes

    @property
    def role(self) -> NameRole:
        if (role := self.binding) is not None:
            return role
        is_quoted = _BEFORE_QUOTED.search(self.before) and _AFTER_QUOTED.match(self.after)
        return NameRole.QUOTED if is_quoted else NameRole.USED

    @property
    def binding(self) -> NameRole | None:
        """Its role, if it is being declared or assigned."""
        _, before, after = self
        if (keyword := _KEYWORD.search(before)) and self.is_code:
            if keyword[0].startswith(b"type ") and _AFTER_IMPORTED.match(after):
                return None
            is_local = keyword["variable"] and before[:1].isspace() and not _AFTER_FUNCTION_VALUE.match(after)
            return NameRole.ASSIGNED if is_local else NameRole.DECLARED
        if _AFTER_KEY.match(after) and _MEMBER.fullmatch(before):
            is_at_top = not before and after.lstrip().startswith(b"=")
            return NameRole.DECLARED if is_at_top or _AFTER_FUNCTION_VALUE.match(after) else NameRole.ASSIGNED
        return NameRole.DECLARED if _AFTER_METHOD.match(after) and _MEMBER.fullmatch(before) else None

    @property
    def is_code(self) -> bool:
        """Whether it stands outside the strings that open on its line."""
        return _OUTSIDE_STRINGS.fullmatch(self.before) is not None


class SpottedText:
    """A text with the first places of each word that is asked for. Several searches often ask for one word."""

    def __init__(self, data: bytes) -> None:
        self.data = data
        self._starts: dict[str, Iterator[int]] = {}

    def holds(self, word: str) -> bool:
        return next(self._starts_of(word), None) is not None

    def spots(self, word: str) -> Iterator[Spot]:
        """Yield the first places where a word stands whole."""
        length = len(word.encode())
        return (_spot(self.data, start, length) for start in self._starts_of(word))

    def bindings(self, word: str) -> Iterator[tuple[Spot, NameRole]]:
        """Yield the places where a word is declared or assigned. Most are ruled out by a glance beside it."""
        code, length = self.data, len(word.encode())
        for start in self._starts_of(word):
            if _MAY_BIND.match(code, start + length, start + length + _WIDEST) or _may_be_declared(code, start):
                spot = _spot(code, start, length)
                if (role := spot.binding) is not None:
                    yield spot, role

    def _starts_of(self, word: str) -> Iterator[int]:
        self._starts[word], starts = tee(self._starts.get(word) or islice(word_starts(self.data, word), _MOST_LOOKS))
        return starts


def _may_be_declared(code: bytes, start: int) -> bool:
    """Tell whether what stands before a place may be the end of a declaration's keywords."""
    before = code[max(0, start - _LOOK_BACK) : start].split()
    return bool(before) and (before[-1] in _LAST_WORDS or before[-1].endswith((b")", b">", b"self.")))


def _spot(code: bytes, start: int, length: int) -> Spot:
    before = code[max(0, start - _WIDEST) : start].rpartition(b"\n")[2]
    return Spot(start, before, code[start + length : start + length + _WIDEST].partition(b"\n")[0])


def best_line(code: bytes, words: Iterable[str]) -> NameLine | None:
    """Return the line that is most like the definition of one of some words. `code` has no comments."""
    spots = SpottedText(code).spots
    best = min(((spot.role, spot.start, word) for word in words for spot in spots(word)), default=None)
    if best is None:
        return None
    role, start, word = best
    text = code[code.rfind(b"\n", 0, start) + 1 :].partition(b"\n")[0]
    return NameLine(role, code.count(b"\n", 0, start) + 1, text, word)


def guess_defined_names(data: bytes) -> list[str]:
    """Return the names that a text seems to define at or near its top level."""
    return list(dict.fromkeys(b"".join(groups).decode() for groups in re.findall(_NEAR_THE_TOP, b"\n" + data)))
