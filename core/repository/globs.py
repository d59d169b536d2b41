"""The paths that a glob matches."""

from fnmatch import fnmatchcase
from typing import NamedTuple

from . import paths
from .tree import Tree


class Glob(NamedTuple):
    pattern: str
    """The glob, relative to the root."""
    matches: frozenset[str]


def matching(tree: Tree, pattern: str) -> frozenset[str]:
    """Return what a glob matches.

    It is matched one part at a time, so that it cannot backtrack across the tree. A directory stands for all under it.
    """
    found = {paths.ROOT}
    for part in paths.composed(pattern).removesuffix("/**/*").removesuffix("/**").split("/"):
        if part == "**":
            below = list(found)
            for directory in below:
                fresh = [
                    child for child in tree.children(directory) if child in tree.directories and child not in found
                ]
                found.update(fresh)
                below += fresh
        elif part != paths.ROOT:
            children = (child for directory in found for child in tree.children(directory))
            names = ((child, paths.composed(paths.name(child))) for child in children)
            found = {child for child, name in names if name == part or fnmatchcase(name, part)}
    return frozenset(found)


def matching_parts(tree: Tree, pattern: str) -> frozenset[str]:
    """Return what a glob matches, where `features/*` means the features: without an extension, it leaves out the loose
    files beside directories.
    """
    found = matching(tree, pattern)
    if "." in paths.name(pattern):
        return found
    divided = {paths.parent(path) for path in found if path in tree.directories}
    return frozenset(path for path in found if path in tree.directories or paths.parent(path) not in divided)
