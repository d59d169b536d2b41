"""The glyph and the word for each kind of fact, so that colour is never the only sign.

A glyph has one meaning, which the kinds that share it refine by their words.

The key of each is also the name of its colour, in the explorer's themes and in a command's output.
"""

from typing import NamedTuple


class Mark(NamedTuple):
    glyph: str
    word: str


MARKS: dict[str, Mark] = {
    # Provenance.
    "declared": Mark("■", "declared"),
    "discovered": Mark("●", "discovered"),
    "inferred": Mark("◇", "inferred"),
    "memory": Mark("≈", "memory"),
    # An edge's status.
    "backed": Mark("■", "declared ✓"),
    "unbacked": Mark("↑", "declared, no code"),
    "unverifiable": Mark("○", "declared"),
    "reversed": Mark("✗", "declared, reversed"),
    "undeclared": Mark("↓", "not declared"),
    "banned": Mark("✗", "banned"),
    "tests": Mark("·", "tests"),
    # A note's relation or a deliverable's need, which has no status.
    "relation": Mark("■", "declared"),
    # A finding's severity.
    "error": Mark("✗", "error"),
    "warning": Mark("!", "warning"),
    "info": Mark("·", "info"),
    # A statement's verdict.
    "holds": Mark("✓", "holds"),
    "broken": Mark("✗", "broken"),
    "doubtful": Mark("?", "doubtful"),
    "unchecked": Mark("○", "unchecked"),
    # A rule's status, where it is no verdict.
    "kept": Mark("✓", "kept"),
    "unconfirmed": Mark("?", "unconfirmed"),
    # What a change did to a cycle or a public definition.
    "cycle-new": Mark("↺", "new"),
    "cycle-grew": Mark("↺", "grew"),
    "cycle-shrank": Mark("↺", "shrank"),
    "cycle-gone": Mark("✓", "gone"),
    "removed": Mark("−", "removed"),
    "signature": Mark("Δ", "new signature"),
    # A suggestion that a person has accepted, and that is not written yet.
    "staged": Mark("»", "staged"),
    # A link's severity.
    "breaks": Mark("▲", "breaks"),
    "may-break": Mark("△", "may-break"),
    "types": Mark("△", "types"),
    "review": Mark("△", "review"),
}
