"""How far an attribute or a macro call reaches, in masked code."""

import re

_NEXT_BRACKET = rb"(?:[^<>]++|<(?:[^<>]++|<(?:[^<>]++|<[^<>]*+>)*+>)*+>)*+(?:(<)|>)"
"""Up to the next bracket of one kind, past any group of up to three levels."""
_BRACKETS = {
    pair[:1]: re.compile(_NEXT_BRACKET.replace(b"<", re.escape(pair[:1])).replace(b">", re.escape(pair[1:])))
    for pair in (b"()", b"[]", b"{}")
}
NEXT_BRACE = _BRACKETS[b"{"]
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
    depth, brackets = 0, _BRACKETS.get(code[position - 1 : position], _BRACKETS[b"{"])
    while bracket := brackets.match(code, position):
        depth, position = depth + (1 if bracket[1] else -1), bracket.end()
        if depth < 0:
            return position
    return len(code)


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
