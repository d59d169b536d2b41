"""Adding entries to a contract's dependency list, in the list's own style."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..documents.markdown import sections
from ..documents.writing import with_condition
from .draft import Draft, EditResult, PasteOnly
from .layout import ListEntry
from .meaning import statements
from .spelling import ModelEntry, entry_like, item_number, spellings

_DEPENDENCIES = re.compile(r"\W*dependencies\W*", re.IGNORECASE)
_PROSE = "the list is a sentence, and adding to it would rewrite prose"
_NONE = re.compile(r"[\W\d_]*(?:none|nothing|n/a|no (?:internal )?dependencies)[\W_]*", re.IGNORECASE)


class _Last(NamedTuple):
    entry: ListEntry
    model: ModelEntry


def additions(draft: Draft, targets: Sequence[str], condition: str) -> Iterator[EditResult]:
    """Ways to add the targets, best first."""
    if (index := _none_line(draft)) is not None:
        yield from _in_place_of_none(draft, index, targets, condition)
        return
    last = _last_dependency(draft)
    ways = zip(*(spellings(draft, target, last and last.model) for target in targets), strict=False)
    for names in ways:
        if last is None:
            yield _start(draft, [with_condition(f"- {name}", condition) for name in names])
        else:
            lines = [with_condition(line, condition) for line in _continuing(draft, last, names)]
            yield EditResult(draft.splice(last.entry.end, last.entry.end, lines), "\n".join(lines))


def emptied(draft: Draft, entry: ListEntry, target: str) -> str:
    """What stands in place of a list's last dependency, so that the list stays complete."""
    alone = sum(other.container == entry.container for other in draft.entries) == 1
    words = "None." if alone else "No internal dependencies."
    return entry_like(ModelEntry(draft.lines[entry.start], target), words, is_row=entry.is_row, step=0)


def _none_line(draft: Draft) -> int | None:
    """The line that holds nothing but a list's "None.", which is the empty list and no prose."""
    opening = draft.contract.list_line
    if opening is None:
        return None
    for index in range(opening, len(draft.lines)):
        if _NONE.fullmatch(draft.lines[index][:200]):
            entry = draft.entry_at(index + 1)
            alone = entry.end - entry.start == 1 if entry else not "".join(draft.lines[index + 1 : index + 2]).strip()
            # It is this list's only if the list is not complete without it.
            rest = draft.holding("".join([*draft.rows[:index], *draft.rows[index + 1 :]]))
            return index if alone and rest.contract.list_line != opening else None
    return None


def _in_place_of_none(draft: Draft, index: int, targets: Sequence[str], condition: str) -> Iterator[EditResult]:
    entry = draft.entry_at(index + 1)
    model, is_row = ModelEntry(draft.lines[index], "No"), bool(entry and entry.is_row)
    for names in zip(*(spellings(draft, target, None) for target in targets), strict=False):
        items = (entry_like(model, name, is_row=is_row, step=step) for step, name in enumerate(names))
        lines = [with_condition(item, condition) for item in items]
        yield EditResult(draft.splice(index, index + 1, lines), "\n".join(lines))


def _continuing(draft: Draft, last: _Last, names: Sequence[str]) -> Iterator[str]:
    entry, model = last
    if item_number(model.line):
        model = model._replace(line=draft.lines[entry.start])
    first = entry.container[0]
    # Some lists number every item 1.
    rise = entry.start == first or item_number(model.line) != item_number(draft.lines[first])
    for step, name in enumerate(names, 1):
        yield entry_like(model, name, is_row=entry.is_row, step=step * rise)


def _last_dependency(draft: Draft) -> _Last | None:
    """The entry after which to add. None if the list has no entry yet."""
    opening = draft.contract.list_line
    if opening is None:
        return None
    said = sorted(
        (line, each.name, each.sort) for each in statements(draft.contract) if (line := each.where.line or 0) >= opening
    )
    # A list of what may be imported declares nothing until it is, so its entries are only mentions.
    listed = [(line, name) for line, name, sort in said if sort in ("depends", "ACC010", "ACC011")]
    listed = listed or [(line, name) for line, name, sort in said if sort == "mentions"]
    if not listed:
        return None
    first = draft.entry_at(listed[0][0])
    if first is None or first.holds(opening):
        raise PasteOnly(_PROSE)
    siblings = {
        line: entry
        for entry in draft.entries
        if entry.container == first.container
        for line in range(entry.start + 1, entry.end + 1)
    }
    entry, name = next((siblings[line], name) for line, name in reversed(listed) if line in siblings)
    model = ModelEntry(draft.lines[entry.start], name)
    # Anywhere but at the end, a new number would repeat the next item's.
    return _Last(siblings[max(siblings)] if item_number(model.line) else entry, model)


def _start(draft: Draft, items: Sequence[str]) -> EditResult:
    if draft.contract.list_line:
        raise PasteOnly(_PROSE)
    headed = [section for section in sections(draft.text) if _DEPENDENCIES.fullmatch(section.title)]
    if empty := next((section for section in headed if "\n" not in section.text), None):
        followed = any(line.strip() for line in draft.lines[empty.line : empty.line + 1])
        return EditResult(draft.splice(empty.line, empty.line, ["", *items, *[""] * followed]), "\n".join(items))
    # A section of third-party packages may have the plain title already.
    block = ["## Internal dependencies" if headed else "## Dependencies", "", *items]
    return EditResult(draft.append(block), "\n".join(block))
