"""Where a file's absolute imports are looked for: its `sys.path`, as far as the repository shows it."""

from dataclasses import dataclass
from functools import cache

from ...core import paths
from .manifests import Settings
from .projects import Projects

# Distributions whose import name cannot be told from their own.
_IMPORT_NAMES = {
    "beautifulsoup4": "bs4",
    "grpcio": "grpc",
    "pillow": "pil",
    "protobuf": "google",
    "scikit_learn": "sklearn",
    "djangorestframework": "rest_framework",
}
_ENTRY_POINTS = ("manage", "main")


@dataclass(frozen=True, eq=False)
class SearchPath:
    script: tuple[str, ...]
    """A script's own directory, which comes before the standard library."""
    roots: tuple[str, ...]
    """Nearest first. Some are only likely, such as a plain directory above the file."""
    sure_roots: tuple[str, ...]
    """Those that the layout or the settings prove. Only they beat a declared third-party package."""
    mounts: tuple[tuple[str, str], ...]
    """Longest name first."""
    outside: frozenset[str]
    """The likely import names, in lower case, of the declared requirements."""


class SearchPaths:
    def __init__(self, projects: Projects) -> None:
        self._projects = projects
        self._modules = projects.modules
        self.of = cache(self._of)
        self._shared = cache(self._build)
        self._environment = cache(self._read_environment)

    def _of(self, directory: str, script: bool) -> SearchPath:
        """Files with equal search paths get the same object, and so share its answers."""
        around = self._projects.around(directory)
        above = list(paths.lineage(directory))
        likely: list[str] = []
        sure: list[str] = []
        installed = {root for each in around for root in (*each.roots, *each.mounts.values())} - {paths.ROOT}
        installed -= self._projects.installable
        for index, place in enumerate(above):
            if place in self._projects.installable or place == paths.ROOT:
                is_root = place not in self._modules.packages or self._has_entry_point(place)
                likely += [place] * is_root
                sure += [place] * is_root
            elif self._has_entry_point(place) and paths.child(place, "manage") in self._modules.files:
                likely.append(place)
            elif not self._in_package(above[index:]) and installed.isdisjoint(above[index + 1 :]):
                likely.append(place)
                sure += [place] * (index > 0 and above[index - 1] in self._modules.packages and place in installed)
            for settings in around:
                if settings.directory == place:
                    likely += (*settings.test_roots, *settings.roots)
                    sure += (*settings.test_roots, *settings.roots)
        own = (directory,) if script and directory not in self._modules.packages else ()
        likely += [directory] * script
        return self._shared(own, tuple(likely), tuple(sure), around[0].directory)

    def _in_package(self, lineage: list[str]) -> bool:
        for place in lineage:
            if place in self._projects.installable or place == paths.ROOT:
                return False
            if place in self._modules.packages:
                return True
        return False

    def _has_entry_point(self, directory: str) -> bool:
        return any(paths.child(directory, name) in self._modules.files for name in _ENTRY_POINTS)

    def _build(self, own: tuple[str, ...], likely: tuple[str, ...], sure: tuple[str, ...], home: str) -> SearchPath:
        roots, mounts, outside = self._environment(home)
        return SearchPath(
            own, tuple(dict.fromkeys((*own, *likely, *roots))), tuple(dict.fromkeys((*sure, *roots))), mounts, outside
        )

    def _read_environment(self, home: str) -> tuple[list[str], tuple[tuple[str, str], ...], frozenset[str]]:
        around = self._projects.around(home)
        required = self._projects.required_by(around)
        names = {name for settings in (*around, *required) for name in settings.requires}
        return roots_of(required), mounts_of([*around, *required]), frozenset(_import_names(names))


def roots_of(projects: list[Settings]) -> list[str]:
    return [root for settings in projects for root in (*settings.roots, settings.directory)]


def mounts_of(projects: list[Settings]) -> tuple[tuple[str, str], ...]:
    return tuple(sorted((mount for each in projects for mount in each.mounts.items()), key=lambda m: -len(m[0])))


def _import_names(distributions: set[str]) -> set[str]:
    found: set[str] = set()
    for name in distributions:
        bare = name.removeprefix("python_").removesuffix("_python")
        found |= {name, bare, bare.removeprefix("py"), bare.partition("_")[0], _IMPORT_NAMES.get(name, name)}
    return found
