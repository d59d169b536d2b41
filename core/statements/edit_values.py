"""The edits that a suggestion can ask for, as plain values. `core/fixes/edits` carries them out.

An edit names statements and not line numbers, so it still fits after the file has changed, and one that is already
made changes nothing.
"""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..documents.excerpts import Vicinity
from ..rules.rule import Reading
from .statement import Statement


class Meaning(NamedTuple):
    """One thing that a contract declares or gets wrong. An edit is read back and compared in these terms."""

    kind: Literal["dependency", "ban", "owner", "claim", "import", "missing dependency", "missing path"]
    target: str
    source: str = ""
    """The path that a ban binds."""


class Replacement(NamedTuple):
    statement: Statement
    old: str
    """The text to replace, inside the statement's span."""
    new: str
    is_escaped: bool = False
    """Whether `new` is spelled as a link's address already."""


@dataclass(frozen=True, slots=True)
class CreateFile:
    text: str
    dependencies: tuple[str, ...] = ()
    """Targets to list after the text, each spelled so that it reads back."""


@dataclass(frozen=True, slots=True)
class ReplaceText:
    """Put a reader's or a person's words in place of others, however those are wrapped. No words at all delete them."""

    old: str
    new: str
    line: int
    """Where the old words stood. It only chooses among places that the vicinity does not tell apart."""
    vicinity: Vicinity


@dataclass(frozen=True, slots=True)
class ReplaceSpans:
    replacements: tuple[Replacement, ...]


@dataclass(frozen=True, slots=True)
class AddDependencies:
    """Add targets to the dependency list in its own style, and start the list if there is none."""

    targets: tuple[str, ...]
    condition: str = ""


@dataclass(frozen=True, slots=True)
class AddEntry:
    """Add a path to the list or table that holds a statement, in that entry's style."""

    beside: Statement
    path: str
    purpose: str = ""
    """What the path is for. It is written only where the list describes its other entries."""


@dataclass(frozen=True, slots=True)
class AppendLine:
    """Append a line, which must read back as `meaning`."""

    line: str
    meaning: Meaning
    is_only_of_kind: bool = False
    """Whether any meaning of the same kind makes the line needless, as any owner does."""


@dataclass(frozen=True, slots=True)
class DeleteEntries:
    """Delete the list items or table rows that hold some statements, all of which name one path."""

    statements: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class AddTreeLine:
    """Draw a path in the folder of a drawn tree that holds a statement. The fields are those of `AddEntry`."""

    beside: Statement
    path: str
    purpose: str = ""


@dataclass(frozen=True, slots=True)
class DeleteTreeLines:
    """Delete some lines of drawn trees, with all that is drawn under them."""

    statements: tuple[Statement, ...]


@dataclass(frozen=True, slots=True)
class AddRule:
    """Add a `[[rules]]` table to the config."""

    reading: Reading


@dataclass(frozen=True, slots=True)
class AddDecisions:
    """Accept the imports that break a new rule. They are stored only with that rule."""

    lines: bytes
    """The decisions, as they are stored."""
    reading: Reading


SettingsEdit = AddRule | AddDecisions
"""An edit to one of driftmap's own files, and not to a contract."""

Edit = (
    CreateFile
    | ReplaceText
    | ReplaceSpans
    | AddDependencies
    | AddEntry
    | AddTreeLine
    | AppendLine
    | DeleteEntries
    | DeleteTreeLines
)
"""Edits to one file are made in this order: words must be found as they were quoted, a mended path may declare a
dependency, and an entry shows its list's style until it is deleted."""
