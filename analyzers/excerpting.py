"""Cuts a file down to the parts that hold some words, since parsing is most of a search's time."""

import re
from collections.abc import Collection

_SHORT_FILE = 4096
_BEFORE_STATEMENT = re.compile(rb"\n(?=[\w@/])")
_FIRST_BYTES = 12_000
_TOP_LEVEL = re.compile(rb"\n\n(?=[\w@#/])")
_STARRED_COMMENT = re.compile(rb"/\*\*(?:\n[ \t]*+\*(?!/)(?:[^\n*`]++|\*(?!/)|`[^\n*`]*+`)*+)++\n[ \t]*+\*/")
_PAIRS = ((b"{", b"}"), (b"(", b")"), (b"/*", b"*/"))


def excerpt(data: bytes, words: Collection[str], declaration: re.Pattern[bytes]) -> bytes:
    """Blank the declarations that hold none of the words and no alias of one. All lines keep their numbers."""
    if len(data) < _SHORT_FILE:
        return data
    written = b"|".join(re.escape(word.encode()) for word in words)
    aliases = re.findall(rb"(?:%b)(?:\s+as\s|\s*:)\s*(\w+)\s*[,}]" % written, data)
    wanted = re.compile(rb"(?:%b)(?!\w)" % b"|".join((written, b"require", rb"import(?=\s*\()", *aliases)))
    statements = _BEFORE_STATEMENT.split(data)
    return b"\n".join(
        b"\n" * statement.count(b"\n")
        if declaration.match(statement)
        and not before.startswith(b"@")
        # Anything else that follows may be the rest of this declaration.
        and (declaration.match(after) or after.startswith(b"//"))
        and not wanted.search(statement)
        and _is_closed(statement)
        else statement
        for before, statement, after in zip([b"", *statements], statements, [*statements[1:], b""], strict=False)
    )


def without_bodies(data: bytes, words: Collection[str], head: bytes) -> bytes:
    """Blank the blocks that hold none of the words and no alias of one. `head` is a pattern for the line before one.

    That changes no type in a language whose functions declare their results. A block ends where its indentation does.
    Comments that have a star on every line go too.
    """
    if len(data) < _SHORT_FILE:
        return data
    data = _STARRED_COMMENT.sub(lambda comment: b"\n" * comment[0].count(b"\n"), data)
    written = b"|".join(re.escape(word.encode()) for word in words)
    wanted = re.compile(b"|".join((written, *re.findall(rb"(?:%b) as (\w+)" % written, data))))
    block = re.compile(
        rb"\n([ \t]*+)(?=.*+(?:(?<=\{)|\n\1\{))(?:%b)(?:\n\1)?\{((?:\n(?:\1[ \t].*+)?+(?=\n))++)\n\1\}" % head
    )
    parts: list[bytes] = []
    kept = searched = 0
    while found := block.search(data, searched):
        searched = found.start(2)
        if not wanted.search(found[2]) and _is_closed(found[2]):
            parts += (data[kept:searched], b"\n" * found[2].count(b"\n"))
            kept = searched = found.end(2)
    return b"".join((*parts, data[kept:]))


def opening(data: bytes) -> bytes:
    """Return a short text whole, and a long one as far as a gap between two top-level statements."""
    gap = _TOP_LEVEL.search(data, _FIRST_BYTES)
    return data[: gap.start()] if gap and _is_closed(data[: gap.start()]) else data


def _is_closed(text: bytes) -> bool:
    """Tell whether a text closes all that it opens, so that taking it out leaves the rest as it was."""
    return text.count(b"`") % 2 == text.count(b'"""') % 2 == 0 and all(
        text.count(start) == text.count(end) for start, end in _PAIRS
    )
