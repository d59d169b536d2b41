"""Whom the words under a heading or label are about: the whole directory, a part of it, or another time."""

import re

from ...documents.lexicon import Tag
from ...documents.passages import Passage
from ...documents.tokens import Token, Tokens, has, token_at
from ...repository import paths
from .negation import PREDICATE_TAGS
from .qualifiers import opens_with_limit
from .reading import ContractReading

_GENERAL_TAGS: tuple[Tag, ...] = (
    *PREDICATE_TAGS,
    *("rules", "general", "unit", "self", "filler", "preposition", "joiner", "pronoun"),
)
_LONGEST_LABEL = 60
"""How many tokens of a label are looked at."""


def is_about_other_time(label: Passage) -> bool:
    """Tell whether a label heads what once held, or is yet to."""
    return not label.is_title and has(label.tokens[:_LONGEST_LABEL], "other-time")


def label_may_narrow(reading: ContractReading, label: Passage) -> bool:
    """Tell whether a ban with no subject, under this label, may be meant for less than the whole directory."""
    if label.is_title or label.kind == "header":
        return False
    if has(_without_own_name(reading, label, label.tokens), "audience", "qualifier", "only"):
        return True
    # A line that leads into a list is a sentence, and no lexicon covers those.
    if label.kind != "heading" and reading.directory != paths.ROOT:
        return opens_with_limit(label.tokens)
    return not is_general(reading, label, label.title_tokens)


def has_only_general_words(reading: ContractReading, passage: Passage, tokens: Tokens) -> bool:
    words = (token for token in _without_own_name(reading, passage, tokens) if token.is_word)
    return all(word.has(*_GENERAL_TAGS) for word in words)


def is_general(reading: ContractReading, passage: Passage, title: Tokens) -> bool:
    """Tell whether a title is about the whole directory.

    It is if all of its words are general ones. With a noun such as "rules", any other word will do that names no part
    of the code, so "Ground rules" is general and "Parser rules" is not where there is a parser.
    """
    words = [token for token in _without_own_name(reading, passage, title) if token.is_word]
    unknown = [word for word in words if not word.has(*_GENERAL_TAGS)]
    if not unknown:
        return True
    is_rule_title = has(words, "rules") or words[0].has("quantifier")
    # After a preposition, the unknown word says whom the rules are for.
    first_preposition = next((index for index, word in enumerate(words) if word.has("preposition")), len(words))
    return (
        is_rule_title
        and all(word.has(*_GENERAL_TAGS) for word in words[first_preposition:])
        and not any(_may_name_a_part(reading, word) for word in unknown)
    )


def is_about_other_path(reading: ContractReading, label: Passage) -> bool:
    """Tell whether a heading or item names a path, or is one of the parts that its own heading introduces."""
    if label.kind not in ("heading", "item") or label.is_title:
        return False
    parent = label.parent
    if parent and token_at(label.tokens, 0).reference:
        return True
    if named := reading.resolve_word(label.title):
        return not paths.holds(named, reading.directory)
    return bool(
        parent and not parent.is_title and len(parent.title_tokens) <= 2 and has(parent.title_tokens[-1:], "parts")
    )


def _may_name_a_part(reading: ContractReading, word: Token) -> bool:
    if word.has("part", "parts", "audience", "qualifier", "other-time", "changing", "creation", "condition", "data"):
        return True
    return any(reading.names.names_something_under(reading.directory, part) for part in {word.text, *_words(word.text)})


def _without_own_name(reading: ContractReading, passage: Passage, tokens: Tokens) -> Tokens:
    """Leave out the words of the directory's path and of the contract's title, which name no part of it."""
    title = next((above.title for above in passage.above() if above.is_title), "")
    own = {*_words(reading.directory.lower()), *_words(title)}
    return [token for token in tokens[:_LONGEST_LABEL] if not own.issuperset(_words(token.text) or ["-"])]


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_][^\W_]*", text)
