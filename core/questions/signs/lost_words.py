"""A line has a rare word that the change removes more often than it adds, or that the product's code no longer has."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice
from math import log

from ...code.searched_file import SearchedFile
from ...code.words import Search, is_distinctive, is_searched
from ...snapshot import Snapshot
from ..briefs.stakes import spread_over
from .model import ENOUGH, ChangedRows, ContractLine, ContractLines, Sign, spelled_words

_DWINDLING, _GONE = 0.55, 0.9
_AS_PROSE = 0.6
"""What a plain word counts for where the line does not write it as code."""
_LEAST_RARITY, _WORTH_A_SEARCH = 0.25, 0.3
_MOST_COUNTED, _MOST_FILES_TRIED = 30, 12
_HYPHENATED = re.compile(r"\b\w++(?:-\w++)++")


class LostWords:
    """The words of the contracts that a whole change loses."""

    def __init__(self, lines: ContractLines, changes: Sequence[ChangedRows]) -> None:
        self._lines = lines
        self._in_product = [change.file for change in changes if _is_in_product(change)]
        removed, added = Counter[str](), Counter[str]()
        self._removers: dict[str, dict[str, str]] = defaultdict(dict)
        """For each word, the files that remove it, each with its own spelling. The product's code comes first."""
        for change in sorted(changes, key=_is_in_product, reverse=True):
            for row, times in change.removed.items():
                for word, spelled in _names_in(row).items():
                    removed[word] += times
                    self._removers[word].setdefault(change.file.path, spelled)
            for row, times in change.added.items():
                added.update(dict.fromkeys(_names_in(row), times))
        self._weights = {word: weights for word in removed - added if (weights := self._weights_of(word))}
        self._counts = {word: (removed[word], added[word]) for word in self._weights}

    def dwindling(self) -> Iterator[Sign]:
        """Yield a sign for each word, which grows with the rows that lose it. Comments and tests count too."""
        for word, (removed, added) in self._counts.items():
            strength = _DWINDLING * log(1 + min(removed - added, _MOST_COUNTED)) * (1 - added / removed)
            yield from self._signs(word, strength, next(iter(self._removers[word])))

    def gone(self, snapshot: Snapshot) -> Iterator[Sign]:
        """Yield a sign for each word that the product's code had outside comments, and has nowhere now.

        A name of several words, which the line writes as code, is enough by itself.
        """
        earlier = {file.path: SearchedFile(file.path, file.before.encode(), snapshot.code) for file in self._in_product}
        sought: dict[Search, tuple[str, str]] = {}
        for word, weights in self._weights.items():
            if max(weights.values()) < _WORTH_A_SEARCH:
                continue
            for path, spelled in islice(self._removers[word].items(), _MOST_FILES_TRIED):
                if path in earlier and earlier[path].has((spelled,), "word"):
                    sought[Search(((spelled,),), aside=False)] = word, path
                    break
        holders = snapshot.words.find(sought)
        for word, path in (sought[search] for search in sought if holders[search] is None):
            for sign in self._signs(word, _GONE * self._lines.share, path):
                is_certain = is_distinctive(sign.word) and _is_code(word, self._lines.all[sign.line])
                yield sign._replace(strength=ENOUGH) if is_certain else sign

    def _signs(self, word: str, strength: float, path: str) -> Iterator[Sign]:
        for index, weight in self._weights[word].items():
            yield Sign(index, strength * weight, path, None, f"changed {path}", self._removers[word][path])

    def _weights_of(self, word: str) -> dict[int, float]:
        """Return how much a word says of each line that has it."""
        lines, spelled = self._lines, next(iter(self._removers[word].values()))
        holders = min((lines.by_word.get(part, ()) for part in word.split("-")), key=len)
        if not holders or (rarity := lines.rarity_of(word)) < _LEAST_RARITY:
            return {}
        by_contract: dict[str, list[int]] = defaultdict(list)
        for index in holders:
            if "-" not in word or word in _names_in(lines.all[index].text):
                by_contract[lines.all[index].contract.path].append(index)
        is_a_name = is_distinctive(spelled) or any(map(str.isdigit, word))
        return {
            index: spread_over(indexes, rarity) * (1 if is_a_name or _is_code(word, lines.all[index]) else _AS_PROSE)
            for indexes in by_contract.values()
            for index in indexes
        }


def _is_in_product(change: ChangedRows) -> bool:
    return not change.is_aside and is_searched(change.file.path)


def _names_in(text: str) -> dict[str, str]:
    """Return the words of a text and its names with hyphens, in lower case, each with its spelling."""
    return {name.lower(): name for name in (*spelled_words(text), *(_HYPHENATED.findall(text) if "-" in text else ()))}


def _is_code(word: str, line: ContractLine) -> bool:
    return line.is_fenced or word in _names_in(" ".join(line.text.split("`")[1::2]))
