"""The edits. Each says what a contract should come to mean, and is kept only if the result reads back that way.

So an edit still fits after the file has changed, and one that is already made changes nothing.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .. import paths
from ..markdown import code_span, escape, sections
from ..model import Contract
from .draft import Draft, PasteOnly
from .layout import Entry
from .spelling import Model, entry_like, item_number, new_list_item, respell, spellings, with_condition

_GONE = ("ACC010", "ACC070")
_DEPENDENCIES = re.compile(r"\W*dependencies\W*", re.IGNORECASE)
_PROSE = "it would rewrite prose"

Fact = tuple[str, str]


class Done(NamedTuple):
    draft: Draft
    paste: str


@dataclass(frozen=True, slots=True)
class Declare:
    targets: tuple[str, ...]
    condition: str = ""

    def apply(self, draft: Draft) -> Done:
        pastes: list[str] = []
        for target in self.targets:
            if (fact := ("depends", target)) not in _facts(draft.contract):
                draft, paste = _first_that_reads_back(draft, self._attempts(draft, target), gained=[fact])
                pastes.append(paste)
        return Done(draft, "\n".join(pastes))

    def paste(self, draft: Draft) -> str:
        heading = [] if draft.contract.list_line else ["## Dependencies", ""]
        return "\n".join([*heading, *(new_list_item(draft, target) for target in self.targets)])

    def _attempts(self, draft: Draft, target: str) -> Iterator[Done]:
        last = _last_dependency(draft)
        if last is None:
            for spelled in spellings(draft, target, None):
                yield _start_list(draft, with_condition(f"- {spelled}", self.condition))
            return
        entry, model = last
        # Some lists number every item 1.
        rise = entry.start == entry.container[0] or item_number(model.line) != item_number(
            draft.lines[entry.container[0]]
        )
        for spelled in spellings(draft, target, model):
            line = with_condition(entry_like(model, spelled, is_row=entry.is_row, numbers_rise=rise), self.condition)
            yield Done(draft.splice(entry.end, entry.end, [line]), line)


@dataclass(frozen=True, slots=True)
class Remove:
    """Delete the list items or rows that name only `target`: a declared dependency, or a path that is gone."""

    target: str

    def apply(self, draft: Draft) -> Done:
        paste = ""
        while line := _first_line(draft.contract, self.target, ("depends", *_GONE)):
            entry = draft.entry_at(line)
            if entry is None or entry.holds(draft.contract.list_line):
                raise PasteOnly(_PROSE)
            named = {name for _, name, where in _statements(draft.contract) if entry.holds(where)}
            nested = any(entry.start < other.start < entry.end for other in draft.entries)
            if nested or any(not paths.holds(self.target, name) for name in named):
                raise PasteOnly("its entry says more than this")
            first, last = entry.container
            paste = "\n".join([*draft.lines[first : entry.start], *draft.lines[entry.end : last]])
            shorter = draft.splice(entry.start, entry.end, [])
            if {fact for fact in _facts(shorter.contract) ^ _facts(draft.contract) if fact[1] != self.target}:
                raise PasteOnly("the rest of the file would read differently without it")
            draft = shorter
        return Done(draft, paste or "None.")

    def paste(self, draft: Draft) -> str:
        """The list as it should read."""
        kept = [each for each in draft.contract.declarations if each.target != self.target]
        items = [with_condition(new_list_item(draft, each.target), each.condition) for each in kept]
        return "\n".join(["## Dependencies", "", *(items or ["None."])])


@dataclass(frozen=True, slots=True)
class Repoint:
    """Replace a path that is gone."""

    old: str
    new: str

    def apply(self, draft: Draft) -> Done:
        start, pastes = draft, list[str]()
        while found := self._next(draft):
            index, line = found
            if line == draft.lines[index] or len(pastes) > len(draft.lines):
                raise PasteOnly("the path is not written in one piece")
            draft = draft.splice(index, index + 1, [line])
            pastes.append(line)
        if {fact for fact in _facts(draft.contract) - _facts(start.contract) if not paths.holds(fact[1], self.new)}:
            raise PasteOnly("the new path would not read back")
        return Done(draft, "\n".join(pastes))

    def paste(self, draft: Draft) -> str:
        found = self._next(draft)
        return found[1] if found and found[1] != draft.lines[found[0]] else code_span(self.new)

    def _next(self, draft: Draft) -> tuple[int, str] | None:
        for finding in draft.contract.findings:
            if finding.code in _GONE and finding.target == self.old and finding.line:
                line = draft.lines[finding.line - 1]
                return finding.line - 1, respell(draft, line, finding.provenance.detail, self.old, self.new)
        return None


@dataclass(frozen=True, slots=True)
class Forbid:
    """State a ban so plainly that it is enforced."""

    source: str
    target: str

    def apply(self, draft: Draft) -> Done:
        fact = (f"ban on {self.source}", self.target)
        if fact in _facts(draft.contract):
            return Done(draft, "")
        attempts = (Done(draft.append([line]), line) for line in self._sentences(draft))
        return _first_that_reads_back(draft, attempts, gained=[fact])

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

    def apply(self, draft: Draft) -> Done:
        if draft.contract.owners:
            return Done(draft, "")
        line = self.paste(draft)
        return _first_that_reads_back(draft, [Done(draft.append([line]), line)], gained=[("owner", self.name)])

    def paste(self, draft: Draft) -> str:
        return f"Owner: {escape(self.name)}"


@dataclass(frozen=True, slots=True)
class Create:
    """A new contract that holds a complete dependency list."""

    title: str
    targets: tuple[str, ...]

    def apply(self, draft: Draft) -> Done:
        text = self.paste(draft)
        if draft.saved is not None:
            if draft.text.strip() == text:
                return Done(draft, "")
            raise PasteOnly("the file exists already")
        made = draft.holding(text + "\n")
        if _facts(made.contract) != {("depends", target) for target in self.targets}:
            made = Declare(self.targets).apply(draft.holding(f"# {escape(self.title)}\n")).draft
        return Done(made, made.text.rstrip("\n"))

    def paste(self, draft: Draft) -> str:
        items = [new_list_item(draft, target) for target in self.targets]
        return "\n".join([f"# {escape(self.title)}", "", "## Dependencies", "", *(items or ["None."])])


Edit = Create | Declare | Repoint | Forbid | NameOwner | Remove
"""In the order in which they are made: an entry shows the list's style until it is removed."""


