"""What changed since a revision, listed above the drift."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from ...core.checks.check import DriftGroup, Finding
from ...core.graph.edges import AnyEdge, imports_of
from ...core.repository import paths
from ..page import Block, Para, Row, heading, para
from ..view import View
from .edges import edge_detail
from .names import arrow


def change_rows(view: View, finding_row: Callable[[Finding, DriftGroup], Row]) -> list[Row]:
    change = view.comparison
    if change is None:
        return []
    edges = {
        ("+", "added"): (*change.added, *change.added_inside),
        ("−", "removed"): (*change.removed, *change.removed_inside),
        ("Δ", "changed"): [edge_change.after for edge_change in change.changed],
    }
    rows = [
        *(_tagged(finding_row(finding, finding.group), "new") for finding in change.new if view.concerns(finding)),
        *(_resolved(finding_row(finding, "notes"), finding) for finding in change.resolved if view.concerns(finding)),
        *(
            _edge_row(edge, sign, word)
            for (sign, word), found in edges.items()
            for edge in found
            if paths.holds(view.selection, edge.source) or paths.holds(view.selection, edge.target)
        ),
    ]
    since = (change.before.basis.commit or "")[:7]
    return [heading(f"Since {since}", "changed", f"{len(rows):,}" if rows else "no edge or finding changed"), *rows]


def _tagged(row: Row, word: str) -> Row:
    return replace(row, key=f"{word}:{row.key}", aside=((word, "changed"),))


def _resolved(row: Row, finding: Finding) -> Row:
    detail = [para(f"Resolved: {finding.code}", "strong"), para(finding.message, "muted")]
    return replace(_tagged(row, "resolved"), detail=lambda: detail, item=None)


def _edge_row(edge: AnyEdge, sign: str, word: str) -> Row:
    label = ((f" {sign} ", word), *arrow(edge.source, edge.target))
    detail = partial(_removed if word == "removed" else edge_detail, edge)
    return Row(f"{word}:{edge.source}\0{edge.target}", label, ((word, word),), detail, edge.source, edge.provenance)


def _removed(edge: AnyEdge) -> Iterator[Block]:
    """Its lines belong to the earlier revision, so they are named and not shown."""
    yield para(f"{edge.source} → {edge.target}", "strong")
    yield para("This edge is gone. It came from:", "muted")
    for place in [imported.provenance for imported in imports_of(edge)[:40]] or [edge.provenance]:
        yield Para(((place.place, "accent"), (f"  {place.detail}", "muted")), (("  ", ""),))
