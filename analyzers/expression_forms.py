"""The rules that the languages' tables of expressions are made of."""

import re
from collections.abc import Callable, Iterator

from tree_sitter import Node

from ..core.code.expressions import (
    ANY_KIND,
    NOTHING,
    UNKNOWN,
    Argument,
    CallOf,
    Either,
    Expression,
    FirstKnown,
    Function,
    Generic,
    Instance,
    Keyword,
    MemberOf,
    MemberOrSelf,
    Parameter,
    Structure,
    Wanted,
)
from .expression_reader import ExpressionReader
from .expression_syntax import Context, Form, KeyRule, Narrowing
from .library import AWAITED, INDEXED, PLAIN, SEQUENCE, TUPLE, element, holding, item
from .selectors import Selector, ancestor, children, first, select

_MOST_ITEMS = 8
"""How many of a literal's items are looked at for their type."""
_ANY = Wanted()
FIELD = Wanted(ANY_KIND - {"function"})
_LEAVING = re.compile(rb"(?:return|throw|raise|continue|break)\b")
_LOGICAL = {"and": True, "&&": True, "or": False, "||": False}


def fixed(expression: Expression) -> Form:
    return lambda _reader, _node: expression


plain = fixed(Instance(PLAIN))
nothing = fixed(NOTHING)


def same(selector: Selector = "0") -> Form:
    return lambda reader, node: reader.part(node, selector)


def either(selector: Selector = "*") -> Form:
    return lambda reader, node: Either(reader.parts(node, selector))


def instance(selector: Selector) -> Form:
    """A cast, or a literal of a written type."""
    return lambda reader, node: Instance(reader.part(node, selector))


def generic(base: Selector, arguments: Selector) -> Form:
    return lambda reader, node: Generic(reader.part(node, base), reader.parts(node, arguments))


def container_type(container: Structure, selector: Selector) -> Form:
    return lambda reader, node: Generic(container, reader.parts(node, selector))


def sequence_of(selector: Selector = "*") -> Form:
    return lambda reader, node: holding(SEQUENCE, Either(reader.parts(node, selector)[:_MOST_ITEMS] or [UNKNOWN]))


def tuple_of(reader: ExpressionReader, node: Node) -> Expression:
    return holding(TUPLE, *reader.parts(node, "*"))


def indexed(selector: Selector) -> Form:
    return lambda reader, node: MemberOf(reader.part(node, selector), INDEXED)


def awaited(reader: ExpressionReader, node: Node) -> Expression:
    """A callback that gives a promise makes a promise of a promise, which `await` opens at once."""
    return MemberOrSelf(MemberOrSelf(reader.part(node, "0"), AWAITED), AWAITED)


def this(reader: ExpressionReader, node: Node) -> Expression:
    return FirstKnown(reader.receivers(node))


def super_of_this(reader: ExpressionReader, node: Node) -> Expression:
    return reader.super(node)


def intersection(selector: Selector = "*") -> Form:
    return lambda reader, node: all_of(reader, reader.parts(node, selector))


def all_of(reader: ExpressionReader, types: list[Expression]) -> Expression:
    return Structure("anonymous", reader.file.path, "", lambda _name: (), types) if types else UNKNOWN


def function_of(parameters: list[Expression], result: Expression) -> Function:
    """Return the type of a function, from written types."""
    return Function([("", Instance(parameter)) for parameter in parameters], Instance(result))


def by_operator(forms: dict[str, Form], otherwise: Form = plain) -> Form:
    def read(reader: ExpressionReader, node: Node) -> Expression:
        operator = node.child_by_field_name("operator")
        return forms.get(operator.type if operator else "", otherwise)(reader, node)

    return read


def outer_context(reader: ExpressionReader, parent: Node, _child: Node) -> Expression:
    return reader.context(parent)


def no_context(_reader: ExpressionReader, _parent: Node, _child: Node) -> Expression:
    return NOTHING


def from_form(form: Form) -> Context:
    return lambda reader, parent, _child: form(reader, parent)


def declared(
    written: Selector, value: Selector = "", otherwise: Context | None = None, inferring: str = "var"
) -> Context:
    """A declaration has its written type, or else the type of its value. `inferring` is written in place of a type."""

    def read(reader: ExpressionReader, parent: Node, child: Node) -> Expression:
        if (kind := first(parent, written)) and reader.file.text(kind) != inferring:
            return Instance(reader.read(kind))
        if (given := first(parent, value)) == child:
            return NOTHING
        return reader.read(given) if given else otherwise(reader, parent, child) if otherwise else UNKNOWN

    return read


def assigned(reader: ExpressionReader, parent: Node, child: Node) -> Expression:
    """Each side of an assignment is the context of the other."""
    return reader.part(parent, "-1" if child == first(parent, "0") else "0")


def looped(selector: Selector, elements: Callable[[Expression], Expression] = element) -> Context:
    return lambda reader, parent, _child: elements(reader.part(parent, selector))


