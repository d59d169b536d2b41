"""Finding some words in a text, however its lines are wrapped, and the same place after the text has changed."""

import re
from collections.abc import Sequence
from typing import NamedTuple

INERT_AT = "\N{FULLWIDTH COMMERCIAL AT}"
"""What a brief has in place of an `@` that starts a word, since an agent would attach the file that it names."""

_CONTEXT_LENGTHS = (40, 160, 640, 2560)


class Stretch(NamedTuple):
    """Where some words stand in a text whose lines end in LF."""

    start: int
    end: int
    line: int
    end_line: int

    def overlaps(self, other: "Stretch") -> bool:
        return self.start < other.end and other.start < self.end

    def distance_from(self, line: int) -> int:
        return max(0, self.line - line, line - self.end_line)


class Vicinity(NamedTuple):
    """What tells one place from the others that have the same words. It is empty if there were no others."""

    before: str = ""
    after: str = ""
    row: str = ""
    """The text of its own line."""


def find_words(text: str, words: str) -> list[Stretch]:
    """Return each place where some words stand, with any spacing between them.

    A place inside a longer word counts only if there is no other, since some scripts put no space between words.
    """
    spelled = (re.sub(f"[@{INERT_AT}]", f"[@{INERT_AT}]", re.escape(word)) for word in words.split())
    if not (pattern := r"\s+".join(spelled)):
        return []
    matches = list(re.finditer(pattern, text))
    whole = [match for match in matches if not any(_is_inside_word(text, edge) for edge in match.span())]
    stretches: list[Stretch] = []
    line, counted = 1, 0
    for match in whole or matches:
        line, counted = line + text.count("\n", counted, match.start()), match.start()
        stretches.append(Stretch(*match.span(), line, line + match[0].count("\n")))
    return stretches


def nearest(stretches: Sequence[Stretch], line: int) -> list[Stretch]:
    """Return the places that lie closest to a line."""
    least = min((stretch.distance_from(line) for stretch in stretches), default=0)
    return [stretch for stretch in stretches if stretch.distance_from(line) == least]


def vicinity_of(text: str, chosen: Stretch, stretches: Sequence[Stretch]) -> Vicinity:
    """Return the least text on each side of one place that none of the others has there."""
    others = [stretch for stretch in stretches if stretch != chosen]
    befores = (text[max(0, chosen.start - length) : chosen.start] for length in _CONTEXT_LENGTHS if others)
    afters = (text[chosen.end : chosen.end + length] for length in _CONTEXT_LENGTHS if others)
    return Vicinity(
        next((one for one in befores if not any(text.endswith(one, 0, other.start) for other in others)), ""),
        next((one for one in afters if not any(text.startswith(one, other.end) for other in others)), ""),
        _row_of(text, chosen) if others else "",
    )


def in_vicinity(text: str, stretches: Sequence[Stretch], vicinity: Vicinity, line: int) -> Sequence[Stretch]:
    """Return the places that have a vicinity's text on either side or else, where both are edited, its unmoved line."""
    before, after, row = vicinity
    beside = [
        stretch
        for stretch in stretches
        if (before and text.endswith(before, 0, stretch.start)) or (after and text.startswith(after, stretch.end))
    ]
    unmoved = [stretch for stretch in stretches if stretch.line == line and _row_of(text, stretch) == row]
    return (beside or unmoved) if any(vicinity) else stretches


def _row_of(text: str, stretch: Stretch) -> str:
    start = text.rfind("\n", 0, stretch.start) + 1
    return text[start : start + _CONTEXT_LENGTHS[-1]].partition("\n")[0]


def _is_inside_word(text: str, offset: int) -> bool:
    return offset > 0 and re.fullmatch(r"\w\w", text[offset - 1 : offset + 1]) is not None
