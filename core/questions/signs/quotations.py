"""A line says what a row said that the change edited or removed, such as a command, a value or a comment."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ...code.words import is_distinctive
from .model import ChangedRows, ContractLines, Sign, words_of

_QUOTED, _REVALUED = 1.1, 0.9
_REMOVED, _ASIDE = 0.6, 0.7
"""What a row counts for if nothing like it takes its place, and if it is in a test or an example."""
_MOST_RARITY, _NEGLIGIBLE = 3, 0.3
_MOST_HOLDERS = 25
"""A word that more lines have does not by itself bring them to be compared with a row."""
_MOST_ROWS = 300
_ASSIGNED = re.compile(r"""(?:\w++ ){0,4}["']?([\w-]++)["']?\s*+[:?]?[=:]""")


def quotations(lines: ContractLines, changes: Sequence[ChangedRows]) -> Iterator[Sign]:
    """Yield a sign for each line that has much of a row, which grows with the rarity of the words that they share."""
    for change in changes:
        # The rows of deleted files would be most of the work, and the words that go with them say as much.
        if not (change.removed and change.file.new_path):
            continue
        kept, added = set(change.after), {row: words_of(row) for row in islice(change.added, _MOST_ROWS)}
        for row in islice((row for row in change.removed if row not in kept), _MOST_ROWS):
            words = words_of(row)
            if not (alike := _lines_like(words, lines)):
                continue
            successor = _successor(words, added)
            now = added.get(successor, frozenset[str]())
            if now == words:
                continue
            share = _QUOTED * (1 if successor else _REMOVED) * (_ASIDE if change.is_aside else 1)
            path, number = change.file.path, change.number_of(successor) if successor else None
            for index, likeness in alike.items():
                said = lines.all[index].words
                is_up_to_date = now - words and now - words <= said and said.isdisjoint(words - now)
                if not is_up_to_date:
                    yield Sign(index, share * likeness, path, number, f"changed {path}")


def new_values(lines: ContractLines, changes: Sequence[ChangedRows]) -> Iterator[Sign]:
    """Yield a sign for each line that has a name of several words, which the product now assigns something else."""
    for change in changes:
        if change.is_aside:
            continue
        before = {match[1]: row for row in change.removed if (match := _ASSIGNED.match(row))}
        for row in change.added if before else ():
            match = _ASSIGNED.match(row)
            if match and is_distinctive(name := match[1]) and words_of(before.get(name, row)) != words_of(row):
                holders, path = lines.by_word.get(name.lower(), ()), change.file.path
                for index in holders:
                    strength = _REVALUED * lines.rarity_of(name.lower()) / len(holders) ** 0.25
                    yield Sign(index, strength, path, change.number_of(row), f"changed {path}")


def _lines_like(words: frozenset[str], lines: ContractLines) -> dict[int, float]:
    """Return how like a row each line is. A line may well say more than the row, so its own length matters less."""
    holders = (lines.by_word.get(word, ()) for word in words)
    alike: dict[int, float] = {}
    for index in {index for indexes in holders if len(indexes) < _MOST_HOLDERS for index in indexes}:
        said = lines.all[index].words
        if len(shared := words & said) > 1:
            rarity = min(sum(map(lines.rarity_of, sorted(shared))), _MOST_RARITY)
            alike[index] = rarity * (len(shared) / len(words)) ** 0.5 * (len(shared) / len(said)) ** 0.25
    return {index: likeness for index, likeness in alike.items() if likeness * _QUOTED >= _NEGLIGIBLE}


def _successor(words: frozenset[str], added: dict[str, frozenset[str]]) -> str:
    """Return the added row that took a removed one's place. It keeps half of its words, or all but two."""
    nearest = max(added, key=lambda row: len(added[row] & words) / len(added[row] | words), default="")
    kept = len(added[nearest] & words) if nearest else 0
    return nearest if kept and (2 * kept >= len(words) or kept >= len(words) - 2) else ""
