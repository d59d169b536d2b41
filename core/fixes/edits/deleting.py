"""Deleting the list items and table rows that name only a path that should go."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from ...declared.contracts.named_paths import names_another_path
from ...documents.markdown import ListEntry
from ...repository import paths
from ...statements.edit_values import DeleteEntries, Edit
from ...statements.statement import Statement
from .adding import emptied, end_with_wrapped_rows
from .draft import Draft, EditResult, PasteOnly, Splice
from .inline_lists import series_around, statements_in_remark, without_inline_members
from .meaning import refuse_taking
from .naming import in_series, leads, remainder, without

_PROSE = "it would rewrite prose"
_INDENT = re.compile(r"[ \t>]*")


def needs_deleting(edit: DeleteEntries, draft: Draft) -> bool:
    found = draft.find(edit.statements)
    for statement in found:
        if series_around(draft, statement):
            refuse_taking(draft, statements_in_remark(draft, statement), {statement.path})
    _deletable_entries([statement for statement in found if not series_around(draft, statement)], draft)
    return bool(found)


def delete_entries(edits: Sequence[DeleteEntries], draft: Draft) -> EditResult:
    """Names leave their lists with commas first, which may leave an entry with nothing else in it."""
    given = {statement for edit in edits for statement in draft.find(edit.statements)}
    inline = without_inline_members(draft, given)
    shorter = inline.draft if inline.paste else draft
    doomed: dict[ListEntry, Statement] = {}
    refused: dict[str, list[DeleteEntries]] = {}
    for edit in edits:
        try:
            doomed |= _deletable_entries(shorter.find(edit.statements), shorter)
        except PasteOnly as why:
            refused.setdefault(str(why), []).append(edit)
    if refused:
        raise PasteOnly(*refused.popitem())
    kept: dict[ListEntry, Sequence[str]] = dict.fromkeys(doomed, ())
    result = _with_entries_replaced(shorter, kept) if doomed else inline
    first = None
    if doomed and _loses_list(draft, result.draft):
        first = min(doomed, key=lambda entry: (doomed[entry].kind != "dependency", entry))
        kept[first] = [emptied(shorter, first, doomed[first].path or "", {entry.start for entry in doomed})]
        result = _with_entries_replaced(shorter, kept)
    before, after = draft.meanings, result.draft.meanings
    # An entry's description may hold something that only looks like a path.
    changed = (after - before) | {meaning for meaning in before - after if meaning.kind != "missing path"}
    targets = {statement.path for statement in given}
    if _loses_list(draft, result.draft) or any(meaning.target not in targets for meaning in changed):
        raise PasteOnly("the rest of the file would read differently without it")
    parts = tuple(filter(None, (inline.paste, *result.parts)))
    last_dependency = doomed[first].path if first else None
    return EditResult(result.draft, "\n".join(parts), parts, partial(_deleted_alone, draft, last_dependency))


def _deleted_alone(draft: Draft, last_dependency: str | None, edit: Edit) -> EditResult | None:
    """Return the result of one deletion alone, if that is known without reading the file again.

    Only a reading shows whether a list is left empty, or what is left of an entry that loses a name.
    """
    found = draft.find(edit.statements) if isinstance(edit, DeleteEntries) else []
    lists = {series_around(draft, statement) for statement in found}
    if lists == {None} and found[0].path != last_dependency:
        return _with_entries_replaced(draft, dict.fromkeys(_deletable_entries(found, draft), ()))
    if all(series and len(series.members) > len(found) for series in lists):
        return without_inline_members(draft, found)
    return None


def deletion_to_paste(edit: DeleteEntries, draft: Draft) -> str:
    """Return the list without the entry or, if the path shares its entry or stands in prose, the line without it."""
    found = sorted(draft.find(edit.statements), key=lambda statement: not statement.opens_entry)
    if not found:
        return ""
    statement, written = found[0], found[0].reference.written
    entry, line = draft.entry_at(statement.span.line), draft.lines[statement.span.line - 1]
    if entry is None or not leads(line, written) or in_series(line, written):
        return without(line, written)
    entry = _own_part(draft, entry)
    if not entry.holds(statement.span.line):
        return without(line, written)
    kept = [] if entry.is_row else remainder(draft.lines[entry.start : entry.end])
    is_dependency = statement.kind == "dependency"
    return draft.excerpts([entry.container], [Splice(entry.start, entry.end, kept)])[0] or (
        emptied(draft, entry, statement.path or "", {entry.start}) if is_dependency else without(line, written)
    )


def _loses_list(before: Draft, after: Draft) -> bool:
    return bool(before.contract.list_line and not after.contract.list_line)


def _with_entries_replaced(draft: Draft, kept: Mapping[ListEntry, Sequence[str]]) -> EditResult:
    splices = [Splice(entry.start, entry.end, kept[entry]) for entry in sorted(kept)]
    lists = draft.excerpts({entry.container for entry in kept}, splices)
    return EditResult(draft.splice_all(splices), "\n".join(lists), lists)


def _own_part(draft: Draft, entry: ListEntry) -> ListEntry:
    """End an item above its first line that is not indented under it, which Markdown joins to it all the same."""

    def indent(index: int) -> int:
        found = _INDENT.match(draft.lines[index].expandtabs(4))
        return found.end() if found else 0

    later = (index for index in range(entry.start + 1, entry.end) if draft.lines[index].strip(" \t>"))
    return entry._replace(end=next((index for index in later if indent(index) <= indent(entry.start)), entry.end))


def _deletable_entries(statements: Iterable[Statement], draft: Draft) -> dict[ListEntry, Statement]:
    entries: dict[ListEntry, Statement] = {}
    last: ListEntry | None = None
    for statement in statements:
        if not (last and last.holds(statement.span.line)):
            last = _deletable_entry(draft, statement)
            entries[last] = statement
    return entries


def _deletable_entry(draft: Draft, statement: Statement) -> ListEntry:
    whole, written = draft.entry_at(statement.span.line), statement.reference.written
    if whole is None or whole.holds(draft.contract.list_line):
        raise PasteOnly(_PROSE)
    entry = _own_part(draft, whole)
    if not entry.holds(statement.span.line):
        raise PasteOnly(_PROSE)
    words = " ".join(line.strip() for line in draft.lines[entry.start : entry.end])
    if statement.kind != "dependency" and not leads(words, written):
        raise PasteOnly(_PROSE)
    named = (other.path for other in draft.statements_in(entry) if _is_path(draft, other))
    has_nested = any(draft.entry_at(index + 1) != whole for index in range(whole.start, whole.end))
    if (
        has_nested
        or in_series(words, written)
        or any(not paths.holds(statement.path or "", path or "") for path in named)
    ):
        raise PasteOnly("its entry names something else as well")
    refuse_taking(draft, (other for other in draft.statements_in(entry) if other != statement), {statement.path})
    if end_with_wrapped_rows(draft, entry) > entry.end:
        raise PasteOnly("its words may run on into the row under it")
    if entry != whole and _runs_on(words, draft.lines[entry.end]):
        raise PasteOnly("its words may run on into the unindented line under it")
    draft.refuse_marked(entry.start, entry.end)
    return entry


def _runs_on(words: str, next_line: str) -> bool:
    return words.endswith((",", ":", "—")) or next_line.lstrip(" \t>")[:1].islower()


def _is_path(draft: Draft, statement: Statement) -> bool:
    """Tell a statement that surely names another path from a word that only happens to look like one."""
    if statement.kind == "dependency" or statement.absence:
        return statement.absence is None or statement.absence.anchored
    return names_another_path(
        draft.snapshot.declared.names, statement.reference, statement.target, (draft.directory, draft.path)
    )
