"""The small form in which an analyzer says what a piece of code means. `uses/resolution.py` works it out.

Types and values share the form: a written type means the type itself, and `Instance` makes a value of it. An
expression is compared by identity, and its parts are read only when they are needed.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias, TypeGuard

SymbolKind = Literal["value", "component", "function", "constructor", "class", "type"]
"""A `class` may be named as a type and as a value. A `type` may be named only as a type.

A `component` is a constructor's parameter that is also a member, which some languages read by calling it.
"""
Kinds = frozenset[SymbolKind]
TYPES: Kinds = frozenset(("class", "type"))
VALUES: Kinds = frozenset(("value", "component", "function", "class"))
ANY_KIND: Kinds = TYPES | VALUES
ANY_NUMBER = range(1 << 16)

SELF = "<self>"
"""The variable for the type of the value on which a member is looked up."""
CALLED = "<called>"
"""The member that runs when a value is called."""
RECEIVER = "<receiver>"
"""The position of the value on which an extension function is called."""
EVERY_TYPE = "<every>"
"""The entry of a library whose members every value has."""


@dataclass(eq=False, slots=True)
class UnknownValue:
    """Something of which nothing is known."""


@dataclass(eq=False, slots=True)
class Deferred:
    """An expression that is read when it is first needed."""

    read: Callable[[], Expression]
    result: Expression | None = None


@dataclass(eq=False, slots=True)
class Symbol:
    """One declaration of a name."""

    path: str
    name: str
    offset: int
    kind: SymbolKind
    meaning: Expression
    line: int = 0
    end_line: int = 0
    chain: tuple[str, ...] = ()
    """Its name after those of the declarations around it. It is empty inside a function."""
    owner: Structure | None = None
    is_virtual: bool = False
    """Whether it can override a member, and be overridden."""
    is_assigned: bool = False
    """Whether only an assignment such as `self.x = 1` declares it, with no type."""
    is_typed: bool = False
    """Whether it is declared with a type, or as a function. An assignment in a subtype then means this member."""


class Wanted(NamedTuple):
    """Which of the declarations of one name a place in the code can mean."""

    kinds: Kinds = ANY_KIND
    arguments: int | None = None
    """How many arguments it passes, in a language that has overloads."""


@dataclass(eq=False, slots=True)
class Name:
    """A name with nothing before it."""

    path: str
    word: str
    offset: int
    wanted: Wanted
    local: Sequence[Symbol] = ()
    """Its declarations below the top level that are in sight."""
    local_start: int = 0
    """Where the scope of those starts."""
    receivers: Sequence[Expression] = ()
    """The values whose members may be named bare here, the innermost first."""


@dataclass(eq=False, slots=True)
class MemberOf:
    of: Expression
    name: str
    wanted: Wanted = Wanted()  # noqa: RUF009
    extension: Name | None = None
    """The name under which an extension function is looked for, if there is no such member."""


@dataclass(eq=False, slots=True)
class Keyword:
    """The name of an argument. It means a field if `of` is a type that is constructed from its fields."""

    of: Expression
    name: str


@dataclass(eq=False, slots=True)
class CallOf:
    of: Expression
    arguments: Sequence[Expression] = ()
    is_construction: bool = False
    """Whether the syntax shows that `of` is a type."""


@dataclass(eq=False, slots=True)
class Generic:
    """A type or a function with its type arguments."""

    of: Expression
    arguments: Sequence[Expression]


@dataclass(eq=False, slots=True)
class Instance:
    of: Expression


@dataclass(eq=False, slots=True)
class TypeOf:
    of: Expression


@dataclass(eq=False, slots=True)
class MemberOrSelf:
    """A value's member if it has it, and else the value itself, as with `await`."""

    of: Expression
    name: str


@dataclass(eq=False, slots=True)
class Having:
    """Those of the types that a value may have whose member can be some constant, or can differ from it."""

    of: Expression
    name: str
    constant: Expression
    is_equal: bool = True


@dataclass(eq=False, slots=True)
class Either:
    options: Sequence[Expression]


@dataclass(eq=False, slots=True)
class FirstKnown:
    options: Sequence[Expression]


@dataclass(eq=False, slots=True)
class Super:
    """The value `this`, as the bases of a type see it."""

    structure: Structure
    this: Expression


@dataclass(eq=False, slots=True)
class Argument:
    """What a call expects at one place among its arguments."""

    call: Expression
    position: int | str


@dataclass(eq=False, slots=True)
class Parameter:
    """What a function of some type is given, which is how a callback's parameters get their types."""

    of: Expression
    position: int | str


@dataclass(eq=False, slots=True)
class Variable:
    """A type parameter. Until it is given a type, it has the members of its bound."""

    name: str
    bound: Expression


@dataclass(eq=False, slots=True)
class Function:
    parameters: Sequence[tuple[str, Expression]]
    """The name and the value of each, without the receiver."""
    result: Expression
    variables: Sequence[str] = ()
    receiver: Expression | None = None
    """The value that it extends."""
    arities: range = ANY_NUMBER


@dataclass(eq=False, slots=True)
class Structure:
    """Anything that has members."""

    kind: Literal["class", "interface", "alias", "addition", "anonymous", "literal", "module", "lookup"]
    """An `alias` stands for its bases. An `addition` gives members to the type that it `extends`.

    The last base of a `literal` is the type that is expected of it. A `lookup` has two variables, and stands for the
    member of the first that the second names. While that is no constant, it stands for its bases.
    """
    path: str
    """It is empty for a type of the language's library."""
    name: str
    members: Callable[[str], Sequence[Symbol]]
    bases: Sequence[Expression] = ()
    variables: Sequence[str] = ()
    extends: Expression | None = None
    constructor: str = ""
    """The name of the member that constructs it."""
    member_names: Callable[[], Sequence[str]] = tuple
    omitted: Collection[str] = ()
    """The members of its bases that it does not have."""
    is_local: bool = False
    """Whether a function declares it, so that it may depend on that function's type parameters."""


class ModuleAt(NamedTuple):
    place: str
    """A file, or the directory of a package."""


class Outside(NamedTuple):
    """A module, type or value that is not the repository's."""

    name: str = ""
    is_constant: bool = False
    """Whether it is the type of one constant, such as a string, which is then its name."""


Expression: TypeAlias = (
    UnknownValue
    | Deferred
    | Symbol
    | Name
    | MemberOf
    | Keyword
    | CallOf
    | Generic
    | Instance
    | TypeOf
    | MemberOrSelf
    | Having
    | Either
    | FirstKnown
    | Super
    | Argument
    | Parameter
    | Variable
    | Function
    | Structure
    | ModuleAt
    | Outside
)

UNKNOWN = UnknownValue()
NOTHING = Either(())
"""No value at all, such as `null`."""


def is_interface(shape: Expression) -> TypeGuard[Structure]:
    return isinstance(shape, Structure) and shape.kind == "interface"


def overlap(one: range, other: range) -> bool:
    """Tell whether some number of arguments is in both of two ranges."""
    return max(one.start, other.start) < min(one.stop, other.stop)


def undeferred(expression: Expression) -> Expression:
    while isinstance(expression, Deferred):
        if expression.result is None:
            expression.result = expression.read()
        expression = expression.result
    return expression
