"""How TypeScript and JavaScript bind and use names, in modules and in CommonJS."""

import re
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from tree_sitter import Node

from ...core.code.names import DEFAULT, EVERYTHING, Binding
from ...core.code.whole_words import word_starts
from ..excerpting import BodySyntax
from ..name_syntax import ANY_FIELD, DeferredBindings, NameSyntax, ParsedFile, scope_in
from ..parsing import line
from .scripts import scripts

if TYPE_CHECKING:
    from ..expression_syntax import ExpressionSyntax

FUNCTIONS = (
    *("function_declaration", "generator_function_declaration", "function_expression", "generator_function"),
    *("function_signature", "arrow_function", "method_definition", "method_signature", "abstract_method_signature"),
    *("call_signature", "construct_signature", "function_type", "constructor_type"),
)
_CALLED = re.compile(rb"\s*+[(<?/]")
_TYPED = (".ts", ".tsx", ".mts", ".cts")
_IN_PARENTHESES = rb"\((?:.*|(?:\n\1[ \t].*+)++\n\1)\) "
_BLOCK_HEADS = (
    rb"(?P<result>.*\): \w.*[\w>\]](?<! is)(?<! extends) )",
    rb"(?P<branch>(?:\} )?(?:else )?(?:(?:if|for|while|switch|catch) ?%b|else |try |finally ))" % _IN_PARENTHESES,
    rb"(?:(?:export|default|public|private|protected|static|override|async|set|function) )*+"
    rb"[\w$#]++(?:<.*>)? ?%b" % _IN_PARENTHESES,
    # An arrow after a colon may be a type's, and then an object type follows it.
    rb"(?!.*\btype\b|\))(?:[^:\n]*|[\w.]+\(['\"`].*['\"`], (?:async )?\(\) )=> ",
)
_TYPED_BODIES = BodySyntax(
    b"|".join(_BLOCK_HEADS),
    returning=rb"return\b(?!;)",
    leaving=rb"return|throw|break|continue",
)
_UNTYPED_BODIES = _TYPED_BODIES._replace(declaring=rb"this\.[\w$#]++\s*+(?:=(?!=)|[,\]}].*=)")
_TYPES = (
    "class_declaration",
    "abstract_class_declaration",
    "interface_declaration",
    "type_alias_declaration",
    "class",
    "enum_declaration",
)


def _grammar(path: str, data: bytes) -> tuple[str, bytes]:
    found = scripts(path, data)
    code = b""
    for script in found:
        code += b"\n" * (script.lines_above - code.count(b"\n")) + script.data
    return found[0].grammar if found else "tsx", code


def _bindings(file: ParsedFile) -> Iterator[Binding | DeferredBindings]:
    written = {reference.spec: reference for reference in file.references}

    def targets(literal: Node | None) -> tuple[str, ...]:
        reference = written.get(file.text(literal)[1:-1])
        return file.targets(reference) if reference else ()

    def read(statement: Node) -> Iterator[Binding]:
        source = statement.child_by_field_name("source")
        if statement.type == "import_statement":
            return _imported(file, statement, targets(source or _required_by(statement)))
        return _exported(file, statement, targets(source) if source else (file.path,))

    for statement in file.root.named_children:
        if statement.type in ("import_statement", "export_statement"):
            yield DeferredBindings(file, statement, read)
        elif file.data.startswith((b"module.exports", b"exports."), statement.start_byte):
            yield from _assigned_exports(file, statement.named_children[0])
    for keyword in ("require", "import"):
        for start in word_starts(file.data, keyword):
            end = start + len(keyword)
            lineage = file.lineage(start, end) if _CALLED.match(file.data, end) else []
            arguments = lineage[1].child_by_field_name("arguments") if len(lineage) > 2 else None
            if arguments and (found := targets(arguments.named_child(0) if arguments.named_child_count else None)):
                yield from _loaded(file, lineage[2:], found)


def _required_by(statement: Node) -> Node | None:
    clause = next((child for child in statement.children if child.type == "import_require_clause"), None)
    return clause and clause.child_by_field_name("source")


def _imported(file: ParsedFile, node: Node, targets: tuple[str, ...]) -> Iterator[Binding]:
    for child in node.named_children:
        if child.type == "import_specifier":
            name, alias = _name_and_alias(file, child)
            yield Binding((alias,), targets, (name,), line(child))
        elif child.type != "identifier":
            yield from _imported(file, child, targets)
        else:
            # The default import of a CommonJS module is the module, and what it assigns as a whole is its default.
            yield Binding((file.text(child),), targets, (), line(child))
            if node.type != "namespace_import":
                yield Binding((file.text(child),), targets, (DEFAULT,), line(child))


def _exported(file: ParsedFile, statement: Node, targets: tuple[str, ...]) -> Iterator[Binding]:
    is_default = any(child.type in (DEFAULT, "=") for child in statement.children)
    for child in statement.children:
        if child.type == "*":
            yield Binding((), targets, (), line(child), EVERYTHING)
        elif child.type == "namespace_export":
            yield Binding((), targets, (), line(child), file.text(child.children[-1]))
        elif child.type == "export_clause":
            for specifier in (entry for entry in child.named_children if entry.type == "export_specifier"):
                name, alias = _name_and_alias(file, specifier)
                yield Binding((), targets, (name,), line(specifier), alias)
        elif child.is_named and child.type not in ("comment", "decorator", "string"):
            for name in list(_declared_names(file, child)) or ([DEFAULT] if is_default else []):
                yield Binding((), targets, (name,), line(child), DEFAULT if is_default else name)


