"""When each line runs, judged from the blocks around it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from tree_sitter import Node

from ...core.code.model import ImportKind
from ..parsing import parse, text
from .masking import BRACKETS

# No expression holds these, so they start a statement even after a bracket that was never closed.
_STATEMENT = (b"def ", b"class ", b"import ", b"async def ")
_NO_STRUCTURE = bytes(byte for byte in range(256) if byte not in b"()[]{}\n")
_HEADER = re.compile(rb"(?:async\s+)?(def)\b|(if|elif|else)\b")


@dataclass(slots=True)
class _Block:
    indent: int
    kind: ImportKind
    rest_is_types: bool = False
    """Whether the `elif` and `else` that follow are for the type checker alone."""


def line_kinds(masked: bytes) -> list[ImportKind]:
    """Return the kind that an import on each line would have."""
    kinds: list[ImportKind] = []
    stack = [_Block(-1, "runtime")]
    for lines in _logical_lines(masked):
        if code := lines[0].lstrip():
            indent = len(lines[0][: -len(code)].rpartition(b"\f")[2].expandtabs())
            before = stack[-1]
            while stack[-1].indent >= indent:
                before = stack.pop()
            outer = stack[-1].kind
            if outer != "type-only" and (header := _HEADER.match(code)):
                stack.append(_open(header[1] or header[2], lines, indent, outer, before))
            else:
                stack.append(_Block(indent, outer))
        kinds.extend((stack[-1].kind,) * len(lines))
    return kinds


def _logical_lines(masked: bytes) -> Iterator[list[bytes]]:
    lines: list[bytes] = []
    depth = 0
    brackets = masked.translate(BRACKETS, _NO_STRUCTURE).split(b"\n")
    for line, own in zip(masked.split(b"\n"), brackets, strict=True):
        if lines and (depth <= 0 or line.lstrip().startswith(_STATEMENT)) and lines[-1][-1:] != b"\\":
            yield lines
            lines, depth = [], 0
        lines.append(line)
        if own:
            depth += 2 * own.count(b"(") - len(own)
    yield lines


def _open(keyword: bytes, lines: list[bytes], indent: int, outer: ImportKind, before: _Block) -> _Block:
    if keyword == b"def":
        return _Block(indent, "deferred")
    if keyword != b"if" and before.rest_is_types:
        return _Block(indent, "type-only", True)
    header = b"\n".join(lines)
    holds = _holds(header.lstrip().removeprefix(b"el")) if b"TYPE_CHECKING" in header and keyword != b"else" else None
    return _Block(indent, "type-only" if holds is False else outer, holds is True)


@lru_cache(maxsize=256)
def _holds(header: bytes) -> bool | None:
    """Return an `if`'s condition at run time, or None if TYPE_CHECKING being false does not settle it."""
    data = header + b" pass" if header.rstrip().endswith(b":") else header
    statement = parse("python", data).child(0)
    condition = statement and statement.child_by_field_name("condition")
    return _value(condition, data) if condition else None


def _value(node: Node, data: bytes) -> bool | None:
    operands = [child for child in node.named_children if not child.is_extra]
    match node.type:
        case "identifier":
            return False if text(node, data) == "TYPE_CHECKING" else None
        case "attribute" | "parenthesized_expression":
            return _value(operands[-1], data)
        case "not_operator":
            return None if (inner := _value(operands[0], data)) is None else not inner
        case "boolean_operator":
            deciding = any(child.type == "or" for child in node.children)
            values = {_value(operand, data) for operand in operands}
            return deciding if deciding in values else None if None in values else not deciding
        case _:
            return None
