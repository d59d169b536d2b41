"""Blanking strings and comments, so that what is left can be searched as code. Line numbers are kept."""

import re


def _plain(quote: str) -> str:
    """Make a pattern for a plain string.

    As in the tokenizer's recovery, an unclosed one ends with its line, or with the file.
    """
    long = rf"{quote * 2}(?:[^{quote}\\]++|\\.?|{quote}(?!{quote * 2}))*+(?:{quote * 3}|\Z)"
    return rf"{quote}(?:{long}|(?:[^{quote}\\\n]++|\\.?)*+{quote}?)"


def _formatted(quote: str) -> str:
    """Make a pattern for a short f-string or t-string.

    Since Python 3.12 its fields may hold its own quote, `#` and line ends.
    """
    inner = r"""[^{}"']++|"[^"\\\n]*+"|'[^'\\\n]*+'"""
    field = rf"\{{(?:{inner}|\{{(?:{inner})*+\}})*+\}}"
    prefixed = rf"(?:(?<=\b[fFtT]{quote})|(?<=\b(?:[fFtT][rR]|[rR][fFtT]){quote}))"
    return rf"{quote}{prefixed}(?!{quote * 2})(?:[^{quote}\\{{\n]++|\\[^{{]?|\{{\{{|{field})*+{quote}"


_STRINGS = [form(quote) for quote in "\"'" for form in (_formatted, _plain)]
_NOT_CODE = re.compile("|".join([r"#[^\n]*+", *_STRINGS]).encode(), re.DOTALL)
_MODULE_NAME = re.compile(rb"""["'][\w.\x80-\xff]*+["']""")
BRACKETS = bytes.maketrans(b"[{]}", b"(())")
_NOT_BRACKETS = bytes(byte for byte in range(256) if byte not in b"()[]{}")


def mask(data: bytes) -> bytes:
    return _NOT_CODE.sub(_blank, data)


def _blank(match: re.Match[bytes]) -> bytes:
    found = match[0]
    if found.startswith(b"#"):
        return b""
    # A string that could name a module stays, for `import_module`.
    return found if _MODULE_NAME.fullmatch(found) else b'"?' + b"\\\n" * found.count(b"\n") + b'"'


def is_unbalanced(data: bytes) -> bool:
    """Tell whether the code has unbalanced brackets, which is the one cheap sign of a syntax error."""
    return _excess(data) != 0 and _excess(_NOT_CODE.sub(b"", data)) != 0


def _excess(data: bytes) -> int:
    brackets = data.translate(BRACKETS, _NOT_BRACKETS)
    return 2 * brackets.count(b"(") - len(brackets)
