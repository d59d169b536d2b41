"""Blanking Rust's comments and literals, so that whatever a pattern finds afterwards is code."""

import re

# Every branch opens with one fixed byte, which lets the regex engine skip to the next candidate. A string with no
# escaped quote has a branch of its own, since the search for one byte is the fastest. Of a block comment that holds
# another, only the opening is matched.
_INERT = re.compile(
    rb"""( //[^\n]*+(?:\s*+//[^\n]*+)*+
    | /\*(?:(?:[^*/]++|\*(?!/)|/(?!\*))*+\*/)?
    | "(?<=r")[^"]*+"?
    | "[^"]*+(?<!\\)"
    | "(?:[^"\\]++|\\.)*+"?
    | \#(?<=r\#)(\#*+)"(?:[^"]++|"(?!\#\2))*+(?:"\#\2)?
    | '(?:[^\\'\n]|[\xc0-\xff][\x80-\xbf]++|\\.[\w{}]*+)'
    )""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(rb"/\*|\*/")


def mask(data: bytes) -> bytes:
    """Blank the comments and literals. Offsets are kept, but not line ends."""
    pieces = _INERT.split(data)
    del pieces[2::3]
    if b"/*" in pieces:
        pieces = _split_with_nesting(data)
    pieces[1::2] = map(b" ".__mul__, map(len, pieces[1::2]))
    return b"".join(pieces)


def _split_with_nesting(data: bytes) -> list[bytes]:
    """Return the code and what is inert in turns, following block comments that nest."""
    pieces: list[bytes] = []
    position = 0
    while match := _INERT.search(data, position):
        end = _comment_end(data, match.end()) if match[0] == b"/*" else match.end()
        pieces += (data[position : match.start()], data[match.start() : end])
        position = end
    return [*pieces, data[position:]]


def _comment_end(data: bytes, position: int) -> int:
    depth = 1
    for edge in _COMMENT_EDGE.finditer(data, position):
        depth += 1 if edge[0] == b"/*" else -1
        if not depth:
            return edge.end()
    return len(data)
