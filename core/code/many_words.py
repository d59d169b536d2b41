"""Finding which of many words a text may have, in one pass over it."""

from collections.abc import Collection
from functools import cached_property, lru_cache

from ahocorasick_rs import BytesAhoCorasick, Implementation, MatchKind

from .whole_words import TO_SPACES

_VECTORISED_WORDS = 64
"""Up to this many, the library finds several times faster where they are, though also as parts of longer words."""
_TABULATED_WORDS = 1000
"""Up to this many words, the faster kind of automaton repays the time and memory that it takes to build."""
_NEVER_FOUND = (b"\1", b"\2", b"\3")
"""If all patterns started with a space, the library would stop to seek each space, which takes half as long again."""


class WordFinder:
    """Finds some words where they stand whole, by a look that cannot tell one mark from another."""

    def __init__(self, words: Collection[str]) -> None:
        self._words = sorted(words)
        self._encoded = encoded = tuple(word.encode() for word in self._words)
        self._longest = max(map(len, encoded), default=0)
        self._sieve = _sieve(encoded) if 0 < len(encoded) <= _VECTORISED_WORDS else None
        self.matches = 0
        """How many it has found so far, with repeats. Each of them costs time."""

    def words_in(self, data: bytes) -> set[str]:
        if self._sieve:
            if not (parts := self._sieve.find_matches_as_indexes(data)):
                return set()
            # Only their surroundings are looked at again. One more byte on each side shows whether a word is whole, and
            # a match hides those that overlap it.
            if len(parts) * self._longest * 2 < len(data):
                data = b"\n".join({data[start and start - 1 : end + self._longest + 1] for _, start, end in parts})
        matches = self._automaton.find_matches_as_indexes(_spaced(data), overlapping=True)
        self.matches += len(matches)
        return {self._words[number] for number, _, _ in matches}

    @cached_property
    def _automaton(self) -> BytesAhoCorasick:
        patterns = [*map(_spaced, self._encoded)]
        if self._sieve or len(patterns) > _TABULATED_WORDS:
            return BytesAhoCorasick(patterns, implementation=Implementation.ContiguousNFA)
        return BytesAhoCorasick([*patterns, *_NEVER_FOUND], implementation=Implementation.DFA)


@lru_cache(512)
def _sieve(words: tuple[bytes, ...]) -> BytesAhoCorasick:
    """Return an automaton for a few words. Many sorts of file, and many commits, are searched for the same few."""
    return BytesAhoCorasick(words, MatchKind.LeftmostFirst, Implementation.ContiguousNFA)


def _spaced(text: bytes) -> bytes:
    """Put a space in place of each byte that is no part of a word, and one at each end."""
    return b" %s " % text.translate(TO_SPACES)
