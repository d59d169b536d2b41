"""A snapshot's definitions and uses. All is found when first asked for, and kept only in memory."""

import re
from difflib import get_close_matches
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...errors import DriftmapError
from ...repository.private import WITHHELD, Privacy
from ...repository.source import Source
from ...repository.tree import Tree
from ..model import Code
from ..name_lines import guess_defined_names
from ..names import EVERYTHING, Chain
from .files import SourceFiles
from .model import SEPARATOR, Defined, Use
from .search import UseSearch

_KEPT_SEARCHES = 2000
_SUGGESTED = 5
_WORD = re.compile(rb"[A-Za-z_$\x80-\xff][\w$\x80-\xff]*+")


class SearchResult(NamedTuple):
    uses: list[Use]
    files: int
    """How many files it had to parse, which is what a walk counts against its bound."""


class UseFinder:
    def __init__(self, source: Source, privacy: Privacy, tree: Tree, code: Code) -> None:
        self.files = SourceFiles(source, privacy, tree, code)
        self.search = lru_cache(_KEPT_SEARCHES)(self._search)

    def uses(self, defined: Defined) -> list[Use]:
        """Return the direct uses: those outside tests first, and the resolved before those matched by name."""
        return self.search(defined).uses

    def definitions(self, path: str) -> list[Defined]:
        """Return one definition for each name in a file. Of overloads, or a type and its `impl` blocks, the first.

        Those of a private file have no signature.
        """
        found: dict[Chain, Defined] = {}
        for defined in sorted(self.files.definitions(path), key=lambda defined: defined.is_extension):
            found.setdefault(defined.chain, defined)
        definitions = sorted(found.values(), key=lambda defined: defined.line)
        if self.files.privacy.reason(path):
            return [defined._replace(signature=WITHHELD) for defined in definitions if defined.kind != "test"]
        return definitions

    def named(self, name: str, path: str | None = None) -> list[Defined]:
        """Return the definitions that a name may mean, in one file or in all. A whole name beats the end of one."""
        chain = _chain_of(name)
        holders = [path] if path else (path for path in self.files.code.files if self.files.holds(path, chain[-1]))
        found = [
            defined
            for holder in holders
            for defined in self.definitions(holder)
            if defined.chain[-len(chain) :] == chain or defined.name == name
        ]
        if path:
            return [defined for defined in found if defined.name in (name, ".".join(chain))] or found
        # An `impl` block for another file's type does not define it.
        return [defined for defined in found if not defined.is_extension] or found

    def require(self, path: str, name: str) -> Defined:
        """Return the one definition that `path::name` means. Raises `DriftmapError`."""
        if path not in self.files.code.files:
            raise DriftmapError(f"{path} is not a source file, so {SEPARATOR}{name} names nothing in it.")
        found = self.named(name, path)
        if len(found) > 1:
            raise DriftmapError(f"{name} could be {' or '.join(defined.id for defined in found[:_SUGGESTED])}.")
        if not found:
            raise self.unknown(name, path)
        return found[0]

    def unknown(self, name: str, path: str | None = None) -> DriftmapError:
        known = [defined.name for defined in self.definitions(path)] if path else [word for _, word in self.likely]
        folded = {word.casefold(): word for word in known if not (path and self.files.privacy.reason(path))}
        near = [folded[word] for word in get_close_matches(name.casefold(), folded, _SUGGESTED)]
        hint = f" The nearest: {', '.join(near)}." if near else ""
        return DriftmapError(f"{path or 'The repository'} has no definition of {name}.{hint}")

    @cached_property
    def likely(self) -> list[tuple[str, str]]:
        """The files and names of what looks like a definition, found without parsing."""
        written = (path for path, file in self.files.code.files.items() if file.origin == "written")
        return [(path, name) for path in written for name in self.likely_in(path)]

    def likely_in(self, path: str) -> list[str]:
        return [] if self.files.privacy.reason(path) else guess_defined_names(self.files.data(path))

    def has_resolver(self, path: str) -> bool:
        """Tell whether the types of receivers are worked out in a file's language."""
        return self.files.scoping(path).is_followed

    def member(self, owner: Defined, name: str) -> Defined | None:
        """Return a type's own or inherited member."""
        members = {defined.chain: defined for defined in self.definitions(owner.path)}
        return next(filter(None, (members.get((*one.chain, name)) for one in self._lineage(owner))), None)

    def knows_all_members(self, owner: Defined) -> bool:
        """Tell whether all of a type's bases are in the repository, so that a member which is not found is absent."""
        return self.has_resolver(owner.path) and re.fullmatch(r"class \w+ ?[:{]?", owner.signature) is not None

    def overridden(self, defined: Defined) -> list[Defined]:
        """Return the members of bases and interfaces that a member overrides or implements, the nearest first."""
        by_chain = {one.chain: one for one in self.definitions(defined.path)}
        owner = by_chain.get(defined.chain[:-1])
        above = (by_chain.get((*base.chain, defined.chain[-1])) for base in self._lineage(owner)[1:]) if owner else ()
        return list(filter(None, above))

    def implementations(self, defined: Defined) -> list[Defined]:
        """Return the members that override or implement a member."""
        return [one for one in self.definitions(defined.path) if defined in self.overridden(one)]

    def _lineage(self, owner: Defined) -> list[Defined]:
        """Return a type and its bases in the same file."""
        types = [owner]
        for one in types:
            words = re.findall(r"\w+", one.signature)
            types += [base for base in self.definitions(owner.path) if base.name in words and base not in types]
        return types

    def used_in(self, user: Defined) -> list[Use]:
        """Return the resolved uses of other definitions that stand inside a definition, by their lines."""
        return [use for use in self.used_by(user) if use.resolved]

    def used_by(self, user: Defined) -> list[Use]:
        """Return the uses that a definition makes of top-level definitions, by their lines."""
        lines = self.files.data(user.path).split(b"\n")[user.first_line - 1 : user.end_line]
        words = {word.decode("utf-8", "replace") for word in _WORD.findall(b"\n".join(lines))}
        carriers = self._carriers(user.path, words)
        homes = (path for path in (*carriers, *self.files.neighbours(user.path)) if self._has_any(path, words))
        found = (
            use
            for home in dict.fromkeys(homes)
            for defined in self.definitions(home)
            if not defined.is_member and defined.chain[-1] in words and defined != user
            for use in UseSearch(self.files, defined, only=carriers).run()
            if use.path == user.path and user.first_line <= use.line <= user.end_line
        )
        return sorted(found, key=lambda use: (use.line, use.of.id))

    def _carriers(self, start: str, words: set[str]) -> set[str]:
        """Return a file and those that may bring it some names. `words` gains what they are called on the way."""
        found, queue = {start}, [start]
        for path in queue:
            bindings = self.files.names(path).bindings() if self._has_any(path, words) else ()
            named = [one for one in bindings if words.intersection(one.local[:1] if path == start else [one.exported])]
            words.update(binding.taken[-1] for binding in named if binding.taken)
            imports = self.files.code.imports_from(path)
            whole = (own.target for own in imports if EVERYTHING in own.names or (path == start and not own.names))
            for place in (*(target for binding in named for target in binding.targets), *whole):
                fresh = [target for target in self.files.at(place) if target not in found]
                found.update(fresh)
                # A package that is imported as a directory passes no names on.
                queue += (target for target in fresh if target == place)
        return found

    def _has_any(self, path: str, words: set[str]) -> bool:
        return any(self.files.holds(path, word) for word in words)

    def _search(self, defined: Defined) -> SearchResult:
        search = UseSearch(self.files, defined)
        return SearchResult(search.run(), search.files_searched)


def _chain_of(name: str) -> Chain:
    return tuple(re.split(r"::|[.#]", name.strip().removesuffix("()")))
