"""Editing a dependency list that is written after its label, as in "Dependencies: `a`, `b`"."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from ..checks.fixes import DeleteEntries
from ..declared.contracts.contract import Statement
from .draft import Draft, EditResult, PasteOnly
from .spelling import ModelEntry, spellings

_LABEL = re.compile(r"[^:`]{1,80}:[*_]{0,2}[ \t]*")
_NONE = re.compile(r"none|nothing|n/a", re.IGNORECASE)
_REMARK = re.compile(r" ?\([^()]{0,200}\)")
_JOINER = re.compile(r",\s*|,?\s+(?:and|or|&)\s+")
_END = re.compile(r"\.?[ \t]*$|\. ")


class _Member(NamedTuple):
    """A name with its remark in brackets, by its offsets in the list's text."""

    start: int
    end: int
    statement: Statement | None
    """None for the word that stands for an empty list."""


class InlineList(NamedTuple):
    first_line: int
    """The index of its first line."""
    text: str
    members: Sequence[_Member]

    def holds(self, statement: Statement) -> bool:
        return any(member.statement == statement for member in self.members)

    def additions(self, draft: Draft, targets: Sequence[str], condition: str) -> Iterator[EditResult]:
        """Yield ways to add the targets, best first. Where the last name follows an "and", it stays the last."""
        text, last = self.text, self.members[-1]
        model = last.statement and ModelEntry(f"- {text[last.start : last.end]}", last.statement.path or "")
        if len(self.members) > 1 and text[self.members[-2].end : last.start].strip() != ",":
            last = self.members[-2]
        remark = f" ({condition})" if condition else ""
        for names in zip(*(spellings(draft, target, model) for target in targets), strict=False):
            before = text[: last.end] + ", " if last.statement else text[: last.start]
            yield self._rewritten(draft, before + ", ".join(name + remark for name in names) + text[last.end :])

    def without(self, draft: Draft, statements: Collection[Statement]) -> EditResult:
        """Remove some names. Each one that stays keeps the joiner before it, and an empty list says "none"."""
        text, members = self.text, self.members
        joiners = ["", *(text[left.end : right.start] for left, right in pairwise(members))]
        kept = [index for index, member in enumerate(members) if member.statement not in statements]
        words = "".join(
            joiners[index] * (index != kept[0]) + text[members[index].start : members[index].end] for index in kept
        )
        return self._rewritten(draft, text[: members[0].start] + (words or "none") + text[members[-1].end :])

    def _rewritten(self, draft: Draft, text: str) -> EditResult:
        end = self.first_line + self.text.count("\n") + 1
        return EditResult(draft.splice(self.first_line, end, text.split("\n")), text)


def find_inline_list(draft: Draft) -> InlineList | None:
    """Return the contract's dependency list if it is nothing but a label and names. Any other sentence is prose."""
    line = draft.contract.list_line
    label = _LABEL.match(draft.lines[line - 1]) if line else None
    if not line or not label:
        return None
    rest = draft.lines[line - 1 :]
    text = "\n".join(rest)
    members = _read_members(draft, line, text, label.end())
    if not members:
        return None
    count = text.count("\n", 0, members[-1].end) + 1
    text = "\n".join(rest[:count])
    return InlineList(line - 1, text, members) if _END.match(text, members[-1].end) else None


def names_inline_member(edit: DeleteEntries, draft: Draft) -> bool:
    inline = find_inline_list(draft)
    return inline is not None and any(map(inline.holds, draft.find(edit.statements)))


def delete_inline_members(edits: Sequence[DeleteEntries], draft: Draft) -> EditResult:
    doomed = draft.find(statement for edit in edits for statement in edit.statements)
    inline = find_inline_list(draft)
    result = inline.without(draft, doomed) if inline else EditResult(draft, "")
    before, after = draft.meanings, result.draft.meanings
    targets = {statement.path for statement in doomed}
    if (
        not result.draft.contract.list_line
        or after - before
        or any(lost.target not in targets for lost in before - after)
    ):
        raise PasteOnly("the rest of the file would read differently without it")
    return result


def _read_members(draft: Draft, first_line: int, text: str, position: int) -> list[_Member]:
    if none := _NONE.match(text, position):
        return [_Member(*none.span(), None)]
    members: list[_Member] = []
    for statement in draft.contract.statements:
        span = statement.span
        if span.line < first_line or span.line != span.end_line:
            continue
        start = sum(len(line) + 1 for line in draft.lines[first_line - 1 : span.line - 1]) + span.column
        if start < position:
            continue
        if not (_JOINER.fullmatch(text, position, start) if members else start == position):
            break
        position = start + span.end_column - span.column
        position = remark.end() if (remark := _REMARK.match(text, position)) else position
        members.append(_Member(start, position, statement))
    return members
