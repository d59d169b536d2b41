"""How far a block, an attribute or a macro call reaches, in masked code."""

import re

_CLOSING = {b"(": b")", b"[": b"]", b"{": b"}"}
_BRACKET_OR_END = re.compile(rb"[][(){};,]")
_ATTRIBUTE = re.compile(rb"\s*+#\s*+\[")
_ITEM = re.compile(
    rb"\s*+(?:pub\b\s*+(?:\([^()]*+\))?\s*+)?"
    rb"(?:async|const|enum|extern|fn|impl|let|mod|static|struct|trait|type|union|unsafe|use)\b"
)
_GOES_ON = re.compile(rb"\s*+(?:else\b|=|\.)")
_CONDITION_TOKEN = re.compile(rb"(\w++)\s*+(\()?|\)")


def group_end(code: bytes, position: int) -> int:
    """Return the offset just past the end of the group that opens before `position`, or else of the block around it."""
    opening = code[position - 1 : position]
    opening, closing = (opening, _CLOSING[opening]) if opening in _CLOSING else (b"{", b"}")
    depth = 1
    while depth and (end := code.find(closing, position) + 1):
        depth, position = depth + code.count(opening, position, end) - 1, end
    return len(code) if depth else position


def open_braces(code: bytes, start: int, end: int, depth: int) -> tuple[int, list[int]]:
    """Return how many of the `depth` braces that are open at `start` still are at `end`, and the others open there.

    Counting braces is many times faster than matching them, and mostly shows that none is open.
    """
    depth = max(0, depth + code.count(b"{", start, end) - code.count(b"}", start, end))
    opened: list[int] = []
    closed = 0
    while len(opened) < depth and (brace := code.rfind(b"{", start, end)) >= 0:
        closed, end = closed + code.count(b"}", brace, end), brace
        if closed:
            closed -= 1
        else:
            opened.append(brace)
    return depth - len(opened), opened[::-1]


def item_end(code: bytes, position: int) -> int:
    """Return the end of the item, statement, field or match arm to which an attribute ending at `position` belongs."""
    while attribute := _ATTRIBUTE.match(code, position):
        position = group_end(code, attribute.end())
    # An item's generics hold commas; a field or an arm ends at one.
    is_item = _ITEM.match(code, position)
    while found := _BRACKET_OR_END.search(code, position):
        mark, position = found[0], found.end()
        if mark in b"([{":
            position = group_end(code, position)
            if mark == b"{" and not _GOES_ON.match(code, position):
                return position
        elif mark != b"," or not is_item:
            return found.start()
    return len(code)


def needs_test(condition: bytes) -> bool:
    """Tell whether `cfg(condition)` can hold only in a test build."""
    calls: list[tuple[bytes, list[bool]]] = [(b"all", [])]
    for name, opens in _CONDITION_TOKEN.findall(condition):
        if opens:
            calls.append((name, []))
        elif name:
            calls[-1][1].append(name in (b"test", b"doctest"))
        elif len(calls) > 1:
            name, parts = calls.pop()
            calls[-1][1].append(any(parts) and (name == b"all" or (name == b"any" and all(parts))))
    return any(calls[0][1])
