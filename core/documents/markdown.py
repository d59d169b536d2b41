"""Reading a Markdown document into its parts. This is the only module that sees the parser's tokens."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from ..text import lines
from .blocks import BlockKind, TextBlock, find_blocks
from .passages import BOLD_LINE_LEVEL, Passage, PassageKind, blank_withdrawn
from .tongues import DocumentTongue, find_tongue

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token as ParserToken

_BOLD_LINE = re.compile(r"\W{0,4}?(\*\*|__)[^*\n]{1,80}\1\s*:?")
_BOLD_SENTENCE = re.compile(r"(\*\*|__)[^\W\d][\w -]{1,30}\.\1")
_LABELLED_LINE = re.compile(
    r"""\n(?=[ \t]*(?: (?:\*\*|__)?[^\W\d][\w -]{1,30}(?:\*\*|__)?\s?:(?!/)
                     | \*\*[^*\n]+\*\*$ | \*\*[^\W\d][\w -]{1,30}\.\*\* ))""",
    re.VERBOSE,
)
_UNINDENTED = re.compile(r"(?:> ?)*+\S")
_BLOCK_KINDS: dict[str, BlockKind] = {
    "heading_open": "heading",
    "list_item_open": "item",
    "tr_open": "row",
    "fence": "fence",
    "hr": "break",
    "front_matter": "text",
    **dict.fromkeys(("paragraph_open", "blockquote_open", "code_block", "html_block", "definition"), "text"),
}
_UNUSED_TOKENS = frozenset(("paragraph_close", "heading_close", "th_open", "th_close", "td_open", "td_close"))


class LineRange(NamedTuple):
    """Lines that count from 0. The end is just past the last."""

    start: int
    end: int


class ListEntry(NamedTuple):
    """A list item or a table's body row, without the blank lines after it. Its lines count as in `LineRange`."""

    start: int
    end: int
    is_row: bool
    container: LineRange
    """The list or table."""

    def holds(self, line: int | None) -> bool:
        """Tell whether the entry holds a line that counts from 1, as a provenance's does."""
        return line is not None and self.start < line <= self.end


class BlockQuote(NamedTuple):
    line: int
    texts: list[str]
    """The text of each block inside it, as written."""


class Section(NamedTuple):
    """A heading and the lines up to the next heading of any level. Text above the first has level 0."""

    title: str
    level: int
    line: int
    text: str
    blocks: tuple[TextBlock, ...]
    """Its blocks, whose lines count from its own first line."""


@dataclass
class MarkdownDocument:
    lines: Sequence[str]
    link_definitions: Mapping[str, str]
    front_matter: str = ""
    body_start: int = 0
    """How many lines the front matter takes."""
    passages: list[Passage] = field(default_factory=list[Passage])
    """The prose, in order. HTML blocks give none."""
    code_blocks: list[Passage] = field(default_factory=list[Passage])
    """The code blocks. Each one's line is that of its first line of code."""
    fences: list[LineRange] = field(default_factory=list[LineRange])
    """The lines of each fenced code block, with its fences."""
    entries: list[ListEntry] = field(default_factory=list[ListEntry])
    """The list items and table rows in order, so that an item comes before the items nested in it."""
    quotes: list[BlockQuote] = field(default_factory=list[BlockQuote])
    comments: list[LineRange] = field(default_factory=list[LineRange])
    """The lines of each HTML block that opens with a comment."""
    block_starts: dict[int, BlockKind] = field(default_factory=dict[int, BlockKind])
    """The kind of block that starts on a line, counted from 0. A block quote is one block."""

    @property
    def headings(self) -> list[Passage]:
        """The real headings, without bold lines and without those inside a quote."""
        return [passage for passage in self.passages if 0 < passage.level < BOLD_LINE_LEVEL and not passage.nesting]

    @cached_property
    def sections(self) -> list[Section]:
        """The sections that hold any text. Front matter is part of none."""
        openings = [("", 0, self.body_start)]
        openings += [(heading.pieces[0], heading.level, heading.line - 1) for heading in self.headings]
        ends = [*(start for _, _, start in openings[1:]), len(self.lines)]
        sections = (self.section(*opening, end) for opening, end in zip(openings, ends, strict=True))
        return [section for section in sections if section.text]

    @cached_property
    def lead_ins(self) -> list[str]:
        """For each line, the nearest line above it that starts at the margin and is no list item or table row."""
        lead_ins = [""]
        for index, line in enumerate(self.lines):
            leads = line[:1].strip() and self.block_starts.get(index) not in ("item", "row")
            lead_ins.append(line if leads else lead_ins[-1])
        return lead_ins

    @cached_property
    def fence_lines(self) -> frozenset[int]:
        """The lines, counted from 0, that open or close a fenced code block."""
        closings = (end - 1 for _, end in self.fences if not self.lines[end - 1].strip(" \t>`~"))
        return frozenset((*(start for start, _ in self.fences), *closings))

    def section(self, title: str, level: int, start: int, end: int) -> Section:
        """Return any run of lines as a section. They count as in `LineRange`."""
        return Section(title, level, start + 1, "\n".join(self.lines[start:end]).rstrip(), self.blocks(start, end))

    def blocks(self, start: int = 0, end: int | None = None) -> tuple[TextBlock, ...]:
        """Return the blocks of the whole text, or of a run of lines. Their lines count from `start`."""
        rows = self.lines[start:end]
        return find_blocks(rows, [self.block_starts.get(start + index) for index in range(len(rows))])


