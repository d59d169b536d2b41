"""What the expressions and types of TypeScript and JavaScript mean."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from tree_sitter import Node

from ...core.code.expressions import (
    ANY_KIND,
    CALLED,
    NOTHING,
    SELF,
    TYPES,
    UNKNOWN,
    VALUES,
    CallOf,
    Either,
    Expression,
    FirstKnown,
    Function,
    Generic,
    Having,
    Instance,
    Kinds,
    MemberOf,
    MemberOrSelf,
    ModuleAt,
    Outside,
    Parameter,
    Structure,
    TypeOf,
    Variable,
)
from ...core.code.names import DEFAULT
from .. import expression_forms as forms
from ..expression_reader import ExpressionReader
from ..expression_syntax import Access, CallSyntax, ExpressionSyntax, FunctionSyntax, Narrowing, StructureSyntax
from ..library import (
    AWAITED,
    INDEXED,
    MAPPING,
    PLAIN,
    SEQUENCE,
    TRANSPARENT,
    TUPLE,
    WRAPPER,
    K,
    T,
    U,
    V,
    alias,
    define,
    element,
    function,
    holding,
    library_type,
    named,
    of,
)
from ..selectors import ancestor, children, first, select
from .scoping import FUNCTIONS

_CLASSES = ("class_declaration", "abstract_class_declaration", "class")
_OWN_THIS = {*FUNCTIONS, *_CLASSES} - {"arrow_function"}
_GUARDED = "<guarded>"
_GUARD = define(library_type("guard", T), {_GUARDED: T})
"""The result of a function that tests a type, such as `x is Fruit`."""
_GUARD_CALL = re.compile(r"(?:is|has|can)[A-Z]")
_LONGEST_CONSTANT = 80
_MOST_TAGS = 6
"""How many of a literal's entries are looked at for the constant that tells its type."""
_PARAMETERS = ("required_parameter", "optional_parameter")


def _this(reader: ExpressionReader, node: Node) -> Expression:
    holder = ancestor(node, _OWN_THIS)
    if holder and holder.type not in _CLASSES:
        declared = first(holder, "parameters/0")
        if declared and first(declared, "@this"):
            return Instance(reader.part(declared, "type"))
        holder = first(holder, "^/^" if holder.parent and holder.parent.type in ("class_body", "pair") else "^")
    return reader.this(holder) if holder and holder.type in (*_CLASSES, "object") else UNKNOWN


def _this_type(reader: ExpressionReader, node: Node) -> Expression:
    owner = ancestor(node, (*_CLASSES, "interface_declaration"))
    return Variable(SELF, reader.structure(owner) if owner else UNKNOWN)


def _call(reader: ExpressionReader, node: Node) -> Expression:
    callee = reader.file.text(first(node, "function"))
    if first(node, "function/@await"):
        # The grammar reads `await load<T>()` as `(await load)<T>()`.
        return MemberOrSelf(MemberOrSelf(reader.call(node), AWAITED), AWAITED)
    if callee == "Promise.all":
        return holding(WRAPPER, _all_awaited(reader, first(node, "arguments/0")))
    if callee not in ("require", "import"):
        return reader.call(node)
    spec = reader.file.text(first(node, "arguments/0"))[1:-1]
    reference = next((one for one in reader.file.references if one.spec == spec), None)
    modules: list[Expression] = [ModuleAt(target) for target in (reader.file.targets(reference) if reference else ())]
    if callee == "import":
        is_type = ancestor(node, ("type_annotation", "type_alias_declaration", "type_arguments"))
        return Either(modules) if is_type else holding(WRAPPER, Either(modules or [UNKNOWN]))
    return Either([*modules, *(MemberOf(module, DEFAULT) for module in modules)] or [UNKNOWN])