def _statements(contract: Contract) -> Iterator[tuple[str, str, int | None]]:
    """What a contract says or gets wrong: of what sort, about which name, on which line."""
    yield from (("depends", each.target, each.provenance.line) for each in contract.declarations)
    yield from ((f"ban on {ban.source}", ban.target, ban.provenance.line) for ban in contract.bans)
    yield from (("owner", owner.name, owner.provenance.line) for owner in contract.owners)
    yield from (("owns", claim.target, claim.provenance.line) for claim in contract.owns)
    yield from (("mentions", each.target, each.provenance.line) for each in contract.mentions)
    yield from ((each.code, each.target or "", each.line) for each in contract.findings if each.code != "DM002")


def _facts(contract: Contract) -> set[Fact]:
    return {(sort, name) for sort, name, _ in _statements(contract) if sort != "mentions"}


def _first_line(contract: Contract, target: str, sorts: Sequence[str]) -> int | None:
    return next((line for sort, name, line in _statements(contract) if name == target and sort in sorts), None)


def _first_that_reads_back(draft: Draft, attempts: Iterable[Done], gained: Iterable[Fact]) -> Done:
    wanted = _facts(draft.contract).union(gained)
    for attempt in attempts:
        if _facts(attempt.draft.contract) == wanted:
            return attempt
    raise PasteOnly("the new line would not read back as meant")


def _last_dependency(draft: Draft) -> tuple[Entry, Model] | None:
    """The entry after which to add to the dependency list. None if the list has yet to be started."""
    opening = draft.contract.list_line
    if opening is None:
        return None
    listed = sorted(
        (line, name)
        for sort, name, line in _statements(draft.contract)
        if sort in ("depends", "ACC010", "ACC011") and line and line >= opening
    )
    if not listed:
        return None
    first = draft.entry_at(listed[0][0])
    if first is None or first.holds(opening):
        raise PasteOnly("the list is a sentence, and adding to it would rewrite prose")
    siblings = [entry for entry in draft.entries if entry.container == first.container]
    return next(
        (entry, Model(draft.lines[entry.start], name))
        for line, name in reversed(listed)
        for entry in siblings
        if entry.holds(line)
    )


def _start_list(draft: Draft, item: str) -> Done:
    headed = [section for section in sections(draft.text) if _DEPENDENCIES.fullmatch(section.title)]
    if empty := next((section for section in headed if "\n" not in section.text), None):
        followed = any(line.strip() for line in draft.lines[empty.line : empty.line + 1])
        return Done(draft.splice(empty.line, empty.line, ["", item, *[""] * followed]), item)
    if draft.contract.list_line:
        raise PasteOnly("the list says that there are none, and adding to it would rewrite prose")
    # A section of third-party packages may have the plain title already.
    block = ["## Internal dependencies" if headed else "## Dependencies", "", item]
    return Done(draft.append(block), "\n".join(block))
