"""Keeping the basis current. Asking git about a whole large repository takes longer than all the rest of an update."""

import posixpath
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..core import paths
from ..core.model import Basis
from . import git


class Standing:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._status: git.Status | None = None

    def basis(self, changed: Collection[str] = ()) -> Basis:
        """Given the only paths that have changed since the last call, git looks in their directory alone."""
        try:
            self._status = self._patched(changed) or git.status(self._root)
        except git.GitFailed:
            self._status = None
        return self._status.basis if self._status else Basis()

    def _patched(self, changed: Collection[str]) -> git.Status | None:
        directory = posixpath.commonpath(list(map(paths.parent, changed))) if changed else ""
        if not directory or self._status is None:
            return None
        place = self._root / directory
        top = git.find_root(self._root)
        if not place.is_dir() or place.resolve() != place or git.find_root(place) != top:
            return None
        before, part = self._status, git.status(place)
        if replace(part.basis, uncommitted=0) != replace(before.basis, uncommitted=0):
            return None
        scope = place.relative_to(top).as_posix()
        uncommitted = [*(path for path in before.changed if not paths.holds(scope, path)), *part.changed]
        return git.Status(replace(part.basis, uncommitted=len(uncommitted)), uncommitted)