def _all_awaited(reader: ExpressionReader, promises: Node | None) -> Expression:
    if promises and promises.type == "array" and not first(promises, "@spread_element"):
        return holding(TUPLE, *(MemberOrSelf(one, AWAITED) for one in reader.parts(promises, "*")))
    return holding(SEQUENCE, MemberOrSelf(element(reader.read(promises)), AWAITED))


def _member(reader: ExpressionReader, name: Node) -> Expression:
    is_prototype = reader.file.text(name) == "prototype"
    return Instance(reader.part(name, "^/object")) if is_prototype else reader.identifier(name)


def _quoted_key(reader: ExpressionReader, string: Node, word: Node) -> Expression | None:
    """Return the member that a string names as an index, as in `cart["total"]`, or as the key of a typed literal."""
    holder, name = string.parent, reader.file.text(word)
    match holder.type if holder else "":
        case "subscript_expression" if first(string, "<"):
            owner = reader.part(string, "<")
        case "literal_type" if first(string, "^/<") and first(string, "^/^/@["):
            owner = Instance(reader.part(string, "^/<"))
        case "pair" if not first(string, "<"):
            owner = reader.expected(first(string, "^/^"))
        case _:
            return None
    return MemberOf(owner, name)


def _generic_type(reader: ExpressionReader, node: Node) -> Expression:
    arguments = reader.parts(node, "type_arguments/*") or [UNKNOWN]
    match reader.file.text(first(node, "name")):
        case "ReturnType":
            return TypeOf(CallOf(Instance(arguments[0])))
        case "InstanceType":
            return Instance(arguments[0])
        case "Omit":
            keys = re.findall(r"""['"](\w+)['"]""", reader.file.text(first(node, "type_arguments/1")))
            return Structure("anonymous", reader.file.path, "", lambda _name: (), arguments[:1], omitted=keys)
        case "Awaited":
            return TypeOf(MemberOrSelf(Instance(arguments[0]), AWAITED))
        case _:
            return Generic(reader.part(node, "name"), arguments)


def _looked_up(reader: ExpressionReader, container: Expression, index: Node | None) -> Expression:
    written = reader.file.text(index)
    is_literal = written[:1] in ("'", '"') or written.isdigit()
    indexed = MemberOf(container, INDEXED)
    return FirstKnown((MemberOf(container, written.strip("'\"")), indexed)) if is_literal else indexed


def _lookup_type(reader: ExpressionReader, node: Node) -> Expression:
    """In `Events[Name]`, the member is known only once a call has given `Name` its constant."""
    owner, key = reader.part(node, "0"), first(node, "1")
    written = TypeOf(_looked_up(reader, Instance(owner), key))
    if not (key and key.type == "type_identifier"):
        return written
    lookup = Structure("lookup", reader.file.path, "", lambda _name: (), [written], ("<owner>", "<key>"))
    return Generic(lookup, (owner, reader.read(key)))


def _function(reader: ExpressionReader, node: Node) -> Expression:
    meaning = reader.function(node)
    meaning.parameters = meaning.parameters[bool(first(node, "parameters/0/@this")) :]
    return meaning


def _unnamed(reader: ExpressionReader, holder: Node, word: str) -> Iterator[tuple[Node, Expression]]:
    if holder.type == "program":
        yield from _exported_values(reader, holder, word)
    elif word == CALLED:
        yield from ((one, reader.read(one)) for one in select(holder, "@call_signature body/@call_signature"))
    elif word == INDEXED:
        signatures = select(holder, "@index_signature body/@index_signature")
        yield from ((one, Instance(reader.part(one, "type"))) for one in signatures)
    elif holder.type in ("interface_declaration", "object_type") and f".{word}]".encode() in reader.file.data:
        # A member of an enum may be a key, as in `[Event.Start]: Started`.
        for entry in select(holder, "@property_signature body/@property_signature"):
            if reader.file.text(first(entry, "name")).endswith(f".{word}]"):
                yield entry, Instance(reader.part(entry, "type"))


