"""From a source to a snapshot, once or again and again."""

import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import closing
from dataclasses import replace
from functools import cache, partial
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from ..analyzers.analysis import AnalysedFile, analysed_file
from ..analyzers.interface import Extract
from ..analyzers.linking import Linker
from ..analyzers.registry import RESOLVED_BY_PATH, language_of
from ..core.code.model import Unknown
from ..core.declared.config import read_config
from ..core.repository.history import Basis, History, NoHistory
from ..core.repository.ignore import OuterIgnoreFile, select_files
from ..core.repository.private import Privacy
from ..core.repository.source import Source
from ..core.repository.tree import Tree
from ..core.snapshot import Snapshot
from ..core.text import count
from . import git
from .checkout import Checkout, read_checkout
from .collector import collector_paused
from .disk import DiskSource, FileListing
from .history import GitHistory
from .marks import OuterMarks, privacy_of, read_outer_marks
from .pool import read_files
from .stamps import ChangeDetector, DiskState
from .threads import ThreadScheduler, beside

Progress = Callable[[int, int], None]
"""A function that is told how many source files are read, and of how many. An exception from it cancels the scan."""


class Meanwhile(NamedTuple):
    """Work that a caller will need, to be done while a scan waits for other processes. Some of it may be left out."""

    while_listing: Callable[[], object]
    while_reading: Callable[[], object]


def scan(source: Source, basis: Basis, progress: Progress | None = None) -> Snapshot:
    """Scan the files that a source lists, with no history."""
    return _scan_listed(source, basis, FileListing(files=list(source.list())), [], progress)


def scan_listed(
    root: Path,
    source: Source,
    basis: Basis,
    listing: FileListing,
    outer: list[OuterIgnoreFile],
    progress: Progress | None,
    only: Collection[str] | None = None,
) -> Snapshot:
    """Scan another state of the working tree at `root`. A file that is private there is private in it too."""
    listing = replace(listing, links_as_text=[])
    return _scan_listed(source, basis, listing, outer, progress, only).also_private_in(partial(_privacy_on_disk, root))


def _scan_listed(
    source: Source,
    basis: Basis,
    listing: FileListing,
    outer: list[OuterIgnoreFile],
    progress: Progress | None,
    only: Collection[str] | None = None,
) -> Snapshot:
    config = read_config(source)
    listing = replace(listing, files=list(select_files(listing.files, config.ignore)))
    checkout = Checkout(basis, config, listing, outer, is_listed_by_git=False)
    return _scan(source, checkout, NoHistory(), OuterMarks, progress, only=only)


def scan_directory(
    root: Path,
    progress: Progress | None = None,
    *,
    only: Collection[str] | None = None,
    meanwhile: Meanwhile | None = None,
) -> Snapshot:
    """Scan a working tree. If `only` names some files, it is much quicker, and no other file has an import."""
    source = DiskSource(root)
    with collector_paused():
        ask_status = cache(git.status)
        read = partial(read_checkout, source, ask_status)
        checkout, history = beside(meanwhile.while_listing, read) if meanwhile else read(), NoHistory()
        if checkout.is_listed_by_git:
            prefix = git.prefix(source.root) if checkout.basis.uncommitted else ""
            changed = [path.removeprefix(prefix) for path in ask_status(source.root).changed]
            history = GitHistory(source.root, checkout.basis, source, changed=changed)
        read_outer = partial(read_outer_marks, source.root, checkout)
        return _scan(source, checkout, history, read_outer, progress, only=only, meanwhile=meanwhile)


def is_resolved_alone(path: str) -> bool:
    """Tell whether a scan of only some files finds all the imports of this one."""
    return language_of(path) in RESOLVED_BY_PATH


def _privacy_on_disk(root: Path) -> Privacy:
    """Return the judgement of a working tree's files, without reading any code."""
    source = DiskSource(root)
    checkout = read_checkout(source)
    return privacy_of(source, _tree(checkout)[0], checkout, partial(read_outer_marks, source.root, checkout))


def _history_of(source: DiskSource, checkout: Checkout, earlier: History | None) -> History:
    """Return a working tree's history. A root that git ignores has none, whatever the repository around it has."""
    return GitHistory(source.root, checkout.basis, source, earlier) if checkout.is_listed_by_git else NoHistory()


def _scan(
    source: Source,
    checkout: Checkout,
    history: History,
    read_outer: Callable[[], OuterMarks],
    progress: Progress | None,
    *,
    only: Collection[str] | None = None,
    meanwhile: Meanwhile | None = None,
) -> Snapshot:
    with collector_paused():
        tree, left_out = _tree(checkout)
        linker = Linker(source, tree)
        unread = {} if only is None else linker.sources
        known = {path: analysed_file(path, language, Extract()) for path, language in unread.items()}
        analysed = _read(source, linker, known, only or (), progress, meanwhile and meanwhile.while_reading)
        code = linker.link(analysed, _nameable([*checkout.listing.unknowns, *left_out]))
    privacy = privacy_of(source, tree, checkout, read_outer)
    return Snapshot(source, checkout.basis, checkout.config, tree, code, privacy, history, ThreadScheduler())


class _State(NamedTuple):
    """The latest snapshot, with what the next scan can reuse."""

    disk_state: DiskState
    linker: Linker
    left_out: list[Unknown]
    analysed: dict[str, AnalysedFile]
    snapshot: Snapshot
    outer_marks: OuterMarks


