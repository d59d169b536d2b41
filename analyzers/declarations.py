"""Outlines of curly-brace languages, whose signatures span lines and sit among annotations and initial values."""

from dataclasses import dataclass
from functools import cache

from tree_sitter import Query, QueryCursor

from ..core.code.definitions import Definition
from .outline import signatures
from .parsing import grammar, parse

_SHORT_VALUE = 40


@dataclass(frozen=True)
class Declarations:
    grammar: str
    omitted: str
    """A query. What it captures as `noise` is left out of signatures, and so is a long `value`."""
    definitions: set[str]
    containers: set[str]
    wrappers: set[str]

    def outline(self, data: bytes) -> list[Definition]:
        root = parse(self.grammar, data)
        # Each replacement keeps the length, so that the tree's offsets still hold.
        shown = bytearray(data.replace(b"\n", b" "))
        captures = QueryCursor(_query(self.grammar, self.omitted)).captures(root)
        for name, mark, shortest in (("noise", b"", 0), ("value", "…".encode(), _SHORT_VALUE)):
            end = 0
            for start, stop in sorted((node.byte_range for node in captures.get(name, ())), key=_outermost_first):
                if start >= end and stop - start > shortest:
                    shown[start:stop], end = mark.ljust(stop - start), stop
        return signatures(
            root, bytes(shown), definitions=self.definitions, containers=self.containers, wrappers=self.wrappers
        )


def _outermost_first(span: tuple[int, int]) -> tuple[int, int]:
    return span[0], -span[1]


@cache
def _query(name: str, source: str) -> Query:
    return Query(grammar(name), source)
