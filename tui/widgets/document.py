"""A text that the main view scrolls through, and how its lines are wrapped to a width."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.cells import cell_len, chop_cells

from ..page import Line, Span, TextLine
from .paint import width_of

if TYPE_CHECKING:
    from .highlight import Highlighter

_HANG = re.compile(r"[\s│├└─]*(?:(?:[-*+>|]|\d+[.)]) )?")
_NARROWEST = 8


class Document:
    """Lines that have their styles already."""

    highlighter: "Highlighter | None" = None

    def __init__(self, lines: Sequence[TextLine]) -> None:
        self._lines = lines
        self.texts: Sequence[str] = ["".join(piece.text for piece in line.pieces) for line in lines]

    def gutter(self, index: int) -> Line:
        return self._lines[index].gutter

    def margin(self, index: int) -> int:
        return width_of(self.gutter(index))

    def spans(self, index: int, chosen: str = "") -> Line:
        """Return a line's spans. Those that belong to the row with the key `chosen` stand out."""
        return tuple(
            (text, f"{style} chosen" if chosen in keys else style) for text, style, keys in self._lines[index].pieces
        )

    def number(self, index: int) -> int | None:
        """Return the line of the file that a line shows, if it shows one."""
        return self._lines[index].number

    def index_of(self, number: int) -> int:
        """Return the line that shows a line of the file, or else the next one that does, or else the last."""
        shown = (index for index, line in enumerate(self._lines) if line.number and line.number >= number)
        return next(shown, max(0, len(self.texts) - 1))

    def lines_of_row(self, key: str) -> list[int]:
        return [index for index, line in enumerate(self._lines) if any(key in piece.keys for piece in line.pieces)]

    def rows_at(self, index: int, offset: int) -> frozenset[str]:
        """Return the keys of the rows at a character, or failing that of the nearest ones in its line."""
        keys, start = frozenset[str](), 0
        for piece in self._lines[index].pieces if self._lines else ():
            if piece.keys and (start <= offset or not keys):
                keys = piece.keys
            start += len(piece.text)
        return keys


class SourceDocument(Document):
    """A file's lines. Only those that are drawn get a gutter and spans, so its length costs little."""

    def __init__(self, texts: Sequence[str], highlighter: "Highlighter") -> None:
        super().__init__(())
        self.texts, self.highlighter = texts, highlighter
        self._digits = len(str(len(texts)))

    def gutter(self, index: int) -> Line:
        return ((f"{index + 1:>{self._digits}} ", "muted"),)

    def margin(self, index: int) -> int:
        return self._digits + 1

    def spans(self, index: int, chosen: str = "") -> Line:
        assert self.highlighter
        return self.highlighter.spans(index)

    def number(self, index: int) -> int:
        return index + 1

    def index_of(self, number: int) -> int:
        return max(0, min(number, len(self.texts)) - 1)


class Part(NamedTuple):
    """As much of a line as one row of the screen shows."""

    line: int
    start: int
    end: int
    indent: int = 0


class Wrapped:
    """A document at one width."""

    def __init__(self, document: Document, width: int) -> None:
        self.document = document
        self.parts = [
            part
            for index, text in enumerate(document.texts)
            for part in _wrap(index, text, max(_NARROWEST, width - document.margin(index)))
        ]

    def row_of(self, line: int) -> int:
        """Return the row in which a line starts."""
        return bisect_left(self.parts, (line,))

    def row_at(self, line: int, offset: int) -> int:
        return max(0, bisect_left(self.parts, (line, offset + 1)) - 1)

    def drawn(self, row: int, chosen: str = "", sought: re.Pattern[str] | None = None) -> Line:
        """Return a row with its gutter, and with what a search finds in it marked."""
        index, start, end, indent = self.parts[row]
        document = self.document
        spans = document.spans(index, chosen)
        gutter = ((" " * (document.margin(index) + indent), ""),) if start else document.gutter(index)
        drawn, reach = [*gutter], len(sought.pattern) if sought else 0
        for match in sought.finditer(document.texts[index], max(0, start - reach), end + reach) if sought else ():
            first, last = max(start, match.start()), min(end, match.end())
            if first < last:
                drawn += (*_between(spans, start, first), (document.texts[index][first:last], "warning chosen"))
                start = last
        return (*drawn, *_between(spans, start, end))


def _between(spans: Line, start: int, end: int) -> Iterator[Span]:
    at = 0
    for text, style in spans:
        if part := text[max(0, start - at) : max(0, end - at)]:
            yield part, style
        at += len(text)


def _wrap(index: int, text: str, room: int) -> list[Part]:
    """Break a line after a space, or else after a slash, where there is one in reach. The rest is indented."""
    if (len(text) if text.isascii() else cell_len(text)) <= room:
        return [Part(index, 0, len(text))]
    parts: list[Part] = []
    hang = min(lead.end() if (lead := _HANG.match(text)) else 0, room // 3)
    start = indent = 0
    while start < len(text):
        head = text[start : start + room - indent]
        end = start + len(head if head.isascii() else chop_cells(head, room - indent)[0])
        if end < len(text):
            earliest = start + max((end - start) // 3, hang - indent)
            end = text.rfind(" ", earliest, end + 1) + 1 or text.rfind("/", earliest, end) + 1 or end
        parts.append(Part(index, start, end, indent))
        start, indent = end, hang
    return parts
