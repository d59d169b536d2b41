"""The names in one source file, as far as that file alone can tell."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

if TYPE_CHECKING:
    from .expressions import Expression, Structure, Symbol

UseKind = Literal["call", "read", "write", "type", "import", "override"]

Chain = tuple[str, ...]
"""A name with all that qualifies it: `a.b.c` and `a::b::c` are both `("a", "b", "c")`."""

EVERYTHING = "*"
DEFAULT = "default"
"""The export that an import takes without writing its name."""
PACKAGE_NAME = "<package>"
"""Stands for the name that an imported package gives itself."""


class Binding(NamedTuple):
    """A name that an import brings into a file, or that an export gives out."""

    local: Chain
    """How the file writes it. It is `(EVERYTHING,)` for a wildcard, and empty if the file only passes it on."""
    targets: tuple[str, ...]
    """The files or directories that it comes from. It is the file itself for an export of its own name."""
    taken: Chain
    """What it takes from them. It is empty for the module itself."""
    line: int
    """It is 0 where no statement imports the name, as when code writes it in full."""
    exported: str = ""
    """The name under which other files can take it in turn, or `EVERYTHING`."""
    start: int = 0
    end: int = 1 << 62
    """The bytes between which it is visible."""


class Occurrence(NamedTuple):
    """A word where it stands in code, outside any import."""

    line: int
    kind: UseKind | Literal["parameter"]
    """Two declarations count: a member's, as an `override`, and a `parameter`, which may ask for a fixture."""
    expression: "Expression"


class FileNames(Protocol):
    @property
    def library(self) -> "Mapping[str, Expression]":
        """The types and functions of the file's language that pass types on, such as its lists."""
        ...

    @property
    def constructor_words(self) -> Sequence[str]:
        """The words that call a constructor without its type's name."""
        ...

    def bindings(self, word: str = "") -> Sequence[Binding]:
        """Return at least the bindings that take, bind or export a word, which may be `EVERYTHING`, or all."""
        ...

    def occurrences(self, word: str, lines: range | None = None) -> Sequence[Occurrence]: ...

    def declared(self, word: str) -> "Sequence[Symbol]":
        """Return the declarations of a name at the file's top level, other than imports."""
        ...

    def symbols(self, word: str) -> "Sequence[Symbol]":
        """Return the declarations of a name at the top level, and as a member of anything."""
        ...

    def members(self, part: str) -> "Sequence[Symbol]":
        """Return the members that have a `chain`, and a name of which this is a part. It may be empty."""
        ...

    def may_join(self, word: str) -> bool:
        """Tell from the text alone whether a type here may have a base of some name among others."""
        ...

    def subtypes(self, word: str) -> "Sequence[Structure]":
        """Return the types whose heads hold a word, as when it is one of their bases."""
        ...

    def additions(self, type_name: str, member: str) -> "Sequence[Structure]":
        """Return the blocks that add to a type of some name. With a `member`, only those that declare it."""
        ...
