"""The resolver that every reader of names shares."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache

from ...code.model import Code
from ...code.packages import PackageIndex
from ...documents.references import Reference
from ...errors import DriftmapError, Missing, Unreadable
from ...repository import paths
from ...repository.globs import Glob, matching_parts
from ...repository.ignore import IGNORE_FILE, IgnoreRules
from ...repository.source import Source, read_code_or_nothing
from ...repository.tree import Tree
from ..origins import Origins
from .spelling import places, spelled, within_root

_ALIAS_MARKS = "@~#$"
_SEPARATOR = re.compile(r"(/|::|\.|:)")
_SUBMODULE = re.compile(rb'^\s*path\s*=\s*"?(.*?)"?\s*$', re.MULTILINE)
_ALIAS = re.compile(r"[@~#]/|(?:crate|super)::")


class DeliverableIds:
    """The ids that stand for deliverables' directories. Each project has its own, in any letter case."""

    def __init__(self) -> None:
        self.all: list[str] = []
        self._files_by_project: dict[str, dict[str, str]] = {}

    def register(self, id: str, project: str, file: str) -> str:
        """Give an id to a deliverable's file, unless it is taken. Returns the file that has the id."""
        self.all.append(id)
        return self._files_by_project.setdefault(id.casefold(), {}).setdefault(project, file)

    def directories(self, id: str, seen_from: str = paths.ROOT) -> list[str]:
        """Return the directories that an id can mean. The nearest project that has the id wins."""
        files = self._files_by_project.get(id.strip().casefold(), {})
        own = next((above for above in paths.lineage(seen_from) if above in files), None)
        return [paths.parent(file) for project, file in files.items() if own in (None, project)]


