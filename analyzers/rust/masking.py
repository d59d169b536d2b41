"""Blanking Rust's comments and literals, so that whatever a pattern finds afterwards is code."""

import re

# Every branch opens with one fixed byte, which lets the regex engine skip to the next candidate.
_INERT = re.compile(
    rb"""//[^\n]*+(?:\s*+//[^\n]*+)*+
    | /\*
    | "(?<=r")[^"]*+"?
    | "(?:[^"\\]++|\\.)*+"?
    | \#(?<=r\#)(\#*+)"(?:[^"]++|"(?!\#\1))*+(?:"\#\1)?
    | '(?:[^\\'\n]|[\xc0-\xff][\x80-\xbf]++|\\.[\w{}]*+)'
    """,
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(rb"/\*|\*/")


def mask(data: bytes) -> bytes:
    """Blank the comments and literals. Offsets are kept, but not line ends."""
    if b"/*" not in data:
        return _INERT.sub(_blank, data)
    pieces: list[bytes] = []
    position = 0
    while match := _INERT.search(data, position):
        start, end = match.span()
        if end - start == 2 and match[0] == b"/*":
            end = _comment_end(data, end)
        pieces += (data[position:start], b" " * (end - start))
        position = end
    pieces.append(data[position:])
    return b"".join(pieces)


def _blank(match: re.Match[bytes]) -> bytes:
    return b" " * (match.end() - match.start())


def _comment_end(data: bytes, position: int) -> int:
    """Block comments nest."""
    depth = 1
    for edge in _COMMENT_EDGE.finditer(data, position):
        depth += 1 if edge[0] == b"/*" else -1
        if not depth:
            return edge.end()
    return len(data)