def _declared_names(file: ParsedFile, node: Node) -> Iterator[str]:
    if node.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
        yield file.text(node)
    elif inner := node.child_by_field_name("value" if node.type == "pair_pattern" else "name"):
        yield from _declared_names(file, inner)
    elif node.type.endswith(("_declaration", "_pattern")):
        for child in node.named_children:
            yield from _declared_names(file, child)


def _assigned_exports(file: ParsedFile, assignment: Node) -> Iterator[Binding]:
    value, own = assignment.child_by_field_name("right"), (file.path,)
    name = file.text(assignment.child_by_field_name("left")).removeprefix("module.").removeprefix("exports").lstrip(".")
    if value and value.type == "object" and not name:
        for entry in value.named_children:
            key = file.text(entry.child_by_field_name("key") or entry.child_by_field_name("name") or entry)
            taken = file.text(entry.child_by_field_name("value"))
            yield Binding((), own, (taken if taken.isidentifier() else key,), line(entry), key)
    elif value:
        taken = file.text(value) if value.type == "identifier" else name or "exports"
        yield Binding((), own, (taken,), line(value), name or DEFAULT)


def _loaded(file: ParsedFile, around: list[Node], targets: tuple[str, ...]) -> Iterator[Binding]:
    """Read what is taken from the result of `require(…)` or `import(…)`."""
    holders = [node for node in around if node.type not in ("await_expression", "parenthesized_expression")]
    taken: tuple[str, ...] = ()
    if holders[0].type == "member_expression":
        taken = (file.text(holders.pop(0).child_by_field_name("property")),)
    pattern = holders[0].child_by_field_name("name") if holders[0].type == "variable_declarator" else None
    scope = scope_in(around, SYNTAX)
    bind = partial(Binding, targets=targets, line=line(around[0]))
    bind = partial(bind, start=scope.start_byte, end=scope.end_byte) if scope else bind
    if pattern is None:
        is_passed_on = not taken and file.text(holders[0].child_by_field_name("left")) == "module.exports"
        yield bind((), taken=taken, exported=EVERYTHING if is_passed_on else "")
    elif pattern.type == "identifier":
        yield from (bind((file.text(pattern),), taken=chain) for chain in {taken, taken or (DEFAULT,)})
    else:
        for entry in pattern.named_children:
            key, local = (file.text(entry.child_by_field_name(name) or entry) for name in ("key", "value"))
            yield bind((local,), taken=(*taken, key), line=line(entry))


def _name_and_alias(file: ParsedFile, specifier: Node) -> tuple[str, str]:
    name = file.text(specifier.child_by_field_name("name"))
    return name, file.text(specifier.child_by_field_name("alias")) or name


def _reread(file: ParsedFile, lineage: list[Node]) -> bool | None:
    """Tell whether a word is a use, where its node misleads.

    A tag in lower case is HTML's, and an export's names are bindings.
    """
    parent = lineage[1].type if len(lineage) > 1 else ""
    is_html = parent.startswith("jsx_") and parent.endswith("_element") and file.text(lineage[0])[:1].islower()
    return False if is_html or parent in ("export_specifier", "namespace_export") else None


def _with_markup(path: str, data: bytes, code: bytes) -> bytes:
    from .markup import with_markup

    return with_markup(path, data, code)


def _expressions(path: str) -> "ExpressionSyntax":
    from .expressions import SYNTAX, TYPED_SYNTAX

    return TYPED_SYNTAX if path.endswith(_TYPED) else SYNTAX


SYNTAX = NameSyntax(
    _grammar,
    _bindings,
    imports=("import_statement",),
    members=("property_identifier", "private_property_identifier", "statement_identifier"),
    binders={
        **dict.fromkeys((*FUNCTIONS[:5], *FUNCTIONS[6:9], *_TYPES, "internal_module"), "name"),
        **dict.fromkeys(("public_field_definition", "property_signature", "enum_body", "enum_assignment"), "name"),
        "pair": "key",
        "object": "@shorthand_property_identifier",
        **dict.fromkeys(("variable_declarator", "type_parameter", "mapped_type_clause"), "name"),
        **dict.fromkeys(("required_parameter", "optional_parameter"), "pattern"),
        **dict.fromkeys(("arrow_function", "catch_clause"), "parameter"),
        "for_in_statement": "left",
        "infer_type": ANY_FIELD,
    },
    patterns={"object_pattern", "array_pattern", "rest_pattern", "pair_pattern"}
    | {"assignment_pattern", "object_assignment_pattern"},
    scopes={*FUNCTIONS, *_TYPES, "statement_block", "for_statement", "for_in_statement", "catch_clause"}
    | {"object", "object_type", "conditional_type", "index_signature"},
    labels=dict.fromkeys(("required_parameter", "optional_parameter", "index_signature"), "name"),
    reread=_reread,
    has_type_only_names=True,
    with_markup=_with_markup,
    declaration=re.compile(rb"/\*|(?:(?:export|declare|async) )*(?:const|let|function|class|interface|type) \w"),
    bodies=lambda path: _TYPED_BODIES if path.endswith(_TYPED) else _UNTYPED_BODIES,
    expressions=_expressions,
)
