"""Where a file's content really lies."""

import os
from pathlib import Path

from ..core.repository.source import Source
from .disk import DiskSource


def real_path(source: Source, path: str) -> str:
    """Follow a path's symlinks. One that leads out of the root, or to nothing, keeps its own name."""
    if not isinstance(source, DiskSource):
        return path
    real = Path(os.path.realpath(source.root / path))
    inside = real.is_relative_to(source.root) and os.path.exists(real)
    return real.relative_to(source.root).as_posix() if inside else path
