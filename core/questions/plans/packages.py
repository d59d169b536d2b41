"""What moves do to the packages whose files use each other with no import, as in Go and Java.

Once such a package is split, only the names that a file uses tell which part it needs.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache, cached_property, partial

from ...code.model import CodeFile, Import
from ...code.uses.dependencies import resolved_uses, words_in
from ...code.uses.model import Defined, Use
from ...repository import paths
from ...snapshot import Snapshot
from .steps import Places


class Regrouping:
    def __init__(self, today: Snapshot, places: Places, later: Mapping[str, CodeFile]) -> None:
        self._today, self._code, self._places, self._later = today, today.code, places, later
        self.folders = {paths.parent(path) for path in places.moved if path in self._code.files}
        """The folders that source files leave."""
        self._names, self._uses_through = cache(self._read_names), cache(self._find_uses_through)

    def destination(self, imported: Import) -> str:
        """Return the planned target of an import. Of a folder that is split, that is a part which the file uses."""
        if imported.target in self._code.files or not (parts := self._parts(imported)):
            return self._places.home(imported.target)
        main = imported.target if imported.target in parts else max(parts, key=lambda part: len(parts[part]))
        if len(parts) == 1 or not self._is_scoped(imported.source):
            return main
        used = list(dict.fromkeys(self._folder(use.of.path) for use in self._uses_through(imported)))
        return main if main in used or not used else used[0]

    @cached_property
    def needed(self) -> dict[Import, str]:
        """The imports that must be added, in today's paths, each with its planned target."""
        wanted: dict[tuple[str, str], Import] = {}
        for use in self._crossings(self._names):
            if not use.of.is_member:
                is_test = self._code.files[use.path].test
                imported = Import(use.path, use.of.path, use.line, "runtime", is_test)
                wanted.setdefault((use.path, self._target(use)), imported)
        for folder in sorted(self.folders):
            for imported in self._code.imports_into(folder):
                if imported.target == folder and self._is_scoped(imported.source) and len(self._parts(imported)) > 1:
                    for use in self._uses_through(imported):
                        if self._folder(use.of.path) != self.destination(imported):
                            wanted.setdefault((use.path, self._target(use)), imported._replace(target=use.of.path))
        return {imported: target for (_, target), imported in wanted.items()}

    def joins(self, imported: Import, target: str) -> bool:
        """Tell whether the moves bring an import's two ends into one package, so that it is needless."""
        source = self._places.home(imported.source)
        scope, was = self._later[source].scope, self._code.files[imported.source].scope
        now_there = filter(None, map(self._later.get, self._places.tree.children(target) or (target,)))
        if not (scope and any(file.scope == scope and not file.test for file in now_there)):
            return False
        there = filter(None, map(self._code.files.get, self._today.tree.children(imported.target) or imported[1:2]))
        return not any(file.scope == was and not file.test for file in there)

    def private_crossings(self) -> Iterator[Use]:
        """Yield the uses of what is not public, between the files of one package that the moves part."""

        @cache
        def private_in(path: str) -> set[Defined]:
            is_public, definitions = self._code.conventions_of(path).is_public, self._today.uses.definitions(path)
            by_chain = {defined.chain: defined for defined in definitions}
            return {defined for defined in definitions if not is_public(defined, by_chain.get(defined.chain[:-1]))}

        def names(path: str) -> set[str]:
            return {defined.chain[-1] for defined in private_in(path)}

        return (use for use in self._crossings(names) if use.of.id in {one.id for one in private_in(use.of.path)})

    def _crossings(self, names_of: Callable[[str], set[str]]) -> Iterator[Use]:
        """Yield the uses between the files of one package that the moves part, of the names that a function gives."""
        today, files = self._code.files, self._today.uses.files
        left = {self._package(path, today[path]) for path in self._places.moved if path in today} - {""}
        members: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        for path, file in today.items() if left else ():
            if file.scope and (package := self._package(path, file)) in left:
                members[package][self._later_package(path)].append(path)
        for package, parts in members.items():
            for part, own in parts.items() if len(parts) > 1 else ():
                names = {name for other in parts if other != part for path in parts[other] for name in names_of(path)}
                uses = (
                    use for path in own for use in resolved_uses(files, path, sorted(words_in(files, path) & names))
                )
                for use in uses:
                    home = use.of.path
                    if self._package(home, today[home]) == package and self._later_package(home) != part:
                        yield use

    def _find_uses_through(self, imported: Import) -> list[Use]:
        """Return a file's uses of a folder that it imports and that is split, or none if it names nothing that left."""
        files, folder = self._today.uses.files, imported.target
        own = {path for some in self._parts(imported).values() for path in some}
        words = words_in(files, imported.source)
        if words.isdisjoint(self._names_in(path for path in own if self._folder(path) != folder)):
            return []
        uses = resolved_uses(files, imported.source, sorted(words & self._names_in(own)))
        return [use for use in uses if use.of.path in own and not use.of.is_member]

    def _names_in(self, some: Iterable[str]) -> set[str]:
        return {name for path in some for name in self._names(path)}

    def _read_names(self, path: str) -> set[str]:
        """Return the names that a file offers to its package, without parsing it."""
        return set(self._code.reader.top_names(path, partial(self._today.uses.files.data, path)))

    def _parts(self, imported: Import) -> dict[str, list[str]]:
        """Return the files that an import of a folder brings, by the folder that each will be in."""
        files, language = self._code.files, self._code.files[imported.source].language
        parts: dict[str, list[str]] = defaultdict(list)
        for path in self._today.tree.children(imported.target):
            if path in files and files[path].language == language and not files[path].test:
                parts[self._folder(path)].append(path)
        return parts

    def _target(self, use: Use) -> str:
        is_whole = self._code.conventions_of(use.path).scoping.imports_directories
        return self._folder(use.of.path) if is_whole else self._places.home(use.of.path)

    def _folder(self, path: str) -> str:
        return paths.parent(self._places.home(path))

    def _package(self, path: str, file: CodeFile) -> str:
        """Name a file's package. Where imports write its full name, it may lie in several modules."""
        is_named = file.scope and self._code.conventions_of(path).scoping.has_full_names
        return f"{file.language}:{file.package}" if is_named else file.scope

    def _later_package(self, path: str) -> str:
        return self._package(path, self._later[self._places.home(path)])

    def _is_scoped(self, path: str) -> bool:
        return bool(self._code.files[path].scope)
