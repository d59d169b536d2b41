"""The files and definitions of a change, riskiest first, with what a reviewer must check beside each."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from math import log2
from typing import Literal, NamedTuple, TypeVar, get_args

from ...code.uses.changes import ChangedDefinition
from ...code.uses.model import Defined, Use
from ...code.uses.walk import UseStep
from ...findings.check import Finding
from ...graph.main_parts import main_parts
from ...provenance import Provenance
from ...repository import paths
from ...repository.origin import is_lockfile
from ...snapshot import Snapshot
from ...text import count
from ..diff.comparison import Comparison
from ..impact.answer import ImpactAnswer, ImpactRequest, ask_impact
from ..touches import TouchesRequest, ask_touches, describe_caller
from .files import FileDiff, file_diffs
from .lines import LineAtStake, lines_at_stake

__all__ = [
    "ChangesAnswer",
    "ChangesRequest",
    "DefinitionToReview",
    "FileToReview",
    "LeftCaller",
    "LineAtStake",
    "ask_changes",
]

FileKind = Literal["product", "other source", "no source", "test", "not written here"]
"""The riskiest is first."""

_Item = TypeVar("_Item")


@dataclass(frozen=True)
class ChangesRequest:
    comparison: Comparison
    """An earlier state compared with the snapshot."""
    files_only: bool = False
    """Whether to give only the files and their diffs, which takes no parse and no search."""


class LeftCaller(NamedTuple):
    """Code that is written as it was, though what it uses has another signature or is gone."""

    place: Provenance
    within: Defined | None
    said: str
    is_by_name: bool = False


class DefinitionToReview(NamedTuple):
    changed: ChangedDefinition
    not_updated: Sequence[LeftCaller]
    users: frozenset[str]
    """The other files that use it, tests aside."""
    tests: Sequence[str]
    """The tests with a chain of uses to it, nearest first."""

    @property
    def known_callers_left(self) -> int:
        return sum(not caller.is_by_name for caller in self.not_updated)


class FileToReview(NamedTuple):
    diff: FileDiff
    kind: FileKind
    definitions: Sequence[DefinitionToReview]
    """The riskiest first. Those of a file that came or went whole are left out, unless a caller is left."""
    users: int
    """How many other files use what changed in it or, where no definition did, import it. Tests do not count."""
    findings: Sequence[Finding]
    """The new errors and warnings in it."""
    lines: Sequence[LineAtStake]

    @property
    def place(self) -> Provenance | None:
        return None if self.diff.change == "removed" else Provenance("discovered", self.diff.path)

    @property
    def faults(self) -> list[str]:
        """What is known to need a look."""
        numbers = {
            ("new finding", "new findings"): len(self.findings),
            ("caller not updated", "callers not updated"): sum(one.known_callers_left for one in self.definitions),
            ("contract line broken", "contract lines broken"): sum(bool(line.fault) for line in self.lines),
        }
        return [count(number, *words) for words, number in numbers.items() if number]

    @property
    def risk(self) -> tuple[bool, int, float]:
        """Known faults count most, then the kind of file, then how much changed times how widely that is used."""
        standing = -get_args(FileKind).index(self.kind)
        reshaped = any(one.changed.has_new_signature or one.changed.change == "removed" for one in self.definitions)
        size = log2(2 + self.diff.added + self.diff.removed)
        return bool(self.faults), standing, size * log2(2 + self.users) * (2 if reshaped else 1)


@dataclass(frozen=True, eq=False)
class ChangesAnswer:
    _snapshot: Snapshot = field(repr=False)
    files: Sequence[FileToReview]
    """The riskiest first."""
    lines: Sequence[LineAtStake]
    findings: Sequence[Finding]
    """The new errors and warnings."""
    impact: ImpactAnswer | None
    """None in an answer that has the files only."""
    _tests: dict[str, list[str]] = field(default_factory=dict[str, list[str]], repr=False)

    @property
    def added(self) -> int:
        return sum(file.diff.added for file in self.files)

    @property
    def removed(self) -> int:
        return sum(file.diff.removed for file in self.files)

    @property
    def not_updated(self) -> list[LeftCaller]:
        return [caller for file in self.files for one in file.definitions for caller in one.not_updated]

    def tests_of(self, file: FileToReview) -> list[str]:
        """Return the tests that reach one file, those that use its changed definitions first. This is a search."""
        path = file.diff.path
        if self.impact is None:
            return []
        if path not in self._tests:
            has_impact = path in self._snapshot.tree and path not in self.impact.request.same_code
            chosen = ask_impact(self._snapshot, ImpactRequest([path])).tests if has_impact else ()
            using = (test for one in file.definitions for test in one.tests)
            self._tests[path] = list(dict.fromkeys((*using, *(one.path for one in chosen if one.tier != "fallback"))))
        return self._tests[path]


def ask_changes(snapshot: Snapshot, request: ChangesRequest) -> ChangesAnswer:
    comparison = request.comparison
    before, after = comparison.before, snapshot
    findings = [finding for finding in comparison.new if finding.severity != "info"]
    if request.files_only:
        plain = (
            FileToReview(diff, _kind_of(before if diff.change == "removed" else after, diff.path), (), 0, (), ())
            for diff in file_diffs(comparison)
        )
        return ChangesAnswer(after, sorted(plain, key=lambda one: one.risk, reverse=True), (), findings, None)
    touches = ask_touches(after, TouchesRequest(comparison.files, before))
    lines = lines_at_stake(comparison)
    left = _callers_left(comparison)
    direct = _grouped(touches.impact.direct.uses, lambda use: use.target)
    tested = _grouped((step for step in touches.impact.walk.steps if step.use.is_test), _start_of)
    known = {one.defined.id: one for one in touches.definitions}
    # A definition in a file that moved seems new, though it is only its signature that is.
    known |= {use.target: ChangedDefinition(use.of, "changed", True) for use in comparison.not_updated}
    by_file = _grouped(known.values(), lambda one: one.defined.path)

    def definition(changed: ChangedDefinition) -> DefinitionToReview:
        id = changed.defined.id
        users = frozenset(use.path for use in direct.get(id, ()) if _counts(use)) - {changed.defined.path}
        tests = list(dict.fromkeys(step.use.path for step in tested.get(id, ())))
        return DefinitionToReview(changed, left.get(id, ()), users, tests)

    def file(diff: FileDiff) -> FileToReview:
        side = before if diff.change == "removed" else after
        changed = [] if diff.is_private else [one for path in {*diff[:2]} for one in by_file.get(path, ())]
        definitions = [definition(one) for one in changed if diff.change == "changed" or one.defined.id in left]
        definitions.sort(key=_definition_rank)
        imports = () if diff.path in touches.same_code else side.code.imports_into(diff.path)
        importers = {one.source for one in imports if not one.test}
        users = {user for one in definitions for user in one.users} if definitions else importers
        return FileToReview(
            diff,
            _kind_of(side, diff.path),
            definitions,
            len(users),
            [one for one in findings if diff.path in (one.path, *(place.source for place in one.offenders))],
            [line for line in lines if diff.path in line.files],
        )

    files = sorted(map(file, file_diffs(comparison)), key=lambda one: one.risk, reverse=True)
    return ChangesAnswer(after, files, lines, findings, touches.impact)


def _kind_of(snapshot: Snapshot, path: str) -> FileKind:
    if snapshot.code.is_test(path):
        return "test"
    if is_lockfile(path) or not snapshot.declared.origins.is_written(path):
        return "not written here"
    if path not in snapshot.code.files:
        return "no source"
    return "product" if main_parts(snapshot.graph, paths.ROOT).part_of(path) else "other source"


def _callers_left(comparison: Comparison) -> Mapping[str, Sequence[LeftCaller]]:
    """Return the callers that were not updated, by the id of the definition that they use."""
    left: dict[str, list[LeftCaller]] = defaultdict(list)
    for use in comparison.not_updated:
        left[use.target].append(LeftCaller(use.provenance, use.within, describe_caller(use), use.is_by_name))
    for gone in comparison.definitions or ():
        left[gone.before.id] += _still_naming(comparison, gone.before, gone.uses or (), gone.still_used_in)
    return {id: callers for id, callers in left.items() if callers}


def _still_naming(
    comparison: Comparison, gone: Defined, uses: Sequence[Use], files: Sequence[str]
) -> Iterator[LeftCaller]:
    """Yield the uses that a removed definition still has. Their lines are known only in unchanged files."""
    said = f"names {gone.name}, which is gone"
    for path in files:
        if path in comparison.files:
            yield LeftCaller(Provenance("inferred", path), None, said, is_by_name=True)
        else:
            yield from (
                LeftCaller(use.provenance, use.within, said) for use in uses if use.path == path and use.resolved
            )


def _definition_rank(one: DefinitionToReview) -> tuple[int, bool, int, int]:
    changed, order = one.changed, ("changed", "removed", "added")
    return -one.known_callers_left, not changed.has_new_signature, order.index(changed.change), -len(one.users)


def _counts(use: Use) -> bool:
    return not use.is_test and not use.is_by_name


def _start_of(step: UseStep) -> str:
    """Return the id of the changed definition at which a chain of uses starts."""
    while step.previous:
        step = step.previous
    return step.use.target


def _grouped(items: Iterable[_Item], key: Callable[[_Item], str]) -> dict[str, list[_Item]]:
    groups: dict[str, list[_Item]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups
