"""Which references a negation bears on, whether it stands before them, after them, over them or beside them."""

from collections.abc import Iterator
from functools import lru_cache

from ...documents.lexicon import Tag
from ...documents.passages import Passage
from ...documents.patterns import TokenPattern
from ...documents.references import Reference
from ...documents.tokens import Token, Tokens, has, is_made_of, read_tokens, references_in, split_at, token_at
from .series import SERIES_PARTS, read_series

VERB_TAGS: tuple[Tag, ...] = ("depending", "using")
PREDICATE_TAGS: tuple[Tag, ...] = ("negation", "obligation", "permission", "auxiliary", *VERB_TAGS)
"""The tags of the words that make up a predicate, such as "must not ever import" or "is forbidden"."""

NEGATION_PARTS = SERIES_PARTS | {
    "VERB": f"[{' '.join(VERB_TAGS)}]",
    "PREDICATE": f"[{' '.join(PREDICATE_TAGS)}]",
    # What rules out the references before it, as in "`a` — forbidden" or "`a` is not allowed". A remark such as
    # "— must not be used in new code" limits a use that goes on, and so does not.
    "VERDICT": """marks=[":" "—" "("]* denial=(filler* PREDICATE)+ {denial has negation} {denial lacks quantifier}
        pronoun* !(!filler ":"? filler* REFERENCE) (STOP | !inbound &[exception reason self] | OWN_ORDER)""",
    "OWN_ORDER": """{marks lacks ANY} {denial has [obligation permission]}
        ({denial has passive} | {denial has auxiliary} {denial lacks VERB})""",
}
_VERDICT = TokenPattern("VERDICT", parts=NEGATION_PARTS)
_NEVER = read_tokens("never")


def find_ruled_out(passage: Passage) -> Iterator[Reference]:
    if not passage.has_references:
        return
    if passage.kind == "row":
        is_ruled_out = _hands_down_negation(passage) or bool(row_verdict(passage))
        for cell in passage.cells:
            if references_in(cell.tokens):
                yield from _negated(cell.tokens, is_ruled_out or has(cell.title, "negation"))
                is_ruled_out = False
        return
    for index, sentence in enumerate(passage.sentences):
        if sentence.references:
            yield from _negated(sentence.tokens, index == 0 and _hands_down_negation(passage))


def is_verdict(tokens: Tokens) -> bool:
    """Tell whether a label or a cell does nothing but rule something out, as "Forbidden modules" does."""
    words = [token for token in tokens if not token.is_punctuation]
    return has(words, "negation") and is_made_of(words, *PREDICATE_TAGS, "filler", "parts")


def row_verdict(row: Passage) -> Tokens:
    """Return the words by which another cell of a row rules out its first path, if one does."""
    for title, tokens in row.cells:
        if is_made_of(tokens, "refusal"):
            # A bare cross may stand under any question, such as "Required".
            if has(title, "permission") and not has(title, "negation"):
                return _NEVER
        elif is_verdict(tokens) and not has(tokens, "quantifier") and (_is_order(tokens) or has(tokens, "advice")):
            return tokens
    return ()


def _is_order(tokens: Tokens) -> bool:
    return has(tokens, "obligation", "permission")


def _negated(tokens: Tokens, is_negated: bool) -> Iterator[Reference]:
    """Yield the references between a negation and the end of its clause, and those that a verdict follows."""
    if not (is_negated or has(tokens, "negation")):
        return
    outside_brackets: list[bool] = []
    verb: Token | None = None
    series_end = 0
    for index, token in enumerate(tokens):
        if token.reference:
            # "Never edit" says nothing about depending on a path.
            if is_negated and (verb is None or verb.has(*VERB_TAGS)):
                yield token.reference
            elif index >= series_end:
                members, series_end = read_series(tokens, index)
                if _VERDICT.match(tokens, series_end):
                    yield from (member.reference for member in members)
        elif token.has("negation"):
            is_negated, verb = True, None
        elif token.text == "(":
            outside_brackets.append(is_negated)
        elif token.text == ")":
            is_negated = outside_brackets.pop() if outside_brackets else is_negated
        elif is_negated and _starts_another_clause(tokens, index):
            is_negated = False
        elif token.has(*VERB_TAGS) or (verb is None and token.has("other-action", "creation")):
            verb = token


def _starts_another_clause(tokens: Tokens, index: int) -> bool:
    token = tokens[index]
    if token.text in (";", "—"):
        return not token_at(tokens, index - 1).has(*PREDICATE_TAGS)
    if token.has("exception", "contrast", "reason", "only"):
        return True
    if token.has("alternative") and not token.has("using"):
        return True
    # A verb after punctuation has left the negation behind, unless that punctuation follows it: "Never: import".
    follows_clause = index > 1 and tokens[index - 1].is_punctuation and not tokens[index - 2].has("negation")
    return follows_clause and token.has(*VERB_TAGS, "permission", "aside")


def _hands_down_negation(passage: Passage) -> bool:
    """Tell whether a label up to the nearest heading leaves a negation for the passage to complete."""
    for label in passage.above():
        if label.kind != "header" and not label.is_title and _leaves_negation_open(label):
            return True
        if label.kind == "heading":
            break
    return False


@lru_cache(maxsize=32)
def _leaves_negation_open(label: Passage) -> bool:
    sentence = label.sentences[-1]
    clause = split_at(label.title_tokens if label.kind == "heading" else sentence.tokens, ";", "—")[-1]
    if sentence.references or not has(clause, "negation") or has(clause, "other-action", "creation"):
        return False
    return clause[-1].text == ":" or clause[-1].has(*PREDICATE_TAGS, "filler", "parts", "unit", "self")
