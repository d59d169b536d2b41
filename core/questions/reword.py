"""A person's own words for a proposal, or for the lines of a finding that has no sure fix."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..documents.excerpts import find_words, nearest, vicinity_of
from ..errors import DriftmapError
from ..findings.check import Finding
from ..fixes.edits.draft import Draft, PasteOnly
from ..fixes.edits.operations import carry_out
from ..fixes.edits.rewording import locate, splice_of
from ..fixes.proposals.audit import describe_rewording
from ..snapshot import Snapshot
from ..statements.edit_values import ReplaceText
from ..statements.suggestion import Point, Suggestion, weight_of
from ..text import printable, shared_start

__all__ = ["ReplaceText", "RewordRequest", "ask_reword", "changed_lines", "staged_rewording", "wording_of"]

_REWORDING = "rewording"
_LONGEST_PASSAGE = 10
"""Of a passage with more lines, only the finding's own is offered."""


@dataclass(frozen=True)
class RewordRequest:
    subject: Suggestion | Finding
    new: str
    """What is to stand in place of the `old` of the subject's `wording_of`."""


class ChangedLines(NamedTuple):
    before: str
    after: str


def changed_lines(snapshot: Snapshot, path: str, edit: ReplaceText) -> ChangedLines:
    """Return the whole lines that an edit rewords or, if its old words have gone, those words alone."""
    draft = _draft(snapshot, path)
    if locate(edit, draft) is None:
        return ChangedLines(edit.old, edit.new)
    start, end, new = splice_of(edit, draft)
    return ChangedLines("\n".join(draft.lines[start:end]).strip(), "\n".join(new).strip())


def staged_rewording(finding: Finding, staged: Iterable[Suggestion]) -> Suggestion | None:
    """Return the words that a person has already given a finding's line. They are edited again, and not the file's."""
    return next((one for one in staged if one.kind == _REWORDING and finding.id in one.mends), None)


def wording_of(snapshot: Snapshot, subject: Suggestion | Finding) -> ReplaceText:
    """Return the edit that a person starts from: a proposal's, or one that leaves a finding's paragraph as it is.

    Raises `DriftmapError` if the subject has no words that can be edited here.
    """
    if isinstance(subject, Finding):
        edit = _unchanged(snapshot, subject)
    elif isinstance(subject.edit, ReplaceText):
        edit = subject.edit
    else:
        raise DriftmapError(f"This cannot be reworded here: {subject.why_paste_only or 'it is no proposal'}.")
    if printable(edit.new) != edit.new:
        raise DriftmapError("These words hold a control character, so they can be reworded only in an editor.")
    return edit


def ask_reword(snapshot: Snapshot, request: RewordRequest) -> Suggestion:
    """Return the suggestion to stage. Raises `DriftmapError`, with the reason, if the words cannot be written."""
    subject = request.subject
    if printable(request.new) != request.new:
        raise DriftmapError("These words hold a control character. Use plain text.")
    edit, draft = replace(wording_of(snapshot, subject), new=request.new), _draft(snapshot, subject.path)
    if isinstance(subject, Finding):
        edit = _narrowed(edit, draft)
    try:
        result = carry_out(edit, draft)
    except PasteOnly as why:
        raise DriftmapError(f"These words cannot be written: {why}.") from why
    if result.draft.saved == draft.saved:
        raise DriftmapError("These words change nothing.")
    if isinstance(subject, Suggestion):
        return replace(subject, edit=edit, description=describe_rewording(edit), text=result.paste)
    reworded = range(edit.line, edit.line + edit.old.count("\n") + 1)
    beside = (one.id for one in snapshot.findings if one.path == subject.path and one.line in reworded)
    return Suggestion(
        kind=_REWORDING,
        verb="reword" if edit.new.strip() else "delete",
        path=subject.path,
        target=subject.target,
        subject=subject.id,
        description=describe_rewording(edit),
        case_for=(Point(subject.message, subject.provenance),),
        case_against=(),
        weight=weight_of(subject.severity),
        mends=tuple(dict.fromkeys((subject.id, *beside))),
        edit=edit,
        text=result.paste,
    )


def _unchanged(snapshot: Snapshot, finding: Finding) -> ReplaceText:
    contract = snapshot.declared.instructing(finding.path)
    if finding.line is None or contract is None:
        raise DriftmapError("This finding is not about a line of a contract.")
    if reason := snapshot.privacy.reason(finding.path):
        raise DriftmapError(f"{finding.path} is private, since {reason}, so driftmap does not edit it.")
    draft, line = _draft(snapshot, finding.path), finding.line
    prose = (passage for passage in contract.reading.passages if passage.kind != "code")
    spans = (range(passage.line, passage.line + passage.text.count("\n") + 1) for passage in prose)
    lines = next((span for span in spans if line in span and len(span) <= _LONGEST_PASSAGE), range(line, line + 1))
    old = "\n".join(draft.lines[lines.start - 1 : lines.stop - 1]).strip()
    return _placed(draft, old, old, lines.start)


def _narrowed(edit: ReplaceText, draft: Draft) -> ReplaceText:
    """Leave out the lines at each end that stay as they are, so that other edits can still change them."""
    old, new = edit.old.split("\n"), edit.new.split("\n")
    spare = min(len(old), len(new)) - 1
    above = min(shared_start(old, new), spare)
    below = min(shared_start(old[::-1], new[::-1]), spare - above)
    old, new = ("\n".join(lines[above : len(lines) - below]) for lines in (old, new))
    return _placed(draft, old, new, edit.line + above)


def _placed(draft: Draft, old: str, new: str, line: int) -> ReplaceText:
    places = find_words(draft.lf_text, old)
    if not places:
        raise DriftmapError("The contract has changed since it was read.")
    return ReplaceText(old, new, line, vicinity_of(draft.lf_text, nearest(places, line)[0], places))


def _draft(snapshot: Snapshot, path: str) -> Draft:
    try:
        draft = Draft.read(snapshot, path)
        _ = draft.text
    except PasteOnly as why:
        raise DriftmapError(f"{path} cannot be edited: {why}.") from why
    return draft
