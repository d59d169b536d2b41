"""What a call gives and what it expects, with the type arguments that its arguments imply."""

from collections.abc import Iterator, Sequence
from typing import Protocol

from ..expressions import (
    CALLED,
    RECEIVER,
    SELF,
    UNKNOWN,
    Argument,
    CallOf,
    Expression,
    Function,
    ModuleAt,
    Outside,
    Structure,
    UnknownValue,
    Variable,
    undeferred,
)
from .values import (
    UNKNOWN_VALUES,
    Match,
    TypeArguments,
    TypedValue,
    Values,
    at_level,
    has_variables,
    is_known,
    substituted,
    united,
    with_arguments,
)

_DEEPEST_INFERENCE = 4
_PLAIN_CALL = CallOf(UNKNOWN)


class _Resolver(Protocol):
    def values(self, expression: Expression) -> Values: ...
    def value_of(self, match: Match) -> Values: ...
    def instances(self, types: Values) -> Values: ...
    def members(self, value: TypedValue, name: str) -> list[Match]: ...
    def constructors(self, value: TypedValue) -> list[Match]: ...
    def lineage(self, value: TypedValue) -> list[TypedValue]: ...


class CallResolver:
    def __init__(self, resolver: _Resolver, *, is_static: bool) -> None:
        self._resolver, self._is_static = resolver, is_static

    def result(self, callee: TypedValue, call: CallOf) -> Values:
        """Return what a call gives."""
        shape = callee.shape
        if isinstance(shape, Outside):
            if call.is_construction:
                return (at_level(callee, 0),)
            # Only through a type parameter can a library's function give back a type of the repository.
            given = (value for argument in call.arguments for value in self._resolver.values(argument))
            is_outside = self._is_static and not callee.arguments and all(map(_is_plainly_outside, given))
            return (TypedValue(Outside(), 0),) if is_outside else UNKNOWN_VALUES
        if isinstance(shape, Structure | Variable) and callee.level:
            if isinstance(shape, Structure) and shape.variables and not callee.arguments:
                inferred = (self._inferred(function, call.arguments) for function in self.functions(callee))
                callee = with_arguments(callee, next(inferred, ()))
            return self._resolver.instances((callee,))
        found: list[TypedValue] = []
        for function in self.functions(callee):
            if isinstance(function.shape, Function):
                result = self._resolver.values(function.shape.result)
                inferred = self._inferred(function, call.arguments) if has_variables(result) else ()
                found += substituted(result, (*function.arguments, *inferred))
        return united(found) or (() if isinstance(shape, ModuleAt) else UNKNOWN_VALUES)

    def functions(self, value: TypedValue) -> list[TypedValue]:
        """Return the functions that run when a value is called."""
        if not isinstance(value.shape, Structure | Variable):
            return [value] if isinstance(value.shape, Function | UnknownValue) else []
        if not value.level and (
            bounds := [one for one in self._resolver.lineage(value) if isinstance(one.shape, Function)]
        ):
            return bounds
        matches = self._resolver.constructors(value) if value.level else self._resolver.members(value, CALLED)
        return [one for match in matches for one in self._resolver.value_of(match) if isinstance(one.shape, Function)]

    def parameter(self, function: TypedValue, position: int | str, inferred: TypeArguments = ()) -> Values:
        """Return what a function takes at a position, or under a name."""
        if not isinstance(shape := function.shape, Function):
            return UNKNOWN_VALUES
        if position == RECEIVER:
            found = [shape.receiver] if shape.receiver else []
        elif isinstance(position, str):
            found = [value for name, value in shape.parameters if name == position]
        else:
            found = [value for _, value in shape.parameters[position:][:1]]
        return substituted(self._resolver.values(found[0]), (*function.arguments, *inferred)) if found else ()

    def expected(self, argument: Argument) -> Iterator[TypedValue]:
        """Yield what a call expects of one argument, given those before it."""
        call, position = undeferred(argument.call), argument.position
        if not isinstance(call, CallOf):
            yield from UNKNOWN_VALUES
            return
        callees = self._resolver.values(call.of)
        if callees and all(map(_is_plainly_outside, callees)):
            yield TypedValue(Outside(), 0)
            return
        functions = [function for callee in callees for function in self.functions(callee)]
        for function in functions or UNKNOWN_VALUES:
            earlier = call.arguments[:position] if isinstance(position, int) else ()
            is_generic = has_variables(self.parameter(function, position))
            yield from self.parameter(function, position, self._inferred(function, earlier) if is_generic else ())

    def _inferred(self, function: TypedValue, arguments: Sequence[Expression]) -> TypeArguments:
        """Return the type arguments that the arguments of a call imply."""
        inferred: dict[str, Values] = {}
        parameters = function.shape.parameters if isinstance(function.shape, Function) else ()
        for (_, parameter), argument in zip(parameters, arguments, strict=False):
            declared = self._resolver.values(parameter)
            if any(isinstance(one.shape, Variable | Function) or one.arguments for one in declared):
                self.infer(declared, self._resolver.values(argument), inferred, 0)
        return tuple(inferred.items())

    def infer(self, declared: Values, given: Values, inferred: dict[str, Values], depth: int) -> None:
        """Add to `inferred` what the type parameters in a declared type must be for some values to fit it."""
        for pattern in declared if depth < _DEEPEST_INFERENCE and is_known(given) else ():
            shape = pattern.shape
            if isinstance(shape, Variable):
                if shape.name != SELF:
                    inferred.setdefault(shape.name, united(at_level(one, one.level - pattern.level) for one in given))
            elif any(isinstance(one.shape, Function) for one in given):
                for function in self.functions(pattern)[:1]:
                    if has_variables(wanted := self.result(function, _PLAIN_CALL)):
                        results = united(result for one in given for result in self.result(one, _PLAIN_CALL))
                        self.infer(wanted, results, inferred, depth + 1)
            elif pattern.arguments:
                same = (base for one in given for base in self._resolver.lineage(one) if base.shape == shape)
                known = dict(next(same, pattern._replace(arguments=())).arguments)
                for name, inner in pattern.arguments:
                    self.infer(inner, known.get(name, ()), inferred, depth + 1)


def _is_plainly_outside(value: TypedValue) -> bool:
    return isinstance(value.shape, Outside) and not value.arguments
