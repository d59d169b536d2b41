"""What Kotlin's expressions and types mean. Its grammar has few fields, so nodes are found by type and place."""

from collections.abc import Iterator

from tree_sitter import Node

from ...core.code.expressions import (
    ANY_KIND,
    RECEIVER,
    TYPES,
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
    Parameter,
    TypeOf,
)
from .. import expression_forms as forms
from ..expression_reader import ExpressionReader
from ..expression_syntax import Access, CallSyntax, ExpressionSyntax, FunctionSyntax, Narrowing, StructureSyntax
from ..library import INDEXED, element
from ..selectors import ancestor, children, first, select
from .library import KOTLIN
from .scoping import argument_name

_TYPE = "@user_type|nullable_type|function_type|parenthesized_type"
_ARGUMENTS = "@call_suffix/@value_arguments/* @value_arguments/* @call_suffix/@annotated_lambda"
_PARAMETERS = "@function_value_parameters/@parameter"
_BASES = "@delegation_specifier @class_body|enum_class_body/@companion_object"
_VARIABLES = "@type_parameters/*"


def _identifier(reader: ExpressionReader, node: Node) -> Expression:
    if reader.file.text(node) != "it" or reader.declarations.visible("it", node):
        return reader.identifier(node)
    holder = ancestor(node, "lambda_literal")
    while holder and first(holder, "@lambda_parameters"):
        holder = ancestor(holder, "lambda_literal")
    return Parameter(reader.context(holder), 0)


def _outer_type(name: Node) -> list[Node]:
    return [before for before in select(name, "< </<") if before.type == name.type][:1]


def _user_type(reader: ExpressionReader, node: Node) -> Expression:
    names = select(node, "@type_identifier")
    return Generic(reader.read(names[-1] if names else None), reader.parts(node, "@type_arguments/*"))


def _function_type(reader: ExpressionReader, node: Node) -> Expression:
    written = (
        first(one, _TYPE) if one.type == "parameter" else one for one in select(node, "@function_type_parameters/*")
    )
    function = forms.function_of([reader.read(one) for one in written], reader.part(node, "-1"))
    function.receiver = Instance(reader.part(node, "receiver")) if first(node, "receiver") else None
    return function


def _this(reader: ExpressionReader, node: Node) -> Expression:
    label = first(node, "@type_identifier")
    if label and reader.file.text(label)[0].isupper():
        return Instance(reader.read(label))
    return forms.this(reader, node)


def _variable(reader: ExpressionReader, variable: Node, _child: Node) -> Expression:
    written, holder = first(variable, _TYPE), variable.parent
    value = Instance(reader.read(written)) if written else reader.context(variable)
    if holder and (extended := first(holder, "receiver")):
        return CallOf(Function((), value, receiver=Instance(reader.read(extended))))
    return value


def _property(reader: ExpressionReader, declaration: Node, child: Node) -> Expression:
    if child.type not in ("variable_declaration", "multi_variable_declaration"):
        return Instance(reader.part(declaration, f"@variable_declaration/{_TYPE}"))
    getters = (one for one in select(declaration, "@getter >") if one.type == "getter")
    sources = select(declaration, "@=/> @property_delegate/0")
    return reader.read(sources[0]) if sources else CallOf(reader.read(next(getters, None)))


def _body(function: Node) -> list[Node]:
    """Return the expression after `=`, or a block. Only a lambda's block gives its last value."""
    body = first(function, "@function_body")
    return (select(body, "@=/>") or [body]) if body else select(function, "@statements/-1")


def _trailing_lambda(reader: ExpressionReader, holder: Node, _child: Node) -> Expression:
    return Argument(reader.read(ancestor(holder, "call_expression")), -1)


def _named_argument(reader: ExpressionReader, argument: Node, word: Node) -> Expression | None:
    call = ancestor(argument, ("call_expression", "constructor_invocation"))
    if not call or [word] != argument_name(argument):
        return None
    is_copy = reader.file.text(first(call, "0")).endswith(".copy")
    return Keyword(TypeOf(reader.part(call, "0/0")) if is_copy else reader.part(call, "0"), reader.file.text(word))


def _narrowings(reader: ExpressionReader, within: Node, subject: bytes) -> Iterator[Narrowing]:
    for test in reader.file.around_each(within, b"", subject, rb" !?is "):
        if test.type == "check_expression":
            narrow = forms.becomes(Instance(reader.part(test, "-1")))
            yield from forms.narrowed_by(test, first(test, "0"), narrow, holds=not select(test, "@!is"))
    for before, after in ((rb"(?:require|check)\(", rb" is [\w.]+"), (b"", rb" as [\w.]+")):
        # What follows a cast or an assertion can rely on it.
        for test in reader.file.around_each(within, before, subject, after):
            asserted = first(test, "@call_suffix/@value_arguments/0/0") if before else test
            if asserted and (block := ancestor(test, "statements")):
                narrow = forms.becomes(Instance(reader.part(asserted, "-1")))
                cast = reader.file.text(first(asserted, "0")).encode()
                yield Narrowing(cast, asserted.end_byte, block.end_byte, narrow)
    for choice in reader.file.around_each(within, rb"when *\((?:val )?", subject, rb"\)| *="):
        for entry in select(choice, "@when_entry"):
            tests = [test for test in select(entry, "@when_condition/@type_test") if not select(test, "@!is")]
            kinds = Either([reader.part(test, "-1") for test in tests])
            yield Narrowing(subject, entry.start_byte, entry.end_byte, forms.becomes(Instance(kinds)))


