"""From a PHP name or include to a file, in the order of Composer's class loader: class map, PSR-4, PSR-0."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatchcase
from functools import cache, partial

from ...core.repository import paths
from ..interface import BARE, NOTHING, Project, Resolution, WrittenImport
from .composer import ComposerJson, locked_prefixes, read_manifests
from .extract import ANCHORED, QUALIFIED, SEARCHED

_TEST = re.compile(r"(?:^|/)(?:[Tt]ests?|spec)/|[a-z\d](?:Test|Cest)\.php$")
_BUILT_IN_NAMESPACES = ("BcMath", "Dba", "Dom", "FFI", "FTP", "LDAP", "Odbc", "Pdo", "PgSql", "Random", "Soap", "Uri")


def is_test(path: str) -> bool:
    return _TEST.search(path) is not None


class _Loader:
    """The autoloading rules that apply to one package's files."""

    def __init__(self, manifests: list[ComposerJson], locked: dict[str, str]) -> None:
        self.manifests, self.locked = manifests, locked
        self.scanned = {place for manifest in manifests for place in manifest.scanned}
        self.globs = sorted(place for place in self.scanned if "*" in place)
        self.psr4: dict[str, list[str]] = defaultdict(list)
        self.psr0 = [
            (prefix, folder)
            for manifest in manifests
            for prefix, folders in manifest.psr0.items()
            for folder in folders
        ]
        for manifest in manifests:
            for prefix, folders in manifest.psr4.items():
                self.psr4[prefix.rstrip("\\")] += folders
        self.requires = {_squeezed(name): name for manifest in manifests for name in manifest.requires}

    def scans(self, file: str) -> bool:
        return any(up in self.scanned or any(_matches(up, glob) for glob in self.globs) for up in paths.lineage(file))

    def places(self, name: str) -> Iterator[tuple[str, str]]:
        """Yield each prefix that claims the class, and the file that it would be in."""
        for prefix in _namespaces(name):
            for folder in self.psr4.get(prefix, ()):
                yield prefix, paths.join(folder, name[len(prefix) :].lstrip("\\").replace("\\", "/") + ".php")
        namespace, _, last = name.rpartition("\\")
        for prefix, folder in self.psr0:
            if name.startswith(prefix):
                yield prefix, paths.join(folder, *namespace.split("\\"), last.replace("_", "/") + ".php")

    def package(self, name: str) -> str:
        """Return the package that a class comes from.

        With no lock file, `Psr\\Log` is taken for psr/log, and `Symfony\\Component\\Yaml` for symfony/yaml.
        """
        vendor, *rest = name.split("\\")
        locked = (self.locked.get(prefix) for prefix in _namespaces(name) if prefix)
        required = (self.requires.get(_squeezed(f"{vendor}/{part}")) for part in (*rest[:2], vendor))
        return next(filter(None, (*locked, *required)), "")


class AutoloadResolver:
    def __init__(self, project: Project) -> None:
        self._files = project.tree.files
        self._manifests = project.once(read_manifests)
        # PHP minds no letter case in these names.
        self._declared: dict[str, dict[str, str]] = defaultdict(dict)
        for path, extract in project.extracts.items():
            for declared in extract.declares:
                self._declared[declared.lower()][path] = declared
        self._spaces = {space for key in self._declared for space in _namespaces(key.partition(" ")[2])}
        self._owner, self._loader, self._find = cache(self._owner_of), cache(self._loader_of), cache(self._find_name)
        self._local_packages = cache(self._path_repositories)
        self._locked = cache(partial(locked_prefixes, project))

    def resolve(self, path: str, reference: WrittenImport) -> Resolution:
        form, spec = reference.form, reference.spec
        if form in (ANCHORED, SEARCHED):
            return self._include(path, spec, form == ANCHORED)
        if path in self._declared.get(f"class {spec.lower()}", ()):
            return NOTHING
        return self._find(self._owner(paths.parent(path)), is_test(path), form, spec)

    def _include(self, path: str, spec: str, anchored: bool) -> Resolution:
        """Resolve an included path.

        An unanchored path starts from the working directory or the file's own, so it counts only if they agree.
        """
        directory = paths.parent(path)
        places = [
            paths.join(base, spec) for base in ((directory,) if anchored else (directory, self._owner(directory)))
        ]
        found = sorted(self._files.intersection(places))
        if len(found) > 1:
            return Resolution(problem=f"ambiguous: it is both {found[0]} and {found[1]}")
        if found or paths.escapes(places[0]) or "/vendor/" in f"/{places[0]}":
            return Resolution(tuple(found))
        return Resolution(problem=f"there is no {places[0]}")

    def _find_name(self, owner: str, from_test: bool, form: str, name: str) -> Resolution:
        loader = self._loader(owner)
        keys = {BARE: ["class"], QUALIFIED: ["class", "function", "const"]}.get(form, [form])
        declaring = [
            file
            for key in keys
            for file, declared in self._declared.get(f"{key} {name.lower()}", {}).items()
            # A bare word in another case is more likely a constant than the class.
            if form != BARE or declared == f"class {name}"
        ]
        places = list(loader.places(name)) if "class" in keys else []
        found = [file for file in declaring if loader.scans(file)] or [
            file for _, file in places if file in self._files
        ][:1]
        if not found:
            # What no rule finds is loaded by hand: everything where there is no Composer, and helpers among tests.
            ruled = bool(loader.psr4 or loader.psr0 or loader.scanned) and form not in ("function", "const")
            near = [file for file in declaring if self._owner(paths.parent(file)) == owner]
            found = [file for file in near if not ruled or (from_test and is_test(file) and "\\" in name)]
        if len(found) > 1:
            return Resolution(problem=f"ambiguous: it is declared in both {found[0]} and {found[1]}")
        if found or form == BARE or "\\" not in name:
            return Resolution(tuple(found))
        if package := loader.package(name):
            return Resolution(third_party=package)
        if claimed := next((file for prefix, file in places if prefix), None):
            return NOTHING if name.lower() in self._spaces else Resolution(problem=f"there is no {claimed}")
        vendor = name.partition("\\")[0]
        if declaring:
            return Resolution(problem=f"{declaring[0]} declares it, but no autoload rule leads there")
        return (
            NOTHING
            if vendor in _BUILT_IN_NAMESPACES or name.lower() in self._spaces
            else Resolution(third_party=vendor)
        )

    def _owner_of(self, directory: str) -> str:
        return paths.nearest(directory, self._manifests) or paths.ROOT

    def _loader_of(self, owner: str) -> _Loader:
        """Return the autoloading rules of a package.

        A package in a monorepo is installed through a composer.json above it, so those apply too.
        """
        above = [folder for folder in paths.lineage(owner) if folder in self._manifests]
        directories = dict.fromkeys([*above, *(local for folder in above for local in self._local_packages(folder))])
        locked = next((found for folder in above if (found := self._locked(folder))), dict[str, str]())
        return _Loader([self._manifests[directory] for directory in directories], locked)

    def _path_repositories(self, directory: str) -> list[str]:
        globs = self._manifests[directory].repositories
        return [manifest for glob in globs for manifest in self._manifests if _matches(manifest, glob)]


def _namespaces(name: str) -> Iterator[str]:
    """Yield the namespaces that hold a name, innermost first, ending with the global one."""
    while name:
        name = name.rpartition("\\")[0]
        yield name


def _matches(path: str, glob: str) -> bool:
    return path.count("/") == glob.count("/") and fnmatchcase(path, glob)


def _squeezed(name: str) -> str:
    return name.replace("-", "").lower()
