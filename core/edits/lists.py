"""Adding entries to a contract's dependency list, in the list's own style."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..markdown import sections
from .draft import Done, Draft, PasteOnly
from .layout import Entry
from .meaning import statements
from .spelling import Model, entry_like, item_number, spellings, with_condition

_DEPENDENCIES = re.compile(r"\W*dependencies\W*", re.IGNORECASE)
_PROSE = "the list is a sentence or says “none”, and adding to it would rewrite prose"


class _Last(NamedTuple):
    entry: Entry
    model: Model


def additions(draft: Draft, targets: Sequence[str], condition: str) -> Iterator[Done]:
    """Ways to add the targets, best first."""
    last = _last_dependency(draft)
    ways = zip(*(spellings(draft, target, last and last.model) for target in targets), strict=False)
    for names in ways:
        if last is None:
            yield _start(draft, [with_condition(f"- {name}", condition) for name in names])
        else:
            lines = [with_condition(line, condition) for line in _continuing(draft, last, names)]
            yield Done(draft.splice(last.entry.end, last.entry.end, lines), "\n".join(lines))


def _continuing(draft: Draft, last: _Last, names: Sequence[str]) -> Iterator[str]:
    entry, model = last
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
    return _Last(entry, Model(draft.lines[entry.start], name))


def _start(draft: Draft, items: Sequence[str]) -> Done:
    if draft.contract.list_line:
        raise PasteOnly(_PROSE)
    headed = [section for section in sections(draft.text) if _DEPENDENCIES.fullmatch(section.title)]
    if empty := next((section for section in headed if "\n" not in section.text), None):
        followed = any(line.strip() for line in draft.lines[empty.line : empty.line + 1])
        return Done(draft.splice(empty.line, empty.line, ["", *items, *[""] * followed]), "\n".join(items))
    # A section of third-party packages may have the plain title already.
    block = ["## Internal dependencies" if headed else "## Dependencies", "", *items]
    return Done(draft.append(block), "\n".join(block))
