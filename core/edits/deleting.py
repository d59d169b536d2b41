"""Deleting the list items and table rows that name only a path that should go."""

from collections.abc import Sequence

from ..checks.fixes import DeleteEntries
from ..declared.contracts.contract import Statement
from ..declared.contracts.statements import is_mention
from ..documents.markdown import ListEntry
from ..repository import paths
from .adding import emptied
from .draft import Draft, EditResult, PasteOnly
from .meaning import meanings
from .naming import in_series, leads, remainder, without

_PROSE = "it would rewrite prose"


def delete_entries(edit: DeleteEntries, draft: Draft) -> EditResult:
    paste = ""
    while found := draft.find(edit.statements):
        statement = found[0]
        entry = _deletable_entry(draft, statement)
        kept: list[str] = []
        shorter = draft.splice(entry.start, entry.end, kept)
        if draft.contract.list_line and not shorter.contract.list_line:
            kept = [emptied(draft, entry, statement.path or "")]
            shorter = draft.splice(entry.start, entry.end, kept)
        paste = _list_with(draft, entry, kept)
        before, after = meanings(draft), meanings(shorter)
        # The entry's description may hold something that only looks like a path.
        changed = (after - before) | {meaning for meaning in before - after if meaning.kind != "missing path"}
        is_list_lost = draft.contract.list_line and not shorter.contract.list_line
        if is_list_lost or any(meaning.target != statement.path for meaning in changed):
            raise PasteOnly("the rest of the file would read differently without it")
        draft = shorter
    return EditResult(draft, paste)


def deletion_to_paste(edit: DeleteEntries, draft: Draft) -> str:
    """Return the list without the entry or, if the path shares its entry or stands in prose, the line without it."""
    found = sorted(draft.find(edit.statements), key=lambda statement: not statement.opens_entry)
    if not found:
        return ""
    statement, written = found[0], found[0].reference.written
    entry, line = draft.entry_at(statement.span.line), draft.lines[statement.span.line - 1]
    if entry is None or not leads(line, written) or in_series(line, written):
        return without(line, written)
    kept = [] if entry.is_row else remainder(draft.lines[entry.start : entry.end])
    is_dependency = statement.kind == "dependency"
    return _list_with(draft, entry, kept) or (
        emptied(draft, entry, statement.path or "") if is_dependency else without(line, written)
    )


def _deletable_entry(draft: Draft, statement: Statement) -> ListEntry:
    entry, written = draft.entry_at(statement.span.line), statement.reference.written
    if entry is None or entry.holds(draft.contract.list_line):
        raise PasteOnly(_PROSE)
    words = " ".join(line.strip() for line in draft.lines[entry.start : entry.end])
    if statement.kind != "dependency" and not leads(words, written):
        raise PasteOnly(_PROSE)
    named = (
        other.path for other in draft.contract.statements if entry.holds(other.span.line) and _is_path(draft, other)
    )
    has_nested = any(entry.start < other.start < entry.end for other in draft.entries)
    if (
        has_nested
        or in_series(words, written)
        or any(not paths.holds(statement.path or "", path or "") for path in named)
    ):
        raise PasteOnly("its entry names something else as well")
    return entry


def _is_path(draft: Draft, statement: Statement) -> bool:
    """Tell a statement that surely names another path from a word that only happens to look like one."""
    if statement.kind == "dependency" or statement.absence:
        return statement.absence is None or statement.absence.anchored
    return is_mention(
        draft.snapshot.declared.names, statement.reference, statement.target, (draft.directory, draft.path)
    )


def _list_with(draft: Draft, entry: ListEntry, lines: Sequence[str]) -> str:
    """Return an entry's list or table, with `lines` in the entry's place."""
    container = entry.container
    return "\n".join(
        [*draft.lines[container.start : entry.start], *lines, *draft.lines[entry.end : container.end]]
    ).strip("\n")
