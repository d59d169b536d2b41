"""The tables by which a language's syntax is read as the expressions of `core/code/expressions.py`."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from tree_sitter import Node

from ..core.code.expressions import ANY_KIND, Expression, Kinds
from .selectors import Selector

if TYPE_CHECKING:
    from .expression_reader import ExpressionReader

Form = Callable[["ExpressionReader", Node], Expression]
"""Gives what a node means."""
Context = Callable[["ExpressionReader", Node, Node], Expression]
"""Is given a node and one of its children. Gives the value that a pattern there receives, or that is expected there."""
KeyRule = Callable[["ExpressionReader", Node, Node], Expression | None]
"""Is given a node and a word in it. Gives the member that the word names as a key, if it does."""


class Access(NamedTuple):
    """A member's name after its receiver."""

    name: Selector
    receiver: Selector
    """It starts from the name. If it finds nothing, the name is bare."""


class CallSyntax(NamedTuple):
    callee: Selector
    arguments: Selector = "arguments/*"
    type_arguments: Selector = ""
    is_construction: bool = False


class FunctionSyntax(NamedTuple):
    parameters: Selector = "parameters/*"
    result: Selector = ""
    body: Selector = "body"
    variables: Selector = "type_parameters/*"
    receiver: Selector = ""
    """The type that it extends."""


class StructureSyntax(NamedTuple):
    kind: Literal["class", "interface", "alias", "addition", "anonymous", "literal", "module"]
    bases: Selector = ""
    variables: Selector = "type_parameters/*"
    extends: Selector = ""


class Narrowing(NamedTuple):
    """A stretch of code in which a test of type has shown more about a value."""

    subject: bytes
    start: int
    end: int
    narrow: Callable[[Expression], Expression]
    """Is given what was known of the value before."""


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class ExpressionSyntax:
    """The keys are node types. A node that no table knows is `UNKNOWN`."""

    accesses: Mapping[str, Access]
    wrappers: Mapping[str, Selector] = field(default_factory=dict[str, Selector])
    """What stands around a name and leaves it the same name, such as its type arguments."""
    calls: Mapping[str, CallSyntax]
    functions: Mapping[str, FunctionSyntax]
    structures: Mapping[str, StructureSyntax]
    is_structure: Callable[[Node], bool] = lambda _node: True
    """Tells whether a node of one of those types is a structure where it stands."""
    is_interface: Callable[[Node], bool] = lambda _node: False
    """Tells whether a class is an interface, where one node type serves for both."""
    forms: Mapping[str, Form]
    """These go before the other tables."""
    contexts: Mapping[str, Context]
    keys: Mapping[str, KeyRule] = field(default_factory=dict[str, KeyRule])
    writes: Mapping[str, Selector]
    """Where an assignment has its targets."""
    library: Mapping[str, Expression]
    """The types and functions outside the repository that pass types on."""
    is_type: Callable[[Node], bool] = lambda node: node.type == "type_identifier"
    """Tells whether a name stands where a type does."""
    kinds: Callable[[Node, bool, bool], Kinds] = lambda _name, _is_type, _is_called: ANY_KIND
    """Gives what a name can mean, where types, functions and values have names of their own."""
    unnamed: Callable[["ExpressionReader", Node, str], Iterable[tuple[Node, Expression]]] = lambda _r, _node, _name: ()
    """Gives the members of a type, or of a file's root, that no identifier declares."""
    expected: Form = lambda reader, literal: reader.context(literal)
    """Gives the value that is expected of a literal, for all that the literal itself shows."""
    narrowings: Callable[["ExpressionReader", Node, bytes], Iterable[Narrowing]] | None = None
    """Gives at least those narrowings inside a node whose subject has some text."""
    lambda_receiver: Callable[["ExpressionReader", Node], Expression | None] = lambda _reader, _function: None
    """Gives what `this` may be inside a function, if that is not the type around it."""
    is_member_parameter: Callable[[Node], bool] = lambda _binder: False
    """Tells whether a constructor's parameter also declares a member."""
    is_virtual: Callable[[Node], bool] = lambda _binder: True
    is_getter: Callable[[Node], bool] = lambda _function: False
    extension_name: Callable[[str], str] = lambda _member: ""
    """Gives the top-level name of an extension function that is called as a member."""
    assigning_selves: Collection[str] = ()
    """The words through which an assignment declares a field, as in `self.x = 1`."""
    constructor: str = ""
    """The name of a constructor, unless it has its type's name."""
    constructor_words: Sequence[str] = ()
    """The words that call a constructor without its type's name."""
    joined_base: bytes = b""
    """A pattern for a base of a type that may have further bases, with `%b` for its name. It spares parsing."""
    has_bare_members: bool = False
    has_overloads: bool = False
    """Whether the number of arguments tells functions of one name apart."""
    has_single_method_types: bool = False
    """Whether a function may stand for an interface that has one method."""
    blocks: Collection[str] = ("block",)
    """The bodies that give a value only by `return`."""
