"""The repository's modules, found by name as the interpreter's path finder finds them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ...core.repository import paths
from ..interface import Project
from .extract import EXTENDS_PATH

_NATIVE = (".pyx", ".so", ".pyd")

Mounts = tuple[tuple[str, str], ...]
"""Packages whose directory has another name or place: a dotted name and a directory, longest name first."""


class Module(NamedTuple):
    path: str = ""
    """A file, a namespace package's directory, or empty if there is no such module."""
    portions: Sequence[str] = ()
    """The directories that hold its submodules."""
    is_file: bool = False
    anchored: bool = False
    """Whether the search met a regular package or module, which no installed namesake can add to."""


class Modules:
    def __init__(self, project: Project) -> None:
        native = [file for file in project.tree.ending_in(*_NATIVE) if file.endswith(_NATIVE)]
        files = [*project.extracts, *(file for file in native if file.endswith(".pyx"))]
        self.files = {paths.child(paths.parent(file), paths.name(file).partition(".")[0]): file for file in native}
        """By path without an ending. A package beats a module, code beats its stub, and a stub beats a binary."""
        for ending in (".pyi", "/__init__.pyi", ".pyx", ".py", "/__init__.py"):
            self.files |= {file[: -len(ending)]: file for file in files if file.endswith(ending)}
        if "__init__" in self.files:
            self.files[paths.ROOT] = self.files["__init__"]
        self.packages = {paths.parent(stem) for stem in self.files if f"/{stem}".endswith("/__init__")}
        self.directories = {above for folder in set(map(paths.parent, files)) for above in paths.lineage(folder)}
        self._shared = {file for file, extract in project.extracts.items() if EXTENDS_PATH in extract.declares}
        self._entries: dict[str, list[str]] = defaultdict(list)
        self._names: set[str] = set()
        for path in sorted((self.files.keys() | self.directories) - {paths.ROOT}):
            directory, _, name = path.rpartition("/")
            self._entries[directory or paths.ROOT].append(path)
            self._names.add(name)

    def entries(self, directory: str) -> list[str]:
        """Return a directory's modules and packages, as paths without an ending."""
        return self._entries.get(directory, [])

    def find(self, roots: Sequence[str], parts: Sequence[str], mounts: Mounts = ()) -> Module:
        """Return the module that a dotted name means on this search path."""
        for name, directory in mounts:
            depth = name.count(".") + 1
            if ".".join(parts[:depth]) == name:
                return self.below(self.package(directory), parts[depth:])
        return self.below(Module("", roots), parts)

    def package(self, directory: str) -> Module:
        if directory in self.packages:
            return Module(self.files[directory], (directory,), True, True)
        return Module(directory if directory in self.directories else "", (directory,), False, True)

    def below(self, module: Module, parts: Iterable[str]) -> Module:
        for part in parts:
            module = self.submodule(module, part)
        return module

    def child(self, parent: Module, name: str) -> str:
        """Return a submodule's path, or nothing. Most imported names are no submodule, and this says so quickly."""
        return self.submodule(parent, name).path if name in self._names else ""

    def submodule(self, parent: Module, name: str) -> Module:
        portions: list[str] = []
        shared = ""
        for directory in parent.portions:
            place = paths.child(directory, name)
            file = self.files.get(place)
            if file in self._shared:
                shared = shared or self.files[place]
            elif file and not shared:
                return Module(file, (place,) if place in self.packages else (), True, True)
            if place in self.directories:
                portions.append(place)
        return Module(shared or (portions[0] if portions else ""), portions, bool(shared), parent.anchored)
