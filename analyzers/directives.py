"""The comments that tools obey, such as build constraints, pragmas and doc tests, told apart from remarks."""

import re
from collections.abc import Iterator

from .comments import CommentSyntax, comment_spans

_DIRECTIVE = re.compile(
    rb"""
      \A\#! | -\*- | \bcoding[:=] | \bDO\ NOT\ EDIT\b
    # A doc test, or the output that an example must give.
    | >>> | ``` | ~~~ | ^[ \t]*+//[/!]\ {5} | \b(?:Output|Unordered\ output|Deprecated):
    | (?:\#|//[/!]?|/\*[*!]?|<!--|^[ \t]*+\*)[ \t]*+(?:
        # A tool's name before its option, as in `type: ignore` and `go:build`.
        (?!(?i:note|todo|fixme|https?|see|example)\b)[a-z][\w.-]*+:(?!:)
        | (?:[a-z][\w-]*?[ -]|ReSharper\ )(?:disable|enable|ignore|expect)\b | [a-z-]+?-(?:env|format|next)\b
        | (?:noqa|nosec|nolint|nosemgrep|noinspection|pragma|export|extern|line|sys|globals?|eslint|jshint)\b
        | (?i:falls?[ -]?thr(?:ough|u))\b | NO[A-Z]{3} | [A-Z]++(?:_EXCL|:O[NF]) | ///\ | <(?:reference|amd-|auto-?gen)
        | [+$][A-Za-z] | \#\ ?(?:__|source|cgo|include)
        # A tag that only documents is a remark, unless it gives a type.
        | @(?:(?!(?:param|returns?|throws|exception|see|author|since|version|link|example|remarks|brief)\b)\w
            | \w++\s++(?:\{(?!@)|\S++\s++&?\$))
    )
    """,
    re.VERBOSE | re.MULTILINE,
)
_PHP_TYPE = re.compile(rb"@(?:return|throws)\b")
_AFTER_PREAMBLE = re.compile(rb'\s*+(?:import\s*+)?"C"')
_LAYOUT = b" \t\n\f\\,"
"""Where these bytes mean something, the tokens show it."""


def without_remarks(syntax: CommentSyntax, data: bytes) -> list[bytes]:
    """Return a file's code without its layout, in parts, and between them the comments that a tool may obey.

    Each such comment comes with its own lines and the next, since it may be about whatever stands there.
    """
    parts: list[bytes] = []
    code: list[bytes] = []
    done = 0
    for start, end in _blocks(syntax, data):
        code.append(data[done:start].translate(None, _LAYOUT))
        done = end
        if _is_obeyed(data, start, end):
            line_end = data.find(b"\n", end)
            next_end = data.find(b"\n", line_end + 1) if line_end >= 0 else -1
            parts += (b"".join(code), data[data.rfind(b"\n", 0, start) + 1 : next_end if next_end >= 0 else None])
            code = []
    return [*parts, b"".join((*code, data[done:].translate(None, _LAYOUT)))]


def _blocks(syntax: CommentSyntax, data: bytes) -> Iterator[tuple[int, int]]:
    """Yield each docstring and each run of comments on adjacent lines. One directive may govern all of its run."""
    run: tuple[int, int] | None = None
    for start, end in comment_spans(syntax, data):
        between = data[run[1] : start] if run else b""
        if run and not between.strip() and between.count(b"\n") < 2 and data[run[0]] == data[start]:
            run = (run[0], end)
            continue
        if run:
            yield run
        run = (start, end)
    if run:
        yield run


def _is_obeyed(data: bytes, start: int, end: int) -> bool:
    written = data[start:end]
    if written.startswith((b'"', b"'")):
        return b">>>" in written or b"__doc__" in data
    is_php_type = data.startswith(b"<?php") and _PHP_TYPE.search(written)
    return bool(_DIRECTIVE.search(written) or is_php_type or _AFTER_PREAMBLE.match(data, end))
