"""From suggestions to one change for each file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from ..checks.fixes import Edit
from ..checks.suggestion import Suggestion
from ..snapshot import Snapshot
from .change import FileChange, PasteReady
from .draft import Draft, PasteOnly
from .operations import carry_out


def plan(snapshot: Snapshot, suggestions: Iterable[Suggestion]) -> list[FileChange]:
    """Return one change for each file, sorted by path.

    Each file is read now, so a suggestion from an earlier snapshot is fitted to it as it stands.
    """
    by_path: dict[str, dict[str, Suggestion]] = defaultdict(dict)
    for suggestion in suggestions:
        by_path[suggestion.path][suggestion.id] = suggestion
    return [_change(snapshot, path, sorted(by_path[path].values(), key=_order)) for path in sorted(by_path)]


def _order(suggestion: Suggestion) -> tuple[int, str, str]:
    """The same bytes result whatever the order in which a person accepted them."""
    kinds = get_args(Edit)
    rank = kinds.index(type(suggestion.edit)) if suggestion.edit else len(kinds)
    return rank, suggestion.target or "", suggestion.id


def _change(snapshot: Snapshot, path: str, suggestions: Sequence[Suggestion]) -> FileChange:
    try:
        draft = original = Draft.read(snapshot, path)
    except PasteOnly as why:
        left = tuple(PasteReady(suggestion.id, suggestion.paste, str(why)) for suggestion in suggestions)
        return FileChange(path, None, None, (), "\n".join(pasted.text for pasted in left), left)
    ids: list[str] = []
    pastes: list[str] = []
    by_hand: list[PasteReady] = []
    for suggestion in suggestions:
        try:
            if suggestion.edit is None:
                raise PasteOnly(suggestion.why_paste_only)
            done = carry_out(suggestion.edit, draft)
        except PasteOnly as why:
            by_hand.append(PasteReady(suggestion.id, suggestion.paste, str(why)))
            continue
        ids.append(suggestion.id)
        if done.draft.saved != draft.saved:
            draft = done.draft
            pastes.append(done.paste)
    paste = "\n".join([*_still_true(pastes, draft), *(pasted.text for pasted in by_hand)])
    return FileChange(path, original.data, draft.data, tuple(ids), paste, tuple(by_hand))


def _still_true(pastes: Sequence[str], draft: Draft) -> list[str]:
    """A later edit can delete a line of an earlier one's text, or show the same list again."""
    standing = {"", *draft.lines} if pastes else set[str]()
    shown: set[str] = set()
    kept: list[str] = []
    for paste in reversed(pastes):
        lines = [line for line in paste.split("\n") if line in standing]
        if any(line and line not in shown for line in lines):
            kept.append("\n".join(lines))
            shown.update(lines)
    return kept[::-1]
