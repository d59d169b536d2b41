"""A Maven module or Gradle project."""

from collections.abc import Sequence
from typing import NamedTuple

from ...core import paths


class Module(NamedTuple):
    directory: str
    manifest: str = ""
    names: tuple[str, ...] = ()
    needs: frozenset[str] = frozenset()
    """The directories of the modules that it depends on."""
    groups: frozenset[str] = frozenset()
    """The group ids of its other dependencies."""
    build: str = ""
    """Where a script may add dependencies that cannot be read, the directory whose modules it may add."""


def nearest(path: str, manifests: Sequence[str]) -> list[str]:
    """Of several modules with the same coordinates, those that share the deepest directory with `path`."""
    for above in paths.lineage(path):
        if found := [each for each in manifests if paths.holds(above, each)]:
            return found
    return []
