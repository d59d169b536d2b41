"""What Python's expressions and annotations mean."""

import ast
import builtins
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from tree_sitter import Node

from ...core.code.expressions import (
    ANY_KIND,
    CALLED,
    NOTHING,
    SELF,
    UNKNOWN,
    CallOf,
    Either,
    Expression,
    FirstKnown,
    Function,
    Generic,
    Instance,
    Keyword,
    Kinds,
    MemberOf,
    Structure,
    TypeOf,
    Variable,
)
from .. import expression_forms as forms
from ..expression_reader import ExpressionReader
from ..expression_syntax import Access, CallSyntax, ExpressionSyntax, FunctionSyntax, Narrowing, StructureSyntax
from ..library import INDEXED, MAPPING, PLAIN, SEQUENCE, TRANSPARENT, TUPLE, WRAPPER, T, alias, element, holding, named
from ..selectors import ancestor, children, first, select

_GETTER = re.compile(rb"@[\w.]*(?:[pP]roperty|\.setter|\.deleter|\.getter|reify|declared_attr)\b")
_NO_BASE = re.compile(rb"(?:metaclass=)?(?:\w+\.)?(?:Generic|Protocol|ABC|ABCMeta|object)\b|(?!metaclass)\w+ ?=")
_PROTOCOL = re.compile(rb"(?:\w+\.)?Protocol\b")
_ENUM = re.compile(r"(?:Enum|Flag|Choices)\b")
_IN_ANNOTATION = {"subscript", "binary_operator", "attribute", "list", "tuple", "string", "generic_type", "member_type"}
_OPERATORS = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__", "@": "__matmul__", "&": "__and__"}
_WITH_CONSTRUCTORS: Kinds = frozenset((*ANY_KIND, "constructor"))
_EXCEPTIONS = [name for name, one in vars(builtins).items() if isinstance(one, type) and issubclass(one, BaseException)]
_DEFINITIONS = ("function_definition", "class_definition")


def _elements(container: Expression) -> Expression:
    return FirstKnown((element(CallOf(MemberOf(container, "__iter__"))), element(container)))


def _decorators(definition: Node) -> bytes:
    return b" ".join(decorator.text or b"" for decorator in select(definition, "^/@decorator"))


def _class_of(member: Node) -> Node | None:
    around = ancestor(member, (*_DEFINITIONS, "lambda"))
    return around if around and around.type == "class_definition" else None


def _takes_self(function: Node) -> bool:
    return _class_of(function) is not None and b"@staticmethod" not in _decorators(function)


def _function(reader: ExpressionReader, node: Node) -> Expression:
    function = reader.function(node)
    function.parameters = function.parameters[_takes_self(node) :]
    if not first(node, "return_type") and (yielded := list(reader.statements(node, "yield"))):
        function.result = holding(SEQUENCE, Either([reader.part(one, "-1") for one in yielded]))
    return function


def _parameter(reader: ExpressionReader, parameters: Node, child: Node) -> Expression:
    function = parameters.parent
    if not (function and child == first(parameters, "0") and _takes_self(function)):
        return UNKNOWN
    this = reader.this(_class_of(function))
    is_of_class = b"@classmethod" in _decorators(function) or reader.file.text(child) in ("cls", "mcs", "klass")
    return TypeOf(this) if is_of_class else this


def _gathered(reader: ExpressionReader, splat: Node, _child: Node) -> Expression:
    """`*rest` holds values of its annotation, and `**options` maps names to them."""
    is_parameter = splat.parent is not None and splat.parent.type == "typed_parameter"
    each = reader.context(splat) if is_parameter else UNKNOWN
    return holding(SEQUENCE, each) if splat.type.startswith("list") else holding(MAPPING, Instance(PLAIN), each)


def _assignment(reader: ExpressionReader, assignment: Node, child: Node) -> Expression:
    written, value, owner = first(assignment, "type"), first(assignment, "right"), _class_of(assignment)
    if owner and _ENUM.search(reader.file.text(first(owner, "superclasses"))):
        return Instance(reader.structure(owner))
    if written and not reader.file.text(written).endswith(("Final", "TypeAlias", "ClassVar")):
        return Instance(reader.read(written))
    return NOTHING if child == value else reader.read(value)


