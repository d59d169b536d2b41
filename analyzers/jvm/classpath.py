"""Which files a file is compiled against, and which of them come first."""

import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from ...core.repository import paths
from ..builds import reachable
from ..interface import Project
from .gradle import gradle_modules
from .layout import BuildModule, is_test, source_set
from .maven import maven_modules

_SHARED_SET = re.compile(r"main$|common|$")
_PURPOSE = re.compile(r"(?:Unit|Host|Device|Instrumented)?Test$|Main$")


class Unit(NamedTuple):
    """Files that are compiled together."""

    module: str
    source_set: str
    test: bool


def read_modules(project: Project) -> list[BuildModule]:
    return [*maven_modules(project), *gradle_modules(project)]


class Classpath:
    def __init__(self, project: Project) -> None:
        self._modules: dict[str, BuildModule] = {}
        for module in project.once(read_modules):
            other = self._modules.get(module.directory, module)
            needs, groups = module.needs | other.needs, module.groups | other.groups
            self._modules[module.directory] = module._replace(needs=needs, groups=groups)
        self.unit = cache(self._unit)
        self.groups = cache(self._groups)
        self._reach = cache(self._dependencies)

    def visible(self, unit: Unit, files: Iterable[str]) -> list[str]:
        """Return those of a package's files that a unit can see.

        A package is the sum of its parts on the class path.
        """
        ranks = {file: rank for file in files if (rank := self._rank(unit, self.unit(file)))}
        declared = [file for file, (tier, _) in ranks.items() if tier != "undeclared"]
        return declared or list(ranks)

    def first(self, unit: Unit, files: Iterable[str]) -> list[str]:
        """Return the files whose declaration of a name a unit sees.

        A name means its first declaration on the class path. Several, if none is known to come first.
        """
        ranks = {file: rank for file in files if (rank := self._rank(unit, self.unit(file)))}
        best = min(ranks.values(), default=None)
        return [file for file, rank in ranks.items() if rank == best]

    def _rank(self, unit: Unit, other: Unit) -> tuple[str, tuple[int, int]] | None:
        if other.test and not unit.test:
            return None
        order = _order(unit, other)
        if (steps := self._reach(unit.module).get(other.module)) is not None:
            return "declared", (steps, order)
        own, theirs = self._modules.get(unit.module), self._modules.get(other.module)
        if own is None or (own.build and (theirs is None or theirs.build == own.build)):
            return "undeclared", (0, order)
        return None

    def _unit(self, path: str) -> Unit:
        directory, name = source_set(path)
        holder = paths.nearest(directory, self._modules)
        if holder is None and not name:
            holder = _above_sources(path)
        return Unit(holder or directory, name, is_test(path))

    def _dependencies(self, directory: str) -> dict[str, int]:
        return reachable([directory], lambda module: self._modules[module].needs if module in self._modules else ())

    def _groups(self, directory: str) -> frozenset[str]:
        modules = (self._modules[reached] for reached in self._reach(directory) if reached in self._modules)
        return frozenset(group for module in modules for group in module.groups)


def _above_sources(path: str) -> str:
    """Return what stands for the module of a file with no manifest and no source set."""
    return next((paths.parent(above) for above in paths.lineage(path) if paths.name(above) == "src"), paths.ROOT)


def _order(unit: Unit, other: Unit) -> int:
    """Rank a file: a set's own come first, then its platform's (`jvmMain` for `jvmTest`), the shared ones, and any
    other set's.
    """
    if (other.module, other.source_set, other.test) == unit:
        return 0
    if other.test:
        return 4
    if _PURPOSE.sub("", other.source_set) == _PURPOSE.sub("", unit.source_set):
        return 1
    return 2 if _SHARED_SET.match(other.source_set) else 3
