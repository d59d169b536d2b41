"""Where in masked code something may stand that matters, and which braces around it open a function's body.

Each search starts with fixed bytes, which the regex engine finds many times faster than it reads words.
"""

import re

from .spans import group_end

_KEYWORDS = tuple(
    re.compile(rb"%b(?<![\w\x80-\xff#$]%b)%b" % (word, word, after))
    for word, after in ((b"use", rb"\b"), (b"mod", rb"\s"), (b"extern", rb"\s++crate"))
)
_ATTRIBUTE = re.compile(rb"#!?\[(?=\s*+(?:cfg|cfg_attr|path|bench|(?:\w++::)*+(?:rs)?test)\b)")
# These two are written backwards, and searched in the reversed code, so that they too start with fixed bytes.
_MACRO = re.compile(rb"!(?:dennaps_)?(?:etouq(?:_esrap)?|yfignirts|selur_orcam|edulcni)(?![\w\x80-\xff#$])")
_PATH = re.compile(
    rb"::(?:(?:\s*+(?<=\n)|(?<=\s::)\s|)(?:etarc\$|[\w\x80-\xff]++(?<![A-Z0-9])(?:#r)?+)(?![#$]|\s*+::)"
    rb"|(?<=[\w\x80-\xff]::)(?![\w\x80-\xff]|\s*\n[\w\x80-\xff]))"
)
_FUNCTION = re.compile(rb"(?<![\w\x80-\xff#$])fn\s++[\w$\x80-\xff]")
_IN_SIGNATURE = re.compile(rb"[\[({};]")
_LONGEST_SIGNATURE = 20_000


def anchors(code: bytes) -> list[int]:
    """Return the offsets of keywords, attributes, macros, and of paths that do not start with a type."""
    backwards, size = code[::-1], len(code)
    found = [match.start() for pattern in (*_KEYWORDS, _ATTRIBUTE) for match in pattern.finditer(code)]
    found += [size - match.end() for pattern in (_PATH, _MACRO) for match in pattern.finditer(backwards)]
    return sorted(found)


def opens_function(code: bytes, brace: int) -> bool:
    """Tell whether a brace opens a function's body, or a pattern among its parameters."""
    position, floor = brace, max(0, brace - _LONGEST_SIGNATURE)
    while (position := code.rfind(b"fn", floor, position)) >= 0 and not _FUNCTION.match(code, position):
        pass
    if position < 0:
        return False
    signature, position = code[position:brace], 0
    while position >= 0 and (mark := _IN_SIGNATURE.search(signature, position)):
        position = group_end(signature, mark.end()) if mark[0] in b"([" else -1
    return position >= 0
