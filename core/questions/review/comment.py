"""The outcome of some reviews as a comment for a pull request."""

from collections.abc import Iterator, Sequence

from ...documents.writing import code_span, comment_text, fence
from ...snapshot import Snapshot
from ...statements.suggestion import Suggestion
from ...text import count, lines, printable
from ..discover import previews
from ..rules import CheckedRule

_MOST_CHARACTERS = 60_000
"""GitHub refuses a comment of over 65,536."""


def review_comment(
    snapshot: Snapshot, by: str, proposals: Sequence[Suggestion], readings: Sequence[CheckedRule], notes: Sequence[str]
) -> str:
    """Write Markdown in which no word of a model or of the repository is markup, a link or a mention."""
    entries = [*_proposals(snapshot, proposals), *map(_reading, readings)]
    outcome = f"{count(len(entries), 'proposal')} by {comment_text(by)}" if entries else "Nothing is proposed"
    parts = [f"## driftmap review\n\n{outcome}."]
    if entries:
        parts[0] += " They are inferred: driftmap has checked their quotations, and a person must judge the rest."
    for shown, entry in enumerate(entries):
        if sum(map(len, parts)) + len(entry) > _MOST_CHARACTERS:
            parts.append(f"{len(entries) - shown:,} more are left out. `driftmap discover` lists them all.")
            break
        parts.append(entry)
    return "\n\n".join([*parts, *map(comment_text, notes[:20])]) + "\n"


def _proposals(snapshot: Snapshot, proposals: Sequence[Suggestion]) -> Iterator[str]:
    for suggestion, diff, _ in previews(snapshot, proposals):
        changed = [row for row in lines(printable(diff))[2:] if row.startswith(("-", "+"))]
        points = (
            f"- {side}: {comment_text(point.text)}"
            + ("" if point.citation.source == suggestion.path else f" ({code_span(point.citation.place)})")
            for side, case in (("For", suggestion.case_for), ("Against", suggestion.case_against))
            for point in case
        )
        shown = fence("\n".join(changed), "diff") if changed else fence(printable(suggestion.paste))
        yield "\n\n".join([f"### {code_span(suggestion.provenance.place)}", shown, "\n".join(points)])


def _reading(checked: CheckedRule) -> str:
    said = comment_text(f"This may mean that {checked.reading}. {checked.reason}.")
    return f"### {code_span(checked.rule.provenance.place)}\n\n{fence(printable(checked.rule.text))}\n\n{said}"
