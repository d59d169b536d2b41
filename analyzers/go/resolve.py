"""From an import path to a package's directory, as the go command finds it."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from ...core.repository import paths
from ..interface import NOTHING, Project, Resolution, Resolver, WrittenImport
from .modules import ModuleFile, read_all, read_modules

# Only needed where a module's own path starts like the standard library's: `module database` and "database/sql".
_STANDARD_ROOTS = frozenset(
    "archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go "  # noqa: SIM905
    "hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort strconv "
    "strings structs sync syscall testing text time unicode unique unsafe weak".split()
)
_HOSTS_WITH_OWNERS = ("github.com", "gitlab.com", "bitbucket.org", "golang.org")


class BuildList(NamedTuple):
    """What one module can import."""

    modules: dict[str, str | None]
    """Each module path's directory, or None if it is downloaded."""
    vendor: str


def is_testdata(path: str) -> bool:
    return "/testdata/" in f"/{path}"


def resolver(project: Project) -> Resolver:
    repository = ModuleSet(project)
    find, module_of = cache(repository.find), repository.module_of

    def resolve(path: str, reference: WrittenImport) -> Resolution:
        directory = paths.parent(path)
        module = module_of(directory)
        found = find(module, reference.spec) if module else repository.find_without_module(directory, reference.spec)
        # The go command never builds testdata, and much of it is broken on purpose.
        return NOTHING if found.problem and is_testdata(path) else found

    return resolve


class ModuleSet:
    def __init__(self, project: Project) -> None:
        self._packages = {paths.parent(path) for path in project.extracts if not path.endswith("_test.go")}
        # Old `vendor` folders keep their modules' go.mod files, which the go command does not read.
        self._modules = {
            directory: module
            for directory, module in project.once(read_modules).items()
            if "/vendor/" not in f"/{directory}"
        }
        self._workspaces = read_all(project, "go.work")
        self._directories = {module.path: directory for directory, module in self._modules.items()}
        self.module_of = cache(self._module_of)
        self._build = cache(self._module_build)
        self._workspace_build = cache(self._build_of_workspace)

    def find(self, module: str, spec: str) -> Resolution:
        build = self._build(module)
        providers = [(prefix, build.modules[prefix]) for prefix in _prefixes(spec) if prefix in build.modules]
        places = [(paths.join(root, spec[len(prefix) :].lstrip("/")), root) for prefix, root in providers if root]
        found = sorted({place for place, root in places if place in self._packages and self.module_of(place) == root})
        if len(found) > 1:
            return Resolution(problem=f"ambiguous: it is both {' and '.join(found)}")
        if found:
            return Resolution((found[0],))
        first = spec.partition("/")[0]
        if first in _STANDARD_ROOTS or spec == "C":
            return NOTHING
        downloaded = next((prefix for prefix, root in providers if root is None), "")
        if (vendored := paths.join(build.vendor, spec)) in self._packages:
            return Resolution((vendored,), downloaded or _repository_name(spec))
        if providers and providers[0][1] is None:
            return Resolution(third_party=downloaded)
        if places and providers[0][0]:
            return Resolution(problem=self._why_missing(*places[0]))
        if spec.startswith("."):
            return Resolution(problem="a module cannot use relative imports")
        if sibling := next((self._directories[p] for p in _prefixes(spec) if p and p in self._directories), None):
            return Resolution(problem=f"no go.work, require or replace leads to its module in {sibling}")
        return _outside(spec)

    def find_without_module(self, directory: str, spec: str) -> Resolution:
        """Resolve an import by GOPATH's rules: relative paths, then each `vendor` above, then a `src` above."""
        if spec.startswith("."):
            place = paths.join(directory, spec)
            return Resolution((place,)) if place in self._packages else Resolution(problem=f"no Go files in {place}")
        if spec.partition("/")[0] in _STANDARD_ROOTS:
            return NOTHING
        for above in paths.lineage(directory):
            if (place := paths.join(above, "vendor", spec)) in self._packages:
                return Resolution((place,), _repository_name(spec))
            if paths.name(above) == "src" and (place := paths.join(above, spec)) in self._packages:
                return Resolution((place,))
        if (rest := spec[len(_repository_name(spec)) + 1 :]) in self._packages:
            return Resolution(problem=f"it may be {rest}, but no go.mod gives this code a module path")
        return _outside(spec)

    def _why_missing(self, place: str, root: str) -> str:
        if place not in self._packages:
            return f"no Go files in {place}"
        if root not in self._modules:
            return f"no go.mod in {root}"
        return f"no go.work, require or replace leads to its module in {self.module_of(place)}"

    def _module_of(self, directory: str) -> str | None:
        return paths.nearest(directory, self._modules)

    def _module_build(self, module: str) -> BuildList:
        workspace = paths.nearest(module, self._workspaces)
        if workspace and module in self._workspaces[workspace].uses:
            return self._workspace_build(workspace)
        return _build([self._modules[module]], self._modules[module])

    def _build_of_workspace(self, directory: str) -> BuildList:
        workspace = self._workspaces[directory]
        return _build([self._modules[use] for use in workspace.uses if use in self._modules], workspace)


def _build(members: list[ModuleFile], top: ModuleFile) -> BuildList:
    """Gather what some modules can import.

    Later entries win: a versioned `replace` over a general one, go.work over go.mod, a member over any.
    """
    required = {pair for member in members for pair in member.requires.items()}
    modules: dict[str, str | None] = dict.fromkeys(name for name, _ in required)
    for file in (*members, top):
        for name, version, directory in sorted(file.replacements, key=lambda replacement: replacement.version):
            if not version or (name, version) in required:
                modules[name] = None if directory is None or paths.escapes(directory) else directory
    # The standard library's own module is the one whose packages do not start with its name.
    modules |= {"" if member.path == "std" else member.path: member.directory for member in members if member.path}
    return BuildList(modules, paths.child(top.directory, "vendor"))


def _prefixes(spec: str) -> Iterator[str]:
    """Yield the prefixes of an import path, from the longest down to the empty one."""
    while spec:
        yield spec
        spec = spec.rpartition("/")[0]
    yield ""


def _outside(spec: str) -> Resolution:
    """Resolve an import that no module here provides. Only the standard library has no dot in its first element."""
    return Resolution(third_party=_repository_name(spec)) if "." in spec.partition("/")[0] else NOTHING


def _repository_name(spec: str) -> str:
    parts = spec.split("/")
    return "/".join(parts[: 3 if parts[0] in _HOSTS_WITH_OWNERS else 2])
