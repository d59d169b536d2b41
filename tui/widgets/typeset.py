"""Lays out blocks of detail as terminal lines. Runs off the UI thread, since it reads files and highlights code."""

from collections.abc import Iterable, Iterator, Sequence
from io import StringIO
from itertools import groupby

from pygments.token import Token
from rich.cells import cell_len, chop_cells
from rich.console import Console, RenderableType
from rich.segment import Segment
from rich.style import Style
from rich.syntax import ANSISyntaxTheme, Syntax
from rich.text import Text
from rich.theme import Theme
from textual.strip import Strip

from ...core.errors import Unreadable
from ...core.legend import MARKS
from ...core.provenance import Provenance
from ...core.questions.file_text import FileTextAnswer, FileTextRequest, ask_file_text
from ...core.repository import paths
from ...core.snapshot import Snapshot
from ...core.text import count, lines, one_line, printable
from ...themes.palettes import Palette
from ..content.word_diff import compare_words
from ..page import Block, Clipped, Excerpt, FileView, Line, Listing, Para, WholeFile
from .paint import fit, justify, split_long_paths, width_of

_MOST_PLACES = 60
_MOST_LINES = 2000
_LONGEST_LINE = 2000
_MARKDOWN_STYLES = {"# ": "key", "## ": "key", "```": "muted", "`": "accent"}

_STYLES = {"+": "added", "-": "removed", "@": "accent"}


class Typesetter:
    def __init__(self, snapshot: Snapshot | None, palette: Palette, width: int) -> None:
        """Make a typesetter. Only blocks that show a file need the snapshot."""
        self._snapshot, self._palette, self._width = snapshot, palette, max(width, 12)
        styles = palette.styles
        markdown = {f"markdown.h{level}": styles["key"] for level in range(1, 7)} | {
            "markdown.code": styles["declared"],
            "markdown.link": styles["accent"],
            "markdown.link_url": styles["muted"],
            "markdown.block_quote": styles["muted"],
            "markdown.item.bullet": styles["muted"],
            "markdown.item.number": styles["muted"],
            "markdown.table.header": styles["strong"],
            "markdown.table.border": styles["rule"],
        }
        self._console = Console(
            file=StringIO(), width=self._width, theme=Theme(markdown), markup=False, emoji=False, highlight=False
        )
        self._code = ANSISyntaxTheme(
            {
                Token: styles["text"],
                Token.Comment: styles["muted"],
                Token.Keyword: styles["inferred"],
                Token.Literal: styles["discovered"],
                Token.Name.Namespace: styles["declared"],
                Token.Name.Function: styles["declared"],
                Token.Name.Class: styles["declared"],
            }
        )

    def lay_out(self, blocks: Iterable[Block]) -> list[Strip]:
        return [
            Strip(Segment(one_line(text), style) for text, style, _ in line)
            for block in blocks
            for line in self._block(block)
        ]

    def _block(self, block: Block) -> Iterable[list[Segment]]:
        match block:
            case Para(line, marker):
                return self._paragraph(line, marker)
            case Clipped(line):
                return [self._segments(fit(line, self._width))]
            case Excerpt(places, context):
                return self._excerpt(places, int(context and len(places) <= 2))
            case Listing(text, language):
                return self._listing(text, language)
            case FileView(diff=diff) if diff:
                return self._listing(diff, "diff")
            case FileView(path, line) if line:
                return self._excerpt([Provenance("discovered", path, line)], 10)
            case WholeFile(path) | FileView(path):
                return self._document(path)

    def _style(self, name: str) -> Style:
        return self._palette.styles[name]

    def _segments(self, line: Line) -> list[Segment]:
        return [Segment(text, self._style(name)) for text, name in line]

    def _render(self, renderable: RenderableType, width: int) -> list[list[Segment]]:
        return self._console.render_lines(renderable, self._console.options.update(width=max(width, 4)), pad=False) or [
            []
        ]

    def _paragraph(self, line: Line, marker: Line) -> Iterator[list[Segment]]:
        room = self._width - width_of(marker)
        spans = ((split_long_paths(printable(text), room), self._style(name)) for text, name in line)
        return self._hang(marker, Text.assemble(*spans))

    def _hang(self, marker: Line, text: Text) -> Iterator[list[Segment]]:
        indent = width_of(marker)
        for index, line in enumerate(self._render(text, self._width - indent)):
            yield [*(self._segments(marker) if index == 0 else [Segment(" " * indent)]), *line]

    def _highlight(self, text: str, lexer: str) -> Text:
        highlighted = Syntax("", lexer, theme=self._code).highlight(printable(text))
        highlighted.rstrip()
        highlighted.no_wrap, highlighted.justify = False, None
        return highlighted

    def _listing(self, text: str, language: str) -> Iterator[list[Segment]]:
        """Colour a listing by how each line starts, since a lexer takes longer over a slice than cutting it does."""
        rows = lines(text)
        shown = [one_line(row[:_LONGEST_LINE].expandtabs(4)) for row in rows[:_MOST_LINES]]
        yield from self._diff(shown) if language == "diff" else self._plain(shown, language)
        if len(rows) > _MOST_LINES:
            yield self._segments(((f"… and {count(len(rows) - _MOST_LINES, 'more line')}", "muted"),))

    def _plain(self, rows: Sequence[str], language: str) -> Iterator[list[Segment]]:
        starts = _MARKDOWN_STYLES if language == "markdown" else {}
        for row in rows:
            style = self._style(next((name for start, name in starts.items() if row.startswith(start)), ""))
            yield from ([Segment(part, style)] for part in _wrap(row, self._width))

    def _diff(self, rows: Sequence[str]) -> Iterator[list[Segment]]:
        """Lay out a diff. An unchanged line is cut, since a wrapped paragraph would hide the edit."""
        for line in diff_lines(rows):
            (first, style), *rest = line
            if style in ("added", "removed"):
                yield from self._paragraph(((first[1:], style), *rest), ((first[0], style),))
            else:
                yield self._segments(fit(line, self._width))

    def _read(self, path: str) -> FileTextAnswer:
        assert self._snapshot
        return ask_file_text(self._snapshot, FileTextRequest(path))

    def _document(self, path: str) -> Iterable[list[Segment]]:
        try:
            file = self._read(path)
        except Unreadable as error:
            return self._block(Para(((f"It cannot be shown: {error}.", "muted"),)))
        text = file.text
        if not file.is_document:
            return self._listing(text, _lexer(path))
        from rich.markdown import Markdown

        theme = "ansi_dark" if self._palette.dark else "ansi_light"
        return self._render(Markdown(printable(text), code_theme=theme, hyperlinks=False), self._width)

    def _excerpt(self, places: Sequence[Provenance], context: int) -> Iterator[list[Segment]]:
        for index, (path, group) in enumerate(groupby(places[:_MOST_PLACES], key=lambda place: place.source)):
            here = list(group)
            if index and context:
                yield []
            yield from self._file_lines(path, here, context)
        if len(places) > _MOST_PLACES:
            yield self._segments(((f"… and {len(places) - _MOST_PLACES:,} more", "muted"),))

    def _file_lines(self, path: str, places: Sequence[Provenance], context: int) -> Iterator[list[Segment]]:
        kind = places[0].kind
        yield self._segments(justify(((places[0].place, "accent"),), ((" ".join(MARKS[kind]), kind),), self._width))
        marked = {place.line for place in places if place.line}
        try:
            rows = lines(self._read(path).text) if marked else []
        except Unreadable as error:
            yield from self._block(Para(((f"It cannot be shown: {error}.", "muted"),), (("  ", ""),)))
            return
        shown = sorted(
            {near for line in marked for near in range(line - context, line + context + 1) if 0 < near <= len(rows)}
        )
        for number in shown:
            row = rows[number - 1][:_LONGEST_LINE]
            if number in marked:
                row = _statement(rows, number)[:_LONGEST_LINE] if kind == "discovered" else row
                # A line at a time: an excerpt that starts inside a string would be coloured inside out.
                text = self._highlight(row if context else row.strip(), _lexer(path))
                yield from self._hang((("▶", kind), (f"{number:>4}  ", "muted")), text)
            elif row.strip():
                yield self._segments(
                    justify(((f" {number:>4}  ", "muted"), (row.expandtabs(4), "muted")), (), self._width)
                )


