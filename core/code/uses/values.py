"""What an expression is worked out to be, and how type parameters are filled in."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..expressions import UNKNOWN, Expression, Function, ModuleAt, Outside, Structure, UnknownValue, Variable

_LARGEST = 120
"""A value with more parts loses its type arguments. A recursive generic type would otherwise grow without end."""
_MOST_OPTIONS = 64

Shape = Structure | Function | Variable | ModuleAt | Outside | UnknownValue


class TypedValue(NamedTuple):
    shape: Shape
    level: int = 1
    """It is 0 for an instance, 1 for a type, and 2 for the type of a type."""
    arguments: "TypeArguments" = ()
    size: int = 1


Values = tuple[TypedValue, ...]
"""All that something may be."""
TypeArguments = tuple[tuple[str, Values], ...]
"""The instances that each type parameter stands for. Of two with one name, the first counts."""

UNKNOWN_VALUES: Values = (TypedValue(UNKNOWN),)


class Match(NamedTuple):
    """What a name leads to. The target is `UNKNOWN` itself only if the name may mean anything."""

    target: Expression
    arguments: TypeArguments = ()
    receiver: TypedValue | None = None
    """The value that it was looked up on, where a subtype's member may run in its place."""


def united(values: Iterable[TypedValue]) -> Values:
    distinct = tuple(dict.fromkeys(values))
    return distinct if len(distinct) <= _MOST_OPTIONS else (*distinct[:_MOST_OPTIONS], *UNKNOWN_VALUES)


def is_known(values: Values) -> bool:
    return any(value.shape is not UNKNOWN for value in values)


def at_level(value: TypedValue, level: int) -> TypedValue:
    if isinstance(value.shape, UnknownValue | Function | ModuleAt):
        return value
    return TypedValue(value.shape, max(level, 0), value.arguments, value.size)


def with_arguments(value: TypedValue, arguments: TypeArguments) -> TypedValue:
    arguments = tuple(dict(reversed(arguments)).items())[::-1]
    size = 1 + sum(inner.size for _, values in arguments for inner in values)
    if size > _LARGEST:
        arguments, size = tuple((name, UNKNOWN_VALUES) for name, _ in arguments), 1 + len(arguments)
    return TypedValue(value.shape, value.level, arguments, size)


def substituted(values: Values, arguments: TypeArguments) -> Values:
    """Replace type parameters. A function or an inner type keeps the arguments, for what stands inside it."""
    return united(_substituted(values, arguments)) if arguments else values


def _substituted(values: Values, arguments: TypeArguments) -> Iterator[TypedValue]:
    for value in values:
        shape = value.shape
        if isinstance(shape, Variable):
            given = next((given for name, given in arguments if name == shape.name), None)
            yield from (value,) if given is None else (at_level(one, one.level + value.level) for one in given)
            continue
        own = tuple((name, substituted(inner, arguments)) for name, inner in value.arguments)
        if isinstance(shape, Function | Structure) and sees_outer_variables(shape):
            own += tuple(entry for entry in arguments if entry[0] not in shape.variables)
        yield with_arguments(value, own) if own else value


def sees_outer_variables(shape: Shape) -> bool:
    """Tell whether the type parameters of what stands around a function or a type may occur inside it."""
    return isinstance(shape, Function) or (isinstance(shape, Structure) and (shape.is_local or not shape.name))


def has_variables(values: Values) -> bool:
    """Tell whether a type parameter may stand anywhere in some values."""
    return any(
        isinstance(value.shape, Variable)
        or sees_outer_variables(value.shape)
        or any(has_variables(inner) for _, inner in value.arguments)
        for value in values
    )
