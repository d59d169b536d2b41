"""Telling what has changed in a working tree from its files' sizes and times."""

import os
import stat
import time
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..core.declared.config import read_config
from ..core.errors import DriftmapError
from ..core.repository import paths
from ..core.repository.attributes import ATTRIBUTES_FILE
from ..core.repository.ignore import ENVIRONMENT_MARKER, IGNORE_FILE, IgnoreRules, select_files
from ..core.repository.source import CODE_LIMIT
from ..core.repository.tree import Tree
from . import git
from .checkout import Checkout, read_checkout
from .disk import DiskSource, FileListing
from .file_stamp import ABSENT, Stamp, stamp_of
from .root import find_root

_MOST_PATHS = 50
"""git tries each against every file, so with more it is faster to ask about them all."""
# A second write within one tick of the file system's clock can leave the same stamp.
_TICK_NS = 10_000_000
_DECIDING = (IGNORE_FILE, ENVIRONMENT_MARKER, ".git")
"""The names of the entries that decide which other files count."""
_IN_ANY_DIRECTORY = (IGNORE_FILE, ATTRIBUTES_FILE)
"""These are looked for in so many places that to stamp each place would slow down every update."""


class DiskState(NamedTuple):
    """How the disk stood just before it was read."""

    checkout: Checkout
    rules: IgnoreRules
    """What git surely ignores, unless it tracks it."""
    directories: frozenset[str]
    """The directories that hold the files on disk."""
    stamps: dict[str, Stamp]
    """The stamps of the files on disk."""

    @property
    def listing(self) -> FileListing:
        return self.checkout.listing

    def is_ignored(self, path: str, *, directory: bool) -> bool:
        """Tell whether nothing at this path could count among the repository's files."""
        if path in self.stamps or path in self.directories or path in self.listing.links:
            return False
        is_tracked = any(paths.holds(path, file) for file in self.listing.deleted)
        return not is_tracked and paths.name(path) not in _DECIDING and self.rules.ignores(path, directory=directory)


class _RecordingSource(DiskSource):
    """Notes each file that is read though it is not listed, such as a git-ignored memory file or config."""

    def __init__(self, root: Path) -> None:
        super().__init__(root)
        self.listed: dict[str, Stamp] = {}
        self.unlisted: dict[str, Stamp] = {}

    def __reduce__(self) -> tuple[type[DiskSource], tuple[Path]]:
        return DiskSource, (self.root,)

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        if path not in self.listed and path not in self.unlisted and paths.name(path) not in _IN_ANY_DIRECTORY:
            self.unlisted[path] = self.stamp(path)
        return super().read(path, limit)

    def stamp(self, path: str) -> Stamp:
        return stamp_of(self._prefix + path)


class _GitStatusCache:
    """Keeps git's last status, and patches it. For a large repository, a whole one outlasts the rest of an update."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._status: git.Status | None = None

    def status(self, changed: Collection[str] = ()) -> git.Status:
        """Return git's status. Given the only paths that have changed since the last call, git looks at them alone."""
        before, self._status = self._status, None
        self._status = (before and self._patched(before, changed)) or git.status(self._root)
        return self._status

    def _patched(self, before: git.Status, changed: Collection[str]) -> git.Status | None:
        top = find_root(self._root)
        if not 0 < len(changed) <= _MOST_PATHS or not all(self._is_local(top, path) for path in changed):
            return None
        part = git.status(self._root, changed)
        if replace(part.basis, uncommitted=0) != replace(before.basis, uncommitted=0):
            return None
        asked = {(self._root / path).relative_to(top).as_posix() for path in changed}

        def merged(old: list[str], new: list[str]) -> list[str]:
            return sorted({*(path for path in old if asked.isdisjoint(paths.lineage(path))), *new})

        uncommitted = merged(before.changed, part.changed)
        basis = replace(part.basis, uncommitted=len(uncommitted))
        return git.Status(basis, uncommitted, merged(before.untracked, part.untracked))

    def _is_local(self, top: Path, path: str) -> bool:
        """Tell whether a change here alters git's status of this path only, unlike one to `.gitignore`."""
        place = self._root / path
        return not place.name.startswith(".git") and os.path.realpath(place) == str(place) and find_root(place) == top


