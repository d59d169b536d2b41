"""Parsing with tree-sitter, guarded against the inputs that crash or stall it."""

import re
import threading
import time
from functools import cache, lru_cache
from typing import Any, cast

from tree_sitter import Language, Node, Parser, Point

from ..core.errors import Unreadable

DEADLINE_SECONDS = 20
_CHUNK = 64 * 1024
# The indentation scanners overflow their state, and crash the process, at about 500 levels.
_ABSURD_INDENT = re.compile(rb"\n[ \t]{400}")


@cache
def grammar(name: str) -> Language:
    from tree_sitter_language_pack import get_language

    return get_language(cast(Any, name))


@cache
def _short_parser(name: str, _thread: int) -> Parser:
    """Return a thread's own parser for short texts. Making a parser costs more than parsing one statement."""
    return Parser(grammar(name))


def parse(name: str, data: bytes) -> Node:
    """Return the root of the tree, which may hold errors."""
    if len(data) < 1024:
        return _short_parser(name, threading.get_ident()).parse(data).root_node
    return _parse_long(name, data)


@lru_cache(maxsize=16)
def _parse_long(name: str, data: bytes) -> Node:
    """Parse a long text. The last trees are kept, since a file's outline is often asked for soon after its names."""
    if name == "python" and _ABSURD_INDENT.search(data):
        raise Unreadable("it is indented too deeply to parse")
    parser = Parser(grammar(name))
    end = time.monotonic() + DEADLINE_SECONDS

    def read(offset: int, _point: Point) -> bytes:
        return data[offset : offset + _CHUNK]

    def late(_offset: int, _has_error: bool) -> bool:
        return time.monotonic() > end

    try:
        # The deadline is honoured only when the parser reads through a function.
        return parser.parse(read, progress_callback=late).root_node
    except ValueError as error:
        raise Unreadable(f"parsing it took over {DEADLINE_SECONDS} seconds") from error


def decoded(written: bytes) -> str:
    return written.decode("utf-8", "replace")


def text(node: Node, data: bytes) -> str:
    return data[node.start_byte : node.end_byte].decode("utf-8", "replace")


def line(node: Node) -> int:
    return node.start_point.row + 1
