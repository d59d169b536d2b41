"""The repository as the server sees it: looked at again for every call."""

import os
import threading
from pathlib import Path

from ...core.snapshot import Snapshot
from ...workspace.scan import Scanner
from ...workspace.slicer import Slicer


class Repository:
    """Scans nothing until the first call, so that a client's start-up timeout never depends on its size."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._scanner = Scanner(root)
        self._slicer: Slicer | None = None
        self._lock = threading.Lock()

    def now(self) -> Slicer:
        """Return a slicer for the disk as it stands."""
        with self._lock:
            snapshot = self._scanner.refresh()
            if self._slicer is None or self._slicer.snapshot is not snapshot:
                self._slicer = Slicer(snapshot, self._slicer)
            return self._slicer

    def path(self, snapshot: Snapshot, given: str) -> str:
        """Return a path relative to the root, whatever the server's own directory is.

        Agents often give absolute paths.
        """
        if os.path.isabs(given) and "\0" not in given:
            for place in (Path(os.path.normpath(given)), Path(os.path.realpath(given))):
                if place.is_relative_to(self.root):
                    return snapshot.require(place.relative_to(self.root).as_posix())
        return snapshot.require(given)
