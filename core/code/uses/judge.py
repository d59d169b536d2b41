"""Whether one occurrence of a name is a use of one definition, and how sure that is."""

from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from ..expressions import (
    UNKNOWN,
    Either,
    Expression,
    Function,
    Instance,
    MemberOf,
    Name,
    Outside,
    Structure,
    Super,
    Symbol,
    undeferred,
)
from ..names import Binding, Occurrence, UseKind
from .files import SourceFiles
from .hierarchy import Hierarchy
from .model import Defined
from .resolution import Resolver
from .values import Match, Shape, TypedValue


class UseVerdict(NamedTuple):
    kind: UseKind
    resolved: bool = True
    through: Symbol | None = None
    override: Symbol | None = None
    """The member that takes the definition's place."""


class UseJudge:
    def __init__(self, files: SourceFiles, goal: Defined) -> None:
        self._goal = goal
        files = files.pinned()
        declared = files.names(goal.path).symbols(goal.chain[-1])
        self.symbols = [one for one in declared if files.is_declaration_of(one, goal)]
        is_field = goal.is_member and goal.kind == "variable"
        kind = "function" if goal.kind in ("function", "method") else "value" if is_field else "class"
        gone = None if self.symbols else Symbol(goal.path, goal.chain[-1], 0, kind, UNKNOWN, chain=goal.chain)
        self.symbols += [gone] if gone else []
        self.resolver = Resolver(files, goal.path, gone)
        self.hierarchy = Hierarchy(files, self.resolver)

    @property
    def values(self) -> list[TypedValue]:
        """What the definition is, or its instances if it is a type."""
        return [value for own in self.symbols for value in self.resolver.instances(self.resolver.values(own))]

    @cached_property
    def above(self) -> list[Symbol]:
        """The members that the definition overrides or implements, the nearest first."""
        hierarchy = self.hierarchy
        searches = (hierarchy.overridden, hierarchy.replaced_in_subtypes, hierarchy.implied)
        found = (above for own in self.symbols for search in searches for above in search(own))
        return list(dict.fromkeys(found))

    @property
    def is_extension(self) -> bool:
        """Whether the definition is a function that is called as if it were another type's member."""
        meanings = (undeferred(own.meaning) for own in self.symbols if own.kind == "function")
        return any(isinstance(meaning, Function) and meaning.receiver for meaning in meanings)

    def takes(self, path: str, binding: Binding) -> bool:
        """Tell whether an import or an export names the definition."""
        return any(target in self.symbols for target in self.resolver.lookup.taken_by(path, [binding]))

    def judge(self, occurrence: Occurrence) -> UseVerdict | None:
        _, kind, expression = occurrence
        if kind == "parameter":
            return None
        try:
            if kind == "override":
                return self._declaration(expression) if isinstance(expression, Symbol) else None
            return self._reference(kind, expression)
        except RecursionError:
            return UseVerdict("read" if kind == "override" else kind, resolved=False)

    def _reference(self, kind: UseKind, expression: Expression) -> UseVerdict | None:
        matches = self.resolver.matches(expression)
        if not self._goal.is_member:
            matches = [*matches, *self._behind_local(matches)]
        if any(match.target in self.symbols for match in matches):
            return UseVerdict(kind)
        if not self._goal.is_member:
            return None
        for match in matches:
            if isinstance(match.target, Symbol) and match.target in self.above and self._may_be_own(match.receiver):
                return UseVerdict(kind, resolved=False, through=match.target)
        return UseVerdict(kind, resolved=False) if self._may_mean_it(expression, matches) else None

    def constructs(self, occurrence: Occurrence) -> bool:
        """Tell whether a call of a type, or of a word such as `super`, runs the definition."""
        matches = self.resolver.constructed_by(occurrence.expression) if occurrence.kind == "call" else ()
        return any(match.target in self.symbols for match in matches)

    def heirs(self, path: str, words: Collection[str]) -> set[str]:
        """Return the names of a file's types that inherit the constructor from a base with one of some names."""
        names = self.resolver.lookup.names(path)
        subtypes = (subtype for word in sorted(words) for subtype in names.subtypes(word))
        return {
            subtype.name
            for subtype in subtypes
            if subtype.name
            and any(match.target in self.symbols for match in self.resolver.constructors(TypedValue(subtype)))
        }

    def _declaration(self, symbol: Symbol) -> UseVerdict | None:
        if symbol in self.symbols or not symbol.owner:
            return None
        is_value = symbol.owner.kind == "literal" and not isinstance(undeferred(symbol.meaning), Function)
        if is_value:
            expected = self.resolver.values(Instance(symbol.owner.bases[-1]))
            matches = [match for value in expected for match in self.resolver.members(value, symbol.name)]
            if any(match.target in self.symbols for match in matches):
                return UseVerdict("write")
        elif any(self.hierarchy.replaces(symbol, own) for own in self.symbols):
            return UseVerdict("override", override=symbol)
        if symbol.owner.kind != "literal" or not self._is_structural:
            return None
        bases = self.resolver.lineage(TypedValue(symbol.owner, 0))
        is_unknown = any(value.shape is UNKNOWN for value in bases) and not self.hierarchy.overridden(symbol)
        if not (is_unknown and self._resembles(symbol.owner, symbol.name)):
            return None
        return UseVerdict("write" if is_value else "override", resolved=False)

    def _resembles(self, literal: Structure, key: str) -> bool:
        """Tell whether a literal of unknown type has no other keys, or one that the definition's type has too."""
        others = [name for name in literal.member_names() if name != key]
        owners = [owner for own in self.symbols for owner in self.hierarchy.owners(own)]
        matches = (match for owner in owners for name in others for match in self.resolver.members(owner, name))
        return not others or any(isinstance(match.target, Symbol) for match in matches)

    def _behind_local(self, matches: Sequence[Match]) -> list[Match]:
        """Return what a variable was taken out of a module as, in `const { run } = module`."""
        symbols = (
            match.target for match in matches if isinstance(match.target, Symbol) and match.target.kind == "value"
        )
        taken = (undeferred(symbol.meaning) for symbol in symbols if symbol not in self.symbols)
        named = (one for one in taken if isinstance(one, MemberOf) and one.name == self._goal.chain[-1])
        return [match for member in named for match in self.resolver.matches(member)]

    def _may_be_own(self, receiver: TypedValue | None) -> bool:
        """Tell whether a value of some declared type may in fact be of the definition's type."""
        if receiver is None:
            return False
        lineage = self.resolver.lineage(receiver)
        named = next((one for one in lineage if isinstance(one.shape, Structure | Outside)), None)
        if named is None:
            return False
        shape = named.shape
        if shape in self._ancestry or (isinstance(shape, Structure) and shape.kind == "anonymous"):
            return True
        return any(self.hierarchy.satisfies(own, named) for own in self.symbols) and bool(
            self.hierarchy.interfaces(named)
        )

    def _may_mean_it(self, expression: Expression, matches: Sequence[Match]) -> bool:
        """Tell whether a name that does not lead to a member may still mean it, for all that is known."""
        if isinstance(expression, Name) and not expression.receivers:
            return False
        if isinstance(expression, Name | MemberOf) and all(
            one.kind not in expression.wanted.kinds for one in self.symbols
        ):
            return False
        if isinstance(expression, MemberOf) and isinstance(undeferred(expression.of), Super):
            return any(match.target is UNKNOWN for match in matches)
        for match in matches:
            if match.target is UNKNOWN:
                return True
            is_foreign = isinstance(match.target, Either | Outside)
            if is_foreign and match.receiver and match.receiver.shape != Outside() and self._may_be_own(match.receiver):
                return True
        return False

    @cached_property
    def _ancestry(self) -> set[Shape]:
        return {shape for own in self.symbols for shape in self.hierarchy.ancestry(own)}

    @cached_property
    def _is_structural(self) -> bool:
        """Whether a literal can be a value of the definition's type."""
        return any(own.owner and own.owner.kind in ("interface", "anonymous") for own in self.symbols)
