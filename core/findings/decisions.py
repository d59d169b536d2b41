"""The suggestions that people rejected, the findings that they accepted and the rules that they confirmed."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from ..declared.problems import Mistake
from ..rules.decided import Confirmation, RuleDecisions
from ..rules.rule import PROPOSED_RULE
from ..rules.tables import Table, read_table
from .known_imports import KnownImport

DECISIONS = ".driftmap/decisions.jsonl"


@dataclass(frozen=True, slots=True)
class Decision:
    id: str
    decision: Literal["rejected", "accepted", "confirmed"]
    kind: str = ""
    """A suggestion's kind or a finding's code."""
    path: str = ""
    target: str | None = None
    reason: str = ""
    files: tuple[str, ...] = ()
    """For a broken rule, the files that were accepted. Any other file that breaks it is reported."""
    imports: Mapping[str, tuple[KnownImport, ...]] = field(default_factory=dict[str, tuple[KnownImport, ...]])
    """The imports that were accepted in each of those files."""
    whole_files: frozenset[str] = frozenset()
    """Those of the files in which any import is accepted."""
    fingerprints: Mapping[str, str] = field(default_factory=dict[str, str])
    """What each of those files is known by if it is renamed."""
    sentence: str = ""
    """For a rule, its sentence. The decision holds only while the contract has that."""
    rule: Table | None = None
    """The reading that was confirmed, in the keys of a `[[rules]]` table."""


@dataclass(frozen=True)
class Decisions:
    by_id: Mapping[str, Decision] = field(default_factory=dict[str, Decision])
    mistakes: tuple[Mistake, ...] = ()
    unknown: tuple[Mistake, ...] = ()
    """The first line with each `decision` that is not known. It may be mistyped, or come from a later version."""

    also_rejected: frozenset[str] = frozenset()
    """The ids of the rules that were rejected under another id."""

    def __iter__(self) -> Iterator[Decision]:
        return iter(
            sorted(
                self.by_id.values(),
                key=lambda decision: (decision.path, decision.kind, decision.target or "", decision.id),
            )
        )

    @cached_property
    def rejected_ids(self) -> frozenset[str]:
        return frozenset(id for id, decision in self.by_id.items() if decision.decision == "rejected")

    @cached_property
    def about_rules(self) -> RuleDecisions:
        confirmed = (decision for decision in self.by_id.values() if decision.decision == "confirmed")
        return RuleDecisions(
            self.rejected_ids | self.also_rejected,
            [
                Confirmation(made.id, made.path, made.sentence, read_table(made.rule), made.kind == PROPOSED_RULE)
                for made in confirmed
                if made.rule
            ],
        )

    def rejects(self, id: str) -> bool:
        return id in self.rejected_ids
