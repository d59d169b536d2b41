"""Where a definition's signature ends, and whether a change kept it."""

import re
from collections.abc import Sequence

from .file_version import FileVersion
from .model import Defined

_LONGEST_SIGNATURE = 200
_ENDS_SIGNATURE = re.compile(r"(?:[{:;}]|=>?)\s*(?:(?:#|//).*)?$")
_OPENS_BODY = re.compile(r"(?:\)|=>)\s*\{\s*$")
_LITERAL = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)'|'[(\[\])]+'|\s(?:#|//) .*""")
_TYPE_PARAMETERS = re.compile(r"(?:<.*?>)?(?:[\w@]*constructor)?(\(.*)")
_LAYOUT = re.compile(r"""("(?:[^"\\]|\\.)*"|(?<![&<])'(?:[^'\\]|\\.)*')|\s|,(?=\s*[)\]}>])|[:{;]\s*$""")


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
    """Tell whether each of a name's earlier overloads still has one with its signature, layout and comments aside."""

    def is_same(before: Defined, after: Defined) -> bool:
        is_cut = before.kind != "variable" and before.signature.endswith("…")
        if not is_cut and _without_layout(before) == _without_layout(after):
            return True
        lines = signature_lines(old.rows, before.line, before.end_line)
        return old.has_same_code(lines, new, signature_lines(new.rows, after.line, after.end_line))

    return all(any(is_same(before, after) for after in now) for before in then)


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
