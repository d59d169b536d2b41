"""A person's own words for a proposal, or for the lines of a finding that has no sure fix."""

from dataclasses import dataclass, replace

from ..documents.excerpts import find_words, nearest, vicinity_of
from ..errors import DriftmapError
from ..findings.check import Finding
from ..fixes.edits.draft import Draft, PasteOnly
from ..fixes.edits.operations import carry_out
from ..fixes.proposals.audit import describe_rewording
from ..snapshot import Snapshot
from ..statements.edit_values import ReplaceText
from ..statements.suggestion import Point, Suggestion, weight_of

__all__ = ["ReplaceText", "RewordRequest", "ask_reword", "wording_of"]


@dataclass(frozen=True)
class RewordRequest:
    subject: Suggestion | Finding
    new: str
    """What is to stand in place of the `old` of the subject's `wording_of`."""


def wording_of(snapshot: Snapshot, subject: Suggestion | Finding) -> ReplaceText:
    """Return the edit that a person starts from: a proposal's, or one that leaves a finding's line as it is.

    Raises `DriftmapError` if the subject has no words that can be edited here.
    """
    if isinstance(subject, Suggestion):
        if not isinstance(subject.edit, ReplaceText):
            raise DriftmapError(f"This cannot be reworded here: {subject.why_paste_only or 'it is no proposal'}.")
        return subject.edit
    declared, line = snapshot.declared, subject.line
    if line is None or not declared.instructing(subject.path):
        raise DriftmapError("This finding is not about a line of a contract.")
    if reason := snapshot.privacy.reason(subject.path):
        raise DriftmapError(f"{subject.path} is private, since {reason}, so driftmap does not edit it.")
    draft = _draft(snapshot, subject.path)
    old = "".join(draft.lines[line - 1 : line]).strip()
    places = find_words(draft.lf_text, old)
    if not places:
        raise DriftmapError(f"{subject.path} has changed since it was read.")
    return ReplaceText(old, old, line, vicinity_of(draft.lf_text, nearest(places, line)[0], places))


def ask_reword(snapshot: Snapshot, request: RewordRequest) -> Suggestion:
    """Return the suggestion to stage. Raises `DriftmapError`, with the reason, if the words cannot be written."""
    subject = request.subject
    edit, draft = replace(wording_of(snapshot, subject), new=request.new), _draft(snapshot, subject.path)
    try:
        result = carry_out(edit, draft)
    except PasteOnly as why:
        raise DriftmapError(f"These words cannot be written: {why}.") from why
    if result.draft.saved == draft.saved:
        raise DriftmapError("These words change nothing.")
    if isinstance(subject, Suggestion):
        return replace(subject, edit=edit, description=describe_rewording(edit), text=result.paste)
    return Suggestion(
        kind="rewording",
        verb="reword" if edit.new.strip() else "delete",
        path=subject.path,
        target=subject.target,
        subject=subject.id,
        description=describe_rewording(edit),
        case_for=(Point(subject.message, subject.provenance),),
        case_against=(),
        weight=weight_of(subject.severity),
        mends=(subject.id,),
        edit=edit,
        text=result.paste,
    )


def _draft(snapshot: Snapshot, path: str) -> Draft:
    try:
        draft = Draft.read(snapshot, path)
        _ = draft.text
    except PasteOnly as why:
        raise DriftmapError(f"{path} cannot be edited: {why}.") from why
    return draft
