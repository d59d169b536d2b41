"""What a task runner provides, and what one of its command lines says."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...documents.shell import Word
from .targets import Answer, Targets, TaskFiles

TARGET_NAME = re.compile(r"[\w@][\w@:./+-]*(?<![:.])")


class CommandUse(NamedTuple):
    """Where the name of a target, script or package in a command is looked up."""

    program: str
    runner: "TaskRunner"
    is_package: bool = False
    directories: tuple[str, ...] = ()
    """Where the command may run, the likeliest first. There are none if it runs somewhere unknown."""
    is_pinned: bool = False
    """Whether the command itself says where it runs, as with `cd` or `-C`."""
    file: str = ""
    """The task file that an option names, as seen from those directories."""
    packages: tuple[str, ...] = ()
    """The names, paths or globs that choose the workspace's packages to run a script in."""
    earlier: tuple[str, ...] = ()
    """The words before it that decide whether it is a recipe of just, or an argument of one."""
    may_be_program: bool = False
    """Whether the same words could run a dependency's program, as `pnpm vitest` does."""
    shared_mark: str = ""
    """A mark that lets any package of the workspace run a script that has it in its name."""
    may_be_prose: bool = False
    """Whether it stands among plain words in a block that is not marked as shell."""
    context: tuple[frozenset[str], ...] = ()
    """Lower-case words that may name the sub-project that is meant: of its passage, its labels and earlier `cd`s."""

    def with_file(self, files: Sequence[Word]) -> "CommandUse":
        """Return the use with the last of the task files that options name."""
        return self._replace(file=files[-1].text) if files else self

    def is_shared(self, name: str) -> bool:
        return bool(self.shared_mark) and self.shared_mark in name


class Invocation(NamedTuple):
    """The names on a runner's command line."""

    named: Sequence[tuple[Word, CommandUse]] = ()
    directories: Sequence[Word] = ()
    """The directories that its options move to, one after another."""


class PackageSet:
    """The packages of a repository that a runner's options can name."""

    def __init__(self, packages: Targets) -> None:
        self.packages = packages

    def find(self, name: str, use: CommandUse) -> Answer | None:
        """Return where the package is defined that a command means by a name."""
        return self.packages.find(name)

    def chosen_by(self, selector: str, use: CommandUse) -> list[str]:
        """Return the manifests that a name, a glob or a path chooses to run a script in. By default none does."""
        return []


@dataclass(frozen=True, eq=False)
class TaskRunner:
    """A family of programs that read one kind of task file. A language's is the `RUNNER` of its `tasks` module."""

    noun: str
    """What its task files define."""
    title: str
    """What such a file is called in a message."""
    names: Sequence[str]
    """The names of its task files, in the order in which it looks for them."""
    read_line: Callable[[Sequence[Word], CommandUse], Invocation]
    """Reads the words after the program. A use may come back with another runner of the same language."""
    read_file: Callable[[TaskFiles, str, str], Targets] = lambda _files, path, _directory: Targets(path)
    """Reads a file, for a command that runs in a directory."""
    read_packages: Callable[[TaskFiles], PackageSet] | None = None
    script_folders: Sequence[str] = ()
    """The folders of scripts that it reads even where there is no task file."""
    looks_upward: bool = True
    runs_in_package: bool = False
    """Whether a command that names a package reads its arguments from that package's directory."""
