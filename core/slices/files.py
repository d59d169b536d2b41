"""A file at each level of detail."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from ..documents.file_names import is_markdown
from ..documents.writing import code_span, fence
from ..provenance import Provenance
from ..repository import paths
from ..text import lines, printable
from .model import Detail
from .notes import digest
from .packing import Piece
from .prose import passages
from .tools import SliceTools

_LINE_WIDTH = 160
_LOOSE_LINES = 400
_GOOD_MATCH = 0.5
# Levels of detail: a signature adds 1.
_BODY = 1 << 20
_FULL = 1 << 40


class _OutlineRow(NamedTuple):
    """A definition's signature or, in a file that defines nothing, a heading or a line."""

    line: int
    depth: int
    text: str


class FileViews:
    def __init__(self, tools: SliceTools, path: str, reason: str, words: Sequence[str]) -> None:
        self.path = path
        self._tools = tools
        self._reason = reason
        self._words = words
        self._costs: dict[int, int] = {}

    @cached_property
    def text(self) -> str:
        return self._tools.reader.text(self.path)

    def name(self) -> Piece:
        return self._piece("path", 0, f"- {code_span(self.path)}\n")

    def summary(self) -> Piece:
        """Return a note's summary, or the name of any other file."""
        return self._block("outline", 1, "summary", self._digest, "") if self._digest else self.name()

    def outline(self, tokens: float, for_bodies: float = 0) -> Piece:
        """Return as many of the most relevant signatures as `tokens` holds, and at least one.

        `for_bodies` more are spent on writing out those definitions that match the words best.
        """
        if not self._signatures or (self._digest and tokens <= 0):
            return self.summary()
        rows: dict[int, str] = {}
        for chain in self._by_relevance:
            new = [index for index in chain if index not in rows]
            tokens -= sum(map(self._cost, new))
            if tokens < 0 and rows:
                break
            rows |= {index: self._row(index) for index in new}
        bodies = self._bodies(list(rows), for_bodies) if for_bodies > 0 else {}
        total = len(self._signatures)
        note = "outline" if len(rows) == total else f"outline, {len(rows)} of {total}"
        note += f", {len(bodies)} written out" if bodies else ""
        body = "".join(row for _, row in sorted((rows | bodies).items()))
        return self._block("outline", len(bodies) * _BODY + len(rows) + 1, note, self._digest + body, "")

    def full(self) -> Piece:
        if not self.text.strip():
            return self.name()
        language = paths.extension(self.path)[1:]
        return self._block("full", _FULL, "full", self.text, language if language.isalnum() else "")

    @cached_property
    def _digest(self) -> str:
        note = self._tools.snapshot.declared.notes.get(self.path)
        return digest(note) if note else ""

    @cached_property
    def _signatures(self) -> Sequence[_OutlineRow]:
        """A file that defines nothing is outlined by its headings, or else by its least indented lines."""
        if not self.text:
            return []
        if found := self._tools.outline(self.path):
            return [_OutlineRow(definition.line, definition.depth, definition.signature) for definition in found]
        if is_markdown(self.path):
            titles = {section.title: section.line for section in reversed(passages(self.text)) if section.title}
            if titles:
                return sorted(_OutlineRow(line, 0, title[:_LINE_WIDTH]) for title, line in titles.items())
        rows = enumerate(lines(self.text)[:_LOOSE_LINES], 1)
        filled = [_OutlineRow(number, 0, row.strip()[:_LINE_WIDTH]) for number, row in rows if row.strip()]
        return [row for row in filled if any(map(str.isalnum, row.text))] or filled

    @cached_property
    def _by_relevance(self) -> list[list[int]]:
        """The indexes of each signature and of those that enclose it, the most relevant first."""
        matches = self._tools.match([row.text for row in self._signatures], self._words)
        chain: list[int] = []
        scored: list[tuple[float, list[int]]] = []
        for index, signature in enumerate(self._signatures):
            chain = [*chain[: signature.depth], index]
            private = " _" in signature.text.partition("(")[0]
            scored.append((matches[index] - 0.1 * signature.depth - 0.15 * private, chain))
        return [group for _, group in sorted(scored, key=lambda scored: -scored[0])]

    def _bodies(self, shown: Sequence[int], tokens: float) -> dict[int, str]:
        rows = lines(self.text)
        starts = [*(row.line for row in self._signatures), len(rows) + 1]
        texts = {index: _definition(rows[starts[index] - 1 : starts[index + 1] - 1]) for index in shown}
        long = {index: text for index, text in texts.items() if "\n" in text}
        matches = dict(zip(long, self._tools.match(list(long.values()), self._words), strict=True))
        bodies: dict[int, str] = {}
        for index in sorted(long, key=lambda index: -matches[index]):
            written = f"{starts[index]}:\n{long[index]}\n"
            if matches[index] >= _GOOD_MATCH and (cost := self._tools.count(written)) <= tokens:
                bodies[index], tokens = written, tokens - cost
        return bodies

    def _cost(self, index: int) -> int:
        if index not in self._costs:
            self._costs[index] = self._tools.count(self._row(index))
        return self._costs[index]

    def _row(self, index: int) -> str:
        row = self._signatures[index]
        return f"{row.line}: {'  ' * row.depth}{row.text}\n"

    def _block(self, detail: Detail, level: int, note: str, body: str, language: str) -> Piece:
        return self._piece(detail, level, f"{code_span(self.path)} ({note})\n{fence(printable(body), language)}\n\n")

    def _piece(self, detail: Detail, level: int, text: str) -> Piece:
        provenance = Provenance("discovered", self.path, None, detail)
        return Piece(("code", self.path), "code", text, provenance, self.path, self._reason, detail, level)


def _definition(rows: Sequence[str]) -> str:
    """Return those of the rows between two signatures that come before the next one's decorators and comments."""
    indents = [len(row) - len(row.lstrip()) if row.strip() else None for row in rows]
    after_gaps = (n for n in range(1, len(rows)) if indents[n - 1] is None and indents[n] == indents[0])
    return "\n".join(rows[: next(after_gaps, None)]).rstrip()
