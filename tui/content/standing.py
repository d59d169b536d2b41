"""How the repository stands, for the header."""

from collections.abc import Iterable

from ...core.questions.discover import QUEUE_LIMIT
from ...core.questions.drift import DriftGroup, count_by_group
from ...core.questions.statements import Tally, tally_phrases
from ...core.text import count
from ..page import Line, Span
from ..view import View
from .drift import GLYPHS


def standing_lines(view: View, activity: str, to_triage: int, proposed: int) -> list[Line]:
    """Return the ways to say it, from the fullest to the shortest."""
    whole, usual, brief = _checked(view, activity)
    words, glyphs = _drift(view)
    waiting = f"{QUEUE_LIMIT}+" if to_triage > QUEUE_LIMIT else to_triage
    staged: Line = ((f"{len(view.staged):,} staged", "added"),) if view.staged else ()
    queue = staged or (((f"{waiting} to triage", "inferred"),) if to_triage else ())
    proposed = max(0, proposed - sum(one.is_proposal for one in view.staged.values()))
    if proposed:
        queue = _joined((((count(proposed, "proposal"), "inferred"),), staged), " · ")
    gap = _history_gap(view)
    choices = (
        (whole, gap, words, queue),
        (usual, gap, words, queue),
        (brief, gap, words, queue),
        (usual, gap, glyphs, queue),
        (brief, gap, glyphs, queue),
        (brief, glyphs, queue),
        (brief, queue if proposed else staged or glyphs),
    )
    return [_joined(parts, " · ") for parts in choices]


def plan_badge(steps: int) -> Line:
    """Return the words that say that a plan is shown, or none if it has no steps."""
    return (("  ", ""), (f"◇ plan: {count(steps, 'step')}", "inferred")) if steps else ()


def tally_line(tally: Tally, *, is_brief: bool = False, most: int | None = None) -> Line:
    return _joined((((text, about),) for text, about in tally_phrases(tally, is_brief=is_brief)[:most]), ", ")


def _checked(view: View, activity: str) -> tuple[Line, Line, Line]:
    if view.proof is None or activity:
        line: Line = ((f"{activity}…", "muted"),)
    elif view.proof.summary.total or view.snapshot.declared.contracts:
        summary = view.proof.summary
        return tally_line(summary), tally_line(summary, most=2), tally_line(summary, is_brief=True)
    else:
        line = (("no AGENTS.md yet", "muted"),)
    return line, line, line


def _history_gap(view: View) -> Line:
    lacking = view.proof.summary.lacking_witness if view.proof else 0
    return ((f"{lacking:,} {'lacks' if lacking == 1 else 'lack'} a witness", "doubtful"),) if lacking else ()


def _drift(view: View) -> tuple[Line, Line]:
    """Return the counts of findings by group, in words and in glyphs."""
    counts = count_by_group(view.snapshot)
    words: dict[DriftGroup, str] = {
        "violations": count(counts["violations"], "violation"),
        "ahead": f"{counts['ahead']:,} ahead",
        "behind": f"{counts['behind']:,} behind",
        "not-loaded": f"{counts['not-loaded']:,} not loaded",
        "problems": count(counts["problems"], "problem"),
    }
    found: list[DriftGroup] = [group for group in words if counts[group]]
    return (
        _joined((((words[group], group),) for group in found), " · "),
        _joined((((f"{GLYPHS[group]}{counts[group]:,}", group),) for group in found), " "),
    )


def _joined(parts: Iterable[Line], between: str) -> Line:
    spans: list[Span] = [span for part in parts if part for span in ((between, "muted"), *part)]
    return tuple(spans[1:])
