"""The hunks of a unified diff, in time that grows with the file and not with its square."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import Match, SequenceMatcher


def hunks(old: Sequence[str], new: Sequence[str]) -> Iterator[str]:
    """Yield each hunk's header, then its rows with their marks."""
    for group in _AnchoredMatcher(old, new).get_grouped_opcodes():
        yield f"@@ -{_range(group[0][1], group[-1][2])} +{_range(group[0][3], group[-1][4])} @@\n"
        for tag, old_start, old_end, new_start, new_end in group:
            if tag == "equal":
                yield from (" " + row for row in old[old_start:old_end])
            else:
                yield from ("-" + row for row in old[old_start:old_end])
                yield from ("+" + row for row in new[new_start:new_end])


def _range(start: int, end: int) -> str:
    return str(end) if end - start == 1 else f"{start + (end > start)},{end - start}"


class _AnchoredMatcher(SequenceMatcher[str]):
    """Matches the rows that occur once on each side, and leaves only the stretches between them to `difflib`.

    Alone, `difflib` searches the rest of the file again after each change.
    """

    def __init__(self, old: Sequence[str], new: Sequence[str]) -> None:
        super().__init__(None, old, new)
        self._old, self._new = old, new

    def get_matching_blocks(self) -> list[Match]:
        blocks: list[Match] = []
        for block in self._matches():
            last = blocks[-1] if blocks else None
            if last and (last.a + last.size, last.b + last.size) == (block.a, block.b):
                blocks[-1] = last._replace(size=last.size + block.size)
            else:
                blocks.append(block)
        return [*blocks, Match(len(self._old), len(self._new), 0)]

    def _matches(self) -> Iterator[Match]:
        old, new = self._old, self._new
        old_counts, new_counts = Counter(old), Counter(new)
        anchors = {row: index for index, row in enumerate(new) if old_counts[row] == new_counts[row] == 1}
        old_done = new_done = 0
        for index, row in enumerate(old):
            if (partner := anchors.get(row, -1)) >= new_done:
                yield from self._between(old_done, index, new_done, partner)
                yield Match(index, partner, 1)
                old_done, new_done = index + 1, partner + 1
        yield from self._between(old_done, len(old), new_done, len(new))

    def _between(self, old_start: int, old_end: int, new_start: int, new_end: int) -> Iterator[Match]:
        matcher = SequenceMatcher(None, self._old[old_start:old_end], self._new[new_start:new_end])
        for block in matcher.get_matching_blocks()[:-1]:
            yield Match(old_start + block.a, new_start + block.b, block.size)
