"""Outlines for any grammar: each definition's name, its kind, and its text up to its body.

The grammars name their nodes and fields much alike.
"""

from bisect import bisect_left
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache

from tree_sitter import Node, Query, QueryCursor

from ..core.code.definitions import Definition, DefinitionKind
from .parsing import decoded, grammar, line, parse

_WIDTH = 200
HEAD_BYTES = 8 * _WIDTH
"""How much of a definition is looked at for its signature."""

_KINDS_BY_WORD: dict[DefinitionKind, set[str]] = {
    "variable": {"variant", "constant", "entry", "enumerator", "case", "member", "field", "property"},
    "method": {"method", "constructor", "operator", "indexer"},
    "function": {"function", "macro"},
    "module": {"mod", "module", "namespace"},
    "class": {"class", "struct", "union", "interface", "trait", "impl", "enum", "record", "object", "annotation"},
    "type": {"type", "alias", "delegate", "concept"},
}
"""A node has the first kind that has one of the words of its type. With none, it is a variable."""

_NAME_FIELDS = ("name", "declarator", "left", "key", "property")
_DECLARATORS = ("_declarator", "variable_declaration", "_element")
_DEEPEST = 12
_LONGEST_NAME = 200

_SHORT_VALUE = 40


def signatures(
    root: Node,
    data: bytes,
    *,
    definitions: Collection[str],
    containers: Collection[str],
    wrappers: Collection[str],
    lines: Sequence[int] | None = None,
) -> list[Definition]:
    """Return the definitions in a syntax tree. Each keyword argument lists node types.

    `definitions` are listed, `containers` are listed with their members one level deeper, and `wrappers` (export
    statements, class bodies) are only looked through. With `lines`, which are sorted, only what touches one is read.
    """
    found: list[Definition] = []
    stack = [(node, first, 0, False) for node, first in _children(root)]
    while stack:
        node, first, depth, is_member = stack.pop()
        if lines is not None and not touches(lines, first or line(node), node.end_point.row + 1):
            continue
        if node.type in definitions or node.type in containers:
            name, kind = _describe_node(node, data, is_member)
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


def touches(lines: Sequence[int], first: int, last: int) -> bool:
    """Tell whether any of some sorted lines lies between two others, both included."""
    index = bisect_left(lines, first)
    return index < len(lines) and lines[index] <= last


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


def _describe_node(node: Node, data: bytes, is_member: bool) -> tuple[str, DefinitionKind]:
    """Return a definition's name and kind. A function that is a member is a method."""
    chain = _way_to_name(node)
    words = set(node.type.split("_"))
    # C declares a function as a variable with a function's declarator, and Go a struct as a type.
    if any(step.type == "function_declarator" for step in chain) and "type" not in words:
        words = {"function"}
    elif node.type == "type_spec" and (value := node.child_by_field_name("type")):
        words |= set(value.type.split("_"))
    kind = kind_of_words(words)
    name = name_text(chain[-1], data) if chain[-1] != node else ""
    return name, "method" if kind == "function" and is_member else kind


def kind_of_words(words: set[str]) -> DefinitionKind:
    for kind, known in _KINDS_BY_WORD.items():
        if not known.isdisjoint(words):
            return kind
    return "variable"


def name_text(node: Node, data: bytes) -> str:
    return " ".join(decoded(data[node.start_byte : min(node.end_byte, node.start_byte + _LONGEST_NAME)]).split())


def last_line(node: Node) -> int:
    """Return a node's last line. Some nodes take the line end after them, which is no part of the next line."""
    end = node.end_point
    return max(line(node), end.row + (end.column > 0))


def _way_to_name(node: Node) -> list[Node]:
    chain = [node]
    while len(chain) < _DEEPEST and (inner := _holder_of_name(chain[-1])):
        chain.append(inner)
    return chain


def _holder_of_name(node: Node) -> Node | None:
    if named := next(filter(None, map(node.child_by_field_name, _NAME_FIELDS)), None):
        return named
    if node.type in ("impl_item", "generic_type") and (implemented := node.child_by_field_name("type")):
        return implemented
    children = node.named_children
    declarators = (child for child in children if child.type.endswith(_DECLARATORS))
    names = (child for child in children if child.type.endswith(("identifier", "name")))
    return next(declarators, None) or next(names, None)


@dataclass(frozen=True)
class Declarations:
    """How to outline a curly-brace language, whose signatures span lines and sit among annotations and values."""

    grammar: str
    omitted: str
    """A query. What it captures as `noise` is left out of signatures, and so is a long `value`."""
    definitions: set[str]
    containers: set[str]
    wrappers: set[str]

    def outline(self, data: bytes) -> list[Definition]:
        root = parse(self.grammar, data)
        # Each replacement keeps the length, so that the tree's offsets still hold.
        shown = bytearray(data.replace(b"\n", b" "))
        captures = QueryCursor(_query(self.grammar, self.omitted)).captures(root)
        for name, mark, shortest in (("noise", b"", 0), ("value", "…".encode(), _SHORT_VALUE)):
            end = 0
            for start, stop in sorted((node.byte_range for node in captures.get(name, ())), key=_outermost_first):
                if start >= end and stop - start > shortest:
                    shown[start:stop], end = mark.ljust(stop - start), stop
        return signatures(
            root, bytes(shown), definitions=self.definitions, containers=self.containers, wrappers=self.wrappers
        )


def _outermost_first(span: tuple[int, int]) -> tuple[int, int]:
    return span[0], -span[1]


@cache
def _query(name: str, source: str) -> Query:
    return Query(grammar(name), source)
