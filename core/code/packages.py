"""Finding the imports of a third-party package or a standard module, by the name that a rule gives it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from .model import Code, ImportStatement

_SEPARATOR = re.compile(r"::|[./\\]")
_VERSION = re.compile(r"v\d+")

_Steps = tuple[str, ...]


class PackageIndex:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._imported: dict[str, bool] = {}

    def is_third_party(self, name: str) -> bool:
        """Tell whether the code imports a package of this name, or the one that has a module of this name."""
        return any(_overlap(name, package) or _is_short_for(name, package) for package in self._packages_like(name))

    def is_imported(self, name: str) -> bool:
        if name not in self._imported:
            self._imported[name] = self.is_third_party(name) or any(self.imports_of(name, lambda _: True))
        return self._imported[name]

    def imports_of(self, name: str, is_wanted: Callable[[str], bool]) -> Iterator[tuple[str, ImportStatement]]:
        """Yield the imports of a package, each with its file, in the files that are wanted."""
        packages = (package for package in self._packages_like(name) if _names_package(name, package))
        by_package = set[str]().union(*map(self._importers_by_package.__getitem__, packages))
        start = _steps(name)[:1]
        groups = self._specs_by_start.values() if "*" in name else [self._specs_by_start.get(start, [])]
        by_spec = {spec: files for specs in groups for spec, files in specs if _overlap(name, spec)}
        for file in filter(is_wanted, sorted(by_package.union(*by_spec.values()))):
            for statement in self._code.reader.statements_of(file, None if file in by_package else by_spec):
                if (statement.package or not statement.targets) and names_import(name, statement):
                    yield file, statement

    def _packages_like(self, name: str) -> Iterable[str]:
        """Return the packages that a name may mean, since it starts with one of their steps."""
        return self._importers_by_package if "*" in name else self._packages_by_step.get(_steps(name)[:1], ())

    @cached_property
    def _packages_by_step(self) -> dict[_Steps, set[str]]:
        by_step: dict[_Steps, set[str]] = {}
        for package in self._importers_by_package:
            for step in _steps(package):
                by_step.setdefault((step,), set()).add(package)
        return by_step

    @cached_property
    def _specs_by_start(self) -> dict[_Steps, list[tuple[str, Sequence[str]]]]:
        """The imports that are not relative, each with the files that write it, by their first step."""
        by_start: dict[_Steps, list[tuple[str, Sequence[str]]]] = {}
        for spec, files in self._code.reader.importers_by_spec().items():
            if spec[:1] != ".":
                by_start.setdefault(_steps(spec)[:1], []).append((spec, files))
        return by_start

    @cached_property
    def _importers_by_package(self) -> dict[str, list[str]]:
        importers: dict[str, list[str]] = {}
        for imported in self._code.third_party:
            importers.setdefault(imported.package, []).append(imported.source)
        return importers


def names_import(name: str, statement: ImportStatement) -> bool:
    """Tell whether a name covers an import.

    It covers all the modules under it, so `os` covers `os.path`, and `os.path` covers `from os import path`.
    """
    if statement.package and _names_package(name, statement.package):
        return True
    wanted, module = _steps(name), _steps(statement.spec)
    return any(_starts_with(path, wanted) for path in (module, *((*module, *_steps(one)) for one in statement.names)))


def _names_package(name: str, package: str) -> bool:
    return _starts_with(_steps(package), _steps(name)) or _is_short_for(name, package)


def _is_short_for(name: str, package: str) -> bool:
    """Tell whether a name is the last part of a package's address, as `pgx` is of `github.com/jackc/pgx/v5`."""
    if "/" not in package or "." not in package.partition("/")[0]:
        return False
    wanted = _steps(name)
    return tuple(step for step in _steps(package) if not _VERSION.fullmatch(step))[-len(wanted) :] == wanted


def _overlap(name: str, module: str) -> bool:
    wanted, steps = _steps(name), _steps(module)
    return _starts_with(steps, wanted[: len(steps)])


def _starts_with(steps: _Steps, wanted: _Steps) -> bool:
    pairs = zip(steps, wanted, strict=False)
    return 0 < len(wanted) <= len(steps) and all(a == b or ("*" in b and fnmatchcase(a, b)) for a, b in pairs)


@lru_cache(maxsize=1 << 15)
def _steps(name: str) -> _Steps:
    """Split a name into folded parts. Registries ignore letter case, and most take `-` and `_` for the same."""
    plain = name.lower().replace("-", "_").removeprefix("node:").strip('@<>"')
    return () if plain.startswith(".") else tuple(filter(None, _SEPARATOR.split(plain)))
