"""A file at each level of detail."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ...code.uses.model import Defined
from ...documents.writing import code_span, fence
from ...provenance import Provenance
from ...repository import paths
from ...text import printable
from .asked import Asked
from .model import DetailLevel
from .notes import digest
from .numbered_file import NumberedFile, numbered_file
from .packing import Piece, Shown
from .tools import SliceTools

_FULL = 1 << 40
"""The level of a whole file. Below it, a signature adds 1 and a written line adds 2."""


def written(*spans: Iterable[int]) -> Shown:
    return Shown(lines=frozenset[int]().union(*spans))


class FileViews:
    def __init__(self, tools: SliceTools, asked: Asked, path: str, reason: str) -> None:
        self.path = path
        self.key = ("code", path)
        self._tools = tools
        self._asked = asked
        self._reason = reason
        self._costs: dict[int, int] = {}

    @cached_property
    def file(self) -> NumberedFile:
        return numbered_file(self._tools, self.path)

    @cached_property
    def hidden(self) -> frozenset[int]:
        """The lines of the definitions that are excluded."""
        return self._asked.hidden_lines(self.path)

    def lacks(self, shown: Shown, span: range) -> bool:
        """Tell whether some lines hold anything more to show. Empty and excluded lines do not."""
        return any(
            line not in shown.lines and line not in self.hidden and self.file.rows[line - 1].strip() for line in span
        )

    def name(self) -> Piece:
        return self._piece("path", 0, f"- {code_span(self.path)}\n")

    def summary(self) -> Piece:
        """Return a note's summary, or the name of any other file."""
        return self._block("outline", 1, "summary", self._digest, "") if self._digest else self.name()

    def part(self, shown: Shown) -> Piece:
        """Return some of the file as a piece, in the file's order."""
        shown = Shown(shown.signatures - self.hidden, shown.lines - self.hidden)
        if not (body := self.file.write(shown)):
            return self.summary()
        total = len(self.file.outline)
        outline = "outline" if len(shown.signatures) >= total else f"outline, {len(shown.signatures)} of {total}"
        level = len(shown.signatures | shown.lines) + len(shown.lines) + 1
        block = self._block("outline", level, "excerpts" if shown.lines else outline, self._digest + body, "")
        return block._replace(shown=shown)

    def full(self) -> Piece:
        text, everything = self.file.text, written(range(1, len(self.file.rows) + 1))
        if self.hidden or not text.strip():
            return self.part(everything)
        language = paths.extension(self.path)[1:]
        return self._block("full", _FULL, "full", text, language if language.isalnum() else "")._replace(
            shown=everything
        )

    def signatures(self, tokens: float, within: range | None = None) -> Shown:
        """Return as many of the most relevant signatures as `tokens` holds, and at least one but for a note."""
        if self._digest and tokens <= 0:
            return Shown()
        outline, chosen = self.file.outline, set[int]()
        for chain in self._by_relevance:
            line = outline[chain[-1]].line
            if line not in self.hidden and (within is None or line in within):
                tokens -= sum(self._cost(index) for index in chain if index not in chosen)
                if tokens < 0 and chosen:
                    break
                chosen.update(chain)
        return Shown(frozenset(outline[index].line for index in chosen))

    def definition(self, defined: Defined, tokens: float) -> Shown:
        """Return a definition whole or, if it is too long, its signature, its members' and its best blocks."""
        source = self.file
        overloads = source.overloads(defined)
        spans = [source.span(overload) for overload in overloads]
        if sum(map(source.estimate, spans)) <= tokens:
            return written(*spans)
        shown = written(*map(source.signature, overloads))
        longest = max(spans, key=len)
        if any(other.line in longest and len(other.chain) > len(defined.chain) for other in source.definitions):
            tokens /= 2
            shown |= self.signatures(tokens, longest)
        first, *blocks = [chunk.lines for chunk in source.chunks if chunk.start in longest] or [range(0)]
        matches = self._tools.match(list(map(source.text_of, blocks)), self._asked.words)
        for block in (first, *(blocks[index] for index in _best_first(matches))):
            if (cost := source.estimate(block)) <= tokens:
                shown, tokens = shown | written(block), tokens - cost
        return shown

    @cached_property
    def _digest(self) -> str:
        note = self._tools.snapshot.declared.notes.get(self.path)
        return digest(note) if note else ""

    @cached_property
    def _by_relevance(self) -> list[list[int]]:
        """The indexes of each signature and of those that enclose it, the most relevant first."""
        outline = self.file.outline
        matches = self._tools.match([row.text for row in outline], self._asked.words)
        chains: list[list[int]] = [[]]
        scores: list[float] = []
        for index, signature in enumerate(outline):
            chains.append([*chains[-1][: signature.depth], index])
            private = " _" in signature.text.partition("(")[0]
            scores.append(matches[index] - 0.1 * signature.depth - 0.15 * private)
        return [chains[index + 1] for index in _best_first(scores)]

    def _cost(self, index: int) -> int:
        if index not in self._costs:
            self._costs[index] = self._tools.count(self.file.outline[index].written)
        return self._costs[index]

    def _block(self, detail: DetailLevel, level: int, note: str, body: str, language: str) -> Piece:
        return self._piece(detail, level, f"{code_span(self.path)} ({note})\n{fence(printable(body), language)}\n\n")

    def _piece(self, detail: DetailLevel, level: int, text: str) -> Piece:
        provenance = Provenance("discovered", self.path, None, detail)
        return Piece(self.key, "code", text, provenance, self.path, self._reason, detail, level)


def _best_first(scores: Sequence[float]) -> list[int]:
    return sorted(range(len(scores)), key=lambda index: -scores[index])
