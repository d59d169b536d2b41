"""What a note says."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from ...provenance import Provenance
from ..model import LinkSeverity, Relation

RelationKind = Literal[
    "depends on", "grounded in", "part of", "supersedes", "contradicts", "evidence", "used in", "see also"
]
CalloutKind = Literal["important", "warning", "summary"]

RELATION_KINDS: tuple[RelationKind, ...] = get_args(RelationKind)
GROUNDS: tuple[RelationKind, ...] = ("depends on", "grounded in")

_SEVERITIES: dict[RelationKind, LinkSeverity] = {
    "depends on": "breaks",
    "grounded in": "breaks",
    "part of": "review",
    "see also": "review",
}
"""The kinds that are edges. The others say nothing of what a change makes wrong."""


class NoteRelation(NamedTuple):
    kind: RelationKind
    target: str | None
    """The path, or None if it is missing or is no path, as an address or plain words are not."""
    written: str
    why: str
    provenance: Provenance
    missing: bool = False


class Callout(NamedTuple):
    kind: CalloutKind
    text: str
    """Its title and body, on one line."""
    provenance: Provenance


@dataclass(frozen=True, slots=True)
class Note:
    path: str
    title: str
    provenance: Provenance
    """Its Relations section, or the relation that names it."""
    summary: str = ""
    """Its `[!summary]` callout, or else its first paragraph."""
    relations: tuple[NoteRelation, ...] = ()
    callouts: tuple[Callout, ...] = ()

    @property
    def rules(self) -> list[Callout]:
        return [callout for callout in self.callouts if callout.kind != "summary"]

    @property
    def graph_relations(self) -> Iterator[Relation]:
        """The relations that are edges of the graph."""
        for relation in self.relations:
            if relation.target and (severity := _SEVERITIES.get(relation.kind)):
                yield Relation(self.path, relation.target, relation.kind, severity, relation.provenance, relation.why)

    def related(self, *kinds: RelationKind) -> list[NoteRelation]:
        return [relation for relation in self.relations if relation.kind in kinds]
