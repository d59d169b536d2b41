"""The lines of the contracts that a change may have made untrue."""

from collections.abc import Mapping
from typing import NamedTuple

from ...provenance import Provenance
from ...repository.history import CommitFiles
from ...text import lines
from ..briefs.change import changes_among, why_skipped
from ..diff.comparison import Comparison
from ..signs.weighing import suspect_lines

_WORTH_SHOWING = 0.6
"""The least strength of a line. It is less than the hook asks for, since a list interrupts nobody."""
_MOST_LINES = 20


class LineAtStake(NamedTuple):
    place: Provenance
    text: str
    files: Mapping[str, int | None]
    """The changed files that bear on it, the one that does so most first, each with the line that does."""
    fault: str = ""
    """Why it no longer holds, if that is known."""


def lines_at_stake(comparison: Comparison) -> list[LineAtStake]:
    """Return the lines that no longer hold, and then the few on which the changed code bears most."""
    before, after = comparison.before, comparison.after
    contracts = {one.path: one for one in after.declared.own_contracts if not why_skipped(after, one)}
    if not contracts or not comparison.files:
        return []
    base = CommitFiles(before.basis.commit or "", before.tree, before.source, before.privacy)
    suspects = suspect_lines(after, changes_among(after, base, comparison.files).files, _WORTH_SHOWING)
    signs = {(one.contract.path, one.number): one.signs for one in suspects}
    faults = {
        (one.contract.path, one.line): one.reason for one in comparison.statements if one.contract.path in contracts
    }
    places = sorted(dict.fromkeys((*signs, *sorted(faults))), key=lambda place: place not in faults)

    def line_at(path: str, number: int) -> LineAtStake:
        files: dict[str, int | None] = {}
        for sign in signs.get((path, number), ()):
            files[sign.path] = files.get(sign.path) or sign.number
        text = "".join(lines(contracts[path].text.removeprefix("\ufeff"))[number - 1 : number]).strip()
        return LineAtStake(Provenance("declared", path, number), text, files, faults.get((path, number), ""))

    return [line_at(*place) for place in places[: max(_MOST_LINES, len(faults))]]
