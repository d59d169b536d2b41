"""A search through the lines that the main view shows."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import islice

_MOST_MATCHES = 10_000

MatchPlace = tuple[int, int]
"""The index of a line, and an offset in it."""


class TextSearch:
    """Letter case counts only if the text has a capital."""

    def __init__(self, text: str = "") -> None:
        self.text = text
        self.pattern = re.compile(re.escape(text), re.IGNORECASE if text == text.lower() else 0) if text else None
        self.matches: Sequence[MatchPlace] | None = None
        """None until the lines that are shown have been searched."""
        self._current = 0

    @property
    def status(self) -> str:
        if self.matches is None:
            return ""
        total = f"{len(self.matches):,}{'+' if len(self.matches) >= _MOST_MATCHES else ''}"
        return f"/{self.text} " + (f"{self._current + 1:,} of {total}" if self.matches else "not found")

    def find(self, texts: Sequence[str]) -> list[MatchPlace]:
        """Return the matches in some lines. It changes nothing, and so may run on another thread."""
        pattern = self.pattern
        every = ((line, one.start()) for line, text in enumerate(texts) if pattern for one in pattern.finditer(text))
        return list(islice(every, _MOST_MATCHES))

    def advance(self, matches: Sequence[MatchPlace], cursor: int, step: int) -> MatchPlace | None:
        """Go to the first match from a line on, or with a `step` to the next or the one before."""
        is_on_match = bool(matches) and matches is self.matches and matches[self._current][0] == cursor
        self.matches = matches
        if not matches:
            return None
        first_ahead = bisect_left(matches, (cursor, 0))
        self._current = (self._current + step if is_on_match else first_ahead + min(step, 0)) % len(matches)
        return matches[self._current]
