"""The rows of Depends on and Used by."""

from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial
from typing import NamedTuple

from ...core.legend import MARKS
from ...core.questions.edges import AnyEdge, Edge, EdgesAnswer, EdgesRequest, EdgeStatus, Relation, UsedPart, ask_edges
from ...core.repository import paths
from ...core.text import count
from ..page import Block, Excerpt, Line, Page, Para, Row, Span, field, heading, para
from ..view import View
from .activity import companion_rows
from .calls import call_page
from .names import arrow, glyph, marked, short

_MEANINGS: dict[EdgeStatus, str] = {
    "banned": "A violation: these imports break a rule.",
    "reversed": "A violation: declared this way, but imported only the other way.",
    "undeclared": "Docs behind code: the contract's dependency list leaves this out.",
    "unbacked": "Docs ahead of code: declared, but nothing imports it.",
    "backed": "Declared, and the code does it.",
    "unverifiable": "Declared, and imports cannot show it, as between two languages.",
    "discovered": "The code does it, and no dependency list applies.",
    "tests": "Only tests import it, which is never drift.",
}


class EdgePages(NamedTuple):
    depends: Page
    used: Page


def edge_pages(view: View, open_callees: Collection[str], open_callers: Collection[str]) -> EdgePages:
    if view.definition:
        return EdgePages(call_page(view, "callees", open_callees), call_page(view, "callers", open_callers))
    inferred = companion_rows(view)
    pages = _pages(view, ask_edges(view.snapshot, EdgesRequest(view.selection)))
    return EdgePages(*(page._replace(rows=[*page.rows, *inferred]) for page in pages))


def _pages(view: View, answer: EdgesAnswer) -> EdgePages:
    if answer.has_code:
        reasons = ("It imports nothing else in this repository.", "Nothing else in this repository imports it.")
    else:
        reasons = ("There is no code here that driftmap can analyse. Select a source file or directory.",) * 2
    depends = Page(_rows(view, answer.depends_on, lambda edge: (((edge.target, ""),), edge.target)), reasons[0])
    used = Page(_rows(view, answer.used_by, lambda edge: (((edge.source, ""),), edge.source)), reasons[1])
    if not (inside := answer.inside):
        return EdgePages(depends, used)
    rows: list[Row] = []
    for title, edges in inside.groups:
        rows += [heading(title, "muted")] if len(inside.groups) > 1 else []
        rows += _rows(view, edges, lambda edge: (arrow(edge.source, edge.target), edge.source))
    if not answer.used_by:
        used = Page([_used_part_row(part, inside.directory) for part in inside.most_used], title="Most used")
    return EdgePages(Page(rows, title=f"Inside {short(inside.directory)}"), used)


def _rows(view: View, edges: Sequence[AnyEdge], label_and_follow: Callable[[AnyEdge], tuple[Line, str]]) -> list[Row]:
    digits = max((len(f"{len(edge.imports):,}") for edge in edges), default=0)
    return [_row(view, edge, *label_and_follow(edge), digits) for edge in edges]


def _row(view: View, edge: AnyEdge, label: Line, follow: str, digits: int) -> Row:
    imports = f"{len(edge.imports):,}" if edge.imports else ""
    kind = edge.kind if isinstance(edge, Relation) else ""
    is_new = view.new_imports and any((one.source, one.target) in view.new_imports for one in edge.imports)
    word = kind or _word(edge)
    # Two needs on one supplier are two rows.
    return Row(
        repr((edge.source, edge.target, edge.mark == "banned", kind and edge.provenance.place)),
        (glyph(edge.mark), *label, *([(" Δ", "changed")] if is_new else [])),
        ((word, edge.mark), (f" {imports:>{digits}}", "muted")),
        partial(edge_detail, edge),
        "" if edge.is_external and follow == edge.target else follow,
        edge.imports[0].provenance if edge.imports else edge.provenance,
        edge,
    )


def _word(edge: AnyEdge) -> str:
    """Return the word for an edge's status. Where that is only its provenance, the mark says it all."""
    return "" if edge.mark in ("discovered", "backed", "relation", "unverifiable") else MARKS[edge.mark].word


def _used_part_row(part: UsedPart, directory: str) -> Row:
    label = (glyph("discovered" if part.is_imported else "declared"), (paths.relative(directory, part.path), ""))
    return Row(part.path, label, ((f"used by {part.users:,}", "muted"),), partial(_users_detail, part), part.path)


def _users_detail(part: UsedPart) -> Iterator[Block]:
    yield para(f"What uses {paths.describe(part.path)}", "strong")
    for edge in part.heaviest_first[:200]:
        about = ", ".join(filter(None, (_word(edge), count(len(edge.imports), "import") if edge.imports else "")))
        yield Para(((short(edge.source), ""), (f"  {about}", "muted")), (glyph(edge.mark),))
    yield para()
    yield Excerpt([edge.provenance for edge in part.edges])


def amount(edge: AnyEdge) -> Span:
    return f"  {edge.amount}" if isinstance(edge, Edge) and edge.imports else "", "muted"


def edge_detail(edge: AnyEdge) -> Iterator[Block]:
    yield Para(((edge.source, "strong"), (" → ", "muted"), (edge.target, "strong")))
    yield Para((marked(edge.mark), amount(edge)))
    if isinstance(edge, Relation):
        yield Para(((f"“{edge.kind}”, so a change to its target: ", "muted"), marked(edge.severity)))
    else:
        yield para(_MEANINGS[edge.status], "muted")
    if edge.condition:
        yield field("Because", (edge.condition, "declared"))
    for said in (
        edge.rule if isinstance(edge, Edge) else None,
        edge.provenance if edge.provenance.kind == "declared" else None,
        edge.build_file if isinstance(edge, Edge) else None,
    ):
        if said:
            yield para()
            yield Excerpt([said])
    if edge.imports:
        yield para()
        yield Excerpt([imported.provenance for imported in edge.imports])
