"""Which files and directories moved between two snapshots, judged by content and name.

This pairs the files of any two states, as git's rename detection does for commits. Where a directory went is then
for `past/moves.py` to say, as it is with git's pairs.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping

from ...findings.fingerprints import distinct_lines, likeness
from ...past.moves import Relocation
from ...repository import paths
from ...repository.tree import Tree
from ...snapshot import Snapshot

Moves = Mapping[str, str]
Lines = Mapping[str, frozenset[bytes]]

_COMMON = 20
"""A line found in more new files than this says nothing about which is which."""


def renames(before: Snapshot, after: Snapshot) -> dict[str, str]:
    """Return the new path of each source file, document, imported file and directory that is gone from its old one."""
    gone, new = before.tree.files - after.tree.files, after.tree.files - before.tree.files
    if not gone or not new:
        return {}
    return with_directories(pair_files(_lines(before, gone), _lines(after, new)), before.tree, after.tree)


def with_directories(moved: Moves, before: Tree, after: Tree) -> dict[str, str]:
    """Add to the new paths of some files those of the directories that went with them."""
    relocation = Relocation(moved, before.files - after.files, after.files - before.files)
    left = sorted(path for path in paths.with_folders(moved) if path in moved or path not in after)
    return {path: home for path in left if (home := relocation.destination_of(path))}


def pair_files(gone: Lines, new: Lines) -> dict[str, str]:
    """Return the new file that each of some files became, given the distinct lines of both."""
    old_lines, new_lines = dict(gone), dict(new)
    moved: dict[str, str] = {}
    for pair_up in (_identical, find_alike, _namesakes):
        for old, path in list(pair_up(old_lines, new_lines)):
            if old in old_lines and path in new_lines:
                moved[old] = path
                del old_lines[old], new_lines[path]
    return moved


def _lines(snapshot: Snapshot, files: Iterable[str]) -> dict[str, frozenset[bytes]]:
    code = snapshot.code
    compared = (
        path
        for path in sorted(files)
        if path in code.files or paths.extension(path) == ".md" or code.imports_into(path)
    )
    return {path: distinct_lines(snapshot.source, path) for path in compared}


def _matches(old: Lines, new: Lines, key: Callable[[str, Lines], Hashable]) -> Iterable[tuple[list[str], list[str]]]:
    groups: dict[Hashable, tuple[list[str], list[str]]] = defaultdict(lambda: ([], []))
    for side, files in enumerate((old, new)):
        for path in files:
            groups[key(path, files)][side].append(path)
    return groups.values()


def _identical(old: Lines, new: Lines) -> Iterator[tuple[str, str]]:
    for olds, news in _matches(old, new, lambda path, files: (files[path], paths.name(path))):
        yield from zip(olds, news, strict=False)
    for olds, news in _matches(old, new, lambda path, files: files[path] or path):
        yield from zip(olds, news, strict=False)


def find_alike(old: Lines, new: Lines) -> list[tuple[str, str]]:
    """Return pairs that share at least half of their lines, most alike first."""
    holders: dict[bytes, list[str]] = defaultdict(list)
    for path, lines in new.items():
        for line in lines:
            holders[line].append(path)
    scored: list[tuple[float, str, str]] = []
    for path, lines in old.items():
        for other in {other for line in lines if len(holders[line]) <= _COMMON for other in holders[line]}:
            if (share := likeness(lines, new[other])) >= 0.5:
                scored.append((-share, path, other))
    return [(path, other) for _, path, other in sorted(scored)]


def _namesakes(old: Lines, new: Lines) -> Iterator[tuple[str, str]]:
    """Pair files by name. A move can rewrite most of a short file, as its relative imports change."""
    for olds, news in _matches(old, new, lambda path, _: paths.name(path)):
        if len(olds) == len(news) == 1:
            yield olds[0], news[0]
