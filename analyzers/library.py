"""The containers that every language has, as far as they pass on the types of what they hold.

One table serves all languages, since a member's name seldom means different things in two of them. Each language
says which of its types are which.
"""

from collections.abc import Mapping

from ..core.code.expressions import (
    CALLED,
    SELF,
    UNKNOWN,
    Either,
    Expression,
    FirstKnown,
    Function,
    Generic,
    Instance,
    MemberOf,
    Outside,
    Structure,
    Symbol,
    TypeOf,
    Variable,
)

ELEMENT, KEY, INDEXED, AWAITED = "<element>", "<key>", "<indexed>", "<awaited>"
"""The members for what a loop is given, for its index or key, for `x[i]`, and for what `await` or `?` gives."""

T, K, V, U, SAME = (Variable(name, UNKNOWN) for name in ("T", "K", "V", "U", SELF))
PLAIN = Outside()
"""A type such as a number or a string."""
_PLACES = [Variable(f"T{index}", UNKNOWN) for index in range(6)]


def function(*types: Expression, receiver: Expression | None = None) -> Function:
    """Return the type of a function, given those of its parameters and last that of its result."""
    *parameters, result = map(Instance, types)
    return Function([("", one) for one in parameters], result, ("U",), receiver and Instance(receiver))


def of(container: Expression, *types: Expression) -> Generic:
    return Generic(container, types)


def holding(container: Structure, *values: Expression) -> Instance:
    """Return a container that holds some values."""
    return Instance(Generic(container, [TypeOf(value) for value in values]))


def element(container: Expression) -> Expression:
    return MemberOf(container, ELEMENT)


def item(container: Expression, index: int) -> Expression:
    """Return what a pattern takes from one place of a tuple or a list."""
    return FirstKnown((MemberOf(container, str(index)), element(container)))


def alias(target: Expression, *variables: Variable) -> Structure:
    return Structure("alias", "", "alias", lambda _name: (), (target,), [variable.name for variable in variables])


def library_type(name: str, *variables: Variable, base: Expression | None = None) -> Structure:
    return Structure("class", "", name, lambda _name: (), [base] if base else (), [one.name for one in variables])


def define(structure: Structure, members: Mapping[str, Expression]) -> Structure:
    """Give a type its members. Each key is several names, and each value is their type."""
    symbols = {
        name: [Symbol("", name, 0, "function" if isinstance(kind, Function) else "value", Instance(kind))]
        for names, kind in members.items()
        for name in names.split()
    }
    structure.members = lambda name: symbols.get(name, ())
    return structure


def named(types: Mapping[str, Expression]) -> dict[str, Expression]:
    """Return a language's library. Each key is several names."""
    return {name: meaning for names, meaning in types.items() for name in names.split()}


SEQUENCE, MAPPING, WRAPPER = library_type("sequence", T), library_type("map", K, V), library_type("wrapper", T)
"""A wrapper holds at most one value, as a promise, an optional or a result does."""
TUPLE, ENTRY = library_type("tuple", *_PLACES), library_type("entry", K, V)
TRANSPARENT = alias(T, T)
"""A type that has the members of its first argument, such as a pointer or `Readonly`."""

_TEST, _CHANGE = function(T, PLAIN), function(T, U)
_ENTRIES = of(SEQUENCE, of(ENTRY, K, V))

