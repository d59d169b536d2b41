"""What Rust's expressions and types mean, also among the tokens of a macro's call."""

from collections.abc import Iterator

from tree_sitter import Node

from ...core.code.expressions import (
    EVERY_TYPE,
    SELF,
    TYPES,
    UNKNOWN,
    VALUES,
    CallOf,
    Expression,
    FirstKnown,
    Generic,
    Instance,
    Kinds,
    MemberOf,
    MemberOrSelf,
    Variable,
)
from .. import expression_forms as forms
from ..expression_reader import ExpressionReader
from ..expression_syntax import Access, CallSyntax, ExpressionSyntax, FunctionSyntax, StructureSyntax
from ..library import (
    AWAITED,
    INDEXED,
    MAPPING,
    PLAIN,
    SAME,
    SEQUENCE,
    TRANSPARENT,
    TUPLE,
    WRAPPER,
    K,
    T,
    U,
    V,
    define,
    function,
    holding,
    library_type,
    named,
    of,
)
from ..selectors import ancestor, children, first, select

_METHODS: Kinds = frozenset(("function",))
_FIELDS: Kinds = frozenset(("value",))
_OWNERS = ("impl_item", "trait_item", "struct_item", "enum_item")
_PATHS = ("scoped_identifier", "scoped_type_identifier")
_POINTERS = ("Box", "Rc", "Arc", "Pin", "Cow")


def _before_token(name: Node) -> list[Node]:
    """Return the token whose member a word is, among a macro's tokens."""
    mark = name.prev_sibling
    before = mark.prev_sibling if mark and mark.type in (".", "::") else None
    return [before] if before else []


def _tokens(reader: ExpressionReader, node: Node) -> Expression:
    before = node.prev_sibling
    if not before or before.type not in ("identifier", "token_tree"):
        return UNKNOWN
    opening, value = reader.file.text(node)[0], reader.read(before)
    return CallOf(value) if opening == "(" else MemberOf(value, INDEXED) if opening == "[" else Instance(value)


def _token_key(reader: ExpressionReader, tokens: Node, word: Node) -> Expression | None:
    after, name = word.next_sibling, tokens.prev_sibling
    is_key = after and after.type == ":" and name and name.type == "identifier" and tokens.children[0].type == "{"
    return MemberOf(Instance(reader.read(name)), reader.file.text(word)) if is_key else None


def _kinds(name: Node, is_type: bool, is_called: bool) -> Kinds:
    before, after = name.prev_sibling, name.next_sibling
    if before and before.type == ".":
        return _METHODS if is_called or (after and after.type == "::") else _FIELDS
    if after and after.type == "::":
        # A function's name stands before `::` too, where it is given type arguments.
        return TYPES | _METHODS if name.parent and name.parent.type not in _PATHS else TYPES
    return TYPES if is_type else VALUES


def _word(reader: ExpressionReader, node: Node) -> Expression:
    if reader.file.text(node) != "Self":
        return UNKNOWN if reader.file.text(node) == "_" else reader.identifier(node)
    owner = ancestor(node, _OWNERS)
    own = reader.structure(owner) if owner else None
    return Variable(SELF, (own.extends or own) if own else UNKNOWN)


def _self(reader: ExpressionReader, node: Node) -> Expression:
    after = node.next_sibling
    return reader.name("self", node) if after and after.type == "::" else reader.this(ancestor(node, _OWNERS))


def _module(reader: ExpressionReader, node: Node) -> Expression:
    word = reader.file.text(node).lstrip("$")
    before = first(node, "<") if node.prev_sibling and node.prev_sibling.type == "::" else None
    return MemberOf(reader.read(before), word) if before else reader.name(word, node)


def _call(reader: ExpressionReader, node: Node) -> Expression:
    path = reader.file.text(first(node, "function")).split("::")
    if len(path) > 1 and path[-2] in _POINTERS:
        return reader.part(node, "arguments/0")
    return holding(WRAPPER, reader.part(node, "arguments/0")) if path in (["Some"], ["Ok"]) else reader.call(node)


def _field(reader: ExpressionReader, node: Node) -> Expression:
    name = first(node, "field")
    is_place = name and name.type == "integer_literal"
    return MemberOf(reader.part(node, "value"), reader.file.text(name)) if is_place else reader.read(name)


def _macro(reader: ExpressionReader, node: Node) -> Expression:
    name = reader.file.text(first(node, "macro"))
    if name == "vec":
        ends = select(node, "@token_tree/@,|;|]")
        return holding(_ITEMS, reader.part(ends[0], "<") if ends else UNKNOWN)
    return Instance(PLAIN) if name == "format" else UNKNOWN