class NameResolver:
    """Finds the path that a written name stands for.

    The indexes are built when first needed and serve every contract.
    """

    def __init__(self, source: Source, tree: Tree, code: Code, ignored: Sequence[str]) -> None:
        """`ignored` are the patterns that the config leaves out of the tree."""
        self.source = source
        self.tree = tree
        self.code = code
        self.origins = Origins(source, tree, code)
        self.deliverable_ids = DeliverableIds()
        self.outside_packages = PackageIndex(code)
        self._ignore = IgnoreRules(source, (), tree.outer_ignore_files)
        self._left_out = IgnoreRules(None, ignored)
        self._resolved: dict[tuple[str, str, str], str | None] = {}
        self._imported, self._third_party = cache(self._imported_from), cache(self._third_party_from)
        self._ending_in, self._is_there = cache(self._find_ending_in), cache(self._look_for)

    def resolve(self, directory: str, reference: Reference) -> str | None:
        """Return the existing file or directory that a contract in `directory` means."""
        key = directory, reference.written, reference.form
        if key not in self._resolved:
            self._resolved[key] = self._resolve(directory, reference)
        return self._resolved[key]

    def _resolve(self, directory: str, reference: Reference) -> str | None:
        name = spelled(reference)
        if not name:
            return None
        if reference.form in ("link", "include"):
            return next((path for path in places(self.tree, directory, name) if path in self.tree), None)
        if "/" not in name and _key(name) in self._third_party(directory) and not self.is_package(name):
            return None
        exact = [path for path in places(self.tree, directory, name) if path in self.tree]
        found = (exact or self._by_name(directory, name)) if "/" in name else [*self._by_name(directory, name), *exact]
        found = found or [file for path in places(self.tree, directory, name) for file in self.modules(path)]
        has_symbol = paths.extension(name) not in self.extensions and name.rpartition(".")[2].isidentifier()
        if not found and "/" in name and has_symbol:
            # A symbol may follow the path of a package that is imported whole: `internal/config.Load`.
            found = [path for path in places(self.tree, directory, _stem(name)) if self._is_imported_whole(path)]
        if reference.written.endswith("/"):
            found = [path for path in found if path in self.tree.directories]
        if len(found) > 1:
            return next((path for path in found if self.imports(directory, path)), found[0])
        return found[0] if found else None

    def locate(self, written: str, bases: Iterable[str]) -> str | None:
        """Return the first existing path that a plain path spells from one of the bases."""
        inside = filter(None, (within_root(base, written) for base in bases))
        return next((place for place in map(self.tree.spell, inside) if place in self.tree), None)

    def resolve_word(self, directory: str, word: str) -> str | None:
        """Return the directory that a plain word is the name of, as a directory or as a package."""
        path = self.resolve(directory, Reference(word, "bare"))
        return path if path in self.tree.directories else None

    def names_something_under(self, directory: str, word: str) -> bool:
        """Tell whether a lower-case word, in the singular or plural, names a directory or source file under there."""
        namesakes = (
            path for stem in (word, f"{word}s", word.removesuffix("s")) for path in self._by_stem.get(stem, ())
        )
        return any(paths.holds(directory, paths.parent(path)) and self.holds_code(path) for path in namesakes)

    def parts_named(self, directory: str, name: str) -> list[str]:
        """Return the directories and source files under a directory that end in a name, tests and samples aside."""
        inside = (path for path in self.ending_in(name) if paths.holds(directory, path) and self.origins.is_ours(path))
        found = [path for path in inside if any(map(self.is_own_code, self.tree.files_under(path)))]
        folders = [path for path in found if path in self.tree.directories]
        return folders or [path for path in found if paths.extension(name)]

    def may_be_alias(self, name: str) -> bool:
        """Tell, without any import, whether a name has an alias's mark and ends as some path does."""
        return name[:1] in tuple(_ALIAS_MARKS) and bool(self.namesakes(_last_of_alias(name)))

    def aliased_path(self, name: str) -> str | None:
        """Return the path that an alias such as `@domain` stands for, as the imports that start with it show."""
        prefix = name.rstrip("/") + "/"
        for spec, files in self.code.reader.importers_by_spec().items() if self.may_be_alias(name) else ():
            if f"{spec}/".startswith(prefix):
                targets = (
                    path
                    for found in self.code.reader.statements_of(files[0])
                    if found.spec == spec and not found.package
                    for path in found.targets
                )
                last = _last_of_alias(name)
                return next(
                    (above for target in targets for above in paths.lineage(target) if paths.name(above) == last), None
                )
        return None

    def is_own_code(self, path: str) -> bool:
        file = self.code.files.get(path)
        return file is not None and not file.test and file.origin != "vendored"

    def holds_code(self, path: str) -> bool:
        return any(file in self.code.files for file in self.tree.files_under(path))

    def package_directories(self, name: str) -> Sequence[str]:
        return self._packages.get(_key(name), ())

    def namesakes(self, path: str) -> list[str]:
        """Return the paths with the same last part, in any letter case."""
        name = _folded(paths.name(path))
        return [other for other in self._by_stem.get(_stem(name), ()) if _folded(paths.name(other)) == name]

    def with_stem(self, word: str) -> list[str]:
        """Return the files and directories that are named after a word, with any extension."""
        return [path for path in self._by_stem.get(_folded(word), ()) if _stem(paths.name(path)) == word]

    def stands_for(self, directory: str, path: str) -> str:
        """Return the path that a dependency on a path means.

        A file stands for its directory, unless that directory holds the contract's own.
        """
        above = paths.parent(path)
        return above if path in self.tree.files and not paths.holds(above, directory) else path

    def imports(self, directory: str, target: str) -> bool:
        return target in self._imported(directory)

    def is_package(self, name: str) -> bool:
        return _key(name) in self._packages

    def is_scope(self, name: str) -> bool:
        """Tell whether a manifest names a package in a scope, such as `@types`."""
        return f"{name}/" in self._manifests_text

    @cached_property
    def _manifests_text(self) -> str:
        return repr(list(self.code.manifest_contents.values()))

    def is_in_library(self, name: str) -> bool:
        """Tell whether a path starts with a third-party package that the code imports by path, as `boost/asio.hpp`
        does.
        """
        return _key(name.partition("/")[0]) in self._libraries

    def is_imported_library(self, name: str) -> bool:
        """Tell whether the code imports a library by just this name, as it does `database/sql`."""
        reader = self.code.reader
        importers = () if paths.extension(name) else reader.importers_by_spec().get(name, ())
        return any(one.spec == name and not one.targets for file in importers[:1] for one in reader.statements_of(file))

    def glob(self, directory: str, reference: Reference) -> Glob | None:
        """Return a pattern such as `ui/*.py`, from the root, with what it matches."""
        name = spelled(reference)
        if "*" not in name or "*" in name.partition("/")[0]:
            return None
        globs = (Glob(pattern, matching_parts(self.tree, pattern)) for pattern in places(self.tree, directory, name))
        return next((glob for glob in globs if glob.matches), None)

    def ending_in(self, name: str) -> list[str]:
        """Return the paths that end in `name`, in any letter case, with or without a source file's extension.

        A name that ends in a slash is a directory's.
        """
        return [*self._ending_in(name)]

    def _find_ending_in(self, name: str) -> list[str]:
        stem = _stem(_folded(name.strip("/")))
        tail = "/" + _folded(name.strip("/"))
        return [
            path
            for path in self._by_stem.get(paths.name(stem), ())
            if (path in self.tree.directories or not name.endswith("/"))
            and (
                f"/{_folded(path)}".endswith(tail)
                or (path in self.code.files and f"/{_stem(_folded(path))}".endswith(self._uncompiled(tail)))
            )
        ]

    def has_content(self, path: str) -> bool:
        """Tell whether a path of the tree is more than a symlink whose target is gone."""
        return path in self.tree.directories or self._is_there(path)

    def is_hidden(self, path: str) -> bool:
        """Tell whether a path that is not in the tree may be there all the same: ignored, linked, or in a submodule."""
        if self._ignore.ignores(path) or self._ignore.ignores(path, directory=True):
            return True
        # A pattern such as `cache/*` hides all that a directory holds, and git keeps no empty directory.
        if not paths.extension(path) and self._ignore.ignores(paths.child(path, "any")):
            return True
        if any(paths.child(above, IGNORE_FILE) in self.tree.absent for above in paths.lineage(path)):
            return True
        outermost = [step for step in paths.lineage(path) if step not in self.tree][-1:]
        return self._is_there(path) or (any(map(self._is_there, outermost)) and self._is_walled_off(path))

    def _look_for(self, path: str) -> bool:
        try:
            self.source.read(path, 0)
        except Unreadable as error:
            return not isinstance(error, Missing)
        return True

    def _is_walled_off(self, path: str) -> bool:
        """Tell whether a path lies where the tree never looks, and not in a folder that has only lost its files."""
        if self._left_out.ignores(path) or self._left_out.ignores(path, directory=True):
            return True
        for above in paths.lineage(path):
            listed = _SUBMODULE.findall(read_code_or_nothing(self.source, paths.child(above, ".gitmodules")))
            if any(paths.holds(paths.join(above, name.decode(errors="replace")), path) for name in listed):
                return True
            if above not in self.tree and self._is_there(paths.child(above, ".git")):
                return True
        return False

    @cached_property
    def extensions(self) -> frozenset[str]:
        """The extensions in use here, which tell a file's name from `response.body`."""
        names = {file.rpartition("/")[2] for file in self.tree.files}
        return frozenset(map(paths.extension, names)) - {""} | {".md"}

    def _by_name(self, directory: str, name: str) -> list[str]:
        """Resolve a package, crate, Gradle project or dotted name, with whatever follows it read as a path inside."""
        if name.startswith((".", "/")):
            return []
        alias = _ALIAS.match(name)
        parts = _SEPARATOR.split(name[alias.end() if alias else 0 :].strip(":/"))
        for size in range(len(parts), 0, -2):
            rest = "/".join(parts[size + 1 :: 2])
            homes = () if alias else self.package_directories("".join(parts[:size]))
            for home in sorted(homes, key=lambda home: paths.distance(directory, home)) if homes[1:] else homes:
                if found := self._inside(home, rest) if rest else [home]:
                    return found
                # What follows a scoped name is an entry point, which need not be a path.
                if name.startswith("@") or "::" in name:
                    return [home]
        if len(parts) == 1 and name[0] != ":" and not alias:
            return []
        if alias or "/" not in name:
            return [path for above in paths.lineage(directory) for path in self._inside(above, "/".join(parts[::2]))]
        return []

    def _inside(self, home: str, rest: str) -> list[str]:
        for path in map(self.tree.spell, (paths.join(home, rest), paths.join(home, "src", rest))):
            if found := [path] if path in self.tree else self.modules(path):
                return found
        return []

    def modules(self, path: str) -> list[str]:
        """Return the source files that an import of `path` could mean: it has no extension, or a compiled one."""
        return self._by_module.get(self._uncompiled(path), [])

    def _uncompiled(self, path: str) -> str:
        """Take off an extension that an import may write in place of its target's own."""
        extension = paths.extension(path)
        return path.removesuffix(extension) if extension in self._compiled_extensions else path

    @cached_property
    def _compiled_extensions(self) -> set[str]:
        return {extension for one in self.code.conventions.values() for extension in one.scoping.compiled_extensions}

    def _is_imported_whole(self, path: str) -> bool:
        return any(self.code.conventions_of(child).scoping.imports_directories for child in self.tree.children(path))

    def _imported_from(self, directory: str) -> frozenset[str]:
        reached = {imported.target for imported in self.code.imports_from(directory)}
        return frozenset(paths.with_folders(reached))

    def _third_party_from(self, directory: str) -> frozenset[str]:
        return frozenset(map(_key, {package.package for package in self.code.third_party_from(directory)}))

    @cached_property
    def _libraries(self) -> frozenset[str]:
        # A dotted import writes no slashes, and that of a deleted package is taken for a third party's.
        code = self.code
        sources = {one.source for one in code.third_party}
        dotted = {path for path in sources if code.conventions_of(path).scoping.has_dotted_imports}
        packages = {one.package for one in code.third_party if one.source not in dotted}
        return frozenset(_key(package.partition("/")[0]) for package in packages)

    @cached_property
    def _packages(self) -> dict[str, list[str]]:
        homes: dict[str, list[str]] = defaultdict(list)
        for package in self.code.packages:
            if self.origins.is_ours(package.provenance.source):
                homes[_key(package.name)].append(package.directory)
        return homes

    @cached_property
    def _by_module(self) -> dict[str, list[str]]:
        files: dict[str, list[str]] = defaultdict(list)
        for file in self.code.files:
            files[_stem(file)].append(file)
        return files

    @cached_property
    def _by_stem(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for path in (*sorted(self.tree.directories), *self.tree.sorted_files):
            found[_stem(_folded(paths.name(path)))].append(path)
        return found


def _last_of_alias(name: str) -> str:
    return paths.name(name.rstrip("/")).lstrip(_ALIAS_MARKS)


def _stem(path: str) -> str:
    stem, _, last = path.rpartition(".")
    return stem if stem and stem[-1] != "/" and "/" not in last else path


@lru_cache(1 << 15)
def _folded(name: str) -> str:
    return paths.composed(name).lower()


def _key(name: str) -> str:
    """Return the spelling by which package names are compared: `-` and `_` are the same."""
    return name.lower().replace("-", "_")


def resolve_argument(names: NameResolver, given: str) -> str:
    """Return the path that a root-relative path or a deliverable's id means. Raises `DriftmapError`, with a hint."""
    normal = paths.join(paths.ROOT, given)
    if path := names.locate(given, [paths.ROOT]):
        return path
    if directories := names.deliverable_ids.directories(given):
        if directories[1:]:
            raise DriftmapError(f"{given} is the id of {directories[0]} and of {directories[1]}. Give the path.")
        return directories[0]
    if paths.escapes(normal):
        raise DriftmapError(f"{given} is outside the repository.")
    namesakes = [other for other in names.namesakes(normal) if f"/{other.lower()}".endswith(f"/{normal.lower()}")]
    above = next(step for step in paths.lineage(normal) if step in names.tree)
    close = namesakes or get_close_matches(normal, [*names.tree.children(above), *names.deliverable_ids.all], 1, 0.8)
    hint = f" Did you mean {close[0]}?" if close else ""
    raise DriftmapError(f"{given} is not in the repository, or is ignored.{hint}")
