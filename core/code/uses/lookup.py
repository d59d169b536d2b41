"""What a top-level name means in a file, by its imports, its package and the exports of other files."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from ...repository import paths
from ..expressions import ANY_KIND, UNKNOWN, Expression, Kinds, ModuleAt, Outside, Structure, Symbol
from ..names import DEFAULT, EVERYTHING, PACKAGE_NAME, Binding, Chain
from .files import SourceFiles

_MembersOf = Callable[[Expression, str, Kinds], list[Expression]]


class NameLookup:
    """Each answer is a list of symbols, modules and things outside the repository."""

    def __init__(self, files: SourceFiles, members_of: _MembersOf, gone: Symbol | None) -> None:
        """`members_of` looks into what is no module, for an import such as that of a static member."""
        self._files, self._members_of = files, members_of
        self._gone = gone if gone and len(gone.chain) == 1 else None
        self.names = files.names
        self._binding = cache(self._find_bindings)
        self._package_name = cache(files.package_name)
        self._answers: dict[tuple[str, str, Kinds, bool], list[Expression]] = {}

    def in_file(self, path: str, word: str, offset: int, kinds: Kinds) -> list[Expression]:
        if word.startswith("."):
            return self._declared(self._files.anywhere_declaring(path, word), word, kinds)
        bindings = self.bindings_for(path, (word,), offset)
        imported = self.taken_by(path, bindings, kinds)
        if imported and bindings[0].start:
            return imported
        if found := [*self._declared([path], word, kinds), *imported] or self._gone_from(word, path.__eq__):
            return found
        if bindings:
            return [UNKNOWN]
        if found := self._declared(self._files.neighbours_declaring(path, word), word, kinds):
            return found
        if found := self._gone_from(word, lambda home: home in self._files.neighbours(path)):
            return found
        wildcards = (one for one in self._binding(path, (EVERYTHING,)) if one.start <= offset < one.end)
        return self._through_wildcards(path, wildcards, word, kinds)

    def bindings_for(self, path: str, chain: Chain, offset: int) -> list[Binding]:
        """Return the innermost imports that bind a name, which may have several parts."""
        found = [one for one in self._binding(path, chain) if one.start <= offset < one.end]
        innermost = max((binding.start for binding in found), default=0)
        return [binding for binding in found if binding.start == innermost]

    def taken_by(self, path: str, bindings: Iterable[Binding], kinds: Kinds = ANY_KIND) -> list[Expression]:
        found: list[Expression] = []
        for binding in bindings:
            if not binding.targets:
                name = (binding.taken or binding.local or ("",))[-1]
                found.append(self.names(path).library.get(name) or Outside(name))
            for place in binding.targets:
                found += self._follow(place, self._without_package(place, binding.taken), kinds, place == path)
        return found

    def in_module(self, place: str, word: str, kinds: Kinds, *, is_inside: bool = False) -> list[Expression]:
        """Return what a module gives out under a name, or, if `is_inside`, what the name means at its top level."""
        key = (place, word, kinds, is_inside)
        if key not in self._answers:
            # Modules may pass a name on to each other in a cycle.
            self._answers[key] = []
            found = self.in_file(place, word, 0, kinds) if is_inside else self._given_out(place, word, kinds)
            self._answers[key] = [one for one in found if one is not UNKNOWN]
        return self._answers[key]

    def additions(self, structure: Structure, member: str) -> list[Structure]:
        """Return the blocks that may add a member to a type, or bases if `member` is empty. Only the names match."""
        if not (structure.path and structure.name) or structure.kind == "addition":
            return []
        homes = self._files.adding_to(structure.path, structure.name, member)
        return [added for home in homes for added in self.names(home).additions(structure.name, member)]

    def _follow(self, place: str, chain: Chain, kinds: Kinds, is_inside: bool) -> list[Expression]:
        found: list[Expression] = [ModuleAt(place)]
        for index, word in enumerate(chain, 1):
            wanted = kinds if index == len(chain) else ANY_KIND
            if index == 1:
                found = self.in_module(place, word, wanted, is_inside=is_inside)
            else:
                found = [inner for outer in found for inner in self._members_of(outer, word, wanted)]
        return found

    def _given_out(self, place: str, word: str, kinds: Kinds) -> list[Expression]:
        files = self._files
        if gone := self._gone_from(word, lambda home: place in (home, paths.parent(home))):
            return gone
        if place not in files.code.files:
            declared = self._declared(files.declaring_in(place, word), word, kinds)
            return declared or self._submodules(place, word)
        scoping = files.scoping(place)
        if not scoping.barrels:
            return self._declared([place], word, kinds)
        may_name = files.holds(place, word) or word == DEFAULT
        if not (may_name or re.search(scoping.wildcard, files.data(place))):
            return self._submodules(place, word)
        bindings = self.names(place).bindings
        found = self.taken_by(place, (one for one in bindings(word) if one.exported == word), kinds)
        found += () if scoping.exports else self._declared([place], word, kinds)
        wildcards = (one for one in bindings(EVERYTHING) if one.exported == EVERYTHING)
        return [*found, *self._submodules(place, word)] or self._through_wildcards(place, wildcards, word, kinds)

    def _through_wildcards(self, path: str, bindings: Iterable[Binding], word: str, kinds: Kinds) -> list[Expression]:
        for binding in bindings:
            for place in binding.targets:
                chain = (*self._without_package(place, binding.taken), word)
                if found := self._follow(place, chain, kinds, place == path):
                    return found
        return []

    def _declared(self, homes: Iterable[str], word: str, kinds: Kinds) -> list[Expression]:
        symbols: Iterable[Symbol] = (symbol for home in homes for symbol in self.names(home).declared(word))
        return [symbol for symbol in symbols if symbol.kind in kinds]

    def _gone_from(self, word: str, is_home: Callable[[str], bool]) -> list[Expression]:
        return [self._gone] if self._gone and self._gone.name == word and is_home(self._gone.path) else []

    def _submodules(self, place: str, name: str) -> list[Expression]:
        files, found = self._files, list[Expression]()
        for package_file in files.package_files:
            if place not in files.code.files or paths.name(place) == package_file:
                inner = paths.child(paths.parent(place) if place in files.code.files else place, name)
                candidates = (inner + paths.extension(package_file), f"{inner}/{package_file}")
                found += (ModuleAt(path) for path in candidates if path in files.code.files)
        return found

    def _without_package(self, place: str, chain: Chain) -> Chain:
        """Drop the start of an import that only spells the declared name of its target's package."""
        for path in self._files.at(place) if chain else ():
            if not self._files.scoping(path).has_full_names:
                break
            package = tuple(self._files.code.files[path].package.split("."))
            if chain[: len(package)] == package:
                return chain[len(package) :]
        return chain

    def _find_bindings(self, path: str, chain: Chain) -> list[Binding]:
        """Return all of a file's imports that bind a name, wherever they are visible."""
        return [
            one
            for one in self.names(path).bindings(chain[0])
            if chain == ((self._package_name(one.targets[0]),) if one.local == (PACKAGE_NAME,) else one.local)
        ]
