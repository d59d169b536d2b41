"""From a source to a snapshot."""

from collections.abc import Callable
from pathlib import Path

from ..analyzers.analysis import Reading, link, read_file
from ..analyzers.registry import language_of
from ..core.config import read_config
from ..core.errors import DriftmapError
from ..core.ignore import select_files
from ..core.model import Basis
from ..core.snapshot import Snapshot
from ..core.source import Source
from ..core.tree import Tree
from . import git
from .disk import DiskSource

Progress = Callable[[int, int], None]
"""Told how many source files are read, and of how many."""


def scan(source: Source, basis: Basis, progress: Progress | None = None) -> Snapshot:
    config = read_config(source)
    tree = Tree(select_files(source.list(), config.ignore))
    work = [(path, language) for path in tree.sorted_files if (language := language_of(path))]
    readings: dict[str, Reading] = {}
    for done, (path, language) in enumerate(work):
        if progress and done % 200 == 0:
            progress(done, len(work))
        readings[path] = read_file(source, path, language)
    return Snapshot(source, basis, config, tree, link(source, tree, readings))


def choose_root(given: Path | None) -> Path:
    if given is None:
        return git.find_root(Path.cwd())
    if not given.is_dir():
        raise DriftmapError(f"{given} {'is not a directory' if given.exists() else 'does not exist'}.")
    return given.resolve()


def scan_directory(root: Path, progress: Progress | None = None) -> Snapshot:
    return scan(DiskSource(root), git.basis(root), progress)
