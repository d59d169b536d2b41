"""What an agent is told before it stops: the rules that its change broke, and the contract lines most at stake."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..declared.contracts.contract import Contract
from ..findings.check import Finding
from ..provenance import stable_id
from ..repository.credentials import mask_credentials
from ..repository.history import CommitFiles
from ..snapshot import Snapshot
from ..text import count, lines
from .briefs.change import ChangedFile, changes_since, lines_written_since, start_of_change
from .briefs.data import inert
from .signs.model import ENOUGH, Sign
from .signs.weighing import SuspectLine, suspect_lines

__all__ = ["Reminder", "ReminderRequest", "ask_reminder"]

_WORTH_A_LOOK, _FILLED_TO = 0.75, 4
"""Once a line has enough strength, those with this much are raised too, until there are this many in all."""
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
    strong = sum(one.strength >= ENOUGH for one in fresh)
    return Reminder(base.commit, fresh[: max(strong, _FILLED_TO)] if strong else [], breaches)


def _id_of_breach(finding: Finding) -> str:
    return stable_id(finding.id, *sorted({one.provenance.source for one in finding.imports}))


def _lines_at_stake(snapshot: Snapshot, base: CommitFiles, files: Sequence[ChangedFile]) -> Iterator[RaisedLine]:
    by_contract: dict[str, list[SuspectLine]] = defaultdict(list)
    for suspect in suspect_lines(snapshot, files, _WORTH_A_LOOK):
        by_contract[suspect.contract.path].append(suspect)
    for path, suspects in by_contract.items():
        contract = suspects[0].contract
        shown = lines(mask_credentials(contract.text.removeprefix("\ufeff")))
        attended = _attended_to(snapshot, base, contract)
        for suspect in suspects:
            if suspect.number not in attended:
                text = shown[suspect.number - 1].strip()
                cause = _cause(suspect.signs[0], text)
                yield RaisedLine(stable_id(path, text), path, suspect.number, text, cause, suspect.strength)


def _cause(sign: Sign, shown: str) -> str:
    """Say what the change did. A word that the line does not show may be a part of a masked credential."""
    if sign.word and sign.word.lower() in shown.lower():
        return f"removed `{sign.word}` from {sign.path}"
    return f"{sign.event}:{sign.number}" if sign.number else sign.event


def _attended_to(snapshot: Snapshot, base: CommitFiles, contract: Contract) -> set[int]:
    """Return the lines that the change has rewritten, and those that a stored proposal corrects."""
    proposed = (one for one in snapshot.proposals.proposals if one.path == contract.path and one.rule is None)
    rows = lines(contract.text)
    return lines_written_since(base, contract) | {
        one.line for one in proposed if one.old.strip().partition("\n")[0] in "".join(rows[one.line - 1 : one.line])
    }
