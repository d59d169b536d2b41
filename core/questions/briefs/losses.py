"""What a whole change removes more often than it adds. Code that only moves loses nothing."""

import re
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from ...text import lines
from .change import ChangedFile
from .stakes import Bearing, spread_over
from .terms import Rarity, terms_of

_Phrase = tuple[str, ...]
_Part = TypeVar("_Part", bound=Hashable)
_WORD = re.compile(r"[^\W_]+")
_LONGEST_ROW = 1500
_COMMON = 0.15
"""The rarity of a word that is too short or too common to be a term."""


class Losses:
    """The terms and the phrases that some files have lost.

    A phrase is three words in a row, whatever stands between them. It finds a command or a path of which each word is
    common, such as `uv run pyright`.
    """

    def __init__(self, files: Iterable[ChangedFile]) -> None:
        self._balance = Counter[str]()
        self._removers: dict[str, ChangedFile] = {}
        for file in files:
            own = Counter([file.old_path, *lines(file.before)])
            own.subtract([file.new_path, *lines(file.after)])
            self._balance.update({row: times for row, times in own.items() if times})
            self._removers |= dict.fromkeys(+own, file)
        self.terms = self._lost(lambda row: terms_of([row])).keys()
        self._phrases = self._lost(_phrases_of)

    def bearings(self, rows: Sequence[str], rarity: Rarity) -> Iterator[tuple[ChangedFile, Bearing]]:
        """Yield, for each lost phrase that a contract has, a file that lost it and how rare it is on each line."""
        places: dict[_Phrase, list[int]] = {}
        for number, row in enumerate(rows, 1):
            for phrase in sorted(_phrases_of(row) & self._phrases.keys()):
                places.setdefault(phrase, []).append(number)
        for phrase, numbers in places.items():
            weight = sum(max(map(rarity.of, terms_of([word])), default=_COMMON) for word in phrase)
            yield self._phrases[phrase], dict.fromkeys(numbers, spread_over(numbers, weight))

    def _lost(self, parts_of: Callable[[str], Iterable[_Part]]) -> dict[_Part, ChangedFile]:
        counts, files = Counter[_Part](), dict[_Part, ChangedFile]()
        for row, times in self._balance.items():
            for part in parts_of(row[:_LONGEST_ROW]) if times else ():
                counts[part] += times
                if times > 0:
                    files.setdefault(part, self._removers[row])
        return {part: file for part, file in files.items() if counts[part] > 0}


def _phrases_of(row: str) -> set[_Phrase]:
    words = _WORD.findall(row.lower())
    return set(zip(words, words[1:], words[2:], strict=False))
