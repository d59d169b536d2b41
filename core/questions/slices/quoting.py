"""Contracts and memory as passages that compete for the budget."""

import re
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from math import log
from typing import NamedTuple

from ...code.uses.model import Defined
from ...documents.markdown import Section
from ...documents.words import query_words, spaced
from ...documents.writing import code_span, fence
from ...provenance import Provenance, ProvenanceKind
from ...repository import paths
from ...text import printable
from .asked import Asked
from .model import SlicePart
from .packing import Piece
from .prose import order_blocks, passages
from .tools import SliceTools

_LEFT_OUT = "…"
_RUNS_LEFT_OUT = re.compile(r"(?m)^…(?:\n+…)+$")
_TERM = re.compile(r"[\w$@-]+(?:[./][\w$@-]+)*")
_RELEVANT = 0.4
"""The least share of the task's words, or worth of the names and paths, that makes a passage bear on a task."""
_MENTION = 0.4
_MOST_MARKS = 6


class QuotedFile(NamedTuple):
    path: str
    part: SlicePart
    nearness: float
    """How near it is to what was asked for. The nearest has 1."""
    reason: str
    directory: str = paths.ROOT
    """The directory that it speaks for."""


class Quote(NamedTuple):
    whole: Piece
    orders: Piece | None
    """Its must and never instructions alone."""
    is_relevant: bool


class _Passage(NamedTuple):
    document: QuotedFile
    section: Section
    is_relevant: bool


def quotes(
    tools: SliceTools, asked: Asked, documents: Sequence[QuotedFile], files: Iterable[str], held: Iterable[Defined]
) -> list[Quote]:
    """Return the passages, best first.

    They go by the task's words, by the `files` and the definitions `held` that they name, by the nearness of the
    document, and then from its top.
    """
    found = [
        (document, position, section)
        for document in documents
        for position, section in enumerate(passages(tools.reader.text(document.path)))
    ]
    texts = [f"{section.title}\n{section.text}" for _, _, section in found]
    matches = _shares(tools, texts, query_words(asked.aim)) if asked.aim else tools.match(texts, asked.words)
    terms = _terms(files, held)
    scored: list[tuple[float, _Passage]] = []
    for (document, position, section), text, match in zip(found, texts, matches, strict=True):
        bearing = match + min(1, _MENTION * len(terms & _mentions(text)))
        is_local = document.nearness > 1 or (document.nearness == 1 and document.directory != paths.ROOT)
        passage = _Passage(document, section, bearing >= _RELEVANT or is_local or not asked.aim)
        scored.append((bearing + document.nearness + 0.3 / (1 + position), passage))
    best_first = (passage for _, passage in sorted(scored, key=lambda scored: -scored[0]))
    return [_quote(tools, *passage, rows) for passage, rows in _said_once(best_first)]


def _shares(tools: SliceTools, texts: Sequence[str], words: Sequence[str]) -> list[float]:
    """Return the share of the words that each text holds. A word counts for more the fewer files have it."""
    if not texts or not words:
        return [0] * len(texts)
    weights = [log((2 + len(tools.index)) / (1 + tools.index.frequency(word))) for word in words]
    by_text = zip(*tools.match_each(texts, [[word] for word in words]), strict=True)
    return [sum(w for w, match in zip(weights, row, strict=True) if match) / sum(weights) for row in by_text]


def _terms(files: Iterable[str], held: Iterable[Defined]) -> set[str]:
    """Return the ways to write some files, their directories and those names that are no plain words."""
    places = (place.split("/") for path in files for place in (path, paths.parent(path)))
    tails = ("/".join(steps[start:]) for steps in places for start in range(len(steps)))
    names = (name for defined in held for name in (defined.name, defined.chain[-1]) if " " in spaced(name))
    return {*(tail for tail in tails if "/" in tail or "." in tail), *names}


def _mentions(text: str) -> set[str]:
    return {part for term in _TERM.findall(text) for part in (term, *term.split("."))}