def _target_of_as(reader: ExpressionReader, target: Node, _child: Node) -> Expression:
    source, statement = first(target, "^/0"), first(target, "^/^")
    if statement and statement.type == "except_clause":
        return Instance(_types_in(reader, source))
    value = reader.read(source)
    entered = (CallOf(MemberOf(value, name)) for name in ("__enter__", "__aenter__"))
    return FirstKnown(list(entered))


def _types_in(reader: ExpressionReader, node: Node | None) -> Expression:
    return Either(reader.parts(node, "*")) if node and node.type == "tuple" else reader.read(node)


def _applied(name: str, base: Expression, arguments: Sequence[Expression], is_open: bool) -> Expression:
    """Return a generic type. `is_open` says that its arguments end in `...`."""
    match name.rpartition(".")[2]:
        case "Union":
            return Either(arguments)
        case "Callable" if arguments:
            parameters = arguments[0].options if isinstance(arguments[0], Either) else ()
            return forms.function_of(list(parameters), arguments[-1])
        case "tuple" | "Tuple" if is_open:
            return Generic(SEQUENCE, arguments)
        case "Coroutine":
            return Generic(WRAPPER, arguments[-1:])
        case _:
            return Generic(base, arguments)


def _subscript(reader: ExpressionReader, node: Node) -> Expression:
    base, written = first(node, "0"), select(node, "subscript @type_parameter/*")
    lists = (first(one, "@list") or one for one in written)
    arguments = [Either(reader.parts(one, "*")) if one.type == "list" else reader.read(one) for one in lists]
    value, is_open = reader.read(base), reader.file.text(node).endswith("...]")
    applied = _applied(reader.file.text(base), value, arguments, is_open)
    if _is_type(node) or not isinstance(applied, Generic):
        return applied
    if written and written[0].type == "slice":
        return value
    key = reader.file.text(written[0]).strip("'\"") if written and written[0].type in ("integer", "string") else ""
    general = (MemberOf(value, INDEXED), CallOf(MemberOf(value, "__getitem__")))
    return FirstKnown((applied, MemberOf(value, key if key.isdigit() else f"[{key}]"), *general))


def _unnamed(reader: ExpressionReader, holder: Node, word: str) -> Iterator[tuple[Node, Expression]]:
    """Yield what a call of an instance runs, and a field of a `NamedTuple` by its place or a `TypedDict` by its key."""
    bases = reader.file.text(first(holder, "superclasses"))
    if word == CALLED and holder.type == "class_definition":
        yield from ((holder, symbol.meaning) for symbol in reader.structure(holder).members("__call__")[:1])
    elif (word.isdigit() and "NamedTuple" in bases) or (word.startswith("[") and "TypedDict" in bases):
        fields = [one for one in select(holder, "body/*/@assignment body/@assignment") if first(one, "type")]
        for index, one in enumerate(fields):
            if word in (str(index), f"[{reader.word_in(one)}]"):
                yield one, Instance(reader.part(one, "type"))


def _operation(reader: ExpressionReader, node: Node) -> Expression:
    left, method = reader.part(node, "left"), _OPERATORS.get(reader.file.text(first(node, "operator")), "")
    return FirstKnown((CallOf(MemberOf(left, method), reader.parts(node, "right")), left)) if method else left


def _kinds(name: Node, _is_type: bool, _is_called: bool) -> Kinds:
    """A constructor can be named like any other method, as in `super().__init__()`."""
    return _WITH_CONSTRUCTORS if name.text == b"__init__" else ANY_KIND


def _string(reader: ExpressionReader, node: Node) -> Expression:
    if not _is_type(node):
        return Instance(PLAIN)
    try:
        return _quoted(
            reader, node, ast.parse(reader.file.text(first(node, "@string_content")).strip(), mode="eval").body
        )
    except (SyntaxError, ValueError, MemoryError):
        return UNKNOWN


