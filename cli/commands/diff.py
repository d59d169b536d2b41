from collections.abc import Iterator
from dataclasses import replace

import click
from rich.text import Text

from ...core.questions.diff.answer import DiffAnswer, DiffRequest, DiffRow, ask_diff, diff_comment
from ...core.questions.diff.comparison import Comparison
from ...core.questions.diff.definitions import DefinitionChange
from ...core.questions.diff.masking import without_credentials
from ...workspace.revision import compare_revisions
from ..call import Call, headless, scan_progress
from ..forms import Json, edge_json, finding_json
from ..terminal import all_option, mark, section, text
from .uses import use_json


@headless
@click.argument("rev")
@click.option("--format", "form", type=click.Choice(["markdown"]), help="Print a comment for a pull request.")
@all_option
def command(call: Call, rev: str, form: str | None, limit: int | None) -> None:
    """Compare the graph at REV with the working tree's, or the two ends of a range such as main...HEAD."""
    with scan_progress() as progress:
        comparison = compare_revisions(call.root, rev, progress)
    call.snapshot = comparison.after
    answer = ask_diff(comparison.after, DiffRequest(comparison))
    call.answer(
        lambda: result(answer) | ({"markdown": _comment(answer, limit)} if form else {}),
        lambda: _comment(answer, limit) if form else plain(answer, limit),
        comparison.unknowns,
    )


def _comment(answer: DiffAnswer, limit: int | None) -> str:
    """Mask the rows before they are written, since Markdown's escapes would hide a credential's shape."""
    sections = {title: [DiffRow(*without_credentials(row)) for row in rows] for title, rows in answer.sections.items()}
    return diff_comment(replace(answer, sections=sections), limit)


def result(answer: DiffAnswer) -> Json:
    comparison = answer.comparison
    return {
        "before": comparison.before.basis.commit,
        **structure_json(comparison),
        "definitions": None if comparison.definitions is None else list(map(_definition_json, comparison.definitions)),
        "callers_not_updated": list(map(use_json, comparison.not_updated)),
        "changed": list(comparison.files),
        "boundaries": list(comparison.boundaries),
        "unmapped": [unknown.path for unknown in comparison.unmapped],
    }


def structure_json(comparison: Comparison) -> Json:
    """Return what became of the edges, cycles, statements and findings."""
    return {
        "added": [edge_json(edge) for edge in comparison.added],
        "removed": [edge_json(edge) for edge in comparison.removed],
        "changed_edges": [{"before": edge_json(old), "after": edge_json(new)} for old, new in comparison.changed],
        "added_inside": [edge_json(edge) for edge in comparison.added_inside],
        "removed_inside": [edge_json(edge) for edge in comparison.removed_inside],
        "cycles": [
            {
                "change": cycle.change,
                "before": list(cycle.before),
                "after": list(cycle.after),
                "imports": [imported.provenance.place for imported in cycle.imports],
            }
            for cycle in comparison.cycles
        ],
        "statements": [
            {"path": row.source, "line": row.line, "text": one.statement.reference.written, "verdict": one.verdict}
            for one in comparison.statements
            for row in [one.statement.provenance]
        ],
        "diagnostics": [finding_json(finding) for finding in comparison.new],
        "resolved": [finding_json(finding) for finding in comparison.resolved],
    }


def _definition_json(change: DefinitionChange) -> Json:
    defined = change.after if change.change == "changed" and change.after else change.before
    return {
        "change": change.change,
        "path": defined.path,
        "name": defined.name,
        "kind": defined.kind,
        "line": defined.line,
        "before": change.before.signature,
        "after": change.after.signature if change.after else None,
        "moved_to": change.after.path if change.after and change.after.path != change.before.path else None,
        "users": None if change.uses is None else list(dict.fromkeys(use.path for use in change.uses)),
        "uses": None if change.uses is None else list(map(use_json, change.uses)),
    }


def plain(answer: DiffAnswer, limit: int | None) -> Iterator[Text]:
    yield text(f"Since {answer.comparison.since}", "bold")
    yield text(answer.summary)
    for title, rows in answer.sections.items():
        yield from section(title, rows, cells, limit)


def cells(row: DiffRow) -> list[Text | str]:
    return [*([mark(row.mark)] if row.mark else []), row.subject, row.said, text(row.place, "dim")]
