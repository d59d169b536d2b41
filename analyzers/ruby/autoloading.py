"""The constants that Rails loads from the file of the same name, with no `require`."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from ...core.repository import paths
from ...core.repository.tree import Tree
from ..interface import NAMED, WrittenImport
from ..parsing import line, parse, text

_AUTOLOADING = re.compile(r"(?:^|/)(?:app|spec|test|lib/tasks)/")
_WORD_EDGE = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_NOT_CODE = ("assets", "javascript", "views")


def underscored(name: str) -> str:
    return _WORD_EDGE.sub("_", name.replace("::", "/")).lower()


def constants(path: str, data: bytes) -> Iterator[WrittenImport]:
    """Yield the first place of each constant. Only a file in a folder of Rails' layout is parsed for them."""
    stack: list[tuple[Node, str]] = [(parse("ruby", data), "")] if _AUTOLOADING.search(path) else []
    seen: set[tuple[str, str]] = set()
    while stack:
        node, scope = stack.pop()
        children = node.named_children
        if node.type in ("constant", "scope_resolution"):
            if (key := (text(node, data), scope)) not in seen:
                seen.add(key)
                yield WrittenImport(key[0], line(node), form=NAMED, scope=scope)
            continue
        if node.type in ("class", "module") and children:
            scope = f"{scope}::{text(children[0], data)}".lstrip(":")
            children = children[1:]
        stack += ((child, scope) for child in reversed(children))


class Autoloader:
    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._roots: dict[str, list[str]] = {}
        for config in tree.named("application.rb"):
            home = paths.parent(paths.parent(config))
            if paths.name(paths.parent(config)) == "config":
                folders = [
                    folder for folder in tree.children(paths.child(home, "app")) if paths.name(folder) not in _NOT_CODE
                ]
                self._roots[home] = [*folders, *(f"{folder}/concerns" for folder in folders)]

    def find(self, path: str, reference: WrittenImport) -> tuple[str, ...]:
        """Look in each enclosing namespace, innermost first, for the longest part of the constant that has a file."""
        roots = next((self._roots[above] for above in paths.lineage(path) if above in self._roots), None)
        if not roots:
            return ()
        scope = "" if reference.spec.startswith("::") else underscored(reference.scope)
        parts = underscored(reference.spec.lstrip(":")).split("/")
        files = (
            paths.join(root, outer, "/".join(parts[:length]) + ".rb")
            for outer in paths.lineage(scope or paths.ROOT)
            for length in range(len(parts), 0, -1)
            for root in roots
        )
        return next(((file,) for file in files if file in self._tree.files), ())
