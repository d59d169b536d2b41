"""The ways to write an import. Each pattern is matched at a place that is already known to be code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.code.model import ImportKind

COMMENT = rb"//[^\n]*+|/\*(?s:.*?)(?:\*/|\Z)"
STRING = rb""""(?:[^"\\\n]++|\\(?s:.))*+"|'(?:[^'\\\n]++|\\(?s:.))*+'"""
WORD = rb"[\w$\x80-\xff]"


def _compile(pattern: bytes) -> re.Pattern[bytes]:
    """In a pattern, `~` is optional space and comments, and `END` is the end of a word."""
    for mark, meaning in (
        (b"BRACES", rb"""\{(?:[^{}"'/]++|COMMENT|STRING)*+\}"""),
        (b"~", rb"\s*+(?:COMMENT\s*+)*+"),
        (b"COMMENT", b"(?:%b)" % COMMENT),
        (b"STRING", b"(?:%b)" % STRING),
        (b"NAME", WORD + b"++"),
        (b"END", b"(?!" + WORD + b")"),
    ):
        pattern = pattern.replace(mark, meaning)
    return re.compile(pattern, re.VERBOSE)


_STATEMENT = rb"""
    (?P<keyword>import|export) END ~
    (?: (?:(?P<type>typeof|type) END ~ | (?:defer|source) END ~)?
        (?: (?P<default>NAME ~ , ~)? (?:(?P<names>BRACES) | \* ~ (?:as END ~ (?:NAME|STRING))? | NAME) ~ from ~
          | NAME ~ = ~ (?P<require>require) ~ \( ~ )
    )?
    (?P<spec>STRING) (?(require) ~ \))
"""
STATEMENT = _compile(_STATEMENT)
CALL = _compile(rb"(?P<keyword>import|require) ~ \( ~ (?P<spec>STRING|`[^`$\\]*+`) ~ [,)]")
COMPUTED = _compile(
    rb"""(?P<keyword>import|require) ~ \( ~ (?P<spec>(?=["']\.\.?/) STRING (?=\s*+\+) | `\.\.?/[^`$]*+\$(?=\{))"""
)
"""Only where the path's start shows that it is the repository's own."""
AMBIENT = _compile(rb"declare \s++ module ~ (?P<spec>STRING)")

_CLOSE = rb"[ \t]*+ (?:;|(?=\n|//|\Z))"
LEADING_COMMENTS = _compile(rb"(?:\#![^\n]*+)? ~")
HEADER_STATEMENT = _compile(rb"~" + _STATEMENT + rb"(?:\s*+ (?:with|assert) \s*+ BRACES)?" + _CLOSE)
HEADER_OTHER = _compile(
    rb"""~ (?: (?:(?:const|let|var) END ~ (?:NAME|\{[\w$\s,:]*+\}) ~ = ~)?
               (?P<keyword>require) \( (?P<spec>STRING) \) (?:\.NAME)*+
             | STRING )"""
    + _CLOSE
)
"""A plain `require`, or a directive such as "use strict"."""

_ONLY_TYPES = _compile(
    rb"\{ (?: ~ type(?:of)? END ~ (?:NAME|STRING) ~ (?:as END ~ (?:NAME|STRING) ~)? (?:,|(?=\})) )++ ~ \}"
)
_COMMENTS = re.compile(COMMENT + b"|" + STRING)
_TRIPLE_SLASH = re.compile(rb"""///\s*+<reference\s++(path|types)\s*+=\s*+(""" + STRING + b")")
_JSDOC = re.compile(
    rb"""@import\s[^@"']*?\bfrom[\s*]*+(?P<whole>"[^"\n]*+"|'[^'\n]*+')
    | (?P<tag>@\w++[\s*]*+\{) | (?P<open>\{) | (?P<close>\})
    | \bimport\(\s*+(?P<inline>"[^"\n]*+"|'[^'\n]*+')""",
    re.VERBOSE,
)


class Found(NamedTuple):
    offset: int
    literal: bytes
    """The specifier, in its quotes."""
    kind: ImportKind
    form: str = "import"
    """Or `require`; `path` or `types` for a triple-slash reference; `declare` for `declare module`; or `computed`."""


def statement(match: re.Match[bytes]) -> Found:
    literal, marked, names, require = match.group("spec", "type", "names", "require")
    types = marked or (names and b"type" in names and not match["default"] and _ONLY_TYPES.match(names))
    return Found(
        match.start("keyword"), literal, "type-only" if types else "runtime", "require" if require else "import"
    )


def comments(data: bytes, start: int, end: int) -> Iterator[tuple[int, int]]:
    """In a stretch that holds no template, regular expression or JSX."""
    return (match.span() for match in _COMMENTS.finditer(data, start, end) if match[0].startswith(b"/"))


def triple_slash(data: bytes, start: int, end: int) -> Iterator[Found]:
    if match := _TRIPLE_SLASH.match(data, start, end):
        yield Found(start, match[2], "type-only", match[1].decode())


def jsdoc(data: bytes, start: int, end: int) -> Iterator[Found]:
    """`@import` tags, and `import()` within a tag's braces: elsewhere it is prose or an example."""
    if not data.startswith(b"/**", start):
        return
    depth = 0
    for match in _JSDOC.finditer(data, start, end):
        if match["tag"] or (depth and match["open"]):
            depth += 1
        elif depth and match["close"]:
            depth -= 1
        elif literal := match["whole"] or (depth and match["inline"]):
            yield Found(match.start(), literal, "type-only")
