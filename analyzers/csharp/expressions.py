"""What the expressions and types of C# mean."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...core.code.expressions import (
    ANY_KIND,
    EVERY_TYPE,
    TYPES,
    UNKNOWN,
    CallOf,
    Expression,
    Generic,
    Instance,
    Keyword,
    MemberOf,
    TypeOf,
)
from .. import expression_forms as forms
from ..expression_reader import ExpressionReader
from ..expression_syntax import Access, CallSyntax, ExpressionSyntax, FunctionSyntax, StructureSyntax
from ..library import (
    ENTRY,
    INDEXED,
    MAPPING,
    PLAIN,
    SEQUENCE,
    TRANSPARENT,
    TUPLE,
    WRAPPER,
    T,
    U,
    define,
    element,
    function,
    library_type,
    named,
)
from ..selectors import ancestor, first, select
from .scoping import TYPES as TYPE_DECLARATIONS

_TYPE_LISTS = ("base_list", "type_argument_list", "qualified_name", "attribute")
_NOT_VIRTUAL = re.compile(rb"static|private|new|const")
_GIVING_THEIR_TYPE = "GetService GetRequiredService Deserialize DeserializeObject For Of"
_ARGUMENTS = "arguments/* @argument_list/*"
_VARIABLES = "@type_parameter_list/*"


def _is_type(node: Node) -> bool:
    parent = node.parent
    if not parent:
        return False
    is_cast = parent.type in ("as_expression", "is_expression") and node == first(parent, "right")
    return is_cast or parent.type in _TYPE_LISTS or node in select(parent, "type returns")


def _generic_name(reader: ExpressionReader, node: Node) -> Expression:
    arguments, name = reader.parts(node, "@type_argument_list/*"), reader.file.text(first(node, "0"))
    if name == "Func" and arguments:
        return forms.function_of(arguments[:-1], arguments[-1])
    return (
        forms.function_of(arguments, PLAIN)
        if name in ("Action", "Predicate")
        else Generic(reader.part(node, "0"), arguments)
    )


def _is_extended(parameter: Node) -> bool:
    return any(modifier.text == b"this" for modifier in select(parameter, "@modifier"))


def _parameters(function: Node) -> list[Node]:
    written = select(function, "parameters/@parameter @implicit_parameter")
    return [parameter for parameter in written if not _is_extended(parameter)]


def _extended_type(function: Node) -> list[Node]:
    return [kind for one in select(function, "parameters/0") if _is_extended(one) for kind in select(one, "type")]


def _initialized(reader: ExpressionReader, entry: Node) -> Expression:
    """Return the object whose member an entry of an initializer sets."""
    holder = first(entry, "^/^")
    is_nested = holder is not None and holder.type == "assignment_expression"
    return _assigned_member(reader, holder) if holder and is_nested else reader.read(holder)


def _assigned_member(reader: ExpressionReader, assignment: Node) -> Expression:
    is_entry = assignment.parent is not None and assignment.parent.type == "initializer_expression"
    left = first(assignment, "left")
    return MemberOf(_initialized(reader, assignment), reader.file.text(left)) if is_entry else reader.read(left)


def _initializer_key(reader: ExpressionReader, assignment: Node, word: Node) -> Expression | None:
    is_entry = assignment.parent is not None and assignment.parent.type == "initializer_expression"
    return _assigned_member(reader, assignment) if is_entry and word == first(assignment, "left") else None


def _tested(reader: ExpressionReader, subpattern: Node) -> Expression:
    """Return the value whose property a pattern names."""
    pattern = first(subpattern, "^/^")
    if pattern and (written := first(pattern, "type")):
        return Instance(reader.read(written))
    return reader.context(pattern)


def _bounds(reader: ExpressionReader, parameter: Node, _child: Node) -> Expression:
    word, clauses = reader.word_in(parameter), select(parameter, "^/^/@type_parameter_constraints_clause")
    own = (clause for clause in clauses if reader.word_in(clause) == word)
    return forms.all_of(reader, [bound for clause in own for bound in reader.parts(clause, "*/type")])


def _unnamed(reader: ExpressionReader, holder: Node, word: str) -> Iterator[tuple[Node, Expression]]:
    for indexer in select(holder, "body/@indexer_declaration") if word == INDEXED else ():
        yield indexer, Instance(reader.part(indexer, "type"))


def _partial_name(declaration: Node) -> list[Node]:
    is_partial = any(modifier.text == b"partial" for modifier in select(declaration, "@modifier"))
    return select(declaration, "name") if is_partial else []


def _is_virtual(binder: Node) -> bool:
    modifiers = b" ".join(modifier.text or b"" for modifier in select(binder, "@modifier"))
    return binder.type != "variable_declarator" and not _NOT_VIRTUAL.search(modifiers)


def _named_argument(reader: ExpressionReader, argument: Node, word: Node) -> Expression | None:
    attribute = ancestor(argument, "attribute") if word == first(argument, "name") else None
    return attribute and Keyword(reader.part(attribute, "name"), reader.file.text(word))


_CONDITION = "^conditional_access_expression/condition"
_BASES = "@base_list/@identifier|generic_name|qualified_name @base_list/@primary_constructor_base_type/type"

SYNTAX = ExpressionSyntax(
    accesses={
        "member_access_expression": Access("name", "^/expression"),
        "member_binding_expression": Access("name", _CONDITION),
        "qualified_name": Access("name", "^/qualifier"),
    },
    wrappers={"generic_name": "0"},
    calls={
        "invocation_expression": CallSyntax("function"),
        "object_creation_expression": CallSyntax("type", is_construction=True),
        "implicit_object_creation_expression": CallSyntax("", _ARGUMENTS),
        "constructor_initializer": CallSyntax("@base|this", _ARGUMENTS),
    },
    functions={
        "method_declaration": FunctionSyntax(_parameters, "returns", "body", _VARIABLES, _extended_type),
        **dict.fromkeys(
            ("local_function_statement", "delegate_declaration"),
            FunctionSyntax(_parameters, "type", "body", _VARIABLES),
        ),
        **dict.fromkeys(("constructor_declaration", "lambda_expression"), FunctionSyntax(_parameters)),
    },
    structures={
        **dict.fromkeys(TYPE_DECLARATIONS, StructureSyntax("class", _BASES, _VARIABLES, _partial_name)),
        "interface_declaration": StructureSyntax("interface", _BASES, _VARIABLES, _partial_name),
    },
    forms={
        **dict.fromkeys(("this", "this_expression"), forms.this),
        **dict.fromkeys(("base", "base_expression"), forms.super_of_this),
        "generic_name": _generic_name,
        "array_type": forms.container_type(SEQUENCE, "type"),
        "tuple_type": forms.container_type(TUPLE, "*/type"),
        "tuple_expression": forms.tuple_of,
        "predefined_type": lambda reader, node: UNKNOWN if reader.file.text(node) == "dynamic" else PLAIN,
        "implicit_object_creation_expression": lambda reader, node: CallOf(
            TypeOf(reader.context(node)), reader.parts(node, _ARGUMENTS), is_construction=True
        ),
        "cast_expression": forms.instance("type"),
        "as_expression": forms.instance("right"),
        "array_creation_expression": forms.instance("type"),
        "implicit_array_creation_expression": forms.sequence_of("0/*"),
        "await_expression": forms.awaited,
        "element_access_expression": forms.indexed("expression"),
        "element_binding_expression": forms.indexed(_CONDITION),
        "conditional_expression": forms.either("consequence alternative"),
        "switch_expression": forms.either("@switch_expression_arm/-1"),
        "binary_expression": forms.by_operator({"??": forms.either()}),
        **dict.fromkeys(("conditional_access_expression", "argument"), forms.same("-1")),
        **dict.fromkeys(
            ("nullable_type", "ref_type", "parenthesized_expression", "postfix_unary_expression"), forms.same()
        ),
        **dict.fromkeys(("with_expression", "assignment_expression", "arrow_expression_clause"), forms.same()),
        **dict.fromkeys(("null_literal", "throw_expression"), forms.nothing),
        **dict.fromkeys(
            ("string_literal", "interpolated_string_expression", "integer_literal", "boolean_literal"), forms.plain
        ),
    },
    contexts={
        "variable_declarator": forms.declared("^/type", "@=/>"),
        "parameter": forms.declared("type", otherwise=forms.untyped_parameter),
        **dict.fromkeys(("property_declaration", "event_declaration", "catch_declaration"), forms.declared("type")),
        "parameter_list": forms.declared("type"),
        **dict.fromkeys(
            ("declaration_pattern", "recursive_pattern"), forms.declared("type", otherwise=forms.outer_context)
        ),
        "declaration_expression": forms.declared("type", otherwise=forms.outer_context),
        "parenthesized_variable_designation": forms.place_in_pattern,
        "foreach_statement": forms.declared("type", otherwise=forms.looped("right")),
        "from_clause": forms.declared("type", otherwise=forms.looped("-1")),
        "is_pattern_expression": forms.from_form(forms.same("expression")),
        "enum_member_declaration": forms.from_form(forms.instance("^enum_declaration")),
        "type_parameter": _bounds,
        "lambda_expression": forms.in_lambda,
        "argument": forms.argument("name"),
        "return_statement": forms.returned,
        "arrow_expression_clause": forms.declared("^/type ^/returns"),
        "assignment_expression": lambda reader, node, child: (
            reader.part(node, "right") if child.type == "declaration_expression" else _assigned_member(reader, node)
        ),
        "initializer_expression": lambda reader, node, _child: element(reader.read(node.parent)),
        **dict.fromkeys(
            ("parenthesized_expression", "conditional_expression", "binary_expression"), forms.outer_context
        ),
    },
    keys={
        "assignment_expression": _initializer_key,
        "with_initializer": forms.key_of("0", forms.same("^/0")),
        "subpattern": forms.key_of("0", _tested),
        "argument": forms.keyword("name"),
        "attribute_argument": _named_argument,
    },
    joined_base=rb"(?:class|record) [^{};:]*:\s*(?:\w+\.)*%b\b[^{};]*,",
    writes={"assignment_expression": "left"},
    library=named(
        {
            "List IList IReadOnlyList ICollection IReadOnlyCollection IEnumerable IAsyncEnumerable IEnumerator "
            "IQueryable IOrderedEnumerable HashSet ISet SortedSet Queue Stack Collection ObservableCollection "
            "ReadOnlyCollection ImmutableArray ImmutableList "
            "ConcurrentQueue ConcurrentBag Span ReadOnlySpan DbSet": SEQUENCE,
            "Dictionary IDictionary IReadOnlyDictionary SortedDictionary "
            "ConcurrentDictionary ImmutableDictionary": MAPPING,
            "KeyValuePair": ENTRY,
            "Task ValueTask Lazy AsyncLocal IOptions": WRAPPER,
            "Nullable Expression": TRANSPARENT,
            "Mock": define(library_type("mock", T), {"Object": T}),
            EVERY_TYPE: define(library_type("any"), {_GIVING_THEIR_TYPE: function(U)}),
            _GIVING_THEIR_TYPE: function(U),
        }
    ),
    is_type=_is_type,
    kinds=lambda _name, is_type, _is_called: TYPES if is_type else ANY_KIND,
    unnamed=_unnamed,
    is_member_parameter=lambda binder: (
        (holder := first(binder, "^/^")) is not None and holder.type.startswith("record")
    ),
    is_virtual=_is_virtual,
    constructor_words=("base", "this"),
    extension_name=lambda member: f".{member}",
    has_bare_members=True,
    has_overloads=True,
)
