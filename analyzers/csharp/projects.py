"""MSBuild projects: which one a file belongs to, and which files that one is compiled against."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ...core.repository import paths
from ..builds import load_xml, reachable
from ..interface import Project

_TEST = re.compile(r"(?:^|[/.])(?:[Tt]ests?|\w*[a-z0-9]Tests|Specs)(?:\.[^/]*)?/")
_SHARED = ("Directory.Build.props", "Directory.Build.targets")


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


class Assembly(NamedTuple):
    manifest: str
    name: str
    references: list[str]
    """Paths of project files, with any property that could not be read left in."""
    libraries: list[str]
    linked: list[str]
    """Files and directories that it compiles besides its own."""


class CsProjects:
    def __init__(self, project: Project) -> None:
        self._files = project.tree.files
        xml = cache(partial(load_xml, project))
        manifests = [path for path in project.tree.sorted_files if paths.extension(path) == ".csproj"]
        self.assemblies = {path: self._read(path, xml) for path in manifests}
        self._by_directory: dict[str, list[str]] = defaultdict(list)
        self._by_name: dict[str, set[str]] = defaultdict(set)
        for path, assembly in self.assemblies.items():
            self._by_directory[paths.parent(path)].append(path)
            for name in (path, paths.name(path), assembly.name):
                self._by_name[name.lower()].add(path)
        self.home = cache(self._home)
        self._reached = cache(self._reach)
        self.libraries = cache(self._libraries)

    def sees(self, home: str, file: str) -> bool:
        """Tell whether one project sees a file.

        With no project file on either side, as under Unity, nothing says that it does not.
        """
        theirs = self.home(paths.parent(file))
        if not home or not theirs:
            return True
        homes, linked = self._reached(home)
        return theirs in homes or (bool(linked) and not linked.isdisjoint(paths.lineage(file)))

    def _home(self, directory: str) -> str:
        """Return the nearest directory with a project file; empty if there is none."""
        return paths.nearest(directory, self._by_directory) or ""

    def _closure(self, home: str) -> dict[str, int]:
        return reachable(self._by_directory.get(home, ()), self.referenced)

    def _reach(self, home: str) -> tuple[set[str], set[str]]:
        """Return the homes that a project sees, and the paths that they link."""
        closure = self._closure(home)
        return set(map(paths.parent, closure)), {linked for path in closure for linked in self.assemblies[path].linked}

    def _libraries(self, home: str) -> dict[str, str]:
        """Return the packages from outside the repository, by their names in lower case."""
        names = (name for path in self._closure(home) for name in self.assemblies[path].libraries)
        return {name.lower(): name for name in sorted(names) if name.lower() not in self._by_name}

    def referenced(self, path: str) -> list[str]:
        assembly = self.assemblies[path]
        names = [
            paths.name(reference) if "$" in reference else reference for reference in assembly.references
        ] + assembly.libraries
        matches = (self._by_name.get(name.lower(), ()) for name in names)
        return [match for found in matches if len(found) == 1 for match in found]

    def _read(self, path: str, xml: Callable[[str], Element | None]) -> Assembly:
        directory, stem = paths.parent(path), paths.name(path).rpartition(".")[0]
        above = [[paths.child(folder, name) for folder in paths.lineage(directory)] for name in _SHARED]
        shared = [
            found
            for chain in above
            if (found := next((candidate for candidate in chain if candidate in self._files), None))
        ]
        assembly, name = Assembly(path, stem, [], [], []), stem
        for file in (*shared, path):
            if (root := xml(file)) is None:
                continue
            name = root.findtext("PropertyGroup/AssemblyName", "").strip() or name
            assembly.references.extend(_place(reference, path, file) for reference in _items(root, "ProjectReference"))
            assembly.libraries.extend(
                reference.partition(",")[0] for reference in _items(root, "PackageReference", "Reference")
            )
            linked = (_place(compiled, path, file) for compiled in _items(root, "Compile"))
            assembly.linked.extend(
                paths.parent(pattern.partition("*")[0]) if "*" in pattern else pattern for pattern in linked
            )
        return assembly._replace(name=stem if "$" in name else name)


def _items(root: Element, *tags: str) -> list[str]:
    values = (element.get("Include", "") for tag in tags for element in root.iter(tag))
    return [item.strip() for value in values for item in value.split(";") if item.strip()]


def _place(item: str, project: str, file: str) -> str:
    """Return the path that an item includes. An item's path counts from the project, whichever file lists it."""
    item = item.replace("\\", "/").removeprefix("$(MSBuildProjectDirectory)/")
    if (rest := item.removeprefix("$(MSBuildThisFileDirectory)")) != item:
        return paths.join(paths.parent(file), rest.lstrip("/"))
    return item if "$" in item else paths.join(paths.parent(project), item)
