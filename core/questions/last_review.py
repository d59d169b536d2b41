"""When each contract was last reviewed, and how much of what it names has changed since."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ..findings.proof import Proof
from ..snapshot import Snapshot
from ..statements.changes import lines_naming_changes
from ..text import count

_MOST_NAMED = 3


class ReviewStanding(NamedTuple):
    contract: str
    commit: str | None = None
    """None if it has never been reviewed, or history lacks that commit."""
    changed_lines: Sequence[int] = ()
    """The lines that name something which has changed since."""

    def describe(self) -> str:
        if self.commit is None:
            return f"{self.contract} has not been reviewed."
        lines = len(self.changed_lines)
        naming = f"{count(lines, 'line')} of it {'names' if lines == 1 else 'name'}" if lines else "no line of it names"
        return f"{self.contract} was reviewed at {self.commit[:7]}, and {naming} something that has changed since."


def review_standings(snapshot: Snapshot, proof: Proof, files: Iterable[str]) -> list[ReviewStanding]:
    """Return the standing of those of some files that are contracts, the one with the most changes first."""
    standings: list[ReviewStanding] = []
    for path in sorted(snapshot.declared.contracts.keys() & files):
        commit = snapshot.proposals.reviewed.get(path)
        if commit and (reviewed := snapshot.history.files_at(commit)):
            lines = lines_naming_changes(snapshot.verdicts.grounds, proof.in_file(path), reviewed.commit)
            standings.append(ReviewStanding(path, reviewed.commit, lines or ()))
        else:
            standings.append(ReviewStanding(path))
    return sorted(standings, key=lambda standing: -len(standing.changed_lines))


def describe_standings(standings: Sequence[ReviewStanding]) -> str:
    """Say in a few sentences how some contracts stand."""
    reviewed = [standing for standing in standings if standing.commit]
    said = [standing.describe() for standing in reviewed[:_MOST_NAMED]]
    if more := len(reviewed[_MOST_NAMED:]):
        said.append(f"{more:,} more {'has' if more == 1 else 'have'} been reviewed (--json).")
    if never := len(standings) - len(reviewed):
        said.append(f"{count(never, 'contract')} {'has' if never == 1 else 'have'} had no review (`driftmap review`).")
    return " ".join(said)
