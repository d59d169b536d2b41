"""One page of Markdown about a path: its parts, layers, rules, drift and hot spots."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from ..documents.writing import code_span, escape_cell, fence, place_name, quote_sentence
from ..findings.proof import Proof
from ..graph.main_parts import MainParts, main_parts, purposes_of, telling
from ..graph.matrix import Matrix, matrix
from ..legend import MARKS
from ..provenance import Provenance
from ..repository import paths
from ..snapshot import Snapshot
from ..statements.tally import describe_tally
from ..text import count
from .check import concerns
from .diagrams import layered_diagram
from .hotspots import HotspotsAnswer, HotspotsRequest, ask_hotspots
from .rules import RulesAnswer, RulesRequest, ask_rules

_MOST_PARTS = 25
_MOST_ROWS = 15
_MOST_HOT_SPOTS = 10
_MOST_CYCLES = 3
_MOST_MEMBERS = 8


@dataclass(frozen=True)
class ReportRequest:
    path: str = paths.ROOT


@dataclass(frozen=True)
class ReportAnswer:
    markdown: str


def ask_report(snapshot: Snapshot, request: ReportRequest) -> ReportAnswer:
    """Write the page about a path."""
    path, proof = request.path, snapshot.proof
    directory = paths.parent(path) if path in snapshot.tree.files else path
    blocks = (
        f"# Architecture of {place_name(path)}",
        *(_prose(purpose.detail) for purpose in list(purposes_of(snapshot.graph, path))[:1]),
        *_parts(snapshot, main_parts(snapshot.graph, directory)),
        *_layers(matrix(snapshot.graph, directory, "main parts")),
        *_rules(ask_rules(snapshot, RulesRequest(path))),
        *_drift(snapshot, proof, path),
        *_hot_spots(ask_hotspots(snapshot, HotspotsRequest(path))),
        _signature(snapshot),
    )
    return ReportAnswer("\n\n".join(blocks) + "\n")


def _signature(snapshot: Snapshot) -> str:
    said = f"Written by `driftmap report` at {code_span(snapshot.basis.describe())}."
    unknowns = len(snapshot.code.unknowns)
    return f"{said} The scan has {count(unknowns, 'unknown')}: see `driftmap gaps`." if unknowns else said


def _parts(snapshot: Snapshot, found: MainParts) -> Iterator[str]:
    yield "## Parts"
    every = list(found)
    if not every:
        yield "There is no source code here."
        return
    largest = [part for stack in found.weightiest(_MOST_PARTS) for part in stack]
    purposes = telling({part.path: list(purposes_of(snapshot.graph, part.path)) for part in largest})
    which = f"The {len(largest)} main ones of" if len(every) > len(largest) else "The"
    yield f"{which} {count(len(every), 'part')} of {place_name(found.directory)}, from the top layer down."
    yield _table(
        ("part", "files", "used by", "purpose"),
        [
            (
                _code(part.name),
                f"{part.files:,}",
                f"{part.used_by:,}",
                _cited(purposes[part.path]) if part.path in purposes else "",
            )
            for part in largest
        ],
    )


def _layers(found: Matrix) -> Iterator[str]:
    yield "## Layers"
    if all(child.instability is None for child in found.children):
        yield "No part imports another."
        return
    diagram = layered_diagram(found)
    yield from (fence(diagram.mermaid, "mermaid"), diagram.caption)
    for cycle in found.cycles[:_MOST_CYCLES]:
        names = ", ".join(code_span(found.name_of(member)) for member in cycle.members[:_MOST_MEMBERS])
        more = f" and {len(cycle.members) - _MOST_MEMBERS:,} more" if len(cycle.members) > _MOST_MEMBERS else ""
        cut = f"Removing {count(len(cycle.imports), 'import')} would break it." if cycle.imports else ""
        cut += " `driftmap plan` offers moves that shrink it." if cycle.imports else ""
        said = (f"**A cycle of {len(cycle.members):,}:** {names}{more}.", cycle.describe_kind(), cut)
        yield " ".join(filter(None, said))
    if len(found.cycles) > _MOST_CYCLES:
        yield f"There are {count(len(found.cycles), 'cycle')} in all."


def _rules(answer: RulesAnswer) -> Iterator[str]:
    yield from ("## Rules", f"{answer.totals}.")
    rows = [
        (_mark(one.status), _prose(one.reading or one.rule.text), _prose(one.reason), _code(one.rule.provenance.place))
        for one in answer.rules
    ]
    yield from _some(("status", "rule", "why", "stated in"), rows, "driftmap rules")


def _drift(snapshot: Snapshot, proof: Proof, path: str) -> Iterator[str]:
    yield "## Drift"
    if not snapshot.declared.contracts and not snapshot.findings:
        yield "There is no AGENTS.md, so nothing can drift."
        return
    findings = [one for one in snapshot.findings if one.severity != "info" and concerns(snapshot, path, one)]
    total = count(len(findings), "error or warning", "errors or warnings") if findings else "No error or warning"
    yield f"{total}. {describe_tally(proof.tally(proof.under(path)))}"
    rows = [(_mark(one.severity), one.code, _code(one.place), _prose(one.message)) for one in findings]
    yield from _some(("severity", "code", "where", "finding"), rows, "driftmap check")


def _hot_spots(answer: HotspotsAnswer) -> Iterator[str]:
    yield "## Hot spots"
    yield from filter(None, [answer.activity.gap])
    if hottest := answer.source[:_MOST_HOT_SPOTS]:
        yield "The source files with the most lines times commits in the last year."
        yield _table(
            ("file", "lines", "commits", "main authors"),
            [
                (_code(spot.path), f"{spot.lines:,}", f"{spot.commits:,}", _prose(spot.describe_authors()))
                for spot in hottest
            ],
        )
    elif answer.activity.reach != "none":
        yield "No source file here changed in the last year."


def _some(heads: Sequence[str], rows: Sequence[Sequence[str]], command: str) -> Iterator[str]:
    if rows:
        yield _table(heads, rows[:_MOST_ROWS])
    if len(rows) > _MOST_ROWS:
        yield f"`{command}` lists {len(rows) - _MOST_ROWS:,} more."


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heads, ["---"] * len(heads), *rows))


def _mark(key: str) -> str:
    return " ".join(MARKS[key])


def _code(text: str) -> str:
    return escape_cell(code_span(text))


def _cited(purpose: Provenance) -> str:
    return f"{_prose(purpose.detail)} ({_code(paths.name(purpose.source))})"


def _prose(text: str) -> str:
    return re.sub(r"(?<!\\)\|", r"\\|", quote_sentence(text))
