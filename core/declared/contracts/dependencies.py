"""What a contract says that its directory depends on."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from ...documents.passages import Passage
from ...documents.references import Reference
from ...documents.tokens import Tokens, first_reference_index, has, references_in, skip, split_at, token_at
from ...repository import paths
from ..model import Dependency
from .dependency_lists import (
    DENYING_TAGS,
    DISTANCING_TAGS,
    ListPlace,
    is_list_head,
    is_turned_around,
    place_in_list,
    read_subject_row,
)
from .entry_resolver import EntryResolver, ListedDependency
from .labels import is_about_other_path
from .negation import PREDICATE_TAGS, VERB_TAGS
from .reading import ContractReading
from .series import Member, read_series

_LONGEST_LABEL = 3
"""How many words may stand before an entry's path if they do not end in a verb."""
_LONGEST_LEAD = 16
_MOST_PLAIN_NAMES = 50


class DependencyList(NamedTuple):
    dependencies: tuple[Dependency, ...]
    entries: list[ListedDependency]
    """Every place that states a dependency, with its target or its absence."""
    list_line: int | None
    """The line over the first complete list."""


def read_dependencies(reading: ContractReading) -> DependencyList:
    lists: dict[Passage, list[ListedDependency]] = {}
    complete: set[Passage] = set()
    outside_lists: list[ListedDependency] = []
    for passage in reading.passages:
        if (place := place_in_list(reading, passage)) and (tokens := _own_words(reading, passage, place)) is not None:
            entries: list[ListedDependency] = []
            if _promises(reading, passage, place):
                entries += (entry for entry in _entries(passage, tokens) if entry.reference not in reading.ruled_out)
                lists.setdefault(place.head, []).extend(entries)
                complete.update([place.head] if _says_none(tokens) else ())
            # An entry is about its first path, but a paragraph may name its dependencies in any words.
            if passage.kind == "paragraph" or not any(reading.resolve(entry.reference) for entry in entries):
                listed = {entry.reference for entry in entries}
                outside_lists += (
                    entry for entry in _named_in_passing(reading, passage, tokens) if entry.reference not in listed
                )
        outside_lists += _stated_in_sentences(reading, passage)
    resolver = EntryResolver(reading)
    complete.update(head for head, entries in lists.items() if resolver.take_list(entries))
    for entry in outside_lists:
        if reading.resolve(entry.reference) and entry.reference not in reading.ruled_out:
            resolver.take(entry)
    list_line = min((head.line for head in complete), default=None)
    return DependencyList(tuple(resolver.dependencies.values()), resolver.entries, list_line)


def _own_words(reading: ContractReading, passage: Passage, place: ListPlace) -> Tokens | None:
    """Return what a passage in a list says that this directory uses, or None if it is about something else."""
    for label in place.labels:
        if has(label.tokens, *DENYING_TAGS) or (label.kind != "paragraph" and label.sentences[0].references):
            return None
    if row := read_subject_row(reading, passage):
        return row.dependencies if row.subject and paths.holds(reading.directory, row.subject) else None
    if is_turned_around(passage):
        return None
    tokens, title = passage.tokens, passage.title_tokens
    if is_list_head(passage) or (len(title) <= 2 and has(title[:1], "internal") and not references_in(title)):
        return tokens[len(split_at(tokens, ":")[0]) + 1 :]
    return tokens


def _promises(reading: ContractReading, passage: Passage, place: ListPlace) -> bool:
    row = read_subject_row(reading, passage)
    is_distanced = any(has(label.tokens, *DISTANCING_TAGS) for label in place.labels)
    return not is_distanced and (row is None or row.subject == reading.directory)


def _says_none(tokens: Tokens) -> bool:
    """Tell whether words say that the list is empty, as "None." and "It has no internal dependencies" do."""
    start = skip(tokens, 0, "break", "self", "pronoun")
    end = start + 1
    if token_at(tokens, start).has("negation") and not token_at(tokens, start).has("nothing"):
        end += token_at(tokens, end).text == "other"
        modifiers = skip(tokens, end, "internal")
        end = modifiers + (modifiers > end and not token_at(tokens, modifiers).has("list-title")) + 1
        if not token_at(tokens, end - 1).has("list-title") or token_at(tokens, end - 1).has("relying"):
            return False
    elif not token_at(tokens, start).has("nothing"):
        return [reference.written.lower() for reference in references_in(tokens)] == ["n/a"]
    following = token_at(tokens, skip(tokens, end, "joiner"))
    return not following.has("exception", "contrast") and following.text != "other"


def _entries(passage: Passage, tokens: Tokens) -> Iterator[ListedDependency]:
    if passage.kind == "header":
        return
    is_entry = passage.kind != "paragraph" or tokens is not passage.tokens
    start = first_reference_index(tokens)
    lead = _lead(passage, tokens[:start])
    if start == len(tokens) or not _introduces_dependency(lead):
        yield from _plain_names(passage, tokens) if is_entry else ()
        return
    # A paragraph under the heading may only talk about dependencies.
    if has(lead, *DISTANCING_TAGS) or not (
        is_entry or not lead or has(lead, "depending", "relying", "only") or _has_uses(lead)
    ):
        return
    members, end = read_series(tokens, start)
    rest = tokens[end:]
    remark = rest[skip(rest, 0, "break") :]
    restriction = remark[: skip(remark, 0, *PREDICATE_TAGS)]
    if has(restriction, "negation") and has(restriction[:1], "obligation") and not has(restriction, "refusal"):
        return
    titles = [token for step in (passage, *passage.above()) if is_list_head(step) for token in step.title_tokens]
    is_indirect = has(split_at(lead, ":")[0][-1:], "preposition") and not has(lead[-2:], "filler", "depending")
    is_promised = not (has([*lead, *titles], "permission", "only") or has(rest[:1], "only") or is_indirect)
    yield from _listed(passage, members, is_promised)
    if not has(rest, *DISTANCING_TAGS) and not has(rest[:1], "break"):
        for index, token in enumerate(rest):
            if token.reference and has(rest[max(0, index - _LONGEST_LABEL - 1) : index], "joiner"):
                yield ListedDependency(passage, token.reference, _condition(passage, token.reference), False)