def _component(reader: ExpressionReader, pattern: Node, child: Node) -> Expression:
    return MemberOf(reader.context(pattern), str(children(pattern).index(child)))


def _taken_apart(reader: ExpressionReader, variable: Node, word: Node) -> Expression | None:
    """A variable that takes a data class apart is nearly always named after the property that it reads."""
    pattern = variable.parent
    is_part = pattern and pattern.type == "multi_variable_declaration" and word == first(variable, "0")
    return MemberOf(reader.context(pattern), reader.file.text(word)) if is_part else None


def _unnamed(reader: ExpressionReader, holder: Node, word: str) -> Iterator[tuple[Node, Expression]]:
    """Yield the properties of a data class by their places."""
    if word.isdigit() and "data" in reader.file.text(first(holder, "@modifiers")).split():
        for parameter in select(holder, "@primary_constructor/@class_parameter")[int(word) :][:1]:
            yield parameter, Instance(reader.part(parameter, _TYPE))


def _indexed(reader: ExpressionReader, suffix: Node) -> Expression:
    container = reader.part(suffix, "<")
    return FirstKnown((MemberOf(container, INDEXED), CallOf(MemberOf(container, "get"))))


SYNTAX = ExpressionSyntax(
    accesses={
        "navigation_suffix": Access("-1", "^/<"),
        "user_type": Access("@type_identifier", _outer_type),
        "callable_reference": Access("-1", "<"),
        "infix_expression": Access("1", "<"),
    },
    wrappers={"navigation_expression": "-1", "directly_assignable_expression": "-1"},
    calls={
        **dict.fromkeys(
            ("call_expression", "constructor_invocation"), CallSyntax("0", _ARGUMENTS, "@call_suffix/@type_arguments/*")
        ),
        "infix_expression": CallSyntax("1", "2"),
    },
    functions={
        **dict.fromkeys(
            ("function_declaration", "anonymous_function", "secondary_constructor", "getter"),
            FunctionSyntax(_PARAMETERS, _TYPE, _body, _VARIABLES, "receiver"),
        ),
        "lambda_literal": FunctionSyntax("@lambda_parameters/*", body=_body),
    },
    structures={
        **dict.fromkeys(
            ("class_declaration", "object_declaration", "companion_object", "object_literal"),
            StructureSyntax("class", _BASES, _VARIABLES),
        ),
        "enum_entry": StructureSyntax("class", "^class_declaration"),
        "type_alias": StructureSyntax("alias", _TYPE, _VARIABLES),
    },
    forms={
        "simple_identifier": _identifier,
        "user_type": _user_type,
        "function_type": _function_type,
        "this_expression": _this,
        "super_expression": forms.super_of_this,
        "object_literal": lambda reader, node: Instance(reader.structure(node)),
        "delegation_specifier": lambda reader, node: reader.part(node, f"{_TYPE} 0/{_TYPE}"),
        "as_expression": forms.instance("-1"),
        "elvis_expression": forms.either(),
        "indexing_suffix": _indexed,
        "if_expression": forms.either("consequence alternative"),
        "when_expression": forms.either("@when_entry/-1"),
        "try_expression": forms.same("@statements"),
        "indexing_expression": forms.same("-1"),
        **dict.fromkeys(("nullable_type", "parenthesized_type", "receiver_type"), forms.same(_TYPE)),
        **dict.fromkeys(("parenthesized_expression", "postfix_expression"), forms.same()),
        **dict.fromkeys(("type_projection", "value_argument", "annotated_lambda"), forms.same("-1")),
        **dict.fromkeys(("control_structure_body", "statements"), forms.same("-1")),
        **dict.fromkeys(("null_literal", "jump_expression"), forms.nothing),
        **dict.fromkeys(("string_literal", "integer_literal", "boolean_literal"), forms.plain),
    },
    contexts={
        "variable_declaration": _variable,
        "property_declaration": _property,
        "when_subject": forms.from_form(forms.same("-1")),
        "for_statement": lambda reader, _loop, variable: element(reader.part(variable, ">")),
        "multi_variable_declaration": _component,
        **dict.fromkeys(("parameter", "class_parameter", "catch_block"), forms.declared(_TYPE)),
        "type_parameter": forms.from_form(forms.same(_TYPE)),
        "lambda_parameters": forms.untyped_parameter,
        "annotated_lambda": _trailing_lambda,
        "value_argument": forms.argument(argument_name),
    },
    keys={"value_argument": _named_argument, "variable_declaration": _taken_apart},
    unnamed=_unnamed,
    joined_base=rb":\s+(?:\w+\.)*%b(?:<.*>)?\([^{}]*?\),\s*[A-Z]",
    writes={"assignment": "0"},
    library=KOTLIN,
    kinds=lambda _name, is_type, _is_called: TYPES if is_type else ANY_KIND,
    narrowings=_narrowings,
    lambda_receiver=lambda reader, function: (
        Parameter(reader.context(function), RECEIVER) if function.type == "lambda_literal" else None
    ),
    is_member_parameter=lambda binder: bool(select(binder, "@binding_pattern_kind")),
    extension_name=lambda member: member,
    has_bare_members=True,
    has_overloads=True,
    blocks=("function_body",),
)
