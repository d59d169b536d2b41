"""The edits. Each says what a contract should come to mean, and is kept only if the result reads back that way.

So an edit still fits after the file has changed, and one that is already made changes nothing. `apply` raises
`PasteOnly` where it cannot keep the guarantees, and `paste` is the text for a person to put in instead.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from ..documents.writing import code_span, escape
from ..provenance import Provenance
from ..repository import paths
from .draft import Draft, EditResult, PasteOnly
from .layout import ListEntry
from .lists import additions, emptied
from .meaning import Fact, facts, refuse_new_errors, statements
from .naming import in_series, leads, remainder, respell, without
from .spelling import new_list_item

_GONE = ("ACC010", "ACC070")


@dataclass(frozen=True, slots=True)
class Declare:
    targets: tuple[str, ...]
    condition: str = ""

    def apply(self, draft: Draft) -> EditResult:
        known = facts(draft)
        targets = [target for target in self.targets if ("depends", target) not in known]
        if not targets:
            return EditResult(draft, "")
        if len(targets) == 1:
            return self._add(draft, targets)
        with suppress(PasteOnly):
            return self._add(draft, targets)
        # Some need a spelling that the others do not. Halving finds them in few readings.
        half = len(targets) // 2
        first = Declare(tuple(targets[:half]), self.condition).apply(draft)
        second = Declare(tuple(targets[half:]), self.condition).apply(first.draft)
        return EditResult(second.draft, f"{first.paste}\n{second.paste}")

    def paste(self, draft: Draft) -> str:
        heading = [] if draft.contract.list_line else ["## Dependencies", ""]
        return "\n".join([*heading, *(new_list_item(draft, target) for target in self.targets)])

    def _add(self, draft: Draft, targets: Sequence[str]) -> EditResult:
        gained = [("depends", target) for target in targets]
        return _first_that_reads_back(draft, additions(draft, targets, self.condition), gained)


@dataclass(frozen=True, slots=True)
class Remove:
    """Delete the list items or rows that name only `target`: a declared dependency, or a path that is gone."""

    target: str
    sort: str
    """Of the statements to delete: `depends`, or a finding's code."""

    def apply(self, draft: Draft) -> EditResult:
        paste = ""
        while where := _first(draft, self.target, (self.sort,)):
            entry = self._entry(draft, where)
            kept: list[str] = []
            shorter = draft.splice(entry.start, entry.end, kept)
            if draft.contract.list_line and not shorter.contract.list_line:
                kept = [emptied(draft, entry, self.target)]
                shorter = draft.splice(entry.start, entry.end, kept)
            paste = _list_with(draft, entry, kept)
            # A missing path is reported only among others that exist, so such findings may go with it.
            changed = (facts(shorter) - facts(draft)) | {f for f in facts(draft) - facts(shorter) if f[0] != "ACC070"}
            opened = draft.contract.list_line and not shorter.contract.list_line
            if opened or any(name != self.target for _, name in changed):
                raise PasteOnly("the rest of the file would read differently without it")
            draft = shorter
        return EditResult(draft, paste)

    def paste(self, draft: Draft) -> str:
        """Its list without its entry or, where it shares the entry or stands in prose, its line without it."""
        where = _first(draft, self.target, (self.sort,))
        if where is None or where.line is None:
            return ""
        entry, line = draft.entry_at(where.line), draft.lines[where.line - 1]
        if entry is None or not leads(line, where.detail) or in_series(line, where.detail):
            return without(line, where.detail)
        kept = [] if entry.is_row else remainder(draft.lines[entry.start : entry.end])
        return _list_with(draft, entry, kept) or (
            without(line, where.detail) if self.sort == "ACC070" else emptied(draft, entry, self.target)
        )

    def _entry(self, draft: Draft, where: Provenance) -> ListEntry:
        entry = draft.entry_at(where.line)
        if entry is None or entry.holds(draft.contract.list_line):
            raise PasteOnly("it would rewrite prose")
        words = " ".join(line.strip() for line in draft.lines[entry.start : entry.end])
        if self.sort == "ACC070" and not leads(words, where.detail):
            raise PasteOnly("it would rewrite prose")
        named = {each.name for each in statements(draft.contract) if entry.holds(each.where.line)}
        # The reader gives each path once, at its first mention, so the entry is also read on its own.
        named.update(mention.target for mention in draft.holding(words).contract.mentions)
        nested = any(entry.start < other.start < entry.end for other in draft.entries)
        if nested or in_series(words, where.detail) or any(not paths.holds(self.target, name) for name in named):
            raise PasteOnly("its entry names something else as well")
        return entry


