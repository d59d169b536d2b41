"""A module's signatures: what it exports, and its functions, classes and types with their members."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from ...core.code.definitions import Definition, DefinitionKind
from ..outline import HEAD_BYTES, kind_of_words, last_line, name_text, shortened, touches
from ..parsing import decoded, line, parse
from .forms import COMMENT, STRING
from .scripts import Script, scripts

_COMMENT_OR_LITERAL = re.compile(rb"%b|`[^`]*+`|(?<!\\)(?:%b)" % (STRING, COMMENT))
_LINE_BREAK_LEFTOVERS = re.compile(r"(?<=\S<) |(?<=\() |,? (?=\))|, (?=>)")
_FUNCTIONS = ("arrow_function", "function_expression", "generator_function")
_CONTAINERS = (
    "class",
    "class_declaration",
    "abstract_class_declaration",
    "interface_declaration",
    "internal_module",
    "module",
    "object",
    "object_type",
)
_DEFINITIONS = (
    "function_declaration",
    "generator_function_declaration",
    "function_signature",
    "type_alias_declaration",
    "enum_declaration",
    "method_definition",
    "method_signature",
    "abstract_method_signature",
    "call_signature",
    "construct_signature",
    "index_signature",
    "property_signature",
    "public_field_definition",
    "export_statement",
    "ambient_declaration",
)
_WRAPPERS = (
    "export_statement",
    "ambient_declaration",
    "expression_statement",
    "lexical_declaration",
    "variable_declaration",
)
_VARIABLES = ("lexical_declaration", "variable_declaration")
_IMPORTED = re.compile(rb"require\(|await import\(")
_TEST_CALLS = (b"describe", b"it", b"test", b"suite")


def outline(
    path: str, data: bytes, lines: Sequence[int] | None = None, *, every_variable: bool = False
) -> list[Definition]:
    return [
        found._replace(
            line=found.line + script.lines_above,
            end_line=found.end_line + script.lines_above,
            is_transparent=found.name == "exports" and not found.depth,
        )
        for script in scripts(path, data)
        for found in _signatures(script, lines, every_variable)
    ]


def _signatures(script: Script, lines: Sequence[int] | None, every_variable: bool) -> Iterator[Definition]:
    data, top = script.data, script.lines_above + 1
    stack = [(node, 0) for node in reversed(parse(script.grammar, data).named_children)]
    while stack:
        node, depth = stack.pop()
        if lines is not None and not touches(lines, top + node.start_point.row, top + node.end_point.row):
            continue
        if node.is_error:
            stack.extend((child, depth) for child in reversed(node.named_children))
            continue
        core = _core(node)
        suite = _test_body(core, data)
        is_variable = every_variable and node.type in _VARIABLES and not _IMPORTED.match(data, core.start_byte)
        if not (suite or is_variable or _listed(node, core, data)):
            continue
        body = suite or _body(core)
        first = next((child for child in node.children if child.type not in ("decorator", "comment")), node)
        name, kind = (_test_name(core, data), "test") if suite else (_name(node, data), _kind(node, core))
        yield Definition(name, kind, line(first), last_line(node), depth, _head(first.start_byte, node, body, data))
        if body and (suite or core.type in _CONTAINERS or core.type == "statement_block"):
            members = body.named_children
            if suite:
                members = [member for member in members if _test_body(_core(member), data)]
            stack.extend((member, depth + 1) for member in reversed(members))


def _core(node: Node) -> Node:
    """Return what a statement or member defines, such as the function in `export const f = () => {}`."""
    *_, core = _way_to_core(node)
    return core


def _way_to_core(node: Node) -> Iterator[Node]:
    while True:
        yield node
        inner = node.child_by_field_name("declaration") or node.child_by_field_name("value")
        if node.type == "assignment_expression":
            inner = node.child_by_field_name("right")
        elif not inner and (node.type in _WRAPPERS or node.type in ("as_expression", "satisfies_expression")):
            inner = node.named_child(0) if node.named_child_count else None
        if inner is None or (node.type.endswith("_statement") and node.type not in _WRAPPERS):
            return
        node = inner


def _name(node: Node, data: bytes) -> str:
    """Return the outermost name on the way to what is defined. In `exports.run = …`, that is `run`."""
    for step in _way_to_core(node):
        left = step.child_by_field_name("left") if step.type == "assignment_expression" else None
        named = left.child_by_field_name("property") if left else step.child_by_field_name("name")
        if named := named or step.child_by_field_name("key"):
            return name_text(named, data)
    return "default" if any(child.type == "default" for child in node.children) else ""


def _kind(node: Node, core: Node) -> DefinitionKind:
    if core.type in _FUNCTIONS or _callback(core):
        return "method" if node.type in ("public_field_definition", "pair") else "function"
    if any(step.type == "type_alias_declaration" for step in _way_to_core(node)):
        return "type"
    # A value such as an object is a variable, whatever it holds.
    is_declared = core.type in _DEFINITIONS or (core.type in _CONTAINERS and not core.type.startswith("object"))
    return kind_of_words(set(core.type.split("_"))) if is_declared else "variable"


def _test_name(call: Node, data: bytes) -> str:
    arguments = call.child_by_field_name("arguments")
    title = arguments.named_child(0) if arguments else None
    return name_text(title, data).strip("'\"`") if title and title.type.endswith("string") else ""


def _callback(core: Node) -> Node | None:
    arguments = core.child_by_field_name("arguments") if core.type == "call_expression" else None
    return next((node for node in arguments.named_children if node.type in _FUNCTIONS), None) if arguments else None


def _test_body(core: Node, data: bytes) -> Node | None:
    callback = _callback(core)
    name = data[core.start_byte : core.start_byte + 9].partition(b"(")[0].partition(b".")[0]
    return callback.child_by_field_name("body") if callback and name in _TEST_CALLS else None


def _listed(node: Node, core: Node, data: bytes) -> bool:
    if node.type in _DEFINITIONS or core.type in _DEFINITIONS or core.type in _FUNCTIONS:
        return True
    if node.type == "expression_statement" and data.startswith((b"module.exports", b"exports."), node.start_byte):
        return True
    if core.type == "call_expression":
        component_api = data.startswith((b"defineProps", b"defineEmits", b"withDefaults", b"$props"), core.start_byte)
        return component_api or (node.type == "lexical_declaration" and _callback(core) is not None)
    return core.type in _CONTAINERS and core.type != "object"


def _body(core: Node) -> Node | None:
    if core.type in ("object", "object_type", "statement_block"):
        return core
    return None if core.type == "enum_declaration" else (_callback(core) or core).child_by_field_name("body")


def _head(start: int, node: Node, body: Node | None, data: bytes) -> str:
    head = data[start : min(body.start_byte if body else node.end_byte, start + HEAD_BYTES)]
    if not body and _core(node).type in ("call_expression", "new_expression", "array", "template_string"):
        head = head.partition(b"\n")[0]
    code = _COMMENT_OR_LITERAL.sub(lambda match: b" " if match[0].startswith(b"/") else match[0], head)
    words = " ".join(decoded(code).split()).rstrip(";=: ")
    return shortened(_LINE_BREAK_LEFTOVERS.sub("", words))
