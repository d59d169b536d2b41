"""The strings and directives of a file that may spell a file, a glob or a module."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ..repository.source import Source, read_code_or_nothing

_STRING = re.compile(rb"""["']([\w@*-]*+[./][\w@.*/:-]{1,200}+|CARGO_BIN_EXE_[\w-]++)(?:\?\w*+)?["']""")
_STYLE = re.compile(rb"""(?:@(?:use|import|forward)\s++["']|url\(["']?)([\w./-]++)""")
_EMBED = re.compile(rb"^//go:embed (.*)", re.MULTILINE)
STYLESHEETS = (".css", ".scss", ".sass", ".less")
TEMPLATES = (".html", ".jinja", ".jinja2", ".j2", ".njk", ".twig")


class Spelled(NamedTuple):
    text: str
    line: int
    is_embedded: bool = False
    """Whether a directive embeds it, so that a directory means all that it holds."""


class Literals:
    """Reads each file once, and lets a later snapshot keep what it has read."""

    def __init__(self, source: Source, known: dict[str, list[Spelled]] | None = None) -> None:
        self._source, self._known = source, known or {}

    def after(self, source: Source, changed: Collection[str]) -> "Literals":
        return Literals(source, {path: found for path, found in self._known.copy().items() if path not in changed})

    def of(self, path: str) -> list[Spelled]:
        if path not in self._known:
            self._known[path] = self._read(path)
        return self._known[path]

    def _read(self, path: str) -> list[Spelled]:
        data = read_code_or_nothing(self._source, path)
        found: dict[bytes, int] = {}
        line, counted = 1, 0
        for match in (_STYLE if path.endswith(STYLESHEETS) else _STRING).finditer(data):
            line, counted = line + data.count(b"\n", counted, match.start()), match.start()
            found.setdefault(match[1], line)
        spelled = [Spelled(text.decode(), line) for text, line in found.items()]
        for match in _EMBED.finditer(data) if path.endswith(".go") and b"go:embed" in data else ():
            line = data.count(b"\n", 0, match.start()) + 1
            words = match[1].decode("utf-8", "replace").split()
            spelled += (Spelled(word.strip('"`').removeprefix("all:"), line, True) for word in words)
        return spelled
