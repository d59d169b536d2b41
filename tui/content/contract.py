"""The selection's contract with each statement marked, and then the other documents that bear on it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from heapq import merge

from ...core.legend import MARKS
from ...core.questions.contract import ContractRequest, DocumentRow, ask_contract
from ...core.questions.last_review import review_standings
from ...core.questions.statements import Tally, describe_missing_history
from ...core.repository import paths
from ..keymap import pane_key
from ..page import Block, FileView, Line, MarkedText, Page, Para, Row, TextLine, heading, para
from ..view import View
from .marked_text import marked_text
from .names import glyph, marked
from .proposals import proposal_row
from .standing import tally_line
from .statements import keyed, statement_row


def contract_page(view: View) -> Page:
    answer = ask_contract(view.snapshot, ContractRequest(view.selection, view.proof))
    documents: list[Row] = []
    for heading_text, section in answer.sections.items():
        documents += [heading(heading_text), *(_row(view, document) for document in section)]
    if answer.contract is None or answer.own is None:
        subject = paths.describe(view.selection)
        empty = f"No AGENTS.md governs {subject}. The queue ({pane_key('queue')}) drafts contracts from the code."
        return Page(documents, empty)
    title, statements = _row(view, answer.own), keyed(answer.own.statements)
    proposals = view.queue.proposals(answer.contract.path).get(answer.contract.path, ())
    stated = (statement_row(view, key, statement) for key, statement in statements.items())
    proposed = (proposal_row(view, proposal) for proposal in proposals)
    text = list(marked_text(answer.contract, statements, proposals))
    in_order = merge(stated, proposed, key=lambda row: (row.place and row.place.line) or 0)
    return Page([*(_in_proof(row, answer.contract.path, text) for row in (title, *in_order)), *documents])


def _in_proof(row: Row, path: str, text: Sequence[TextLine]) -> Row:
    """Have a row shown in the marked text of its contract."""
    return replace(row, detail=lambda: [*(row.detail() if row.detail else ()), MarkedText(path, text, row.key)])


def _row(view: View, document: DocumentRow) -> Row:
    place, tally = document.place, document.tally
    label = ((" ", ""), glyph(place.kind), (place.source, ""))
    aside = _marks(tally) if tally else ()
    follow = place.source if place.source in view.snapshot.tree else paths.parent(place.source)
    return Row(place.source, label, aside, partial(_detail, view, document), follow, place, tally)


def _marks(tally: Tally) -> Line:
    counts = {"broken": tally.broken, "doubtful": tally.doubtful, "holds": tally.holds, "unchecked": tally.unchecked}
    return tuple((f" {MARKS[verdict].glyph}{number:,}", verdict) for verdict, number in counts.items() if number)


def _detail(view: View, document: DocumentRow) -> Iterator[Block]:
    place, tally = document.place, document.tally
    caution = "  an agent's notes: never an edge, owner or rule" if place.kind == "memory" else ""
    yield Para(((f"{place.source}  ", "accent"), marked(place.kind), (caution, "muted")))
    if tally:
        yield Para(tally_line(tally))
        if tally.lacking_witness:
            yield para(describe_missing_history(tally), "muted")
        for statement in document.broken:
            yield Para(((f"{statement.reason}.", ""),), (glyph("broken"), (f"{statement.line:>3}  ", "muted")))
    for standing in review_standings(view.snapshot, view.proof, [place.source]) if view.proof else ():
        yield para(standing.describe(), "muted")
    yield FileView(place.source)
