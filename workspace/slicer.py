"""Slices and searches of one snapshot, with the index and the caches that make the second one quick."""

import os
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property

from ..analyzers.analysis import outline
from ..core import paths
from ..core.code import Signature
from ..core.errors import Unreadable
from ..core.slices.cut import cut
from ..core.slices.model import Request, Slice
from ..core.slices.search import DEFAULT_LIMIT, Hit, search
from ..core.slices.shelf import Shelf, is_prose
from ..core.snapshot import Snapshot
from ..core.source import DOCUMENT_LIMIT, MemorySource
from . import git
from .disk import DiskSource
from .index import Index, match
from .tokens import count_tokens

_DATA_BYTES = 8 * 1024
"""How much of a file is indexed if it is neither code nor prose: lock files and data would outweigh the code."""


class Slicer:
    """Costs nothing until it is asked, and may be asked from any thread."""

    count = staticmethod(count_tokens)
    match = staticmethod(match)

    def __init__(self, snapshot: Snapshot, previous: "Slicer | None" = None) -> None:
        """`previous` is the slicer of an earlier snapshot; its work on the files that did not change is kept."""
        self.snapshot = snapshot
        self.shelf = Shelf(snapshot, self._real_path, self._hidden)
        self._lock = threading.Lock()
        self._index: Index | None = None
        self._earlier: Index | None = previous and (previous._index or previous._earlier)
        self._outlines: dict[str, tuple[int, list[Signature]]] = previous._outlines if previous else {}

    def cut(self, request: Request) -> Slice:
        """Raises `BudgetTooSmall`, or `DriftmapError` for a path that is missing or withheld."""
        return cut(self, request)

    def search(self, text: str, limit: int = DEFAULT_LIMIT) -> list[Hit]:
        return search(self, text, limit)

    def prepare(self) -> None:
        """Do now the slow work that the first cut or search would do."""
        self.count("")
        self.index.scores(())

    @property
    def index(self) -> Index:
        with self._lock:
            if self._index is None:
                self._index, self._earlier = Index(self._indexed(), self._earlier), None
            return self._index

    def outline(self, path: str) -> Sequence[Signature]:
        text = self.shelf.text(path)
        known = self._outlines.get(path)
        if known is None or known[0] != hash(text):
            known = self._outlines[path] = hash(text), outline(MemorySource({path: text}), path)
        return known[1]

    def _indexed(self) -> Iterator[tuple[str, bytes]]:
        for path in self.snapshot.tree.sorted_files:
            with suppress(Unreadable):
                whole = path in self.snapshot.code.files or is_prose(path)
                yield path, self.shelf.read(path)[: DOCUMENT_LIMIT if whole else _DATA_BYTES]

    def _real_path(self, path: str) -> str:
        source = self.snapshot.source
        if not isinstance(source, DiskSource) or not os.path.islink(full := os.path.join(source.root, path)):
            return path
        return os.path.realpath(full).removeprefix(os.path.join(source.root, "")).replace(os.sep, "/")

    def _hidden(self, path: str) -> bool:
        return bool(self._ignored) and not self._ignored.isdisjoint(paths.lineage(path))

    @cached_property
    def _ignored(self) -> frozenset[str]:
        """The scan reads only the .gitignore files; people also hide private files in .git/info/exclude."""
        source = self.snapshot.source
        if isinstance(source, DiskSource):
            with suppress(git.GitFailed):
                listed = git.run(source.root, "ls-files", "-z", "-o", "-i", "--exclude-standard", "--directory")
                return frozenset(name.rstrip("/") for name in listed.split("\0") if name) - {paths.ROOT}
        return frozenset()
