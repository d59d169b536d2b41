"""The queue's rows."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import TYPE_CHECKING

from ...core.checks.check import Finding
from ...core.checks.decisions import Decision
from ...core.checks.suggestion import Point, Suggestion
from ...core.edits import plan
from ...core.provenance import Provenance
from ...core.repository import paths
from ...core.snapshot import Snapshot
from ...core.suggestions import QUEUE_LIMIT
from ...core.suggestions.queue import candidates, checked, front
from ..page import Block, Excerpt, Listing, Page, Para, Row, field, heading, para
from ..view import View
from .diffs import diff_listing
from .names import glyph, marked

if TYPE_CHECKING:
    from ...core.review import Opinion


class Queue:
    """A snapshot's suggestions. Checking them is the costly part, so that waits until they are shown."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._fronts: dict[str, tuple[list[Suggestion], int]] = {}

    @cached_property
    def _groups(self) -> list[list[Suggestion]]:
        return candidates(self._snapshot)

    @property
    def size(self) -> int:
        return sum(map(len, self._groups))

    def under(self, selection: str) -> tuple[list[Suggestion], int]:
        """Return the most pressing suggestions under a path, and how many more wait behind them."""
        if selection not in self._fronts:
            groups = [group for group in self._groups if self._lies_under(selection, group[0].path)]
            self._fronts[selection] = front(self._snapshot, groups, QUEUE_LIMIT)
        return self._fronts[selection]

    def fixes_for(self, findings: Sequence[Finding]) -> list[Suggestion]:
        """Return the suggestions that answer some findings.

        A suggestion with no target answers all of a contract's findings with its code.
        """
        ids = {finding.id for finding in findings}
        targets: dict[tuple[str, str | None], set[str | None]] = {}
        for finding in findings:
            targets.setdefault((finding.path, finding.code), set()).add(finding.target)

        def answers(suggestion: Suggestion) -> bool:
            if suggestion.answers:
                return suggestion.answers in ids
            wanted = targets.get((suggestion.path, suggestion.code), ())
            return bool(wanted) and (suggestion.target is None or suggestion.target in wanted or None in wanted)

        return self._checked(answers)

    def whole_set(self, title: str, selection: str) -> list[Suggestion]:
        """Return every suggestion of a set under a path, with those that wait behind the ones shown."""
        return self._checked(lambda found: found.set_title == title and self._lies_under(selection, found.path))

    def _checked(self, is_wanted: Callable[[Suggestion], bool]) -> list[Suggestion]:
        parts = (list(filter(is_wanted, group)) for group in self._groups)
        return [suggestion for part in parts if part for suggestion in checked(self._snapshot, part)]

    def _lies_under(self, selection: str, path: str) -> bool:
        contract = self._snapshot.declared.contracts.get(path)
        return paths.holds(selection, path) or (contract is not None and paths.holds(selection, contract.directory))


def queue_page(view: View) -> Page:
    shown, waiting = view.queue.under(view.selection)
    rows = [row for opinion in view.opinions for row in _opinion_rows(view, opinion)]
    by_title: dict[str, list[Suggestion]] = {}
    for suggestion in shown:
        by_title.setdefault(suggestion.set_title or suggestion.path, []).append(suggestion)
    for title, group in by_title.items():
        aside = "A takes all" if group[0].set_title else "" if title in view.snapshot.tree else "new"
        rows.append(heading(title, aside=aside))
        rows += [_row(view, view.staged.get(suggestion.id, suggestion)) for suggestion in group]
    if waiting:
        rows.append(heading(f"{waiting:,} more once these are cleared", "muted"))
    rejected = [
        decision
        for decision in view.snapshot.decisions
        if decision.decision == "rejected" and paths.holds(view.selection, decision.path)
    ]
    if rejected:
        rows += [heading("Rejected", "muted", f"{len(rejected):,}"), *map(_rejected_row, rejected)]
    elsewhere = "" if view.selection == paths.ROOT else " Select the root to see the whole queue."
    note = f"{len(view.staged):,} staged: w to review" if view.staged else ""
    return Page(rows, f"There is nothing to suggest for {paths.describe(view.selection)}.{elsewhere}", note)


