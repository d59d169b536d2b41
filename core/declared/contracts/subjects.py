"""Which code a ban binds."""

from collections.abc import Iterable
from typing import NamedTuple

from ...documents.lexicon import Tag
from ...documents.passages import Passage
from ...documents.references import Reference
from ...documents.tokens import Tokens, has, references_in, split_at, token_at
from ...repository import paths
from .dependency_lists import is_list_head
from .labels import is_general, label_may_narrow
from .negation import VERB_TAGS
from .qualifiers import opens_with_limit
from .reading import ContractReading

_SUBJECT_TAGS: tuple[Tag, ...] = ("self", "pronoun", "unit", "parts", "filler", "auxiliary")
_LIMITING_TAGS: tuple[Tag, ...] = (
    "qualifier",
    "exception",
    "condition",
    "other-time",
    "changing",
    "example",
    "audience",
)
_LONGEST_SUBJECT = 14
"""The most tokens before a predicate. Further into a sentence, the words describe a design and lay down no rule."""
_UNCLEAR = "it is not clear which code the rule binds"


class Subject(NamedTuple):
    sources: list[str]
    doubt: str = ""


def read_subject(reading: ContractReading, before: Tokens, passage: Passage, earlier: Passage | None) -> Subject:
    """Read the words before a ban's predicate, which stand in `passage`.

    `earlier` is the passage again if its first sentence is another one, which may say what the ban is about.
    """
    here = reading.directory
    words = list(before)
    while words and (words[-1].is_punctuation or words[-1].has("joiner", "contrast", "reason")):
        words.pop()
    start = _subject_start(words)
    preface, subject = words[:start], words[start:]
    if preface and not (preface[-1].is_punctuation or preface[-1].has("joiner", "contrast", "reason")):
        if len(words) == len(before):
            return _in_plain_words(reading, words)
        preface, subject = words, []
    if references_in(subject) or has(subject, "self"):
        named = named_subject(reading, references_in(subject)) if references_in(subject) else Subject([here])
        is_limited = has(preface, *_LIMITING_TAGS) or opens_with_limit(preface)
        return named._replace(doubt=_UNCLEAR) if is_limited else named
    if has(preface, "self") and not references_in(preface) and not has(preface, *_LIMITING_TAGS):
        return Subject([here])
    is_description = (
        has(preface[:1], "pronoun") and has(preface[1:2], "auxiliary") and not has(preface, *_LIMITING_TAGS)
    )
    if references_in(preface) or not (is_description or is_general(reading, passage, preface)):
        return _in_plain_words(reading, words)
    return _implied_subject(reading, passage, earlier)


def named_subject(reading: ContractReading, references: Iterable[Reference]) -> Subject:
    sources = [path for path in map(reading.resolve, references) if path]
    is_inside = all(paths.holds(reading.directory, path) for path in sources)
    return Subject(sources, "" if is_inside else "it binds code outside this contract's directory")


def _subject_start(words: Tokens) -> int:
    """Return where a subject made of references and words such as "code in this package" starts."""
    start = len(words)
    while start:
        token = words[start - 1]
        joins_references = token.has("joiner") and references_in(words[max(0, start - 3) : start])
        if not (token.reference or token.has(*_SUBJECT_TAGS) or (joins_references and references_in(words[start:]))):
            break
        start -= 1
    # In "`a` imports `b`, and `c` must not", the first reference that was passed is the object of an earlier verb.
    if token_at(words, start - 1).has(*VERB_TAGS):
        commas = (
            index
            for index in range(start, len(words) - 1)
            if words[index].text == "," and words[index + 1].has("joiner")
        )
        return next((index + 2 for index in commas), start)
    return start


def _in_plain_words(reading: ContractReading, words: Tokens) -> Subject:
    here = reading.directory
    names = [token for token in split_at(words, ":", ";", "—")[-1] if not token.has("unit", "parts", "filler")]
    if len(names) == 1 and names[0].is_word and (path := reading.resolve_word(names[0].text)):
        return Subject([path], "" if path == here else "the subject is a plain word, which may not mean the directory")
    if len(words) > _LONGEST_SUBJECT:
        return Subject([])
    return Subject([next(filter(None, map(reading.resolve, references_in(words))), here)], _UNCLEAR)


def _implied_subject(reading: ContractReading, passage: Passage, earlier: Passage | None) -> Subject:
    """With no subject, a ban is about the contract's directory, unless what comes before is about a part of it."""
    here = reading.directory
    for label in filter(None, (earlier, *passage.above())):
        named = [*map(reading.resolve, label.sentences[0].references[:1]), reading.resolve_word(label.title)]
        if part := next((path for path in named if path and path != here and paths.holds(here, path)), None):
            return Subject([part], f"it follows words about {part}, and may bind only that")
        if label is not earlier and not is_list_head(label) and label_may_narrow(reading, label):
            whole = "the repository" if here == paths.ROOT else "the directory"
            return Subject([here], f"it has no subject, and its section may be about one part of {whole}")
    if reading.placement.scope.is_on_request:
        return Subject([here], "it has no subject, and its file loads only for some tasks")
    return Subject([here])
