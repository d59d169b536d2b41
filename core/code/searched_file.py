"""Whether one file has a name in the way that a search needs: as a word, in code, or as a definition."""

import re
from functools import cached_property, lru_cache
from typing import Literal

from .model import Code
from .name_lines import NameRole, Spot, SpottedText
from .uses.model import Defined, placed
from .whole_words import holds_word

Need = Literal[
    # Anywhere outside comments.
    "word",
    # Outside strings too.
    "code",
    # As a definition, a field, a key or a variable.
    "binding",
    # As a function, a method or a type. The other words are among its parameters.
    "definition",
    # As a type, or as anything else that is defined at the top of the file.
    "type",
    # As a member of the type that the word before it names.
    "member",
]
"""How a file must have the last of some words."""

_TESTS = re.compile(r"[/_.-](?:tests?|specs?|e2e)[/_.-]")
_ILLUSTRATIONS = re.compile(r"(?:(?!src/|lib/|app/)[^/]+/)?(?:docs?|documentation|references?|examples?)/")
_TYPE_KEYWORD = re.compile(rb"\b(?:class|struct|record|type|enum|trait|interface|object|module|protocol)\s+$")
_BRACKET = re.compile(rb"[()]")
_LONGEST_SIGNATURE = 4000


def is_aside(code: Code, path: str) -> bool:
    """Tell whether a file is a test, an example or a part of the manual, and so no part of the product.

    It need not be source code, and need not exist any more.
    """
    # A hidden folder or file holds a tool's settings, such as the workflow that runs the tests.
    is_test = code.files[path].test if path in code.files else path[0] != "." and _is_named_as_test(path)
    return is_test or _is_illustration(path.rpartition("/")[0])


@lru_cache(1 << 14)
def _is_named_as_test(path: str) -> bool:
    return _TESTS.search(f"/{path.lower()}") is not None


@lru_cache(1 << 12)
def _is_illustration(directory: str) -> bool:
    return _ILLUSTRATIONS.match(f"{directory}/") is not None


class SearchedFile:
    """One version of a file. Its comments are taken out, and it is parsed, only if a search gets that far."""

    def __init__(self, path: str, data: bytes, code: Code | None) -> None:
        """With no `code`, which knows the languages, a word in a comment counts and there are no definitions."""
        self._path, self._data, self._code = path, data, code
        self._as_written = SpottedText(data)

    @property
    def text(self) -> bytes:
        """Its text without comments."""
        return self._without_comments.data

    @cached_property
    def _without_comments(self) -> SpottedText:
        code = self._code
        return SpottedText(code.reader.without_comments(self._path, self._data)) if code else self._as_written

    @cached_property
    def definitions(self) -> list[Defined]:
        return self._outline(self._data)

    def _outline(self, data: bytes) -> list[Defined]:
        outline = self._code.reader.outline(self._path, data, is_complete=True) if self._code else ()
        return list(placed(self._path, outline))

    def has(self, words: tuple[str, ...], need: Need) -> bool:
        if not _has(self._as_written, words, need):
            return False
        if need == "member":
            about = self._code.reader.excerpt(self._path, self._data, words) if self._code else self._data
            return any(defined.chain[-len(words) :] == words for defined in self._outline(about))
        return _has(self._without_comments, words, need)


def _has(text: SpottedText, words: tuple[str, ...], need: Need) -> bool:
    """Tell whether the lines of a text look as a search needs. Of a member, that only shows it to be worth a parse."""
    *others, name = words
    if others and not all(map(text.holds, others)):
        return False
    if need == "word":
        return text.holds(name)
    if need == "code":
        return any(spot.is_code for spot in text.spots(name))
    if need == "binding":
        return any(text.bindings(name))
    if need == "member":
        declares_any = any(role is NameRole.DECLARED for word in words for _, role in text.bindings(word))
        return declares_any and text.holds(name)
    declarations = (spot for spot, role in text.bindings(name) if role is NameRole.DECLARED)
    return any(_is_no_member(spot) if need == "type" else _takes(text.data, spot, others) for spot in declarations)


def _is_no_member(spot: Spot) -> bool:
    is_at_top = not spot.before[:1].isspace() and b")" not in spot.before
    return is_at_top or _TYPE_KEYWORD.search(spot.before) is not None


def _takes(text: bytes, spot: Spot, parameters: list[str]) -> bool:
    """Tell whether the brackets after a declared name hold some words. A type's may be anywhere in its file."""
    if not parameters or _TYPE_KEYWORD.search(spot.before):
        return True
    depth = 0
    for bracket in _BRACKET.finditer(text, spot.start, spot.start + _LONGEST_SIGNATURE):
        depth += 1 if bracket[0] == b"(" else -1
        if depth <= 0:
            signature = text[spot.start : bracket.start()]
            return all(holds_word(signature, word) or holds_word(signature, f"_{word}") for word in parameters)
    return False
