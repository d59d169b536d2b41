"""Contracts and memory as passages that compete for the budget."""

import re
from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..documents.includes import holds_only_includes
from ..documents.markdown import Section, read_markdown
from ..documents.repeats import find_blocks
from ..documents.writing import code_span, fence
from ..provenance import Provenance, ProvenanceKind
from ..repository import paths
from ..repository.source import DOCUMENT_LIMIT
from ..text import printable
from .model import Part
from .packing import Piece
from .tools import SliceTools

_PASSAGE = 1200
"""How many characters of a section come before it is cut at the next paragraph or list item."""
_LEFT_OUT = "…"
_RUNS_LEFT_OUT = re.compile(r"(?m)^…(?:\n+…)+$")


class QuotedFile(NamedTuple):
    path: str
    part: Part
    nearness: float
    """How near it is to what was asked for. The nearest has 1."""
    reason: str
    directory: str = paths.ROOT
    """The directory that it speaks for."""


@lru_cache(maxsize=256)
def passages(text: str) -> tuple[Section, ...]:
    """Return sections, with long ones in several parts so that a contract with no headings can still be quoted."""
    if len(text) > DOCUMENT_LIMIT:
        return ()
    return tuple(
        part for section in read_markdown(text).sections if _says_something(section) for part in _split(section)
    )


def _says_something(section: Section) -> bool:
    """Tell whether a section is more than a heading, a comment or imports."""
    body = (section.text.partition("\n")[2] if section.level else section.text).strip()
    return (
        bool(body)
        and not holds_only_includes(body)
        and not (body.startswith("<!--") and body.find("-->") == len(body) - 3)
    )


def _split(section: Section) -> Iterator[Section]:
    rows = section.text.split("\n")
    start = size = 0
    fenced = False
    for number, row in enumerate(rows):
        opens = row and not fenced and (not rows[number - 1] or row.startswith(("- ", "* ")))
        if size > (_PASSAGE if opens else 3 * _PASSAGE):
            yield section._replace(line=section.line + start, text="\n".join(rows[start:number]).rstrip())
            start, size = number, 0
        fenced ^= row.lstrip().startswith(("```", "~~~"))
        size += len(row) + 1
    yield section._replace(line=section.line + start, text="\n".join(rows[start:]))


def passage_pieces(tools: SliceTools, documents: Sequence[QuotedFile], words: Sequence[str]) -> list[Piece]:
    """Return the passages, best first: by the words, by the nearness of the document, and then from its top."""
    found = [
        (document, position, passage)
        for document in documents
        for position, passage in enumerate(passages(tools.reader.text(document.path)))
    ]
    matches = tools.match([f"{passage.title}\n{passage.text}" for _, _, passage in found], words)
    scored = [
        (match + document.nearness + 0.3 / (1 + position), (document, passage))
        for (document, position, passage), match in zip(found, matches, strict=True)
    ]
    best_first = sorted(scored, key=lambda scored: -scored[0])
    return [_piece(document, passage) for document, passage in _said_once(pair for _, pair in best_first)]


def _said_once(found: Iterable[tuple[QuotedFile, Section]]) -> Iterator[tuple[QuotedFile, Section]]:
    """Take out of each passage what an earlier one from another file has said. A line of `…` marks the place."""
    first_said: dict[Hashable, str] = {}
    for document, passage in found:
        rows = passage.text.split("\n")
        blocks = [block for block in find_blocks(rows) if not block.is_heading]
        whole = tuple(block.wording for block in blocks)
        telling = [block for block in blocks if block.is_telling and not block.wording.startswith("|")]
        repeats = [block for block in telling if first_said.setdefault(block.wording, document.path) != document.path]
        if first_said.setdefault(whole, document.path) != document.path or (repeats and repeats == blocks):
            continue
        for block in reversed(repeats):
            rows[block.start : block.end] = [_LEFT_OUT]
        text = _RUNS_LEFT_OUT.sub(_LEFT_OUT, "\n".join(rows)) if repeats else passage.text
        yield document, passage._replace(text=text)


def _piece(document: QuotedFile, passage: Section) -> Piece:
    kind: ProvenanceKind = "memory" if document.part == "memory" else "declared"
    provenance = Provenance(kind, document.path, passage.line, passage.title)
    # Sorting by key puts outer contracts first, and each one's passages in its own order.
    depth = len(list(paths.lineage(document.directory)))
    return Piece(
        (document.part, f"{depth:04}", document.path, f"{passage.line:08}"),
        document.part,
        f"{code_span(provenance.place)} ({kind})\n{fence(printable(passage.text), 'md')}\n\n",
        provenance,
        document.path,
        f"{document.reason}: {passage.title}" if passage.title else document.reason,
    )
