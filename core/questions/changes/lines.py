"""The lines of the contracts that a change may have made untrue."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ...provenance import Provenance
from ...repository import paths
from ...repository.history import CommitFiles
from ..briefs.answer import why_skipped
from ..briefs.change import changes_among
from ..briefs.pieces import EvidencePiece, pieces_of_change
from ..briefs.stakes import AT_STAKE, Stakes
from ..briefs.terms import Rarity, is_whole_name, terms_of
from ..diff.comparison import Comparison

_WITH_A_NAME, _WITH_WORDS = 1.5 * AT_STAKE, 2.4 * AT_STAKE
"""The least strength of a line that has a name from the change, and of one that only shares words with it.

A brief leaves it to a model to pass over the lines that share one rare word, which a person is not asked to do.
"""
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
    contracts = [one for one in after.declared.own_contracts if not why_skipped(after, one)]
    if not contracts or not comparison.files:
        return []
    base = CommitFiles(before.basis.commit or "", before.tree, before.source, before.privacy)
    files, rarity = changes_among(after, base, comparison.files).files, Rarity(after)
    pieces = [piece for file in files for piece in pieces_of_change(file)]
    faults = {(one.contract.path, one.line): one.reason for one in comparison.statements}
    found: list[tuple[bool, float, LineAtStake]] = []
    for contract in contracts:
        stakes = Stakes(after, contract, rarity)
        causes: dict[int, list[tuple[float, str, int | None]]] = defaultdict(list)
        for piece in pieces:
            changed = (row.number for row in piece.rows if row.mark == "+")
            start = next(changed, None) or next((row.number for row in piece.rows if row.mark == "|"), None)
            for number, strength in stakes.of_piece(piece).items():
                if strength >= _WITH_WORDS or (strength >= _WITH_A_NAME and _has_name(stakes.lines[number - 1], piece)):
                    causes[number].append((strength, piece.path, start))
        for file in files:
            for number, strength in stakes.of_file(file).items():
                causes[number] += [(strength, file.path, None)] if strength >= _WITH_A_NAME else []
        for number, text in enumerate(stakes.lines, 1):
            strong = sorted(causes[number], key=lambda one: -one[0])
            fault = faults.get((contract.path, number), "")
            if strong or fault:
                starts: dict[str, int | None] = {}
                for _, path, start in strong:
                    starts.setdefault(path, start)
                line = LineAtStake(Provenance("declared", contract.path, number), text.strip(), starts, fault)
                found.append((not fault, -strong[0][0] if strong else 0, line))
    found.sort(key=lambda entry: entry[:2])
    return [line for rank, (_, _, line) in enumerate(found) if line.fault or rank < _MOST_LINES]


def _has_name(line: str, piece: EvidencePiece) -> bool:
    """Tell whether a line names a piece's file, or a name of several words that the piece changes or lies in."""
    return paths.name(piece.path) in line or any(
        is_whole_name(term) and piece.terms.get(term, 0) > 1 for term in terms_of([line])
    )
