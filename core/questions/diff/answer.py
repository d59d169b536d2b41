"""What a change did to the architecture, in titled sections of rows, or the part of it that concerns one path."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from textwrap import indent
from typing import NamedTuple

from ...code.uses.changes import MOST_FILES
from ...code.uses.model import Use
from ...declared.model import Relation
from ...documents.writing import code_span, comment_text, fence
from ...findings.check import Finding
from ...graph.edges import AnyEdge
from ...legend import MARKS
from ...repository import paths
from ...snapshot import Snapshot
from ...statements.judgement import Judgement
from ...text import count, list_some, one_line
from ..check import concerns
from ..touches import describe_caller
from .comparison import Comparison
from .cycles import CycleChange, count_cycles, describe_cycle
from .definitions import DefinitionChange, describe_users
from .edges import EdgeChange


class DiffRow(NamedTuple):
    mark: str
    """A key of the legend, or nothing."""
    subject: str
    said: str = ""
    place: str = ""
    code: Sequence[str] = ()
    """Lines of a diff, shown under it."""


@dataclass(frozen=True)
class DiffRequest:
    comparison: Comparison
    """An earlier state compared with the snapshot. `workspace` makes it, since git says which files may differ."""


@dataclass(frozen=True)
class DiffAnswer:
    comparison: Comparison
    summary: str
    sections: Mapping[str, Sequence[DiffRow]]
    """By title. None is empty."""


class LocalChanges(NamedTuple):
    """The part of a comparison that concerns one path."""

    new: Sequence[Finding]
    resolved: Sequence[Finding]
    cycles: Sequence[CycleChange]
    definitions: Sequence[DefinitionChange]
    edges: Mapping[str, Sequence[AnyEdge]]
    """By what happened to them: `added`, `removed` or `changed`."""


def ask_diff(snapshot: Snapshot, request: DiffRequest) -> DiffAnswer:
    """Put a whole comparison into words."""
    comparison = request.comparison
    of_code = {
        "Public definitions": list(map(_definition_row, comparison.definitions or ())),
        "Callers not updated": list(map(_caller_row, comparison.not_updated)),
    }
    of_files = {
        "Changed boundaries": [DiffRow("", boundary) for boundary in comparison.boundaries],
        "Not mapped": [DiffRow("", unknown.path, unknown.detail) for unknown in comparison.unknowns],
    }
    structure = _structure(comparison)
    sections = _harm(comparison) | {"Cycles": structure["Cycles"]} | of_code | structure | of_files
    return DiffAnswer(comparison, _summary(comparison), {title: rows for title, rows in sections.items() if rows})


def structure_sections(comparison: Comparison, new: Sequence[Finding]) -> dict[str, Sequence[DiffRow]]:
    """Return the sections about some `new` findings, and about cycles, resolved findings and edges. None is empty."""
    sections = {"New findings": list(map(_finding_row, new))} | _structure(comparison)
    return {title: rows for title, rows in sections.items() if rows}


def changes_under(comparison: Comparison, path: str) -> LocalChanges:
    is_here, is_about = partial(paths.holds, path), partial(concerns, comparison.after, path)
    edges = {
        "added": (*comparison.added, *comparison.added_inside),
        "removed": (*comparison.removed, *comparison.removed_inside),
        "changed": [change.after for change in comparison.changed],
    }
    return LocalChanges(
        list(filter(is_about, comparison.new)),
        list(filter(is_about, comparison.resolved)),
        [cycle for cycle in comparison.cycles if any(map(is_here, (*cycle.before, *cycle.after)))],
        [change for change in comparison.definitions or () if is_here(change.before.path)],
        {event: [one for one in edges[event] if is_here(one.source) or is_here(one.target)] for event in edges},
    )


def _harm(comparison: Comparison) -> dict[str, Sequence[DiffRow]]:
    reported = {(finding.path, finding.line) for finding in comparison.after.all_findings if finding.judgement}
    unreported = (
        one for one in comparison.statements if (one.contract.path, one.statement.provenance.line) not in reported
    )
    return {
        "New findings": [_finding_row(finding) for finding in comparison.new if not finding.judgement],
        "Statements that no longer hold": [
            *(_finding_row(finding) for finding in comparison.new if finding.judgement),
            *map(_statement_row, unreported),
        ],
    }


def _structure(comparison: Comparison) -> dict[str, Sequence[DiffRow]]:
    return {
        "Cycles": list(map(_cycle_row, comparison.cycles)),
        "Resolved findings": [_finding_row(finding) for finding in comparison.resolved],
        "Edges added": [_edge_row(edge) for edge in comparison.added],
        "Edges removed": [_edge_row(edge) for edge in comparison.removed],
        "Edges changed": [_change_row(change) for change in comparison.changed],
        "Edges added between folders": [_edge_row(edge) for edge in comparison.added_inside],
        "Edges removed between folders": [_edge_row(edge) for edge in comparison.removed_inside],
    }


def _finding_row(finding: Finding) -> DiffRow:
    return DiffRow(finding.severity, finding.code, finding.message, finding.place)


def _statement_row(change: Judgement) -> DiffRow:
    return DiffRow(change.verdict, change.statement.reference.written, change.reason, change.statement.provenance.place)


def _cycle_row(change: CycleChange) -> DiffRow:
    place = change.imports[0].provenance.place if change.imports else ""
    return DiffRow(f"cycle-{change.change}", list_some(change.after or change.before), describe_cycle(change), place)


def _definition_row(change: DefinitionChange) -> DiffRow:
    if change.change == "changed" and change.after:
        code = [f"- {change.before.signature}", f"+ {change.after.signature}"]
        return DiffRow("signature", change.after.name, describe_users(change), change.after.provenance.place, code)
    moved = f"now in {change.after.path}; " if change.after else ""
    return DiffRow("removed", change.before.name, moved + describe_users(change), change.before.path)


def _caller_row(use: Use) -> DiffRow:
    return DiffRow("", use.within.name if use.within else use.path, describe_caller(use), use.provenance.place)


def _edge_row(edge: AnyEdge) -> DiffRow:
    said = "; ".join(
        filter(None, (count(len(edge.imports), "import") if edge.imports else _relation(edge), edge.condition))
    )
    return DiffRow(edge.mark, f"{edge.source} → {edge.target}", said, edge.provenance.place)


def _change_row(change: EdgeChange) -> DiffRow:
    old, new = change
    said = [f"was {MARKS[old.mark].word}"] if old.mark != new.mark else []
    if _relation(old) != _relation(new):
        said.append(f"{_relation(old)} → {_relation(new)}")
    if old.condition != new.condition:
        said.append(f"condition: {old.condition or '(none)'} → {new.condition or '(none)'}")
    return _edge_row(new)._replace(said="; ".join(said))


def _summary(comparison: Comparison) -> str:
    changes = Counter(one.change for one in comparison.definitions or ())
    of_code = {
        "Public definitions": ", ".join(f"{number:,} {change}" for change, number in changes.items())
        if comparison.definitions is not None
        else f"not compared, since over {MOST_FILES} source files changed",
        "Callers": f"{len(comparison.not_updated):,} not updated" if comparison.not_updated else "",
    }
    return f"{count(len(comparison.files), 'file')} changed. {describe_structure(comparison, of_code)}"


def describe_structure(comparison: Comparison, further: Mapping[str, str] | None = None) -> str:
    """Count what became of the cycles, statements, edges and findings. `further` has more counts, by subject."""
    added = len(comparison.added) + len(comparison.added_inside)
    removed = len(comparison.removed) + len(comparison.removed_inside)
    parts = {
        "Cycles": count_cycles(comparison.cycles),
        **(further or {}),
        "Statements": f"{len(comparison.statements):,} no longer true or in doubt" if comparison.statements else "",
    }
    said = "".join(f"{subject}: {words}. " for subject, words in parts.items() if words)
    if not (added or removed or comparison.changed or comparison.new or comparison.resolved):
        return f"{said}No edge or finding changed." if said else "Edges and findings are as they were."
    edges = f"Edges: {added:,} added, {removed:,} removed, {len(comparison.changed):,} changed"
    return f"{said}{edges}. Findings: {len(comparison.new):,} new, {len(comparison.resolved):,} resolved."


def _relation(edge: AnyEdge) -> str:
    return edge.description if isinstance(edge, Relation) else ""


def diff_comment(answer: DiffAnswer, limit: int | None) -> str:
    """Write the answer as a comment for a pull request, with at most `limit` rows in a section."""
    return "".join(_blocks(answer, limit))


def _blocks(answer: DiffAnswer, limit: int | None) -> Iterator[str]:
    yield f"## Architecture since {code_span(answer.comparison.since)}\n\n{answer.summary}\n"
    for title, rows in answer.sections.items():
        yield f"\n### {title} ({len(rows):,})\n\n"
        for row in rows[:limit]:
            word = f"**{MARKS[row.mark].word}**" if row.mark else ""
            parts = (word, code_span(row.subject), comment_text(row.said), row.place and f"({code_span(row.place)})")
            yield f"- {' '.join(filter(None, parts))}\n"
            if row.code:
                yield indent(fence("\n".join(map(one_line, row.code)), "diff"), "  ") + "\n"
        if limit and len(rows) > limit:
            yield f"- … and {len(rows) - limit:,} more\n"
    unknowns = len(answer.comparison.after.code.unknowns)
    unseen = f" The scan has {count(unknowns, 'unknown')}: see `driftmap gaps`." if unknowns else ""
    yield f"\nCompared with {code_span(answer.comparison.after.basis.describe())}.{unseen}\n"
