"""What one import statement names. tree-sitter parses all but the plain form that formatters write."""

import keyword
import re
from functools import lru_cache

from ..parsing import parse

Imported = tuple[str, tuple[str, ...]]
"""A module as written, and the names taken from it."""

_NAME = r"[A-Za-z_]\w*+"
_MODULE = rf"\.*+{_NAME}(?:\.{_NAME})*+|\.++"
_IN_LINE = rf"{_NAME}(?:, *+{_NAME})*+"
_IN_BRACKETS = rf"{_NAME}(?:,[ \n]*+{_NAME})*+"
_PLAIN = re.compile(rf"from ({_MODULE}) import (?:({_IN_LINE})|\([ \n]*+({_IN_BRACKETS}),?[ \n]*+\)) *", re.ASCII)
_RESERVED = frozenset([*keyword.kwlist, "__future__"])


@lru_cache(maxsize=1 << 16)
def read_statement(statement: bytes) -> tuple[tuple[Imported, ...], int]:
    """Return what it imports, which is nothing if it has a syntax error, and how many line ends it holds."""
    return plain(statement) or parsed(statement), statement.count(b"\n")


def plain(statement: bytes) -> tuple[Imported, ...]:
    """Read the plain form of a statement.

    This is several times faster than `parsed`, and gives nothing unless it is sure to agree.
    """
    if match := _PLAIN.fullmatch(statement.decode("latin-1")):
        module, names = match[1], tuple((match[2] or match[3]).replace(",", " ").split())
        if _RESERVED.isdisjoint(names) and _RESERVED.isdisjoint(module.split(".")):
            return ((module, names),)
    return ()


def parsed(statement: bytes) -> tuple[Imported, ...]:
    flat = statement.replace(b"\\\n", b" ")
    root = parse("python", flat)
    if root.has_error or not root.children[0].type.startswith(("import", "future_import")):
        return ()
    node = root.children[0]
    names = [
        _dotted(flat[name.start_byte : name.end_byte].replace(b"\t", b" ").partition(b" as ")[0])
        for name in node.children_by_field_name("name")
    ]
    if node.type == "import_statement":
        return tuple((name, ()) for name in names)
    module = node.child_by_field_name("module_name")
    return ((_dotted(flat[module.start_byte : module.end_byte]) if module else "__future__", tuple(names)),)


def _dotted(written: bytes) -> str:
    return written.translate(None, b" \t\n\f").decode("utf-8", "replace")
