"""Which members override or implement which."""

from collections.abc import Iterator

from ..expressions import Function, Structure, Symbol, Variable, is_interface, overlap, undeferred
from .files import SourceFiles
from .resolution import Resolver
from .values import Shape, TypedValue


class Hierarchy:
    def __init__(self, files: SourceFiles, resolver: Resolver) -> None:
        self._files, self._resolver = files, resolver
        self._joined: dict[tuple[Symbol, bool], list[TypedValue]] = {}

    def owners(self, symbol: Symbol) -> list[TypedValue]:
        """Return an instance of the type that a member belongs to, which may be declared elsewhere."""
        owner, resolver = symbol.owner, self._resolver
        if owner and owner.kind == "addition" and owner.extends:
            return list(resolver.instances(resolver.values(owner.extends)))
        return [TypedValue(owner, 0)] if owner else []

    def joined(self, symbol: Symbol, *, is_near: bool = False) -> list[TypedValue]:
        """Return the subtypes that inherit a method and have further bases, whose members it may so implement.

        With `is_near`, only the method's own package is looked at.
        """
        if (symbol, is_near) not in self._joined:
            is_inherited = symbol.is_virtual and symbol.kind == "function"
            owners = (owner.shape for owner in (self.owners(symbol) if is_inherited else ()))
            names = [shape.name for shape in owners if isinstance(shape, Structure) and shape.name]
            subtypes = (
                TypedValue(subtype, 0)
                for name in names
                for path in self._files.joining(symbol.path, name, is_near=is_near)
                for subtype in self._resolver.lookup.names(path).subtypes(name)
            )
            self._joined[symbol, is_near] = [
                subtype
                for subtype in subtypes
                if any(match.target is symbol for match in self._resolver.members(subtype, symbol.name))
            ]
        return self._joined[symbol, is_near]

    def ancestry(self, symbol: Symbol) -> set[Shape]:
        """Return the types whose values may run a member: its own, those that it is joined to, and their bases."""
        resolver = self._resolver
        types = (*self.owners(symbol), *self.joined(symbol))
        shapes = {base.shape for owner in types for base in resolver.lineage(owner)}
        return shapes.union(*(resolver.parts(shape, "") for shape in shapes if isinstance(shape, Structure)))

    def overridden(self, symbol: Symbol) -> list[Symbol]:
        """Return the members above one, the nearest first, in the bases and interfaces that its type declares."""
        if not (symbol.owner and symbol.is_virtual):
            return []
        return self._above(symbol, symbol.owner)

    def replaced_in_subtypes(self, symbol: Symbol) -> list[Symbol]:
        """Return the members of other bases that a subtype replaces by inheriting this one, as from a mixin."""
        subtypes = (value.shape for value in self.joined(symbol) if isinstance(value.shape, Structure))
        return [above for subtype in subtypes for above in self._above(symbol, subtype)]

    def _above(self, symbol: Symbol, structure: Structure) -> list[Symbol]:
        resolver = self._resolver
        parts = (part for base in resolver.ancestors(structure) for part in resolver.parts(base, symbol.name))
        members = (above for part in parts for above in part.members(symbol.name))
        return [above for above in members if above.owner is not symbol.owner and _can_replace(symbol, above)]

    def implied(self, symbol: Symbol) -> Iterator[Symbol]:
        """Yield the members of the interfaces that a member's type satisfies without saying so."""
        for path in self._files.with_interface_member(symbol.path, symbol.name):
            for above in self._resolver.lookup.names(path).symbols(symbol.name):
                if self._implements_implicitly(symbol, above, is_near=False):
                    yield above

    def replaces(self, symbol: Symbol, above: Symbol) -> bool:
        return above in self.overridden(symbol) or self._implements_implicitly(symbol, above, is_near=True)

    def _implements_implicitly(self, symbol: Symbol, above: Symbol, *, is_near: bool) -> bool:
        interface, own = above.owner, symbol.owner
        if not (interface and own and interface.kind == "interface" and own.kind != "interface"):
            return False
        return _can_replace(symbol, above) and self.satisfies(symbol, TypedValue(interface, 0), is_near=is_near)

    def interfaces(self, value: TypedValue) -> list[Structure]:
        """Return the interfaces among a value's type and its bases."""
        shapes = (base.shape for base in self._resolver.lineage(value))
        return list(filter(is_interface, shapes))

    def satisfies(self, symbol: Symbol, interface: TypedValue, *, is_near: bool = False) -> bool:
        """Tell whether a member's type has every member of an interface, in a language where that is enough."""
        if not self._files.scoping(symbol.path).interface_member:
            return False
        interfaces = self.interfaces(interface)
        needed = [member for one in interfaces for name in one.member_names() for member in one.members(name)]
        types = (*self.owners(symbol), *self.joined(symbol, is_near=is_near))
        return any(all(self._has(owner, member) for member in needed) for owner in types)

    def _has(self, owner: TypedValue, needed: Symbol) -> bool:
        targets = (match.target for match in self._resolver.members(owner, needed.name))
        symbols = (target for target in targets if isinstance(target, Symbol))
        return any(_can_replace(symbol, needed) and self._takes_the_same(symbol, needed) for symbol in symbols)

    def _takes_the_same(self, one: Symbol, other: Symbol) -> bool:
        """Tell whether two methods agree in their parameters and results, wherever both types are the repository's."""
        first, second = undeferred(one.meaning), undeferred(other.meaning)
        is_static = self._files.scoping(one.path).has_static_types
        if not (is_static and isinstance(first, Function) and isinstance(second, Function)):
            return True
        signatures = ([function.result, *(value for _, value in function.parameters)] for function in (first, second))
        for pair in zip(*signatures, strict=False):
            left, right = ({value.shape for value in self._resolver.values(side)} for side in pair)
            is_named = any(isinstance(shape, Structure) and shape.path and shape.name for shape in left | right)
            if is_named and left.isdisjoint(right) and not any(isinstance(shape, Variable) for shape in left | right):
                return False
        return True


def _can_replace(symbol: Symbol, above: Symbol) -> bool:
    if not (symbol.is_virtual and above.is_virtual) or (symbol.is_assigned and above.is_typed):
        return False
    if symbol.kind != "function" or above.kind != "function":
        return True
    own, other = undeferred(symbol.meaning), undeferred(above.meaning)
    return not (isinstance(own, Function) and isinstance(other, Function)) or overlap(own.arities, other.arities)
