"""What slices and searches of one snapshot work with: the index, and the caches that make the second one quick."""

import os
import stat
import threading
import time
from collections.abc import Sequence
from contextlib import suppress

from ..core.code.definitions import Definition
from ..core.documents.file_names import is_markdown
from ..core.errors import Unreadable
from ..core.questions.slices.tools import Memo, SliceReader
from ..core.repository.source import DOCUMENT_LIMIT
from ..core.snapshot import Snapshot
from .disk import DiskSource
from .index import Index, match, match_each
from .tokens import count_tokens

_SETTLED_NS = 2_000_000_000
_DATA_BYTES = 4 * 1024
"""How much of a file is indexed if it is neither code nor prose: lock files and data would outweigh the code."""


class Slicer:
    """The `SliceTools` of one snapshot. It costs nothing until it is asked, and may be asked from any thread."""

    count = staticmethod(count_tokens)
    match = staticmethod(match)
    match_each = staticmethod(match_each)

    def __init__(self, snapshot: Snapshot, previous: "Slicer | None" = None) -> None:
        """`previous` is the slicer of an earlier snapshot; its work on the files that did not change is kept."""
        self.snapshot = snapshot
        self._prefix = os.path.join(snapshot.source.root, "") if isinstance(snapshot.source, DiskSource) else ""
        self.reader = SliceReader(snapshot)
        self.memo = Memo()
        self._lock = threading.Lock()
        self._index: Index | None = None
        self._earlier: Index | None = previous and previous._newest()
        self._outlines: dict[str, tuple[int, Sequence[Definition]]] = previous._outlines if previous else {}

    def prepare(self) -> None:
        """Do now the slow work that the first cut or search would do."""
        self.count("")
        self.index.scores(())
        _ = self.snapshot.proof

    @property
    def index(self) -> Index:
        with self._lock:
            if self._index is None:
                self.reader.require_marks()
                files = (path for path in self.snapshot.tree.sorted_files if not self.snapshot.privacy.mark_on(path))
                versions = {path: self._stamp(path) or hash(self._searched(path)) for path in files}
                self._index = Index(versions, self._searched, self._earlier)
                self._earlier = None
            return self._index

    def outline(self, path: str) -> Sequence[Definition]:
        text = self.reader.text(path)
        known = self._outlines.get(path)
        if known is None or known[0] != hash(text):
            known = self._outlines[path] = hash(text), self.snapshot.code.reader.outline(path, text.encode())
        return known[1]

    def _newest(self) -> Index | None:
        """Return the newest index, without waiting for one that is being built."""
        earlier = self._earlier
        return earlier if self._index is None else self._index

    def _searched(self, path: str) -> str | None:
        whole = path in self.snapshot.code.files or is_markdown(path)
        try:
            return self.reader.read(path)[: DOCUMENT_LIMIT if whole else _DATA_BYTES].decode("utf-8", "replace")
        except Unreadable:
            return None

    def _stamp(self, path: str) -> tuple[int, int, int] | None:
        """Return what identifies a file's content, or None for a link or a file so new that another write might leave
        the same times.
        """
        with suppress(OSError):
            if self._prefix and stat.S_ISREG((status := os.lstat(self._prefix + path)).st_mode):
                changed = max(status.st_mtime_ns, status.st_ctime_ns)
                return (status.st_ino, status.st_size, changed) if changed < time.time_ns() - _SETTLED_NS else None
        return None
