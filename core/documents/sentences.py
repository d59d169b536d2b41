"""Inline Markdown as sentences, in which references are set apart from the words around them."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from .references import SLOT, Reference, find_references
from .tokens import Token, has, read_tokens
from .tongues import ENGLISH, DocumentTongue

_ABBREVIATIONS = (r"e\.g", r"i\.e", "etc", r"\d", r"\b[pz]", r"\bz\.b", r"\bz\. b", r"\be[jx]", "bspw")
_END = re.compile(" (?<=[.!?] )" + "".join(rf"(?<!{short}\. )" for short in _ABBREVIATIONS))
_FULL_STOP = "".join(f"(?<!{short})" for short in _ABBREVIATIONS) + r"\."
_WRITTEN_END = re.compile(rf"""(?=[.!?。])(?:(?:[!?]|{_FULL_STOP})[*_"”]*\s+|。[*_"”]*+\s*+(?!\Z))""", re.IGNORECASE)
_SIGNS = str.maketrans(
    {"’": "'", "–": "—", "：": ":", "。": " . ", "，": ", ", "、": ", ", "；": "; ", "（": " (", "）": ") "}
    | dict.fromkeys("❌🚫⛔✗✘", " never ")
    | dict.fromkeys("⟶⇒➜➔►▶", "→")
)
_SIGN = re.compile(f"[{''.join(map(chr, _SIGNS))}]")
_DECORATION = re.compile(r"[^\w\s§.,:;!?'()&+/=<>|—→←-]|_")
_SPACE_BEFORE_MARK = re.compile(" (?=[,:;])")
_BOLD_LABEL = re.compile(r"(\*\*|__)([A-Za-z -]{1,30})\.(?=\1\s+\S)")
_ONLY_ENGLISH = DocumentTongue()
_NUMBERING = re.compile(r"^(?:[\d.)(:—→>-]+ ?|x (?=§))+")


@dataclass(frozen=True)
class Sentence:
    words: str
    """The text in lower case, single-spaced, without emphasis or emoji, and with a `SLOT` for each reference."""
    references: tuple[Reference, ...]
    tongue: str = ENGLISH

    @cached_property
    def tokens(self) -> tuple[Token, ...]:
        return read_tokens(self.words, self.references, self.tongue)


def sentence_starts(text: str) -> list[int]:
    """Return where each sentence starts in a text as it is written, with its markup."""
    text = _with_label_opened(text)
    spans = [(found.start, found.end) for found in find_references(text, 1, {})]
    ends = (end for end in _WRITTEN_END.finditer(text.rstrip()) if not any(a <= end.start() < b for a, b in spans))
    return [0, *(end.end() for end in ends)]


def read_sentences(
    text: str, line: int, definitions: Mapping[str, str], tongue: DocumentTongue = _ONLY_ENGLISH
) -> tuple[Sentence, ...]:
    """Split a passage's text into one sentence or more. Numbering and a ticked box are left off the first."""
    return sentences_around(text, find_references(text, line, definitions), tongue)


def sentences_around(text: str, found: Iterable[Reference], tongue: DocumentTongue) -> tuple[Sentence, ...]:
    """Split a text into sentences, given what `find_references` found in it."""
    text = _with_label_opened(text)
    pieces: list[str] = []
    references: list[Reference] = []
    position = 0
    for reference in found:
        pieces += [text[position : reference.start].replace(SLOT, " "), SLOT if reference.written else " "]
        references += [reference] if reference.written else []
        position = reference.end
    pieces.append(text[position:].replace(SLOT, " "))
    composed = unicodedata.normalize("NFC", "".join(pieces)).lower()
    plain = " ".join(_DECORATION.sub(" ", _SIGN.sub(lambda sign: sign[0].translate(_SIGNS), composed)).split())
    own_tongue = tongue.of(plain)
    sentences: list[Sentence] = []
    used = 0
    for words in _END.split(_NUMBERING.sub("", _SPACE_BEFORE_MARK.sub("", plain))):
        slots = words.count(SLOT)
        sentences.append(Sentence(words.rstrip(".! "), tuple(references[used : used + slots]), own_tongue))
        used += slots
    return tuple(sentences)


def _with_label_opened(text: str) -> str:
    """Put a colon in place of the full stop of a label that names a list, as `**Dependencies.**` does."""
    label = _BOLD_LABEL.match(text)
    tokens = read_tokens(label[2].lower()) if label else ()
    if label and has(tokens, "list-title", "inbound", "owner") and all(token.tags for token in tokens):
        return text if has(tokens, "negation", "cycle", "rules") else f"{text[: label.end() - 1]}:{text[label.end() :]}"
    return text
