"""Which files a working tree has. Git says, and where it cannot, a walk does."""

import stat
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..core.code.model import Unknown
from ..core.declared.config import Config, read_config
from ..core.errors import Unreadable
from ..core.repository.history import Basis
from ..core.repository.ignore import IGNORE_FILE, IgnoreRules, OuterIgnoreFile, select_files
from . import git
from .disk import DiskSource, FileListing
from .root import find_root

_FILE_MODES = ("100644", "100755")
_SYMLINK_MODE, _SUBMODULE_MODE = "120000", "160000"


class Checkout(NamedTuple):
    """A working tree before any code is read: its commit, its config and its files."""

    basis: Basis
    config: Config
    listing: FileListing
    outer_ignore_files: list[OuterIgnoreFile]
    is_listed_by_git: bool


class _IndexEntry(NamedTuple):
    mode: str
    flag: str
    """`H` where `git status` has looked at the file, `S` for skip-worktree, and lower case for assume-unchanged."""


def read_checkout(source: DiskSource, ask_status: Callable[[Path], git.Status] = git.status) -> Checkout:
    """List the files that git tracks, with the untracked ones that it does not ignore."""
    root, basis, listing = source.root, Basis(), None
    outer: list[OuterIgnoreFile] = []
    failures: list[Unknown] = []
    refusals: dict[str, str] = {}
    try:
        prefix = _prefix(root)
        basis = (status := ask_status(root)).basis
        if not _is_ignored(root, prefix):
            listing, outer = FileListing(links_as_text=[]), outer_ignore_files(root, prefix)
            _add_repository(source, "", status, prefix, listing)
    except git.NotARepository:
        listing = None
    except git.GitFailed as error:
        basis, listing, outer = Basis(problem=error.summary), None, _excludes(root)
        failures = [_failure(".", error)]
        refusals = {} if isinstance(error, git.GitMissing) else {".": " ".join(str(error).split())}
    source.absent = frozenset(listing.absent if listing else ())
    config = read_config(source)
    if listing:
        return Checkout(basis, config, _selected(listing, config), outer, is_listed_by_git=True)
    listing = source.walk(IgnoreRules(source, config.ignore, outer)).listing
    listing.unknowns += failures
    listing.refusals = refusals
    return Checkout(basis, config, listing, outer, is_listed_by_git=False)


def is_left_out(root: Path, path: str) -> bool:
    """Tell whether a sparse checkout leaves a tracked file off the disk, so that a new file there would replace it."""
    with suppress(git.GitFailed):
        return git.run(root, "ls-files", "-v", "--", f":(literal){path}").startswith(("S", "s"))
    return False


def is_submodule(root: Path, path: str) -> bool:
    """Tell whether a link to a commit is checked out, and is no second working tree of some repository."""
    place = root / path
    return place.resolve() == place != root and (place / ".git").exists() and not _is_linked_work_tree(place)


def outer_ignore_files(root: Path, prefix: str) -> list[OuterIgnoreFile]:
    """Return the ignore files between the root and the top of its git repository, nearest first."""
    above = root.resolve().parents[: prefix.count("/")]
    return [file for directory in above for file in _outer(root, directory, IGNORE_FILE)]


def _prefix(root: Path) -> str:
    if not (find_root(root) / ".git").exists():
        raise git.NotARepository
    return git.prefix(root)


def _is_ignored(root: Path, prefix: str) -> bool:
    if not prefix:
        return False
    with suppress(git.GitFailed):  # It fails when it finds nothing.
        top = root.parents[prefix.count("/") - 1]
        return bool(git.run(top, "check-ignore", "--no-index", "--", f"./{prefix[:-1]}"))
    return False


def _is_linked_work_tree(place: Path) -> bool:
    with suppress(git.GitFailed):
        own, common = git.directories(place)
        return own != common
    return False


def _index(root: Path) -> dict[str, _IndexEntry]:
    records = (record.partition("\t") for record in git.run(root, "ls-files", "-z", "-v", "-s").split("\0")[:-1])
    return {path: _IndexEntry(facts[2:8], facts[0]) for facts, _, path in records}


def _add_repository(source: DiskSource, start: str, status: git.Status, prefix: str, listing: FileListing) -> None:
    """Add the files under `start`, which lies at `prefix` in its git repository.

    Only those that git does not vouch for are looked up on disk.
    """
    unsure = {path.removeprefix(prefix) for path in status.changed}
    for name, (mode, flag) in _index(source.root / start).items():
        path = start + name
        if flag == "H" and mode in _FILE_MODES and name not in unsure:
            listing.files.append(path)
        elif mode == _SUBMODULE_MODE and is_submodule(source.root, path):
            _add_submodule(source, path, listing)
        elif not _add_if_on_disk(source, path, listing):
            (listing.absent if flag in "Ss" else listing.deleted).append(path)
        elif flag == "S" or flag.islower():
            listing.unwatched.append(path)
        if mode == _SYMLINK_MODE and path not in listing.links and listing.links_as_text is not None:
            listing.links_as_text.append(path)
    for name in status.untracked:
        if not name.endswith("/"):
            _add_if_on_disk(source, start + name.removeprefix(prefix), listing)


def _add_submodule(source: DiskSource, path: str, listing: FileListing) -> None:
    listing.submodules.append(path)
    try:
        _add_repository(source, f"{path}/", git.status(source.root / path), "", listing)
    except git.GitFailed as error:
        listing.files += (f"{path}/{name}" for name in DiskSource(source.root / path).list())
        listing.unknowns.append(_failure(path, error))
        listing.refusals[path] = error.summary


def _add_if_on_disk(source: DiskSource, path: str, listing: FileListing) -> bool:
    file_type = source.file_type(path)
    if file_type == stat.S_IFLNK:
        source.add_link(path, listing)
    elif file_type not in (None, stat.S_IFDIR):
        listing.files.append(path)
    return file_type is not None


def _selected(listing: FileListing, config: Config) -> FileListing:
    """Leave out installed packages and what the config ignores."""
    files = sorted(dict.fromkeys((*listing.files, *listing.absent)))
    others = (*listing.links, *(unknown.path for unknown in listing.unknowns))
    wanted = set(select_files([*files, *others], config.ignore))
    return replace(
        listing,
        files=[file for file in files if file in wanted],
        links={link: real for link, real in listing.links.items() if link in wanted},
        unknowns=[unknown for unknown in listing.unknowns if unknown.path in wanted],
        absent=[path for path in listing.absent if path in wanted],
    )


def _failure(path: str, error: git.GitFailed) -> Unknown:
    return Unknown("git-failed", path, None, f"{error.summary}, so the files were found by a walk")


def _excludes(root: Path) -> list[OuterIgnoreFile]:
    """Return, without asking git, the ignore files above the root and the repository's private one."""
    top = find_root(root)
    return [*outer_ignore_files(root, way_down(top, root)), *_outer(root, top, ".git/info/exclude")]


def way_down(directory: Path, root: Path) -> str:
    """Return the root as a directory at or above it sees it, with a final slash unless that is empty."""
    return "".join(f"{step}/" for step in root.resolve().relative_to(directory).parts)


def _outer(root: Path, directory: Path, name: str) -> Iterator[OuterIgnoreFile]:
    with suppress(Unreadable):
        yield OuterIgnoreFile(way_down(directory, root), DiskSource(directory).read(name))
