"""Maven's and Gradle's modules, and what a path says under their layout, `MODULE/src/SOURCE_SET/LANGUAGE/`."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...core.repository import paths
from ..wildcards import glob_matches

_SOURCE_SET = re.compile(r"(?:^|/)src/([^/]+)/(?:java\d*|kotlin|scala|groovy|resources)/")
_TEST_SET = re.compile(r"^(?:it|jmh)$|(?:^|[-_])test|Test")
_TEST_PATH = re.compile(r"(?:^|/)(?:tests?|javatests)/|(?:Tests?|[a-z0-9]IT)\.\w+$")


class BuildModule(NamedTuple):
    """A Maven module or Gradle project."""

    directory: str
    manifest: str = ""
    names: tuple[str, ...] = ()
    needs: frozenset[str] = frozenset()
    """The directories of the modules that it depends on."""
    groups: frozenset[str] = frozenset()
    """The group ids of its other dependencies."""
    build: str = ""
    """Where a script may add dependencies that cannot be read, the directory whose modules it may add."""
    substitutes: frozenset[str] = frozenset()
    """Those of `needs` that no script names, and that an included build only offers."""


def source_set(path: str) -> tuple[str, str]:
    """Return the module's directory and the source set's name.

    Outside the layout, return the file's directory and no name.
    """
    matches = list(_SOURCE_SET.finditer(path))
    return (path[: matches[-1].start()] or paths.ROOT, matches[-1][1]) if matches else (paths.parent(path), "")


def source_root(path: str) -> str:
    """Return the start of a path, up to where its package's folders begin. It is empty outside the layout."""
    return path[: max((match.end() for match in _SOURCE_SET.finditer(path)), default=0)]


def is_test(path: str) -> bool:
    # Inside the layout only the set counts: a testing library's own code is full of `test` and `Test`.
    names = _SOURCE_SET.findall(path)
    return any(map(_TEST_SET.search, names)) if names else _TEST_PATH.search(path) is not None


class SuiteClass(NamedTuple):
    """A class that holds tests."""

    path: str
    name: str
    """Its name with its package."""
    tags: frozenset[str]
    """The tags and categories of the class as a whole."""
    all_tags: frozenset[str]
    """Those of the class, and of any test in it."""

    def is_chosen(self, included: Sequence[str], excluded: Sequence[str]) -> bool:
        """Tell whether lists of tags leave any of its tests. An expression over tags is taken to leave some."""

        def has_any(tags: frozenset[str], listed: Sequence[str]) -> bool:
            return any(entry == tag or entry.endswith(f".{tag}") for entry in listed for tag in tags)

        is_open = not included or any(re.search(r"[!&|(]", entry) for entry in included)
        return (is_open or has_any(self.all_tags, included)) and not has_any(self.tags, excluded)

    def matches(self, pattern: str) -> bool:
        """Tell whether an Ant pattern for source or class files, such as `**/*IT.java`, takes the class in."""
        stem = re.sub(r"\.(?:java|kt|class|\*)$", "", pattern.strip()).replace(".", "/")
        stem += "**" if stem.endswith("/") else ""
        return glob_matches(stem if "/" in stem else f"**/{stem}", self.name.replace(".", "/"))
