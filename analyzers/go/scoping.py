"""How Go binds and uses names."""

import re
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from tree_sitter import Node

from ...core.code.names import EVERYTHING, PACKAGE_NAME, Binding
from ..excerpting import BodySyntax
from ..interface import Extract, WrittenImport
from ..name_syntax import NameSyntax, ParsedFile
from ..parsing import line

if TYPE_CHECKING:
    from ..expression_syntax import ExpressionSyntax

_KEYED_BY_VALUE = ("map_type", "slice_type", "array_type", "implicit_length_array_type")
_VERSION = re.compile(r"[/.]v\d+$")
_DECLARED = (
    r"\n(?:func *\((?:\w+ )? *\*? *(?P<type>\w+)[^()]*\) *(?P<method>\w+)"
    r"|(?:func|type|var|const) *(?:\((?P<group>.*(?:\n(?!\)).*)*)|(?P<names>\w+(?:, *\w+)*)))"
)
_IN_GROUP = r"(?m)^[ \t]*(\w+(?:, *\w+)*)"
_ASSIGNING = ("short_var_declaration", "range_clause", "receive_statement")


def _bindings(file: ParsedFile) -> Iterator[Binding]:
    stack = [node for node in file.root.named_children if node.type == "import_declaration"]
    while stack:
        node = stack.pop()
        if node.type == "import_spec":
            spec = file.text(node.child_by_field_name("path"))[1:-1]
            targets = file.targets(WrittenImport(spec, line(node)))
            guessed = _VERSION.sub("", spec).rpartition("/")[2]
            name = file.text(node.child_by_field_name("name")) or (PACKAGE_NAME if targets else guessed)
            yield Binding((EVERYTHING if name == "." else name,), targets, (), line(node))
        else:
            stack += node.named_children


def top_names(_extract: Extract, read: Callable[[], bytes]) -> Iterator[str]:
    for found in re.finditer(_DECLARED, read().decode("utf-8", "replace")):
        if found["method"]:
            yield f"{found['type']}.{found['method']}"
        else:
            lists = re.findall(_IN_GROUP, found["group"]) if found["group"] else [found["names"] or ""]
            yield from (name.strip() for names in lists for name in names.split(","))


def _reread(file: ParsedFile, lineage: list[Node]) -> bool | None:
    """Tell whether a word is a use, where its node misleads.

    A bare key in a literal is a struct's field, unless the literal's type shows a map or an array.
    """
    if len(lineage) < 5 or lineage[2].type != "keyed_element" or lineage[2].named_child(0) != lineage[1]:
        return None
    elided = 0
    for node in lineage[4:]:
        elided += node.type == "literal_value"
        if node.type == "composite_literal":
            kind = node.child_by_field_name("type")
            for _ in range(elided):
                kind = kind and (kind.child_by_field_name("element") or kind.child_by_field_name("value"))
            return None if kind and kind.type in _KEYED_BY_VALUE else False
    return False


def _expressions(_path: str) -> "ExpressionSyntax":
    from .expressions import SYNTAX

    return SYNTAX


SYNTAX = NameSyntax(
    lambda _path, data: ("go", data),
    bindings=_bindings,
    imports=("import_declaration", "package_clause"),
    members=("field_identifier", "label_name"),
    binders={
        **dict.fromkeys(("function_declaration", "var_spec", "const_spec", "type_spec", "type_alias"), "name"),
        **dict.fromkeys(("parameter_declaration", "variadic_parameter_declaration"), "name"),
        **dict.fromkeys(_ASSIGNING, "left"),
        **dict.fromkeys(("method_declaration", "method_elem", "field_declaration"), "name"),
        "type_parameter_declaration": "name",
        "type_switch_statement": "alias",
    },
    patterns=("expression_list",),
    scopes={
        "function_declaration",
        "method_declaration",
        "func_literal",
        "block",
        "type_spec",
        "struct_type",
        "interface_type",
    }
    | {"if_statement", "for_statement", "expression_switch_statement", "type_switch_statement"}
    | {"expression_case", "type_case", "communication_case", "default_case", "function_type", "method_elem"},
    sequential=(*_ASSIGNING, "var_spec", "const_spec", "type_switch_statement"),
    reread=_reread,
    declaration=re.compile(rb"(?:func|type|var|const)\b"),
    expressions=_expressions,
    bodies=lambda _path: BodySyntax(rb"(?:func |\) ).*(?<!struct )(?<!interface )(?<= )"),
)