@lru_cache(maxsize=128)
def read_markdown(text: str) -> MarkdownDocument:
    """Parse a text. All who ask about one text share the document, so none may change it."""
    environment: dict[str, dict[str, dict[str, str]]] = {}
    tokens = _parser().parse(text, environment)
    definitions = {label: link["href"] for label, link in environment.get("references", {}).items()}
    builder = _DocumentBuilder(MarkdownDocument(lines(text), definitions), find_tongue(text))
    for previous, token in pairwise([*tokens[:1], *tokens]):
        if token.type not in _UNUSED_TOKENS:
            builder.take(token, previous)
    return builder.document


def opening_title(text: str) -> str:
    """Return the title that a text opens with, if any. Only its first lines are parsed, since every note is asked."""
    tokens = _parser().parse("\n".join(text.lstrip().split("\n", 2)[:2]))
    return tokens[1].content if tokens and tokens[0].tag == "h1" else ""


def is_unindented(line: str) -> bool:
    """Tell whether a line starts at the margin. Markdown joins such a line to the list item above it all the same."""
    return _UNINDENTED.match(line) is not None


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.front_matter import front_matter_plugin

    # Inline parsing is off: it loses line numbers, turns `pkg/__init__.py` bold, and is slow on brackets.
    options = {"maxNesting": 100, "inline_definitions": True}
    return MarkdownIt("commonmark", options).enable("table").disable(["inline", "text_join"]).use(front_matter_plugin)


@dataclass
class _Level:
    """The top level of the document, or a list item that is open."""

    opener: Passage | None
    """What a paragraph here hangs from: the section's heading, or the item's first passage."""
    label: Passage | None
    """What a list or table here hangs from."""
    entry_index: int = 0


