"""The two kinds of PHP statement that need a parser: `use` and `require`."""

import posixpath
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from ..parsing import parse, text

_HERE = "\0"
"""The mark that stands for the path of the file being read."""
_DEEPEST = 32


class Used(NamedTuple):
    form: str
    """`class`, `function` or `const`."""
    name: str
    alias: str


class Included(NamedTuple):
    path: str
    anchored: bool
    """Whether it starts from the file's own directory, and not from the include path."""


@lru_cache(maxsize=8192)
def parse_use(statement: bytes) -> tuple[Used, ...]:
    data = b"<?php %b;" % statement
    return tuple(use for node in parse("php", data).children[1:] for use in used(node, data))


def used(declaration: Node, data: bytes) -> list[Used]:
    prefix = next((text(node, data) + "\\" for node in declaration.children if node.type == "namespace_name"), "")
    holder = declaration.child_by_field_name("body") or declaration
    clauses = [node for node in holder.children if node.type == "namespace_use_clause"]
    # The grammar gives `use function a, b` its keyword inside the first clause.
    shared = declaration.child_by_field_name("type") or (
        clauses[0].child_by_field_name("type") if clauses and not prefix else None
    )
    found: list[Used] = []
    for clause in clauses:
        form, words = clause.child_by_field_name("type") or shared, [text(node, data) for node in clause.named_children]
        if words:
            name = (prefix + words[0]).lstrip("\\")
            found.append(Used(form.type if form else "class", name, words[-1].rpartition("\\")[2]))
    return found


def parse_include(statement: bytes) -> Included | None:
    data = b"<?php %b;" % statement
    expression = parse("php", data).children[-1].named_children[:1]
    return included(expression[0], data) if expression else None


def included(expression: Node, data: bytes) -> Included | None:
    """Return the path that an include names, or None where only running the code could tell."""
    path = "".join(_values(expression.named_children, data))
    if path.startswith(_HERE):
        return Included(posixpath.normpath(path.replace(_HERE, "file")), True)
    return Included(path, False) if path and _HERE not in path else None


def _value(node: Node, data: bytes) -> str | None:
    if node.type == "string_content":
        return text(node, data)
    joins = node.type == "binary_expression" and any(child.type == "." for child in node.children)
    if joins or node.type in ("string", "encapsed_string", "parenthesized_expression", "argument"):
        return "".join(_values(node.named_children, data)) or None
    if node.type != "function_call_expression":
        word = text(node, data).lstrip("\\").upper()
        constants = {"__FILE__": _HERE, "__DIR__": f"{_HERE}/..", "DIRECTORY_SEPARATOR": "/"}
        return word if node.type == "integer" else constants.get(word)
    function, given = node.children[0], node.children[-1]
    match text(function, data).lstrip("\\").lower(), _values(given.named_children, data):
        case "realpath", [path]:
            return path
        case "dirname", [path]:
            return f"{path}/.."
        case "dirname", [path, levels] if len(levels) < 3 and levels.isdecimal():
            return path + "/.." * min(int(levels), _DEEPEST)
        case _:
            return None


def _values(nodes: list[Node], data: bytes) -> list[str]:
    """Return the values of the nodes, or none unless each is known."""
    values = [_value(node, data) for node in nodes if not node.is_extra]
    return [] if None in values else [value for value in values if value]
