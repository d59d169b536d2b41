"""Short paths from one node of a syntax tree to others, so that a language's tables need no code.

A selector is steps joined by `/`, and several selectors with spaces between them give their nodes in turn:

- `body` is a field, `@block|list` the children of those types, `*` every named child, and `0` or `-1` one of them.
- `^` is the parent, `^call` the nearest node of that type above, `<` and `>` the named siblings.
"""

from collections.abc import Callable, Collection
from functools import cache

from tree_sitter import Node

Selector = str | Callable[[Node], list[Node]]


def select(node: Node, selector: Selector) -> list[Node]:
    if not isinstance(selector, str):
        return selector(node)
    found: list[Node] = []
    for steps in _parsed(selector):
        nodes = [node]
        for step in steps:
            nodes = [inner for outer in nodes for inner in step(outer) if inner is not None]
        found += nodes
    return found


def first(node: Node, selector: Selector) -> Node | None:
    return next(iter(select(node, selector)), None)


def children(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def ancestor(node: Node, types: Collection[str]) -> Node | None:
    """Return the nearest node above that has one of some types."""
    wanted = (types,) if isinstance(types, str) else types
    above = node.parent
    while above and above.type not in wanted:
        above = above.parent
    return above


_Step = Callable[[Node], "list[Node] | list[Node | None]"]


@cache
def _parsed(selector: str) -> list[list[_Step]]:
    return [[_step(step) for step in path.split("/")] for path in selector.split()]


def _step(step: str) -> _Step:
    if step.lstrip("-").isdigit():
        index = int(step)
        return lambda node: children(node)[index:][:1]
    if step[0] == "@":
        types = frozenset(step[1:].split("|"))
        return lambda node: [child for child in node.children if child.type in types]
    if step[0] == "^" and len(step) > 1:
        return lambda node: [ancestor(node, step[1:])]
    plain: dict[str, _Step] = {
        "*": children,
        "^": lambda node: [node.parent],
        "<": lambda node: [_skipping_extras(node, "prev_named_sibling")],
        ">": lambda node: [_skipping_extras(node, "next_named_sibling")],
    }
    return plain.get(step) or (lambda node: [child for child in node.children_by_field_name(step) if child.type != ","])


def _skipping_extras(node: Node, direction: str) -> Node | None:
    sibling: Node | None = getattr(node, direction)
    while sibling and sibling.is_extra:
        sibling = getattr(sibling, direction)
    return sibling