class _DocumentBuilder:
    def __init__(self, document: MarkdownDocument, tongue: DocumentTongue) -> None:
        self.document, self._tongue = document, tongue
        self._levels = [_Level(None, None)]
        self._headings: dict[int, Passage] = {}
        self._containers: list[LineRange] = []
        self._open_quotes: list[BlockQuote] = []
        self._header: Passage | None = None
        self._cells: list[str] = []
        self._range = LineRange(0, 0)

    def take(self, token: "ParserToken", previous: "ParserToken") -> None:
        document, level = self.document, self._levels[-1]
        if token.map:
            self._range = self._without_blank_end(*token.map)
        if token.type in _BLOCK_KINDS and not self._open_quotes:
            # A list item comes before the block that shares its first line.
            document.block_starts.setdefault(self._range.start, _BLOCK_KINDS[token.type])
        if token.type in ("inline", "fence", "blockquote_open"):
            for quote in self._open_quotes:
                quote.texts.append(token.content)
        match token.type:
            case "front_matter":
                document.front_matter, document.body_start = token.content, self._range.end
            case "blockquote_open":
                document.quotes.append(BlockQuote(self._range.start + 1, []))
                self._open_quotes.append(document.quotes[-1])
            case "blockquote_close":
                self._open_quotes.pop()
            case "bullet_list_open" | "ordered_list_open" | "table_open":
                self._containers.append(self._range)
            case "bullet_list_close" | "ordered_list_close" | "table_close":
                self._containers.pop()
                self._end_label()
            case "list_item_open":
                self._levels.append(_Level(None, level.label, len(document.entries)))
                document.entries.append(ListEntry(*self._range, False, self._containers[-1]))
            case "list_item_close":
                self._levels.pop()
            case "fence" | "code_block":
                first_line = self._range.start + 1 + (token.type == "fence")
                block = self._passage("code", first_line, [token.content], level.label)
                block.language = token.info.strip().partition(" ")[0]
                document.code_blocks.append(block)
                if token.type == "fence":
                    document.fences.append(self._range)
                    self._end_label()
            case "html_block" if document.lines[self._range.start].lstrip().startswith("<!--"):
                document.comments.append(self._range)
            case "thead_close" if not self._open_quotes:
                # The line under a table's header has no token.
                document.block_starts[self._range.end] = "row"
            case "hr":
                self._end_label()
            case "tr_close":
                self._add_row()
            case "inline" if previous.type in ("th_open", "td_open"):
                self._cells.append(token.content)
            case "inline" if previous.type == "heading_open" and len(self._levels) == 1:
                self._add_heading(token.content, int(previous.tag[1]))
            case "inline":
                self._add_text(token.content)
            case _:
                pass

    def _without_blank_end(self, start: int, end: int) -> LineRange:
        rows = self.document.lines
        while end > start + 1 and not rows[min(end, len(rows)) - 1].strip(" \t>"):
            end -= 1
        return LineRange(start, end)

    def _passage(self, kind: PassageKind, line: int, pieces: Sequence[str], parent: Passage | None) -> Passage:
        nesting = len(self._levels) - 1 + len(self._open_quotes)
        return Passage(
            kind, line, pieces, parent, self.document.lines, self.document.link_definitions, nesting, self._tongue
        )

    def _add(self, kind: PassageKind, line: int, pieces: Sequence[str], parent: Passage | None) -> Passage:
        self.document.passages.append(self._passage(kind, line, pieces, parent))
        return self.document.passages[-1]

    def _end_label(self) -> None:
        """End the current label, which holds for one list, table or code block."""
        level = self._levels[-1]
        level.label = level.opener or (level.label if len(self._levels) > 1 else None)
        self._header = None

    def _add_heading(self, text: str, level: int) -> None:
        is_title = level == 1 and not self._headings
        self._headings = {above: heading for above, heading in self._headings.items() if above < level}
        self._headings[level] = self._open_section(self._range.start + 1, text, level)
        self._headings[level].is_title = is_title

    def _open_section(self, line: int, text: str, level: int) -> Passage:
        heading = self._add("heading", line, [text], self._headings[max(self._headings)] if self._headings else None)
        heading.level = level
        self._levels[0].opener = self._levels[0].label = heading
        return heading

    def _add_row(self) -> None:
        cells, self._cells, start = self._cells, [], self._range.start
        if self._header is None:
            self._header = self._add("header", start + 1, cells, self._levels[-1].label)
        elif "|" in self.document.lines[start]:
            self._add("row", start + 1, cells, self._header)
            self.document.entries.append(ListEntry(start, start + 1, True, self._containers[-1]))
        else:
            # Markdown takes a line of text directly under a table for one more row.
            self._add_paragraph(start + 1, cells[0], self._levels[-1])

    def _add_text(self, text: str) -> None:
        """Add a paragraph, cut at each `Label: value` line, since people stack those with no blank line between."""
        level, line = self._levels[-1], self._range.start + 1
        opens_item = len(self._levels) > 1 and level.opener is None
        start, start_line, counted = 0, line, 0
        for cut in _LABELLED_LINE.finditer(blank_withdrawn(text)) if "\n" in text else ():
            line += text.count("\n", counted, cut.end())
            counted = cut.end()
            leaves_list = level is not self._levels[0] and is_unindented(self.document.lines[line - 1])
            if leaves_list or not opens_item:
                self._add_part(start_line, text[start : cut.start()], level, opens_item)
                start, start_line, opens_item = cut.end(), line, False
            if leaves_list:
                level = self._levels[0]
                self._end_open_items(line - 1)
        self._add_part(start_line, text[start:], level, opens_item)

    def _end_open_items(self, end: int) -> None:
        entries = self.document.entries
        for level in self._levels[1:]:
            entries[level.entry_index] = entries[level.entry_index]._replace(end=end)

    def _add_part(self, line: int, text: str, level: _Level, opens_item: bool) -> None:
        if opens_item:
            level.opener = level.label = self._add("item", line, [text], level.label)
        else:
            self._add_paragraph(line, text, level)

    def _add_paragraph(self, line: int, text: str, level: _Level) -> None:
        shown = blank_withdrawn(text).strip()
        if level is self._levels[0] and _BOLD_LINE.fullmatch(shown):
            self._open_section(line, text, BOLD_LINE_LEVEL)
        else:
            paragraph = self._add("paragraph", line, [text], level.opener)
            is_label = shown.rstrip("*_ ").endswith(":") or _BOLD_SENTENCE.match(shown)
            level.label = paragraph if is_label else level.opener
