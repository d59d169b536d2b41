"""What is known of each runner of JavaScript tests."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ....core.code.runs import as_argument
from ....core.code.tasks.options import Options
from ....core.repository import paths
from ...interface import LinkedProject
from .selection import Selection


class RunnerLine(NamedTuple):
    """A runner's command line, and where it runs."""

    project: LinkedProject
    directory: str
    options: Options

    def values(self, *names: str) -> list[str]:
        return [word.text for word in self.options.values(names)]

    @property
    def operands(self) -> list[str]:
        return [word.text for word in self.options.operands]

    def config(self, names: Sequence[str], directories: Iterable[str] = ()) -> str | None:
        """Return the config that the line names, or else the first of some names in its directory or in others."""
        files = self.project.tree.files
        for named in self.values("-c", "--config")[-1:]:
            place = paths.join(self.directory, named)
            return next((path for name in names if (path := paths.child(place, name)) in files), place)
        places = (paths.child(directory, name) for directory in (self.directory, *directories) for name in names)
        return next(filter(files.__contains__, places), None)


class Reach(NamedTuple):
    """Which files a runner's command line runs."""

    selections: Sequence[Selection]
    config: str | None = None
    is_fixed: bool = False
    """Whether naming a file would not narrow the run, or could run what the project leaves out."""
    loaded: Sequence[str] = ()
    """The files that it loads before the tests, which are no tests even where its patterns take them."""


@dataclass(frozen=True, eq=False)
class JsRunner:
    command: tuple[str, ...]
    """Its program, with the subcommand or flag that makes it run tests."""
    modules: tuple[str, ...]
    """What a test imports to be written for it. The first is the package that a manifest lists."""
    configs: Mapping[str, str]
    """The files that show it to be set up, each with a pattern for what the file must hold."""
    reach: Callable[[RunnerLine], Reach]
    valued: str = ""
    """Its options whose value may look like a path."""
    switches: str = ""
    """Its common options that take no value."""
    dropped: str = ""
    """The options that make a run wait, write, or skip files. A command that selects files goes without them."""
    once: tuple[str, ...] = ()
    """The words that keep it from watching, if any is needed. The first is added where the line has none."""
    exact: tuple[str, ...] = ()
    """The flags that make it take its operands for paths."""
    argument: Callable[[str], str | None] = as_argument
    """Escapes a path. It gives None for one that the runner cannot be given, and that its program runs alone."""
    strict: tuple[str, ...] = ()
    """The flags that make a run of no test fail, whatever the config says."""
    has_globals: bool = True
    """Whether a test that imports nothing may be written for it."""


def config_names(*stems: str) -> tuple[str, ...]:
    return tuple(f"{stem}.{ending}" for stem in stems for ending in ("ts", "mts", "cts", "js", "mjs", "cjs", "json"))
