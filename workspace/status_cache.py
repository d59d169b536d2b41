"""Keeping the basis current. Asking git about a whole large repository takes longer than all the rest of an update."""

import os
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..core.repository import paths
from ..core.repository.history import Basis
from . import git
from .root import find_root

_MOST_PATHS = 50
"""git tries each against every file, so with more it is faster to ask about them all."""


class GitStatusCache:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._status: git.Status | None = None

    def basis(self, changed: Collection[str] = ()) -> Basis:
        """Given the only paths that have changed since the last call, git looks at them alone."""
        try:
            self._status = self._patched(changed) or git.status(self._root)
        except git.GitFailed:
            self._status = None
        return self._status.basis if self._status else Basis()

    def _patched(self, changed: Collection[str]) -> git.Status | None:
        before, top = self._status, find_root(self._root)
        if before is None or not 0 < len(changed) <= _MOST_PATHS or not all(self._is_local(top, p) for p in changed):
            return None
        part = git.status(self._root, changed)
        if replace(part.basis, uncommitted=0) != replace(before.basis, uncommitted=0):
            return None
        asked = {(self._root / path).relative_to(top).as_posix() for path in changed}
        kept = (path for path in before.changed if asked.isdisjoint(paths.lineage(path)))
        uncommitted = sorted({*kept, *part.changed})
        return git.Status(replace(part.basis, uncommitted=len(uncommitted)), uncommitted)

    def _is_local(self, top: Path, path: str) -> bool:
        """Tell whether a change here alters git's status of this path only, unlike one to `.gitignore`."""
        place = self._root / path
        return not place.name.startswith(".git") and os.path.realpath(place) == str(place) and find_root(place) == top
