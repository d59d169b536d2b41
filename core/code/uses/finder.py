"""A snapshot's definitions and uses. All is found when first asked for, and kept only in memory."""

from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property, lru_cache
from typing import NamedTuple

from ...errors import DriftmapError
from ...repository.private import WITHHELD, Privacy
from ...repository.source import Source
from ...repository.tree import Tree
from ..expressions import ANY_KIND, Expression, Structure, Symbol, Wanted
from ..model import Code
from ..name_lines import guess_defined_names
from ..names import Chain
from .dependencies import uses_made_by
from .files import SourceFiles
from .judge import UseJudge
from .model import SEPARATOR, Defined, Use, chain_of
from .resolution import Resolver
from .search import UseSearch

_KEPT_SEARCHES = 2000
_SUGGESTED = 5


class SearchResult(NamedTuple):
    uses: list[Use]
    files: int
    """How many files it had to parse, which is what a walk counts against its bound."""
    implementations: list[Defined]


class UseFinder:
    def __init__(self, source: Source, privacy: Privacy, tree: Tree, code: Code) -> None:
        self.files = SourceFiles(source, privacy, tree, code)
        self.search = lru_cache(_KEPT_SEARCHES)(self._search)

    def uses(self, defined: Defined) -> list[Use]:
        """Return the direct uses: those outside tests first, and the resolved before those matched by name."""
        return self.search(defined).uses

    def definitions(self, path: str, member: str = "") -> list[Defined]:
        """Return one definition for each name in a file. Of overloads, or a type and its `impl` blocks, the first.

        Those of a private file have no signature. If one `member` is wanted, others that the outline lacks are not
        sought, which spares most of the work.
        """
        found: dict[Chain, Defined] = {}
        every = (*self.files.definitions(path), *self.files.implied_members(path, member))
        for defined in sorted(every, key=lambda defined: defined.is_extension):
            found.setdefault(defined.chain, defined)
        definitions = sorted(found.values(), key=lambda defined: defined.line)
        if self.files.privacy.reason(path):
            return [defined._replace(signature=WITHHELD) for defined in definitions if defined.kind != "test"]
        return definitions

    def as_implied_member(self, path: str, chain: Chain) -> Defined | None:
        """Return a member that a file has outside its outline, as when a property has become an assigned field."""
        members = self.files.implied_members(path, chain[-1]) if chain[:-1] else ()
        return next((member for member in members if member.chain == chain), None)

    def named(self, name: str, path: str | None = None) -> list[Defined]:
        """Return the definitions that a name may mean, in one file or in all. A whole name beats the end of one."""
        chain = chain_of(name)
        holders = [path] if path else (path for path in self.files.code.files if self.files.holds(path, chain[-1]))
        found = [
            defined
            for holder in holders
            for defined in self.definitions(holder)
            if defined.chain[-len(chain) :] == chain or defined.name == name
        ]
        if path:
            return [defined for defined in found if defined.name in (name, ".".join(chain))] or found
        # Neither an `impl` block for another file's type defines it, nor a test that has its name for a title.
        return [defined for defined in found if not (defined.is_extension or defined.kind == "test")] or found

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
        if own := next((one for one in self.definitions(owner.path, name) if one.chain == (*owner.chain, name)), None):
            return own
        judge = UseJudge(self.files, owner)
        resolver, wanted = judge.resolver, Wanted(frozenset((*ANY_KIND, "constructor")))
        matches = (match for value in judge.values for match in resolver.members(value, name, wanted))
        return next(iter(self._defined(match.target for match in matches)), None)

    def knows_all_members(self, owner: Defined) -> bool:
        """Tell whether all of a type's bases are in the repository, so that a member which is not found is absent."""
        judge = UseJudge(self.files, owner)
        shapes = [base.shape for value in judge.values for base in judge.resolver.lineage(value)]
        return bool(shapes) and all(isinstance(shape, Structure) and shape.path for shape in shapes)

    def overridden(self, defined: Defined) -> list[Defined]:
        """Return the members of bases and interfaces that a member overrides or implements, the nearest first."""
        return self._defined(UseJudge(self.files, defined).above) if defined.is_member else []

    def implementations(self, defined: Defined) -> list[Defined]:
        """Return the members that override or implement a member."""
        return self.search(defined).implementations if defined.is_member else []

    def used_in(self, user: Defined) -> list[Use]:
        """Return the uses of other definitions that stand inside one, by their lines.

        They are all resolved, but in a language that has no resolver.
        """
        return uses_made_by(self.files, user)

    def _extended_by(self, block: Defined) -> Defined | None:
        """Return the type that a block adds to, since the block has no uses of its own."""
        resolver = Resolver(self.files.pinned(), block.path)
        written = (added.extends for added in resolver.lookup.names(block.path).additions(block.chain[-1], ""))
        shapes = (value.shape for one in written if one for value in resolver.values(one))
        homes = (shape.path for shape in shapes if isinstance(shape, Structure) and shape.path)
        return next((one for home in homes for one in self.named(block.chain[-1], home) if not one.is_extension), None)

    def _defined(self, targets: Iterable[Expression]) -> list[Defined]:
        found = (self.files.defined_by(target) for target in targets if isinstance(target, Symbol))
        return self._shown(filter(None, found))

    def _shown(self, definitions: Iterable[Defined]) -> list[Defined]:
        """Return each definition once. Those of a private file have no signature."""
        reason = self.files.privacy.reason
        return [one._replace(signature=WITHHELD) if reason(one.path) else one for one in dict.fromkeys(definitions)]

    def _search(self, defined: Defined) -> SearchResult:
        if defined.is_extension and (extended := self._extended_by(defined)):
            return self.search(extended)
        search = UseSearch(self.files, defined)
        uses = search.run()
        below = sorted(search.implementations, key=lambda one: (one.path, one.line))
        return SearchResult(uses, search.files_searched, self._shown(below))
