"""A file's imports. Regular expressions find the statements, and tree-sitter parses each distinct one."""

import re
from collections.abc import Iterator
from functools import lru_cache

from tree_sitter import Node

from ..interface import Extract, Reference
from ..parsing import parse, text
from .blocks import line_kinds
from .masking import mask

SCRIPT = "script"
EXTENDS_PATH = "extends its package's path"
EDITS_PATH = "edits sys.path"

Imported = tuple[str, tuple[str, ...]]
"""A module as written, and the names taken from it."""

_REST = rb"(?:[^\n;(\\#]++|\\\n|\((?:[^()#]++|#.*+)*+\))*+"
_LAST_WORD = re.compile(rb"(?:\bimport\b|\bimport_module\b|(?<=__)import__)" + _REST)
_STATEMENT = re.compile(
    rb"[\n;:][ \t\f]*+(?:lazy[ \t]++)?"
    rb"((?:from\b(?:[ \t.]|\\\n|(?!(?:import|from)\b)[\w\x80-\xff]++)*+)?import(?![\w\x80-\xff])" + _REST + rb")"
)
_CALL = re.compile(
    rb"""\b(import_module|__import__)\s*+\(\s*+(?:name\s*+=\s*+)?["']([\w.\x80-\xff]++)["']\s*+"""
    rb"""(?:\)|,\s*+(?:package\s*+=\s*+)?(?:["']([\w.\x80-\xff]++)["']|(\w++))?\s*+([,)])?)"""
)
_MAIN = re.compile(rb"""\nif[ (]+__name__\s*==\s*["']__main__""")
_EXTENDS = re.compile(rb"extend_path\(\s*__path__|declare_namespace\(\s*__name__")


def extract(path: str, data: bytes) -> Extract:
    masked = b"\n" + mask(data[: _end_of_imports(data)])
    references = [*_statements(masked), *_calls(path, masked)]
    if path.endswith(".pyi"):
        references = [reference._replace(kind="type-only") for reference in references]
    return Extract(tuple(references), tuple(_traits(path, data, references)))


def _end_of_imports(data: bytes) -> int:
    at = len(data)
    while (at := data.rfind(b"import", 0, at)) >= 0:
        if last := _LAST_WORD.match(data, at):
            return last.end()
    return 0


def _statements(masked: bytes) -> Iterator[Reference]:
    kinds = None
    line = counted = 0
    for match in _STATEMENT.finditer(masked):
        start = match.start(1)
        line += masked.count(b"\n", counted, start)
        counted = start
        kind = "runtime"
        if masked[start - 1] != ord("\n"):
            kinds = kinds or line_kinds(masked)
            kind = kinds[line]
        for spec, names in _parse_statement(match[1]):
            yield Reference(spec, line, kind, names)


@lru_cache(maxsize=1 << 16)
def _parse_statement(statement: bytes) -> tuple[Imported, ...]:
    nodes = parse("python", statement).named_children
    return imported_by(nodes[0], statement) if nodes else ()


def imported_by(node: Node, data: bytes) -> tuple[Imported, ...]:
    names = [_dotted(name.child_by_field_name("name") or name, data) for name in node.children_by_field_name("name")]
    if node.type == "import_statement":
        return tuple((name, ()) for name in names)
    module = node.child_by_field_name("module_name")
    return ((_dotted(module, data), tuple(names)),) if module else ()


def _dotted(node: Node, data: bytes) -> str:
    return "".join(text(node, data).replace("\\", "").split())


def _calls(path: str, masked: bytes) -> Iterator[Reference]:
    if b"import_" not in masked:
        return
    line = counted = 0
    for match in _CALL.finditer(masked):
        line += masked.count(b"\n", counted, match.start())
        counted = match.start()
        function, name, package, variable, closed = (part.decode("utf-8", "replace") for part in match.groups(b""))
        rest = name.lstrip(".")
        if rest == name:
            yield Reference(name, line, "dynamic")
        elif function == "import_module" and closed:
            if variable == "__package__" or (variable == "__name__" and path.endswith("__init__.py")):
                yield Reference(name, line, "dynamic")
            elif kept := package.split(".")[: max(0, package.count(".") + 2 - len(name) + len(rest))]:
                if package:
                    yield Reference(".".join([*kept, rest]).rstrip("."), line, "dynamic")


def _traits(path: str, data: bytes, references: list[Reference]) -> Iterator[str]:
    if data.startswith(b"#!") or _MAIN.search(data):
        # One that imports its own package is run with -m, and then its directory is not on the path.
        own = {"", *path.split("/")[:-1]}
        if own.isdisjoint(reference.spec.partition(".")[0] for reference in references):
            yield SCRIPT
    if path.endswith("__init__.py") and _EXTENDS.search(data):
        yield EXTENDS_PATH
    if b"sys.path." in data:
        yield EDITS_PATH
