"""What has been worked out from single files, kept from one state of the repository to the next."""

from collections.abc import Callable, Collection, Hashable
from typing import Any, TypeVar

from .source import Source

Fact = TypeVar("Fact")


class FileMemo:
    """Reads a file once for each question, and again only after it has changed."""

    def __init__(self, source: Source, known: dict[tuple[str, Hashable], Any] | None = None) -> None:
        self._source, self._known = source, known or {}

    def after(self, source: Source, changed: Collection[str]) -> "FileMemo":
        """Return the memo of another state, in which only the `changed` files differ."""
        return FileMemo(source, {key: fact for key, fact in self._known.copy().items() if key[0] not in changed})

    def of(self, path: str, read: Callable[..., Fact], *more: Hashable) -> Fact:
        """Return `read(source, path, *more)`, which may look at no other file."""
        if (key := (path, (read, *more))) not in self._known:
            self._known[key] = read(self._source, path, *more)
        return self._known[key]
