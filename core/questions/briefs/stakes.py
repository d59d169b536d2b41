"""Which lines of a contract some evidence bears on, and how strongly."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from heapq import heappop, heappush
from math import log
from operator import mul

from ...declared.contracts.contract import Contract
from ...documents.file_names import is_markdown
from ...repository import paths
from ...snapshot import Snapshot
from ...text import lines
from .change import ChangedFile
from .pieces import MOST_FOR_A_TERM, EvidencePiece
from .terms import Rarity, is_whole_name, terms_of

Bearing = Mapping[int, float]
"""The lines that one piece of evidence bears on, each with how strongly."""

AT_STAKE = 1.5
"""The strength from which a line is at stake. One rare word that is removed has about twice this."""
WORTH_A_BRIEF = 1.0
"""If no line is at stake, the nearest ones are from this strength, which one rare word that is added has."""
PROVEN = 8.0
"""The strength for a line that names a path which has gone, or that has a finding."""
_SHARES = (1, 0.6, 0.4, 0.2)
"""What the best few shared terms count for. The rest do not, or a long line would bear on everything."""
_IN_TESTS, _IN_PROSE, _OUT_OF_SCOPE = 1 / 3, 0.6, 0.3
_NEGLIGIBLE = 0.3
_MOST_OFFERED = 300


class Stakes:
    """Weighs evidence against one contract."""

    def __init__(self, snapshot: Snapshot, contract: Contract, rarity: Rarity) -> None:
        self._snapshot, self._contract = snapshot, contract
        self.lines = lines(contract.text.removeprefix("\ufeff"))
        self._lines_by_term: dict[str, list[int]] = defaultdict(list)
        for number, line in enumerate(self.lines, 1):
            for term in terms_of([line]):
                self._lines_by_term[term].append(number)
        self._weights = {
            term: spread_over(on, rarity.of(term) * (1.5 if is_whole_name(term) else 0.5 if term.isdigit() else 1))
            for term, on in self._lines_by_term.items()
        }
        self._share = cache(self._share_of)
        self._able_at = cache(self._terms_able_at)
        self._lines_by_path: dict[str, list[int]] = defaultdict(list)
        for statement in snapshot.statements.of(contract):
            if statement.path and not statement.is_summary:
                self._lines_by_path[statement.path].append(statement.span.line)

    def of_piece(self, piece: EvidencePiece) -> Bearing:
        share, counts = self._share(piece.path), piece.terms
        shared: dict[int, list[float]] = defaultdict(list)
        for term in counts.keys() & self._able_at(share):
            if (strength := share * counts[term] * self._weights[term]) >= _NEGLIGIBLE:
                for number in self._lines_by_term[term]:
                    shared[number].append(strength)
        for number in self._naming(piece.versions.file):
            shared[number].append(AT_STAKE)
        return {number: _sum_of_best(strengths) for number, strengths in shared.items()}

    def of_file(self, file: ChangedFile) -> Bearing:
        """Weigh the bare fact that a file came, went or moved, against the lines that name it or a folder above it."""
        if file.old_path == file.new_path:
            return {}
        bearing: dict[int, float] = {}
        for path in filter(None, (file.new_path, file.old_path)):
            for steps, above in enumerate(paths.lineage(path)):
                is_gone = above not in self._snapshot.tree
                strength = (
                    PROVEN if is_gone else AT_STAKE * self._share(path) if steps < 3 and above != paths.ROOT else 0
                )
                bearing |= dict.fromkeys(self._lines_by_path.get(above, ()) if strength else (), strength)
        old = file.old_path.removeprefix(f"{self._contract.directory}/")
        if "." in old[1:] and old in self._contract.text:
            # It may be written in a form that makes no statement.
            bearing |= {number: PROVEN for number, line in enumerate(self.lines, 1) if old in line}
        return bearing

    def _terms_able_at(self, share: float) -> set[str]:
        """Return the terms that can count at all in a file with some share. Far from the contract, few can."""
        return {term for term, weight in self._weights.items() if share * MOST_FOR_A_TERM * weight >= _NEGLIGIBLE}

    def _naming(self, file: ChangedFile) -> Iterable[int]:
        named = self._lines_by_path
        if file.old_path not in named and file.new_path not in named:
            return ()
        return (number for path in {file.old_path, file.new_path} for number in named.get(path, ()))

    def _share_of(self, path: str) -> float:
        if path in self._lines_by_path:
            return 1
        is_in_scope = any(scope.covers(path) for scope in self._contract.placement.scopes)
        is_named = any(above in self._lines_by_path for above in paths.lineage(path) if above != paths.ROOT)
        kind = _IN_TESTS if self._snapshot.code.is_test(path) else _IN_PROSE if is_markdown(path) else 1
        return kind if is_in_scope or is_named else kind * _OUT_OF_SCOPE


def spread_over(numbers: Sequence[int], weight: float) -> float:
    """Return what a term or a phrase counts for on each of the lines that have it. The more they are, the less."""
    return weight / (1 + log(len(numbers)) / 3)


def strongest(bearings: Iterable[Bearing]) -> dict[int, float]:
    """Return the greatest strength that any evidence has on each line."""
    greatest: dict[int, float] = {}
    for bearing in bearings:
        for number, strength in bearing.items():
            if strength > greatest.setdefault(number, 0):
                greatest[number] = strength
    return greatest


def offer_pieces(bearings: Mapping[EvidencePiece, Bearing], is_taken: Callable[[EvidencePiece], bool]) -> None:
    """Offer the pieces to `is_taken`, the most useful first.

    A line counts for less with each piece that is taken for it, so that one subject cannot fill the brief.
    """
    worth: dict[int, float] = defaultdict(lambda: 1.0)

    def use(piece: EvidencePiece) -> float:
        if not bearings[piece]:
            return 0
        gains = [strength * strength * worth[number] for number, strength in bearings[piece].items()]
        return _sum_of_best(gains) / (piece.size + 400) ** 0.5

    # A piece's use only falls, so one that is still first when weighed again is the best of all.
    waiting = sorted((-use(piece), order, piece) for order, piece in enumerate(bearings))[:_MOST_OFFERED]
    while waiting:
        _, order, piece = heappop(waiting)
        if waiting and (again := (-use(piece), order, piece)) > waiting[0]:
            heappush(waiting, again)
        elif is_taken(piece):
            for number, strength in bearings[piece].items():
                worth[number] *= 0.5 if strength >= AT_STAKE else 1


def _sum_of_best(strengths: Sequence[float]) -> float:
    return strengths[0] if len(strengths) == 1 else sum(map(mul, _SHARES, sorted(strengths, reverse=True)))
