"""Deleting the list items and table rows that name only a path that should go."""

import re
from collections.abc import Iterable, Mapping, Sequence

from ..checks.fixes import DeleteEntries
from ..declared.contracts.contract import Statement
from ..declared.contracts.statements import is_mention
from ..documents.markdown import LineRange, ListEntry
from ..repository import paths
from .adding import emptied
from .draft import Draft, EditResult, PasteOnly, Splice
from .naming import in_series, leads, remainder, without

_PROSE = "it would rewrite prose"
_INDENT = re.compile(r"[ \t>]*")


def needs_deleting(edit: DeleteEntries, draft: Draft) -> bool:
    return bool(_deletable_entries(edit, draft))


def delete_entries(edits: Sequence[DeleteEntries], draft: Draft) -> EditResult:
    doomed = {entry: statement for edit in edits for entry, statement in _deletable_entries(edit, draft).items()}
    kept: dict[ListEntry, Sequence[str]] = dict.fromkeys(sorted(doomed), ())
    shorter = _with_entries_replaced(draft, kept)
    if _loses_list(draft, shorter):
        first = min(doomed, key=lambda entry: (doomed[entry].kind != "dependency", entry))
        kept[first] = [emptied(draft, first, doomed[first].path or "", {entry.start for entry in doomed})]
        shorter = _with_entries_replaced(draft, kept)
    before, after = draft.meanings, shorter.meanings
    # An entry's description may hold something that only looks like a path.
    changed = (after - before) | {meaning for meaning in before - after if meaning.kind != "missing path"}
    targets = {statement.path for statement in doomed.values()}
    if _loses_list(draft, shorter) or any(meaning.target not in targets for meaning in changed):
        raise PasteOnly("the rest of the file would read differently without it")
    lists = _lists_with(draft, kept)
    return EditResult(shorter, "\n".join(lists), lists)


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
    return _lists_with(draft, {entry: kept})[0] or (
        emptied(draft, entry, statement.path or "", {entry.start}) if is_dependency else without(line, written)
    )


def _loses_list(before: Draft, after: Draft) -> bool:
    return bool(before.contract.list_line and not after.contract.list_line)


def _with_entries_replaced(draft: Draft, kept: Mapping[ListEntry, Sequence[str]]) -> Draft:
    return draft.splice_all(Splice(entry.start, entry.end, lines) for entry, lines in kept.items())


def _own_part(draft: Draft, entry: ListEntry) -> ListEntry:
    """End an item above its first line that is not indented under it, which Markdown joins to it all the same."""

    def indent(index: int) -> int:
        found = _INDENT.match(draft.lines[index].expandtabs(4))
        return found.end() if found else 0

    later = (index for index in range(entry.start + 1, entry.end) if draft.lines[index].strip(" \t>"))
    return entry._replace(end=next((index for index in later if indent(index) <= indent(entry.start)), entry.end))


def _deletable_entries(edit: DeleteEntries, draft: Draft) -> dict[ListEntry, Statement]:
    entries: dict[ListEntry, Statement] = {}
    last: ListEntry | None = None
    for statement in draft.find(edit.statements):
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
    return is_mention(
        draft.snapshot.declared.names, statement.reference, statement.target, (draft.directory, draft.path)
    )


def _lists_with(draft: Draft, kept: Mapping[ListEntry, Sequence[str]]) -> tuple[str, ...]:
    """Return the lists and tables of some entries, which are in order, with other lines in each entry's place."""
    by_container: dict[LineRange, list[ListEntry]] = {}
    for entry in kept:
        by_container.setdefault(entry.container, []).append(entry)

    def shown(container: LineRange, entries: Iterable[ListEntry]) -> str:
        lines: list[str] = []
        done = container.start
        for entry in entries:
            lines += (*draft.lines[done : entry.start], *kept[entry])
            done = entry.end
        return "\n".join([*lines, *draft.lines[done : container.end]]).strip("\n")

    return tuple(shown(container, entries) for container, entries in by_container.items())
