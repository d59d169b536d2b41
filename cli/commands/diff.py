from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click
from rich.text import Text

from ...core.checks.check import Finding
from ...core.compare.comparison import Comparison, EdgeChange
from ...core.declared.model import Relation
from ...core.documents.writing import code_span, comment_text
from ...core.graph.edges import AnyEdge, imports_of, mark_of
from ...core.legend import MARKS
from ...core.repository.history import describe_basis
from ...core.text import count
from ...workspace.revision import compare_revisions
from ..call import Call, headless
from ..forms import Json, edge_json, finding_json
from ..listing import all_option, section
from ..progress import scan_progress
from ..terminal import mark, text


class _Row(NamedTuple):
    mark: str
    """A key of the legend, or nothing."""
    subject: str
    said: str = ""
    place: str = ""


@headless
@click.argument("rev")
@click.option("--format", "form", type=click.Choice(["markdown"]), help="Print a comment for a pull request.")
@all_option
def command(call: Call, rev: str, form: str | None, limit: int | None) -> None:
    """Compare the graph at REV with the working tree's, or the two ends of a range such as main...HEAD."""
    with scan_progress() as progress:
        found = compare_revisions(call.root, rev, progress)
    call.snapshot = found.after
    call.answer(
        lambda: result(found) | ({"markdown": "".join(_markdown(found, limit))} if form else {}),
        lambda: "".join(_markdown(found, limit)) if form else _plain(found, limit),
        found.unknowns,
    )


def result(found: Comparison) -> Json:
    return {
        "before": found.before.basis.commit,
        "added": [edge_json(edge) for edge in found.added],
        "removed": [edge_json(edge) for edge in found.removed],
        "changed_edges": [{"before": edge_json(old), "after": edge_json(new)} for old, new in found.changed],
        "added_inside": [edge_json(edge) for edge in found.added_inside],
        "removed_inside": [edge_json(edge) for edge in found.removed_inside],
        "diagnostics": [finding_json(finding) for finding in found.new],
        "resolved": [finding_json(finding) for finding in found.resolved],
        "changed": list(found.files),
        "boundaries": list(found.boundaries),
        "unmapped": [unknown.path for unknown in found.unmapped],
    }


def _sections(found: Comparison) -> dict[str, Sequence[_Row]]:
    return {
        "New findings": [_finding_row(finding) for finding in found.new],
        "Resolved findings": [_finding_row(finding) for finding in found.resolved],
        "Edges added": [_edge_row(edge) for edge in found.added],
        "Edges removed": [_edge_row(edge) for edge in found.removed],
        "Edges changed": [_change_row(change) for change in found.changed],
        "Added inside a boundary": [_edge_row(edge) for edge in found.added_inside],
        "Removed inside a boundary": [_edge_row(edge) for edge in found.removed_inside],
        "Changed boundaries": [_Row("", boundary) for boundary in found.boundaries],
        "Not mapped": [_Row("", unknown.path, unknown.detail) for unknown in found.unknowns],
    }


def _finding_row(finding: Finding) -> _Row:
    return _Row(finding.severity, finding.code, finding.message, finding.place)


def _edge_row(edge: AnyEdge) -> _Row:
    said = "; ".join(
        filter(None, (count(len(imports_of(edge)), "import") if imports_of(edge) else _relation(edge), edge.condition))
    )
    return _Row(mark_of(edge), f"{edge.source} → {edge.target}", said, edge.provenance.place)


def _change_row(change: EdgeChange) -> _Row:
    old, new = change
    said = [f"was {MARKS[mark_of(old)].word}"] if mark_of(old) != mark_of(new) else []
    if _relation(old) != _relation(new):
        said.append(f"{_relation(old)} → {_relation(new)}")
    if old.condition != new.condition:
        said.append(f"condition: {old.condition or '(none)'} → {new.condition or '(none)'}")
    return _edge_row(new)._replace(said="; ".join(said))


def _summary(found: Comparison) -> str:
    added, removed = len(found.added) + len(found.added_inside), len(found.removed) + len(found.removed_inside)
    files = f"{count(len(found.files), 'file')} changed"
    if not (added or removed or found.changed or found.new or found.resolved):
        return f"{files}. Edges and findings are as they were."
    edges = f"Edges: {added:,} added, {removed:,} removed, {len(found.changed):,} changed"
    return f"{files}. {edges}. Findings: {len(found.new):,} new, {len(found.resolved):,} resolved."


def _since(found: Comparison) -> str:
    return (found.before.basis.commit or "")[:7]


def _plain(found: Comparison, limit: int | None) -> Iterator[Text]:
    yield text(f"Since {_since(found)}", "bold")
    yield text(_summary(found))
    for title, rows in _sections(found).items():
        yield from section(title, rows, _cells, limit)


def _cells(row: _Row) -> list[Text | str]:
    return [*([mark(row.mark)] if row.mark else []), row.subject, row.said, text(row.place, "dim")]


def _markdown(found: Comparison, limit: int | None) -> Iterator[str]:
    yield f"## Architecture since {code_span(_since(found))}\n\n{_summary(found)}\n"
    for title, rows in _sections(found).items():
        if rows:
            yield f"\n### {title} ({len(rows):,})\n\n"
        for row in rows[:limit]:
            word = f"**{MARKS[row.mark].word}**" if row.mark else ""
            parts = (word, code_span(row.subject), comment_text(row.said), row.place and f"({code_span(row.place)})")
            yield f"- {' '.join(filter(None, parts))}\n"
        if limit and len(rows) > limit:
            yield f"- … and {len(rows) - limit:,} more\n"
    unknowns = len(found.after.code.unknowns)
    unseen = f" The scan has {count(unknowns, 'unknown')}: see `driftmap gaps`." if unknowns else ""
    yield f"\nCompared with {code_span(describe_basis(found.after.basis))}.{unseen}\n"


def _relation(edge: AnyEdge) -> str:
    return edge.description if isinstance(edge, Relation) else ""
