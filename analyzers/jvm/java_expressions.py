"""What Java's expressions and types mean."""

import re

from tree_sitter import Node

from ...core.code.expressions import TYPES, UNKNOWN, VALUES, Expression, FirstKnown, Generic, Instance, Kinds, MemberOf
from .. import expression_forms as forms
from ..expression_reader import ExpressionReader
from ..expression_syntax import Access, CallSyntax, ExpressionSyntax, FunctionSyntax, StructureSyntax
from ..library import ENTRY, PLAIN, SEQUENCE, holding
from ..selectors import first, select
from .library import CLASS, JAVA

_METHODS: Kinds = frozenset(("function", "component"))
_DATA: Kinds = VALUES - {"function"}
_BASES = "superclass/* interfaces/*/* @extends_interfaces/*/*"
_ANONYMOUS = ("object_creation_expression", "enum_constant")
_COLLECTOR = re.compile(r"\(\s*(?:Collectors\.)?to(?:Unmodifiable|Immutable)?(?:List|Set)\(\)\s*\)")
_NOT_VIRTUAL = re.compile(rb"\b(?:static|private)\b")


def _kinds(name: Node, is_type: bool, is_called: bool) -> Kinds:
    is_reference = name.prev_sibling is not None and name.prev_sibling.type == "::"
    return TYPES if is_type else _METHODS if is_called or is_reference else _DATA


def _is_type(node: Node) -> bool:
    return node.type == "type_identifier" or (node.parent is not None and node.parent.type.endswith("annotation"))


def _invocation(reader: ExpressionReader, node: Node) -> Expression:
    """A stream that is collected keeps its elements, and a record's component is read by calling it."""
    if _COLLECTOR.match(reader.file.text(first(node, "arguments"))):
        return reader.part(node, "object")
    call = reader.call(node)
    return call if call.arguments else FirstKnown((call, call.of))


def _field_access(reader: ExpressionReader, node: Node) -> Expression:
    field = first(node, "field")
    return Instance(reader.part(node, "object")) if field and field.type == "this" else reader.read(field)


def _generic_type(reader: ExpressionReader, node: Node) -> Expression:
    base = ENTRY if reader.file.text(first(node, "0")) == "Map.Entry" else reader.part(node, "0")
    return Generic(base, reader.parts(node, "@type_arguments/*"))


def _declarator(reader: ExpressionReader, declarator: Node, child: Node) -> Expression:
    parent = declarator.parent
    if parent and parent.type == "spread_parameter":
        return holding(SEQUENCE, Instance(reader.part(declarator, "<")))
    value = forms.declared("^/type", "value")(reader, declarator, child)
    return holding(SEQUENCE, value) if first(declarator, "dimensions") else value


def _case_label(reader: ExpressionReader, label: Node, word: Node) -> Expression:
    """A bare label is a constant of the enum that is switched on, if it is one."""
    subject = MemberOf(reader.part(label, "^switch_expression/condition"), reader.file.text(word))
    return FirstKnown((subject, reader.referent(word)))


def _is_virtual(binder: Node) -> bool:
    modifiers = first(binder, "@modifiers")
    return binder.type != "variable_declarator" and not (modifiers and _NOT_VIRTUAL.search(modifiers.text or b""))


def _lambda_parameters(node: Node) -> list[Node]:
    return [
        one
        for holder in select(node, "parameters")
        for one in (select(holder, "*") if holder.child_count else [holder])
    ]


def _anonymous_bases(body: Node) -> list[Node]:
    return select(body, "^/type") or select(body, "^enum_declaration")


_PARAMETERS = "parameters/@formal_parameter|spread_parameter"

