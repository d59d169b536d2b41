"""Outlines for any grammar: each definition's text up to its body."""

from collections.abc import Collection

from tree_sitter import Node

from ..core.code.definitions import Definition
from .definitions import describe_node, last_line
from .parsing import decoded, line

_WIDTH = 200
HEAD_BYTES = 8 * _WIDTH
"""How much of a definition is looked at for its signature."""


def signatures(
    root: Node,
    data: bytes,
    *,
    definitions: Collection[str],
    containers: Collection[str],
    wrappers: Collection[str],
) -> list[Definition]:
    """Return the definitions in a syntax tree. Each keyword argument lists node types.

    `definitions` are listed, `containers` are listed with their members one level deeper, and `wrappers` (export
    statements, class bodies) are only looked through.
    """
    found: list[Definition] = []
    stack = [(node, first, 0, False) for node, first in _children(root)]
    while stack:
        node, first, depth, is_member = stack.pop()
        if node.type in definitions or node.type in containers:
            name, kind = describe_node(node, data, is_member)
            found.append(
                Definition(
                    name, kind, line(node), last_line(node), depth, _head(node, data), first and line(node) - first
                )
            )
            is_member = kind == "class" if node.type in containers else is_member
        if node.type in containers or node.type in wrappers or node.is_error:
            stack.extend(
                (child, first, depth + (node.type in containers), is_member) for child, first in _children(node)
            )
    return found


def _children(parent: Node) -> list[tuple[Node, int]]:
    """Return the children, last first, each with the line on which its decorators or attributes start, or 0."""
    found: list[tuple[Node, int]] = []
    first = 0
    for child in parent.named_children:
        if child.type in ("decorator", "attribute_item"):
            first = first or line(child)
        else:
            found.append((child, first))
            first = 0
    return found[::-1]


def _head(node: Node, data: bytes) -> str:
    body = node.child_by_field_name("body") or next((c for c in node.children if c.type.endswith("body")), None)
    head = data[node.start_byte : min((body.start_byte if body else node.end_byte), node.start_byte + HEAD_BYTES)]
    return shortened(" ".join(decoded(head if body else head.partition(b"\n")[0]).split()))


def shortened(words: str) -> str:
    return words if len(words) <= _WIDTH else words[: _WIDTH - 1] + "…"
