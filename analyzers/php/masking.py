"""Blanking PHP's comments, strings and the text outside its tags, so that what a pattern then finds is code."""

import re

_OUTSIDE = rb"(?:[^<]++|<(?!\?(?:(?i:php)\b|=|\s)))*+(?:<\?(?:(?i:php)|=)?)?"
_LINE_REST = rb"(?:[^\n?]++|\?(?!>))*+"
_LEADING = re.compile(_OUTSIDE)
_INERT = re.compile(
    rb"""/\*(?:[^*]++|\*(?!/))*+(?:\*/)?
    | //%b | \#(?!\[)%b
    | '(?:[^'\\]++|\\.)*+'?
    | "(?:[^"\\{]++|\\.|\{\$[^{}\n]*+\}|\{)*+"?
    | `(?:[^`\\]++|\\.)*+`?
    | <<<[ \t]*+["']?(\w++)["']?(?=\n).*?(?:\n[ \t]*+\1\b|\Z)
    | \?>%b
    """
    % (_LINE_REST, _LINE_REST, _OUTSIDE),
    re.VERBOSE | re.DOTALL,
)


def mask(data: bytes) -> bytes:
    """Blank all that is not code.

    Offsets are kept, but not line ends. A closing tag becomes the `;` that it implies.
    """
    leading = _LEADING.match(data)
    start = leading.end() if leading else 0
    return b" " * start + _INERT.sub(_blank, data[start:])


def _blank(found: re.Match[bytes]) -> bytes:
    inert = found[0]
    return (b";" if inert.startswith(b"?") else b"").ljust(len(inert))