class ChangeDetector:
    """Tells which files of a working tree differ from an earlier state of the disk."""

    def __init__(self, root: Path) -> None:
        self.source = _RecordingSource(root)
        self._status_cache = _GitStatusCache(self.source.root)

    def read_state(self, known: Mapping[str, Stamp] | None = None, named: Collection[str] = ()) -> DiskState:
        """List the files and stamp them. If only the `named` places have changed, the `known` stamps still hold."""
        if not self.source.root.is_dir():
            raise DriftmapError(f"{self.source.root} no longer exists.")
        self.source.forget_links()
        checkout = read_checkout(self.source, lambda _root: self._status_cache.status(named))
        on_disk = [file for file in checkout.listing.files if file not in self.source.absent]
        known = known or {}
        self.source.listed = stamps = {file: known.get(file) or self.source.stamp(file) for file in on_disk}
        _wait_for_tick_after(max((stamp.changed_ns for stamp in stamps.values()), default=0))
        rules = IgnoreRules(self.source, checkout.config.ignore, checkout.outer_ignore_files)
        return DiskState(checkout, rules, Tree(on_disk).directories, stamps)

    def changes_since(self, before: DiskState, named: set[str] | None) -> tuple[DiskState, set[str]]:
        """Return the disk's new state, and the files that differ.

        `named` are the places to look, and None is everywhere.
        """
        unlisted = self.changed_unlisted()
        changed = set(unlisted)
        saved = None if named is None else self._saved(before, named)
        if saved is None and named and (after := self._with_new_files(before, named)):
            changed |= after.stamps.keys() & named
        elif saved is None:
            after = self.read_state() if named is None else self.read_state(_untouched(before, named), named)
            changed |= differences(before, after)
        else:
            after = before._replace(
                checkout=self._with_basis(before.checkout, named or ()), stamps=before.stamps | saved
            )
            changed |= saved.keys()
        self.source.unlisted |= unlisted
        return after, changed

    def changed_unlisted(self) -> dict[str, Stamp]:
        """Return the new stamps of the files that were read though they are not listed, and have changed since."""
        known = self.source.unlisted.copy()
        return {path: stamp for path, before in known.items() if (stamp := self.source.stamp(path)) != before}

    def _with_new_files(self, before: DiskState, named: set[str]) -> DiskState | None:
        """Return the state with some new untracked files, or None if anything else may have happened."""
        checkout, listing = before.checkout, before.listing
        stamped = ((path, self.source.stamp(path)) for path in named)
        stamps = {
            path: stamp
            for path, stamp in stamped
            if path in before.stamps or paths.name(path) in _DECIDING or not self._is_irrelevant(before, path, stamp)
        }
        named = set(stamps)
        is_plain = (
            named and checkout.is_listed_by_git and read_config(self.source) == checkout.config and not listing.unknowns
        )
        if not is_plain or any(self.source.stamp(link) != before.stamps.get(link) for link in listing.links):
            return None
        for path, stamp in stamps.items():
            is_known = (
                path in before.stamps or path in before.directories or paths.parent(path) not in before.directories
            )
            if is_known or stamp.file_type != stat.S_IFREG or paths.name(path) in _DECIDING:
                return None
        try:
            status, prefix = self._status_cache.status(named), git.prefix(self.source.root)
        except git.GitFailed:
            return None
        is_same_commit = status.basis.commit == checkout.basis.commit
        untracked = {path.removeprefix(prefix) for path in status.untracked}
        if not (
            is_same_commit and named <= untracked and named == set(select_files(sorted(named), checkout.config.ignore))
        ):
            return None
        self.source.listed = stamps = before.stamps | stamps
        _wait_for_tick_after(max(stamps[path].changed_ns for path in named))
        longer = replace(listing, files=sorted([*listing.files, *named]))
        return before._replace(checkout=checkout._replace(basis=status.basis, listing=longer), stamps=stamps)

    def _with_basis(self, checkout: Checkout, named: Collection[str]) -> Checkout:
        if checkout.basis.commit or checkout.basis.branch:
            with suppress(git.GitFailed):
                return checkout._replace(basis=self._status_cache.status(named).basis)
        return checkout

    def _saved(self, before: DiskState, named: set[str]) -> dict[str, Stamp] | None:
        """Return new stamps for files that were only saved again, or None if the file set may have changed."""
        if read_config(self.source) != before.checkout.config or not self.source.root.is_dir():
            return None
        saved: dict[str, Stamp] = {}
        for path in named.union(before.listing.links):
            stamp = self.source.stamp(path)
            if paths.name(path) in _DECIDING or (path in named and path in before.listing.links):
                return None
            if path in before.stamps:
                if stamp.file_type != before.stamps[path].file_type or stamp.is_link_to_directory or stamp == ABSENT:
                    return None
                if path in named or stamp != before.stamps[path]:
                    saved[path] = stamp
            elif path in named and not self._is_irrelevant(before, path, stamp):
                return None
        _wait_for_tick_after(max((stamp.changed_ns for stamp in saved.values()), default=0))
        return saved

    def _is_irrelevant(self, before: DiskState, path: str, stamp: Stamp) -> bool:
        """Tell whether a path is ignored, or has come and gone like an editor's temporary file."""
        if path in before.directories or path in before.listing.links:
            return False
        return stamp == ABSENT or before.is_ignored(path, directory=stamp.file_type == stat.S_IFDIR)


def _untouched(before: DiskState, named: set[str]) -> dict[str, Stamp]:
    """Return the stamps that a change to these places leaves as they were. A directory may have been swapped whole."""
    if not named.isdisjoint(before.directories):
        return {}
    touched = named.union(before.listing.links)
    return {path: stamp for path, stamp in before.stamps.items() if path not in touched}


def differences(before: DiskState, after: DiskState) -> set[str]:
    return {path for path, _ in before.stamps.items() ^ after.stamps.items()}


def _wait_for_tick_after(changed_ns: int) -> None:
    """Wait for the tick of the newest change to end, so that what is read next is what the stamps stand for."""
    if 0 <= (age := time.time_ns() - changed_ns) < _TICK_NS:
        time.sleep((_TICK_NS - age) / 1e9)
