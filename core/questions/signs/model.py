"""A sign, and the two things that each is read from: the contracts' lines, and the rows that a change touched."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from math import log
from typing import NamedTuple

from ...declared.contracts.contract import Contract
from ...text import lines
from ..briefs.change import ChangedFile
from ..briefs.terms import FUNCTION_WORDS, Rarity, terms_of

ENOUGH = 1.0
"""The strength, of all its signs together, from which a line is worth interrupting an agent."""
_WORD = re.compile(r"(?:v(?=\d++\.\d))?(\d++(?:\.\d++)++|\w++)")
_LONGEST_ROW = 1000
_USUAL_LINES, _CHANCE = 300, 0.3
_COMMON = 0.15
"""The rarity of a word that is too short or too common to be a term."""


class Sign(NamedTuple):
    line: int
    """The line's index among the `ContractLines`."""
    strength: float
    path: str
    number: int | None
    """Where in that file it shows now."""
    event: str
    """What the change did, such as "deleted a.py"."""
    word: str = ""
    """The word that the line and the change share, if one word makes the sign."""


class ContractLine(NamedTuple):
    contract: Contract
    number: int
    text: str
    is_fenced: bool
    words: frozenset[str]


class ContractLines:
    """The lines of some contracts, and which of them have each word."""

    def __init__(self, contracts: Iterable[Contract], rarity: Rarity) -> None:
        self.all: list[ContractLine] = []
        self.by_word: dict[str, list[int]] = defaultdict(list)
        self._rarity, self._spellings = rarity, dict[str, str]()
        self.rarity_of = cache(self._rarity_of)
        for contract in contracts:
            is_fenced = False
            self._spellings |= {word.lower(): word for word in _WORD.findall(contract.text)}
            for number, text in enumerate(lines(contract.text.removeprefix("\ufeff")), 1):
                is_fenced ^= text.lstrip().startswith(("```", "~~~"))
                if words := words_of(text):
                    for word in words:
                        self.by_word[word].append(len(self.all))
                    self.all.append(ContractLine(contract, number, text, is_fenced, words))
        self.share = 1 / (1 + _CHANCE * log(max(1, len(self.all) / _USUAL_LINES)))
        """What shared words count for. The more lines there are, the more often one has them by chance."""

    def _rarity_of(self, word: str) -> float:
        """Return the rarity of a word's rarest term. Its capitals tell where the parts of a name begin."""
        return max(map(self._rarity.of, terms_of([self._spellings.get(word, word)])), default=_COMMON)


class ChangedRows(NamedTuple):
    """The rows that a file lost and gained, without their indentation. A row that only moves is neither."""

    file: ChangedFile
    is_aside: bool
    """Whether it is a test, an example or a part of the manual."""
    after: Sequence[str]
    removed: Mapping[str, int]
    added: Mapping[str, int]

    def number_of(self, row: str) -> int:
        return self.after.index(row) + 1


def changed_rows(files: Iterable[tuple[ChangedFile, bool]]) -> list[ChangedRows]:
    """Compare the rows of some files, each with whether it is aside. Rows that go to another file are not removed."""
    changes: list[ChangedRows] = []
    balance = Counter[str]()
    for file, is_aside in files:
        before, after = ([row.strip()[:_LONGEST_ROW] for row in lines(text)] for text in (file.before, file.after))
        own = Counter(before)
        own.subtract(Counter(after))
        changes.append(change := ChangedRows(file, is_aside, after, +own, -own))
        balance.update(change.removed)
        balance.subtract(change.added)
    return [
        change._replace(
            removed={row: min(times, balance[row]) for row, times in change.removed.items() if balance[row] > 0},
            added={row: min(times, -balance[row]) for row, times in change.added.items() if balance[row] < 0},
        )
        for change in changes
    ]


def spelled_words(text: str) -> list[str]:
    """Return the words of a text in order. A version, such as 1.2.3, is one word."""
    return _WORD.findall(text)


def words_of(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.lower())) - FUNCTION_WORDS
