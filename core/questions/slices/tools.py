"""What slices, skeletons and searches work with: a reader that withholds private files, an index and a memo."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping, Sequence
from functools import wraps
from typing import Any, Protocol, TypeVar, TypeVarTuple

from ...code.definitions import Definition
from ...errors import DriftmapError, Private, Unreadable
from ...repository.source import read_code
from ...snapshot import Snapshot

Memo = OrderedDict[Hashable, Any]
Arguments = TypeVarTuple("Arguments")
Remembered = TypeVar("Remembered")

_MEMO_SIZE = 256


class SliceReader:
    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._looks: dict[str, tuple[str, int]] = {}

    def require_marks(self) -> None:
        """Raise `DriftmapError` if git will not say which files are private, since no code could then be quoted."""
        if problem := self._snapshot.privacy.problem:
            raise DriftmapError(f"Nothing is quoted while git cannot say which files are private: {problem}")

    def read(self, path: str) -> bytes:
        """Raises `Private`, or another `Unreadable`."""
        self.require_marks()
        if path not in self._snapshot.tree.files:
            raise Private("it is an ignored file, or one outside the repository")
        return read_code(self._snapshot.privacy, path)

    def text(self, path: str) -> str:
        """Return a file's text, or nothing if it is private or unreadable."""
        try:
            return self.read(path).decode("utf-8", "replace")
        except Unreadable:
            return ""

    def refusal(self, path: str) -> str:
        """Say why not even the name of this file or directory may appear, or nothing if it may."""
        tree = self._snapshot.tree
        if path in tree.directories and tree.files:
            return "all of its files are private" if all(map(self.refusal, tree.files_under(path))) else ""
        return self._look(path)[0]

    def size(self, path: str) -> int:
        """Return a file's size, or 0 if it is private or unreadable."""
        return self._look(path)[1]

    def _look(self, path: str) -> tuple[str, int]:
        if path not in self._looks:
            try:
                self._looks[path] = "", 0 if path in self._snapshot.tree.directories else len(self.read(path))
            except Unreadable as error:
                self._looks[path] = str(error) if isinstance(error, Private) else "", 0
        return self._looks[path]


class TextIndex(Protocol):
    """BM25 over the files' words. A higher score is better, and a file that matches nothing has none."""

    def __len__(self) -> int: ...

    def scores(self, terms: Sequence[str], field: str = "") -> Mapping[str, float]:
        """Score the files that hold any of the terms.

        A term is a word, or words that must be adjacent. `field` is `path` or `body`; by default both count.
        """
        ...

    def holders(self, term: str) -> Sequence[str]: ...

    def frequency(self, term: str) -> int:
        """Count the files that hold a term."""
        ...


class SliceTools(Protocol):
    @property
    def snapshot(self) -> Snapshot: ...

    @property
    def reader(self) -> SliceReader: ...

    @property
    def index(self) -> TextIndex: ...

    @property
    def memo(self) -> Memo: ...

    def count(self, text: str) -> int:
        """Count the tokens in a text."""
        ...

    def outline(self, path: str) -> Sequence[Definition]: ...

    def match(self, texts: Sequence[str], words: Sequence[str]) -> Sequence[float]:
        """Return how well each text matches the words, from 0 to 1 for the best."""
        ...

    def match_each(self, texts: Sequence[str], queries: Sequence[Sequence[str]]) -> Sequence[Sequence[float]]:
        """Return what `match` would for each query."""
        ...


def remembered(
    function: Callable[[SliceTools, *Arguments], Remembered],
) -> Callable[[SliceTools, *Arguments], Remembered]:
    """Keep recent answers with the tools, and so with their snapshot, since a re-cut repeats most of a cut's questions.

    Each step is one operation on the memo, so threads can at worst work an answer out twice.
    """

    @wraps(function)
    def recall(tools: SliceTools, *arguments: *Arguments) -> Remembered:
        key = (function, *arguments)
        known = tools.memo.pop(key, None)
        answer = tools.memo[key] = function(tools, *arguments) if known is None else known
        if len(tools.memo) > _MEMO_SIZE:
            tools.memo.popitem(last=False)
        return answer

    return recall
