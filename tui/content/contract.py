"""The documents that govern the selection, each rendered in the detail."""

from functools import partial

from ...core.legend import MARKS
from ...core.provenance import Provenance
from ...core.repository import paths
from ..page import Block, Page, Para, Row, WholeFile, heading, para
from ..view import View
from .names import glyph, marked

_MOST_BELOW = 200


def contract_page(view: View) -> Page:
    snapshot, selection = view.snapshot, view.selection
    governing = snapshot.declared.governing(selection)
    selected = snapshot.declared.by_any_name.get(selection)
    partly = snapshot.declared.concerning(selection)[len(governing) :]
    below = [
        contract
        for contract in snapshot.declared.contracts.values()
        if not contract.scope.globs and contract.directory != selection and paths.holds(selection, contract.directory)
    ]
    deliverables = (snapshot.declared.deliverables.get(above) for above in paths.lineage(selection))
    notes = [path for path in sorted(snapshot.declared.notes) if paths.holds(selection, path)]
    sections = {
        "Deliverable": [
            Provenance("declared", deliverable.text_file or deliverable.path)
            for deliverable in deliverables
            if deliverable
        ],
        "Governed by": [Provenance("declared", contract.path) for contract in (*filter(None, [selected]), *governing)],
        "Some files governed by": [Provenance("declared", contract.path) for contract in partly[:_MOST_BELOW]],
        "Memory": [snapshot.memory[above] for above in paths.lineage(selection) if above in snapshot.memory],
        "Skills and standards": [
            Provenance("declared", mention.target) for contract in governing for mention in contract.requires
        ],
        "Notes": [Provenance("declared", path) for path in notes[:_MOST_BELOW]],
        "Contracts below": [Provenance("declared", contract.path) for contract in below[:_MOST_BELOW]],
    }
    rows = [
        row
        for title, places in sections.items()
        if places
        for row in (heading(title), *map(_row, dict.fromkeys(places)))
    ]
    return Page(
        rows,
        f"No AGENTS.md governs {paths.describe(selection)}. The queue (5) drafts contracts from what the code does.",
        "a: what each agent loads",
    )


def _row(place: Provenance) -> Row:
    label = ((" ", ""), glyph(place.kind), (place.source, ""))
    aside = ((MARKS[place.kind].word, place.kind),)
    return Row(place.source, label, aside, partial(_detail, place), paths.parent(place.source), place)


def _detail(place: Provenance) -> list[Block]:
    caution = "  an agent's notes: never an edge, owner or rule" if place.kind == "memory" else ""
    return [
        Para(((f"{place.source}  ", "accent"), marked(place.kind), (caution, "muted"))),
        para(),
        WholeFile(place.source),
    ]
