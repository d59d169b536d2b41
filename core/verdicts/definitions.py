"""Finding the line that best shows a name: its definition, where a line looks like one."""

import re
from collections.abc import Collection
from typing import NamedTuple

from ..code.model import Code
from ..provenance import Provenance
from .words import Search, WordIndex, word_starts

_KEYWORD = re.compile(
    rb"\b(?:def|class|function\*?|fn|func|fun|struct|enum|trait|interface|type|record|object|module|mod|define|"
    rb"macro_rules!|const|let|var|val|static)\s+(?:mut\s+|self\.|\([^()]*\)\s*)?$"
)
_MEMBER = re.compile(rb"[\s\"']*(?:(?!return|await|new|else|throw|yield)[\w<>\[\],?*&]+\s+)*")
_AFTER_MEMBER = re.compile(rb"[\"'?]?\s*(?::|=(?!=)|(?:<.*>)?\(.*(?:\{|\{\}|=>.*)\s*$)")
_MOST_LOOKS = 50


class Sighting(NamedTuple):
    """A line that has a name. A lower `rank` is more like a definition."""

    rank: int
    line: int
    text: bytes
    word: str


def best_sighting(code: bytes, search: Search) -> Sighting | None:
    """Return the line that is most like the definition of what a search is for. `code` has no comments."""
    best: tuple[int, int, bytes, str] | None = None
    for word in (words[-1] for words in search.choices):
        for _, start in zip(range(_MOST_LOOKS), word_starts(code, word), strict=False):
            begin, end = code.rfind(b"\n", 0, start) + 1, code.find(b"\n", start)
            end = len(code) if end < 0 else end
            before, after = code[max(begin, start - 200) : start], code[start + len(word.encode()) : end][:200]
            is_member = _MEMBER.fullmatch(before) and _AFTER_MEMBER.match(after)
            rank = 0 if _KEYWORD.search(before) else 1 if is_member else 2
            if best is None or rank < best[0]:
                best = rank, start, code[begin:end], word
    return best and Sighting(best[0], code.count(b"\n", 0, best[1]) + 1, best[2], best[3])


def find_definitions(words: WordIndex, code: Code, searches: Collection[Search]) -> dict[Search, Provenance]:
    """Return the best line for each search that some file satisfies. Source code comes before tests and data."""
    best: dict[Search, tuple[tuple[int, int], Provenance]] = {}
    for path, text, found in words.find_all(searches):
        standing = code.files[path].test if path in code.files else 1
        for search in found:
            if (search not in best or best[search][0] > (standing, 0)) and (seen := best_sighting(text, search)):
                detail = f"{'has' if seen.rank == 2 else 'defines'} {seen.word}"
                entry = (standing, seen.rank), Provenance("discovered", path, seen.line, detail)
                best[search] = min(best.get(search, entry), entry, key=lambda entry: entry[0])
    return {search: place for search, (_, place) in best.items()}