def _wrap(row: str, width: int) -> list[str]:
    """Wrap a line, at a space where there is one in reach."""
    parts: list[str] = []
    while cell_len(row) > width:
        head = chop_cells(row[: 2 * width], width)[0]
        end = head.rfind(" ", width // 2) + 1 or len(head)
        parts.append(row[:end])
        row = row[end:]
    return [*parts, row]


def _statement(rows: Sequence[str], number: int) -> str:
    """Join a line that opens a list of names to the line that closes it, as in `import { … } from "x"`."""
    row = rows[number - 1].rstrip()
    closer = {"{": "}", "(": ")"}.get(row[-1:])
    if closer is None or not row.lstrip().startswith(("import", "export", "from", "use", "pub use")):
        return row
    return next(
        (f"{row} … {end.strip()}" for end in rows[number : number + 200] if end.lstrip().startswith(closer)), row
    )


def _lexer(path: str) -> str:
    extension = paths.extension(path).removeprefix(".")
    return {
        "pyi": "py",
        "mts": "ts",
        "cts": "ts",
        "mjs": "js",
        "cjs": "js",
        "h": "c",
        "kt": "kotlin",
        "yml": "yaml",
    }.get(extension, extension or "text")


def diff_lines(rows: Sequence[str]) -> Iterator[Line]:
    """Style a diff's rows. Where some lines replace as many others, each is compared with its counterpart."""
    for is_changed, group in groupby(rows, key=lambda row: row.startswith(("+", "-"))):
        run = list(group)
        half = len(run) // 2
        is_paired = is_changed and [row[0] for row in run] == ["-"] * half + ["+"] * half
        for index, row in enumerate(run):
            style = _STYLES.get(row[:1], "")
            yield _marked(row, run[index - half], style) if is_paired else ((row, style),)


def _marked(row: str, other: str, style: str) -> Line:
    runs = compare_words(row[1:], other[1:])
    if all(run.is_changed for run in runs):
        return ((row, style),)
    return (row[0], style), *((run.removed, f"{style}-words" if run.is_changed else style) for run in runs)
