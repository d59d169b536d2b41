"""Entries that name so much of a folder that they may be meant as a list of all of it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...declared.names.resolver import NameResolver
from ...repository import paths
from ..statement import Statement

_FEWEST = 3
_NO_MEMBERS = frozenset({"agents", "claude", "readme", "index", "mod", "main", "lib", "doc"})
"""The names of the files that speak for a folder, and are no member of it."""


class Inventory(NamedTuple):
    directory: str
    members: tuple[tuple[str, int], ...]
    """Each child of the directory that has an entry, with the entry's line."""
    others: tuple[str, ...]
    """The children of the same sort that have none."""


def read_inventories(names: NameResolver, statements: Iterable[Statement]) -> Iterator[Statement]:
    """Yield a statement for each folder and sort of member, at the first entry. It lists at least half of them."""
    groups: dict[tuple[str, str], dict[str, Statement]] = defaultdict(dict)
    for statement in statements:
        path = statement.target
        if (
            statement.kind == "path"
            and statement.opens_entry
            and path
            and path != paths.ROOT
            and not _is_to_make(statement)
        ):
            groups[paths.parent(path), _sort(names, path)].setdefault(path, statement)
    for (directory, sort), listed in groups.items():
        if len(listed) < _FEWEST:
            continue
        manners = {_manner(names, path) for path in listed}
        alike = (path for path in names.tree.children(directory) if _sort(names, path) == sort)
        others = tuple(path for path in alike if path not in listed and _manner(names, path) in manners - {None})
        if len(others) <= len(listed):
            members = tuple((path, statement.span.line) for path, statement in listed.items())
            first = next(iter(listed.values()))
            inventory = Inventory(directory, members, others)
            yield first._replace(kind="inventory", target=directory, detail=inventory, is_summary=True)


def _is_to_make(statement: Statement) -> bool:
    """Tell whether an entry is a step of a recipe or an example, whose file only happens to have a namesake here."""
    return not statement.label_tags.isdisjoint(("creation", "example"))


def _sort(names: NameResolver, path: str) -> str:
    return "/" if path in names.tree.directories else paths.extension(path)


def _manner(names: NameResolver, path: str) -> tuple[str, bool] | None:
    """Tell what a list may leave out as a whole: hidden members, private ones and tests."""
    name = paths.name(path)
    stem = name.partition(".")[0].lower()
    serves_folder = stem in _NO_MEMBERS or stem in names.code.conventions_of(path).folder_stems or stem.startswith("__")
    if path in names.tree.files and serves_folder:
        return None
    files = [file for file in names.tree.files_under(path)[:50] if file in names.code.files]
    return name[0] if name[0] in "._" else "", bool(files) and all(map(names.code.is_test, files))
