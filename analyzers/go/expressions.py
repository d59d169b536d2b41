"""What Go's expressions and types mean."""

from collections.abc import Iterator

from tree_sitter import Node

from ...core.code.expressions import (
    NOTHING,
    UNKNOWN,
    CallOf,
    Expression,
    FirstKnown,
    Function,
    Generic,
    Instance,
    MemberOf,
    MemberOrSelf,
    Variable,
)
from .. import expression_forms as forms
from ..expression_reader import ExpressionReader
from ..expression_syntax import Access, CallSyntax, ExpressionSyntax, FunctionSyntax, Narrowing, StructureSyntax
from ..library import (
    INDEXED,
    KEY,
    MAPPING,
    PLAIN,
    SEQUENCE,
    TUPLE,
    T,
    U,
    define,
    function,
    holding,
    library_type,
    named,
)
from ..selectors import ancestor, children, first, select

_CHANNEL = define(library_type("channel", T), {f"{KEY} {INDEXED}": T})
"""A loop over a channel or an iterator is given the values where a loop over a slice is given the indexes."""
_POINTER = define(library_type("pointer", T), {"Load Swap": function(T)})
_FUNCTIONS = ("function_declaration", "method_declaration", "func_literal", "function_type", "method_elem")


def _each_parameter(holder: Node | None) -> list[Node]:
    """Return a declaration once for each name that it has, as in `a, b int`."""
    return [one for one in (children(holder) if holder else ()) for _ in select(one, "name") or [one]]


def _parameters(function: Node) -> list[Node]:
    return _each_parameter(first(function, "parameters"))


def _results(reader: ExpressionReader, node: Node) -> Expression:
    types = [reader.part(one, "type") for one in _each_parameter(node)]
    return types[0] if len(types) == 1 else Generic(TUPLE, types)


def _function(reader: ExpressionReader, node: Node) -> Expression:
    meaning = reader.function(node)
    meaning.arities = range(len(meaning.parameters), len(meaning.parameters) + 1)
    return meaning if first(node, "result") else Function(meaning.parameters, NOTHING, arities=meaning.arities)


def _type_name(reader: ExpressionReader, node: Node) -> Expression:
    """A method declares its type's parameters by writing them in its receiver."""
    method, word = ancestor(node, "method_declaration"), reader.file.text(node)
    receiver = reader.file.text(first(method, "receiver")) if method else ""
    if word in receiver.partition("[")[2].partition("]")[0].replace(",", " ").split():
        return Variable(word, UNKNOWN)
    return reader.identifier(node)


def _call(reader: ExpressionReader, node: Node) -> Expression:
    match reader.file.text(first(node, "function")):
        case "make" | "new":
            return Instance(reader.part(node, "arguments/0"))
        case "append" | "slices.Clone" | "maps.Clone":
            return reader.part(node, "arguments/0")
        case _:
            return reader.call(node)


def _index(reader: ExpressionReader, node: Node) -> Expression:
    operand = reader.part(node, "operand")
    return FirstKnown((Generic(operand, reader.parts(node, "index")), MemberOf(operand, INDEXED)))


def _at(reader: ExpressionReader, values: list[Node], index: int, count: int) -> Expression:
    """Return the value for one of several names. A single value may be a call's results, or be followed by `ok`."""
    if len(values) == count:
        return reader.read(values[index])
    value = reader.read(values[0]) if values else UNKNOWN
    return MemberOf(value, str(index)) if index else MemberOrSelf(value, "0")


def _listed(reader: ExpressionReader, entries: Node, child: Node) -> Expression:
    statement, names = entries.parent, children(entries)
    if not statement or child not in names:
        return UNKNOWN
    if statement.type == "range_clause":
        return MemberOf(reader.part(statement, "right"), INDEXED if names.index(child) else KEY)
    if statement.type == "type_switch_statement":
        return reader.part(statement, "value")
    values = select(statement, "right") if statement.type == "receive_statement" else select(statement, "right/*")
    return _at(reader, values, names.index(child), len(names))


def _specified(reader: ExpressionReader, spec: Node, child: Node) -> Expression:
    """A constant with no value repeats the one before it."""
    names = select(spec, "name")
    while spec.type == "const_spec" and not first(spec, "value") and (before := first(spec, "<")):
        spec = before
    if written := first(spec, "type"):
        return Instance(reader.read(written))
    return _at(reader, select(spec, "value/*"), names.index(child), len(names)) if child in names else UNKNOWN


def _elided(reader: ExpressionReader, entry: Node, _child: Node) -> Expression:
    """Return the value of a literal that stands in another, with its type left out."""
    pair = entry.parent if entry.parent and entry.parent.type == "keyed_element" else None
    outer = reader.context((pair or entry).parent)
    return MemberOf(outer, KEY if pair and entry == first(pair, "0") else INDEXED)


