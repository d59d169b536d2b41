"""When each line runs, judged from the blocks around it."""

import re
from typing import NamedTuple

from ...core.model import ImportKind
from .masking import BRACKETS

# No expression holds these, so they start a statement even after a bracket that was never closed.
_STATEMENT = (b"def ", b"class ", b"import ", b"async def ")
_FUNCTION = re.compile(rb"(?:async\s+)?def\b")
_GUARD = re.compile(rb"(?:el)?if\b[\s(]*(not\b[\s(]*)?(?:\w+\.)?TYPE_CHECKING[\s)]*(:|and\b(?!.*\bor\b)|or\b)")


class _Block(NamedTuple):
    indent: int
    kind: ImportKind
    rest_is_types: bool = False
    """Whether the `elif` and `else` that follow are for the type checker alone."""


def line_kinds(masked: bytes) -> list[ImportKind]:
    """The kind that an import on each line would have."""
    kinds: list[ImportKind] = []
    stack = [_Block(-1, "runtime")]
    depth, continued = 0, False
    for line in masked.translate(BRACKETS).split(b"\n"):
        code = line.lstrip()
        if code and not continued and (depth <= 0 or code.startswith(_STATEMENT)):
            depth = 0
            indent = len(line[: -len(code)].rpartition(b"\f")[2].expandtabs())
            before = stack[-1]
            while stack[-1].indent >= indent:
                before = stack.pop()
            stack.append(_open(code, indent, stack[-1].kind, before))
        depth += code.count(b"(") - code.count(b")")
        continued = code.endswith(b"\\")
        kinds.append(stack[-1].kind)
    return kinds


def _open(code: bytes, indent: int, outer: ImportKind, before: _Block) -> _Block:
    if outer == "type-only" or (before.rest_is_types and code.startswith((b"else:", b"else ", b"elif ", b"elif("))):
        return _Block(indent, "type-only", True)
    if _FUNCTION.match(code):
        return _Block(indent, "deferred")
    if guard := _GUARD.match(code):
        negated, joined = guard.groups()
        if negated:
            return _Block(indent, outer, joined != b"and")
        if joined != b"or":
            return _Block(indent, "type-only")
    return _Block(indent, outer)