class Scanner:
    """Keeps a working tree's snapshot current. Any thread may call it; calls take turns.

    `update` and `refresh` give the very same snapshot as before if nothing has changed.
    """

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._detector = ChangeDetector(self.root)
        self._state: _State | None = None
        self._owed: set[str] = set()
        self._cancelled = False
        self._lock = threading.Lock()

    @property
    def disk_state(self) -> DiskState | None:
        """How the disk stood for the latest snapshot."""
        return self._state and self._state.disk_state

    def has_read(self, path: str) -> bool:
        """Tell whether a snapshot rests on this file, which may be an ignored one."""
        return path in self._detector.source.listed or path in self._detector.source.unlisted

    def changed_unlisted(self) -> set[str]:
        """Return the ignored or absent files that a snapshot rests on, and that have changed since."""
        return set(self._detector.changed_unlisted())

    def scan(self, progress: Progress | None = None) -> Snapshot:
        """Scan everything, with no use of an earlier scan."""
        with self._lock:
            return self._derive(None, self._detector.read_state(), (), progress)

    def update(self, changed_paths: Iterable[str], progress: Progress | None = None) -> Snapshot:
        """Scan again after these files or directories, relative to the root, were saved, made or deleted."""
        return self._advance(set(changed_paths), progress)

    def refresh(self, progress: Progress | None = None) -> Snapshot:
        """Scan again with no watcher to say what changed, by comparing every file's size and times."""
        return self._advance(None, progress)

    def _advance(self, changed: set[str] | None, progress: Progress | None) -> Snapshot:
        with self._lock:
            state = self._state
            if state is None:
                return self._derive(None, self._detector.read_state(), (), progress)
            # After an update that was cancelled, what it was told is lost, so look everywhere.
            named, self._cancelled = None if self._cancelled else changed, True
            disk_state, differing = self._detector.changes_since(state.disk_state, named)
            self._owed |= differing
            snapshot = self._derive(state, disk_state, self._owed, progress)
            self._owed, self._cancelled = set(), False
            return snapshot

    def _derive(
        self, old: _State | None, disk_state: DiskState, changed: Collection[str], progress: Progress | None
    ) -> Snapshot:
        source, checkout = self._detector.source, disk_state.checkout
        outer_marks = read_outer_marks(self.root, checkout)
        if old and not changed and (old.disk_state.checkout, old.outer_marks) == (checkout, outer_marks):
            self._state = old._replace(disk_state=disk_state)
            return old.snapshot
        with collector_paused():
            if old and _same_tree(old.disk_state.checkout, checkout):
                linker, left_out = old.linker, old.left_out
            else:
                tree, left_out = _tree(checkout, old.linker.tree if old else None)
                linker = Linker(source, tree, old.linker if old else None)
            analysed = _read(source, linker, old.analysed if old else {}, changed, progress)
            code = linker.link(analysed, _nameable([*checkout.listing.unknowns, *left_out]), changed)
        history = _history_of(DiskSource(self.root), checkout, old.snapshot.history if old else None)
        privacy = privacy_of(source, linker.tree, checkout, lambda: outer_marks)
        snapshot = Snapshot(
            source, checkout.basis, checkout.config, linker.tree, code, privacy, history, ThreadScheduler()
        )
        if old:
            snapshot = snapshot.with_searches_of(old.snapshot, changed)
        self._state = _State(disk_state, linker, left_out, analysed, snapshot, outer_marks)
        return snapshot


def _same_tree(before: Checkout, after: Checkout) -> bool:
    old, new = before.listing, after.listing
    is_same_set = (old.files, old.absent, old.links) == (new.files, new.absent, new.links)
    is_same_set = is_same_set and old.links_as_text == new.links_as_text
    return is_same_set and before.outer_ignore_files == after.outer_ignore_files


def _tree(checkout: Checkout, earlier: Tree | None = None) -> tuple[Tree, list[Unknown]]:
    """Return the tree, and an unknown for each part of it that will not be read.

    A name that is not UTF-8 could be neither shown nor written to a contract, so its file is left out.
    """
    files = checkout.listing.files
    odd = {file for file in filterfalse(str.isascii, files) if _escaped(file) != file}
    nameable = [file for file in files if file not in odd] if odd else files
    listing = checkout.listing
    tree = Tree(nameable, listing.absent, checkout.outer_ignore_files, listing.links, earlier, listing.links_as_text)
    unknowns = [Unknown("unreadable-file", file, None, "its name is not UTF-8") for file in odd]
    for place in tree.absent_places:
        detail = f"the sparse checkout leaves out {count(len(tree.files_under(place)), 'file')} of {place}"
        unknowns.append(Unknown("not-checked-out", place, None, detail))
    return tree, unknowns


def _nameable(unknowns: Iterable[Unknown]) -> list[Unknown]:
    return [unknown._replace(path=_escaped(unknown.path)) for unknown in unknowns]


def _escaped(path: str) -> str:
    return path.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")


def _read(
    source: Source,
    linker: Linker,
    known: Mapping[str, AnalysedFile],
    changed: Collection[str],
    progress: Progress | None,
    meanwhile: Callable[[], object] | None = None,
) -> dict[str, AnalysedFile]:
    work = [(path, language) for path, language in linker.sources.items() if path not in known or path in changed]
    absent = linker.tree.absent
    fresh = {path: analysed_file(path, language, Extract()) for path, language in work if path in absent}
    if progress:
        progress(0, len(work))
    with closing(read_files(source, [file for file in work if file[0] not in absent], meanwhile)) as batches:
        for batch in batches:
            fresh |= batch
            if progress:
                progress(len(fresh), len(work))
    return {path: fresh.get(path) or known[path] for path in linker.sources}
