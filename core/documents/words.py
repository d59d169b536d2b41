"""Text as the words that it is searched by: `parseHTTPHeader` and `parse_http_header` are the same three."""

import re
import unicodedata

# Scripts written without spaces are searched by the character.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
_LOWER = rf"[^\W\dA-Z_{_UNSPACED}]"
# One character class comes first because the regex engine can skip to it, which is most of the speed of indexing.
_PART = re.compile(rf"([A-Z0-9{_UNSPACED}](?:(?<=[A-Z])(?:[A-Z]*(?!{_LOWER})|{_LOWER}*)|(?<=[0-9])[0-9]*)?)")
_WORD = re.compile(r"[^\W_]+")
_FILLER = frozenset(
    "a an and are as at be by do does for from how i in into is it its of on or so that the this to we what when "  # noqa: SIM905
    "where which with".split()
)
_MOST_QUERY_WORDS = 64


def separated(text: str) -> str:
    """Put spaces where only a capital or a digit showed that a word begins."""
    return " ".join(_PART.split(text))


def spaced(text: str) -> str:
    """Return the words, in lower case, with one space between them."""
    return " ".join(_WORD.findall(separated(unicodedata.normalize("NFC", text)))).lower()


def query_words(text: str) -> tuple[str, ...]:
    """Return each word of a query once. Filler words are left out, unless there is nothing else."""
    words = list(dict.fromkeys(spaced(text).split()))
    return tuple([word for word in words if word not in _FILLER] or words)[:_MOST_QUERY_WORDS]