def _row(view: View, suggestion: Suggestion) -> Row:
    staged = suggestion.id in view.staged
    return Row(
        suggestion.id,
        (
            (" ", ""),
            ("✓ ", "added") if staged else glyph("inferred"),
            (f"{suggestion.verb} ", "muted" if suggestion.target else ""),
            (suggestion.target or "", ""),
        ),
        (("staged", "added") if staged else ("inferred", "inferred"),),
        partial(_detail, view.snapshot, suggestion),
        paths.parent(suggestion.path),
        Provenance("declared", suggestion.path) if suggestion.path in view.snapshot.tree else suggestion.provenance,
        suggestion,
        suggestion.paste,
    )


def _detail(snapshot: Snapshot, suggestion: Suggestion) -> Iterator[Block]:
    yield Para((marked("inferred"), (f"  {suggestion.kind}", "strong"), (f"  {suggestion.id}", "muted")))
    yield para(suggestion.description)
    yield para()
    yield from _points("For", "+ ", "added", suggestion.case_for)
    yield from _points("Against", "− ", "removed", suggestion.case_against)
    yield para()
    changes = plan(snapshot, [suggestion])
    if any(change.writes for change in changes):
        yield from (diff_listing(change) for change in changes if change.writes)
    else:
        why = next((left.why for change in changes for left in change.paste_only), "the file has changed")
        yield para(f"Paste-ready only: {why}", "warning")
        yield Listing(suggestion.paste, "markdown")
    yield para()
    yield Excerpt(
        list(
            dict.fromkeys(
                point.citation for point in (*suggestion.case_for, *suggestion.case_against) if point.citation.line
            )
        )
    )


def _points(title: str, sign: str, style: str, points: Sequence[Point]) -> Iterator[Block]:
    yield Para(((title, "strong"), ("" if points else "  nothing found", "muted")))
    yield from (Para(((point.text, ""), (f"  {point.citation.place}", "muted")), ((sign, style),)) for point in points)


def _opinion_rows(view: View, opinion: "Opinion") -> Iterator[Row]:
    """Yield a model's opinion. It is shown whatever the selection, since it was asked for and is stored nowhere."""
    focus = opinion.package.focus
    yield heading(f"{opinion.model} on {focus.path}", "inferred")
    label = ((" ", ""), glyph("inferred"), ("both arguments", "muted"))
    key = f"opinion:{focus.path}:{focus.suggestion and focus.suggestion.id}"
    yield Row(key, label, (("inferred", "inferred"),), partial(_arguments, opinion), focus.path)
    yield from (
        _row(view, suggestion)
        for suggestion in opinion.corrections
        if not view.snapshot.decisions.rejects(suggestion.id)
    )


def _arguments(opinion: "Opinion") -> Iterator[Block]:
    yield Para((marked("inferred"), (f"  by {opinion.model}", "strong")))
    yield para(opinion.audit_summary + ("" if "judge" in opinion.heard else " The judge was not heard."), "muted")
    yield para()
    yield from _points("Defender", "+ ", "added", opinion.defence)
    yield from _points("Challenger", "− ", "removed", opinion.challenge)
    if opinion.cut:
        yield para()
        yield para(f"Not sent. {' '.join(opinion.cut)}", "muted")


def _rejected_row(decision: Decision) -> Row:
    detail = [
        para(f"Rejected: {decision.kind}", "strong"),
        field("File", (decision.path, "")),
        field("Target", (decision.target or "none", "")),
        field("Reason", (decision.reason or "none given", "")),
        para(),
        para("x restores it to the queue.", "muted"),
    ]
    label = ((f" × {decision.kind} ", "muted"), (decision.target or decision.path, "muted"))
    return Row(f"rejected:{decision.id}", label, (), lambda: detail, paths.parent(decision.path), item=decision)
