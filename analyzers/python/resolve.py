"""From an import as written to the repository's files."""

import sys
from collections.abc import Callable, Sequence
from functools import cache

from ...core import paths
from ..interface import NOTHING, Project, Reference, Resolution, Resolver
from .extract import EDITS_PATH, SCRIPT
from .modules import Found
from .projects import Projects
from .search import SearchPath, SearchPaths, mounts_of, roots_of

# Every module that some Python 3 has had, so that the answer does not depend on the interpreter that runs us.
_STANDARD = sys.stdlib_module_names | set(
    """__main__ aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp
    lib2to3 mailcap msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sunau telnetlib uu xdrlib
    _typeshed""".split()  # noqa: SIM905
)
# Built in, or loaded before any script runs: a sibling file cannot shadow these.
_PRELOADED = frozenset("abc builtins codecs encodings io marshal os site stat sys time".split())  # noqa: SIM905
_MISSING = Resolution(problem="there is no such module")


def resolver(project: Project) -> Resolver:
    return _Resolver(project).resolve


class _Resolver:
    def __init__(self, project: Project) -> None:
        self._extracts = project.extracts
        self._projects = Projects(project)
        self._modules = self._projects.modules
        self._searches = SearchPaths(self._projects)
        self._absolute = cache(self._resolve_absolute)
        self._relative = cache(self._resolve_relative)
        self._place = cache(self._place_of)
        self._by_name = {paths.name(stem): file for stem, file in sorted(self._modules.files.items(), reverse=True)}

    def resolve(self, path: str, reference: Reference) -> Resolution:
        directory, search = self._place(path)
        if reference.spec.startswith("."):
            return self._relative(directory, reference.spec, reference.names)
        found = self._absolute(search, reference.spec, reference.names)
        if found.third_party:
            return self._doubt(path, search, found)
        if found.targets == (path,) and paths.name(path) == f"{reference.spec}.py":
            # A module that wraps its namesake means the installed one.
            return NOTHING if reference.spec in _STANDARD else Resolution(third_party=reference.spec)
        return found

    def _place_of(self, path: str) -> tuple[str, SearchPath]:
        directory = paths.parent(path)
        return directory, self._searches.of(directory, SCRIPT in self._extracts[path].declares)

    def _doubt(self, path: str, search: SearchPath, found: Resolution) -> Resolution:
        name = found.third_party
        if EDITS_PATH in self._extracts[path].declares and name in self._by_name and name.lower() not in search.outside:
            return Resolution(problem=f"the file edits sys.path, and may mean {self._by_name[name]}")
        return found

    def _resolve_relative(self, directory: str, spec: str, names: tuple[str, ...]) -> Resolution:
        rest = spec.lstrip(".")
        climb, parts = len(spec) - len(rest) - 1, rest.split(".") if rest else []
        search = self._searches.of(directory, False)
        for name, place in sorted(search.mounts, key=lambda mount: -len(mount[1])):
            if paths.holds(place, directory):
                return self._from_package(search, [*name.split("."), *_below(place, directory)], climb, parts, names)
        base = paths.join(directory, *[".."] * climb)
        if paths.escapes(base):
            return Resolution(problem="it climbs out of the repository")
        found = self._each_name(parts, names, lambda dotted: self._modules.inside(base, dotted))
        root = next((root for root in search.sure_roots if root != directory and paths.holds(root, directory)), None)
        if found.problem and root:
            # The rest of a namespace package may lie under another root.
            elsewhere = self._from_package(search, _below(root, directory), climb, parts, names)
            return elsewhere if elsewhere.targets else found
        return found

    def _from_package(
        self, search: SearchPath, package: list[str], climb: int, parts: list[str], names: tuple[str, ...]
    ) -> Resolution:
        if climb >= len(package):
            return Resolution(problem="it climbs out of its top-level package")
        whole = [*package[: len(package) - climb], *parts]
        return self._each_name(whole, names, lambda dotted: self._find(search.mounts, search.sure_roots, dotted).path)

    def _resolve_absolute(self, search: SearchPath, spec: str, names: tuple[str, ...]) -> Resolution:
        parts = spec.split(".")
        top = parts[0]
        declared = top.lower() in search.outside
        roots, mounts = (search.script + search.sure_roots if declared else search.roots), search.mounts
        if top in _STANDARD:
            if top in _PRELOADED or not self._modules.find(search.script, [top]).anchored:
                return NOTHING
            roots = search.script
        if not self._find(mounts, roots, parts).anchored and (providers := self._projects.providers.get(top)):
            # A project that is not a declared dependency counts if it alone has the module.
            deepest = [*parts, *names[:1]]
            if not self._is_file(self._find(mounts, roots, deepest).path):
                able = [each for each in providers if self._provides(mounts_of([each]), roots_of([each]), deepest)]
                able = able or [
                    each for each in providers if self._provides(mounts_of([each]), roots_of([each]), parts)
                ]
                if len(able) > 1:
                    return Resolution(problem=f"it could be in {able[0].directory} or {able[1].directory}")
                roots, mounts = (*roots, *roots_of(able or providers)), mounts + mounts_of(able or providers)
        found = self._each_name(parts, names, lambda dotted: self._find(mounts, roots, dotted).path)
        if any(map(self._is_file, found.targets)) or self._find(mounts, roots, parts).anchored:
            return found
        # Only plain directories have the name, and any installed package beats those.
        if not declared and (len(parts) > 1 or names) and self._modules.find(search.sure_roots, [top]).path:
            return found
        return Resolution(third_party=top)

    def _provides(self, mounts: Sequence[tuple[str, str]], roots: Sequence[str], parts: list[str]) -> bool:
        return self._is_file(self._find(mounts, roots, parts).path)

    def _is_file(self, path: str) -> bool:
        return bool(path) and path not in self._modules.directories

    def _find(self, mounts: Sequence[tuple[str, str]], roots: Sequence[str], parts: list[str]) -> Found:
        for name, directory in mounts:
            depth = name.count(".") + 1
            if ".".join(parts[:depth]) == name:
                return Found(self._modules.inside(directory, parts[depth:]), True)
        return self._modules.find(roots, parts)

    def _each_name(self, parts: list[str], names: tuple[str, ...], find: Callable[[list[str]], str]) -> Resolution:
        """Each name is a submodule if there is one, and else something that the module defines."""
        module = find(parts)
        owner = module if self._is_file(module) or not names else ""
        targets = [find([*parts, name]) or owner for name in names] or [module]
        if all(targets):
            return Resolution(tuple(dict.fromkeys(targets)))
        problem = f"there is no module {names[targets.index('')]} in it" if module else _MISSING.problem
        return Resolution(tuple(filter(None, targets)), problem=problem)


def _below(root: str, directory: str) -> list[str]:
    return [] if root == directory else paths.relative(root, directory).split("/")
