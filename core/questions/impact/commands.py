"""The commands that run some tests, joined from the calls that the analyzers give."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ...code.runs import CallFinder, NoCall, RunCall, as_argument
from ...repository import paths
from ...repository.credentials import holds_credential
from ...snapshot import Snapshot
from ...text import one_line

LONGEST_COMMAND = 8000
"""The most bytes in a command. Windows refuses over 8,191, and Linux 128 KB where a script hands it to `sh -c`."""
_MOST_NAMED = 50
"""The most test files that are named one by one, where they are most of their suite."""


class RunCommand(NamedTuple):
    directory: str
    command: str

    @property
    def from_root(self) -> str:
        """The command as it is typed at the repository's root, leaving the shell there."""
        return (
            self.command
            if self.directory == paths.ROOT
            else f"(cd {shlex.quote(as_argument(self.directory))} && {self.command})"
        )


class WithoutCommand(NamedTuple):
    """A test that no command runs."""

    path: str
    reason: str


class RunPlan(NamedTuple):
    """How some tests are run. Each of them is run by a command, or is among those without one."""

    commands: list[RunCommand]
    remarks: list[str]
    """Sentences about the suites that are run whole, and the configs that may leave a test out."""
    without_command: list[WithoutCommand]


class _Start(NamedTuple):
    """The part of a command that comes before what selects the tests."""

    directory: str
    environment: tuple[str, ...]
    words: tuple[str, ...]

    def command(self, arguments: Sequence[str] = ()) -> RunCommand:
        *words, last = self.words
        words += [last + ",".join(arguments)] if last.endswith("=") else [last, *arguments]
        pairs = (assignment.partition("=") for assignment in self.environment)
        assignments = [f"{name}={shlex.quote(value)}" for name, _, value in pairs]
        return RunCommand(self.directory, " ".join([*assignments, shlex.join(words)]))


_FINDERS: WeakKeyDictionary[Snapshot, CallFinder] = WeakKeyDictionary()


def call_finder(snapshot: Snapshot) -> CallFinder:
    """Return what tells how each file of a snapshot is run. Its answers are kept for as long as the snapshot."""
    if snapshot not in _FINDERS:
        _FINDERS[snapshot] = cache(snapshot.code.reader.call_finder(snapshot.source))
    return _FINDERS[snapshot]


def holds_tests(snapshot: Snapshot, path: str) -> bool:
    """Tell whether a file has tests of its own. A helper or a fixture has none, and a module of the product may."""
    file = snapshot.code.files.get(path)
    return bool(file and file.language) and call_finder(snapshot)(path) is not None


def plan_runs(snapshot: Snapshot, tests: Iterable[str]) -> RunPlan:
    """Return the commands for some tests, in the order of the first test that each runs."""
    find, is_secret = call_finder(snapshot), cache(holds_credential)
    calls: list[RunCall] = []
    without: list[WithoutCommand] = []
    for test in tests:
        match find(test):
            case NoCall(reason):
                without.append(WithoutCommand(test, reason))
            case RunCall() as call:
                own = " ".join((*call.environment, *call.words, *call.suite))
                written = " ".join((call.directory, own, *call.arguments))
                if private := next(filter(snapshot.privacy.reason, call.quotes), ""):
                    without.append(WithoutCommand(test, f"its command would quote {private}, which is private"))
                elif call.quotes and is_secret(own):
                    without.append(WithoutCommand(test, "its command would show a credential"))
                elif one_line(written) != written:
                    without.append(WithoutCommand(test, "its command has a character that cannot be shown"))
                else:
                    calls.append(call)
            case None:
                pass
    whole = _whole_suites(snapshot, calls)
    selections: dict[_Start, dict[tuple[str, ...], bool]] = defaultdict(dict)
    for call in calls:
        if (suite := _suite_of(call)) in whole:
            selections[suite][()] = True
        else:
            selections[_Start(call.directory, call.environment, call.words)][call.arguments] = bool(call.suite)
    commands = [command for start, chosen in selections.items() for command in _joined(start, chosen)]
    unread = dict.fromkeys(call.unread for call in calls if call.unread)
    doubts = (f"driftmap cannot tell from {config} whether each of these tests is run." for config in unread)
    return RunPlan(commands, [*whole.values(), *doubts], without)


def _suite_of(call: RunCall) -> _Start:
    return _Start(call.directory, call.environment, call.suite)


def _whole_suites(snapshot: Snapshot, calls: Iterable[RunCall]) -> dict[_Start, str]:
    """Return the suites of which some calls run many files, and more than half, each with a sentence that says so."""
    find, whole = call_finder(snapshot), dict[_Start, str]()
    for suite, affected in Counter(_suite_of(call) for call in calls if call.suite).items():
        if affected > _MOST_NAMED:
            others = map(find, snapshot.tree.files_under(suite.directory))
            size = max(affected, sum(isinstance(call, RunCall) and _suite_of(call) == suite for call in others))
            if 2 * affected > size:
                share, line = "All" if affected == size else f"{affected:,} of the", suite.command().from_root
                whole[suite] = f"{share} {size:,} test files of `{line}` are affected, so it is run whole."
    return whole


def _joined(start: _Start, in_suite: Mapping[tuple[str, ...], bool]) -> Iterator[RunCommand]:
    """Yield as few commands as a shell takes, given each selection and whether it is part of a suite."""
    selections = list(in_suite)
    if () in in_suite:
        # Words that select nothing run the whole of their suite already.
        yield start.command()
        selections = [selection for selection in selections if selection and not in_suite[selection]]
    room = LONGEST_COMMAND - _size(start.command().from_root)
    arguments: list[str] = []
    used = 0
    for selection in selections:
        size = _size(shlex.join(selection)) + 1
        if arguments and used + size > room:
            yield start.command(arguments)
            arguments, used = [], 0
        arguments += selection
        used += size
    if arguments:
        yield start.command(arguments)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
