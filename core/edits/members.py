"""Where a new member goes in a list of a folder, and the words that describe it there."""

import re
from bisect import bisect
from collections.abc import Iterable, Iterator

from ..declared.contracts.contract import Statement
from ..declared.contracts.details import Inventory
from ..documents.writing import escape, with_condition
from .draft import Draft, EditResult, PasteOnly

_REMARK = re.compile(r"[^\s:]*?(?P<joiner>:[*`]*\s+|\s+(?:#|//|[-—–←→]+)\s+|\s{2,})(?P<words>[*`]*\w.*)")


def entry_to_follow(draft: Draft, beside: Statement, path: str) -> Statement:
    """Find the entry in the list as it stands now. An alphabetical list stays so, and any other grows at its end."""
    found = draft.find([beside])
    if not found:
        raise PasteOnly("the entry that it was to follow is gone")
    own = found[0].target, found[0].span.line
    lists = (one.detail.members for one in draft.contract.statements if isinstance(one.detail, Inventory))
    entries = sorted(next((members for members in lists if own in members), ()), key=lambda entry: entry[1])
    if not entries:
        return found[0]
    names = [member.lower() for member, _ in entries]
    before = entries[max(0, bisect(names, path.lower()) - 1) if names == sorted(names) else -1]
    return draft.contract.path_statement(*before)


def described(draft: Draft, beside: Statement, line: str, purpose: str) -> Iterator[str]:
    """Yield a new entry's line with its purpose, set off as the words of the entry `beside` are, and then without."""
    model = draft.find([beside])[0]
    model_line, is_drawn = draft.lines[model.span.line - 1], model.reference.form == "tree"
    words = purpose.rstrip(".") if is_drawn else escape(purpose.rstrip("."))
    if words and line.endswith("|"):
        yield with_condition(line, words + "." * model_line.rstrip("| ").endswith("."))
    elif words and (remark := _REMARK.match(model_line, model.span.end_column)):
        joiner = re.sub("[*`]", "", remark["joiner"])
        words = words[0].lower() + words[1:] if remark["words"][0].islower() and words[1:2].islower() else words
        if "  " in joiner:
            line = line.ljust(remark.start("words") - len(joiner.lstrip()) - 1 - (not joiner.strip()))
            joiner = f" {joiner.strip()} "
        yield f"{line}{joiner}{words}{'.' * model_line.rstrip().endswith('.')}"
    yield line


def first_naming(draft: Draft, attempts: Iterable[EditResult], path: str) -> EditResult:
    """Return the first attempt that names a path, and says nothing else that could be checked or enforced."""
    most = draft.contract.count_said() + 1
    for attempt in attempts:
        contract = attempt.draft.contract
        if contract.count_said() <= most and any(one.target == path for one in contract.statements):
            return attempt
    raise PasteOnly("the new line would not read back as meant")