def _generic_type(reader: ExpressionReader, node: Node) -> Expression:
    written = (one for one in select(node, "type_arguments/*") if one.type != "lifetime")
    return Generic(
        reader.part(node, "type"),
        [reader.read(first(one, "type") if one.type == "type_binding" else one) for one in written],
    )


def _bounds(reader: ExpressionReader, parameter: Node, _child: Node) -> Expression:
    word = reader.word_in(parameter)
    clauses = (one for one in select(parameter, "^/^/@where_clause/*") if reader.file.text(first(one, "left")) == word)
    bounds = (bound for holder in (parameter, *clauses) for bound in select(holder, "bounds/*"))
    return forms.all_of(reader, [reader.read(bound) for bound in bounds if bound.type != "lifetime"])


def _in_variant(reader: ExpressionReader, pattern: Node, child: Node) -> Expression:
    variant, *fields = children(pattern)
    if reader.file.text(variant) in ("Some", "Ok"):
        return MemberOrSelf(reader.context(pattern), AWAITED)
    return MemberOf(Instance(reader.read(variant)), str(fields.index(child))) if child in fields else UNKNOWN


def _unnamed(reader: ExpressionReader, holder: Node, word: str) -> Iterator[tuple[Node, Expression]]:
    if word.isdigit():
        for written in select(holder, "@ordered_field_declaration_list/type")[int(word) :][:1]:
            yield written, Instance(reader.read(written))


def _implemented(block: Node) -> list[Node]:
    """Return the trait of an `impl` block. For `Deref` it is the target, whose members the type then has."""
    traits = select(block, "trait")
    is_pointer = bool(traits) and (traits[0].text or b"").endswith(b"Deref")
    return select(block, "body/@type_item/type") if is_pointer else traits


def _variable(reader: ExpressionReader, declaration: Node, child: Node) -> Expression:
    """A type with a gap, such as `Vec<_>`, says less than the value may."""
    written = forms.declared("type", "value", inferring="_")(reader, declaration, child)
    has_gap = "<_>" in reader.file.text(first(declaration, "type")) and child != first(declaration, "value")
    return FirstKnown((reader.part(declaration, "value"), written)) if has_gap else written


def _parameters(node: Node) -> list[Node]:
    written = select(node, "parameters/*")
    return [one for one in written if one.type not in ("self_parameter", "attribute_item") and not first(one, "@self")]


_ITEMS = library_type("items", T, base=of(SEQUENCE, T))
define(
    _ITEMS,
    {
        "get get_mut first last last_mut first_mut pop pop_front pop_back front back next peek nth find max_by_key "
        "min_by_key": function(function(T, PLAIN), of(WRAPPER, T)),
        "take skip collect": function(SAME),
        "new with_capacity default": function(SAME),
    },
)
_TABLE = define(library_type("table", K, V, base=of(MAPPING, K, V)), {"get get_mut remove": function(of(WRAPPER, V))})
_CELL = define(
    library_type("cell", T),
    {"lock read write borrow borrow_mut get get_mut into_inner": function(T), "new": function(T, of(WRAPPER, T))},
)
_ANY_VALUE = define(
    library_type("any"),
    {"clone to_owned as_ref as_mut borrow borrow_mut deref unwrap expect default": function(SAME)},
)
_FUNCTION = FunctionSyntax(_parameters, "return_type", "", "type_parameters/@type_parameter")
_VARIABLES = "type_parameters/@type_parameter"

