"""What cutting needs from outside `core`."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from ..code import Signature
from ..snapshot import Snapshot
from .shelf import Shelf


class TextIndex(Protocol):
    """BM25 over the files' words. A higher score is better, and a file that matches nothing has none."""

    def scores(self, words: Sequence[str], field: str = "") -> Mapping[str, float]:
        """`field` is `path` or `body`; by default both count."""
        ...

    def frequency(self, word: str) -> float:
        """The share of the files that hold this word."""
        ...


class Tools(Protocol):
    @property
    def snapshot(self) -> Snapshot: ...

    @property
    def shelf(self) -> Shelf: ...

    @property
    def index(self) -> TextIndex: ...

    def count(self, text: str) -> int:
        """Tokens."""
        ...

    def outline(self, path: str) -> Sequence[Signature]: ...

    def match(self, texts: Sequence[str], words: Sequence[str]) -> Sequence[float]:
        """How well each text matches the words, from 0 to 1 for the best."""
        ...
