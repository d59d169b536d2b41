"""How strongly all the signs in a change bear on each line."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ...code.searched_file import is_aside
from ...declared.contracts.contract import Contract
from ...repository import paths
from ...snapshot import Snapshot
from ..briefs.change import ChangedFile, why_skipped
from ..briefs.terms import Rarity
from .lists import longer_lists
from .lost_paths import lost_paths
from .lost_words import LostWords
from .model import ContractLines, Sign, changed_rows
from .quotations import new_values, quotations

_OUT_OF_SCOPE = 0.5


class SuspectLine(NamedTuple):
    contract: Contract
    number: int
    strength: float
    signs: Sequence[Sign]
    """The strongest first."""


def suspect_lines(snapshot: Snapshot, files: Sequence[ChangedFile], least: float) -> list[SuspectLine]:
    """Return the lines whose strength is at least `least`, the strongest first.

    A line's strength is the sum of its strongest sign of each kind.
    """
    contracts = [one for one in snapshot.declared.own_contracts if not why_skipped(snapshot, one)]
    if not contracts or not files:
        return []
    lines = ContractLines(contracts, Rarity(snapshot))
    changes = changed_rows((file, is_aside(snapshot.code, file.path)) for file in files)
    lost = LostWords(lines, changes)
    weaker = lost.dwindling(), quotations(lines, changes), new_values(lines, changes), longer_lists(lines, changes)
    kinds = lost_paths(snapshot, lines, files), lost.gone(snapshot), *(_discounted(lines, kind) for kind in weaker)
    signs: dict[int, list[Sign]] = defaultdict(list)
    for kind in kinds:
        strongest = {sign.line: sign for sign in sorted(kind, key=_rank)}
        for index, sign in strongest.items():
            signs[index].append(sign)
    suspects: list[SuspectLine] = []
    for index, own in sorted(signs.items()):
        if (strength := sum(sign.strength for sign in own)) >= least:
            line = lines.all[index]
            suspects.append(SuspectLine(line.contract, line.number, strength, sorted(own, key=_rank, reverse=True)))
    return sorted(suspects, key=lambda suspect: -suspect.strength)


def _rank(sign: Sign) -> tuple[float, int]:
    """Order signs from the weakest. Of two words that are as rare, the longer says more."""
    return sign.strength, len(sign.word)


def _discounted(lines: ContractLines, signs: Iterable[Sign]) -> Iterator[Sign]:
    """Weaken signs that may be chance, above all those from a file that the line neither governs nor names."""
    for sign in signs:
        line = lines.all[sign.line]
        scopes = line.contract.placement.scopes
        is_near = paths.name(sign.path) in line.text or any(scope.covers(sign.path) for scope in scopes)
        yield sign._replace(strength=sign.strength * lines.share * (1 if is_near else _OUT_OF_SCOPE))