def _field_key(reader: ExpressionReader, entry: Node, word: Node) -> Expression | None:
    pair = entry.parent
    if not (pair and pair.type == "keyed_element" and entry == first(pair, "0")):
        return None
    return MemberOf(reader.context(pair.parent), reader.file.text(word))


def _embedded(struct: Node) -> list[Node]:
    fields = select(struct, "@field_declaration_list/@field_declaration")
    return [written for field in fields if not first(field, "name") for written in select(field, "type")]


def _unnamed(reader: ExpressionReader, holder: Node, word: str) -> Iterator[tuple[Node, Expression]]:
    """An embedded type is also a field of its name."""
    for written in _embedded(holder) if holder.type == "struct_type" else ():
        if reader.type_name(written) == word:
            yield written, Instance(reader.read(written))


def _narrowings(reader: ExpressionReader, within: Node, subject: bytes) -> Iterator[Narrowing]:
    for switch in reader.file.around_each(within, b"", subject, rb" *:= *[^\n]*\.\(type\)"):
        if name := first(switch, "alias"):
            for case in select(switch, "@type_case"):
                if len(types := [reader.read(one) for one in select(case, "type") if one.is_named]) == 1:
                    yield Narrowing(name.text or b"", case.start_byte, case.end_byte, forms.becomes(Instance(types[0])))


SYNTAX = ExpressionSyntax(
    accesses={"selector_expression": Access("field", "^/operand"), "qualified_type": Access("name", "^/package")},
    calls={"call_expression": CallSyntax("function", type_arguments="type_arguments/*")},
    functions=dict.fromkeys(_FUNCTIONS, FunctionSyntax(_parameters, "result")),
    structures={
        "type_spec": StructureSyntax("class", "type", "type_parameters/*/name"),
        "type_alias": StructureSyntax("alias", "type"),
        "struct_type": StructureSyntax("anonymous", _embedded),
        "interface_type": StructureSyntax("interface", "@type_elem"),
        "method_declaration": StructureSyntax("addition", extends="receiver/0/type"),
    },
    forms={
        "type_identifier": _type_name,
        "call_expression": _call,
        "index_expression": _index,
        "parameter_list": _results,
        "generic_type": forms.generic("type", "type_arguments/*"),
        "map_type": forms.container_type(MAPPING, "key value"),
        "channel_type": forms.container_type(_CHANNEL, "value"),
        "type_elem": forms.either(),
        "type_conversion_expression": lambda reader, node: CallOf(
            reader.part(node, "type"), reader.parts(node, "operand")
        ),
        "unary_expression": forms.by_operator({"<-": forms.indexed("operand")}, forms.same("operand")),
        "binary_expression": forms.either(),
        "nil": forms.nothing,
        **dict.fromkeys(_FUNCTIONS, _function),
        **dict.fromkeys(("composite_literal", "type_assertion_expression"), forms.instance("type")),
        **dict.fromkeys(
            ("slice_type", "array_type", "implicit_length_array_type"), forms.container_type(SEQUENCE, "element")
        ),
        **dict.fromkeys(("pointer_type", "parenthesized_type", "parenthesized_expression"), forms.same()),
        **dict.fromkeys(("slice_expression", "type_constraint", "negated_type"), forms.same()),
        **dict.fromkeys(
            ("interpreted_string_literal", "raw_string_literal", "int_literal", "true", "false"), forms.plain
        ),
    },
    contexts={
        **dict.fromkeys(("parameter_declaration", "field_declaration"), forms.declared("type", inferring="")),
        **dict.fromkeys(("var_spec", "const_spec"), _specified),
        "variadic_parameter_declaration": lambda reader, node, _child: holding(
            SEQUENCE, Instance(reader.part(node, "type"))
        ),
        "type_parameter_declaration": forms.from_form(forms.same("type")),
        "expression_list": _listed,
        "composite_literal": forms.from_form(forms.instance("type")),
        "literal_element": _elided,
    },
    keys={"literal_element": _field_key},
    joined_base=rb"(?:\n\t+|struct ?\{ ?)\*?(?:\w+\.)?%b(?:\[.*\])? *[\r\n/`}]",
    writes={"assignment_statement": "left", "inc_statement": "0", "dec_statement": "0"},
    library=named(
        {
            "Seq": _CHANNEL,
            "Seq2": MAPPING,
            "Pointer": _POINTER,
            "min max": function(U, U),
            "len cap string byte rune bool int int32 int64 uint uint8 uint32 uint64 float64": PLAIN,
            # A value of one of the standard interfaces may be of any type.
            "any error Reader Writer Closer ReadCloser WriteCloser ReadWriter ReadWriteCloser Handler RoundTripper "
            "Stringer Marshaler Unmarshaler": UNKNOWN,
        }
    ),
    unnamed=_unnamed,
    narrowings=_narrowings,
    is_virtual=lambda binder: binder.type != "field_declaration",
)
