"""From suggestions to one change for each file."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import get_args

from ..checks.fixes import Edit
from ..checks.suggestion import Suggestion
from ..snapshot import Snapshot
from .batches import carry_out_in_turn
from .change import FileChange, PasteReady
from .draft import Draft, PasteOnly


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
    edits = {suggestion.id: suggestion.edit for suggestion in suggestions if suggestion.edit}
    causes = {suggestion.id: suggestion.why_paste_only for suggestion in suggestions if not suggestion.edit}
    pastes: list[str] = []
    for ids, result in carry_out_in_turn(edits, draft):
        if isinstance(result, PasteOnly):
            causes |= dict.fromkeys(ids, str(result))
        elif result.draft.saved != draft.saved:
            draft = result.draft
            pastes += result.parts or [result.paste]
    made = tuple(id for id in edits if id not in causes)
    by_hand = tuple(PasteReady(left.id, left.paste, causes[left.id]) for left in suggestions if left.id in causes)
    paste = "\n".join([*_still_true(pastes, draft), *(pasted.text for pasted in by_hand)])
    return FileChange(path, original.data, draft.data, made, paste, by_hand)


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