define(
    SEQUENCE,
    {
        f"{ELEMENT} {INDEXED} Current": T,
        KEY: PLAIN,
        "get at pop popleft shift peek poll take remove next previous "
        "getFirst getLast removeFirst removeLast peekFirst "
        "peekLast pollFirst pollLast elementAt getOrNull removeAt Dequeue Peek Pop ElementAt __enter__ __aenter__": (
            function(T)
        ),
        "find findLast first last firstOrNull lastOrNull single singleOrNull maxBy minBy maxByOrNull minByOrNull "
        "First FirstOrDefault Last LastOrDefault Single SingleOrDefault Find MaxBy MinBy": function(_TEST, T),
        "findFirst findAny": function(of(WRAPPER, T)),
        "add push append unshift Add": function(T, PLAIN),
        "filter filterNot filterNotNull slice splice concat reverse "
        "reversed toReversed copy values iterator listIterator "
        "stream parallelStream distinct distinctBy limit skip drop takeWhile dropWhile subList toList toSet toArray "
        "toMutableList asSequence sortedBy sortedByDescending onEach iter iter_mut into_iter cloned copied rev drain "
        "chain peekable to_vec as_slice skip_while take_while Where OrderBy OrderByDescending ThenBy ThenByDescending "
        "Skip Take Distinct Concat Reverse ToList ToArray ToHashSet ToImmutableArray AsEnumerable GetEnumerator": (
            function(_TEST, SAME)
        ),
        "sort sorted toSorted sort_by max_by min_by Sort": function(function(T, T, PLAIN), SAME),
        "forEach forEachOrdered some every any all none count sumOf anyMatch allMatch noneMatch removeIf findIndex "
        "indexOfFirst mapToInt mapToLong for_each position retain sort_by_key ForEach Any All Count Sum": (
            function(_TEST, PLAIN)
        ),
        "map mapNotNull Select": function(_CHANGE, of(SEQUENCE, U)),
        "flatMap flat_map filter_map SelectMany": function(function(T, of(SEQUENCE, U)), of(SEQUENCE, U)),
        "reduce": function(function(U, T, UNKNOWN), U, U),
        "associateBy groupBy joinToString ToDictionary GroupBy": function(_TEST, UNKNOWN),
        "filterIsInstance OfType Cast": function(of(SEQUENCE, U)),
        "entries enumerate withIndex": function(of(SEQUENCE, of(TUPLE, PLAIN, T))),
    },
)
define(
    MAPPING,
    {
        ELEMENT: of(ENTRY, K, V),
        KEY: K,
        INDEXED: V,
        "get pop remove setdefault getOrDefault getValue getOrPut "
        "computeIfAbsent putIfAbsent GetValueOrDefault GetOrAdd": (function(V)),
        "set put Add TryGetValue": function(K, V, V),
        "values values_mut into_values": function(of(SEQUENCE, V)),
        "keys keySet __iter__": function(of(SEQUENCE, K)),
        "items entries entrySet iter iter_mut into_iter": function(_ENTRIES),
        "Values": of(SEQUENCE, V),
        "Keys": of(SEQUENCE, K),
        "copy": function(SAME),
    },
)
define(ENTRY, {"0 key Key": K, "1 value Value": V, "getKey": function(K), "getValue": function(V)})
define(
    WRAPPER,
    {
        f"{AWAITED} {ELEMENT} Result Value current": T,
        "get join result orElse orElseGet orElseThrow getOrNull getOrThrow deref await unwrap expect unwrap_or "
        "unwrap_or_else unwrap_or_default": function(T),
        "then map thenApply": function(_CHANGE, of(WRAPPER, U)),
        "flatMap and_then thenCompose": function(function(T, of(WRAPPER, U)), of(WRAPPER, U)),
        "filter ifPresent thenAccept is_some_and inspect": function(_TEST, SAME),
        "map_or map_or_else": function(U, _CHANGE, U),
        "catch finally ConfigureAwait as_ref as_mut as_deref as_deref_mut "
        "take cloned copied ok ok_or ok_or_else map_err "
        "context with_context or or_else": function(SAME),
        "iter into_iter stream": function(of(SEQUENCE, T)),
    },
)
define(TUPLE, {ELEMENT: Either(_PLACES), **{f"{index} Item{index + 1}": place for index, place in enumerate(_PLACES)}})


def callable_type(*types: Expression, names: str = "") -> Structure:
    """Return a generic interface with one method, such as Java's `Function`."""
    variables = dict.fromkeys(kind for kind in types if isinstance(kind, Variable))
    method = function(*types)
    method.variables = ()
    return define(library_type("function", *variables), {f"{CALLED} {names}": method})
