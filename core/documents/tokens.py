"""A sentence as tokens that carry the lexicon's tags, and the small steps that readers take over them."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import product, zip_longest
from operator import attrgetter
from typing import NamedTuple

from .lexicon import LEXICON, Tag
from .references import SLOT, Reference
from .tongues import ENGLISH, TONGUES, with_phrases_apart

_WORD_OR_SIGN = re.compile(r"n/a\b|\w[\w']*(?:[-.]\w[\w']*)*|-*>|<-+|-+|[^\s.']")
_SAME_SIGN = {"-": "—", "--": "—", "---": "—", "->": "→", "-->": "→", ">": "→", "<-": "←", "<--": "←"}
_NO_TAGS: frozenset[Tag] = frozenset()


class Token(NamedTuple):
    """A word, a phrase of the lexicon, a punctuation mark or a reference."""

    text: str
    tags: frozenset[Tag] = _NO_TAGS
    reference: Reference | None = None

    def has(self, *tags: Tag) -> bool:
        """Tell whether the token has any of the tags."""
        return not self.tags.isdisjoint(tags)

    @property
    def is_word(self) -> bool:
        return self.text[0].isalnum()

    @property
    def is_punctuation(self) -> bool:
        return self.text == "," or "break" in self.tags


Tokens = Sequence[Token]
_tags_of_token = attrgetter("tags")

COLON = Token(":", frozenset({"break"}))
CELL_EDGE = Token("|", frozenset({"break"}))
_COMMA = Token(",", frozenset({"joiner"}))


class Phrase(NamedTuple):
    words: tuple[str, ...]
    token: Token


def lexicon_phrases(tongue: str = ENGLISH) -> Iterator[Phrase]:
    """Yield every phrase that counts in a tongue. Others borrow English words, but for their false friends."""
    own = TONGUES.get(tongue)
    false_friends = own.false_friends.split() if own else ()
    yield from _spelled_out(own.phrases if own else {})
    yield from (phrase for phrase in _spelled_out(LEXICON) if phrase.token.text not in false_friends)
    # The lexicon's own notation uses these two marks.
    yield from (Phrase((token.text,), token) for token in (_COMMA, CELL_EDGE))


def _spelled_out(lexicon: Mapping[tuple[Tag, ...], str]) -> Iterator[Phrase]:
    for tags, listed in lexicon.items():
        for phrase in listed.split(","):
            for words in product(*(choices.split("|") for choices in phrase.split())):
                yield Phrase(words, Token(" ".join(words), frozenset(tags)))


@cache
def _phrases_by_start(tongue: str) -> dict[str, dict[str, list[Phrase]]]:
    """Index the phrases by their first word, then by their second, longest first. A single word's second is empty."""
    by_start: dict[str, dict[str, list[Phrase]]] = {}
    for phrase in sorted(lexicon_phrases(tongue), key=lambda phrase: -len(phrase.words)):
        first, second, *_ = *phrase.words, ""
        by_start.setdefault(first, {}).setdefault(second, []).append(phrase)
    return by_start


@lru_cache(maxsize=1 << 14)
def _single_token(word: str, tongue: str) -> Token:
    alone = _phrases_by_start(tongue).get(word, {}).get("")
    return alone[0].token if alone else Token(word)


def read_tokens(text: str, references: Iterable[Reference] = (), tongue: str = ENGLISH) -> tuple[Token, ...]:
    """Tag lower-case text in which a `SLOT` stands for each of the references."""
    found: list[str] = _WORD_OR_SIGN.findall(with_phrases_apart(text, tongue))
    words = list(map(_SAME_SIGN.get, found, found))
    phrases, waiting = _phrases_by_start(tongue), iter(references)
    tokens: list[Token] = []
    phrase_end = 0
    for index, (word, following) in enumerate(zip_longest(words, words[1:], fillvalue=" ")):
        if index < phrase_end:
            continue
        by_second = phrases.get(word)
        if by_second and (following in by_second or "*" in by_second):
            fitting = (*by_second.get(following, ()), *by_second.get("*", ()))
            if longer := [phrase for phrase in fitting if _stands_at(phrase.words, words, index)]:
                longest = max(longer, key=lambda phrase: len(phrase.words))
                tokens.append(longest.token)
                phrase_end = index + len(longest.words)
                continue
        tokens.append(Token(word, _NO_TAGS, next(waiting, None)) if word == SLOT else _single_token(word, tongue))
    return tuple(tokens)


def _stands_at(phrase: Sequence[str], words: Sequence[str], index: int) -> bool:
    if index + len(phrase) > len(words):
        return False
    for offset in range(1, len(phrase)):
        word = words[index + offset]
        if phrase[offset] != word and not (phrase[offset] == "*" and word[0].isalnum()):
            return False
    return True


def tags_of(tokens: Tokens) -> frozenset[Tag]:
    return _NO_TAGS.union(*filter(None, map(_tags_of_token, tokens)))


def has(tokens: Tokens, *tags: Tag) -> bool:
    """Tell whether any of the tokens has any of the tags."""
    # Every reader calls this for every sentence, and a loop takes half as long as `any`.
    for token in tokens:  # noqa: SIM110
        if not token.tags.isdisjoint(tags):
            return True
    return False


def says(tokens: Tokens, *texts: str) -> bool:
    """Tell whether any of the tokens has any of the texts."""
    return not {token.text for token in tokens}.isdisjoint(texts)


def is_made_of(tokens: Tokens, *tags: Tag) -> bool:
    """Tell whether there are tokens, and each has one of the tags."""
    return bool(tokens) and skip(tokens, 0, *tags) == len(tokens)


def token_at(tokens: Tokens, index: int) -> Token:
    """Return the token at an index. Past either end stands a break, since a sentence's end closes a clause too."""
    return tokens[index] if 0 <= index < len(tokens) else CELL_EDGE


def skip(tokens: Tokens, index: int, *tags: Tag) -> int:
    """Return the first index, from `index` on, whose token has none of the tags."""
    while index < len(tokens) and not tokens[index].tags.isdisjoint(tags):
        index += 1
    return index


def references_in(tokens: Tokens) -> list[Reference]:
    return [token.reference for token in tokens if token.reference]


def first_reference_index(tokens: Tokens) -> int:
    """Return the index of the first reference, or the number of tokens if there is none."""
    return next((index for index, token in enumerate(tokens) if token.reference), len(tokens))


def split_at(tokens: Tokens, *marks: str) -> list[Tokens]:
    """Split the tokens at the punctuation marks, which are left out. A part may be empty."""
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in marks:
            parts.append([])
        else:
            parts[-1].append(token)
    return list(parts)
