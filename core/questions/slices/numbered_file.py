"""A file's lines, definitions and chunks, and any part of them as text with line numbers."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...code.uses.model import Defined, placed
from ...code.uses.signatures import signature_lines
from ...documents.file_names import is_markdown
from ...text import lines
from .packing import Shown
from .prose import passages
from .tools import SliceTools, remembered

_LONGEST = 16
"""The most lines in a chunk, unless a signature alone is longer."""
COMMENT_STARTS = ("#", "//", "/*", "*")
_CONTINUES = re.compile(r"\s*(?:[)\]}.?:|&]|(?:else|elif|except|finally|catch|end|rescue)\b)")
_CLOSES = re.compile(r"(?:\W|end)*")
_LINE_WIDTH = 160
_LOOSE_LINES = 400
_CHARACTERS_A_TOKEN = 4
_SIGNED = ("function", "method", "class")
_GOES_ON = "…"


class Chunk(NamedTuple):
    start: int
    end: int
    """Its last line. Lines count from 1."""
    around: tuple[Defined, ...] = ()
    """The definitions that it is, or is a part of, outermost first."""

    @property
    def holder(self) -> Defined | None:
        return self.around[-1] if self.around else None

    @property
    def lines(self) -> range:
        return range(self.start, self.end + 1)


def import_lines(rows: Sequence[str], definitions: Sequence[Defined], imports: Collection[int]) -> range:
    """Return the paragraphs of imports that stand before the first definition."""
    first = min((defined.first_line for defined in definitions), default=len(rows))
    if not (early := [line for line in imports if line < first]):
        return range(1, 1)
    start = next((line for line in range(min(early), 1, -1) if not rows[line - 2].strip()), 1)
    return range(start, next((line for line in range(max(early), first) if not rows[line - 1].strip()), max(early)) + 1)


def split_file(rows: Sequence[str], definitions: Sequence[Defined], start: int) -> list[Chunk]:
    """Return the chunks from a line on, in order. Closing brackets go with what stands before them."""
    named = sorted(definitions, key=lambda defined: (defined.first_line, -defined.end_line))
    found: list[Chunk] = []
    for chunk in _split(rows, Chunk(start, len(rows)), named):
        if found and _CLOSES.fullmatch("".join(rows[chunk.start - 1 : chunk.end])):
            found[-1] = found[-1]._replace(end=chunk.end)
        else:
            found.append(chunk)
    return found


def with_comment(rows: Sequence[str], start: int, floor: int = 1) -> int:
    """Return the first line of the comment that stands right above a line, or else that line."""
    while start > floor and rows[start - 2].lstrip().startswith(COMMENT_STARTS):
        start -= 1
    return start


def _split(rows: Sequence[str], whole: Chunk, inside: Sequence[Defined]) -> Iterator[Chunk]:
    line = whole.start
    for index, defined in enumerate(inside):
        if defined.first_line < line:
            continue
        start, end = with_comment(rows, defined.first_line, line), min(defined.end_line, whole.end)
        yield from _blocks(rows, whole._replace(start=line, end=start - 1))
        # The empty lines after a definition go with it, so that neighbours join into one run.
        while end < whole.end and not rows[end].strip():
            end += 1
        members = [member for member in inside[index + 1 :] if member.first_line <= defined.end_line]
        own = Chunk(start, end, (*whole.around, defined))
        yield from _split(rows, own, members) if len(own.lines) > _LONGEST else [own]
        line = end + 1
    yield from _blocks(rows, whole._replace(start=line))


def _blocks(rows: Sequence[str], whole: Chunk) -> Iterator[Chunk]:
    """Cut at the least indented statement within reach, best after an empty line, and never in a signature."""
    holder, start = whole.holder, whole.start
    signature = signature_lines(rows, holder.line, holder.end_line) if holder else range(0)

    def badness(line: int) -> tuple[bool, int, bool, int]:
        row, before = rows[line - 1], rows[line - 2].strip()
        is_inside = not row.strip() or bool(_CONTINUES.match(row)) or before.startswith(COMMENT_STARTS[:2])
        return is_inside, len(row) - len(row.lstrip()), bool(before), -line

    while start <= whole.end:
        cut = whole.end + 1
        if cut - start > _LONGEST:
            cut = min(range(start + _LONGEST // 3, min(start + _LONGEST, cut - _LONGEST // 4) + 1), key=badness)
            cut = min(signature.stop, whole.end + 1) if cut in signature[1:] else cut
        if any(map(str.strip, rows[start - 1 : cut - 1])):
            yield whole._replace(start=start, end=cut - 1)
        start = cut


class OutlineRow(NamedTuple):
    """A definition's signature or, in a file that defines nothing, a heading or a line."""

    line: int
    depth: int
    text: str

    @property
    def written(self) -> str:
        return f"{self.line}: {'  ' * self.depth}{self.text}\n"


