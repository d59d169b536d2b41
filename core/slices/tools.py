"""What cutting needs from outside `core`."""

from collections.abc import Mapping, Sequence
from typing import Protocol

from ..code import Signature
from ..snapshot import Snapshot
from .shelf import Shelf


class TextIndex(Protocol):
    """BM25 over the files' words. A higher score is better, and a file that matches nothing has none."""

    def __len__(self) -> int: ...

    def scores(self, terms: Sequence[str], field: str = "") -> Mapping[str, float]:
        """A term is a word, or words that must be adjacent. `field` is `path` or `body`; by default both count."""
        ...

    def holders(self, term: str) -> Sequence[str]: ...

    def frequency(self, term: str) -> int:
        """The number of its holders."""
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