SYNTAX = ExpressionSyntax(
    accesses={
        "field_access": Access("field", "^/object"),
        "method_invocation": Access("name", "^/object"),
        **dict.fromkeys(("scoped_type_identifier", "scoped_identifier"), Access("-1", "<")),
        "method_reference": Access("-1", "<"),
    },
    wrappers={"generic_type": "0"},
    calls={
        "method_invocation": CallSyntax("name", type_arguments="type_arguments/*"),
        "object_creation_expression": CallSyntax("type", is_construction=True),
        "explicit_constructor_invocation": CallSyntax("constructor"),
    },
    functions={
        **dict.fromkeys(
            ("method_declaration", "annotation_type_element_declaration"), FunctionSyntax(_PARAMETERS, "type")
        ),
        **dict.fromkeys(("constructor_declaration", "compact_constructor_declaration"), FunctionSyntax(_PARAMETERS)),
        "lambda_expression": FunctionSyntax(_lambda_parameters),
    },
    structures={
        **{
            f"{kind}_declaration": StructureSyntax("class", _BASES)
            for kind in ("class", "enum", "record", "annotation_type")
        },
        "interface_declaration": StructureSyntax("interface", _BASES),
        "class_body": StructureSyntax("class", _anonymous_bases),
    },
    is_structure=lambda node: node.type != "class_body" or (node.parent is not None and node.parent.type in _ANONYMOUS),
    forms={
        "this": forms.this,
        "super": forms.super_of_this,
        "method_invocation": _invocation,
        "field_access": _field_access,
        "generic_type": _generic_type,
        "array_type": forms.container_type(SEQUENCE, "element"),
        "wildcard": lambda reader, node: reader.part(node, "-1") if first(node, "-1") else UNKNOWN,
        "annotated_type": forms.same("-1"),
        "catch_type": forms.either(),
        "type_bound": forms.intersection(),
        "cast_expression": forms.instance("type"),
        "array_access": forms.indexed("array"),
        "array_creation_expression": lambda reader, node: holding(SEQUENCE, Instance(reader.part(node, "type"))),
        "class_literal": lambda reader, node: Instance(Generic(CLASS, reader.parts(node, "0"))),
        "ternary_expression": forms.either("consequence alternative"),
        "assignment_expression": forms.same("left"),
        "parenthesized_expression": forms.same(),
        "null_literal": forms.nothing,
        **dict.fromkeys(("integral_type", "floating_point_type", "boolean_type", "void_type"), forms.fixed(PLAIN)),
        **dict.fromkeys(
            ("string_literal", "decimal_integer_literal", "true", "false", "binary_expression"), forms.plain
        ),
    },
    contexts={
        "variable_declarator": _declarator,
        "formal_parameter": forms.declared("type", otherwise=forms.untyped_parameter),
        "resource": forms.declared("type", "value"),
        "enhanced_for_statement": forms.declared("type", otherwise=forms.looped("value")),
        "catch_formal_parameter": forms.declared("@catch_type"),
        "instanceof_expression": forms.declared("right"),
        **dict.fromkeys(("type_pattern", "record_pattern_component"), forms.declared("0")),
        "enum_constant": forms.from_form(forms.instance("^enum_declaration")),
        "type_parameter": forms.from_form(forms.same("@type_bound")),
        "inferred_parameters": forms.untyped_parameter,
        "lambda_expression": forms.in_lambda,
        "argument_list": forms.argument(),
        "return_statement": forms.returned,
        "assignment_expression": forms.assigned,
        "cast_expression": forms.from_form(forms.instance("type")),
        **dict.fromkeys(("parenthesized_expression", "ternary_expression"), forms.outer_context),
    },
    keys={"switch_label": _case_label, "element_value_pair": forms.key_of("key", forms.instance("^annotation/name"))},
    joined_base=rb"extends (?:\w+\.)*%b\b[^{};]*\bimplements\b",
    writes={"assignment_expression": "left", "update_expression": "0"},
    library=JAVA,
    is_type=_is_type,
    kinds=_kinds,
    is_member_parameter=lambda binder: (
        (holder := first(binder, "^/^")) is not None and holder.type == "record_declaration"
    ),
    is_virtual=_is_virtual,
    constructor_words=("super", "this"),
    has_bare_members=True,
    has_overloads=True,
    has_single_method_types=True,
)
