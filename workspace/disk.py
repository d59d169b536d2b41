"""The working tree as a source."""

import os
import stat
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from ..core.code.model import Unknown
from ..core.declared.config import ACC_CONFIG, CONFIG
from ..core.errors import Missing, NotCheckedOut, Unreadable
from ..core.repository import paths
from ..core.repository.ignore import ENVIRONMENT_MARKER, IgnoreRules
from ..core.repository.source import CODE_LIMIT, too_large
from . import git

_OUTSIDE = "it links to a place outside the repository"
# Not blocking, in case the file has just been swapped for a FIFO.
_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_GROWTH = 16 * 1024
"""Room for a file that is being saved as it is read."""


@dataclass
class FileListing:
    """The files of one state of the repository, with what listing them showed."""

    files: list[str] = field(default_factory=list[str])
    links: dict[str, str] = field(default_factory=dict[str, str])
    """Where each symlink ends, which may be outside the root."""
    links_as_text: list[str] | None = None
    """The symlinks that git checked out as files, as it does on Windows. It is None where git cannot tell."""
    unknowns: list[Unknown] = field(default_factory=list[Unknown])
    """The directories that could not be entered, or that git could not list."""
    absent: list[str] = field(default_factory=list[str])
    """Those of the files that a sparse checkout leaves off the disk."""
    deleted: list[str] = field(default_factory=list[str])
    """The files that git tracks and a person has deleted. They would count again, even if ignored."""
    unwatched: list[str] = field(default_factory=list[str])
    """The files on disk that are marked skip-worktree or assume-unchanged."""
    submodules: list[str] = field(default_factory=list[str])
    refusals: dict[str, str] = field(default_factory=dict[str, str])
    """What git said of each repository for which it would not answer, by directory."""


class DiskWalk(NamedTuple):
    listing: FileListing
    directories: list[str]
    """The directories that were entered, with the empty ones."""


def is_own_file(path: str) -> bool:
    """Tell whether a file holds driftmap's settings or decisions, which apply even where they are not checked out."""
    return path in (CONFIG, ACC_CONFIG) or paths.parent(path) == paths.parent(CONFIG)


class DiskSource:
    """The `Source` of a working tree. It reads nothing that lies outside the root."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._prefix = os.path.join(self.root, "")
        self._inside = {"": True}
        self.absent: frozenset[str] = frozenset()
        """The files that git tracks and a sparse checkout leaves off the disk."""

    def forget_links(self) -> None:
        """Forget which directories lie inside the root, since one may have become a link."""
        self._inside = {"": True}

    def list(self) -> Sequence[str]:
        return self.walk(IgnoreRules(self)).listing.files

    def walk(self, rules: IgnoreRules, checkouts: Container[str] | None = None) -> DiskWalk:
        """List the files without git. `checkouts` are the only other repositories to enter, and None is all."""
        walk = DiskWalk(FileListing(), [paths.ROOT])
        for directory in walk.directories:
            start = "" if directory == paths.ROOT else directory + "/"
            try:
                with os.scandir(self._prefix + start) as opened:
                    entries = {entry.name: entry for entry in opened}
                is_other_checkout = ".git" in entries and checkouts is not None and directory not in checkouts
                if not (start and (ENVIRONMENT_MARKER in entries or is_other_checkout)):
                    self._add(start, entries, rules if rules.apply_in(directory, entries) else None, walk)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                walk.listing.unknowns.append(Unknown("unreadable-file", directory, None, _cause(error)))
        walk.listing.files.sort()
        return walk

    def _add(
        self, start: str, entries: Mapping[str, os.DirEntry[str]], rules: IgnoreRules | None, walk: DiskWalk
    ) -> None:
        self._inside[start[:-1]] = True
        for name, entry in entries.items():
            path, is_directory = start + name, entry.is_dir(follow_symlinks=False)
            if rules and rules.ignores(path, directory=is_directory):
                continue
            if is_directory:
                walk.directories.append(path)
            elif entry.is_symlink():
                self.add_link(path, walk.listing)
            else:
                walk.listing.files.append(path)

    def add_link(self, path: str, listing: FileListing) -> None:
        """List a symlink. One to a directory is not followed, since what is in the root is listed by its real name."""
        listing.links[path] = self.real_path(path)
        if not os.path.isdir(self._prefix + path):
            listing.files.append(path)
        elif not self._holds(path):
            listing.unknowns.append(Unknown("unreadable-file", path, None, _OUTSIDE))

    def real_path(self, path: str) -> str:
        return os.path.realpath(self._prefix + path).removeprefix(self._prefix).replace(os.sep, "/")

    def file_type(self, path: str) -> int | None:
        """Return the type of what lies at a path, or None if nothing does or the way there passes through a link."""
        directory = os.path.dirname(self._prefix + path)
        try:
            file_type = stat.S_IFMT(os.lstat(self._prefix + path).st_mode)
        except OSError:
            return None
        return file_type if os.path.realpath(directory) == directory else None

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        full = self._prefix + path
        directory = path.rpartition("/")[0]
        try:
            status = os.lstat(full)
            is_link = stat.S_ISLNK(status.st_mode)
            if not (self._holds(path) if is_link else self._is_inside(directory)):
                raise Unreadable(_OUTSIDE)
            if is_link:
                status = os.stat(full)
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is not a regular file")
            if status.st_size > limit:
                raise too_large(limit)
            descriptor = os.open(full, _FLAGS)
            try:
                return os.read(descriptor, status.st_size + _GROWTH)
            finally:
                os.close(descriptor)
        except (FileNotFoundError, NotADirectoryError, ValueError) as error:
            if self.absent and self._leads_to_absent(path):
                return self._read_absent(path)
            raise Missing("there is no such file") from error
        except OSError as error:
            raise Unreadable(_cause(error)) from error

    def _leads_to_absent(self, path: str) -> bool:
        return "\0" not in path and not self.absent.isdisjoint(paths.lineage(self.real_path(path)))

    def _read_absent(self, path: str) -> bytes:
        if not is_own_file(path):
            raise NotCheckedOut
        try:
            return os.fsencode(git.run(self.root, "cat-file", "blob", f":./{path}"))
        except git.GitFailed as error:
            advice = f"`git sparse-checkout add {paths.parent(path)}` brings it"
            raise NotCheckedOut(f"it is not checked out ({advice})") from error

    def _is_inside(self, directory: str) -> bool:
        """Tell whether a directory lies in the root. One look at each step is enough, unless that finds a link."""
        new: list[str] = []
        while directory not in self._inside:
            new.append(directory)
            directory = directory.rpartition("/")[0]
        is_inside = self._inside[directory]
        for step in reversed(new):
            is_plain = is_inside and not step.endswith("..") and not os.path.islink(self._prefix + step)
            self._inside[step] = is_inside = is_plain or self._holds(step)
        return is_inside

    def _holds(self, path: str) -> bool:
        return os.path.join(os.path.realpath(self._prefix + path), "").startswith(self._prefix)


def _cause(error: OSError) -> str:
    return (error.strerror or "it cannot be read").lower()
