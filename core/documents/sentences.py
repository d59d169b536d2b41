"""Inline Markdown as sentences, in which references are set apart from the words around them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from .references import SLOT, Reference, find_references
from .tokens import Token, read_tokens

_END = re.compile(r" (?<=[.!?] )(?<!e\.g\. )(?<!i\.e\. )(?<!etc\. )(?<!\d\. )")
_WRITTEN_END = re.compile(r"""(?:[!?]|(?<!e\.g)(?<!i\.e)(?<!etc)(?<!\d)\.)[*_"”]*\s+""", re.IGNORECASE)
_SIGNS = str.maketrans(
    {"’": "'", "–": "—", "：": ":"} | dict.fromkeys("❌🚫⛔✗✘", " never ") | dict.fromkeys("⟶⇒➜➔►▶", "→")
)
_DECORATION = re.compile(r"[^\w\s§.,:;!?'()&+/=<>|—→←-]|_")
_SPACE_BEFORE_MARK = re.compile(r" ([,:;])")
_NUMBERING = re.compile(r"^(?:[\d.)(:—→>-]+ ?|x (?=§))+")


@dataclass(frozen=True)
class Sentence:
    words: str
    """The text in lower case, single-spaced, without emphasis or emoji, and with a `SLOT` for each reference."""
    references: tuple[Reference, ...]

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return read_tokens(self.words, self.references)


def sentence_starts(text: str) -> list[int]:
    """Return where each sentence starts in a text as it is written, with its markup."""
    spans = [(found.start, found.end) for found in find_references(text, 1, {})]
    ends = (end for end in _WRITTEN_END.finditer(text.rstrip()) if not any(a <= end.start() < b for a, b in spans))
    return [0, *(end.end() for end in ends)]


def read_sentences(text: str, line: int, definitions: Mapping[str, str]) -> tuple[Sentence, ...]:
    """Split a passage's text into one sentence or more. Numbering and a ticked box are left off the first."""
    pieces: list[str] = []
    references: list[Reference] = []
    position = 0
    for reference in find_references(text, line, definitions):
        pieces += [text[position : reference.start].replace(SLOT, " "), SLOT if reference.written else " "]
        references += [reference] if reference.written else []
        position = reference.end
    pieces.append(text[position:].replace(SLOT, " "))
    plain = " ".join(_DECORATION.sub(" ", "".join(pieces).lower().translate(_SIGNS)).split())
    sentences: list[Sentence] = []
    used = 0
    for words in _END.split(_NUMBERING.sub("", _SPACE_BEFORE_MARK.sub(r"\1", plain))):
        slots = words.count(SLOT)
        sentences.append(Sentence(words.rstrip(".! "), tuple(references[used : used + slots])))
        used += slots
    return tuple(sentences)
