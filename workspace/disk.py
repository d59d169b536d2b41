"""The working tree as a source."""

import os
import stat
from collections.abc import Sequence
from pathlib import Path

import rignore

from ..core.errors import Missing, Unreadable
from ..core.ignore import ALWAYS_SKIPPED
from ..core.source import CODE_LIMIT, too_large


class DiskSource:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self._prefix = os.path.join(self.root, "")
        self._inside: dict[str, bool] = {}

    def list(self) -> Sequence[str]:
        # The user's global and parent ignore files would make one repository scan differently on two machines.
        walk = rignore.walk(
            self.root,
            ignore_hidden=False,
            require_git=False,
            read_ignore_files=False,
            read_parents_ignores=False,
            read_global_git_ignore=False,
            read_git_exclude=False,
            overrides=[f"!{name}" for name in ALWAYS_SKIPPED],
        )
        found: list[str] = []
        while True:
            try:
                entry = str(next(walk))
            except StopIteration:
                return sorted(found)
            except (OSError, ValueError):
                continue
            if not os.path.isdir(entry):
                found.append(entry[len(self._prefix) :].replace(os.sep, "/"))

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        full = self._prefix + path
        try:
            status = os.lstat(full)
            is_link = stat.S_ISLNK(status.st_mode)
            if not self._holds(full if is_link else os.path.dirname(full)):
                raise Unreadable("it links to a place outside the repository")
            if is_link:
                status = os.stat(full)
            if not stat.S_ISREG(status.st_mode):
                raise Unreadable("it is not a regular file")
            if status.st_size > limit:
                raise too_large(limit)
            with open(full, "rb", buffering=0) as file:
                return file.read()
        except (FileNotFoundError, NotADirectoryError, ValueError) as error:
            raise Missing("there is no such file") from error
        except OSError as error:
            raise Unreadable((error.strerror or "it cannot be read").lower()) from error

    def _holds(self, place: str) -> bool:
        if place not in self._inside:
            self._inside[place] = os.path.join(os.path.realpath(place), "").startswith(self._prefix)
        return self._inside[place]