def _quoted(reader: ExpressionReader, place: Node, written: ast.expr) -> Expression:
    read = partial(_quoted, reader, place)
    match written:
        case ast.Name(id=word):
            return _word(reader, word, place) or reader.name(word, place)
        case ast.Attribute(value=value, attr=name):
            return MemberOf(read(value), name)
        case ast.BinOp(left=left, right=right):
            return Either((read(left), read(right)))
        case ast.List(elts=entries):
            return Either([read(entry) for entry in entries])
        case ast.Subscript(value=value, slice=inner):
            arguments = [read(one) for one in (inner.elts if isinstance(inner, ast.Tuple) else [inner])]
            return _applied(ast.unparse(value), read(value), arguments, ast.unparse(written).endswith("...]"))
        case _:
            return NOTHING


def _word(reader: ExpressionReader, word: str, place: Node) -> Expression | None:
    """Return what a word means if it is `Self`, or a type parameter that a definition around it lists in brackets."""
    if word == "Self":
        owner = ancestor(place, "class_definition")
        return Variable(SELF, reader.structure(owner) if owner else UNKNOWN)
    while word[0].isupper() and (definition := ancestor(place, _DEFINITIONS)):
        for parameter in select(place := definition, "type_parameters/*"):
            if reader.word_in(parameter) == word:
                return Variable(word, reader.part(parameter, "@constrained_type/-1"))
    return None


def _identifier(reader: ExpressionReader, node: Node) -> Expression:
    if reader.file.text(node) == "__class__" and (receiver := first(node, "<")):
        return TypeOf(reader.read(receiver))
    return _word(reader, reader.file.text(node) or "_", node) or reader.identifier(node)


def _type_variable(reader: ExpressionReader, call: Node, _given: Sequence[Expression]) -> Expression:
    bounds = (one for one in select(call, "arguments/@keyword_argument") if reader.word_in(one) == "bound")
    return Variable(reader.file.text(first(call, "arguments/0")).strip("'\""), reader.read(next(bounds, None)))


_Builtin = Callable[[ExpressionReader, Node, Sequence[Expression]], Expression]
_BUILTINS: dict[str, _Builtin] = {
    "super": lambda reader, call, _given: reader.super(call),
    "cast": lambda _reader, _call, given: Instance(given[0]),
    "type": lambda _reader, _call, given: TypeOf(given[0]),
    "TypeVar": _type_variable,
    "enumerate": lambda _reader, _call, given: holding(SEQUENCE, holding(TUPLE, Instance(PLAIN), _elements(given[0]))),
    "zip": lambda _reader, _call, given: holding(SEQUENCE, holding(TUPLE, *map(_elements, given))),
    "filter": lambda _reader, _call, given: holding(SEQUENCE, _elements(given[-1])),
    **dict.fromkeys(
        ("list", "set", "frozenset", "tuple", "sorted", "reversed", "iter", "deque"),
        lambda _reader, _call, given: holding(SEQUENCE, _elements(given[0])),
    ),
    **dict.fromkeys(("next", "min", "max"), lambda _reader, _call, given: _elements(given[0])),
    **dict.fromkeys(("copy", "deepcopy", "replace", "evolve"), lambda _reader, _call, given: given[0]),
    **dict.fromkeys(("len", "repr", "open"), lambda _reader, _call, _given: Instance(PLAIN)),
}
_THEIR_MODULES = ("", "typing", "t", "typing_extensions", "copy", "dataclasses", "attr", "attrs", "collections")


def _builtin(reader: ExpressionReader, call: Node) -> str:
    """Return the name of the standard function that a call names, if this module knows it."""
    module, _, name = reader.file.text(first(call, "function")).rpartition(".")
    is_known = name in _BUILTINS and module in _THEIR_MODULES
    return name if is_known and not any(one.is_top_level for one in reader.declarations.of(name)) else ""


def _call(reader: ExpressionReader, node: Node) -> Expression:
    call, name = reader.call(node), _builtin(reader, node)
    if call.arguments and reader.file.text(first(node, "function/attribute")) == "__new__":
        return Instance(call.arguments[0])
    return _BUILTINS[name](reader, node, call.arguments or [UNKNOWN]) if name else call


