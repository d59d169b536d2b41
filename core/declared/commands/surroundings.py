"""What the prose around a command says of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple, get_args

from ...documents.lexicon import MeaningTag, Tag
from ...documents.passages import Passage
from ...documents.references import Reference
from ...documents.sentences import Sentence, read_sentences
from ...documents.tokens import Tokens, tags_of, token_at

_MEANING_TAGS: frozenset[Tag] = frozenset(get_args(MeaningTag))
_STATUS_TAGS: frozenset[Tag] = frozenset({"other-time"})
_NEGATION: frozenset[Tag] = frozenset({"negation"})
_WORD = re.compile(r"\w+(?:-\w+)*")
_NEAR = 12
"""How many tokens on each side of a command can be of its clause."""
_LONGEST_COMMENT = 200


class Said(NamedTuple):
    tags: frozenset[Tag] = frozenset()
    """What its sentence or comment says."""
    clause_tags: frozenset[Tag] = frozenset()
    """What is said of the command itself."""


def said_in(sentence: Sentence) -> Iterator[tuple[Reference, Said]]:
    """Yield each code span of a sentence that has more than one word."""
    tokens = sentence.tokens
    tags = tags_of(tokens) & _MEANING_TAGS
    for index, token in enumerate(tokens):
        if token.reference and token.reference.form == "code" and " " in token.reference.written:
            # What follows the command that opens an entry describes what the command does.
            is_described = index == 0 and not token_at(tokens, 1).is_word
            yield token.reference, Said(tags & _STATUS_TAGS if is_described else tags, _clause_tags(tokens, index))


def said_by(comment: str) -> Said:
    """Read a shell comment. It is about the command itself only where it opens with a negation, as "never" does."""
    if not comment:
        return Said()
    tokens = read_sentences(comment[:_LONGEST_COMMENT], 1, {})[0].tokens
    return Said(tags_of(tokens) & (_STATUS_TAGS | {"example"}), tags_of(tokens[:1]) & _NEGATION)


def _clause_tags(tokens: Tokens, index: int) -> frozenset[Tag]:
    start, end = index, index + 1
    while index - start < _NEAR and not token_at(tokens, start - 1).has("break"):
        start -= 1
    while end - index < _NEAR and not token_at(tokens, end).is_punctuation:
        end += 1
    tags = tags_of(tokens[start:end]) & _MEANING_TAGS
    # "Instead of" and "rather than" rule out what follows them.
    rival = token_at(tokens, index - 2)
    return tags | _NEGATION if rival.has("alternative") and not rival.has("using") else tags


class Contexts:
    """The words of passages, each worked out once."""

    def __init__(self) -> None:
        self._words: dict[Passage, frozenset[str]] = {}

    def of(self, passage: Passage) -> tuple[frozenset[str], ...]:
        chain = (passage, *passage.above())
        for link in chain:
            if link not in self._words:
                self._words[link] = frozenset(_WORD.findall(link.text.lower()))
        return tuple(self._words[link] for link in chain)
