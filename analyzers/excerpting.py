"""Cuts a file down to the parts that hold some words, since parsing is most of a search's time."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ..core.code.whole_words import holds_word

_SHORT_FILE = 4096
_BEFORE_STATEMENT = re.compile(rb"\n(?=[\w@/])")
_FIRST_BYTES = 12_000
_TOP_LEVEL = re.compile(rb"\n\n(?=[\w@#/])")
_STARRED_COMMENT = re.compile(rb"/\*\*(?:\n[ \t]*+\*(?!/).*+)++\n[ \t]*+\*/")
_BRACKETS = (b"{}", b"()", b"[]")
_LONG_QUOTES = (b'"""', b"'''")
_NO_MARKS = bytes(set(range(256)) - set(b"{}()[]`*\"'"))
_BRACED = (
    rb"\n(?P<indent>[ \t]*+)(?=.*+(?:(?<=[{(])|\n\1\{))(?:%b)(?:\n\1)?"
    rb"\{(?P<body>(?:\n(?:\1[ \t].*+)?+(?=\n))++)\n\1\}"
)
_INDENTED = rb"\n(?P<indent>[ \t]*+)(?:%b)(?P<body>(?:\n++\1[ \t]++.++)++)(?<!\\)(?=\n*+(?:\Z|[ \t]*+[\w@]))"
"""A comment at the margin may stand in the middle of a body, so only code shows that one has ended."""


class BodySyntax(NamedTuple):
    """The patterns by which a search finds the bodies of functions, and tells whether it can do without one."""

    head: bytes
    """What stands before a body, from the end of its indentation up to any `{`."""
    returning: bytes = b""
    """What gives a function its result, unless the group `result` of its head has declared that."""
    declaring: bytes = b""
    """What declares something for the code outside the body, such as a field."""
    leaving: bytes = b""
    """What leaves a block whose head has the group `branch`, and so may narrow a type in the code after it."""
    alias: bytes = b""
    """What imports a member under another name, with `%b` for its own and a group for the other."""
    is_indented: bool = False
    """Whether a body has no braces."""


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


def without_bodies(data: bytes, words: Collection[str], syntax: BodySyntax) -> bytes:
    """Blank the bodies that tell no type, and hold none of the words and no alias of one.

    A body ends where its indentation does. Comments that have a star on every line go too.
    """
    if len(data) < _SHORT_FILE:
        return data
    if not syntax.is_indented:
        data = _STARRED_COMMENT.sub(_blank_comment, data)
    aliases = (re.findall(syntax.alias % re.escape(word.encode()), data) for word in words if syntax.alias)
    wanted = {*words, *(alias.decode() for found in aliases for alias in found)}
    block = re.compile((_INDENTED if syntax.is_indented else _BRACED) % syntax.head)
    parts: list[bytes] = []
    kept = searched = 0
    while found := block.search(data, searched):
        body, searched = found["body"], found.start("body")
        if not (any(holds_word(body, word) for word in wanted) or _tells_types(found, syntax)) and _is_closed(body):
            # The filler stands on the last line, so that the definition ends where it did.
            filler = found["indent"] + b" 0" if syntax.is_indented else b""
            parts += (data[kept:searched], b"\n" * body.count(b"\n"), filler)
            kept = searched = found.end("body")
    return b"".join((*parts, data[kept:]))


def _blank_comment(comment: re.Match[bytes]) -> bytes:
    """Return a comment's line ends, or all of it if it may hold the end of a comment or of a template string."""
    written = comment[0]
    return written if written.count(b"*/") > 1 or written.count(b"`") % 2 else b"\n" * written.count(b"\n")


def _tells_types(block: re.Match[bytes], syntax: BodySyntax) -> bool:
    groups = block.groupdict()
    own = b"" if groups.get("result") else syntax.leaving if groups.get("branch") else syntax.returning
    return any(pattern and re.search(pattern, groups["body"]) for pattern in (own, syntax.declaring))


def opening(data: bytes) -> bytes:
    """Return a short text whole, and a long one as far as a gap between two top-level statements."""
    gap = _TOP_LEVEL.search(data, _FIRST_BYTES)
    return data[: gap.start()] if gap and _is_closed(data[: gap.start()]) else data


def _is_closed(text: bytes) -> bool:
    """Tell whether a text closes all that it opens, so that taking it out leaves the rest as it was."""
    marks = text.translate(None, _NO_MARKS)
    return (
        all(marks.count(start) == marks.count(end) for start, end in _BRACKETS)
        and marks.count(b"`") % 2 == 0
        and all(quotes not in marks or text.count(quotes) % 2 == 0 for quotes in _LONG_QUOTES)
        and (b"*" not in marks or text.count(b"/*") == text.count(b"*/"))
    )