def place_in_pattern(reader: ExpressionReader, parent: Node, child: Node) -> Expression:
    return item(reader.context(parent), children(parent).index(child))


def keyed(key: Selector) -> Context:
    """The value after a key is that member of what is expected of the literal, or of what the pattern receives."""
    return lambda reader, parent, _child: MemberOf(
        reader.context(parent.parent), reader.file.text(first(parent, key)).strip("'\"")
    )


def key_of(key: Selector, whole: Form, wanted: Wanted = _ANY) -> KeyRule:
    """The word at `key` names a member of `whole`."""
    return lambda reader, parent, word: (
        MemberOf(whole(reader, parent), reader.file.text(word), wanted) if word == first(parent, key) else None
    )


def context_of(selector: Selector) -> Form:
    return lambda reader, node: reader.context(first(node, selector))


def keyword(key: Selector) -> KeyRule:
    def read(reader: ExpressionReader, parent: Node, word: Node) -> Expression | None:
        call = ancestor(parent, reader.syntax.calls) if word == first(parent, key) else None
        return call and Keyword(reader.part(call, reader.syntax.calls[call.type].callee), reader.file.text(word))

    return read


def argument(key: Selector = "") -> Context:
    """What a call expects of an argument. `key` finds the name of a named one."""

    def read(reader: ExpressionReader, parent: Node, child: Node) -> Expression:
        if not (call := ancestor(child, reader.syntax.calls)):
            return UNKNOWN
        if name := first(parent, key):
            return Argument(reader.read(call), reader.file.text(name))
        given = select(call, reader.syntax.calls[call.type].arguments)
        places = (index for index, one in enumerate(given) if one.start_byte <= child.start_byte < one.end_byte)
        return next((Argument(reader.read(call), index) for index in places), UNKNOWN)

    return read


def untyped_parameter(reader: ExpressionReader, _parent: Node, child: Node) -> Expression:
    """A callback's parameter has the type that is expected of the callback."""
    if not (function := ancestor(child, reader.syntax.functions)):
        return UNKNOWN
    written = select(function, reader.syntax.functions[function.type].parameters)
    places = (index for index, one in enumerate(written) if one.start_byte <= child.start_byte < one.end_byte)
    return next((Parameter(reader.context(function), index) for index in places), UNKNOWN)


def in_lambda(reader: ExpressionReader, function: Node, child: Node) -> Expression:
    """A short function may have its one parameter, and its result, directly under it."""
    return (returned if child == first(function, "body") else untyped_parameter)(reader, function, child)


def returned(reader: ExpressionReader, _parent: Node, child: Node) -> Expression:
    """What a function is expected to return."""
    if not (function := ancestor(child, reader.syntax.functions)):
        return UNKNOWN
    if result := reader.declared_result(function):
        return MemberOrSelf(result, AWAITED)
    parent = function.parent
    return (
        MemberOrSelf(CallOf(reader.context(function)), AWAITED)
        if parent and parent.type in reader.syntax.contexts
        else NOTHING
    )


def becomes(value: Expression) -> Callable[[Expression], Expression]:
    return lambda before: FirstKnown((value, before))


def narrowed_by(
    test: Node, subject: Node | None, narrow: Callable[[Expression], Expression], *, holds: bool = True
) -> Iterator[Narrowing]:
    """Yield the stretches of code in which a test has succeeded, or has failed if not `holds`."""
    text, top, is_certain = (subject.text or b"") if subject else b"", test, True

    def perhaps(before: Expression) -> Expression:
        return Either((narrow(before), before))

    def between(start: int, end: int) -> Narrowing:
        return Narrowing(text, start, end, narrow if is_certain else perhaps)

    while holder := top.parent:
        words = [child.type for child in holder.children]
        if words[0] in ("not", "!"):
            holds = not holds
        elif operator := next((word for word in words if word in _LOGICAL), None):
            if _LOGICAL[operator] == holds:
                yield between(top.end_byte, holder.end_byte)
            else:
                is_certain = False
        elif holder.type != "parenthesized_expression":
            break
        top = holder
    if not (holder and (outer := holder.parent)):
        return
    if holder.type in ("assert_statement", "if_clause"):
        if holds:
            yield between(test.end_byte if holder.type == "assert_statement" else outer.start_byte, outer.end_byte)
        return
    branch = first(holder, "consequence body") or first(holder, "0" if holder.type == "conditional_expression" else "")
    if not branch or branch == top:
        return
    if holds:
        yield between(branch.start_byte, branch.end_byte)
        return
    yield between(max(branch.end_byte, top.end_byte), holder.end_byte)
    last = first(branch, "-1") if branch.type.endswith(("block", "body")) else branch
    # Unless the branch leaves, it has usually given the variable a value that passes the test.
    is_certain &= bool(last and _LEAVING.match(last.text or b""))
    if holder.type in ("if_statement", "if_expression"):
        yield between(holder.end_byte, outer.end_byte)
