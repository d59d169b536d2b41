"""Counting verdicts, and saying what was checked in the same words for the commands and the explorer."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ..repository.history import History, Reach
from ..text import count
from .judgement import Judgement

_LIMITS: dict[Reach | None, tuple[str, str]] = {
    "none": ("there is no git history", "Run driftmap in a git clone"),
    "shallow": ("this clone is shallow", "`git fetch --unshallow` gets the history"),
    "partial": ("this clone is partial", "A clone made without `--filter` has all that is needed"),
}


class Tally(NamedTuple):
    holds: int = 0
    broken: int = 0
    """Without those that are dismissed or switched off."""
    doubtful: int = 0
    unchecked: int = 0
    dismissed: int = 0
    switched_off: int = 0
    lacking_witness: int = 0
    """How many of the doubtful ones a whole history might show to be broken."""
    history: Reach | None = None
    """How much history there is, if some statement lacks a witness."""

    @property
    def total(self) -> int:
        return self.holds + self.broken + self.doubtful + self.unchecked + self.dismissed + self.switched_off


def tally(statements: Sequence[Judgement], reach: Reach | None) -> Tally:
    counts = Counter((found.waiver if found.verdict == "broken" else None) or found.verdict for found in statements)
    lacking = sum(statement.lacks_witness for statement in statements) if reach else 0
    return Tally(
        holds=counts["holds"],
        broken=counts["broken"],
        doubtful=counts["doubtful"],
        unchecked=counts["unchecked"],
        dismissed=counts["dismissed"],
        switched_off=counts["switched off"],
        lacking_witness=lacking,
        history=reach if lacking else None,
    )


def limited_reach(statements: Sequence[Judgement], history: History) -> Reach | None:
    """Return how much history there is, if it is not whole and that matters. Only then is git asked."""
    reach = history.reach() if any(statement.lacks_witness for statement in statements) else "whole"
    return None if reach == "whole" else reach


class TallyPhrase(NamedTuple):
    text: str
    about: str
    """The verdict that it counts, or `waived`."""


def tally_phrases(tally: Tally, *, is_brief: bool = False) -> list[TallyPhrase]:
    """Return the counts as phrases. The brief form has only those that hold and those that are broken."""
    if not tally.total:
        return [TallyPhrase("no references to check", "unchecked")]
    holding = f"{tally.holds:,}" if is_brief else count(tally.holds, "reference")
    others = (
        (tally.doubtful, "doubtful", "doubtful"),
        (tally.unchecked, "unchecked", "unchecked"),
        (tally.dismissed, "broken but dismissed", "waived"),
        (tally.switched_off, "broken but switched off", "waived"),
    )
    return [
        TallyPhrase(f"{holding} {'holds' if tally.holds == 1 else 'hold'}", "holds"),
        TallyPhrase(f"{tally.broken:,} broken", "broken" if tally.broken else "unchecked"),
        *(TallyPhrase(f"{number:,} {words}", about) for number, words, about in others if number and not is_brief),
    ]


def describe_tally(tally: Tally) -> str:
    """Say in whole sentences what was checked, and what could not be for want of history."""
    counts = ", ".join(phrase.text for phrase in tally_phrases(tally))
    limit = "What the prose says of them is not checked." if tally.total else ""
    return " ".join(filter(None, (f"{counts[0].upper()}{counts[1:]}.", limit, describe_missing_history(tally))))


def describe_missing_history(tally: Tally) -> str:
    if not tally.lacking_witness:
        return ""
    cause, remedy = _LIMITS[tally.history]
    return f"{count(tally.lacking_witness, 'statement')} lacked a witness and may be broken, since {cause}. {remedy}."
