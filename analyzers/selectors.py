"""Short paths from one node of a syntax tree to others, so that a language's tables need no code.

A selector is steps joined by `/`, and several selectors with spaces between them give their nodes in turn:

- `body` is a field, `@block|list` the children of those types, `*` every named child, and `0` or `-1` one of them.
- `^` is the parent, `^call` the nearest node of that type above, `<` and `>` the named siblings.
"""

from collections.abc import Callable, Collection
from functools import cache
from operator import methodcaller

from tree_sitter import Node

_Step = Callable[[Node], list[Node]]
Selector = str | _Step


def select(node: Node, selector: Selector) -> list[Node]:
    return _compiled(selector)(node)


def first(node: Node, selector: Selector) -> Node | None:
    found = _compiled(selector)(node)
    return found[0] if found else None


def children(node: Node) -> list[Node]:
    return [child for child in node.named_children if not child.is_extra]


def ancestor(node: Node, types: Collection[str]) -> Node | None:
    """Return the nearest node above that has one of some types."""
    wanted = (types,) if isinstance(types, str) else types
    above = node.parent
    while above and above.type not in wanted:
        above = above.parent
    return above


@cache
def _compiled(selector: Selector) -> _Step:
    if not isinstance(selector, str):
        return selector
    if len(paths := selector.split()) != 1:
        options = [_compiled(path) for path in paths]
        return lambda node: [found for option in options for found in option(node)]
    head, _, tail = selector.partition("/")
    if not tail:
        return _step(head)
    step, rest = _step(head), _compiled(tail)
    return lambda node: [found for inner in step(node) for found in rest(inner)]


def _step(step: str) -> _Step:
    if step.lstrip("-").isdigit():
        index = int(step)
        return lambda node: children(node)[index:][:1]
    if step[0] == "@":
        types = frozenset(step[1:].split("|"))
        return lambda node: [child for child in node.children if child.type in types]
    if step == "^":
        return lambda node: _listed(node.parent)
    if step[0] == "^":
        return lambda node: _listed(ancestor(node, step[1:]))
    if step in "<>":
        direction = "prev_named_sibling" if step == "<" else "next_named_sibling"
        return lambda node: _listed(_skipping_extras(node, direction))
    return children if step == "*" else methodcaller("children_by_field_name", step)


def _listed(node: Node | None) -> list[Node]:
    return [node] if node else []


def _skipping_extras(node: Node, direction: str) -> Node | None:
    sibling: Node | None = getattr(node, direction)
    while sibling and sibling.is_extra:
        sibling = getattr(sibling, direction)
    return sibling
