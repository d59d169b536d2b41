"""What the commands share about suggestions: naming them, their JSON, and showing a change."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click
from rich.text import Text

from ..core.legend import MARKS
from ..core.questions.apply import FileChange
from ..core.questions.discover import GivenName, Point, Preview, Suggestion, previews
from ..core.questions.rules import CheckedRule
from ..core.repository import paths
from ..core.snapshot import Snapshot
from ..core.text import count, lines, list_some, printable
from ..workspace.links import hard_links, link_target
from ..workspace.tokens import count_tokens
from .call import Call
from .forms import Json, provenance_json
from .terminal import text

_DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}
_SHOWN_BREACHES = 5


def given_names(call: Call, names: Iterable[str]) -> tuple[GivenName, ...]:
    return tuple(GivenName(name, tuple(_paths_meant(call, name))) for name in names)


def suggestions_json(snapshot: Snapshot, suggestions: Sequence[Suggestion]) -> list[Json]:
    return list(map(_suggestion_json, previews(snapshot, suggestions)))


def _suggestion_json(preview: Preview) -> Json:
    suggestion = preview.suggestion
    return {
        "id": suggestion.id,
        "kind": suggestion.kind,
        "code": suggestion.code,
        "finding": next(iter(suggestion.mends), None),
        "path": suggestion.path,
        "target": suggestion.target,
        "optional": suggestion.is_optional,
        "sure": suggestion.is_sure,
        "description": suggestion.description,
        "for": [_point_json(point) for point in suggestion.case_for],
        "against": [_point_json(point) for point in suggestion.case_against],
        "paste": suggestion.paste,
        "diff": preview.diff,
        "why_paste_only": preview.why_paste_only,
        "provenance": provenance_json(suggestion.provenance),
    }


def _point_json(point: Point) -> Json:
    return {"text": point.text, "citation": provenance_json(point.citation)}


def suggestion_rows(suggestion: Suggestion, points: int | None = None) -> Iterator[Text]:
    """Yield a suggestion with so many points of each side. Those against a proposal are never left out."""
    is_guess = suggestion.needs_own_consent and not suggestion.is_proposal
    marks = {", a guess": is_guess, ", paste-ready only": suggestion.is_paste_only}
    kind = f"proposal for {suggestion.provenance.place}" if suggestion.is_proposal else suggestion.kind
    yield _title(suggestion.id, suggestion.description, kind + "".join(mark for mark in marks if marks[mark]))
    against = suggestion.case_against if suggestion.is_proposal else suggestion.case_against[:points]
    for side, case in (("for", suggestion.case_for[:points]), ("against", against)):
        for point in case:
            yield text(f"      {side:<8} {point.text}").append(text(f"  {point.citation.place}", "dim"))


def reading_rows(checked: CheckedRule) -> Iterator[Text]:
    """Yield a reader's reading of a rule, with the imports that would break it."""
    rule = checked.rule
    yield _title(rule.id, f"Read as: {checked.reading}", f"rule at {rule.provenance.place}")
    yield text(f"      “{rule.text}”")
    yield text(f"      {checked.reason}.", "dim")
    for breach in checked.breaches[:_SHOWN_BREACHES]:
        yield text(f"        {breach.imported.provenance.place} → {breach.imported.target}")


def _title(id: str, description: str, remark: str) -> Text:
    title = text(f"  {MARKS['inferred'].glyph} {id}", "inferred")
    return title.append(text(f"  {description}", "default")).append(text(f"  {remark}", "dim"))


def show_change(root: Path, change: FileChange) -> Iterator[Text]:
    if change.writes:
        if real := link_target(root, change.path):
            yield text(f"{change.path} is a link. The file that changes is {real}.", "warning")
        if others := hard_links(root, change.path):
            yield text(f"{change.path} is hard-linked. The same change is made to {list_some(others)}.", "warning")
        yield from diff_rows(change.diff)
        yield text(f"{change.token_cost(count_tokens):+,} tokens on each task that reads {change.path}", "dim")
    for left in change.paste_only:
        yield text(f"{left.id} is paste-ready only, because {left.why}. For {change.path}:", "warning")
        yield from (_verbatim(row) for row in lines(left.text))


def diff_rows(diff: str) -> Iterator[Text]:
    return (_verbatim(row, _DIFF_STYLES.get(row[:1], "")) for row in lines(diff))


def person_agrees(files: int) -> bool:
    """Ask whether to write some files. With no terminal, the answer is no."""
    return sys.stdin.isatty() and sys.stdout.isatty() and click.confirm(f"Write {count(files, 'file')}?")


def _verbatim(row: str, style: str = "") -> Text:
    return Text(printable(row), style)


def _paths_meant(call: Call, name: str) -> Iterable[str]:
    """Yield a name as a path from the current directory, then from the root. The file need not exist."""
    if not name.strip():
        return
    full = Path(os.path.abspath(name))
    if full.is_relative_to(call.root):
        yield full.relative_to(call.root).as_posix()
    yield paths.join(paths.ROOT, name.replace("\\", "/"))
