"""The repository's decision layer, with no code: each boundary's purpose, bans, owners and dependencies."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf
from textwrap import shorten
from typing import NamedTuple

from .. import paths
from ..boundaries import is_sample
from ..markdown import code_span, parse
from ..model import Ban, Edge, Owner, Provenance
from ..notes.note import Note
from ..snapshot import Snapshot
from ..source import DOCUMENT_LIMIT
from ..text import count
from .layout import at_basis, join
from .links import edge_line, links_inside, owner_line, showable, telling
from .notes import callout_lines, relation_lines
from .packing import Packing, Piece
from .rules import ban_line, cite, place_name
from .shelf import Shelf
from .tools import Tools

_PURPOSE_HEADING = re.compile(r"purpose|overview|\babout\b|^what (?:this|it) is|summary", re.IGNORECASE)
# Not purposes: a field, an include, a badge, a lead-in to a list, or what the file says of itself.
_NO_PURPOSE = re.compile(
    r"^\W*(?:owners?|owns|depends on|dependencies)\W*:|^(?:@|\[?!\[|<)|:\W*$|^this (?:file|document)\b", re.IGNORECASE
)
_PURPOSE_WIDTH = 240


@dataclass
class Entry:
    """A boundary, a note, or another path that a ban or an edge starts from."""

    id: str
    name: str = ""
    purpose: Provenance | None = None
    """Its detail is the contract's own wording."""
    owners: Sequence[Owner] = ()
    """Empty where they are those of the boundary above."""
    bans: list[Ban] = field(default_factory=list[Ban])
    depends_on: list[Edge] = field(default_factory=list[Edge])
    note: Note | None = None


class Skeleton(NamedTuple):
    text: str
    tokens: int
    entries: Sequence[Entry]
    """Whole, whatever the budget."""
    left_out: int
    """Lines that the budget could not hold."""


def skeleton(tools: Tools, path: str = paths.ROOT, budget: float = inf) -> Skeleton:
    """Under a budget, bans and callouts come first, then purposes, owners and each boundary's strongest edges."""
    entries = _entries(tools.snapshot, tools.shelf, path)
    headings = {entry.id: _heading(entry) for entry in entries}
    pieces = [piece for entry in entries for piece in _pieces(entry, tools.shelf)]
    pieces = [*sorted(pieces, key=lambda piece: piece.key[1:]), *headings.values()]
    packing = Packing(tools.count, lambda piece: [headings[piece.key[0]]])
    title = f"# Skeleton of {place_name(path)}{at_basis(tools.snapshot)}\n\n"

    def left_out() -> int:
        return len(pieces) - len(packing.held)

    def render() -> str:
        closing = [f"Left out: {count(left_out(), 'line')}.\n"] if left_out() else []
        return join([title, *(packing.held[key].piece.text for key in sorted(packing.held)), *closing])

    text, tokens = packing.fit(budget, lambda: packing.offer(pieces), render)
    return Skeleton(text, tokens, entries, left_out())


def _entries(snapshot: Snapshot, shelf: Shelf, path: str) -> list[Entry]:
    found: dict[str, Entry] = defaultdict(lambda: Entry(""))
    declared, boundaries = snapshot.declared, snapshot.graph.boundaries
    top = boundaries.nearest(path)
    for boundary in boundaries:
        if (boundary.id == top or paths.holds(path, boundary.id)) and not is_sample(boundary.provenance.source):
            contract, deliverable = declared.contracts.get(boundary.id), declared.deliverables.get(boundary.id)
            described = contract.path if contract else deliverable and deliverable.text_file
            owners = declared.owners(boundary.id)
            inherited = boundary.id != top and owners == declared.owners(boundaries.nearest(paths.parent(boundary.id)))
            found[boundary.id] = Entry(
                boundary.id,
                boundary.name,
                _purpose(described, shelf.text(described)) if described else None,
                [] if inherited else [owner for owner in owners if not shelf.refusal(owner.provenance.source)],
            )
    for ban in declared.bans:
        if (ban.binds(path) or paths.holds(path, ban.source)) and not is_sample(ban.provenance.source):
            found[ban.source].bans.append(ban)
    for note in declared.notes.values():
        if paths.holds(path, note.path) and (note.callouts or note.relations) and not shelf.refusal(note.path):
            found[note.path].name, found[note.path].note = note.title, note
    for edge in sorted(_edges(snapshot, shelf, path), key=telling):
        found[edge.source].depends_on.append(edge)
    for id, entry in found.items():
        entry.id = id
    return [found[id] for id in sorted(found)]


def _edges(snapshot: Snapshot, shelf: Shelf, path: str) -> list[Edge]:
    """Between boundaries; where there are none, among the directories."""
    between = (edge for edge in snapshot.graph.edges if edge.status != "tests" and paths.holds(path, edge.source))
    edges = showable(shelf, between)
    if all(edge.relation for edge in edges):
        edges += [edge for edge in links_inside(snapshot, shelf, path) if not edge.relation]
    return [edge for edge in edges if edge.status != "tests" and not is_sample(edge.provenance.source)]


def _purpose(path: str, text: str) -> Provenance | None:
    """The first paragraph under a heading such as "Purpose", or else the one under the title."""
    tokens, _ = parse(text if len(text) <= DOCUMENT_LIMIT else "")
    heading, at_top = "", True
    opening = None
    for token, inline in pairwise(tokens):
        if token.type == "paragraph_open" and token.level == 0 and token.map:
            wording = shorten(inline.content, _PURPOSE_WIDTH, placeholder="…")
            if not _NO_PURPOSE.search(wording):
                found = Provenance("declared", path, token.map[0] + 1, wording)
                if _PURPOSE_HEADING.search(heading):
                    return found
                opening = opening or (found if at_top else None)
        elif token.type == "heading_open":
            heading, at_top = inline.content, at_top and not heading and token.tag == "h1"
        elif token.tag in ("ul", "ol", "table", "code"):
            at_top = False
    return opening


def _heading(entry: Entry) -> Piece:
    alias = f" ({code_span(entry.name)})" if entry.name not in ("", paths.name(entry.id)) else ""
    return Piece((entry.id,), "links", f"## {code_span(entry.id)}{alias}\n\n")


def _pieces(entry: Entry, shelf: Shelf) -> Iterator[Piece]:
    """Each key is the boundary, then the place of the line both in the text and in the queue for the budget."""
    purposes = [f"- Purpose {cite(entry.purpose)}: {code_span(entry.purpose.detail)}\n"] if entry.purpose else []
    kinds = (
        [*(ban_line(ban, shelf) for ban in entry.bans), *(callout_lines(entry.note) if entry.note else ())],
        purposes,
        [owner_line(owner, entry.id) for owner in entry.owners],
        [edge_line(edge) for edge in entry.depends_on],
        relation_lines(entry.note, shelf) if entry.note else [],
    )
    for kind, rows in enumerate(kinds):
        yield from (Piece((entry.id, f"{kind}{place:06}"), "links", row) for place, row in enumerate(rows))
