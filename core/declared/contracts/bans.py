"""What a contract forbids importing.

A ban is enforced only when its subject and target are known, and what is left of the sentence is at most a reason, an
alternative or a description of the target. Any doubt leaves it unconfirmed.
"""

from collections.abc import Iterable, Iterator
from itertools import product, zip_longest
from typing import NamedTuple

from ...documents.passages import Passage
from ...documents.tokens import COLON, Tokens, first_reference_index, has, read_tokens, references_in, skip, token_at
from ...provenance import Provenance, stable_id
from ...repository import paths
from ...repository.globs import Glob
from ..model import RULE, Ban, UnconfirmedBan
from .contract import Placement, Scope
from .dependency_lists import path_column_title, place_in_list
from .labels import has_only_general_words, is_about_other_time
from .negation import VERB_TAGS, is_verdict, row_verdict
from .prohibitions import Prohibition, find_prohibitions
from .qualifiers import NARROWED, find_afterthought, find_qualifier
from .reading import ContractReading
from .series import read_series
from .subjects import Subject, named_subject, read_subject

_DEPENDING = read_tokens("dependencies")
_LONGEST_LEAD_IN = 40
"""The most tokens in a label that an entry may complete."""
_MOST_ROUTES = 20


class _Sentence(NamedTuple):
    """A sentence that forbids, with the words that a label or a column hands down to it."""

    prohibition: Prohibition
    opener: Passage
    """Where its words start."""
    number: int = 0
    """Its place among the passage's sentences."""


class _Target(NamedTuple):
    path: str
    """For a glob, the directory that its matches lie under."""
    line: int
    doubt: str = ""
    glob: Glob | None = None


def read_bans(reading: ContractReading) -> tuple[tuple[Ban, ...], tuple[UnconfirmedBan, ...]]:
    bans: dict[tuple[str, str], Ban] = {}
    unconfirmed: dict[tuple[str, str], UnconfirmedBan] = {}
    for passage, following in zip_longest(reading.passages, reading.passages[1:]):
        for sentence in _forbidding_sentences(reading, passage):
            for source, target in _read_sentence(reading, passage, following, sentence):
                provenance = reading.provenance(target.line, passage.quote())
                if target.doubt:
                    unconfirmed.setdefault(
                        (source, target.path), UnconfirmedBan(source, target.path, provenance, target.doubt)
                    )
                    continue
                for ban in _bans(reading.placement, source, target, provenance):
                    bans.setdefault((ban.source, ban.target), ban)
    return tuple(bans.values()), tuple(ban for ends, ban in unconfirmed.items() if ends not in bans)


def _bans(placement: Placement, source: str, target: _Target, provenance: Provenance) -> Iterator[Ban]:
    """A ban on a contract's own directory binds all that the contract governs, and only that."""
    name, matches = target.glob or (target.path, None)
    for scope in placement.scopes if source == placement.scope.directory else [Scope(source)]:
        yield from (Ban(glob.pattern, name, provenance, glob.matches, matches, scope.directory) for glob in scope.globs)
        if not scope.globs:
            yield Ban(scope.directory, name, provenance, targets=matches)


def _forbidding_sentences(reading: ContractReading, passage: Passage) -> Iterator[_Sentence]:
    for number, sentence in enumerate(passage.sentences):
        found = [_Sentence(prohibition, passage, number) for prohibition in find_prohibitions(sentence.tokens)]
        yield from found or (_completed_from_above(reading, passage) if number == 0 else ())


def _completed_from_above(reading: ContractReading, passage: Passage) -> list[_Sentence]:
    for tokens, opener in _with_words_handed_down(reading, passage):
        if found := [_Sentence(prohibition, opener) for prohibition in find_prohibitions(tokens)]:
            return found
    return []


def _with_words_handed_down(reading: ContractReading, passage: Passage) -> Iterator[tuple[Tokens, Passage]]:
    """Yield the ways to read an entry as the end of a sentence that its column, its label or its list began."""
    label, tokens = passage.label, passage.tokens
    for cell in passage.cells[1:]:
        if has(cell.title, "negation") and has(cell.title, *VERB_TAGS):
            yield [*passage.cells[0].tokens, *cell.title, COLON, *cell.tokens], passage
            return
    if label and passage.kind in ("item", "row", "paragraph"):
        lead_in = label.sentences[-1].tokens
        if len(lead_in) <= _LONGEST_LEAD_IN and has(lead_in, "negation") and not any(find_prohibitions(lead_in)):
            yield [*lead_in, *([] if lead_in[-1] == COLON else [COLON]), *tokens], label
    start = first_reference_index(tokens)
    place = place_in_list(reading, passage) if start < len(tokens) else None
    if place and not any(label.sentences[0].references for label in place.labels):
        titles = (row_verdict(passage), path_column_title(passage), *(label.title_tokens for label in place.labels))
        verdict = next(filter(is_verdict, titles), ())
        yield [*_DEPENDING, *verdict, *(tokens[start:] if verdict and passage.kind == "row" else tokens)], passage


