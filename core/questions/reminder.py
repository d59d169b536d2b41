"""What an agent is told before it stops: the rules that its change broke, and the contract lines most at stake.

It weighs a change as a brief does, but asks for much more, since it interrupts.
"""

import json
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..declared.contracts.contract import Contract
from ..findings.check import Finding
from ..provenance import stable_id
from ..repository.credentials import mask_credentials
from ..repository.history import CommitFiles
from ..snapshot import Snapshot
from ..text import count, lines
from .briefs.answer import start_of_change, why_skipped
from .briefs.change import ChangedFile, changes_since
from .briefs.data import inert
from .briefs.evidence import lines_written_since
from .briefs.losses import Losses
from .briefs.pieces import pieces_of_change
from .briefs.stakes import Bearing, Stakes
from .briefs.terms import Rarity

__all__ = ["Reminder", "ReminderRequest", "ask_reminder"]

_WORTH_A_STOP = 4.0
"""The strength that some line must have. One rare word that the whole change removes has about this."""
_WORTH_A_LOOK = 3.6
"""The strength from which further lines are raised with that one."""
_LOST_TERM, _LOST_PHRASE = 1.5, 2
"""What a line's rarest term and phrase count for, if the whole change has lost them, beside what one piece shows."""
_MOST_LINES, _MOST_RULES = 8, 5
_LONGEST_LINE = 300


@dataclass(frozen=True)
class ReminderRequest:
    since: str
    """The commit at which the change starts."""
    untouched: Collection[str] = ()
    """The files that differ from that commit by somebody else's work."""
    raised: Collection[str] = ()
    """The ids of all that the agent has been told before."""
    new_findings: Sequence[Finding] = ()
    """The findings that the commit did not have. Only those that break a rule are raised."""


class RaisedLine(NamedTuple):
    id: str
    """It comes from the line's text, and so outlasts edits above it."""
    path: str
    line: int
    text: str
    cause: str
    strength: float


@dataclass(frozen=True)
class Reminder:
    base: str
    lines: Sequence[RaisedLine]
    """The most at stake first."""
    broken_rules: Sequence[Finding]

    @property
    def ids(self) -> set[str]:
        return {*(line.id for line in self.lines), *map(_id_of_breach, self.broken_rules)}

    @property
    def text(self) -> str:
        """The message for the agent, which is empty if there is nothing to say."""
        return "\n".join([*self._about_rules(), *self._about_lines()]).strip()

    def _about_rules(self) -> Iterator[str]:
        if self.broken_rules:
            yield "driftmap: your change breaks an import rule. Mend the import, or tell the user why it must stay.\n"
            yield from (inert(f"{one.provenance.place}: {one.message}") for one in self.broken_rules[:_MOST_RULES])
            if more := len(self.broken_rules[_MOST_RULES:]):
                yield f"{more:,} more: `driftmap check --since {self.base:.12}`"
            yield ""

    def _about_lines(self) -> Iterator[str]:
        if not self.lines:
            return
        yield "driftmap: your change may have made these lines of the repository's instructions untrue.\n"
        for raised in sorted(self.lines[:_MOST_LINES], key=lambda one: (one.path, one.line)):
            yield inert(f"{raised.path}:{raised.line}: {raised.text}", _LONGEST_LINE)
            yield inert(f"    (you {raised.cause})")
        if more := len(self.lines[_MOST_LINES:]):
            yield f"{count(more, 'more line')}: `driftmap brief --since {self.base:.12}`, or the tool `brief`"
        evidence = [{"path": "…", "quote": "from a line of code that is there now, or that you removed"}]
        example = {"path": "…", "line": 1, "old": "words of that line", "new": "…", "why": "…", "evidence": evidence}
        yield (
            "\nIf they are all still true, just stop. Otherwise give the corrections to driftmap's `propose` tool, or "
            "to `driftmap propose -`, and then stop. The user confirms each one."
        )
        yield json.dumps({"base": self.base, "proposals": [example]}, ensure_ascii=False)


def ask_reminder(snapshot: Snapshot, request: ReminderRequest) -> Reminder:
    """Return what to tell an agent. The snapshot need not have read its code. Raises `DriftmapError`."""
    base = start_of_change(snapshot, request.since)
    assert base, "a revision was given"
    breaches = [
        finding
        for finding in request.new_findings
        if finding.group == "violations"
        and any(one.provenance.source not in request.untouched for one in finding.imports)
        and _id_of_breach(finding) not in request.raised
    ]
    files = [file for file in changes_since(snapshot, base).files if file.path not in request.untouched]
    weighed = [] if snapshot.privacy.problem or not files else list(_lines_at_stake(snapshot, base, files))
    fresh = sorted((one for one in weighed if one.id not in request.raised), key=lambda one: -one.strength)
    return Reminder(base.commit, fresh if fresh and fresh[0].strength >= _WORTH_A_STOP else [], breaches)


def _id_of_breach(finding: Finding) -> str:
    return stable_id(finding.id, *sorted({one.provenance.source for one in finding.imports}))


def _lines_at_stake(snapshot: Snapshot, base: CommitFiles, files: Sequence[ChangedFile]) -> Iterator[RaisedLine]:
    # A test or a new file seldom refutes a line.
    weighed = [file for file in files if not snapshot.code.is_test(file.path)]
    pieces = [piece for file in weighed if file.old_path for piece in pieces_of_change(file)]
    losses, rarity = Losses(weighed), Rarity(snapshot)
    for contract in snapshot.declared.own_contracts:
        if why_skipped(snapshot, contract):
            continue
        stakes = Stakes(snapshot, contract, rarity)
        of_pieces = ((piece.versions.file, stakes.of_piece(piece)) for piece in pieces)
        by_part = _strongest_causes([*((file, stakes.of_file(file)) for file in files), *of_pieces])
        by_phrase, by_term = _strongest_causes(losses.bearings(stakes.lines, rarity)), stakes.of_losses(losses.terms)
        causes = by_part | by_phrase
        strengths = {number: _LOST_TERM * by_term.get(number, 0) for number in causes}
        for share, strongest in ((1, by_part), (_LOST_PHRASE, by_phrase)):
            for number, (strength, _) in strongest.items():
                strengths[number] += share * strength
        if raised := {number for number, strength in strengths.items() if strength >= _WORTH_A_LOOK}:
            shown = lines(mask_credentials(contract.text.removeprefix("\ufeff")))
            for number in sorted(raised - _attended_to(snapshot, base, contract)):
                text, cause = shown[number - 1].strip(), causes[number][1].event
                yield RaisedLine(stable_id(contract.path, text), contract.path, number, text, cause, strengths[number])


def _strongest_causes(bearings: Iterable[tuple[ChangedFile, Bearing]]) -> dict[int, tuple[float, ChangedFile]]:
    """Return the greatest strength that any file has on each line, with that file."""
    causes: dict[int, tuple[float, ChangedFile]] = {}
    for file, bearing in bearings:
        for number, strength in bearing.items():
            if number not in causes or strength > causes[number][0]:
                causes[number] = strength, file
    return causes


def _attended_to(snapshot: Snapshot, base: CommitFiles, contract: Contract) -> set[int]:
    """Return the lines that the change has rewritten, and those that a stored proposal corrects."""
    proposed = (one for one in snapshot.proposals.proposals if one.path == contract.path and one.rule is None)
    rows = lines(contract.text)
    return lines_written_since(base, contract) | {
        one.line for one in proposed if one.old.strip().partition("\n")[0] in "".join(rows[one.line - 1 : one.line])
    }
