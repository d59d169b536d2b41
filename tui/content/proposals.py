"""The rows of what readers have proposed: new words for a contract, and readings of its rules."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...core.provenance import Provenance
from ...core.questions.discover import Point, QueuedProposal, Suggestion
from ...core.questions.reword import ReplaceText, changed_lines
from ...core.questions.rules import CheckedRule
from ...core.repository import paths
from ...core.snapshot import Snapshot
from ...core.text import count
from ..keymap import key_for
from ..page import Block, Excerpt, Para, Row, para
from ..view import View
from .names import glyph
from .rules import breach_excerpt
from .word_diff import changed_words, compare_words, side_of, without_far_context

_FIRST_BREACHES = 2
"""More would push the reading itself off a small screen."""


def proposal_row(view: View, queued: QueuedProposal) -> Row:
    """Make a proposal's row. One that is staged has the words that will be written, which may be the person's."""
    suggestion = view.staged.get(queued.suggestion.id, queued.suggestion)
    wording = suggestion.edit if isinstance(suggestion.edit, ReplaceText) else queued.wording
    is_staged = suggestion.id in view.staged
    sign = ("✎ ", "muted") if suggestion.is_paste_only else glyph("staged") if is_staged else glyph("inferred")
    return Row(
        suggestion.id,
        ((" ", ""), sign, *changed_words(compare_words(wording.old, wording.new))),
        (("! " if suggestion.case_against else "", "error"), (f":{wording.line}", "muted")),
        partial(_proposal_detail, view.snapshot, suggestion, wording),
        paths.parent(suggestion.path),
        Provenance("declared", suggestion.path, wording.line),
        suggestion,
        suggestion.paste,
        f"proposal {suggestion.kind} {suggestion.path} {suggestion.description}",
        is_detail_first=True,
    )


def reading_row(checked: CheckedRule) -> Row:
    rule, breaches = checked.rule, checked.breaches
    return Row(
        rule.id,
        ((" ", ""), glyph("unconfirmed"), (checked.reading, "")),
        ((f"✗{len(breaches):,}", "error"),) if breaches else (),
        partial(_reading_detail, checked),
        breaches[0].imported.source if breaches else rule.provenance.source,
        rule.provenance,
        checked,
        keywords=f"reading {rule.provenance.source} {rule.text}",
        is_detail_first=True,
    )


def case_blocks(title: str, sign: str, style: str, points: Sequence[Point]) -> Iterator[Block]:
    yield Para(((title, "strong"), ("" if points else "  nothing found", "muted")))
    yield from (Para(((point.text, ""), (f"  {point.citation.place}", "muted")), ((sign, style),)) for point in points)


def _proposal_detail(snapshot: Snapshot, proposal: Suggestion, wording: ReplaceText) -> Iterator[Block]:
    against, here = proposal.case_against, proposal.provenance.place
    if against:
        # A long diff may push the case against out of view, so the first line counts it.
        yield Para(((f"! {count(len(against), 'point')} against  ", "error"), (here, "accent")))
    else:
        yield Para(((here, "accent"), (f"  {proposal.case_for[0].citation.detail}", "inferred")))
    before, after = changed_lines(snapshot, proposal.path, wording)
    runs = without_far_context(compare_words(before, after))
    yield Para(side_of(runs, "removed", "muted"), (("− ", "removed"),))
    yield Para(side_of(runs, "added", "") if after else (("(deleted)", "muted"),), (("+ ", "added"),))
    if proposal.is_paste_only:
        yield para(f"To paste by hand ({key_for('explorer', 'copy')} copies it): {proposal.why_paste_only}", "warning")
    if against:
        yield from (para(), para("Against", "error"), *_points(against, here, "! ", "error"))
    cited = dict.fromkeys(point.citation for point in (*proposal.case_for, *against))
    if quoted := [place for place in cited if place.line and place.place != here]:
        yield from (para(), Excerpt(quoted))
    yield from (para(), para("For", "strong"), *_points(proposal.case_for, here, "+ ", "added"))
    yield from (para(), para(f"id {proposal.id}", "muted"))


def _points(points: Sequence[Point], here: str, sign: str, style: str) -> Iterator[Block]:
    for text, citation in points:
        yield Para(((text, ""), ("" if citation.place == here else f"  {citation.place}", "muted")), ((sign, style),))


def _reading_detail(checked: CheckedRule) -> Iterator[Block]:
    """Lead with what would break, since that is how a person tells a wrong reading from a right one."""
    rule = checked.rule
    if checked.breaches:
        yield para(f"! {count(len(checked.breaches), 'import')} would break it", "error")
        yield breach_excerpt(checked.breaches[:_FIRST_BREACHES])._replace(context=False)
    else:
        yield para(f"{checked.reason}.")
    yield from (para(), Para((("It says  ", "muted"), (rule.text, "declared"))))
    yield Para((("Read as  ", "muted"), (checked.reading, "strong")))
    choice = f"{key_for('queue', 'accept')} enforces this reading, and {key_for('queue', 'reject')} rejects it."
    yield from (para(), para(f"{choice} The contract stays as it is.", "muted"))
    yield from (para(), Excerpt([rule.provenance]))
    if rest := checked.breaches[_FIRST_BREACHES:]:
        yield from (para(), para("The other imports", "strong"), breach_excerpt(rest))
