"""The expressions in the markup of a Vue or Svelte component, as code on their own lines."""

import re
from collections.abc import Iterator

from ...core.repository import paths
from ..parsing import parse

_NOT_MARKUP = re.compile(rb"<!--.*?-->|<(script|style)(?=[\s>]).*?</\1\s*>", re.DOTALL)
_COMPONENT = rb"<(?P<tag>[A-Z][\w.]*+|[a-z]++(?:-[a-z\d]++)++)"
_VUE = re.compile(
    rb"""\{\{(?P<text>.*?)\}\}|\s(?:v-|[:@])[\w:.\[\]-]*+=(?:"(?P<double>[^"]*+)"|'(?P<single>[^']*+)')|%b"""
    % _COMPONENT,
    re.DOTALL,
)
_BRACES = rb"(?:[^{}]++|\{(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+\})*+"
_SVELTE = re.compile(
    rb"\{(?P<text>%b)\}|\s(?:use|transition|in|out|animate):(?P<action>\w++)|%b" % (_BRACES, _COMPONENT)
)
_BEFORE_EXPRESSION = re.compile(
    rb"\s*+(?:[#:@/](?:else\s++)?\w++|\.\.\.|(?:\([^()]*+\)|\{[^{}]*+\}|\w++)\s++(?:in|of)\s)?"
)
_AFTER_EXPRESSION = re.compile(rb"\s(?:as|then|catch)\s.*", re.DOTALL)


def with_markup(path: str, data: bytes, code: bytes) -> bytes:
    """Add each expression as a statement. One that does not parse is left out, so that it cannot harm the script."""
    pattern = {".vue": _VUE, ".svelte": _SVELTE}.get(paths.extension(path))
    if not pattern:
        return code
    rows = code.split(b"\n")
    rows += [b""] * (data.count(b"\n") + 1 - len(rows))
    for row, expression in _expressions(pattern, data):
        forms = (b";(%b);" % expression, b";{%b};" % expression)
        statement = next((form for form in forms if not parse("typescript", form).has_error), b"")
        for index, part in enumerate(statement.split(b"\n"), row):
            rows[index] += part
    return b"\n".join(rows)


def _expressions(pattern: re.Pattern[bytes], data: bytes) -> Iterator[tuple[int, bytes]]:
    markup = _NOT_MARKUP.sub(lambda found: b"\n" * found[0].count(b"\n"), data)
    row = counted = 0
    for found in pattern.finditer(markup):
        group = found.lastgroup or 0
        written, start = found[group], found.start(group)
        if group == "tag":
            written = b"".join(part[:1].upper() + part[1:] for part in written.split(b"-"))
        elif before := _BEFORE_EXPRESSION.match(written):
            written, start = written[before.end() :], start + before.end()
            written = _AFTER_EXPRESSION.sub(b"", written) if before[0].strip().startswith(b"#") else written
        row, counted = row + markup.count(b"\n", counted, start), start
        yield row, written
