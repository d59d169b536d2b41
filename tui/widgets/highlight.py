"""The colours of source code. They are worked out a few lines at a time, since a long file takes seconds."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import islice

from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name  # pyright: ignore[reportUnknownVariableType]

from ...core.repository import paths
from ..page import Line, Span

_LONGEST_LINE = 5000
"""A file with a longer line is left plain. A lexer's pattern may take seconds over one, and cannot be interrupted."""
_LINES_AT_ONCE = 120
_LOOK_BACK = 40
_ALIASES = {"*.mts": "ts", "*.cts": "ts", "*.h": "c", "*.m": "objc", "*.jsonc": "json", "*.mdc": "md", "*.mdx": "md"}
_STYLES = {
    "Token.Comment": "muted",
    "Token.Comment.Preproc": "inferred",
    "Token.Keyword": "inferred",
    "Token.Operator.Word": "inferred",
    "Token.Literal": "discovered",
    "Token.Literal.Number": "memory",
    "Token.Literal.Scalar": "",
    "Token.Name.Namespace": "declared",
    "Token.Name.Function": "declared",
    "Token.Name.Class": "declared",
    "Token.Name.Tag": "declared",
    "Token.Name.Decorator": "accent",
    "Token.Generic.Heading": "key",
    "Token.Generic.Subheading": "key",
    "Token.Generic.Strong": "strong",
}


class Highlighter:
    """Only a lexer that starts at the top is right everywhere. Until it reaches a line, the colours are a guess."""

    def __init__(self, path: str, rows: Sequence[str]) -> None:
        self._rows = rows
        self._lexer = _lexer_of(path) if max(map(len, rows), default=0) <= _LONGEST_LINE else None
        self._rest = _lexed(self._lexer, rows) if self._lexer else iter(())
        self._exact: list[Line] = []
        self._guessed: dict[int, Line] = {}
        self._lock = threading.Lock()

    def spans(self, index: int) -> Line:
        """Return the best colours that a line has so far. This does no work."""
        if index < len(self._exact):
            return self._exact[index]
        return self._guessed.get(index) or ((self._rows[index], ""),)

    def has_reached(self, end: int) -> bool:
        return self._lexer is None or len(self._exact) >= min(end, len(self._rows))

    def work_towards(self, first: int, end: int) -> None:
        """Do one short step for some lines: guess their colours if they are far down, or else lex on from the top."""
        end = min(end, len(self._rows))
        with self._lock:
            if self._lexer is None or self.has_reached(end):
                return
            is_far = end - len(self._exact) > _LINES_AT_ONCE
            if is_far and not all(index in self._guessed for index in range(first, end)):
                near = range(first, max(-1, first - _LOOK_BACK), -1)
                start = next((index for index in near if self._rows[index][:1].isalpha()), first)
                self._guessed.update(enumerate(_lexed(self._lexer, self._rows[start:end]), start))
            else:
                self._exact += list(islice(self._rest, min(_LINES_AT_ONCE, end - len(self._exact))))


def highlight_line(path: str, row: str) -> Line:
    lexer = _lexer_of(path) if len(row) <= _LONGEST_LINE else None
    return next(_lexed(lexer, [row])) if lexer else ((row, ""),)


def _lexed(lexer: Lexer, rows: Sequence[str]) -> Iterator[Line]:
    """Yield each row's spans. A row whose text the lexer has changed or lost is plain."""
    tokens = _token_lines(lexer, "\n".join(rows) + "\n")
    for row in rows:
        line = next(tokens, ())
        yield line if "".join(text for text, _ in line) == row else ((row, ""),)


def _token_lines(lexer: Lexer, text: str) -> Iterator[Line]:
    spans: list[Span] = []
    for _, token, value in lexer.get_tokens_unprocessed(text):
        style = _style_of(token)
        for index, part in enumerate(value.split("\n")):
            if index:
                yield tuple(spans)
                spans = []
            if spans and (spans[-1][1] == style or part.isspace()):
                spans[-1] = spans[-1][0] + part, spans[-1][1]
            elif part:
                spans.append((part, style))


@cache
def _style_of(token: object) -> str:
    name = str(token)
    while name and name not in _STYLES:
        name = name.rpartition(".")[0]
    return _STYLES.get(name, "")


def _lexer_of(path: str) -> Lexer | None:
    aliases = _aliases()
    alias = aliases.get(paths.name(path)) or aliases.get(f"*{paths.extension(path).lower()}")
    return _lexer_named(alias) if alias else None


@cache
def _lexer_named(alias: str) -> Lexer:
    return get_lexer_by_name(alias)


@cache
def _aliases() -> dict[str, str]:
    """Map patterns of file names to lexers. Of several, the one that is named after the extension wins.

    The library's own lookup tries some thousand patterns for each file, and searches the installed packages.
    """
    known: dict[str, str] = {}
    for _, aliases, patterns, _ in get_all_lexers(plugins=False):
        for pattern in patterns if aliases else ():
            if pattern not in known or pattern.removeprefix("*.") in aliases:
                known[pattern] = aliases[0]
    return known | _ALIASES
