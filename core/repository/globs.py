"""The paths that a glob matches."""

import re
from collections.abc import Iterable, Iterator
from fnmatch import translate
from itertools import takewhile
from typing import NamedTuple
from weakref import WeakKeyDictionary

from . import paths
from .tree import Tree

_MATCHES: WeakKeyDictionary[Tree, dict[tuple[str, bool], frozenset[str]]] = WeakKeyDictionary()
"""Many rules of one repository have the same globs."""
_BRACES = re.compile(r"\{([^{},]*+,[^{}]*+)\}")


class Glob(NamedTuple):
    """A glob, with the paths that it matches."""

    pattern: str
    """The glob, relative to the root."""
    matches: frozenset[str]

    @staticmethod
    def of(path: str) -> "Glob":
        """Make the glob that matches one existing path."""
        return Glob(path, frozenset([path]))

    def covers(self, path: str) -> bool:
        """Tell whether it matches a path, or a directory above it."""
        return not self.matches.isdisjoint(paths.lineage(path))

    def overlaps(self, path: str) -> bool:
        """Tell whether it covers a path, or matches anything under it."""
        return self.covers(path) or any(paths.holds(path, one) for one in self.matches)


def expand_braces(glob: str, most: int = 1000) -> list[str]:
    """Return the globs that `{a,b}` stands for, up to some number."""
    waiting, expanded = [glob], list[str]()
    while waiting and len(expanded) < most:
        pattern = waiting.pop()
        if braces := _BRACES.search(pattern):
            waiting += (pattern[: braces.start()] + part + pattern[braces.end() :] for part in braces[1].split(","))
        else:
            expanded.append(pattern)
    return expanded


def matching(tree: Tree, pattern: str, *, ignore_case: bool = False) -> frozenset[str]:
    """Return what a glob matches. A directory stands for all under it."""
    known = _MATCHES.setdefault(tree, {})
    if (pattern, ignore_case) not in known:
        parts = paths.composed(pattern).removesuffix("/**/*").removesuffix("/**").split("/")
        known[pattern, ignore_case] = frozenset(_follow(tree, parts, ignore_case))
    return known[pattern, ignore_case]


def _follow(tree: Tree, parts: list[str], ignore_case: bool) -> set[str]:
    """Return what a glob's parts match, taking one at a time so that no glob can backtrack across the tree."""
    matches, is_directory = {paths.ROOT}, tree.directories.__contains__
    if parts[0] == "**" and parts[1:2] not in ([], ["**"], [paths.ROOT]):
        # A large tree has far fewer names than paths.
        matches = {path for name in _fitting(tree.by_name, parts[1], ignore_case) for path in tree.by_name[name]}
        parts = parts[2:]
    for part in parts:
        if part == "**":
            below = list(matches)
            for directory in below:
                fresh = [child for child in takewhile(is_directory, tree.children(directory)) if child not in matches]
                matches.update(fresh)
                below += fresh
        elif part != paths.ROOT:
            children = [child for directory in matches for child in tree.children(directory)]
            names = set(_fitting(set(map(paths.name, children)), part, ignore_case))
            matches = {child for child in children if paths.name(child) in names}
    return matches


def _fitting(names: Iterable[str], part: str, ignore_case: bool) -> Iterator[str]:
    """Return the names that one part of a glob matches. A name such as `[id]` also matches itself."""
    fits = re.compile(f"{translate(part)}|{re.escape(part)}\\Z", re.IGNORECASE if ignore_case else 0).match
    return (name for name in names if fits(name if name.isascii() else paths.composed(name)))


def matching_parts(tree: Tree, pattern: str) -> frozenset[str]:
    """Return what a glob matches, where `features/*` means the features: without an extension, it leaves out the loose
    files beside directories.
    """
    matches = matching(tree, pattern)
    if "." in paths.name(pattern):
        return matches
    divided = {paths.parent(path) for path in matches if path in tree.directories}
    return frozenset(path for path in matches if path in tree.directories or paths.parent(path) not in divided)