@dataclass(frozen=True, slots=True)
class Repoint:
    """Replace a path that is gone."""

    old: str
    new: str

    def apply(self, draft: Draft) -> EditResult:
        start = draft
        changed: dict[int, str] = {}
        while found := self._next(draft):
            index, line = found
            if line == draft.lines[index] or index in changed:
                raise PasteOnly("the path is not written in one piece")
            draft = draft.splice(index, index + 1, [line])
            changed[index] = line
        gained = facts(draft) - facts(start)
        if any(sort == "ACC010" or name == self.new for sort, name in gained if sort in _GONE):
            raise PasteOnly("the new path would not read back as meant")
        return EditResult(draft, "\n".join(changed.values()))

    def paste(self, draft: Draft) -> str:
        found = self._next(draft)
        return found[1] if found and found[1] != draft.lines[found[0]] else code_span(self.new)

    def _next(self, draft: Draft) -> tuple[int, str] | None:
        where = _first(draft, self.old, _GONE)
        if where is None or where.line is None:
            return None
        index = where.line - 1
        return index, respell(draft.lines[index], where.detail, paths.parent(draft.path), self.old, self.new)


@dataclass(frozen=True, slots=True)
class Forbid:
    """State a ban so plainly that it is enforced."""

    source: str
    target: str

    def apply(self, draft: Draft) -> EditResult:
        fact = (f"ban on {self.source}", self.target)
        if fact in facts(draft):
            return EditResult(draft, "")
        attempts = (EditResult(draft.append([line]), line) for line in self._sentences(draft))
        return _first_that_reads_back(draft, attempts, [fact])

    def paste(self, draft: Draft) -> str:
        return next(self._sentences(draft))

    def _sentences(self, draft: Draft) -> Iterator[str]:
        def spans(path: str) -> list[str]:
            slash = "/" * (path in draft.snapshot.tree.directories)
            return [code_span(path + slash), code_span(f"/{path}{slash}")]

        own = self.source == paths.parent(draft.path)
        for source, target in zip(spans(self.source), spans(self.target), strict=True):
            yield f"{'This directory' if own else source} must not import {target}."


@dataclass(frozen=True, slots=True)
class NameOwner:
    name: str

    def apply(self, draft: Draft) -> EditResult:
        if draft.contract.owners:
            return EditResult(draft, "")
        line = self.paste(draft)
        return _first_that_reads_back(draft, [EditResult(draft.append([line]), line)], [("owner", self.name)])

    def paste(self, draft: Draft) -> str:
        return f"Owner: {escape(self.name)}"


@dataclass(frozen=True, slots=True)
class Create:
    """A new contract that holds a complete dependency list."""

    title: str
    targets: tuple[str, ...]

    def apply(self, draft: Draft) -> EditResult:
        start = draft.holding(f"# {escape(self.title)}\n" if self.targets else self.paste(draft) + "\n")
        made = Declare(self.targets).apply(start).draft
        if draft.saved not in (None, made.saved):
            raise PasteOnly("the file exists already")
        return EditResult(made, made.text.rstrip("\n"))

    def paste(self, draft: Draft) -> str:
        items = [new_list_item(draft, target) for target in self.targets]
        return "\n".join([f"# {escape(self.title)}", "", "## Dependencies", "", *(items or ["None."])])


Edit = Create | Repoint | Declare | Forbid | NameOwner | Remove
"""In the order in which they are made: a mended path may declare a dependency, and an entry shows the list's style
until it is removed."""


def carry_out(edit: Edit, draft: Draft) -> EditResult:
    done = edit.apply(draft)
    refuse_new_errors(draft, done.draft)
    return done


def _list_with(draft: Draft, entry: ListEntry, lines: Sequence[str]) -> str:
    """An entry's list or table, with `lines` in its place."""
    first, last = entry.container
    return "\n".join([*draft.lines[first : entry.start], *lines, *draft.lines[entry.end : last]]).strip("\n")


def _first(draft: Draft, target: str, sorts: Sequence[str]) -> Provenance | None:
    return next((each.where for each in statements(draft.contract) if each.name == target and each.sort in sorts), None)


def _first_that_reads_back(draft: Draft, attempts: Iterable[EditResult], gained: Iterable[Fact]) -> EditResult:
    wanted = facts(draft).union(gained)
    for attempt in attempts:
        if facts(attempt.draft) == wanted:
            return attempt
    raise PasteOnly("the new line would not read back as meant")
