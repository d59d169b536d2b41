"""Where a file's absolute imports are looked for: its `sys.path`, as far as the repository shows it.

The order is a script's own directory, the standard library, the import roots above the file, the projects that those
require, and last any one other project that installs the name. So `import logging` never means `shop/logging.py`.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

from ...core.repository import paths
from .manifests import ProjectSettings, normalise
from .modules import Mounts
from .projects import Projects

# Common distributions whose import name cannot be told from their own.
_IMPORT_NAMES = {
    "beautifulsoup4": "bs4",
    "djangorestframework": "rest_framework",
    "grpcio": "grpc",
    "pillow": "pil",
    "protobuf": "google",
    "scikit_learn": "sklearn",
}


@dataclass(frozen=True, eq=False)
class Environment:
    """What is installed where a project's code runs."""

    roots: tuple[str, ...]
    """The roots of the repository's other projects that it requires."""
    own: frozenset[str]
    """Its own import roots and top-level packages, and those of the projects around it."""
    mounts: Mounts
    outside: frozenset[str]
    """The import names, in lower case, of the third-party packages that it requires."""
    namespaces: frozenset[str]
    """The first words of the packages that it requires, since google-cloud-storage installs into `google`."""


@dataclass(frozen=True, eq=False)
class SearchPath:
    script: tuple[str, ...]
    """A script's own directory, which comes before the standard library."""
    first: tuple[str, ...]
    """The directories that come before installed packages."""
    roots: tuple[str, ...]
    """Every directory, nearest first."""
    environment: Environment


class SearchPaths:
    def __init__(self, projects: Projects, added: Callable[[str], Sequence[str]]) -> None:
        """Prepare the search paths of some projects.

        `added` gives what the conftest.py in a directory puts on the path.
        """
        self._added = added
        self._projects = projects
        self._modules = projects.modules
        self.of = cache(self._of)
        # Files with equal search paths get the same object, and so share its answers.
        self._shared = cache(SearchPath)
        self._environment = cache(self._environment_of)

    def _of(self, directory: str, script: bool) -> SearchPath:
        environment = self._environment(self._projects.around(directory)[0].directory)
        own = [directory] if script and directory not in self._modules.packages else []
        added = [place for above in paths.lineage(directory) for place in self._added(above)]
        found = [(place, True) for place in (*own, *added)] + list(self._places(directory, environment.own))
        found += [(place, False) for place in environment.roots]
        # A script inside a package may be run either way, so its siblings come last.
        found += [(directory, False)] if script else []
        first = tuple(dict.fromkeys(place for place, is_first in found if is_first))
        return self._shared(tuple(own), first, tuple(dict.fromkeys(place for place, _ in found)), environment)

    def _places(self, directory: str, installed: frozenset[str]) -> Iterator[tuple[str, bool]]:
        """Yield the roots above a directory, nearest first, each with whether it comes before installed packages."""
        packages = self._modules.packages
        lineage = list(paths.lineage(directory))
        # What lies in a package, or below a root, is reached only by its dotted name.
        outermost = -1
        for index, place in enumerate(lineage):
            if place in self._projects.installable or place == paths.ROOT:
                break
            if place in packages or place in installed:
                outermost = index
        for index, place in enumerate(lineage):
            if index > outermost:
                is_base = index == outermost + 1 and index > 0
                is_project = place in self._projects.installable or place == paths.ROOT
                if is_project or place not in packages:
                    yield place, (is_base or is_project) and place not in packages
            elif self._is_run_from(place):
                yield place, False
            if settings := self._projects.settings.get(place):
                yield from ((root, True) for root in settings.test_roots)
                yield from ((root, False) for root in settings.roots)

    def _is_run_from(self, place: str) -> bool:
        """Tell whether a tool puts this directory on the path although it lies in a package: Django, or pytest."""
        if place in self._modules.packages:
            return paths.child(place, "manage") in self._modules.files or paths.name(place) == "src"
        return any(paths.name(entry).startswith(("conftest", "test_")) for entry in self._modules.entries(place))

    def _environment_of(self, home: str) -> Environment:
        around = self._projects.around(home)
        required = self._projects.required_by(around)
        every = [*around, *required]
        names = {name for table in every for name in table.requires if not self._projects.named(name)}
        bare = {name.removeprefix("python_").removesuffix("_python") for name in names}
        outside = names | bare | {_IMPORT_NAMES.get(name, name.removeprefix("py")) for name in bare}
        outside -= {normalise(table.name) for table in every}
        namespaces = frozenset(name.partition("_")[0] for name in bare)
        own = {root for table in around for root in table.roots}
        own |= {path for table in around for _, path in self._projects.exports(table)}
        return Environment(roots_of(required), frozenset(own), mounts_of(every), frozenset(outside), namespaces)


def roots_of(projects: Sequence[ProjectSettings]) -> tuple[str, ...]:
    return tuple(root for settings in projects for root in (*settings.roots, settings.directory))


def mounts_of(projects: Sequence[ProjectSettings]) -> Mounts:
    mounts = (mount for table in projects for mount in table.mounts.items())
    return tuple(sorted(mounts, key=lambda mount: -len(mount[0])))