def _arguments(call: Node) -> list[Node]:
    return select(call, "@generator_expression") or select(call, "arguments/*")


def _keyword(reader: ExpressionReader, parent: Node, word: Node) -> Expression | None:
    call = first(parent, "^/^")
    if not (call and call.type == "call" and word == first(parent, "name")):
        return None
    is_copy = (
        _builtin(reader, call) in ("replace", "evolve") or reader.file.text(first(call, "function/-1")) == "_replace"
    )
    copied = first(call, "function/object" if not _builtin(reader, call) else "arguments/0")
    return Keyword(TypeOf(reader.read(copied)) if is_copy else reader.part(call, "function"), reader.file.text(word))


def _named_argument(reader: ExpressionReader, argument: Node, child: Node) -> Expression:
    """The `key` by which a collection is ordered is given its elements."""
    call = ancestor(argument, "call")
    callee = reader.file.text(first(call, "function")) if call else ""
    if call and reader.word_in(argument) == "key" and (callee in ("sorted", "min", "max") or callee.endswith(".sort")):
        return Function([("", _elements(reader.part(call, "function/object arguments/0")))], UNKNOWN)
    return forms.argument("name")(reader, argument, child)


def _is_type(node: Node) -> bool:
    parent = node.parent
    while parent and parent.type in _IN_ANNOTATION:
        node, parent = parent, parent.parent
    holder = parent.parent if parent else None
    if not (parent and holder):
        return False
    if parent.type == "keyword_argument":
        return node.type == "string" and (parent.text or b"").startswith(b"bound")
    if parent.type == "argument_list" and holder.type == "call":
        callee = first(holder, "function")
        return node == first(parent, "0") and callee is not None and (callee.text or b"").split(b".")[-1] == b"cast"
    return parent.type == "type" or (parent.type == "argument_list" and holder.type == "class_definition")


def _type_variables(definition: Node) -> list[Node]:
    subscripts = select(definition, "superclasses/@subscript")
    listing = [one for one in subscripts if re.match(rb"(?:\w+\.)?(?:Generic|Protocol)\[", one.text or b"")]
    return select(definition, "type_parameters/*") or [
        name for one in listing or subscripts for name in select(one, "subscript")
    ]


def _bases(definition: Node) -> list[Node]:
    """A metaclass gives a class members too, and `Generic`, `ABC` and their like give it none."""
    return [base for base in select(definition, "superclasses/*") if not _NO_BASE.match(base.text or b"")]


def _narrowings(reader: ExpressionReader, within: Node, subject: bytes) -> Iterator[Narrowing]:
    for test in reader.file.around_each(within, rb"isinstance\(\s*", subject, b","):
        if len(given := select(test, "arguments/*")) == 2:
            yield from forms.narrowed_by(test, given[0], forms.becomes(Instance(_types_in(reader, given[1]))))
    for statement in reader.file.around_each(within, b"match ", subject, b":"):
        for clause in select(statement, "body/@case_clause"):
            kinds = reader.parts(clause, "0/@class_pattern/0 0/@union_pattern/@class_pattern/0") or [UNKNOWN]
            yield Narrowing(subject, clause.start_byte, clause.end_byte, forms.becomes(Instance(Either(kinds))))


def _mapping(selector: str) -> Callable[[ExpressionReader, Node], Expression]:
    def read(reader: ExpressionReader, node: Node) -> Expression:
        keys, values = (Either(reader.parts(node, f"{selector}/{side}")[:8] or [UNKNOWN]) for side in ("key", "value"))
        return holding(MAPPING, keys, values)

    return read


def _default(reader: ExpressionReader, parameter: Node, _child: Node) -> Expression:
    """A default shows one of the types that an unannotated parameter may have."""
    return Either((reader.part(parameter, "value"), UNKNOWN))


def _pattern_place(reader: ExpressionReader, parent: Node, child: Node) -> Expression:
    value = reader.context(parent)
    return FirstKnown((MemberOf(value, str(children(parent).index(child))), _elements(value)))


_CLASS_OF: Structure = alias(TypeOf(T), T)

