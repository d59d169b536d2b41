"""A commit's files as a source, read from git's objects. Nothing is checked out or written."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from ..core.errors import Missing, NotCheckedOut, Unreadable
from ..core.repository import paths
from ..core.repository.source import CODE_LIMIT, too_large
from . import git
from .blobs import BlobReader, blob_sizes
from .checkout import is_submodule
from .disk import DiskSource, FileListing, is_own_file

_SYMLINK, _SUBMODULE = "120000", "160000"
_MOST_LINKS = 40
"""How many symlinks Linux follows for one path."""


class GitEntry(NamedTuple):
    """A path's mode and object, in a commit or in git's index."""

    mode: str
    object: str


class _GitBlob(NamedTuple):
    object: str
    size: int
    is_link: bool
    home: Path
    """Where to ask git for it."""


def _list(
    home: Path, commit: str | None, staged: Mapping[str, GitEntry | None], is_unread: Callable[[str], bool]
) -> dict[str, _GitBlob]:
    """List a commit's files, with those of each submodule that is checked out, since the working tree has them too."""
    listed = git.run(home, "ls-tree", "-r", "-z", "--end-of-options", commit) if commit else ""
    records = (record.partition("\t") for record in listed.split("\0")[:-1])
    committed = {path: GitEntry(*facts.split()[::2]) for facts, _, path in records}
    tree = {path: entry for path, entry in {**committed, **staged}.items() if entry}
    files = {path: entry for path, entry in tree.items() if entry.mode != _SUBMODULE}
    sizes = blob_sizes(home, (entry.object for path, entry in files.items() if not is_unread(path)))
    # An object that is lost has no size. Reading it will say so, and the rest can still be read.
    blobs = {
        path: _GitBlob(object, sizes.get(object, 0), mode == _SYMLINK, home) for path, (mode, object) in files.items()
    }
    for path in (path for path in tree if path not in files and is_submodule(home, path)):
        with suppress(git.GitFailed):
            inside = _list(home / path, tree[path].object, {}, lambda _: False)
            blobs |= {f"{path}/{name}": blob for name, blob in inside.items()}
    return blobs


class RevisionSource:
    """The `Source` of a commit, with any staged changes laid over it."""

    def __init__(
        self,
        root: Path,
        commit: str | None,
        absent: frozenset[str] = frozenset(),
        staged: Mapping[str, GitEntry | None] | None = None,
    ) -> None:
        """`commit` is a full id, or None before the first commit. `root` may lie below the top of the git repository.

        What lies at or under the `absent` paths is listed and not read. `staged` replaces or deletes some of the files.
        """
        self._absent = absent
        self.root = root.resolve()
        self.commit = commit
        self.staged = staged or {}
        self._readers: dict[Path, BlobReader] = {}

    def __reduce__(self) -> tuple[type["RevisionSource"], tuple[object, ...]]:
        return RevisionSource, (self.root, self.commit, self._absent, self.staged)

    def list(self) -> Sequence[str]:
        return sorted(path for path in self._entries if not self._links_to_directory(path))

    def listing(self) -> FileListing:
        listing = FileListing(files=[*self.list()])
        listing.absent = [path for path in listing.files if self._is_absent(path)]
        for path in (path for path, entry in self._entries.items() if entry.is_link):
            with suppress(Unreadable):
                listing.links[path] = self._follow(path)
        return listing

    def _is_absent(self, path: str) -> bool:
        return bool(self._absent) and not self._absent.isdisjoint(paths.lineage(path))

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        real = path if path in self._entries and not self._entries[path].is_link else self._follow(path)
        if real not in self._entries:
            if self._is_kept_out_of_git(real):
                return DiskSource(self.root).read(real, limit)
            raise (
                Unreadable("it is not a regular file")
                if real in self._directories
                else Missing("there is no such file")
            )
        if self._is_absent(real) and not is_own_file(real):
            raise NotCheckedOut
        if self._entries[real].size > limit:
            raise too_large(limit)
        return self._content(self._entries[real])

    def _is_kept_out_of_git(self, path: str) -> bool:
        """Tell whether a file holds settings or decisions that git ignores, which therefore apply to every commit."""
        is_there = is_own_file(path) and os.path.isfile(self.root / path)
        return is_there and bool(git.run(self.root, "check-ignore", "--", path, is_search=True))

    @cached_property
    def _entries(self) -> dict[str, _GitBlob]:
        try:
            return _list(self.root, self.commit, self.staged, self._is_absent)
        except git.NotFetched as error:
            said = f"This clone lacks files of commit {self.commit or '':.7}, and driftmap fetches nothing."
            raise git.GitFailed(said) from error

    @cached_property
    def _directories(self) -> set[str]:
        return {above for directory in set(map(paths.parent, self._entries)) for above in paths.lineage(directory)}

    def _content(self, entry: _GitBlob) -> bytes:
        if entry.home not in self._readers:
            self._readers[entry.home] = BlobReader(entry.home)
        with suppress(git.GitFailed):
            if (data := self._readers[entry.home].read(entry.object)) is not None:
                return data
        raise Unreadable("git could not read its content")

    def _links_to_directory(self, path: str) -> bool:
        try:
            return self._entries[path].is_link and self._follow(path) in self._directories
        except Unreadable:
            return False

    def _follow(self, path: str) -> str:
        """Return where a path leads through the commit's symlinks, as the system would follow them on disk."""
        place, rest, followed = self.root, path.split("/")[::-1], 0
        while rest:
            step = rest.pop()
            place = place.parent if step == ".." else place / step
            entry = self._entries.get(self._inside(place) or "")
            if entry and entry.is_link:
                followed += 1
                if followed > _MOST_LINKS:
                    raise Unreadable("too many levels of symbolic links")
                target = os.fsdecode(self._content(entry))
                place = Path(place.anchor) if target.startswith("/") else place.parent
                rest += target.split("/")[::-1]
        if (inside := self._inside(place)) is None:
            raise Unreadable("it links to a place outside the repository")
        return inside

    def _inside(self, place: Path) -> str | None:
        return place.relative_to(self.root).as_posix() if place.is_relative_to(self.root) else None
