from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
from rich.text import Text

from ...core.questions.statements import Judgement
from ...core.questions.touches import (
    TouchedDeliverable,
    TouchesAnswer,
    TouchesRequest,
    Use,
    ask_touches,
    describe_caller,
)
from ...core.snapshot import Snapshot
from ...core.text import count
from ...workspace.objects import RevisionSource
from ...workspace.revision import RevisionRange, snapshot_at, span_of, statements_broken_since
from ...workspace.scan import Progress
from ..call import Call, headless, scan_progress
from ..forms import Json
from ..terminal import all_option, mark, section, text
from . import impact
from .impact import depth_option, impact_text, link_options
from .statements import explained
from .uses import definition_row, statement_json, use_json


@headless
@click.argument("rev", required=False)
@depth_option
@link_options
@all_option
def command(call: Call, rev: str | None, depth: int | None, tests: bool, types: bool, limit: int | None) -> None:
    """Show the impact of uncommitted work, of the commit REV, or of a range such as main...HEAD."""
    span = span_of(call.root, rev)
    if span.after:
        with scan_progress() as progress:
            call.snapshot = snapshot_at(call.root, span.after, progress)
    with scan_progress() as progress:
        asked = request(call.root, span, call.snapshot, progress)
    answer = ask_touches(call.snapshot, replace(asked, depth=depth, tests=tests, types=types))
    call.answer(lambda: result(span, answer), lambda: _plain(span, answer, limit), answer.unmapped)


def request(root: Path, span: RevisionRange, after: Snapshot, progress: Progress | None = None) -> TouchesRequest:
    """Describe a change. Only a deletion, or a statement that fails, makes its start worth scanning."""
    if not (span.before and span.paths):
        return TouchesRequest(span.paths, None)
    scanned = snapshot_at(root, span.before, progress) if span.deleted else None
    broken = statements_broken_since(root, span.before, after, scanned)
    return TouchesRequest(span.paths, scanned or RevisionSource(root, span.before), broken=broken)


def result(span: RevisionRange, answer: TouchesAnswer) -> Json:
    shared = impact.result(answer.impact)
    definitions = zip(shared["definitions"], answer.definitions, strict=True)
    return shared | {
        "definitions": [row | {"change": one.change} for row, one in definitions],
        "statements": [*map(statement_json, (*answer.broken, *answer.others_named))],
        "callers_not_updated": list(map(use_json, answer.not_updated)),
        "before": span.before,
        "changed": span.paths,
        "deleted": span.deleted,
        "same_code": list(answer.same_code),
        "deliverables": [
            {"id": deliverable.id, "path": deliverable.directory, "files": files, "checks": list(deliverable.checks)}
            for deliverable, files in answer.deliverables
        ],
        "unmapped": [unknown.path for unknown in answer.unmapped],
    }


def _plain(span: RevisionRange, answer: TouchesAnswer, limit: int | None) -> Iterator[Text]:
    if not span.paths:
        yield text("No file changed." if span.after else "Nothing is uncommitted. Name a commit or a range.")
        return
    where = "uncommitted" if not span.after else f"{span.before[:7] + '..' if span.before else ''}{span.after[:7]}"
    yield text(f"Impact of {count(len(span.paths), 'changed file')} ({where})", "bold")
    yield from section("Statements that the change broke", answer.broken, _broken_row, None)
    yield from section("Definitions", answer.definitions, lambda one: [one.change, *definition_row(one.defined)], limit)
    yield from section("Callers not updated", answer.not_updated, _caller_row, limit)
    yield from impact_text(answer.impact, answer.others_named, limit, answer.not_updated)
    yield from section("Deliverables", answer.deliverables, _deliverable_row, limit)
    notes = dict.fromkeys(span.deleted, "deleted") | dict.fromkeys(answer.same_code, "no code changed")
    yield from section("Changed", span.paths, lambda path: [path, text(notes.get(path, ""), "dim")], limit)
    yield from section("Not mapped", answer.unmapped, lambda one: [one.path, text(one.detail, "dim")], limit)


def _broken_row(statement: Judgement) -> list[Text | str]:
    return [mark(statement.verdict), statement.provenance.place, text(explained(statement), "dim")]


def _caller_row(use: Use) -> list[Text | str]:
    return [use.provenance.place, use.within.name if use.within else "", text(describe_caller(use), "dim")]


def _deliverable_row(touched: TouchedDeliverable) -> list[Text | str]:
    deliverable, files = touched
    checks = f"checks: {'; '.join(deliverable.checks)}" if deliverable.checks else ""
    return [deliverable.id, deliverable.directory, count(len(files), "file"), text(checks, "dim")]
