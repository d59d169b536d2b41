"""One thing that a contract says, and all those of a snapshot."""

from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from ..declared.contracts.contract import Contract
from ..declared.names.absence import Absence
from ..documents.lexicon import Tag
from ..documents.passages import TextSpan
from ..documents.references import Reference
from ..provenance import Provenance


class Repeat(NamedTuple):
    """Which one a statement is, among those of its contract that have its identity."""

    lines: tuple[str, ...] = ()
    """The text of the line of each of them, in order."""
    position: int = 0


class Statement(NamedTuple):
    """One reference of a contract, with what the words around it say of it."""

    kind: str
    """The name of its `StatementKind`."""
    reference: Reference
    span: TextSpan
    provenance: Provenance
    target: str | None = None
    """The existing path that it stands for."""
    absence: Absence | None = None
    """Where the path would be, if it reads as one and nothing is there."""
    tags: frozenset[Tag] = frozenset()
    """What its own sentence says of it."""
    label_tags: frozenset[Tag] = frozenset()
    """What the nearest heading, label or list item over it hands down."""
    is_ruled_out: bool = False
    """Whether a negation bears on it. Then it is never a dependency, and is never offered as one."""
    opens_entry: bool = False
    """Whether a list item or a table's row starts with it, and so is about it."""
    is_in_inventory: bool = False
    """Whether any entry of its list or table starts with a path that exists."""
    clause_tags: frozenset[Tag] = frozenset()
    """What the words that bear on it directly say: those of its own clause, and its column's title."""
    places: tuple[str, ...] = ()
    """For a path that is not there, each place where it may be meant to be, the likeliest first."""
    is_summary: bool = False
    """Whether it only sums up other statements, as an inventory does its entries. It has the span of the first."""
    label: str = ""
    """The word that marks it at the end of its line, if it has no span and its kind's name would not do."""
    detail: Hashable = None
    """What else it says, in a record of its kind's own."""
    occurrence: Repeat = Repeat()

    @property
    def path(self) -> str | None:
        """The path that it names, whether or not that exists. It may only look like one."""
        return self.absence.path if self.absence else self.target or next(iter(self.places), None)

    @property
    def line_text(self) -> str:
        """The line on which it starts, as written."""
        return "".join(self.occurrence.lines[self.occurrence.position :][:1])

    @property
    def is_whole_line(self) -> bool:
        """Whether a whole sentence or list makes it, so that it has no stretch of text of its own."""
        return self.span.end_column == 0 and self.span.end_line == self.span.line

    @property
    def identity(self) -> Hashable:
        """What it has in common with other mentions of the same thing. Its `occurrence` tells it from those."""
        return self.kind, self.reference.written, self.path, self.tags


def line_statement(kind: str, provenance: Provenance, text: str) -> Statement:
    """Make a statement that a whole sentence or list makes. `text` is how it is shown."""
    line = provenance.line or 1
    return Statement(kind, Reference(text, "word", line), TextSpan(line, 0, line, 0), provenance)


class Statements:
    """The statements of a snapshot's contracts and skills. Each file is read once, when it is first asked about."""

    def __init__(self, read: Callable[[Contract], Sequence[Statement]]) -> None:
        self._read = read
        self._by_path: dict[str, Sequence[Statement]] = {}
        self._entry_targets: dict[str, set[str | None]] = {}

    def of(self, contract: Contract) -> Sequence[Statement]:
        if contract.path not in self._by_path:
            self._by_path.setdefault(contract.path, self._read(contract))
        return self._by_path[contract.path]

    def has_entry_for(self, contract: Contract, path: str) -> bool:
        """Tell whether an entry of one of a contract's lists or tables is about an existing path."""
        if contract.path not in self._entry_targets:
            self._entry_targets[contract.path] = {one.target for one in self.of(contract) if one.opens_entry}
        return path in self._entry_targets[contract.path]