def _read_sentence(
    reading: ContractReading, passage: Passage, following: Passage | None, sentence: _Sentence
) -> Iterator[tuple[str, _Target]]:
    """Yield each source and target. The target holds the doubt, if there is one."""
    prohibition = sentence.prohibition
    # A dependency list is about imports, whichever verb it takes.
    if not prohibition.before and place_in_list(reading, passage):
        prohibition = prohibition._replace(predicate=[*prohibition.predicate, *_DEPENDING])
    targets = list(_targets(reading, passage, prohibition))
    if not targets:
        return
    subject, rest = _subject_and_rest(reading, passage, sentence)
    # A verb such as "use" is loose enough. With a second doubt of this kind, the sentence is no rule about imports.
    if not has(prohibition.predicate, "depending") and (subject.doubt or _is_fact(prohibition.predicate)):
        return
    afterthoughts = _afterthoughts(passage, following, sentence.number)
    is_other_time = any(is_about_other_time(label) for label in passage.above() if label.kind != "item")
    doubt = (
        ("its section is about the past or the future" if is_other_time else "")
        or _predicate_doubt(prohibition.predicate)
        or subject.doubt
        or find_qualifier(rest)
        or next((found for words in afterthoughts if (found := find_afterthought(words))), "")
        or (NARROWED if any(has(words, "qualifier") for words in prohibition.descriptions) else "")
    )
    alternatives = [words for words in (rest, *afterthoughts) if has(words, "alternative", "depending")]
    routes = [reading.resolve(found) for words in alternatives for found in references_in(words)[:_MOST_ROUTES]]
    for target, source in product(targets, subject.sources):
        if target.path not in (source, paths.ROOT):
            reach = _reach_doubt(source, target.path, routes, bool(references_in(prohibition.before)))
            is_rejected = stable_id(RULE, reading.placement.name_at(), target.path, source) in reading.rejected_ids
            rejection = "a person rejected it" if is_rejected and not _is_plain(reading, sentence, rest) else ""
            yield source, target._replace(doubt=doubt or target.doubt or reach or rejection)


def _is_plain(reading: ContractReading, sentence: _Sentence, rest: Tokens) -> bool:
    """Tell whether a ban needs no judgement of any word outside the lexicon, nor of where its remark starts.

    A release that read less may have offered any other ban as a suggestion, and a person's rejection of that still
    holds. No release has doubted a plain ban, so a rejection that matches one was about an earlier wording.
    """
    before, first = sentence.prohibition.before, token_at(rest, 0)
    has_subject = has(before, "self") or bool(references_in(before))
    headings = (label for label in sentence.opener.above() if label.kind == "heading" and not label.is_title)
    is_set_off = first.is_punctuation or (first.has("reason") and " " not in first.text)
    return (
        is_set_off
        and not has(before, "break")
        and has_only_general_words(reading, sentence.opener, before)
        and (has_subject or all(has_only_general_words(reading, label, label.title_tokens) for label in headings))
    )


def _targets(reading: ContractReading, passage: Passage, prohibition: Prohibition) -> Iterator[_Target]:
    names, is_import = reading.names, has(prohibition.predicate, "depending")
    for member in prohibition.members:
        reference, doubt = member.reference, find_qualifier([COLON, *member.remark])
        if path := reading.resolve(reference):
            if is_import or names.holds_code(path):
                yield _Target(path, reference.line, doubt)
        elif glob := names.glob(reading.directory, reference):
            above = next((step for step in paths.lineage(glob.pattern) if step in names.tree.directories), paths.ROOT)
            yield _Target(above, reference.line, doubt, glob)
    for words in (
        prohibition.descriptions if is_import and not (prohibition.members or _is_fact(prohibition.predicate)) else ()
    ):
        if path := reading.resolve_word(words[0].text):
            yield _Target(path, passage.line, "the target is a plain word, which may not mean the directory")


def _subject_and_rest(reading: ContractReading, passage: Passage, sentence: _Sentence) -> tuple[Subject, Tokens]:
    """The words after the targets may name the subject too, as "in this package" and "from `src/db`" do."""
    rest = sentence.prohibition.rest
    end = skip(rest, 0, "unit", "parts", "auxiliary")
    if token_at(rest, end - 1).has("preposition"):
        end -= 1
    start = skip(rest, end, "preposition", "filler", "unit", "parts")
    named = read_series(rest, start) if start > end else None
    if named and named.members:
        subject = named_subject(reading, (member.reference for member in named.members))
        return subject, rest[skip(rest, named.end, "unit", "parts", "auxiliary") :]
    has_earlier = sentence.number > 0 and not any(find_prohibitions(passage.tokens))
    subject = read_subject(reading, sentence.prohibition.before, sentence.opener, passage if has_earlier else None)
    if token_at(rest, start).has("self"):
        return subject, rest[skip(rest, start + 1, "auxiliary") :]
    return subject, rest[end:]


def _afterthoughts(passage: Passage, following: Passage | None, number: int) -> list[Tokens]:
    """Return the sentence after a ban, if it may qualify the ban and is no ban itself."""
    sentences = passage.sentences[number + 1 : number + 2]
    if following and not sentences and (following.parent is passage or has(following.tokens[:1], "exception")):
        sentences = following.sentences[:1]
    return [sentence.tokens for sentence in sentences if not any(find_prohibitions(sentence.tokens))]


def _predicate_doubt(predicate: Tokens) -> str:
    if has(predicate, "advice"):
        return "it advises, and may not forbid"
    if _is_fact(predicate):
        return "it is worded as a fact, and may not be a rule"
    return "" if has(predicate, "depending") else "it forbids a use, which may not mean every import"


def _is_fact(predicate: Tokens) -> bool:
    """Tell "does not import" from an order, and from a list's own denial such as "Imports from: not"."""
    return not has(predicate, "obligation", "permission", "advice") and not predicate[0].has("depending")


def _reach_doubt(source: str, target: str, routes: Iterable[str | None], is_subject_named: bool) -> str:
    if any(route and route != target and paths.holds(target, route) for route in routes):
        return "it points to a way in through the same directory"
    if paths.holds(source, target) and paths.extension(target) and not is_subject_named:
        return "the target is one of the directory's own files, which something must import"
    return ""
