"""The working tree as a source."""

import os
import stat
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..core.code.model import Unknown
from ..core.errors import Missing, Unreadable
from ..core.repository import paths
from ..core.repository.ignore import ENVIRONMENT_MARKER, IgnoreRules
from ..core.repository.source import CODE_LIMIT, too_large

_OUTSIDE = "it links to a place outside the repository"
# Not blocking, in case the file has just been swapped for a FIFO.
_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0) | getattr(os, "O_NONBLOCK", 0)
_GROWTH = 16 * 1024
"""Room for a file that is being saved as it is read."""


class Listing(NamedTuple):
    files: list[str]
    directories: list[str]
    """The directories that were entered, with the empty ones."""
    links: list[str]
    unknowns: list[Unknown]
    """The directories that could not be entered."""


class DiskSource:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._prefix = os.path.join(self.root, "")
        self._inside = {"": True}

    def forget_links(self) -> None:
        """Forget which directories lie inside the root, since one may have become a link."""
        self._inside = {"": True}

    def list(self) -> Sequence[str]:
        return self.walk(IgnoreRules(self)).files

    def walk(self, rules: IgnoreRules) -> Listing:
        """The user's global and parent ignore files play no part: they would differ between two machines."""
        found = Listing([], [paths.ROOT], [], [])
        for directory in found.directories:
            start = "" if directory == paths.ROOT else directory + "/"
            try:
                with os.scandir(self._prefix + start) as opened:
                    entries = {entry.name: entry for entry in opened}
                if not (start and ENVIRONMENT_MARKER in entries):
                    self._add(start, entries, rules if rules.apply_in(directory, entries) else None, found)
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                found.unknowns.append(Unknown("unreadable-file", directory, None, _cause(error)))
        found.files.sort()
        return found

    def _add(
        self, start: str, entries: Mapping[str, os.DirEntry[str]], rules: IgnoreRules | None, found: Listing
    ) -> None:
        self._inside[start[:-1]] = True
        for name, entry in entries.items():
            path, is_directory = start + name, entry.is_dir(follow_symlinks=False)
            if rules and rules.ignores(path, directory=is_directory):
                continue
            if is_directory:
                found.directories.append(path)
            elif entry.is_symlink():
                self._add_link(path, found)
            else:
                found.files.append(path)

    def _add_link(self, path: str, found: Listing) -> None:
        """A link to a directory is never followed: what is inside the root is listed under its real name."""
        found.links.append(path)
        if not os.path.isdir(self._prefix + path):
            found.files.append(path)
        elif not self._holds(path):
            found.unknowns.append(Unknown("unreadable-file", path, None, _OUTSIDE))

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        full = self._prefix + path
        directory = path.rpartition("/")[0]
        try:
            status = os.lstat(full)
            inside = self._inside.get(directory) or self._inside.setdefault(directory, self._holds(directory))
            is_link = stat.S_ISLNK(status.st_mode)
            if not (self._holds(path) if is_link else inside):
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
            raise Missing("there is no such file") from error
        except OSError as error:
            raise Unreadable(_cause(error)) from error

    def _holds(self, path: str) -> bool:
        return os.path.join(os.path.realpath(self._prefix + path), "").startswith(self._prefix)


def _cause(error: OSError) -> str:
    return (error.strerror or "it cannot be read").lower()
