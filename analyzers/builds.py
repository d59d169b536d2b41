"""What build systems have in common: XML project files, dotted names, and dependencies that are passed on."""

import weakref
from collections.abc import Callable, Iterable
from typing import TypeVar
from xml.etree import ElementTree

from .interface import Project

Item = TypeVar("Item")
_MOST_PARTS = 64


def once(read: Callable[[Project], Item]) -> Callable[[Project], Item]:
    """Lets a language's `packages` and its resolver share one reading of the build files.

    The result is kept while the project lives, so it must hold no reference to the project.
    """
    results: dict[int, Item] = {}

    def shared(project: Project) -> Item:
        if id(project) not in results:
            results[id(project)] = read(project)
            weakref.finalize(project, results.pop, id(project))
        return results[id(project)]

    return shared


def load_xml(project: Project, path: str) -> ElementTree.Element | None:
    """With no namespaces in its tags, since project files are written both with and without them."""
    root = project.load(path, lambda text: ElementTree.fromstring(text.lstrip()), ElementTree.ParseError)
    for element in () if root is None else root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def reachable(starts: Iterable[Item], following: Callable[[Item], Iterable[Item]]) -> dict[Item, int]:
    """Each item with its number of steps from a start, nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for item in queue:
        for other in following(item):
            if other not in steps:
                steps[other] = steps[item] + 1
                queue.append(other)
    return steps


def several(places: Iterable[str]) -> str:
    """The problem of an import that could mean any of `places`."""
    first, second, *rest = sorted(places)
    return f"could be {first} or {second}" + (f", or {len(rest):,} more" if rest else "")


def prefixes(name: str) -> list[str]:
    """`a`, `a.b` and `a.b.c`, for `a.b.c`."""
    parts = name.split(".", _MOST_PARTS) if name else []
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]