def _exported_values(reader: ExpressionReader, root: Node, word: str) -> Iterator[tuple[Node, Expression]]:
    """Yield what a file exports under a name that it does not declare, as in `exports.run = …`."""
    if word == DEFAULT:
        yield from ((value, reader.read(value)) for value in select(root, "@export_statement/value"))
    if b"exports" not in reader.file.data:
        return
    for assignment in select(root, "@expression_statement/@assignment_expression"):
        target, value = reader.file.text(first(assignment, "left")).removeprefix("module."), first(assignment, "right")
        if value and (target == f"exports.{word}" or target == word == "exports"):
            yield assignment, reader.read(value)
        elif value and target == "exports":
            entries = (entry for entry in children(value) if reader.file.text(first(entry, "key name")) == word)
            yield from ((entry, reader.read(first(entry, "value") or entry)) for entry in entries)


def _narrowings(reader: ExpressionReader, within: Node, subject: bytes) -> Iterator[Narrowing]:
    tests = partial(reader.file.around_each, within)
    for test in tests(b"", subject, rb"\s+instanceof"):
        yield from forms.narrowed_by(test, first(test, "left"), forms.becomes(Instance(reader.part(test, "right"))))
    for test in tests(rb"[A-Za-z]\(", subject, rb"[,)]"):
        if _GUARD_CALL.match(reader.file.text(first(test, "function")).rpartition(".")[2]):
            guarded = forms.becomes(MemberOf(reader.read(test), _GUARDED))
            yield from forms.narrowed_by(test, first(test, "arguments/0"), guarded)
    for test in tests(b"", subject, rb"\??\.\w+\s+[!=]="):
        name, constant = reader.file.text(first(test, "left/property")), reader.part(test, "right")
        is_negated = reader.file.text(first(test, "operator")).startswith("!")
        for is_equal in (True, False):
            narrow = partial(Having, name=name, constant=constant, is_equal=is_equal)
            yield from forms.narrowed_by(test, first(test, "left/object"), narrow, holds=is_equal != is_negated)
    for switch in tests(rb"switch *\(", subject, rb"\??\.\w+\)"):
        yield from _cases(reader, switch, subject)


def _cases(reader: ExpressionReader, switch: Node, subject: bytes) -> Iterator[Narrowing]:
    """A case with no body shares the next one's."""
    name, constants = reader.file.text(first(switch, "value/0/property")), list[Expression]()
    for case in select(switch, "body/@switch_case"):
        constants.append(reader.part(case, "value"))
        if first(case, "body"):
            narrow = partial(Having, name=name, constant=Either(constants))
            yield Narrowing(subject, case.start_byte, case.end_byte, narrow)
            constants = []


def _constant(reader: ExpressionReader, node: Node) -> Expression:
    return Instance(Outside(reader.file.text(node).strip("'\"")[:_LONGEST_CONSTANT], is_constant=True))


def _expected(reader: ExpressionReader, literal: Node) -> Expression:
    """Of the types that are expected of a literal, keep those that its constants allow."""
    expected = reader.context(literal)
    for pair in select(literal, "@pair")[:_MOST_TAGS]:
        value = first(pair, "value")
        if value and (
            value.type in ("string", "true", "false", "member_expression") or reader.file.text(value).isupper()
        ):
            expected = Having(expected, reader.file.text(first(pair, "key")), reader.read(value))
    return expected


def _attribute_owner(reader: ExpressionReader, attribute: Node) -> Expression:
    """Return the props that a component takes."""
    tag = first(attribute, "^/name")
    if not tag or (tag.type == "identifier" and reader.file.text(tag)[:1].islower()):
        return Instance(PLAIN)
    component = reader.read(tag)
    return FirstKnown((MemberOf(Instance(component), "props"), Parameter(component, 0)))


def _attribute_value(reader: ExpressionReader, attribute: Node, _child: Node) -> Expression:
    return MemberOf(_attribute_owner(reader, attribute), reader.file.text(first(attribute, "0")))


