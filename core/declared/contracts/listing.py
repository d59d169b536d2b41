"""Which passages are in a dependency list, and which of those name something that is no dependency."""

import re
from typing import NamedTuple

from ...documents.passages import Passage
from ...documents.sentences import Sentence
from .document import LIST, SELF, Document
from .scope import is_about_other

INTERNAL = r"(?:internal|workspace|local|in-repo|first-party|monorepo|sibling)"
_TITLE = re.compile(
    rf"(?:(?:{INTERNAL}|direct|key|main|core|module|package|crate|project|allowed|runtime|upstream|outbound) ){{0,2}}"
    rf"(?:dependencies|dependency|deps)(?: (?:— |- )?{INTERNAL})?|(?:{SELF} )?depends? (?:on|upon)"
    r"|(?:may|can) (?:only )?(?:import(?: from)?|depend on)|allowed imports|imports from"
)
_USES_US = rf"(?:depends? (?:on|upon)|imports?(?: from)?|uses?|calls?|consumes?) (?:{SELF}|us|this)\b"
_INBOUND = (
    r"(?:(?:used|called|imported|consumed|required|needed|loaded) by|depended(?: on)?(?: by)?|dependents?|consumers?"
    r"|callers?|importers?|downstream|inbound|incoming|afferent|reverse|(?:export|expose|provide)(?:s|e?d)? to)"
)
_PAST = r"(?:former(?:ly)?|previously|removed|planned|future)"
_FORBIDDEN = r"(?:forbidden|banned|prohibited|disallowed|not (?:allowed|permitted)|off.limits)"
_DENIED = (
    rf"\b(?:{_INBOUND}|{_PAST}|{_FORBIDDEN}|not|never|no|don't|doesn't|cannot|avoid"
    rf"|(?:that|which|who|what|these|following) (?:\w+ )?{_USES_US})\b|←"
)
DENIED = re.compile(_DENIED)
"""Words after which a path is a dependent, a thing of the past, or ruled out."""
ELSEWHERE = re.compile(
    rf"{_DENIED}|\b(?:external|third.party|3rd|pypi|npm|pip|crates\.io|see|run|install\w*|add\w*|updat\w+"
    r"|examples?|notes?|related|exports?|exported|provides?|exposes?|exposed)\b"
)
"""Those, and words after which a path promises nothing."""

_GAP = r"[ :—(|-]*"
_TURNED = re.compile(
    rf"{_GAP}(?:{_USES_US}|[→>] (?:{SELF}|this)\b|no longer"
    rf"|(?:is )?not (?:an? )?(?:\w+ )?dependency|not (?:used|imported)(?:$|[,;)]| here)"
    rf"|(?:an? )?(?:{_INBOUND}|{_PAST})(?: only| dependency)?(?:$|[,;)]| \|))"
)
_ASIDE_CELL = re.compile(rf"{_INBOUND}|{_PAST}|←|{_USES_US}")
_PERMISSION = re.compile(r"(?:allowed|permitted|ok|(?:may|can) (?:import|use|depend on))\??")
_NEEDS_COLUMN = re.compile(r"(?:may |can )?(?:depends? (?:on|upon)|import)|dependencies|deps")

_NEVER = r"(?:(?:must|should|may|do|can) ?not|don't|never)"
_MARK = (
    rf"(?:never )?(?P<mark>{_FORBIDDEN}|avoid|discouraged"
    rf"|{_NEVER} (?:be (?:imported|used)|import|use|depend on)|never)"
)
_BAN_LABEL = re.compile(rf"{_MARK}(?: (?:imports?|dependenc(?:y|ies)|deps|modules|packages))?")
_MARK_FIRST = re.compile(rf"{_BAN_LABEL.pattern}:? (?:\| )?(?P<list>{LIST})(?P<tail>.*)")
_MARK_LAST = re.compile(
    rf"(?P<list>{LIST}){_GAP}(?:is |are )?(?!avoid|discouraged){_MARK}(?: it| this)?"
    r"(?P<tail>$|[,;:)].*| (?:[—(|-]|except|unless).*)"
)
_OPENING = re.compile(rf"(?P<list>{LIST})(?P<tail>.*)")
_LONGEST = 1000


