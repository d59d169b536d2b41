"""The pieces of inline Markdown that may name something: code spans, links, includes, and words shaped like paths."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

SLOT = "§"
"""The mark that stands for a reference in a sentence's words."""
# Every repeat is bounded, so that no text can make the scan quadratic.
CODE_SPAN = r"(?<!`)(?P<ticks>`{1,8})(?!`)(?P<code>[\s\S]{1,400}?)(?<!`)(?P=ticks)(?!`)"
_LABEL = r"(?:[^\[\]]|\[[^\[\]]{0,80}\]){0,200}+"
_PART = r"(?:[\w@~$*+{}<>.\\/-]|[\[(][\w.\[\]-]{1,40}[\])](?=/|\.\w))"
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""The scripts in which a word may touch a path."""
_TOUCHING_WORDS = rf"""(?x)(?P<extension>\.[a-z\d]{{1,8}}+)[{_UNSPACED}]++(?!/)
    | (?<![\w/.-])(?:[A-Za-z\d]{{0,20}}+[{_UNSPACED}]++){{1,20}}+
      (?=(?:\.{{1,2}}/)?\.?[A-Za-z_][A-Za-z\d_-]{{2,80}}+[/.])
    """
"""A pattern that is slow to compile, and that few texts need."""
_PIECES = re.compile(
    rf"""(?P<plain>(?:(?:\*\*)?[A-Za-z\d]++(?:-[A-Za-z]++)*+[.,:;]?(?:\*\*:?)?(?:\s++|\Z))++)
    | {CODE_SPAN}
    | (?P<skip>\w{{2,12}}://\S+ | \[[A-Z][A-Z-]{{2,30}}:{_LABEL}\](?!\() | </?(?:br|b|i|em|strong|kbd|code)\ ?/?>)
    | !?(?<!\\)\[(?P<label>{_LABEL})\]
      (?: \(\s{{0,9}}(?:<(?P<angled>[^<>\n]{{1,400}})>|(?P<href>(?:[^\s()]|\([^\s()]{{0,80}}\)){{0,400}}+))
          (?:\s+"[^"\n]{{0,200}}")?\s{{0,9}}\)
        | \[(?P<key>[^\[\]]{{0,200}})\] )
    | (?P<bare>{_PART}+)""",
    re.VERBOSE,
)
_NAME = re.compile(r"[/\\][\w.*\[(]|[\w)\]][/\\]$|\w\w\.[a-z*]|[a-z]_[a-z]|^@\w|^\.[\w-]+(?:rc|ignore)$", re.IGNORECASE)
_PROSE = re.compile(r"and/or|i/o|n/a|w/o?|ci/cd|\d+/\d+", re.IGNORECASE)
_INCLUDE = re.compile(r"@[^@]+\.(?:mdx?|txt|json|ya?ml|toml)", re.IGNORECASE)
_WIKILINK = re.compile(rf"{CODE_SPAN}|!?\[\[(?P<inner>[^\[\]\n]{{1,400}})\]\](?!\()")

ReferenceForm = Literal["code", "link", "wiki", "include", "bare", "word", "tree", "argument"]
"""How a name is set apart. A `bare` one looks like a path, and a `word` is a name only because of where it stands.
A `tree` one is a line of a drawn tree, and an `argument` is a word of a command."""


class Reference(NamedTuple):
    """Something that may name a path."""

    written: str
    """The name without its markup: a link's address, or a wikilink without its alias."""
    form: ReferenceForm
    line: int = 1
    start: int = 0
    """Where its markup starts in the text that was searched."""
    end: int = 0


def find_references(text: str, line: int, definitions: Mapping[str, str]) -> Iterator[Reference]:
    """Yield the references in a text that starts on `line`. One with nothing written is markup to drop.

    `definitions` are the document's reference links, by upper-case label.
    """
    position = 0
    for piece in _pieces(text):
        if piece.lastgroup == "plain" or piece[0].isalpha():
            continue
        start, end = piece.span()
        if piece["bare"] is not None:
            bare = _without_emphasis(piece["bare"])
            if not _NAME.search(bare) or _PROSE.fullmatch(bare):
                continue
            start += piece["bare"].index(bare)
            end = start + len(bare)
            written, form = (bare[1:], "include") if _INCLUDE.fullmatch(bare) else (bare, "bare")
        elif piece["code"]:
            written, form = piece["code"].strip(), "code"
        elif piece["label"] is not None:
            key = " ".join((piece["key"] or piece["label"]).upper().split())
            written, form = piece["angled"] or piece["href"] or definitions.get(key, ""), "link"
        else:
            written, form = "", "bare"
        line += text.count("\n", position, start)
        position = start
        yield Reference(written, form, line, start, end)


def _pieces(text: str) -> Iterator[re.Match[str]]:
    """Yield the matches of `_PIECES`, with the words that touch a bare path cut from it.

    A path may hold such letters too, so it is cut only before its first step and after its extension.
    """
    for piece in _PIECES.finditer(text):
        if not piece["bare"] or piece[0].isascii():
            yield piece
            continue
        start = piece.start()
        for words in re.compile(_TOUCHING_WORDS).finditer(text, *piece.span()):
            yield from _PIECES.finditer(text, start, words.start() + len(words["extension"] or ""))
            start = words.end()
        yield from _PIECES.finditer(text, start, piece.end())


def find_links(text: str, line: int, definitions: Mapping[str, str]) -> list[Reference]:
    """Return the references in a note's text, in order. Unlike a contract, a note may use wikilinks."""
    wikilinks: list[Reference] = []
    position, row = 0, line

    def take(match: re.Match[str]) -> str:
        nonlocal position, row
        if match["inner"] is None:
            return match[0]
        row, position = row + text.count("\n", position, match.start()), match.start()
        wikilinks.append(Reference(match["inner"].partition("|")[0].rstrip("\\").strip(), "wiki", row, *match.span()))
        return " " * len(match[0])

    others = [found for found in find_references(_WIKILINK.sub(take, text), line, definitions) if found.written]
    return sorted([*wikilinks, *others], key=lambda reference: reference.start)


def _without_emphasis(word: str) -> str:
    word = word.rstrip(".")
    if word.startswith("*") or not word.endswith(("/*", "/**", ".*")):
        word = word.strip("*").rstrip(".")
    return word.strip("_") if word.startswith("_") and word.endswith("_") else word