def _loop_variable(reader: ExpressionReader, loop: Node, _child: Node) -> Expression:
    is_key = reader.file.text(loop.child_by_field_name("operator")) == "in"
    return Instance(PLAIN) if is_key else element(reader.part(loop, "right"))


def _shorthand(reader: ExpressionReader, holder: Node, child: Node) -> Expression:
    if holder.type == "object":
        return reader.name(reader.file.text(child), child) if child.type.endswith("identifier") else NOTHING
    name = first(child, "left") if child.type == "object_assignment_pattern" else child
    whole = reader.context(holder)
    return whole if child.type == "rest_pattern" else MemberOf(whole, reader.file.text(name))


def _shorthand_key(reader: ExpressionReader, parent: Node, word: Node) -> Expression | None:
    pattern = parent if parent.type == "object_pattern" else parent.parent
    return MemberOf(reader.context(pattern), reader.file.text(word)) if word.type.startswith("shorthand") else None


def _pair(reader: ExpressionReader, pair: Node, child: Node) -> Expression:
    if child == first(pair, "key"):
        return reader.part(pair, "value")
    expected = reader.expected(pair.parent)
    return FirstKnown(
        (MemberOf(expected, reader.file.text(first(pair, "key")).strip("'\"")), MemberOf(expected, INDEXED))
    )


def _method(reader: ExpressionReader, holder: Node, child: Node) -> Expression:
    """A literal's method has the parameters of the member that is expected of it."""
    if child.type != "method_definition":
        return _shorthand(reader, holder, child)
    return MemberOf(reader.expected(holder), reader.file.text(first(child, "name")))


def _not_null(reader: ExpressionReader, node: Node) -> Expression:
    """The grammar reads `a - b!` as `(a - b)!`."""
    operand = first(node, "0")
    while operand and operand.type in ("binary_expression", "unary_expression"):
        operand = first(operand, "-1")
    return reader.read(operand)


def _kinds(name: Node, is_type: bool, _is_called: bool) -> Kinds:
    """A qualified type may be a member of an enum."""
    is_qualified = name.prev_sibling is not None and name.prev_sibling.type == "."
    return VALUES if not is_type else ANY_KIND if is_qualified else TYPES


def _has_modifier(node: Node, *words: str) -> bool:
    return any(child.type in words for child in node.children)


_OBJECT = define(
    library_type("Object"),
    {
        "values": function(of(MAPPING, K, V), of(SEQUENCE, V)),
        "entries": function(of(MAPPING, K, V), of(SEQUENCE, of(TUPLE, PLAIN, V))),
        "freeze assign": function(U, U),
    },
)
_ARRAY = define(library_type("Array", T, base=of(SEQUENCE, T)), {"from": function(of(SEQUENCE, U), of(SEQUENCE, U))})
_MAP = define(library_type("Map", K, V, base=of(MAPPING, K, V)), {"forEach": function(function(V, K, PLAIN), PLAIN)})
_PROMISE = define(library_type("Promise", T, base=of(WRAPPER, T)), {"resolve": function(U, of(WRAPPER, U))})
_COMPONENT = alias(Function([("", Instance(T))], UNKNOWN), T)
_CLASS_COMPONENT = define(
    library_type("Component", K, V), {"props": K, "state": V, "setState": function(Either((V, function(V, V))), PLAIN)}
)
_FORWARD_REF = function(function(V, K, PLAIN), function(V, PLAIN))
_FORWARD_REF.variables = ("K", "V")
_HERITAGE = "@class_heritage/@extends_clause @class_heritage/@implements_clause/*"

