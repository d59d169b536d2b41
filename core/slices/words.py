"""Text as the words that it is searched by: `parseHTTPHeader` and `parse_http_header` are the same three."""

import re
import unicodedata

# Scripts written without spaces are searched by the character.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_ASCII_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_WORD = re.compile(rf"[A-Z]+(?![^\W\dA-Z_{_UNSPACED}])|[A-Z]?[^\W\dA-Z_{_UNSPACED}]+|[A-Z]|\d+|[{_UNSPACED}]")
_FILLER = frozenset(
    "a an and are as at be by do does for from how i in into is it its of on or so that the this to we what when "  # noqa: SIM905
    "where which with".split()
)
_MOST_QUERY_WORDS = 64


def spaced(text: str) -> str:
    """The words, in lower case, with one space between them."""
    found = _ASCII_WORD.findall(text) if text.isascii() else _WORD.findall(unicodedata.normalize("NFC", text))
    return " ".join(found).lower()


def query_words(text: str) -> tuple[str, ...]:
    """Each once, without filler unless there is nothing else."""
    words = list(dict.fromkeys(spaced(text).split()))
    return tuple([word for word in words if word not in _FILLER] or words)[:_MOST_QUERY_WORDS]
