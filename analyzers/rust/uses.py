"""The leaves of a `use` declaration."""

import re
from functools import lru_cache
from typing import NamedTuple

from tree_sitter import Node

from ..parsing import parse, text

_PLAIN = re.compile(rb"use (?!.*\b(?:self\b|as\b|\d))((?:\w++::)++)(?:(\w++)|\{ ?((?:\w++(?:, ?| ?(?=\})))++)\});")
"""Most declarations take plain names from one path, and need no parser."""


class Leaf(NamedTuple):
    path: str
    name: str
    """What it binds, or `*`."""


@lru_cache(maxsize=8192)
def parse_use(statement: bytes) -> tuple[Leaf, ...]:
    if plain := _PLAIN.fullmatch(statement):
        start = plain[1].decode()
        return tuple(Leaf(start + name, name) for name in (plain[2] or plain[3]).decode().replace(",", " ").split())
    return tuple(leaf for node in parse("rust", statement).children for leaf in leaves(node, statement))


def leaves(declaration: Node, data: bytes) -> list[Leaf]:
    found: list[Leaf] = []
    stack = [(declaration.child_by_field_name("argument"), "")]
    while stack:
        node, prefix = stack.pop()
        if node is None or node.is_extra or node.is_error:
            continue
        kind = node.type
        if kind == "use_list":
            stack += [(child, prefix) for child in reversed(node.named_children)]
        elif kind == "scoped_use_list":
            stack.append(
                (node.child_by_field_name("list"), f"{prefix}{_plain(node.child_by_field_name('path'), data)}::")
            )
        elif kind == "use_as_clause":
            path = (prefix + _plain(node.child_by_field_name("path"), data)).removesuffix("::self")
            found.append(Leaf(path, _plain(node.child_by_field_name("alias"), data)))
        else:
            path = (prefix + _plain(node, data)).removesuffix("::self")
            found.append(Leaf(path.removesuffix("::*"), path.rpartition(":")[2]))
    return found


def _plain(node: Node | None, data: bytes) -> str:
    return "".join(text(node, data).replace("r#", "").split()) if node else ""
