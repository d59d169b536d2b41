"""A document as the passages that can declare something, each knowing the heading, label or item over it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Literal

from . import markdown
from .sentences import CODE_SPAN, SLOT, Reference, Sentence, read_sentences

if TYPE_CHECKING:
    from markdown_it.token import Token

Kind = Literal["heading", "paragraph", "item", "header", "row"]

_WITHDRAWN = re.compile(rf"{CODE_SPAN}|(?P<gone><!--(?:(?!<!--)[\s\S])*?-->|~~[^~]{{1,400}}~~)")
_BOLD_LINE = re.compile(r"\W{0,4}?(\*\*|__)[^*\n]{1,80}\1\s*:?")
_LABELLED_LINE = re.compile(r"\n(?=[ \t]*(?:\*\*|__)?[^\W\d][\w -]{1,30}(?:\*\*|__)?\s?:(?!/)|[ \t]*\*\*[^*\n]+\*\*$)")
_ORNAMENT = re.compile(r"^(?:[\d.)(:—→>-]+ ?|x (?=§))+")


@dataclass(eq=False)
class Passage:
    kind: Kind
    line: int
    text: str
    """As written, without comments and struck text. A row's cells are joined by ` | `."""
    parent: "Passage | None"
    links: Mapping[str, str] = field(repr=False)
    is_title: bool = False
    """Whether it is the document's first heading, and of the top level."""

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        """At least one. Numbering and ticks are left off the first."""
        first, *rest = read_sentences(self.text, self.line, self.links)
        return (first._replace(words=_ORNAMENT.sub("", first.words)), *rest)

    @property
    def words(self) -> str:
        """Of the first sentence."""
        return self.sentences[0].words

    @cached_property
    def title(self) -> str:
        """What it says as a heading or label: the words before any colon, without a closing remark in brackets."""
        return re.sub(r" ?\([^()]*\)$", "", self.words[:200].partition(":")[0]).strip()

    @cached_property
    def cells(self) -> list[Sentence]:
        """Of a table's row or header."""
        references = iter(self.references)
        cells = ". ".join(sentence.words for sentence in self.sentences).split("|")
        return [Sentence(cell.strip(". "), tuple(islice(references, cell.count(SLOT)))) for cell in cells]

    @property
    def references(self) -> list[Reference]:
        return [reference for sentence in self.sentences for reference in sentence.references]

    def above(self) -> Iterator["Passage"]:
        """Nearest first."""
        passage = self.parent
        while passage:
            yield passage
            passage = passage.parent

    def quote(self) -> str:
        return " ".join(self.text[:2000].split())


def read_passages(text: str) -> list[Passage]:
    """Code blocks, HTML blocks and front matter give none."""
    return passages_of(*markdown.parse(text))


def passages_of(tokens: Sequence["Token"], links: Mapping[str, str]) -> list[Passage]:
    found: list[Passage] = []
    headings: dict[int, Passage] = {}
    # What a list or table would hang from: outside any list, then inside each open item.
    labels: list[Passage | None] = [None]
    section: Passage | None = None
    items: list[Passage | None] = []
    header: Passage | None = None
    cells: list[str] = []

    def add(kind: Kind, line: int, content: str, parent: Passage | None) -> Passage:
        found.append(Passage(kind, line, content, parent, links))
        return found[-1]

    line = 0
    for index, token in enumerate(tokens):
        line = token.map[0] + 1 if token.map else line
        if token.type == "list_item_open":
            items.append(None)
            labels.append(labels[-1])
        elif token.type == "list_item_close":
            items.pop()
            labels.pop()
        elif token.type == "tr_close":
            row = add("row" if header else "header", line, " | ".join(cells), header or labels[-1])
            header, cells = header or row, []
        elif token.type in ("table_close", "bullet_list_close", "ordered_list_close", "fence", "hr"):
            header = None
            labels[-1] = items[-1] or labels[-1] if items else section
        elif token.type == "inline":
            content = _WITHDRAWN.sub(_blank, token.content)
            opener = tokens[index - 1]
            if opener.type in ("th_open", "td_open"):
                cells.append(content)
            elif opener.type == "heading_open" and not items:
                level = int(opener.tag[1])
                is_title = level == 1 and not headings
                headings = {above: heading for above, heading in headings.items() if above < level}
                headings[level] = add("heading", line, content, headings[max(headings)] if headings else None)
                section = labels[-1] = headings[level]
                section.is_title = is_title
            elif items and items[-1] is None:
                items[-1] = labels[-1] = add("item", line, content, labels[-1])
            else:
                # People stack `Label: value` lines with no blank line between, which Markdown reads as one paragraph.
                for part in _LABELLED_LINE.split(content):
                    if not items and _BOLD_LINE.fullmatch(part.strip()):
                        section = add("heading", line, part, headings[max(headings)] if headings else None)
                        labels[-1] = section
                    else:
                        over = items[-1] if items else section
                        paragraph = add("paragraph", line, part, over)
                        labels[-1] = paragraph if part.rstrip("*_ ").endswith(":") else over
                    line += part.count("\n") + 1
    return found


def _blank(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n") if match["gone"] else match[0]
