"""A Go file's package clause and imports. They precede every other declaration, so only that part is parsed."""

import re
from collections.abc import Sequence

from ...core.repository import paths
from ..interface import Extract, WrittenImport
from ..parsing import line, parse, text

_COMMENT = rb"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"
_GAP = rb"(?:[\s;]++|%b)*+" % _COMMENT
_PATH = rb'"[^"\n]*+"|`[^`]*+`'
_NAME = rb"[\w.\x80-\xff]*+"
_GROUP = rb'\((?:[^)"`/]++|%b|%b)*+\)?' % (_PATH, _COMMENT)
_IMPORT = rb"%bimport\b%b(?:%b|%b%b(?:%b))" % (_GAP, _GAP, _GROUP, _NAME, _GAP, _PATH)
_HEADER = re.compile(rb"%b((?:package\b%b%b)?(?:%b)*+)" % (_GAP, _GAP, _NAME, _IMPORT))
_NEVER_BUILT = re.compile(rb"^//(?:go:build| \+build) ignore\b", re.MULTILINE)


def extract(path: str, data: bytes) -> Extract:
    match = _HEADER.match(data)
    start, end = match.span(1) if match else (0, 0)
    header, lines_before = data[start:end] + b"\n", data.count(b"\n", 0, start)
    package = ""
    references: list[WrittenImport] = []
    stack = [parse("go", header)]
    while stack:
        node = stack.pop()
        kind = node.type
        if kind in ("interpreted_string_literal", "raw_string_literal"):
            references.append(WrittenImport(text(node, header)[1:-1], lines_before + line(node)))
        elif kind == "package_clause":
            package = text(node.children[-1], header)
        else:
            stack += reversed(node.named_children)
    # A generator tagged `ignore` is run on its own, whatever stands beside it.
    shared = package and not _NEVER_BUILT.search(data, 0, start)
    return Extract(tuple(references), scope=f"{paths.parent(path)}:{package}" if shared else "")


def after_move(extract: Extract, _old: str, new: str, beside: Sequence[Extract]) -> Extract:
    """Put a file in the package of its new folder. An external test stays one."""
    if not extract.scope:
        return extract
    own = extract.scope.rpartition(":")[2]
    package = next((other.scope.rpartition(":")[2] for other in beside if other.scope), own).removesuffix("_test")
    return extract._replace(scope=f"{paths.parent(new)}:{package}{'_test' if own.endswith('_test') else ''}")
