"""Repository paths: POSIX, relative to the root, which is `.`."""

import posixpath
import unicodedata
from collections.abc import Collection, Container, Iterator
from functools import lru_cache

ROOT = "."


def parent(path: str) -> str:
    return path.rpartition("/")[0] or ROOT


def name(path: str) -> str:
    return path.rpartition("/")[2]


@lru_cache(1 << 15)
def extension(path: str) -> str:
    """Return the extension with its dot, in lower case. It is empty for `Makefile` and `.env`."""
    stem, dot, last = path.rpartition("/")[2].rpartition(".")
    return dot + last.lower() if stem else ""


def child(directory: str, entry: str) -> str:
    """Join a directory and an entry that is already normal. `join` takes anything."""
    return entry if directory == ROOT else f"{directory}/{entry}"


def join(directory: str, *relative: str) -> str:
    """Join paths and normalise the result, which may leave the root: see `escapes`."""
    # `posixpath.join` takes several times as long, and this is called for each import.
    for step in relative:
        is_whole = step.startswith("/") or not directory
        directory = step if is_whole else directory + step if directory[-1] == "/" else f"{directory}/{step}"
    return posixpath.normpath(directory)


def from_root(written: str) -> str:
    """Return the normal form of a path that a person wrote from the root. It may leave the root."""
    return join(ROOT, written.replace("\\", "/").lstrip("/"))


def composed(path: str) -> str:
    """Return a path with each accent joined to its letter (NFC). Some file systems store them apart."""
    return unicodedata.normalize("NFC", path)


def distance(directory: str, path: str) -> tuple[int, int]:
    """Return how many steps up, and then down, lead from a directory to a path. The nearest path has the least."""
    shared = _depth(common(directory, path))
    return _depth(directory) - shared, _depth(path) - shared


def _depth(path: str) -> int:
    return 0 if path == ROOT else path.count("/") + 1


def escapes(path: str) -> bool:
    return path == ".." or path.startswith(("../", "/"))


def holds(directory: str, path: str) -> bool:
    """Tell whether `path` is `directory` or lies under it."""
    return directory in (ROOT, path) or path.startswith(directory + "/")


def lineage(path: str) -> Iterator[str]:
    """Yield the path itself, then each directory above it, ending with the root."""
    while path != ROOT:
        yield path
        path = path.rpartition("/")[0] or ROOT
    yield ROOT


def nearest(path: str, places: Container[str]) -> str | None:
    """Return the path itself or the closest directory above it, of those given."""
    return next((above for above in lineage(path) if above in places), None)


def highest_outside(path: str, places: Container[str]) -> str:
    """Return the highest directory above a path that is none of those given, or else the path."""
    return next((above for above in reversed(list(lineage(path))) if above not in places), path)


def common(first: str, *others: str) -> str:
    """Return the deepest path that holds all of some paths."""
    for other in others:
        while not holds(first, other):
            first = parent(first)
    return first


def with_folders(files: Collection[str]) -> set[str]:
    """Return some files and every directory above them."""
    found = level = set(files)
    while level := set(map(parent, level)) - found:
        found |= level
    return found


def relative(directory: str, path: str) -> str:
    """Return `path` as seen from a directory that holds it."""
    return path if directory == ROOT else path[len(directory) + 1 :] or ROOT


def moved(path: str, old: str, new: str) -> str:
    """Return where a path is once the directory `old` has become `new`."""
    return join(new, relative(old, path)) if holds(old, path) else path


def step_toward(directory: str, path: str) -> str:
    """Return the child of `directory` that holds `path`; the directory itself if that is the path."""
    return directory if path == directory else child(directory, relative(directory, path).partition("/")[0])


def describe(path: str) -> str:
    """Name a path in a sentence, where the root is "the repository"."""
    return "the repository" if path == ROOT else path
