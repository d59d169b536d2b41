"""What build systems have in common: nested projects, XML files, dotted names, and dependencies passed on."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

from ..core.code.model import Package
from ..core.provenance import Provenance
from ..core.repository import paths
from .interface import Project

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

_Item = TypeVar("_Item")
_MOST_PARTS = 64


def load_xml(project: Project, path: str) -> "Element | None":
    """Parse XML and drop the namespaces from its tags, since project files are written both with and without them."""
    from xml.etree import ElementTree

    root = project.load(path, lambda text: ElementTree.fromstring(text.lstrip()), ElementTree.ParseError)
    for element in () if root is None else root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def reachable(starts: Iterable[_Item], following: Callable[[_Item], Iterable[_Item]]) -> dict[_Item, int]:
    """Return each item with its number of steps from a start, nearest first."""
    steps = dict.fromkeys(starts, 0)
    queue = list(steps)
    for item in queue:
        for other in following(item):
            if other not in steps:
                steps[other] = steps[item] + 1
                queue.append(other)
    return steps


def several(places: Iterable[str]) -> str:
    """Return the problem of an import that could mean any of `places`."""
    first, second, *rest = sorted(places)
    return f"could be {first} or {second}" + (f", or {len(rest):,} more" if rest else "")


def prefixes(name: str) -> list[str]:
    """Return the prefixes of a dotted name, such as `a`, `a.b` and `a.b.c` for `a.b.c`."""
    parts = name.split(".", _MOST_PARTS) if name else []
    return [".".join(parts[:end]) for end in range(1, len(parts) + 1)]


def namespace_packages(declared: Iterable[tuple[str, str]], detail: str) -> Iterator[Package]:
    """Yield the namespaces that lie in one directory, given pairs of a namespace and a file in it."""
    homes: dict[str, dict[str, str]] = defaultdict(dict)
    for name, path in declared:
        homes[name].setdefault(paths.parent(path), path)
    for name, directories in homes.items():
        if name and len(directories) == 1:
            [(directory, path)] = directories.items()
            yield Package(name, directory, Provenance("discovered", path, None, detail))
