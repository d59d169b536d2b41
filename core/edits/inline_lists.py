"""Editing a list whose names follow each other with commas, as in "Dependencies: `a`, `b`"."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..checks.fixes import DeleteEntries
from ..declared.contracts.contract import Statement
from .draft import Draft, EditResult, PasteOnly
from .spelling import ModelEntry, spellings

_LABEL = re.compile(r"[^:`]{1,80}:[*_]{0,2}[ \t]*")
_NONE = re.compile(r"none|nothing|n/a", re.IGNORECASE)
_REMARK = re.compile(r" ?\([^()]{0,200}\)")
_JOINER = re.compile(r",\s*|,?\s+(?:and|or|&)\s+")
_END = re.compile(r"\.?[ \t]*(?:$|[|)])|\. | [—–-] ")
_LEAD = re.compile(r"(?:^[ \t>]*(?:[-*+] +|\d+[.)] +)?|[:|(][*_]{0,2}[ \t]*|\b[Dd]epends (?:only )?on[*_]{0,2} )$")
"""What may stand before the first name. After anything else, the names are part of a sentence."""
_MOST_LINES = 30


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
    """Return the contract's dependency list if it is nothing but names with commas. Any other sentence is prose."""
    line = draft.contract.list_line
    if not line:
        return None
    text = draft.lines[line - 1]
    if (label := _LABEL.match(text)) and (none := _NONE.match(text, label.end())) and _END.match(text, none.end()):
        return InlineList(line - 1, text, [_Member(*none.span(), None)])
    first = next((statement for statement in draft.contract.statements if statement.kind == "dependency"), None)
    return series_around(draft, first) if first else None


def series_around(draft: Draft, statement: Statement) -> InlineList | None:
    """Return the list with commas that holds a statement. One name alone is a list only after a dependency label."""
    line = statement.span.line
    first = next((index + 1 for index in range(line - 2, -1, -1) if not draft.lines[index].rstrip().endswith(",")), 0)
    lines = draft.lines[first : line + _MOST_LINES]
    text, offsets = "\n".join(lines), [0, *accumulate(len(row) + 1 for row in lines)]
    members: list[_Member] = []
    for other in sorted(draft.statements_on(range(first, first + len(lines))), key=lambda other: other.span):
        span = other.span
        start = offsets[span.line - 1 - first] + span.column
        if span.line != span.end_line or (members and start < members[-1].end):
            continue
        if members and not _JOINER.fullmatch(text, members[-1].end, start):
            if any(member.statement == statement for member in members):
                break
            members = []
        end = start + span.end_column - span.column
        members.append(_Member(start, remark.end() if (remark := _REMARK.match(text, end)) else end, other))
    if not any(member.statement == statement for member in members):
        return None
    text = "\n".join(lines[: text.count("\n", 0, members[-1].end) + 1])
    lead = text[: members[0].start].rpartition("\n")[2]
    is_labelled = draft.contract.list_line == line and _LABEL.fullmatch(lead)
    is_list = (len(members) > 1 or is_labelled) and _LEAD.search(lead) and _END.match(text, members[-1].end)
    return InlineList(first, text, members) if is_list else None


def names_inline_member(edit: DeleteEntries, draft: Draft) -> bool:
    return any(series_around(draft, statement) for statement in draft.find(edit.statements))


def delete_inline_members(edits: Sequence[DeleteEntries], draft: Draft) -> EditResult:
    wanted = [statement for edit in edits for statement in edit.statements]
    result, pastes = EditResult(draft, ""), list[str]()
    while series := next(filter(None, (series_around(result.draft, one) for one in result.draft.find(wanted))), None):
        doomed = result.draft.find(wanted)
        if all(member.statement in doomed for member in series.members) and series != find_inline_list(result.draft):
            raise PasteOnly("nothing would be left of its list")
        result = series.without(result.draft, doomed)
        pastes.append(result.paste)
    before, after = draft.meanings, result.draft.meanings
    targets = {statement.path for statement in wanted}
    if (
        (draft.contract.list_line and not result.draft.contract.list_line)
        or after - before
        or any(lost.target not in targets for lost in before - after)
    ):
        raise PasteOnly("the rest of the file would read differently without it")
    return EditResult(result.draft, "\n".join(pastes))
