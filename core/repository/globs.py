"""The paths that a glob matches."""

import re
from fnmatch import translate
from itertools import takewhile
from typing import NamedTuple

from . import paths
from .tree import Tree


class Glob(NamedTuple):
    pattern: str
    """The glob, relative to the root."""
    matches: frozenset[str]

    def overlaps(self, path: str) -> bool:
        """Tell whether it matches a path, or anything under it."""
        return not self.matches.isdisjoint(paths.lineage(path)) or any(paths.holds(path, one) for one in self.matches)


def matching(tree: Tree, pattern: str, *, ignore_case: bool = False) -> frozenset[str]:
    """Return what a glob matches.

    It is matched one part at a time, so that it cannot backtrack across the tree. A directory stands for all under it.
    """
    found, is_directory = {paths.ROOT}, tree.directories.__contains__
    for part in paths.composed(pattern).removesuffix("/**/*").removesuffix("/**").split("/"):
        if part == "**":
            below = list(found)
            for directory in below:
                fresh = [child for child in takewhile(is_directory, tree.children(directory)) if child not in found]
                found.update(fresh)
                below += fresh
        elif part != paths.ROOT:
            fits = re.compile(translate(part), re.IGNORECASE if ignore_case else 0).match
            named = ((child, child.rpartition("/")[2]) for directory in found for child in tree.children(directory))
            found = {child for child, name in named if (whole := paths.composed(name)) == part or fits(whole)}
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
