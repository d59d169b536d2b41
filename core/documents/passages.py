"""A passage is one block of a Markdown document. It knows its place in the file and the heading or label over it."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import Literal, NamedTuple

from .references import CODE_SPAN, Reference, find_references
from .sentences import Sentence, sentence_starts, sentences_around
from .tokens import CELL_EDGE, Tokens, read_tokens, split_at
from .tongues import DocumentTongue

PassageKind = Literal["heading", "paragraph", "item", "header", "row", "code"]

BOLD_LINE_LEVEL = 7
"""A line in bold heads what follows it, and ranks below every real heading."""
CELL_JOINER = " | "

_LONGEST_SPLIT = 8000
_STRETCH = re.compile(r"[^\s|][^\n|]*|\n")
_offset_of = attrgetter("offset")
_WITHDRAWN = re.compile(rf"{CODE_SPAN}|(?P<gone><!--(?:(?!<!--)[\s\S])*?-->|~~[^~]{{1,400}}~~)")


class TextSpan(NamedTuple):
    """A stretch of a file. Lines count from 1 and columns from 0, and the end column is just past the stretch."""

    line: int
    column: int
    end_line: int
    end_column: int


class _Origin(NamedTuple):
    """Where a line or a cell of a passage's text starts in the file."""

    offset: int
    line: int
    column: int


class Cell(NamedTuple):
    """A cell of a table's row."""

    title: Tokens
    """The title of its column."""
    tokens: Tokens


@dataclass(eq=False)
class Passage:
    kind: PassageKind
    line: int
    pieces: Sequence[str]
    """A row's cells or, for any other passage, its one text, as written but without the block's markers."""
    parent: "Passage | None" = field(repr=False)
    file_lines: Sequence[str] = field(repr=False)
    link_definitions: Mapping[str, str] = field(repr=False)
    """The addresses of the document's reference links, by upper-case label."""
    nesting: int = 0
    """How many list items and block quotes hold it."""
    tongue: DocumentTongue = DocumentTongue()  # noqa: RUF009
    level: int = 0
    """A heading's level."""
    is_title: bool = False
    """Whether it is the document's first heading, and of the top level."""
    language: str = ""
    """The word after a code fence's opening."""

    @cached_property
    def text(self) -> str:
        """The pieces, with blanks in place of comments and struck text, so that all else keeps its position."""
        joined = CELL_JOINER.join(self.pieces)
        return joined if self.kind == "code" else blank_withdrawn(joined)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        """Its sentences, of which there is always at least one."""
        return sentences_around(self.text, self._references, self.tongue)

    @cached_property
    def has_references(self) -> bool:
        """Whether any of its sentences has a reference. Most prose has none, and this tells without reading it."""
        return any(one.written for one in self._references)

    @property
    def tokens(self) -> Tokens:
        """The tokens of the first sentence."""
        return self.sentences[0].tokens

    @cached_property
    def title(self) -> str:
        """What it says as a heading or label: the words before any colon, without a closing remark in brackets."""
        return re.sub(r" ?\([^()]*\)$", "", self.sentences[0].words[:200].partition(":")[0]).strip()

    @cached_property
    def title_tokens(self) -> Tokens:
        first = self.sentences[0]
        return first.tokens if self.title == first.words else read_tokens(self.title, first.references, first.tongue)

    @cached_property
    def cells(self) -> list[Cell]:
        """A row's cells. Any other passage has none."""
        if self.kind != "row" or self.parent is None:
            return []
        return [Cell(*pair) for pair in zip(self.parent._cell_tokens, self._cell_tokens, strict=False)]

    @property
    def label(self) -> "Passage | None":
        """The nearest heading, label or item over it. A table's header is none of those."""
        return next((passage for passage in self.above() if passage.kind != "header"), None)

    def above(self) -> Iterator["Passage"]:
        """Yield the passages that it hangs from, nearest first."""
        passage = self.parent
        while passage:
            yield passage
            passage = passage.parent

    def quote(self) -> str:
        return " ".join(self.text[:2000].split())

    def quote_sentence(self, number: int) -> tuple[int, str]:
        """Return one sentence's line and its text as written or, where it cannot be told apart, the whole passage's."""
        is_prose = self.kind in ("item", "paragraph") and len(self.text) <= _LONGEST_SPLIT
        starts = sentence_starts(self.text) if is_prose else []
        if not starts or len(starts) != len(self.sentences):
            return self.line, self.quote()
        start, end = [*starts, len(self.text)][number : number + 2]
        return self.line + self.text.count("\n", 0, start), " ".join(self.text[start:end].split())[:2000]

    def span_of(self, reference: Reference) -> TextSpan:
        """Return where one of its references stands in the file, with the reference's markup."""
        line, column = self._place_of(reference.start)
        end_line, last_column = self._place_of(reference.end - 1)
        return TextSpan(line, column, end_line, last_column + 1)

    @cached_property
    def _references(self) -> list[Reference]:
        return list(find_references(self.text, self.line, self.link_definitions))

    def _place_of(self, offset: int) -> tuple[int, int]:
        origin = self._origins[max(0, bisect_right(self._origins, offset, key=_offset_of) - 1)]
        return origin.line, origin.column + offset - origin.offset

    @cached_property
    def _origins(self) -> list[_Origin]:
        """Where each stretch of the text starts in the file. It is searched for, as the parser reports only lines."""
        origins: list[_Origin] = []
        offset, line, searched = 0, self.line, 0
        for piece in self.pieces:
            # The parser takes the backslash off a bar in a cell, so a bar ends a stretch too.
            for stretch in _STRETCH.finditer(piece):
                if stretch[0] == "\n":
                    line, searched = line + 1, 0
                    continue
                column = max(searched, self.file_lines[line - 1].find(stretch[0], searched))
                origins.append(_Origin(offset + stretch.start(), line, column))
                searched = column + len(stretch[0])
            offset += len(piece) + len(CELL_JOINER)
        return origins

    @cached_property
    def _cell_tokens(self) -> list[Tokens]:
        return split_at([token for sentence in self.sentences for token in sentence.tokens], CELL_EDGE.text)


def blank_withdrawn(text: str) -> str:
    """Put spaces in place of comments and struck text, which declare nothing."""
    if "<!--" not in text and "~~" not in text:
        return text
    return _WITHDRAWN.sub(lambda match: re.sub(r"[^\n]", " ", match[0]) if match["gone"] else match[0], text)
