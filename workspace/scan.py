"""From a source to a snapshot, once or again and again."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import NamedTuple

from ..analyzers.analysis import Reading
from ..analyzers.linking import Linker
from ..core.code.model import Unknown
from ..core.declared.config import read_config
from ..core.repository.history import Basis, NoHistory
from ..core.repository.ignore import IgnoreRules, select_files
from ..core.repository.source import Source
from ..core.repository.tree import Tree
from ..core.snapshot import Snapshot
from . import git
from .collector import collector_paused
from .disk import DiskSource
from .history import GitHistory
from .pool import read_files
from .stamps import ChangeDetector, DiskState
from .status_cache import GitStatusCache

Progress = Callable[[int, int], None]
"""A function that is told how many source files are read, and of how many. An exception from it cancels the scan."""


def scan(source: Source, basis: Basis, progress: Progress | None = None) -> Snapshot:
    with collector_paused():
        config = read_config(source)
        if isinstance(source, DiskSource):
            listing = source.walk(IgnoreRules(source, config.ignore))
            files, unknowns = listing.files, listing.unknowns
        else:
            files, unknowns = select_files(source.list(), config.ignore), []
        tree, misnamed = _tree(files)
        linker = Linker(source, tree)
        readings = _read(source, linker, {}, (), progress)
        code = linker.link(readings, _nameable([*unknowns, *misnamed]))
    history = GitHistory(source.root) if isinstance(source, DiskSource) else NoHistory()
    return Snapshot(source, basis, config, tree, code, history)


def scan_directory(root: Path, progress: Progress | None = None) -> Snapshot:
    return scan(DiskSource(root), git.basis(root), progress)


class _State(NamedTuple):
    disk_state: DiskState
    linker: Linker
    misnamed: list[Unknown]
    readings: dict[str, Reading]
    snapshot: Snapshot


class Scanner:
    """Keeps a working tree's snapshot current. Any thread may call it; calls take turns.

    `update` and `refresh` give the very same snapshot as before if nothing has changed.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._detector = ChangeDetector(self.root)
        self._status_cache = GitStatusCache(self.root)
        self._state: _State | None = None
        self._owed: set[str] = set()
        self._cancelled = False
        self._turn = threading.Lock()

    @property
    def disk_state(self) -> DiskState | None:
        """How the disk stood for the latest snapshot."""
        return self._state and self._state.disk_state

    @property
    def basis(self) -> Basis | None:
        return self._state and self._state.snapshot.basis

    def has_read(self, path: str) -> bool:
        """Tell whether a snapshot rests on this file, which may be an ignored one."""
        return path in self._detector.source.listed or path in self._detector.source.unlisted

    def scan(self, progress: Progress | None = None) -> Snapshot:
        """Scan everything, with no use of an earlier scan."""
        with self._turn:
            return self._derive(None, self._detector.read_state(), (), self._status_cache.basis(), progress)

    def update(self, changed_paths: Iterable[str], progress: Progress | None = None) -> Snapshot:
        """Scan again after these files or directories, relative to the root, were saved, made or deleted."""
        return self._advance(set(changed_paths), progress)

    def refresh(self, progress: Progress | None = None) -> Snapshot:
        """Scan again with no watcher to say what changed, by comparing every file's size and times."""
        return self._advance(None, progress)

    def _advance(self, changed: set[str] | None, progress: Progress | None) -> Snapshot:
        with self._turn:
            state = self._state
            if state is None:
                return self._derive(None, self._detector.read_state(), (), self._status_cache.basis(), progress)
            # After an update that was cancelled, what it was told is lost, so look everywhere.
            named, self._cancelled = None if self._cancelled else changed, True
            disk_state, differing = self._detector.changes_since(state.disk_state, named)
            self._owed |= differing
            snapshot = self._derive(state, disk_state, self._owed, self._status_cache.basis(named or ()), progress)
            self._owed, self._cancelled = set(), False
            return snapshot

    def _derive(
        self,
        old: _State | None,
        disk_state: DiskState,
        changed: Collection[str],
        basis: Basis,
        progress: Progress | None,
    ) -> Snapshot:
        source = self._detector.source
        same_files = old is not None and old.disk_state.listing.files == disk_state.listing.files
        if old and same_files and not changed and basis == old.snapshot.basis and _alike(old.disk_state, disk_state):
            self._state = old._replace(disk_state=disk_state)
            return old.snapshot
        with collector_paused():
            if old and same_files:
                linker, misnamed = old.linker, old.misnamed
            else:
                tree, misnamed = _tree(disk_state.listing.files)
                linker = Linker(source, tree)
            readings = _read(source, linker, old.readings if old else {}, changed, progress)
            code = linker.link(readings, _nameable([*disk_state.listing.unknowns, *misnamed]), changed)
        snapshot = Snapshot(source, basis, disk_state.config, linker.tree, code, GitHistory(self.root))
        self._state = _State(disk_state, linker, misnamed, readings, snapshot)
        return snapshot


def _alike(before: DiskState, after: DiskState) -> bool:
    return (before.config, before.listing.unknowns) == (after.config, after.listing.unknowns)


def _tree(files: Sequence[str]) -> tuple[Tree, list[Unknown]]:
    """A name that is not UTF-8 could be neither shown nor written to a contract, so its file is left out."""
    odd = {file for file in files if not file.isascii() and _escaped(file) != file}
    misnamed = [Unknown("unreadable-file", file, None, "its name is not UTF-8") for file in odd]
    return Tree([file for file in files if file not in odd] if odd else files), misnamed


def _nameable(unknowns: Iterable[Unknown]) -> list[Unknown]:
    return [unknown._replace(path=_escaped(unknown.path)) for unknown in unknowns]


def _escaped(path: str) -> str:
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def _read(
    source: Source, linker: Linker, known: Mapping[str, Reading], changed: Collection[str], progress: Progress | None
) -> dict[str, Reading]:
    work = [(path, language) for path, language in linker.sources.items() if path not in known or path in changed]
    fresh: dict[str, Reading] = {}
    if progress:
        progress(0, len(work))
    with closing(read_files(source, work)) as batches:
        for batch in batches:
            fresh |= batch
            if progress:
                progress(len(fresh), len(work))
    return {path: fresh.get(path) or known[path] for path in linker.sources}
