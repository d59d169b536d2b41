"""Definitions by name, and the lines that use them."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, Protocol

from ..provenance import Provenance
from .definitions import DefinitionKind

SEPARATOR = "::"


class PlacedDefinition(NamedTuple):
    """A definition that can be asked about as `path::name`."""

    path: str
    name: str
    """The name, after those of the types that it is a member of, as in `Cart.total`."""
    kind: DefinitionKind
    line: int
    end_line: int
    signature: str

    @property
    def id(self) -> str:
        return f"{self.path}{SEPARATOR}{self.name}"

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", self.path, self.line, f"defines {self.name}")


class Use(NamedTuple):
    """A line that refers to a definition."""

    definition: PlacedDefinition
    path: str
    line: int
    within: str
    """The name of the innermost definition around it, which is empty at a file's top level."""
    resolved: bool
    """Whether imports and scopes lead to the definition. If not, only the name matches, in a file that can reach it."""
    is_test: bool
    role: Literal["import", "re-export", "reference"]
    text: str
    """The line, without its indentation."""

    @property
    def provenance(self) -> Provenance:
        how = self.role if self.resolved else f"{self.role}, matched by name,"
        return Provenance("discovered", self.path, self.line, f"{how} of {self.definition.name}")


class UseFinder(Protocol):
    """Parses only the files that a question needs, and each only once. Any thread may ask."""

    def definitions_in(self, path: str) -> Sequence[PlacedDefinition]:
        """Return a file's top-level definitions and their members, by line. An unreadable file has none."""
        ...

    def definitions_named(self, name: str) -> Sequence[PlacedDefinition]:
        """Return the definitions whose name is `name`, or ends in a dot and `name`."""
        ...

    def uses_of(self, definitions: Sequence[PlacedDefinition]) -> Sequence[Use]:
        """Return the uses of any of the definitions, by path and line."""
        ...

    def uses_in(self, definition: PlacedDefinition) -> Sequence[Use]:
        """Return the uses of other definitions that a definition's own lines make, by line."""
        ...
