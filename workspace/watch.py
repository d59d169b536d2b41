"""Watching a working tree."""

import os
import threading
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path

from ..core.declared.config import CONFIG
from ..core.errors import DriftmapError
from ..core.repository import paths
from . import git
from .scan import Scanner
from .stamps import ChangeDetector, DiskState, differences

GIT = ".git"
"""The path that stands for a commit, a branch switch or a change to the index."""
_OWN_FOLDER = paths.parent(CONFIG)
"""What is stored there counts even if git ignores it, and another process may make the folder at any time."""
_ATTEMPTS = 5
_QUIET_MS, _LONGEST_BURST_MS, _IDLE_MS = 20, 500, 200


def changes(scanner: Scanner, stop: threading.Event) -> Iterator[set[str]]:
    """Yield each burst of changed paths, for `scanner.update`, until `stop` is set.

    That includes what changed between the scan and the start of watching. Raises `DriftmapError`, with the cause,
    where watching is not possible.
    """
    failures = 0
    while not stop.is_set():
        try:
            with closing(_until_directories_change(scanner, stop)) as bursts:
                for burst in bursts:
                    failures = 0
                    if burst:
                        yield burst
        # A directory that vanishes, or a name that is not UTF-8, ends a watch. The next one catches up.
        except (OSError, RuntimeError) as error:
            failures += 1
            if failures == _ATTEMPTS:
                raise DriftmapError(f"Cannot watch for changes: {error}") from error
            stop.wait(0.05)


def _until_directories_change(scanner: Scanner, stop: threading.Event) -> Generator[set[str]]:
    """Watch each directory alone, since a recursive watch would enter ignored ones and follow links out of the root."""
    import watchfiles

    detector = ChangeDetector(scanner.root)
    seen = scanner.disk_state or detector.read_state()
    watched = _directories(detector, seen)
    in_git = _git_directories(scanner.root)
    places = [place for place in map(scanner.root.joinpath, watched) if _is_watchable(place)]
    events = watchfiles.watch(
        *places,
        *in_git,
        watch_filter=None,
        debounce=_LONGEST_BURST_MS,
        step=_QUIET_MS,
        stop_event=stop,
        rust_timeout=_IDLE_MS,
        yield_on_timeout=True,
        recursive=False,
        ignore_permission_denied=False,
    )
    with closing(events):
        for number, burst in enumerate(events):
            disk_state = scanner.disk_state or seen
            named = {(kind, _name(scanner.root, Path(full), in_git)) for kind, full in burst}
            changed = {path for _, path in named if _matters(scanner, disk_state, path)}
            if number == 0:
                # Only now is the watch known to have begun.
                now = detector.read_state()
                changed |= differences(disk_state, now) | (watched ^ _directories(detector, now))
                changed |= scanner.changed_unlisted()
                changed |= {GIT} if now.checkout != disk_state.checkout else set()
            yield changed
            # A directory that was deleted and made again has lost its watch.
            replaced = not watched.isdisjoint(path for kind, path in named if kind != watchfiles.Change.modified)
            if replaced or (GIT in changed and not in_git):
                return
            if (disk_state := scanner.disk_state or seen).directories is not seen.directories:
                seen = disk_state
                if _directories(detector, disk_state) != watched:
                    return


def _directories(detector: ChangeDetector, disk_state: DiskState) -> frozenset[str]:
    """Return the directories that hold files or may come to. Git knows nothing of an empty one."""
    checkouts = disk_state.directories if disk_state.checkout.is_listed_by_git else None
    return disk_state.directories.union(detector.source.walk(disk_state.rules, checkouts).directories, [_OWN_FOLDER])


def _is_watchable(place: Path) -> bool:
    name = str(place)
    return name == name.encode("utf-8", "replace").decode() and os.path.isdir(name) and os.access(name, os.R_OK)


def _git_directories(root: Path) -> list[Path]:
    """Return where HEAD, its log, the index, a shallow clone's ends and the private ignore file are.

    They may lie outside the root.
    """
    try:
        directory, common = git.directories(root)
    except git.GitFailed:
        return []
    return [place for place in {directory, directory / "logs", common, common / "info"} if place.is_dir()]


def _name(root: Path, full: Path, in_git: list[Path]) -> str:
    if full in in_git or full.parent in in_git or not full.is_relative_to(root):
        return GIT
    return full.relative_to(root).as_posix()


def _matters(scanner: Scanner, disk_state: DiskState, path: str) -> bool:
    return scanner.has_read(path) or not disk_state.is_ignored(path, directory=(scanner.root / path).is_dir())
