"""What the prose and the comments around a command say of it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...declared.contracts.clauses import clause_tags
from ...documents.lexicon import Tag
from ...documents.passages import Passage
from ...documents.references import Reference
from ...documents.sentences import read_sentences
from ...documents.tokens import tags_of, token_at
from ...documents.tongues import DocumentTongue
from ...repository import paths
from ..excuses import excusing_tags
from ..reader import MEANING_TAGS

_WORD = re.compile(r"\w+(?:-\w+)*")
_LONGEST_COMMENT = 200
_MOST_VISITS = 64


class Said(NamedTuple):
    tags: frozenset[Tag] = frozenset()
    """What its sentence or comment says."""
    clause_tags: frozenset[Tag] = frozenset()
    """What is said of the command itself."""


def said_in(passage: Passage) -> Iterator[tuple[Reference, Said]]:
    """Yield what a passage says of each of its references."""
    clauses = clause_tags(passage)
    for sentence in passage.sentences:
        tokens = sentence.tokens if sentence.references else ()
        tags = tags_of(tokens) & MEANING_TAGS
        for index, token in enumerate(tokens):
            if token.reference:
                # What follows the command that opens an entry describes what the command does.
                is_described = index == 0 and not token_at(tokens, 1).is_word
                own = clauses.get(token.reference, frozenset[Tag]())
                yield token.reference, Said(tags & excusing_tags("opening command") if is_described else tags, own)


def said_by(comment: str, tongue: DocumentTongue) -> Said:
    """Return what a command's comment says of it.

    A comment says what its command does. Only its first word, such as "never", is about the command itself.
    """
    if not comment:
        return Said()
    tokens = read_sentences(comment[:_LONGEST_COMMENT], 1, {}, tongue)[0].tokens
    anywhere = tags_of(tokens) & (excusing_tags("opening command") | {"example"})
    return Said(anywhere, tags_of(tokens[:1]) & excusing_tags("comment"))


class Contexts:
    """The words that may name the sub-project to which a command belongs."""

    def __init__(self) -> None:
        self._words: dict[Passage, frozenset[str]] = {}
        self._visited = frozenset[str]()

    def visit(self, directory: str) -> None:
        """Note where a `cd` went, since later blocks often take the reader to be there still."""
        if len(self._visited) < _MOST_VISITS:
            self._visited |= {paths.name(directory).lower()}

    def of(self, passage: Passage) -> tuple[frozenset[str], ...]:
        chain = (passage, *passage.above())
        for link in chain:
            if link not in self._words:
                self._words[link] = frozenset(_WORD.findall(link.text.lower()))
        return self._visited, *(self._words[link] for link in chain)
