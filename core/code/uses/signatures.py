"""Where a definition's signature ends, and whether a change kept it."""

import re
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from .file_version import FileVersion
from .model import Defined

_LONGEST_SIGNATURE = 200
_ENDS_SIGNATURE = re.compile(r"(?:[{:;}]|=>?)\s*(?:(?:#|//).*)?$")
_OPENS_BODY = re.compile(r"(?:\)|=>)\s*\{\s*$")
_LITERAL = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|'[(\[\])]+'|\s(?:#|//) .*""")
_TYPE_PARAMETERS = re.compile(r"(?:<.*?>)?(?:[\w@]*constructor)?(\(.*)")
_LAYOUT = re.compile(r"""("(?:[^"\\]|\\.)*"|(?<![&<])'(?:[^'\\]|\\.)*')|\s|,(?=\s*[)\]}>])|[:{;]\s*$""")


class _Word(NamedTuple):
    text: str
    is_parameter: bool


def signature_lines(rows: Sequence[str], line: int, end_line: int) -> range:
    """Return the lines from the start of a definition to the first at which its parameters are closed."""
    depth = 0
    for number in range(line, min(end_line, line + _LONGEST_SIGNATURE, len(rows)) + 1):
        code = _LITERAL.sub("", rows[number - 1])
        depth += sum(map(code.count, "([")) - sum(map(code.count, ")]"))
        following = "".join(rows[number : number + 1]).strip()
        goes_on = code.rstrip().endswith((",", "<", "where")) or following.startswith(
            ("{", ">", "where", "extends", "throws")
        )
        if _OPENS_BODY.search(code) or (depth <= 0 and (_ENDS_SIGNATURE.search(code) or not goes_on)):
            return range(line, number + 1)
    return range(line, line + 1)


def keeps_signatures(old: FileVersion, then: Sequence[Defined], new: FileVersion, now: Sequence[Defined]) -> bool:
    """Tell whether each of a name's earlier overloads still has one with its signature, as far as a caller can tell."""

    def is_same(before: Defined, after: Defined) -> bool:
        is_cut = before.kind != "variable" and before.signature.endswith("…")
        if not is_cut and _without_layout(before) == _without_layout(after):
            return True
        lines, new_lines = (
            signature_lines(side.rows, one.line, one.end_line) for side, one in ((old, before), (new, after))
        )
        return old.has_same_code(lines, new, new_lines) or _only_renames_parameters(old, before, new, after)

    return all(any(is_same(before, after) for after in now) for before in then)


def _only_renames_parameters(old: FileVersion, before: Defined, new: FileVersion, after: Defined) -> bool:
    """Tell whether two signatures differ only in names that no caller writes. A swap of two is no renaming."""
    if old.scoping.names_arguments(old.path) or before.kind not in ("function", "method"):
        return False
    then, now = _words(old, before), _words(new, after)
    return len(then) == len(now) and all(
        one == other or (one.is_parameter and other.is_parameter and one not in now and other not in then)
        for one, other in zip(then, now, strict=True)
    )


def _words(file: FileVersion, defined: Defined) -> list[_Word]:
    """Split a signature. A name in braces is no parameter here, since it takes the caller's field of that name."""
    lines = signature_lines(file.rows, defined.line, defined.end_line)
    if defined.signature.endswith("…"):
        texts = [token.text.decode(errors="replace") for token in file.tokens(lines)]
    else:
        texts = re.findall(r"\w+|\S", defined.signature)
    depths = accumulate((text == "{") - (text == "}") for text in texts)
    return [
        _Word(text, not depth and text.isidentifier() and file.is_parameter(text, lines))
        for text, depth in zip(texts, depths, strict=True)
    ]


def written_parameters(defined: Defined) -> str:
    """Return the parameters that follow the name of a function, a record or a primary constructor, without layout."""
    match = _TYPE_PARAMETERS.match(_without_layout(defined).partition(defined.chain[-1])[2])
    depth = 0
    for end, character in enumerate(rest := match[1] if match else "", 1):
        depth += (character == "(") - (character == ")")
        if not depth:
            return rest[:end]
    return rest


def _without_layout(defined: Defined) -> str:
    """Return a definition's signature, of which a variable's value is no part."""
    written = defined.signature.partition("=")[0] if defined.kind == "variable" else defined.signature
    return _LAYOUT.sub(r"\1", written)
