"""Which task files a command would read. Each is read once, and only when a command needs it."""

from collections.abc import Iterator, Sequence
from itertools import dropwhile

from ...documents.shell import Word
from ...repository import paths
from ..model import Code
from . import just, make, mise, taskfile
from .runner import TARGET_NAME, CommandUse, Invocation, PackageSet, TaskRunner
from .targets import Answer, Targets, TaskFiles

OWN_RUNNERS = {
    "just": just.RUNNER,
    "task": taskfile.RUNNER,
    "make": make.RUNNER,
    "gmake": make.RUNNER,
    "mise": mise.RUNNER,
}
"""The runners that belong to no language, by program."""
_RUNS_NOTHING = ("--help", "--list")
"""The options after which no runner looks a name up."""


def runner_of(code: Code, program: str) -> TaskRunner | None:
    own = (language.name for language in code.languages.values() if program in language.task_programs)
    return OWN_RUNNERS.get(program) or next(map(code.reader.task_runner, own), None)


def read_invocation(code: Code, words: Sequence[Word]) -> Invocation:
    """Return the targets, scripts and packages that a command line names."""
    if not (runner := runner_of(code, words[0].text)):
        return Invocation()
    named, directories = runner.read_line(words[1:], CommandUse(words[0].text, runner))
    unread = list(dropwhile(lambda word: word.text not in _RUNS_NOTHING, words))
    named = [(word, use) for word, use in named if word not in unread and TARGET_NAME.fullmatch(word.text)]
    return Invocation(named, directories)


class Catalogue:
    def __init__(self, files: TaskFiles) -> None:
        self.files = files
        self._read: dict[tuple[TaskRunner, str, str], Targets] = {}
        self._all: dict[TaskRunner, list[Targets]] = {}
        self._packages: dict[TaskRunner, PackageSet] = {}

    def chosen_by(self, selector: str, use: CommandUse) -> list[str]:
        """Return the manifests of the packages that a name, a glob or a path chooses."""
        packages = self._packages_of(use.runner)
        return packages.chosen_by(selector, use) if packages else []

    def find_package(self, name: str, use: CommandUse) -> Answer | None:
        packages = self._packages_of(use.runner)
        return packages.find(name, use) if packages else None

    def read_by(self, use: CommandUse) -> list[Targets]:
        """Return what the command would look its name up in, from each place where it may run."""
        if use.is_package:
            packages = self._packages_of(use.runner)
            return [packages.packages] if packages and use.directories else []
        if use.packages:
            chosen = (path for name in use.packages for path in self.chosen_by(name, use))
            return [self._targets(use.runner, path) for path in dict.fromkeys(chosen)] if use.directories else []
        return list(dict.fromkeys(found for directory in use.directories for found in self._from(use, directory)))

    def places_of(self, use: CommandUse) -> tuple[str, ...]:
        """Return every path at which the command would find a task file, the nearest first."""
        looks_upward, names = use.runner.looks_upward, (use.file,) if use.file else use.runner.names
        folders = (above for at in use.directories for above in (paths.lineage(at) if looks_upward else (at,)))
        return tuple(dict.fromkeys(paths.join(folder, name) for folder in folders for name in names))

    def all_of(self, runner: TaskRunner) -> list[Targets]:
        if runner not in self._all:
            files = sorted(path for name in runner.names for path in self.files.tree.named(name))
            self._all[runner] = [self._targets(runner, path) for path in files]
        return self._all[runner]

    def _packages_of(self, runner: TaskRunner) -> PackageSet | None:
        if runner not in self._packages and runner.read_packages and self.files.tree.named(runner.names[0]):
            self._packages[runner] = runner.read_packages(self.files)
        return self._packages.get(runner)

    def _from(self, use: CommandUse, directory: str) -> Iterator[Targets]:
        if use.file:
            place = paths.join(directory, use.file)
            if path := self.files.first_in(directory, (use.file,)) or self.files.first_in(place, use.runner.names):
                yield self._targets(use.runner, path, directory)
            return
        for above in paths.lineage(directory) if use.runner.looks_upward else (directory,):
            folders = (paths.child(above, name) for name in use.runner.script_folders)
            scripts = next(filter(self.files.tree.directories.__contains__, folders), None)
            if path := self.files.first_in(above, use.runner.names) or scripts:
                yield (targets := self._targets(use.runner, path, above))
                if not targets.falls_back:
                    return

    def _targets(self, runner: TaskRunner, path: str, directory: str = "") -> Targets:
        key = runner, path, directory or paths.parent(path)
        if key not in self._read:
            self._read[key] = runner.read_file(self.files, path, key[2])
        return self._read[key]
