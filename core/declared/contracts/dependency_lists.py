"""Which passages are in a dependency list, and which of those name something that is no dependency."""

from functools import lru_cache
from typing import NamedTuple

from ...documents.lexicon import Tag
from ...documents.passages import BOLD_LINE_LEVEL, Passage
from ...documents.tokens import Tokens, first_reference_index, has, is_made_of, references_in, skip, split_at, token_at
from .labels import is_about_other_path
from .reading import ContractReading
from .series import read_series

DENYING_TAGS: tuple[Tag, ...] = ("negation", "inbound", "other-time")
"""After a word with one of these, a path is ruled out, a dependent, or a thing of another time."""
DISTANCING_TAGS: tuple[Tag, ...] = (*DENYING_TAGS, "third-party", "aside", "example", "creation")
"""After a word with one of these, a path is not promised as a dependency."""

_MODIFIER_TAGS: tuple[Tag, ...] = ("internal", "permission", "only", "self", "pronoun", "filler", "break")
_MORE_ENTRIES_TAGS: tuple[Tag, ...] = (
    *("depending", "using", "internal", "permission", "only", "typing", "absent", "auxiliary", "other", "no-import"),
    *("qualifier", "condition", "lists-names"),
)
"""A label with one of these, such as "Optional" or "Tests only", goes on with the list over it."""
_LONGEST_LABEL = 3


class ListPlace(NamedTuple):
    head: Passage
    """The heading or label of the list."""
    labels: list[Passage]
    """The headings, labels and items between the head and the passage."""


class SubjectRow(NamedTuple):
    """A row of a table such as `Package | Depends on`."""

    subject: str | None
    dependencies: Tokens


@lru_cache(32)
def is_list_head(passage: Passage) -> bool:
    """Tell whether a heading or label opens a dependency list, as "Internal dependencies" and "May import:" do."""
    if passage.kind in ("row", "header") or not _is_list_title(passage.title_tokens):
        return False
    return not has(split_at(passage.tokens, ":")[0], *DISTANCING_TAGS)


def _is_list_title(title: Tokens) -> bool:
    verb = skip(title, 0, *_MODIFIER_TAGS, "unit")
    if not token_at(title, verb).has("depending") or not is_made_of(title[verb:], "depending", *_MODIFIER_TAGS):
        return False
    return has(title, "list-title", "permission") and not has(title, "passive", "inbound")


def place_in_list(reading: ContractReading, passage: Passage) -> ListPlace | None:
    chain = [passage, *passage.above()]
    for index, step in enumerate(chain):
        if is_list_head(step):
            # Under a heading or item about another path, the list is that path's.
            if any(is_about_other_path(reading, above) for above in chain[index + 1 :]):
                return None
            if index and _ends_list(reading, step, chain[index - 1]):
                return None
            between = chain[passage.kind != "heading" : index]
            return ListPlace(step, [label for label in between if label.kind != "header"])
    return None


def _ends_list(reading: ContractReading, head: Passage, label: Passage) -> bool:
    """Tell whether a label comes after a list's own entries, and opens something other than more of them."""
    is_label = label.level == BOLD_LINE_LEVEL or (label.kind == "paragraph" and _opens_with_label(label))
    if not is_label or not any(one.kind == "item" and one.line < label.line for one in reading.children[head]):
        return False
    return not has([token for token in label.title_tokens if not token.has("general")], *_MORE_ENTRIES_TAGS)


def _opens_with_label(paragraph: Passage) -> bool:
    title = paragraph.title_tokens
    is_set_off = token_at(paragraph.tokens, len(title)).text == ":" or paragraph.text.startswith(("**", "__"))
    return is_set_off and len(title) <= _LONGEST_LABEL and not references_in(title) and paragraph.title != "internal"


def is_turned_around(passage: Passage) -> bool:
    """Tell whether what follows an entry's path, or stands in its row, makes it a dependent or a thing of the past."""
    tokens = passage.tokens
    start = skip(tokens, read_series(tokens, first_reference_index(tokens)).end, "break")
    first = token_at(tokens, start)
    if {"inbound", "self"} <= first.tags or {"negation", "other-time"} <= first.tags:
        return True
    remark = split_at(tokens[start:], ",", ";", ")", "|")[0]
    return any(map(_says_turned, (remark, path_column_title(passage), *(cell.tokens for cell in passage.cells))))


def _says_turned(tokens: Tokens) -> bool:
    is_bare = is_made_of(tokens, "inbound", "other-time", "filler", "only", "list-title", "unit")
    return is_bare and has(tokens, "inbound", "other-time")


def path_column_title(passage: Passage) -> Tokens:
    """Return the title over a row's first reference."""
    return next((cell.title for cell in passage.cells if references_in(cell.tokens)), ())


def read_subject_row(reading: ContractReading, passage: Passage) -> SubjectRow | None:
    needs = next((cell.tokens for cell in passage.cells[1:] if _is_needs_title(cell.title)), None)
    if needs is None:
        return None
    first = passage.cells[0].tokens
    if references := references_in(first):
        return SubjectRow(reading.resolve(references[0]), needs)
    subject = reading.resolve_word(" ".join(token.text for token in first))
    return SubjectRow(subject, needs) if subject and not is_made_of(first, "internal") else None


def _is_needs_title(title: Tokens) -> bool:
    is_bare = is_made_of(title, "depending", "permission", "filler") and not has(title, "passive")
    return is_bare and has(title, "list-title", "permission") and has(title, "depending")
