"""The repository's modules, found by name as the interpreter's path finder finds them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from ...core import paths
from ..interface import Project
from .extract import EXTENDS_PATH

# Weakest first: a package beats a module, and code beats its stub.
_ENDINGS = (".pyi", "/__init__.pyi", ".pyx", ".py", "/__init__.py")


class Found(NamedTuple):
    path: str
    """A file, a namespace package's directory, or empty if there is no such module."""
    anchored: bool = False
    """Whether the search met a regular package or module, which no installed namesake can add to."""


class Modules:
    def __init__(self, project: Project) -> None:
        files = [file for file in project.tree.sorted_files if file.endswith((".py", ".pyi", ".pyx"))]
        self.files = {file.removesuffix(ending): file for ending in _ENDINGS for file in files if file.endswith(ending)}
        """By path without an ending."""
        self.directories = {above for folder in set(map(paths.parent, files)) for above in paths.lineage(folder)}
        self.packages = {paths.parent(file) for file in files if paths.name(file) in ("__init__.py", "__init__.pyi")}
        if paths.ROOT in self.packages:
            self.files[paths.ROOT] = self.files["__init__"]
        self._shared = {file for file, extract in project.extracts.items() if EXTENDS_PATH in extract.declares}
        self._entries: dict[str, list[str]] = defaultdict(list)
        for path in sorted((self.files.keys() | self.directories) - {paths.ROOT}):
            self._entries[paths.parent(path)].append(path)

    def entries(self, directory: str) -> list[str]:
        """Its modules and packages, as paths without an ending."""
        return self._entries.get(directory, [])

    def find(self, directories: Sequence[str], parts: Sequence[str]) -> Found:
        """The module that a dotted name means on this search path."""
        path, anchored = "", False
        for part in parts:
            places = [paths.child(directory, part) for directory in directories]
            directories = [place for place in places if place in self.directories]
            regular = next((place for place in places if place in self.files), None)
            if regular is None:
                if not directories:
                    return Found("", anchored)
                path = directories[0]
                continue
            path = self.files[regular]
            if path not in self._shared:
                anchored = True
                directories = [regular] if regular in self.packages else []
        return Found(path, anchored)

    def inside(self, directory: str, parts: Sequence[str]) -> str:
        """The module at `parts` below a package's directory, or the package itself."""
        if parts:
            return self.find([directory], parts).path
        if directory in self.packages:
            return self.files[directory]
        return directory if directory in self.directories else ""