SYNTAX = ExpressionSyntax(
    accesses={
        "member_expression": Access("property", "^/object"),
        "nested_type_identifier": Access("name", "^/module"),
        "nested_identifier": Access("-1", "<"),
    },
    wrappers={"generic_type": "name", "non_null_expression": "0", "await_expression": "0"},
    calls={
        "call_expression": CallSyntax("function", type_arguments="type_arguments/*"),
        "new_expression": CallSyntax("constructor", type_arguments="type_arguments/*", is_construction=True),
        **dict.fromkeys(("jsx_opening_element", "jsx_self_closing_element"), CallSyntax("name", "")),
    },
    functions=dict.fromkeys(FUNCTIONS, FunctionSyntax("parameters/* parameter", "return_type")),
    structures={
        **dict.fromkeys(_CLASSES, StructureSyntax("class", _HERITAGE)),
        "interface_declaration": StructureSyntax("interface", "@extends_type_clause/*"),
        "type_alias_declaration": StructureSyntax("alias", "value"),
        "enum_declaration": StructureSyntax("class"),
        "internal_module": StructureSyntax("module"),
        "object_type": StructureSyntax("anonymous"),
        "object": StructureSyntax("literal", "@spread_element/0"),
    },
    forms={
        "this": _this,
        "property_identifier": _member,
        "non_null_expression": _not_null,
        "this_type": _this_type,
        "super": forms.super_of_this,
        "call_expression": _call,
        "generic_type": _generic_type,
        "extends_clause": lambda reader, node: Generic(
            reader.part(node, "value"), reader.parts(node, "type_arguments/*")
        ),
        "instantiation_expression": forms.generic("0", "type_arguments/*"),
        "await_expression": forms.awaited,
        "as_expression": lambda reader, node: (
            Instance(reader.part(node, "1")) if first(node, "1") else reader.part(node, "0")
        ),
        "type_assertion": forms.instance("0/0"),
        "subscript_expression": lambda reader, node: _looked_up(
            reader, reader.part(node, "object"), first(node, "index")
        ),
        "lookup_type": _lookup_type,
        "binary_expression": forms.by_operator({"??": forms.either(), "||": forms.either(), "&&": forms.same("right")}),
        "type_query": lambda reader, node: TypeOf(reader.part(node, "0")),
        "type_predicate": forms.container_type(_GUARD, "type"),
        "array_type": forms.container_type(SEQUENCE, "0"),
        "tuple_type": forms.container_type(TUPLE, "*"),
        "union_type": forms.either(),
        "intersection_type": forms.intersection(),
        "array": forms.sequence_of(),
        "spread_element": lambda reader, node: element(reader.part(node, "0")),
        "predefined_type": lambda reader, node: (
            UNKNOWN if reader.file.text(node) in ("any", "unknown", "object") else PLAIN
        ),
        "literal_type": lambda reader, node: TypeOf(reader.part(node, "0")),
        "template_literal_type": forms.fixed(PLAIN),
        **dict.fromkeys(FUNCTIONS, _function),
        **dict.fromkeys(("ternary_expression", "conditional_type"), forms.either("consequence alternative")),
        **dict.fromkeys(
            ("assignment_expression", "sequence_expression", "augmented_assignment_expression"), forms.same("-1")
        ),
        **dict.fromkeys(("type_annotation", "type_predicate_annotation", "constraint", "default_type"), forms.same()),
        **dict.fromkeys(("parenthesized_expression", "parenthesized_type", "readonly_type"), forms.same()),
        **dict.fromkeys(("satisfies_expression", "optional_type"), forms.same()),
        **dict.fromkeys(_PARAMETERS, forms.same("type")),
        **dict.fromkeys(("null", "undefined"), forms.nothing),
        **dict.fromkeys(("string", "true", "false"), _constant),
        **dict.fromkeys(("template_string", "number", "regex", "unary_expression"), forms.plain),
    },
    contexts={
        **dict.fromkeys(("variable_declarator", "public_field_definition"), forms.declared("type", "value")),
        **dict.fromkeys(_PARAMETERS, forms.declared("type", "value", forms.untyped_parameter)),
        **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), forms.assigned),
        **dict.fromkeys(("object_assignment_pattern", "assignment_pattern", "rest_pattern"), forms.outer_context),
        **dict.fromkeys(("parenthesized_expression", "ternary_expression", "binary_expression"), forms.outer_context),
        **dict.fromkeys(("jsx_expression", "await_expression"), forms.outer_context),
        **dict.fromkeys(("enum_body", "enum_assignment"), lambda reader, _holder, name: _constant(reader, name)),
        **dict.fromkeys(("export_statement", "expression_statement"), forms.no_context),
        **dict.fromkeys(
            ("as_expression", "satisfies_expression"),
            lambda reader, node, _child: Instance(reader.part(node, "1")) if first(node, "1") else reader.context(node),
        ),
        "spread_element": lambda reader, spread, _child: reader.context(spread.parent),
        "type_assertion": forms.from_form(forms.instance("0/0")),
        "property_signature": forms.declared("type"),
        "type_parameter": forms.from_form(forms.same("constraint value")),
        "for_in_statement": _loop_variable,
        "object_pattern": _shorthand,
        "object": _method,
        "pair": _pair,
        "pair_pattern": forms.keyed("key"),
        **dict.fromkeys(("array_pattern", "array"), forms.place_in_pattern),
        "arguments": forms.argument(),
        "return_statement": forms.returned,
        "arrow_function": forms.in_lambda,
        "jsx_attribute": _attribute_value,
    },
    keys={
        "pair_pattern": forms.key_of("key", forms.context_of("^")),
        "string": _quoted_key,
        "object_pattern": _shorthand_key,
        "object_assignment_pattern": _shorthand_key,
        "jsx_attribute": forms.key_of("0", _attribute_owner),
    },
    joined_base=rb"extends (?:\w+\.)*%b\b[^{};]*\bimplements\b",
    writes={
        "assignment_expression": "left",
        "augmented_assignment_expression": "left",
        "update_expression": "argument",
    },
    library=named(
        {
            "ReadonlyArray Set ReadonlySet WeakSet Iterable Iterator IterableIterator Generator AsyncIterable "
            "AsyncIterator AsyncIterableIterator AsyncGenerator ArrayLike": SEQUENCE,
            "Array": _ARRAY,
            "Map ReadonlyMap WeakMap": _MAP,
            "Record": MAPPING,
            "Promise": _PROMISE,
            "PromiseLike WeakRef RefObject MutableRefObject": WRAPPER,
            "Partial Required Readonly NonNullable Pick Exclude Extract NoInfer PropsWithChildren": TRANSPARENT,
            "FC FunctionComponent ComponentType": _COMPONENT,
            "Component PureComponent": _CLASS_COMPONENT,
            "createContext": function(U, of(WRAPPER, U)),
            "useContext": function(of(WRAPPER, U), U),
            "forwardRef": _FORWARD_REF,
            "memo useCallback structuredClone": function(U, U),
            "useMemo": function(function(U), U),
            "useState": function(U, of(TUPLE, U, function(U, PLAIN))),
            "useRef": function(U, of(WRAPPER, U)),
            "Object": _OBJECT,
            "console Math JSON Date RegExp Error URL String Number Buffer Uint8Array document process": PLAIN,
        }
    ),
    kinds=_kinds,
    expected=_expected,
    unnamed=_unnamed,
    narrowings=_narrowings,
    is_member_parameter=lambda binder: _has_modifier(binder, "accessibility_modifier", "readonly"),
    is_virtual=lambda binder: not _has_modifier(binder, "static"),
    is_getter=lambda method: _has_modifier(method, "get", "set"),
    assigning_selves=("this",),
    constructor="constructor",
    constructor_words=("super", "this"),
    blocks=("statement_block",),
)
TYPED_SYNTAX = replace(SYNTAX, assigning_selves=())
"""In TypeScript an assignment declares no field, so `this.x = 1` means one that the class or a base declares."""
