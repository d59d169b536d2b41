"""A line lists some things, and the change adds another beside them in the code."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice

from ..briefs.terms import FUNCTION_WORDS
from .model import ChangedRows, ContractLines, Sign

_STRENGTH = 0.55
_MOST_RARITY = 3
_REACH, _KEY_NAMES, _MOST_ENTRIES = 25, 3, 40
"""How far apart the rows of one list may be, and how many of a row's first names may be its key."""
_NAME = re.compile(r"\w++(?:[-.]\d++|-\w++)*+")
_BETWEEN_ITEMS = re.compile(r",|`\s?/\s?`")
_NO_ITEMS = FUNCTION_WORDS | {"or"}
_RUN = re.compile(r"[\w.-]++")


def longer_lists(lines: ContractLines, changes: Sequence[ChangedRows]) -> Iterator[Sign]:
    """Yield a sign for each list that has the neighbours of a new entry, and lacks the entry."""
    items = {index: listed for index, line in enumerate(lines.all) if (listed := _items_of(line.text))}
    listing: dict[str, list[int]] = defaultdict(list)
    for index, listed in items.items():
        for item in listed:
            listing[item].append(index)
    for change in changes if items else ():
        if change.is_aside or not change.file.before:
            continue
        for number, entry, neighbours in islice(_new_entries(change), _MOST_ENTRIES):
            for index, count in Counter(index for name in neighbours for index in listing.get(name, ())).items():
                if count > 1 and entry not in _names_of(lines.all[index].text):
                    rarity = min(sum(map(lines.rarity_of, sorted(neighbours & items[index]))), _MOST_RARITY)
                    strength, path = _STRENGTH * rarity * (count / len(items[index])) ** 0.5, change.file.path
                    yield Sign(index, strength, path, number, f"added to a list in {path}")


def _items_of(text: str) -> set[str]:
    """Return the name with which each item of a list starts. A line that has fewer than three lists nothing."""
    if not (parts := _BETWEEN_ITEMS.split(text))[2:]:
        return set()
    first, *others = ([name for name in _names_of(part) if name not in _NO_ITEMS] for part in parts)
    return {*first[-1:], *(names[0] for names in others if names)}


def _new_entries(change: ChangedRows) -> Iterator[tuple[int, str, set[str]]]:
    """Yield each added row whose key is new to its file, as its number, its key and those of the like rows near it."""
    earlier, rows = _folded(change.file.before), change.after
    for index, row in enumerate(rows):
        names = _names_of(row)[:_KEY_NAMES] if row in change.added else []
        if new := [(column, name) for column, name in enumerate(names) if name not in earlier]:
            (column, key), shape = new[0], _shape(row)
            near = (one for one in rows[max(0, index - _REACH) : index + _REACH] if one not in change.added)
            keys = {name for one in near if _shape(one) == shape for name in _names_of(one)[column : column + 1]}
            yield index + 1, key, keys.difference(names)


def _names_of(text: str) -> list[str]:
    return list(map(_folded, _NAME.findall(text)))


def _folded(text: str) -> str:
    """Return a text in which `NoOpen`, `no_open` and `no-open` are the same."""
    return text.lower().replace("_", "").replace("-", "")


def _shape(row: str) -> str:
    """Return how a row starts, whatever its words are."""
    return _RUN.sub("w", row, count=4)[:4]