def _has_uses(lead: Tokens) -> bool:
    """Tell "uses", which states a fact, from "use", which gives advice."""
    return any(token.has("using") and not token.has("alternative", "passive") for token in lead)


def _lead(passage: Passage, before: Tokens) -> Tokens:
    """Return the words that lead up to an entry's first path. In a row, the earlier cells only describe it."""
    lead = before[:-1] if before and before[-1].text == "(" else before
    opens_cell = passage.kind == "row" and has(lead[-1:], "break") and lead[-1].text == "|"
    return () if opens_cell and not has(lead, *DISTANCING_TAGS) else lead


def _introduces_dependency(lead: Tokens) -> bool:
    if sum(len(token.text.split()) for token in lead if token.text not in (":", ",")) <= _LONGEST_LABEL:
        return True
    words = [token for token in lead if token.text not in (":", "the", "on", "upon")]
    return len(lead) <= _LONGEST_LEAD and (words[-1].has(*VERB_TAGS) or words[-1].text in ("from", "via"))


def _plain_names(passage: Passage, tokens: Tokens) -> Iterator[ListedDependency]:
    """Read an entry such as "db, log — why", whose names are plain words."""
    clause = split_at(tokens, ":", "—", "(", "|")[0]
    names = [name for name in split_at(clause, ",", "and") if name][:_MOST_PLAIN_NAMES]
    for number, name in enumerate(names if all(len(name) == 1 and name[0].is_word for name in names) else ()):
        if written := re.search(rf"(?<![\w-]){re.escape(name[0].text)}(?![\w-])", passage.text, re.IGNORECASE):
            reference = Reference(written[0], "bare", passage.line, *written.span())
            yield ListedDependency(passage, reference, "" if number else _condition(passage, reference))


def _named_in_passing(reading: ContractReading, passage: Passage, own: Tokens) -> Iterator[ListedDependency]:
    """Yield the outside paths that an entry names and does not deny, however it is worded."""
    later = passage.sentences[1:] if passage.kind == "paragraph" else ()
    for tokens in (own, *(sentence.tokens for sentence in later)):
        for reference in references_in(list(takewhile(lambda token: not token.has(*DENYING_TAGS), tokens))):
            path = reading.resolve(reference) if "/" in reference.written or reference.form == "code" else None
            if path and not paths.holds(reading.directory, path):
                yield ListedDependency(passage, reference, _condition(passage, reference), is_promised=False)


def _stated_in_sentences(reading: ContractReading, passage: Passage) -> Iterator[ListedDependency]:
    """Read the sentences, wherever they stand, that say "This package depends on" and name paths."""
    for index, sentence in enumerate(passage.sentences):
        tokens = sentence.tokens if sentence.references else ()
        subject = token_at(tokens, 0)
        has_subject = bool(subject.reference) or subject.has("self", "pronoun")
        verb = skip(tokens, has_subject, "only", "auxiliary") if has_subject else 0
        if not token_at(tokens, verb).has("relying"):
            continue
        if subject.reference:
            is_about_self = reading.resolve(subject.reference) == reading.directory
        else:
            is_about_self = subject.has("self") or _takes_own_subject(reading, passage, index)
        if is_about_self:
            start = skip(tokens, verb + 1, "only", "auxiliary", "filler")
            members, end = read_series(tokens, start)
            # "Only" makes it a ceiling, which allows each import and promises none.
            is_ceiling = "only" in tokens[verb].text.split() or has([*tokens[:start], token_at(tokens, end)], "only")
            yield from _listed(passage, members, not is_ceiling)


def _takes_own_subject(reading: ContractReading, passage: Passage, index: int) -> bool:
    """Tell whether "It depends on" or a bare "Depends on" is about the directory, and not about what came before."""
    return (
        reading.directory != paths.ROOT
        and passage.kind != "row"
        and (index == 0 or passage.kind == "paragraph")
        and not any(earlier.references for earlier in passage.sentences[max(0, index - 3) : index])
        and not any(label.kind == "item" or is_about_other_path(reading, label) for label in passage.above())
    )


def _listed(passage: Passage, members: Sequence[Member], is_promised: bool = True) -> Iterator[ListedDependency]:
    """Yield each member of a series with its condition.

    A member's own remark is its condition. The words after the last member are the condition of the others.
    """
    shared = _condition(passage, members[-1].reference) if members else ""
    for member in members:
        has_own = member.remark and member is not members[-1]
        own = (
            re.match(r"[*_\s]*\(([^()]*)\)", passage.text[member.reference.end : member.reference.end + 200])
            if has_own
            else None
        )
        yield ListedDependency(passage, member.reference, " ".join(own[1].split()) if own else shared, is_promised)


def _condition(passage: Passage, reference: Reference) -> str:
    after = " ".join(passage.text[reference.end : reference.end + 600].split()).lstrip("*_.,;:|—–-→> ").rstrip("| ")
    if not after and passage.kind == "row":
        return passage.text.partition(" | ")[0].strip() if " | " in passage.text[: reference.end] else ""
    return enclosed[1] if (enclosed := re.fullmatch(r"\(([^()]*)\)\.?", after)) else after