SYNTAX = ExpressionSyntax(
    accesses={
        "field_expression": Access("field", "^/value"),
        **dict.fromkeys(_PATHS, Access("name", "^/path")),
        "token_tree": Access("@identifier", _before_token),
    },
    wrappers={"generic_function": "function"},
    calls={"call_expression": CallSyntax("function")},
    functions={
        **dict.fromkeys(("function_item", "function_signature_item"), _FUNCTION),
        "closure_expression": FunctionSyntax(result="return_type"),
    },
    structures={
        **dict.fromkeys(("struct_item", "enum_item", "union_item"), StructureSyntax("class", "", _VARIABLES)),
        "enum_variant": StructureSyntax("class", "^enum_item"),
        "trait_item": StructureSyntax(
            "interface", "bounds/@type_identifier|scoped_type_identifier|generic_type", _VARIABLES
        ),
        "impl_item": StructureSyntax("addition", _implemented, _VARIABLES, "type"),
        "type_item": StructureSyntax("alias", "type", _VARIABLES),
        "associated_type": StructureSyntax("alias", "bounds/*"),
        "mod_item": StructureSyntax("module"),
    },
    forms={
        **dict.fromkeys(("identifier", "type_identifier"), _word),
        **dict.fromkeys(("crate", "super", "metavariable"), _module),
        **dict.fromkeys(("generic_type", "generic_type_with_turbofish"), _generic_type),
        **dict.fromkeys(("reference_type", "pointer_type"), forms.same("type")),
        **dict.fromkeys(("dynamic_type", "abstract_type"), forms.same("trait")),
        **dict.fromkeys(
            ("parenthesized_expression", "unary_expression", "bracketed_type", "bounded_type"), forms.same()
        ),
        **dict.fromkeys(("reference_expression", "block", "unsafe_block", "else_clause"), forms.same("-1")),
        **dict.fromkeys(("string_literal", "integer_literal", "boolean_literal"), forms.plain),
        **dict.fromkeys(("return_expression", "break_expression", "continue_expression"), forms.nothing),
        "expression_statement": forms.same(),
        "self": _self,
        "?": lambda reader, node: MemberOrSelf(reader.read(node.prev_sibling), AWAITED),
        "token_tree": _tokens,
        "call_expression": _call,
        "field_expression": _field,
        "macro_invocation": _macro,
        "generic_function": forms.generic("function", "type_arguments/*"),
        "qualified_type": forms.intersection("type alias"),
        "function_type": lambda reader, node: forms.function_of(
            reader.parts(node, "parameters/*"), reader.part(node, "return_type")
        ),
        "primitive_type": forms.fixed(PLAIN),
        "array_type": forms.container_type(_ITEMS, "element"),
        "tuple_type": forms.container_type(TUPLE, "*"),
        "tuple_expression": forms.tuple_of,
        "array_expression": forms.sequence_of(),
        "struct_expression": forms.instance("name"),
        "type_cast_expression": forms.instance("type"),
        "try_expression": lambda reader, node: MemberOrSelf(reader.part(node, "0"), AWAITED),
        "await_expression": forms.same(),
        "index_expression": lambda reader, node: (
            reader.part(node, "0") if first(node, "@range_expression") else MemberOf(reader.part(node, "0"), INDEXED)
        ),
        "if_expression": lambda reader, node: FirstKnown(reader.parts(node, "consequence alternative")),
        "match_expression": lambda reader, node: FirstKnown(reader.parts(node, "body/*/value")),
    },
    contexts={
        **dict.fromkeys(
            ("let_declaration", "let_condition", "const_item", "static_item"),
            _variable,
        ),
        **dict.fromkeys(("parameter", "field_declaration"), forms.declared("type")),
        **dict.fromkeys(
            ("mut_pattern", "ref_pattern", "reference_pattern", "or_pattern", "captured_pattern"), forms.outer_context
        ),
        **dict.fromkeys(("tuple_pattern", "slice_pattern"), forms.place_in_pattern),
        "for_expression": forms.looped("value"),
        "match_pattern": forms.from_form(forms.same("^match_expression/value")),
        "tuple_struct_pattern": _in_variant,
        "field_pattern": lambda reader, field, _child: MemberOf(
            Instance(reader.part(field, "^/type")), reader.file.text(first(field, "name")), forms.FIELD
        ),
        "closure_parameters": forms.untyped_parameter,
        "arguments": forms.argument(),
        "type_parameter": _bounds,
    },
    keys={
        "field_pattern": forms.key_of("name", forms.instance("^/type"), forms.FIELD),
        "field_initializer": forms.key_of("field", forms.instance("^/^/name"), forms.FIELD),
        "shorthand_field_initializer": forms.key_of("-1", forms.instance("^/^/name"), forms.FIELD),
        "token_tree": _token_key,
    },
    writes={"assignment_expression": "left", "compound_assignment_expr": "left"},
    library=named(
        {
            "Vec VecDeque HashSet BTreeSet IndexSet FxHashSet BinaryHeap "
            "Iterator IntoIterator Iter IntoIter Peekable": _ITEMS,
            "HashMap BTreeMap IndexMap FxHashMap": _TABLE,
            "Option Result": WRAPPER,
            "Mutex RwLock RefCell Cell": _CELL,
            f"{' '.join(_POINTERS)} Ref RefMut MutexGuard RwLockReadGuard "
            "RwLockWriteGuard LazyLock Lazy Future": TRANSPARENT,
            "take replace": function(U, U),
            EVERY_TYPE: _ANY_VALUE,
        }
    ),
    kinds=_kinds,
    unnamed=_unnamed,
    is_virtual=lambda binder: binder.type != "field_declaration",
    blocks=(),
)
