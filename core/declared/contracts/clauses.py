"""Which of a sentence's words bear directly on each of its references."""

from collections.abc import Iterator

from ...documents.lexicon import Tag
from ...documents.passages import Passage
from ...documents.references import Reference
from ...documents.tokens import Tokens, references_in, split_at, tags_of

_CLAUSE_MARKS = (";", ":", "—", "|", "(", ")")
_FORWARD_TAGS: frozenset[Tag] = frozenset({"negation", "displaced", "creation", "example", "finished"})
"""These bear only on what follows them: "`a` does not retry" denies nothing about `a`."""
_LONGEST_REMARK = 4
"""A clause of up to this many tokens, such as "(now removed)", is a remark on the clause beside it."""


def clause_tags(passage: Passage) -> dict[Reference, frozenset[Tag]]:
    """Return, for each reference, the tags of its clause, of the remarks beside that, and of its column's title."""
    sentences = (sentence for sentence in passage.sentences if sentence.references)
    tags = {reference: found for sentence in sentences for reference, found in _in_sentence(sentence.tokens)}
    for cell in passage.cells:
        for reference in references_in(cell.tokens):
            tags[reference] |= _tags(cell.title)
    return tags


def _in_sentence(tokens: Tokens) -> Iterator[tuple[Reference, frozenset[Tag]]]:
    clauses = [clause for clause in split_at(tokens, *_CLAUSE_MARKS) if clause]
    for index, clause in enumerate(clauses):
        if not references_in(clause):
            continue
        before, after = (
            _remark(clauses[other]) if 0 <= other < len(clauses) else () for other in (index - 1, index + 1)
        )
        shared = (_tags(clause) | _tags(after)) - _FORWARD_TAGS
        leading = _tags(before)
        for token in clause:
            if token.reference:
                yield token.reference, shared | leading
            elif token.tags:
                leading |= token.tags & _FORWARD_TAGS


def _remark(clause: Tokens) -> Tokens:
    return clause if len(clause) <= _LONGEST_REMARK and not references_in(clause) else ()


def _tags(tokens: Tokens) -> frozenset[Tag]:
    return tags_of([token for token in tokens if token.tags and "modal" not in token.tags])
