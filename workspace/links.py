"""The other names of a file: where a symlink leads, and the hard links that share its bytes."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path


def link_target(root: Path, path: str) -> str | None:
    """Return the file that a write to `path` would really change, if a symlink leads elsewhere. Show it before writing.

    Relative to the root; one that starts with `..` is outside, and will be refused.
    """
    real = Path(os.path.relpath(os.path.realpath(root / path), root.resolve())).as_posix()
    return None if real == path else real


def hard_links(root: Path, path: str) -> list[str]:
    """Return the other paths under the root that a write to `path` would change, because they are the same file."""
    real, top = Path(os.path.realpath(root / path)), root.resolve()
    if not os.path.isfile(real):
        return []
    status = real.stat()
    others = (name for name in _names_of(status, top) if name != real)
    return sorted(name.relative_to(top).as_posix() for name in islice(others, max(0, status.st_nlink - 1)))


def _names_of(status: os.stat_result, top: Path) -> Iterator[Path]:
    for directory, children, files in os.walk(top):
        # The walk ends at the last link, which is seldom among installed packages.
        children[:] = sorted(set(children) - {".git"}, key=lambda child: child in ("node_modules", ".venv"))
        for file in files:
            with suppress(OSError):
                if os.path.samestat(status, os.lstat(os.path.join(directory, file))):
                    yield Path(directory, file)
