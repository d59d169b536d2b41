"""Turns a row's blocks into the documents of the main view. Runs off the UI thread, since it reads files."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import dropwhile, groupby

from ...core.errors import Unreadable
from ...core.legend import MARKS
from ...core.provenance import Provenance
from ...core.questions.file_text import FileTextAnswer, FileTextRequest, ask_file_text
from ...core.snapshot import Snapshot
from ...core.text import lines, one_line, printable
from ..content.word_diff import compare_words
from ..page import Block, ByRoom, Clipped, Excerpt, FileView, Line, Listing, MarkedText, Para, TextLine, TextPiece
from .document import Document, SourceDocument, Wrapped
from .highlight import Highlighter, highlight_line
from .paint import fit, width_of
from .sheet import Sheet, Side, SideName

_MOST_PLACES = 60
_LONGEST_QUOTED = 2000
_KEPT_FILES = 8
_ROOMY_HEIGHT = 30
_MARKDOWN_STYLES = {"# ": "key", "## ": "key", "```": "muted", "`": "accent"}
_DIFF_STYLES = {"+": "added", "-": "removed", "@": "accent"}
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)")


class Typesetter:
    def __init__(self, snapshot: Snapshot | None, width: int, height: int = 0) -> None:
        """Make a typesetter. Only blocks that show a file need the snapshot."""
        self._snapshot, self._width = snapshot, max(width, 12)
        self._is_roomy = height >= _ROOMY_HEIGHT

    def lay_out(self, blocks: Iterable[Block], place: Provenance | None = None) -> Sheet:
        """Lay out a row's detail with the file that it names, or else with the file of the row's `place`."""
        listed = list(blocks)
        file = next((block for block in reversed(listed) if isinstance(block, FileView | MarkedText)), None)
        if file is None and place and self._snapshot and place.source in self._snapshot.tree.files:
            file = FileView(place.source, place.line)
        typeset = [(block, list(self._block(block))) for block in listed]
        sides: dict[SideName, Side] = {}
        is_private = False
        if isinstance(file, MarkedText):
            document = Document([_safe(line) for line in file.lines])
            chosen = document.lines_of_row(file.key)
            marked = range(chosen[0], chosen[-1] + 1) if chosen else range(0)
            sides["Proof"] = Side(Wrapped(document, self._width), marked, file.key)
        elif file:
            if file.diff:
                sides["Diff"] = _open_diff(file, self._width)
            is_private = file.is_private
            try:
                read = self._read(file.path)
                sides["Source"] = _open_source(_wrapped_source(file.path, read.text, self._width), file)
                is_private |= read.is_private
            except Unreadable as error:
                if not file.diff:
                    typeset.append((Para(), [_cannot_show(error)]))
        about = self._joined(part for block, part in typeset if not _repeats(block, file)) if sides else None
        sides["Details"] = Side(self._joined(part for _, part in typeset))
        return Sheet(sides, about, file.path if file and about else "", is_private)

    def _joined(self, parts: Iterable[Sequence[TextLine]]) -> Wrapped:
        """Join lines, with no blank one at either end or after another."""
        joined: list[TextLine] = []
        for part in parts:
            if part != [_BLANK] or (joined and joined[-1] != _BLANK):
                joined += part
        return Wrapped(Document(joined[:-1] if joined[-1:] == [_BLANK] else joined), self._width)

    def _block(self, block: Block) -> Iterable[TextLine]:
        match block:
            case Para(line, marker):
                return _paragraph(line, marker)
            case Clipped(line, lead):
                return [_line((*lead, *fit(line, self._width - width_of(lead))))]
            case Excerpt(places, context):
                return self._excerpt(places, int(context and len(places) <= 2))
            case Listing(text, "diff"):
                return self._short_diff(_rows(text))
            case Listing(text, language):
                starts = _MARKDOWN_STYLES if language == "markdown" else {}
                return (
                    _line(((row, next((name for start, name in starts.items() if row.startswith(start)), "")),))
                    for row in _rows(text)
                )
            case ByRoom(roomy, compact):
                return (line for inner in (roomy if self._is_roomy else compact) for line in self._block(inner))
            case FileView() | MarkedText():
                return ()

    def _short_diff(self, rows: Sequence[str]) -> Iterator[TextLine]:
        """Lay out a diff among other blocks. An unchanged line is cut, since a wrapped one would hide the edit."""
        for line in diff_lines(rows):
            (first, style), *rest = line
            if style in ("added", "removed"):
                yield _line(((first[1:], style), *rest), ((first[0], style),))
            else:
                yield _line(fit(line, self._width))

    def _read(self, path: str) -> FileTextAnswer:
        assert self._snapshot
        return ask_file_text(self._snapshot, FileTextRequest(path))

    def _excerpt(self, places: Sequence[Provenance], context: int) -> Iterator[TextLine]:
        for index, (path, group) in enumerate(groupby(places[:_MOST_PLACES], key=lambda place: place.source)):
            if index and context:
                yield _BLANK
            yield from self._file_lines(path, list(group), context)
        if len(places) > _MOST_PLACES:
            yield _line(((f"… and {len(places) - _MOST_PLACES:,} more", "muted"),))

    def _file_lines(self, path: str, places: Sequence[Provenance], context: int) -> Iterator[TextLine]:
        kind = places[0].kind
        yield _line(fit(((f"{MARKS[kind].glyph} ", kind), (places[0].place, "accent")), self._width))
        marked = {place.line for place in places if place.line}
        try:
            rows = self._read(path).text.split("\n") if marked else []
        except Unreadable as error:
            yield _cannot_show(error)
            return
        shown = sorted(
            {near for line in marked for near in range(line - context, line + context + 1) if 0 < near <= len(rows)}
        )
        for number in shown:
            row = _statement(rows, number) if number in marked and kind == "discovered" else rows[number - 1]
            row = one_line(row[:_LONGEST_QUOTED].expandtabs(4))
            if number in marked:
                # A line at a time: an excerpt that starts inside a string would be coloured inside out.
                spans = highlight_line(path, row if context else row.strip())
                yield _line(spans, (("▶", kind), (f"{number:>4}  ", "muted")))
            elif row.strip():
                yield _line(fit(((f" {number:>4}  ", "muted"), (row, "muted")), self._width))


_BLANK = TextLine((), ())


def _line(spans: Iterable[tuple[str, str]], gutter: Line = (), number: int | None = None) -> TextLine:
    return TextLine(gutter, tuple(TextPiece(one_line(text), style) for text, style in spans if text), number)


def _safe(line: TextLine) -> TextLine:
    return line._replace(pieces=[piece._replace(text=one_line(piece.text)) for piece in line.pieces])


def _rows(text: str) -> list[str]:
    return printable("\n".join(lines(text))).expandtabs(4).split("\n")


def _cannot_show(error: Unreadable) -> TextLine:
    return _line(((f"It cannot be shown: {error}.", "muted"),))


def _paragraph(line: Line, marker: Line) -> Iterator[TextLine]:
    spans: list[tuple[str, str]] = []
    for text, style in line:
        for index, part in enumerate(text.split("\n")):
            if index:
                yield _line(spans, marker)
                spans, marker = [], ((" " * width_of(marker), ""),)
            spans.append((part.expandtabs(4), style))
    yield _line(spans, marker)


def _repeats(block: Block, file: FileView | MarkedText | None) -> bool:
    """Tell whether a block only quotes the line that is marked in the file below it."""
    return (
        isinstance(block, Excerpt)
        and isinstance(file, FileView)
        and all((place.source, place.line) == (file.path, file.line) for place in block.places)
    )


@lru_cache(_KEPT_FILES)
def _source(path: str, text: str) -> SourceDocument:
    rows = printable(text.removesuffix("\n")).expandtabs(4).split("\n")
    return SourceDocument(rows, Highlighter(path, rows))


@lru_cache(_KEPT_FILES)
def _wrapped_source(path: str, text: str, width: int) -> Wrapped:
    return Wrapped(_source(path, text), width)


def _open_source(wrapped: Wrapped, file: FileView) -> Side:
    if not file.line or file.is_before:
        return Side(wrapped)
    first, last = map(wrapped.document.index_of, (file.line, max(file.line, file.end_line or 0)))
    return Side(wrapped, range(first, last + (file.line <= len(wrapped.document.texts))))


def _open_diff(file: FileView, width: int) -> Side:
    """Mark the changes that lie in some lines, from the first to the last. With none, open at the next change."""
    wrapped, places = _wrapped_diff(file.diff, width)
    first = file.line or 0
    changes = [(index, place[not file.is_before]) for index, place in enumerate(places) if place]
    inside = [index for index, number in changes if first <= number <= max(first, file.end_line or 0)]
    start = next((index for index, number in changes if number >= first), 0)
    return Side(wrapped, range(start, inside[-1] + 1 if inside and first else start))


@lru_cache(_KEPT_FILES)
def _wrapped_diff(diff: str, width: int) -> tuple[Wrapped, list[tuple[int, int] | None]]:
    """Number a diff's lines as the new file does. The lines that name the file are left out, as the title does that.

    Beside it comes each changed line's place in the old file and the new. The one that lacks it gives its next line.
    """
    rows = [row[:1] + row[1:].expandtabs(4) for row in printable("\n".join(lines(diff))).split("\n")]
    rows = list(dropwhile(lambda row: not _HUNK.match(row), rows)) or rows
    starts = (int(hunk[2]) for row in rows if (hunk := _HUNK.match(row)))
    digits, place = len(str(max(starts, default=0) + len(rows))), None
    numbered: list[TextLine] = []
    places: list[tuple[int, int] | None] = []
    for row, ((first, style), *rest) in zip(rows, diff_lines(rows), strict=True):
        if hunk := _HUNK.match(row):
            place = int(hunk[1]), int(hunk[2])
        if not place or row[:1] not in " +-":
            numbered.append(_line(((first, style), *rest)))
            places.append(None)
            continue
        is_there = row[:1] != "-"
        gutter = ((f"{place[1] if is_there else '':>{digits}} ", "muted"), (f"{row[:1]:1}", style))
        numbered.append(_line(((first[1:], style), *rest), gutter, place[1] if is_there else None))
        places.append(place if row[:1] in ("+", "-") else None)
        place = place[0] + (row[:1] != "+"), place[1] + is_there
    return Wrapped(Document(numbered), width), places


def _statement(rows: Sequence[str], number: int) -> str:
    """Join a line that opens a list of names to the line that closes it, as in `import { … } from "x"`."""
    row = rows[number - 1].rstrip()
    closer = {"{": "}", "(": ")"}.get(row[-1:])
    if closer is None or not row.lstrip().startswith(("import", "export", "from", "use", "pub use")):
        return row
    return next(
        (f"{row} … {end.strip()}" for end in rows[number : number + 200] if end.lstrip().startswith(closer)), row
    )


def diff_lines(rows: Sequence[str]) -> Iterator[Line]:
    """Style a diff's rows. Where some lines replace as many others, each is compared with its counterpart."""
    for is_changed, group in groupby(rows, key=lambda row: row.startswith(("+", "-"))):
        run = list(group)
        half = len(run) // 2
        is_paired = is_changed and [row[0] for row in run] == ["-"] * half + ["+"] * half
        for index, row in enumerate(run):
            style = _DIFF_STYLES.get(row[:1], "")
            yield _marked(row, run[index - half], style) if is_paired else ((row, style),)


def _marked(row: str, other: str, style: str) -> Line:
    runs = compare_words(row[1:], other[1:])
    if all(run.is_changed for run in runs):
        return ((row, style),)
    return (row[0], style), *((run.removed, f"{style}-words" if run.is_changed else style) for run in runs)