@remembered
def numbered_file(tools: SliceTools, path: str) -> "NumberedFile":
    return NumberedFile(tools, path)


class NumberedFile:
    def __init__(self, tools: SliceTools, path: str) -> None:
        self.path = path
        self.text = tools.reader.text(path)
        self.rows = lines(self.text)
        self._tools = tools
        self._outline = tools.outline(path) if self.text else ()
        self.definitions = list(placed(path, self._outline))

    @cached_property
    def imports(self) -> range:
        code = self._tools.snapshot.code
        statements = code.reader.statements_of(self.path) if self.path in code.files else ()
        return import_lines(self.rows, self.definitions, [statement.line for statement in statements])

    @cached_property
    def chunks(self) -> list[Chunk]:
        return split_file(self.rows, self.definitions, self.imports.stop)

    @cached_property
    def outline(self) -> list[OutlineRow]:
        """A file that defines nothing is outlined by its headings, or else by its first lines."""
        if self._outline:
            return [
                OutlineRow(found.line, found.depth, self._whole(found.line, found.end_line))
                if found.kind in _SIGNED and found.signature.endswith(_GOES_ON)
                else OutlineRow(found.line, found.depth, found.signature)
                for found in self._outline
            ]
        if is_markdown(self.path):
            titles = {section.title: section.line for section in reversed(passages(self.text)) if section.title}
            if titles:
                return sorted(OutlineRow(line, 0, title[:_LINE_WIDTH]) for title, line in titles.items())
        rows = enumerate(self.rows[:_LOOSE_LINES], 1)
        filled = [OutlineRow(number, 0, row.strip()[:_LINE_WIDTH]) for number, row in rows if row.strip()]
        return [row for row in filled if any(map(str.isalnum, row.text))] or filled

    def text_of(self, span: range) -> str:
        return "\n".join(self.rows[span.start - 1 : span.stop - 1])

    def estimate(self, span: range) -> float:
        """Return about how many tokens some lines take, without counting them."""
        return len(self.text_of(span)) / _CHARACTERS_A_TOKEN

    def overloads(self, defined: Defined) -> list[Defined]:
        """Return the definitions of the same name. A type's `impl` blocks are not among its own."""
        same = (other for other in self.definitions if other.chain == defined.chain)
        return [other for other in same if other.is_extension == defined.is_extension] or [defined]

    def span(self, defined: Defined) -> range:
        """Return a definition's lines, with its decorators and the comment above it."""
        return range(with_comment(self.rows, defined.first_line), defined.end_line + 1)

    def signature(self, defined: Defined) -> range:
        return signature_lines(self.rows, defined.line, defined.end_line)

    def runs(self, numbers: Collection[int]) -> list[range]:
        """Group lines into runs, each of which holds all or nothing of a signature. A comment brings the one below."""
        held = set(numbers)
        for defined in self.definitions:
            if (
                defined.kind in _SIGNED
                and defined.first_line - 1 in held
                and self.span(defined).start < defined.first_line
            ):
                held.update(range(defined.first_line, defined.line + 1))
            if defined.kind in _SIGNED and not held.isdisjoint(range(defined.line, defined.end_line + 1)):
                signature = self.signature(defined)
                held.update(() if held.isdisjoint(signature) else signature)
        found: list[range] = []
        for number in sorted(number for number in held if 0 < number <= len(self.rows)):
            if found and not self.text_of(range(found[-1].stop, number)).strip():
                found[-1] = range(found[-1].start, number + 1)
            elif self.rows[number - 1].strip():
                found.append(range(number, number + 1))
        return found

    def write(self, shown: Shown) -> str:
        """Write part of the file with line numbers. Each run of lines stands under the signatures that enclose it."""
        runs = self.runs(shown.lines)
        around = (found.line for found in self._outline for run in runs if found.line < run.start <= found.end_line)
        signatures = {*shown.signatures, *around}.difference(*runs)
        rows = [(row.line, row.written) for row in self.outline if row.line in signatures]
        return "".join(text for _, text in sorted([*rows, *self._written(runs)], key=lambda pair: pair[0]))

    def holders(self, runs: Collection[range]) -> tuple[Defined, ...]:
        """Return the definitions that some runs hold a part of, each once."""
        found = (d for d in self.definitions if any(d.line < run.stop and run.start <= d.end_line for run in runs))
        return tuple({defined.chain: defined for defined in found}.values())

    def _written(self, runs: Iterable[range]) -> Iterator[tuple[int, str]]:
        for run in runs:
            last = run[-1]
            is_cut = any(found.line <= last < found.end_line and found.kind != "module" for found in self._outline)
            yield run.start, f"{run.start}-{last}:\n{self.text_of(run)}\n" + (f"{_GOES_ON}\n" if is_cut else "")

    def _whole(self, line: int, end_line: int) -> str:
        return " ".join(self.text_of(signature_lines(self.rows, line, end_line)).split())
