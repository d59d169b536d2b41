"""What the past is asked about a line of a contract, and what it answers."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..code.name_lines import NameRole
from ..code.words import Search
from ..declared.contracts.contract import Contract
from ..repository.history import Commit

Span = Literal[
    # The commit that wrote the line, and the one that first mentioned the thing.
    "mention",
    # Those, and the commits after them.
    "later",
    # One commit, and no earlier than the last few dozen. It is for a thing that the code would not lack for long.
    "recent",
]
"""Which commits are tried as a witness, besides the last one and the base of a comparison."""


class PathSearch(NamedTuple):
    """A search for a path that is at one of some places or, failing those, that ends in `tail`."""

    places: tuple[str, ...]
    tail: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class Lookup:
    """A name or a path that a line of a contract gives, and that is not there now."""

    contract: Contract
    line: int
    written: str
    """How the line spells it."""
    search: Search | PathSearch
    """How to find it in an earlier commit."""
    needs_own_line: bool = False
    """Whether only a commit that has this very line can be a witness, and not one that has an earlier mention."""
    span: Span = "mention"


class Breakage(NamedTuple):
    """What history shows of a line that is untrue: that it once held, and what ended that."""

    witness: str
    """A commit at which the contract said it, and it held."""
    was_at: str
    """The file that held the name, or the path that it named. If the contract has moved, so has that path."""
    commit: Commit | None = None
    """The commit that broke it, if that is known and is committed."""
    is_uncommitted: bool = False
    successor: str | None = None
    """Where the path went, or the name that took the name's place."""
    was_moved: bool = False
    """Whether the commit moved the path. With no `successor`, it has since left that place too."""
    was_defined: bool = False
    """Whether the name was that of a definition or a folder of ours. A string or a key may be another's to name."""
    role: NameRole | None = None
    """How the witness had the name, if a file's text had it."""
    was_scattered: bool = False
    """Whether the path is a directory of which `successor` took only some, or that was merged into another."""
    namesake: str | None = None
    """A path of the same name that has come since the witness. One that stood beside it then is another thing."""
    is_line_older: bool = False
    """Whether the very line was there while it held. A later line may be telling of the change."""
