"""How a language writes and declares names, and how far each declaration is visible."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tree_sitter import Node

from ..core.code.names import Binding
from ..core.code.whole_words import word_starts
from .excerpting import BodySyntax
from .interface import WrittenImport
from .parsing import text
from .selectors import Selector

if TYPE_CHECKING:
    from .expression_syntax import ExpressionSyntax

ANY_FIELD = "*"
_LOOK_BEHIND = 40


class ParsedFile(NamedTuple):
    path: str
    data: bytes
    root: Node
    references: Sequence[WrittenImport]
    targets: Callable[[WrittenImport], tuple[str, ...]]
    """Says where an import in this file leads."""

    def text(self, node: Node | None) -> str:
        return text(node, self.data) if node else ""

    def lineages(self, word: str) -> Iterator[tuple[int, list[Node]]]:
        """Yield each place where a word stands whole, with the nodes that hold it, the innermost first."""
        for start in word_starts(self.data, word):
            yield start, self.lineage(start, start + len(word.encode()))

    def words(self, word: str, within: Node | None = None) -> Iterator[Node]:
        """Yield the nodes whose whole text is a word."""
        base, size = within.start_byte if within else 0, len(word.encode())
        for start in word_starts(self.data[base : within.end_byte] if within else self.data, word):
            node = self._smallest(base + start, base + start + size)
            if self.data[node.start_byte : node.end_byte].removeprefix(b"r#") == word.encode():
                yield node

    def around_each(self, within: Node, before: bytes, text: bytes, after: bytes) -> Iterator[Node]:
        """Yield the smallest node that holds each place where a text stands between two patterns."""
        start, data, match_after = within.start_byte - 1, self.data, re.compile(after).match
        while text and (start := data.find(text, start + 1, within.end_byte)) >= 0:
            if not (closing := match_after(data, start + len(text))):
                continue
            if not before:
                yield self._smallest(start, closing.end())
            elif opening := re.compile(before + rb"\Z").search(data, max(start - _LOOK_BEHIND, 0), start):
                yield self._smallest(opening.start(), closing.end())

    def lineage(self, start: int, end: int) -> list[Node]:
        leaf = self._smallest(start, end)
        found = [self.root]
        while found[-1] != leaf and (child := found[-1].child_with_descendant(leaf)):
            found.append(child)
        return found[::-1]

    def _smallest(self, start: int, end: int) -> Node:
        """Return the smallest node that holds some bytes. A keyword that serves as a name is that name."""
        leaf = self.root.descendant_for_byte_range(start, end) or self.root
        parent = None if leaf.is_named else leaf.parent
        return parent if parent and parent.type.endswith("identifier") and parent.child_count == 1 else leaf


class DeferredBindings:
    """The bindings of one statement, which are read only once a search asks for a word that it spells."""

    __slots__ = ("_bindings", "_read", "_statement", "written")

    def __init__(self, file: ParsedFile, statement: Node, read: Callable[[Node], Iterable[Binding]]) -> None:
        self.written = file.data[statement.start_byte : statement.end_byte]
        self._statement, self._read = statement, read
        self._bindings: list[Binding] | None = None

    def read(self) -> list[Binding]:
        if self._bindings is None:
            self._bindings = list(self._read(self._statement))
        return self._bindings


@dataclass(frozen=True, eq=False, repr=False)
class NameSyntax:
    """The collections hold node types. With only a grammar, every identifier is a use and no scope is known."""

    grammar: Callable[[str, bytes], tuple[str, bytes]]
    """Gives a file's grammar, and its code on the lines that it has in the file."""
    bindings: Callable[[ParsedFile], Iterable[Binding | DeferredBindings]] = lambda _file: ()
    imports: Collection[str] = ()
    """The statements in which words are bindings, and no occurrences."""
    members: Collection[str] = ()
    """The identifiers that refer to something only after a receiver."""
    binders: Mapping[str, Selector] = field(default_factory=dict[str, Selector])
    """What declares a name, each with the selector of the name or the pattern."""
    patterns: Collection[str] = ()
    """What may stand between a binder and its names."""
    scopes: Collection[str] = ()
    sequential: Collection[str] = ()
    """The binders whose names are visible only after them."""
    labels: Mapping[str, Selector] = field(default_factory=dict[str, Selector])
    """What holds a name that is neither a use nor a variable, such as a keyword argument's, each with its field."""
    reread: Callable[[ParsedFile, list[Node]], bool | None] = lambda _file, _lineage: None
    """Says whether a word is a use where its node's type misleads, and else gives None."""
    is_constant_pattern: Callable[[list[Node]], bool] = lambda _lineage: False
    """Tells whether a word in a pattern is compared with, and so declares nothing."""
    has_type_only_names: bool = False
    """Whether a value may have the name of an interface or an alias, and be another thing."""
    with_markup: Callable[[str, bytes, bytes], bytes] = lambda _path, _data, code: code
    """Adds to a file's code the expressions in the markup around it."""
    expressions: "Callable[[str], ExpressionSyntax] | None" = None
    """Loads the tables for a file's expressions, which a scan does not need. Without them, uses are matched by name."""
    closed_scopes: Collection[str] = ()
    """The scopes whose names are out of sight in the methods inside them."""
    declaration: re.Pattern[bytes] | None = None
    """The start of a top-level statement that binds only its own name, and that a search for another can skip."""
    bodies: Callable[[str], BodySyntax | None] = lambda _path: None
    """Gives the form of a file's function bodies, of which a search for a member can skip most."""


def scope_in(lineage: list[Node], syntax: NameSyntax) -> Node | None:
    return next((node for node in lineage if node.type in syntax.scopes), None)


def is_in_field(parent: Node, name: str, child: Node) -> bool:
    return child in parent.children_by_field_name(name)
