"""A proposed change to one file."""

from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from ..documents.writing import with_condition
from ..edits.operations import Declare, Edit
from ..errors import DriftmapError
from ..provenance import Provenance, stable_id
from ..text import printable

Kind = Literal[
    "missing-dependency",
    "stale-dependency",
    "stale-path",
    "rule",
    "missing-contract",
    "unknown-owner",
    "missing-link",
    "review",
]


class Point(NamedTuple):
    text: str
    citation: Provenance


class Weight(NamedTuple):
    """How early a suggestion is offered: by what it mends, then by how much evidence it has."""

    urgency: int
    evidence: int = 0


ERROR, WARNING, UNSAID, NEW_FILE, GUESS = range(4, -1, -1)
"""Urgencies. `UNSAID` is something true that a contract has yet to say."""


@dataclass(frozen=True, slots=True)
class Suggestion:
    kind: Kind
    path: str
    """The file to edit."""
    target: str | None
    description: str
    case_for: tuple[Point, ...]
    case_against: tuple[Point, ...]
    weight: Weight
    edit: Edit | None = None
    """None if it is paste-ready only."""
    why_paste_only: str = ""
    text: str = ""
    """`paste`, before the condition. The queue fills it in from the edit."""
    condition: str = ""
    code: str | None = None
    """The code of the finding that it answers."""
    subject: str = ""
    """What tells it from another of its kind with the same path and target."""

    @property
    def id(self) -> str:
        return stable_id(self.kind, self.path, self.target or "", self.subject)

    @property
    def provenance(self) -> Provenance:
        """A suggestion is a guess until a person confirms it, however sure its evidence."""
        return replace(self.case_for[0].citation, kind="inferred", detail=self.case_for[0].text)

    @property
    def paste(self) -> str:
        return with_condition(self.text, self.condition)

    @property
    def takes_condition(self) -> bool:
        return self.kind == "missing-dependency" and self.target is not None


def reword(suggestion: Suggestion, condition: str) -> Suggestion:
    """Give a dependency the words that follow it in the list. They become one line; none removes them."""
    if not suggestion.takes_condition:
        raise DriftmapError("Only a suggestion to declare one dependency takes a condition.")
    condition = printable(" ".join(condition.split()))
    edit = replace(suggestion.edit, condition=condition) if isinstance(suggestion.edit, Declare) else None
    return replace(suggestion, condition=condition, edit=edit)
