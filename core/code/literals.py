"""The strings and directives of a file that may spell a file, a glob or a module."""

import re
from collections.abc import Callable, Iterable
from typing import NamedTuple

from ..repository.source import Source, read_code_or_nothing
from ..text import numbered

_STRING = rb"""["']([\w@*-]*+[./][\w@.*/:-]{1,200}+)(?:\?\w*+)?["']"""
_STYLE = rb"""(?:@(?:use|import|forward)\s++["']|url\(["']?)([\w./-]++)"""
STYLESHEETS = (".css", ".scss", ".sass", ".less")
TEMPLATES = (".html", ".jinja", ".jinja2", ".j2", ".njk", ".twig")


class Spelled(NamedTuple):
    text: str
    line: int
    is_embedded: bool = False
    """Whether a directive embeds it, so that a directory means all that it holds."""


Directives = Callable[[bytes], Iterable[Spelled]]


def read_literals(source: Source, path: str, directives: Directives) -> list[Spelled]:
    """Return what a file spells: its strings, and what `directives` finds for its language."""
    data = read_code_or_nothing(source, path)
    found: dict[bytes, int] = {}
    for line, match in numbered(re.compile(_STYLE if path.endswith(STYLESHEETS) else _STRING), data):
        found.setdefault(match[1], line)
    return [*(Spelled(text.decode(), line) for text, line in found.items()), *directives(data)]
