"""Heat, authors and what changes together, in the tree, the overview and the edge panes."""

from collections.abc import Iterator
from functools import partial
from math import sqrt

from ...core.questions.hotspots import Activity, Companion, HotspotsRequest, ask_hotspots
from ...core.repository import paths
from ...core.text import count
from ..page import Block, Clipped, Para, Row, Span, clipped_field, field, heading, para
from ..view import View
from .names import arrow, glyph, marked

_BARS = "▁▂▃▄▅▆▇█"
_HOT = 0.5
_MOST_NAMED = 3
_MOST_COMMITS = 40


def heat_mark(activity: Activity, path: str) -> Span:
    """Return a path's heat as a bar. The scale is a square root, so that one very hot file does not flatten all."""
    if path not in activity.heat:
        return "  ", ""
    share = sqrt(activity.heat[path] / activity.heat[paths.ROOT])
    return f" {_BARS[min(len(_BARS) - 1, int(share * len(_BARS)))]}", "warning" if share >= _HOT else "muted"


def activity_fields(view: View, path: str) -> Iterator[Block]:
    if view.activity is None:
        return
    answer = ask_hotspots(view.snapshot, HotspotsRequest(path, view.activity))
    whole = answer.whole
    if view.activity.reach == "none":
        yield from [field("History", (view.activity.gap, "muted"))] if path == paths.ROOT else []
        return
    if not whole.commits:
        yield field("History", ("no counted commit in the last year", "muted"))
        return
    for place, spot in enumerate([] if whole.lines else answer.source[:_MOST_NAMED]):
        facts = f" {count(spot.commits, 'commit')}"
        yield clipped_field("" if place else "Hottest", (paths.relative(path, spot.path), ""), (facts, "muted"))
    by = f"{count(whole.commits, 'commit')} by {count(len(whole.authors), 'author')} in a year"
    shallow = " (a shallow clone)" if view.activity.reach == "shallow" else ""
    yield field("History", (f"{count(whole.lines, 'line')}, {by}" if whole.lines else by, ""), (shallow, "muted"))
    yield field("Authors", (whole.describe_authors(), ""))
    for place, other in enumerate(whole.companions[:_MOST_NAMED]):
        together = f" {count(len(other.commits), 'commit')}{'' if other.is_linked else ', no link'}"
        yield clipped_field("" if place else "Goes with", arrow(path, other.path)[-1], (together, "muted"))


def companion_rows(view: View) -> list[Row]:
    """Return the paths that change with the selection and have no link to it."""
    if view.activity is None:
        return []
    whole = ask_hotspots(view.snapshot, HotspotsRequest(view.selection, view.activity)).whole
    rows = [
        Row(
            f"together:{other.path}",
            (glyph("inferred"), (other.path, "")),
            ((f"{len(other.commits):,}", "muted"),),
            partial(_companion_detail, whole.commits, whole.path, other),
            other.path,
        )
        for other in whole.unlinked_companions
    ]
    return [heading("Changes with it", "muted"), *rows] if rows else []


def _companion_detail(total: int, path: str, other: Companion) -> Iterator[Block]:
    yield Para(((path, "strong"), (" and ", "muted"), (other.path, "strong")))
    yield Para((marked("inferred"), (f"  together in {len(other.commits):,} of {count(total, 'commit')}", "muted")))
    yield para("No import or declaration joins them. This is never drift, and no part of impact.", "muted")
    yield para()
    for commit in other.commits[:_MOST_COMMITS]:
        yield Clipped(((commit.id[:7], "accent"), (f" {commit.date} ", "muted"), (commit.subject, "")))
