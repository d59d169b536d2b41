"""A proposed change to one file."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import NamedTuple

from ..documents.writing import with_condition
from ..errors import DriftmapError
from ..provenance import Provenance, stable_id
from ..text import printable
from .edit_values import (
    AddDependencies,
    CreateFile,
    DeleteEntries,
    DeleteTreeLines,
    Edit,
    ReplaceSpans,
    ReplaceText,
    SettingsEdit,
)
from .finding_kind import Severity

REVIEW = "review"
"""The kind of suggestion that a proposal becomes."""
_CHANGES_TEXT = (ReplaceText, ReplaceSpans, DeleteEntries, DeleteTreeLines)


class Point(NamedTuple):
    text: str
    citation: Provenance


class Urgency(IntEnum):
    GUESS = 0
    NEW_FILE = 1
    INFO = 2
    """The suggestion adds something true that a contract has yet to say, or mends a finding that is only info."""
    WARNING = 3
    ERROR = 4


class Weight(NamedTuple):
    """How early a suggestion is offered: by what it mends, then by how much evidence it has."""

    urgency: Urgency
    evidence: int = 0


def weight_of(severity: Severity, evidence: int = 0) -> Weight:
    """Weigh a fix by the severity of the finding that it mends."""
    return Weight(Urgency[severity.upper()], evidence)


def discovered_at(path: str, detail: str) -> Provenance:
    return Provenance("discovered", path, None, detail)


@dataclass(frozen=True, slots=True, kw_only=True)
class Suggestion:
    kind: str
    """The kind of suggestion, such as `stale-path`. It is part of the id, so it never changes."""
    verb: str
    """The word that stands before the target in the explorer's queue."""
    path: str
    """The file to edit."""
    target: str | None
    description: str
    case_for: tuple[Point, ...]
    case_against: tuple[Point, ...]
    weight: Weight
    mends: tuple[str, ...] = ()
    """The ids of the findings that it mends."""
    edit: Edit | None = None
    """What to write, or None if a person has to paste it."""
    settings_edit: SettingsEdit | None = None
    """What to write in place of an `edit`, if the file is the config or the decisions."""
    is_sure: bool = False
    """Whether the evidence leaves one right edit. If not, it is a guess. `sureness.py` decides."""
    why_paste_only: str = ""
    text: str | Callable[[], str] = ""
    """The text to paste, before any condition. The queue fills it in from the edit.

    It is a function where it has yet to be worked out, since each deletion from a long list shows the whole list.
    """
    takes_condition: bool = False
    condition: str = ""
    code: str | None = None
    """The code of the finding that it answers."""
    subject: str = ""
    """What tells it from another of its kind with the same path and target."""
    known_as: str = ""
    """The name from which its id is made, where agents load the file through a link."""
    set_title: str = ""
    """The heading over all of its kind, where a person would take them together and not file by file."""
    companions: tuple[tuple[str, CreateFile], ...] = ()
    """Further files that come with a new one, each with its path."""
    is_optional: bool = False
    """Whether it adds what nobody asked for, as a first list, a further contract or an owner does."""

    @property
    def id(self) -> str:
        return stable_id(self.kind, self.known_as or self.path, self.target or "", self.subject)

    @property
    def provenance(self) -> Provenance:
        """A suggestion is inferred until a person confirms it, however sure its evidence."""
        return replace(self.case_for[0].citation, kind="inferred", detail=self.case_for[0].text)

    @property
    def is_paste_only(self) -> bool:
        return self.edit is None and self.settings_edit is None

    @property
    def needs_own_consent(self) -> bool:
        """Whether it is a guess that changes or deletes text. That is taken by its own key or id, never in bulk."""
        return self.is_proposal or (not self.is_sure and isinstance(self.edit, _CHANGES_TEXT))

    @property
    def is_proposal(self) -> bool:
        return self.kind == REVIEW

    @property
    def mends_problem(self) -> bool:
        """Whether it mends an error or a warning."""
        return self.weight.urgency >= Urgency.WARNING

    @property
    def paste(self) -> str:
        return with_condition(self.text() if callable(self.text) else self.text, self.condition)


def reword(suggestion: Suggestion, condition: str) -> Suggestion:
    """Give a dependency the words that follow it in the list. They become one line; none removes them."""
    if not suggestion.takes_condition:
        raise DriftmapError("Only a suggestion to declare one dependency takes a condition.")
    condition = printable(" ".join(condition.split()))
    edit = replace(suggestion.edit, condition=condition) if isinstance(suggestion.edit, AddDependencies) else None
    return replace(suggestion, condition=condition, edit=edit)
