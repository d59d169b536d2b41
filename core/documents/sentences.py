"""Inline Markdown as sentences whose paths and names are set apart, so that a prose rule is one short pattern."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

SLOT = "§"
"""Stands for a reference in a sentence's words."""

# Every repeat is bounded, so that no text can make the scan quadratic.
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,8})(?!`)(?P<code>[\s\S]{1,400}?)(?<!`)(?P=ticks)(?!`)"
_LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,200}+"
_PART = r"(?:[\w@~$*+{}<>.\\/-]|[\[(][\w.\[\]-]{1,40}[\])](?=/|\.\w))"
_PIECES = re.compile(
    rf"""{CODE_SPAN}
    | (?P<skip>\w{{2,12}}://\S+ | \[[A-Z][A-Z-]{{2,30}}:{_LABEL}\](?!\() | </?(?:br|b|i|em|strong|kbd|code)\ ?/?>)
    | !?\[(?P<label>{_LABEL})\]
      (?: \(\s{{0,9}}(?:<(?P<angled>[^<>\n]{{1,400}})>|(?P<href>(?:[^\s()]|\([^\s()]{{0,80}}\)){{0,400}}+))
          (?:\s+"[^"\n]{{0,200}}")?\s{{0,9}}\)
        | \[(?P<key>[^\[\]]{{0,200}})\] )
    | (?P<bare>{_PART}+)""",
    re.VERBOSE,
)
_NAME = re.compile(r"[/\\][\w.*\[(]|[\w)\]][/\\]$|\w\w\.[a-z*]|[a-z]_[a-z]|^@\w", re.IGNORECASE)
_PROSE = re.compile(r"and/or|i/o|n/a|w/o?|ci/cd|\d+/\d+", re.IGNORECASE)
_INCLUDE = re.compile(r"@[^@]+\.(?:mdx?|txt|json|ya?ml|toml)", re.IGNORECASE)
_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.)(?<!etc\.)(?<!\d\.) ")
_SIGNS = str.maketrans({"’": "'", "–": "—", "：": ":"} | dict.fromkeys("❌🚫⛔✗✘", " never "))
_DECORATION = re.compile(r"[^\w\s§.,:;!?'()&+/=<>|—→←-]|_")


class Reference(NamedTuple):
    """Something that may name a path."""

    written: str
    form: Literal["code", "link", "bare", "include"]
    line: int
    end: int
    """Where it stops in the text."""


class Sentence(NamedTuple):
    words: str
    """In lower case, single-spaced, without emphasis or emoji, and with a SLOT for each reference."""
    references: tuple[Reference, ...]

    def within(self, start: int, end: int) -> tuple[Reference, ...]:
        first = self.words.count(SLOT, 0, start)
        return self.references[first : first + self.words.count(SLOT, start, end)]


def read_sentences(text: str, line: int, links: Mapping[str, str]) -> tuple[Sentence, ...]:
    """`links` are the document's reference links, by upper-case label."""
    words: list[str] = []
    references: list[Reference] = []
    position = 0
    for start, reference in find_references(text, line, links):
        words += [text[position:start].replace(SLOT, " "), SLOT if reference.written else " "]
        references += [reference] if reference.written else []
        position = reference.end
    words.append(text[position:].replace(SLOT, " "))
    plain = "".join(words).lower().translate(_SIGNS)
    plain = re.sub(r" ([,:;])", r"\1", " ".join(_DECORATION.sub(" ", plain).split()))
    found: list[Sentence] = []
    used = 0
    for sentence in _END.split(plain):
        slots = sentence.count(SLOT)
        found.append(Sentence(sentence.rstrip(".! "), tuple(references[used : used + slots])))
        used += slots
    return tuple(found)


def find_references(text: str, line: int, links: Mapping[str, str]) -> Iterator[tuple[int, Reference]]:
    """With where each starts. One with nothing written is markup to drop."""
    position = 0
    for piece in _PIECES.finditer(text):
        start, end = piece.span()
        line += text.count("\n", position, start)
        position = start
        if piece["code"]:
            yield start, Reference(piece["code"].strip(), "code", line, end)
        elif piece["skip"]:
            yield start, Reference("", "bare", line, end)
        elif piece["label"] is not None:
            key = " ".join((piece["key"] or piece["label"]).upper().split())
            yield start, Reference(piece["angled"] or piece["href"] or links.get(key, ""), "link", line, end)
        else:
            bare = _without_emphasis(piece["bare"])
            if _NAME.search(bare) and not _PROSE.fullmatch(bare):
                start += piece["bare"].index(bare)
                include = _INCLUDE.fullmatch(bare) is not None
                yield start, Reference(bare[include:], "include" if include else "bare", line, start + len(bare))


def _without_emphasis(word: str) -> str:
    word = word.rstrip(".")
    if word.startswith("*") or not word.endswith(("/*", "/**", ".*")):
        word = word.strip("*").rstrip(".")
    return word.strip("_") if word.startswith("_") and word.endswith("_") else word