SYNTAX = ExpressionSyntax(
    accesses={
        "attribute": Access("attribute", "^/object"),
        "dotted_name": Access("*", "<"),
        "member_type": Access("-1", "<"),
    },
    calls={"call": CallSyntax("function", _arguments)},
    functions={
        "function_definition": FunctionSyntax(result="return_type"),
        "lambda": FunctionSyntax(),
    },
    structures={"class_definition": StructureSyntax("class", _bases, _type_variables)},
    forms={
        "identifier": _identifier,
        "call": _call,
        "function_definition": _function,
        "string": _string,
        "none": forms.nothing,
        "await": forms.awaited,
        "binary_operator": forms.by_operator({"|": forms.either()}, _operation),
        "conditional_expression": forms.either("0 -1"),
        "dictionary": _mapping("@pair"),
        "dictionary_comprehension": _mapping("body"),
        **dict.fromkeys(("subscript", "generic_type"), _subscript),
        **dict.fromkeys(("type", "parenthesized_expression"), forms.same()),
        **dict.fromkeys(("assignment", "named_expression", "keyword_argument"), forms.same("-1")),
        **dict.fromkeys(("union_type", "boolean_operator"), forms.either()),
        **dict.fromkeys(("tuple", "expression_list"), forms.tuple_of),
        **dict.fromkeys(("list", "set"), forms.sequence_of()),
        **dict.fromkeys(("list_comprehension", "set_comprehension", "generator_expression"), forms.sequence_of("body")),
        **dict.fromkeys(
            ("integer", "float", "true", "false", "concatenated_string", "comparison_operator"), forms.plain
        ),
    },
    contexts={
        "assignment": _assignment,
        "parameters": _parameter,
        "lambda_parameters": forms.untyped_parameter,
        "default_parameter": _default,
        "as_pattern_target": _target_of_as,
        "as_pattern": forms.from_form(forms.instance("0/@class_pattern/0")),
        "named_expression": forms.from_form(forms.same("value")),
        "type": forms.from_form(forms.same("^type_alias_statement/right")),
        "argument_list": forms.argument(),
        "keyword_argument": _named_argument,
        **dict.fromkeys(("typed_parameter", "typed_default_parameter"), forms.declared("type")),
        **dict.fromkeys(("list_splat_pattern", "dictionary_splat_pattern"), _gathered),
        **dict.fromkeys(("for_statement", "for_in_clause"), forms.looped("right", _elements)),
        **dict.fromkeys(("pattern_list", "tuple_pattern", "list_pattern"), _pattern_place),
    },
    keys={"keyword_argument": _keyword, "keyword_pattern": forms.key_of("0", forms.instance("^class_pattern/0"))},
    joined_base=rb"class \w+(?=[^:]*,)[^:]*\b%b\b",
    writes={"assignment": "left", "augmented_assignment": "left", "delete_statement": "*", "for_statement": "left"},
    library=named(
        {
            "list List set Set frozenset FrozenSet deque Deque Sequence MutableSequence Collection AbstractSet "
            "MutableSet Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator ContextManager "
            "AsyncContextManager AbstractContextManager "
            "AbstractAsyncContextManager Queue ValuesView KeysView": SEQUENCE,
            "dict Dict Mapping MutableMapping defaultdict DefaultDict OrderedDict WeakValueDictionary": MAPPING,
            "tuple Tuple": TUPLE,
            "Awaitable Future Task ReferenceType": WRAPPER,
            "Optional Annotated Final ClassVar Required NotRequired ReadOnly InitVar Mapped": TRANSPARENT,
            "type Type": _CLASS_OF,
            "Any object": UNKNOWN,
            "str bytes bytearray int float bool complex": PLAIN,
            " ".join(_EXCEPTIONS): PLAIN,
        }
    ),
    is_interface=lambda node: any(_PROTOCOL.match(base.text or b"") for base in select(node, "superclasses/*")),
    is_type=_is_type,
    kinds=_kinds,
    unnamed=_unnamed,
    narrowings=_narrowings,
    is_getter=lambda function: _GETTER.search(_decorators(function)) is not None,
    assigning_selves=("self", "cls"),
    constructor="__init__",
    constructor_words=("cls",),
)
