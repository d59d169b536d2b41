"""The queue's rows."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ...core.provenance import Provenance
from ...core.questions.apply import ApplyRequest, FileChange, ask_apply
from ...core.questions.discover import DiscoverAnswer, DiscoverRequest, Suggestion
from ...core.questions.dismiss import Decision
from ...core.repository import paths
from ...core.snapshot import Snapshot
from ...core.text import count, lines
from ..keymap import key_for
from ..page import Block, Excerpt, Listing, Page, Para, Row, field, heading, para, section
from ..view import View
from .names import glyph, marked
from .proposals import case_blocks, proposal_row, reading_row

OPTIONAL = "\0optional"
"""The key of the row that folds the optional suggestions."""
STAGED = "\0staged"
"""The key of the row that leads to the review."""


def queue_page(view: View, *, is_unfolded: bool) -> Page:
    answer = view.queue.ask(DiscoverRequest(view.selection, "main", has_proposals=False))
    rows = [_fault_row(fault) for fault in answer.faults]
    for contract, proposals in view.queue.proposals(view.selection).items():
        rows.append(heading(contract, "inferred", "proposed"))
        rows += (proposal_row(view, proposal) for proposal in proposals)
    rows += section("Readings of rules", map(reading_row, answer.readings), "inferred")
    if not (rows or any(one.mends_problem for one in answer.suggestions)) and (problems := view.drift.problems):
        ask = key_for("explorer", "second_opinion")
        rows.append(heading(f"{len(problems):,} with no fix", "warning", f"{ask} asks a model"))
    rows += _grouped(view, answer)
    rows += [_staged_row(view)] if view.staged else []
    if optional := view.queue.count_optional(view.selection):
        label = ((" ▾ " if is_unfolded else " ▸ ", "muted"), ("Optional", ""))
        rows.append(Row(OPTIONAL, label, ((f"{optional:,}", "muted"),), _about_optional))
        rows += _grouped(view, view.queue.ask(DiscoverRequest(view.selection, "optional"))) if is_unfolded else []
    rows += section("Rejected", (_rejected_row(view, one) for one in answer.rejected), "muted")
    rows = [_struck(row) if row.key in view.decided else row for row in rows]
    elsewhere = "" if view.selection == paths.ROOT else " Select the root to see the whole queue."
    return Page(rows, f"There is nothing to suggest for {paths.describe(view.selection)}.{elsewhere}")


def _staged_row(view: View) -> Row:
    review, staged = key_for("explorer", "review"), f"{count(len(view.staged), 'edit')} staged"
    detail = [
        para(f"{staged}, and not written yet", "strong"),
        Para(
            (
                (review, "key"),
                (" shows the diff, and ", ""),
                (key_for("review", "write"), "key"),
                (" there writes it.", ""),
            )
        ),
        para(),
        *(
            Para(((one.description, ""), (f"  {one.path}", "muted")), (glyph("staged"),))
            for one in view.staged.values()
        ),
    ]
    return Row(STAGED, ((staged, "added"),), ((review, "key"), (" writes", "muted")), lambda: detail)


def _about_optional() -> Iterator[Block]:
    yield para("Optional suggestions", "strong")
    yield para("First dependency lists, further contracts and guesses at owners. Nothing is wrong without them.")
    yield para(f"{key_for('explorer', 'follow')} lists them, or folds them again.", "muted")


def _grouped(view: View, answer: DiscoverAnswer) -> list[Row]:
    rows: list[Row] = []
    for title, group in answer.by_title.items():
        all_at_once = f"{key_for('queue', 'accept_group')} takes all"
        aside = all_at_once if group[0].set_title else "" if title in view.snapshot.tree else "new"
        rows.append(heading(title, aside=aside))
        rows += [_row(view, view.staged.get(suggestion.id, suggestion)) for suggestion in group]
    if answer.waiting:
        rows.append(heading(f"{answer.waiting:,} more once these are cleared", "muted"))
    return rows


def _row(view: View, suggestion: Suggestion) -> Row:
    sign, state = glyph("inferred"), ("fix", "warning") if suggestion.mends_problem else ("", "")
    if suggestion.is_paste_only:
        sign, state = ("✎ ", "muted"), ("by hand", "muted")
    elif suggestion.id in view.staged:
        sign, state = glyph("staged"), ("staged", "added")
    elif suggestion.needs_own_consent:
        state = "guess", "inferred"
    target = suggestion.target or ""
    if target == paths.ROOT and suggestion.kind != "missing-dependency":
        target = "the root" if suggestion.path in view.snapshot.tree else f"a first {suggestion.path}"
    elif suggestion.kind == "missing-contract":
        target = paths.name(suggestion.path)
    elif target in view.snapshot.declared.contracts and "/" in target:
        target = paths.parent(target)
    return Row(
        suggestion.id,
        (
            (" ", ""),
            sign,
            (f"{suggestion.verb} ", "muted" if suggestion.target else ""),
            (target, "muted" if suggestion.is_paste_only else ""),
        ),
        (state,),
        partial(_detail, view.snapshot, suggestion),
        paths.parent(suggestion.path),
        Provenance("declared", suggestion.path) if suggestion.path in view.snapshot.tree else suggestion.provenance,
        suggestion,
        suggestion.paste,
        f"{suggestion.kind} {suggestion.code or ''} {suggestion.path}",
        is_detail_first=True,
    )


def _detail(snapshot: Snapshot, suggestion: Suggestion) -> Iterator[Block]:
    yield Para((marked("inferred"), (f"  {suggestion.kind}", "strong"), (f"  {suggestion.id}", "muted")))
    yield para(suggestion.description)
    yield para()
    changes = ask_apply(snapshot, ApplyRequest([suggestion])).changes
    if any(change.writes for change in changes):
        yield from (diff_listing(change) for change in changes if change.writes)
    else:
        why = next((left.why for change in changes for left in change.paste_only), "the file has changed")
        yield para(f"Paste-ready only: {why}", "warning")
        yield Listing(suggestion.paste, "markdown")
    yield para()
    yield from case_blocks("For", "+ ", "added", suggestion.case_for)
    yield from case_blocks("Against", "− ", "removed", suggestion.case_against)
    yield para()
    cited = dict.fromkeys(point.citation for point in (*suggestion.case_for, *suggestion.case_against))
    yield Excerpt([place for place in cited if place.line])


def diff_listing(change: FileChange) -> Listing:
    """Show a change without the two lines that name its file, since the name stands above."""
    return Listing("\n".join(lines(change.diff)[2:]), "diff")


def _struck(row: Row) -> Row:
    """Show at once that a row is decided, since the scan that takes it away may need seconds."""
    return replace(row, label=tuple((text, "muted") for text, _ in row.label), aside=(("decided", "muted"),), item=None)


def _fault_row(fault: str) -> Row:
    return Row(f"fault:{fault}", ((" ! ", "warning"), (fault, "")), detail=lambda: [para(fault)])


def _rejected_row(view: View, decision: Decision) -> Row:
    place = view.queue.proposal_place(decision)
    kind = "proposal" if place else decision.kind
    detail = [
        para(f"Rejected: {kind}", "strong"),
        field("File", (place or decision.path, "")),
        field("Target", (decision.target or "none", "")),
        field("Reason", (decision.reason or "none given", "")),
        para(),
        para(f"{key_for('queue', 'reject')} restores it to the queue.", "muted"),
    ]
    label = ((f" − {kind} ", "muted"), (place or decision.target or decision.path, "muted"))
    return Row(f"rejected:{decision.id}", label, (), lambda: detail, paths.parent(decision.path), item=decision)
