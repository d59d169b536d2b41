"""The source files of a snapshot, each read and parsed at most once while it is in use."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from copy import copy
from functools import cache, lru_cache, partial
from itertools import islice

from ...repository import paths
from ...repository.private import WITHHELD, Privacy
from ...repository.source import Source, read_code_or_nothing
from ...repository.tree import Tree
from ..conventions import Scoping
from ..expressions import Function, Symbol, undeferred
from ..model import Code
from ..names import FileNames
from ..whole_words import holds_word, lines_holding
from .model import Defined, placed

_PARSED_FILES = 600
_READ_FILES = 20_000
_LINE_WIDTH = 100
_MOST_JOINING = 20
"""A base that is joined to others in more files than this is mostly joined to the same few."""


class SourceFiles:
    def __init__(self, source: Source, privacy: Privacy, tree: Tree, code: Code) -> None:
        self.privacy, self._tree, self.code = privacy, tree, code
        self.data = lru_cache(_READ_FILES)(partial(read_code_or_nothing, source))
        self._neighbourhoods = cache(self._group_by_neighbourhood)
        self.at = lru_cache(_READ_FILES)(self._at)
        self._names = lru_cache(_PARSED_FILES)(code.reader.names_of)
        self._definitions = lru_cache(_READ_FILES)(self.definitions_in)
        self.neighbours = lru_cache(_READ_FILES)(self._neighbours)
        self._top_names: dict[str, dict[str, list[str]]] = {}
        self.implied_members = lru_cache(_READ_FILES)(self._implied_members)
        self.package_files = {one.scoping.package_file for one in code.conventions.values()} - {""}
        self._to_parse: Callable[[str], bytes] = self.data
        self._lines_in_view: Callable[[str], tuple[int, ...]] = lambda _path: ()

    def about(self, words: Collection[str], *, keeps_types: bool = False) -> "SourceFiles":
        """Return the same files, of which only the parts that concern some words are parsed."""
        view = copy(self)
        view._to_parse = cache(partial(self._excerpt, words, keeps_types))
        view._lines_in_view = cache(partial(view._lines_holding, words))
        return view

    def pinned(self) -> "SourceFiles":
        """Return the same files for one search, which keeps its symbols even if the shared cache drops a file."""
        view = copy(self)
        view._names = cache(self._names)
        return view

    def names(self, path: str) -> FileNames:
        return self._names(path, self._to_parse(path))

    def definitions(self, path: str) -> list[Defined]:
        return self._definitions(path, self._to_parse(path)) if path in self.code.files else []

    def definitions_in(self, path: str, data: bytes, lines: Sequence[int] | None = None) -> list[Defined]:
        """Return all the definitions that a file would have with this text, or at least those on some sorted lines."""
        outline = self.code.reader.outline(path, data, is_complete=True, lines=lines)
        return sorted(placed(path, outline), key=lambda defined: defined.first_line)

    def defined_by(self, symbol: Symbol) -> Defined | None:
        """Return the definition that a declaration is, or is one of the overloads or assignments of."""
        if not (symbol.chain and symbol.path):
            return None
        namesakes = self._namesakes(symbol)
        if found := _listed_as(symbol, namesakes):
            return next(one for one in sorted(namesakes, key=lambda one: one.is_extension) if one.chain == found.chain)
        implied = self.implied_members(symbol.path, symbol.name) if symbol.owner else ()
        return next((one for one in implied if one.chain == symbol.chain), None)

    def is_declaration_of(self, symbol: Symbol, defined: Defined) -> bool:
        if symbol.chain == defined.chain or not symbol.chain:
            return bool(symbol.chain)
        listed = _listed_as(symbol, self._namesakes(symbol))
        return listed is not None and listed.chain == defined.chain

    def _namesakes(self, symbol: Symbol) -> list[Defined]:
        return [one for one in self._around(symbol.path, symbol.line) if one.chain[-1] == symbol.name]

    def _around(self, path: str, line: int) -> list[Defined]:
        """Return some of a file's definitions: those on a line and, if that has a word in view, on all that have."""
        lines = self._lines_in_view(path)
        if line in lines and path in self.code.files:
            return self._definitions(path, self._to_parse(path), lines)
        return self.definitions(path)

    def _implied_members(self, path: str, part: str) -> list[Defined]:
        """Return the members that are no entry of a file's outline, such as the fields that a constructor assigns.

        Code is never `within` one of them, since the line of `self.x = f()` belongs to its method. With a `part`
        of a name, the others are left out.
        """
        if path not in self.code.files or not self.scoping(path).is_followed:
            return []
        listed: dict[str, list[Defined]] = defaultdict(list)
        for defined in self.definitions(path):
            listed[defined.chain[-1]].append(defined)
        chains = {defined.chain for defined in self.definitions(path)}
        rows, found = self.data(path).split(b"\n"), list[Defined]()
        for symbol in self.names(path).members(part):
            if (
                symbol.chain[:-1] in chains
                and symbol.chain not in chains
                and not _listed_as(symbol, listed[symbol.name])
            ):
                chains.add(symbol.chain)
                row = b"".join(rows[symbol.line - 1 : symbol.line]).decode("utf-8", "replace").strip()[:_LINE_WIDTH]
                kind = "method" if isinstance(undeferred(symbol.meaning), Function) else "variable"
                found.append(Defined(path, symbol.chain, kind, symbol.line, symbol.end_line, symbol.line, row, True))
        return found

    def is_fixture(self, defined: Defined) -> bool:
        """Tell whether it is a test runner that calls a function, for the tests that name a parameter after it."""
        pattern = self.scoping(defined.path).fixture_decorator
        rows = self.data(defined.path).split(b"\n") if pattern and defined.first_line < defined.line else []
        return any(re.search(pattern, row) for row in rows[defined.first_line - 1 : defined.line - 1])

    def scoping(self, path: str) -> Scoping:
        return self.code.conventions_of(path).scoping

    def holds(self, path: str, word: str) -> bool:
        """Tell whether a file has a word, whole. It may be in a comment or a string."""
        return holds_word(self.data(path), word)

    def parses(self, path: str, word: str) -> bool:
        """Tell whether a word is left in the part of a file that is parsed, which lacks the long comments."""
        return holds_word(self._to_parse(path), word)

    def line(self, path: str, number: int) -> str:
        """Return the start of a line, to be shown."""
        if self.privacy.reason(path):
            return WITHHELD
        lines = self.data(path).split(b"\n", number)
        return b"".join(lines[number - 1 : number]).decode("utf-8-sig", "replace").strip()[:_LINE_WIDTH]

    def within(self, path: str, line: int) -> Defined | None:
        definitions = self._around(path, line)
        before = definitions[: bisect_right(definitions, line, key=lambda found: found.first_line)]
        return next((found for found in reversed(before) if line <= found.end_line), None)

    def _at(self, place: str) -> Sequence[str]:
        """Return a source file itself, or those directly in a directory."""
        under = self._tree.files_under(place)
        return [path for path in under if place in (path, paths.parent(path)) and path in self.code.files]

    def _neighbours(self, path: str) -> Sequence[str]:
        """Return the files that see a file's names with no import."""
        file = self.code.files[path]
        if file.scope and self.scoping(path).imports_directories:
            return [other for other in self.at(paths.parent(path)) if self.code.files[other].scope == file.scope]
        return self._neighbourhoods()[self.neighbourhood(path)] if file.scope else ()

    def neighbourhood(self, path: str) -> str:
        """Return a key that a file shares with those that see its names. Tests may lie in another source set."""
        file = self.code.files[path]
        return f"{file.language}:{file.package}" if self.scoping(path).has_full_names else file.scope

    def package_name(self, directory: str) -> str:
        return next((self.code.files[path].package for path in self._package_in(directory)), "")

    def neighbours_declaring(self, path: str, name: str) -> list[str]:
        """Return the neighbours of a file that may declare a top-level name. Those of its own source set come alone."""
        files = self.code.files
        if path not in files or not files[path].scope:
            return []
        found = self._indexed(self.neighbourhood(path), lambda: self.neighbours(path)).get(name, [])
        return [other for other in found if files[other].scope == files[path].scope] or found

    def declaring_in(self, directory: str, name: str) -> list[str]:
        """Return the files of an imported directory that may declare a top-level name."""
        return self._indexed(f"/{directory}", lambda: self._package_in(directory)).get(name, [])

    def anywhere_declaring(self, path: str, name: str) -> list[str]:
        """Return all the files of a file's language that have something among their top names."""
        if path not in self.code.files:
            return []
        return self._indexed(f"//{self.code.files[path].language}", lambda: self._of_language(path)).get(name, [])

    def adding_to(self, path: str, type_name: str, member: str) -> list[str]:
        """Return the files that may add a member to a type of some file, or a base if `member` is empty."""
        if path not in self.code.files:
            return []
        if self.scoping(path).adds_from_anywhere:
            homes = self.anywhere_declaring(path, f"{type_name}.")
        elif self.scoping(path).has_full_names:
            own = self.code.reader.top_names(path, partial(self.data, path))
            homes = [
                home for name in own if name.endswith(f" {type_name}") for home in self.anywhere_declaring(path, name)
            ]
        else:
            names = {f"{type_name}.", f"{type_name}.{member}"}
            homes = [home for name in sorted(names) for home in self.neighbours_declaring(path, name)]
        return [home for home in homes if not member or self.holds(home, member)]

    def with_interface_member(self, path: str, name: str) -> list[str]:
        """Return the files that may declare a member in an interface that the types of a file implement implicitly."""
        if not (pattern := self.scoping(path).interface_member):
            return []
        search = re.compile(pattern % re.escape(name.encode())).search
        return [other for other in self.able_to_name(path, name) if search(self.data(other))]

    def joining(self, path: str, type_name: str, *, is_near: bool) -> list[str]:
        """Return some files in which a type may have a type of some file as one of several bases."""
        if path not in self.code.files:
            return []
        others = self.neighbours(path) or [path] if is_near else self._of_language(path)
        holders = (other for other in others if self.holds(other, type_name))
        found = (other for other in holders if self.code.reader.names_of(other, self.data(other)).may_join(type_name))
        return list(islice(found, _MOST_JOINING))

    def able_to_name(self, path: str, name: str) -> list[str]:
        """Return the files that hold a name of some file's, and are not barred from seeing it."""
        others = self._of_language(path) if self.scoping(path).can_export(name) else self.neighbours(path) or [path]
        return [other for other in others if self.holds(other, name)]

    def _of_language(self, path: str) -> list[str]:
        language = self.code.files[path].language
        return [other for other, file in self.code.files.items() if file.language == language]

    def _package_in(self, directory: str) -> Sequence[str]:
        """Return the files that an import of a directory brings. Tests there may be a package of their own."""
        files, every = self.code.files, self.at(directory)
        scopes = {files[path].scope for path in every if not files[path].test}
        return [path for path in every if files[path].scope and (not scopes or files[path].scope in scopes)]

    def _indexed(self, key: str, members: Callable[[], Sequence[str]]) -> dict[str, list[str]]:
        if key not in self._top_names:
            index: dict[str, list[str]] = defaultdict(list)
            for path in members():
                for name in set(self.code.reader.top_names(path, partial(self.data, path))):
                    index[name].append(path)
            self._top_names[key] = index
        return self._top_names[key]

    def _group_by_neighbourhood(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = defaultdict(list)
        for path in self.code.files:
            found[self.neighbourhood(path)].append(path)
        return found

    def _lines_holding(self, words: Collection[str], path: str) -> tuple[int, ...]:
        return lines_holding(self._to_parse(path), words)

    def _excerpt(self, words: Collection[str], keeps_types: bool, path: str) -> bytes:
        return self.code.reader.excerpt(path, self.data(path), words, keeps_types=keeps_types)


def _listed_as(symbol: Symbol, namesakes: Sequence[Defined]) -> Defined | None:
    """Return the entry of an outline that stands for a declaration, among those of its name."""
    if same := next((one for one in namesakes if one.chain == symbol.chain), None):
        return same
    # An outline may name the things around a declaration otherwise, as it does for a default export.
    around = (one for one in namesakes if one.first_line <= symbol.line <= one.end_line and not symbol.is_assigned)
    return next((one for one in around if len(one.chain) >= len(symbol.chain) and symbol.line <= one.line + 2), None)