class Place(NamedTuple):
    head: Passage
    """The heading or label of the list."""
    labels: list[Passage]
    """The headings, labels and items between that and the passage."""


class Prohibition(NamedTuple):
    sentence: Sentence
    """The entry, restated as "must not import …"."""
    doubt: str


def is_head(passage: Passage) -> bool:
    return (
        passage.kind not in ("row", "header")
        and _TITLE.fullmatch(passage.title) is not None
        and not ELSEWHERE.search(passage.words.partition(":")[0])
    )


def place_of(document: Document, passage: Passage) -> Place | None:
    chain = [passage, *passage.above()]
    for index, step in enumerate(chain):
        if is_head(step):
            # Under a heading or item about another path, the list is that path's.
            if any(is_about_other(document, above) for above in chain[index + 1 :]):
                return None
            between = chain[passage.kind != "heading" : index]
            return Place(step, [label for label in between if label.kind != "header"])
    return None


def prohibition(document: Document, passage: Passage) -> Prohibition | None:
    """An entry of a dependency list that its own words, its label or its column rule out."""
    first = passage.sentences[0]
    place = place_of(document, passage) if first.references else None
    if place is None or any("§" in label.words for label in place.labels):
        return None
    words = first.words[:_LONGEST]
    # In a row, a cross after the path answers its column's question.
    last = None if passage.kind == "row" else _MARK_LAST.fullmatch(words)
    if match := _MARK_FIRST.fullmatch(words) or last:
        mark, tail = match["mark"], match["tail"]
    elif match := _OPENING.fullmatch(words) or (_OPENING.search(words) if passage.kind == "row" else None):
        labels = (_BAN_LABEL.fullmatch(label.title) for label in place.labels)
        mark, tail = next((label["mark"] for label in labels if label), _row_mark(passage)), match["tail"]
    else:
        return None
    if not mark:
        return None
    sentence = Sentence(f"must not import {match['list']}{tail}", first.within(match.start("list"), len(words)))
    return Prohibition(sentence, "it advises, and may not forbid" if mark in ("avoid", "discouraged") else "")


def is_turned(passage: Passage) -> bool:
    """Whether what follows an entry's path, or stands in its row, says that it is no dependency."""
    match = _OPENING.search(passage.words[:_LONGEST])
    if match and _TURNED.match(match["tail"]):
        return True
    cells = (cell.words for _, cell in _columns(passage))
    return any(map(_ASIDE_CELL.fullmatch, (_path_column(passage), *cells)))


def subject_row(document: Document, passage: Passage) -> tuple[str | None, Sentence] | None:
    """For a row of a table such as `Package | Depends on`: whose dependencies it gives, and those."""
    cells = _columns(passage)
    needs = next((cell for title, cell in cells[1:] if _NEEDS_COLUMN.fullmatch(title)), None)
    if needs is None:
        return None
    first = cells[0][1]
    if first.references:
        return document.resolve(first.references[0]), needs
    subject = document.resolve_word(first.words)
    return (subject, needs) if subject and not re.fullmatch(INTERNAL, first.words) else None


def _row_mark(passage: Passage) -> str:
    for title, cell in _columns(passage):
        if _PERMISSION.fullmatch(title) and re.fullmatch(r"(?:never )?(?:no|never|false)", cell.words):
            return "never"
        # A bare cross may stand under any question, such as "Required".
        if cell.words != "never" and (label := _BAN_LABEL.fullmatch(cell.words)):
            return label["mark"]
    label = _BAN_LABEL.fullmatch(_path_column(passage))
    return label["mark"] if label else ""


def _path_column(passage: Passage) -> str:
    """The title over a row's first path."""
    return next((title for title, cell in _columns(passage) if cell.references), "")


def _columns(passage: Passage) -> list[tuple[str, Sentence]]:
    """A row's cells, each with its column's title."""
    if passage.kind != "row" or passage.parent is None:
        return []
    return [(title.words, cell) for title, cell in zip(passage.parent.cells, passage.cells, strict=False)]