def _said_once(found: Iterable[_Passage]) -> Iterator[tuple[_Passage, frozenset[int]]]:
    """Yield each passage with the indexes of its rows that no earlier one from another file has said."""
    first_said: dict[Hashable, str] = {}
    for passage in found:
        path, rows = passage.document.path, passage.section.text.split("\n")
        blocks = [block for block in passage.section.blocks if block.kind != "heading"]
        whole = tuple(block.wording for block in blocks)
        telling = [block for block in blocks if block.is_distinctive and block.kind != "row"]
        repeats = [block for block in telling if first_said.setdefault(block.wording, path) != path]
        if first_said.setdefault(whole, path) == path and not (repeats and repeats == blocks):
            yield passage, frozenset(range(len(rows))).difference(*(range(start, end) for _, start, end, _ in repeats))


def _quote(tools: SliceTools, document: QuotedFile, section: Section, is_relevant: bool, kept: frozenset[int]) -> Quote:
    ordering = kept & _order_rows(section) if document.part == "contract" else frozenset[int]()
    whole = _piece(tools, document, section, kept, gives_orders=bool(ordering))
    if not ordering:
        return Quote(whole, None, is_relevant)
    rows = section.text.split("\n")
    frame = {index for index in kept if not rows[index].strip() or (not index and rows[0].startswith("#"))}
    orders = _piece(tools, document, section, ordering | frame, gives_orders=True)
    is_shorter = len(orders.text) < len(whole.text)
    return Quote(whole, orders._replace(level=-1, detail="outline") if is_shorter else whole, is_relevant)


@lru_cache(maxsize=1024)
def _order_rows(section: Section) -> frozenset[int]:
    return frozenset(index for _, start, end, _ in order_blocks(section) for index in range(start, end))


def _piece(
    tools: SliceTools, document: QuotedFile, section: Section, kept: Collection[int], *, gives_orders: bool
) -> Piece:
    """Quote a passage, with a line of `…` in place of the rows that are not `kept`."""
    rows = section.text.split("\n")
    text = "\n".join(row if index in kept else _LEFT_OUT for index, row in enumerate(rows))
    text = _RUNS_LEFT_OUT.sub(_LEFT_OUT, text) if len(kept) < len(rows) else text
    kind: ProvenanceKind = "memory" if document.part == "memory" else "declared"
    provenance = Provenance(kind, document.path, section.line, section.title)
    marks = _marks(tools, document.path, {section.line + index for index in kept}) if kind == "declared" else ""
    # Sorting by key puts orders first, then outer contracts, and each one's passages in its own order.
    depth = len(list(paths.lineage(document.directory)))
    return Piece(
        (document.part, f"{not gives_orders:d}{depth:04}", document.path, f"{section.line:08}"),
        document.part,
        f"{code_span(provenance.place)} ({kind})\n{fence(printable(text), 'md')}\n{marks}\n",
        provenance,
        document.path,
        f"{document.reason}: {section.title}" if section.title else document.reason,
    )


def _marks(tools: SliceTools, path: str, lines: Collection[int]) -> str:
    """Warn of the statements that `check` reports. A rule that the code breaks still binds, and gets no mark."""
    found: dict[str, None] = {}
    for statement in tools.snapshot.proof.in_file(path):
        if statement.line in lines and statement.finding_id and statement.needs_attention and statement.kind != "rule":
            places = [place for place in statement.evidence if place.source in tools.snapshot.tree]
            see = "".join(f" (see {code_span(place.place)})" for place in places[:1] if place.source != path)
            is_withheld = any(tools.reader.refusal(place.source) for place in places)
            why = "" if is_withheld else f": {code_span(statement.reason)}{see}"
            found[f"- ⚠ {code_span(statement.text)} is {statement.verdict}{why}\n"] = None
    more = f"- ⚠ So are {len(found) - _MOST_MARKS} more in this passage.\n" if len(found) > _MOST_MARKS else ""
    return "".join(list(found)[:_MOST_MARKS]) + more
