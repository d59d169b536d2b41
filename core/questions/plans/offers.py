"""The few moves that do most to end a cycle, for the fewest imports rewritten.

The candidates are the files at either end of the cycle's cut, and the folders around them. Each is first scored with
the layers held as they are, which is quick, and the best are then tried in full.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ...code.cycles import Pair, cut_of_all_cycles, cycles_among, heights
from ...code.model import Import
from ...errors import DriftmapError
from ...graph.matrix import Cycle, Matrix, as_structure
from ...repository import paths
from ...text import count
from .steps import Move
from .trial import Trial

_MOST_OFFERS, _MOST_TRIED = 5, 12
_LARGEST_SHARE = 0.5
"""Moving more of a member than this is merging it with another, which hides a cycle and does not end it."""
_COST_OF_A_MOVE = 10
"""What a move costs before any import is rewritten, counted in imports."""


class Offer(NamedTuple):
    moves: tuple[Move, ...]
    to_cut: int
    """How many imports would still have to be cut to end the cycle."""
    members: int
    """How many members its largest remnant would have."""
    rewrites: int

    def describe(self) -> str:
        left = f"leaves {count(self.to_cut, 'import')} to cut in a cycle of {self.members:,}"
        return f"{left if self.members else 'ends the cycle'}; rewrites {count(self.rewrites, 'import')}"


class _Guess(NamedTuple):
    worth: float
    move: Move
    part: str
    """The row that it would join, or become."""


def offer_moves(trial: Trial, matrix: Matrix, cycle: Cycle) -> list[Offer]:
    """Return single moves, the best first, and last all that help together. `matrix` is a map of the trial's result."""
    links, offers = _Links(trial, matrix, cycle), list[tuple[_Guess, Offer]]()
    before = links.left_by([])[0]
    for guess in islice(_apart(sorted(links.guesses(), key=lambda guess: (-guess.worth, guess.move))), _MOST_TRIED):
        if (offer := _tried(trial, links, [guess])) and offer.to_cut < before:
            offers.append((guess, offer))
    already = len(trial.edits)

    def worth(offer: Offer) -> tuple[bool, float]:
        return not offer.members, (before - offer.to_cut) / (_COST_OF_A_MOVE + max(0, offer.rewrites - already))

    best = sorted(offers, key=lambda pair: worth(pair[1]), reverse=True)[:_MOST_OFFERS]
    helping = [guess for guess, _ in best[:1]]
    for guess, _ in best[1:]:
        helping += [guess] if links.left_by([*helping, guess]) < links.left_by(helping) else []
    together = _tried(trial, links, helping) if len(helping) > 1 else None
    shown = filter(None, (*(offer for _, offer in best), together))
    return [offer._replace(rewrites=max(0, offer.rewrites - already)) for offer in shown]


def _tried(trial: Trial, links: "_Links", guesses: Sequence[_Guess]) -> Offer | None:
    try:
        for guess in guesses:
            trial = trial.then(guess.move)
    except DriftmapError:
        return None
    return Offer(tuple(guess.move for guess in guesses), *links.left_by(guesses), len(trial.edits))


def _apart(guesses: Iterable[_Guess]) -> Iterator[_Guess]:
    """Leave out each guess that moves a part of what a better one does, or more than it."""
    taken: list[str] = []
    for guess in guesses:
        path = guess.move.source
        if not any(paths.holds(other, path) or paths.holds(path, other) for other in taken):
            taken.append(path)
            yield guess


class _Links:
    """The imports among the rows of a map, from which any move's effect on one cycle is counted."""

    def __init__(self, trial: Trial, matrix: Matrix, cycle: Cycle) -> None:
        self._tree, self._code, self._matrix, self._cycle = trial.after.tree, trial.after.code, matrix, cycle
        links = {pair: link for pair, edge in matrix.cells.items() if (link := as_structure(edge))}
        self._weights = Counter({pair: len(link.imports) or 1 for pair, link in links.items()})
        self._rows = {child.path for child in matrix.children}
        self._row_of: dict[str, str] = {}
        for (near, far), link in links.items():
            for one in link.imports:
                self._row_of[one.source], self._row_of[one.target] = near, far
        cut = {(edge.source, edge.target) for one in matrix.cycles for edge in one.cut}
        self._heights = heights(links.keys() - cut)
        self._languages: dict[str, set[str]] = defaultdict(set)
        for path, row in self._row_of.items():
            files = filter(None, map(self._code.files.get, self._tree.children(path) or (path,)))
            self._languages[row].update(file.language for file in files)

    def guesses(self) -> Iterator[_Guess]:
        candidates = {
            (path, self._row_of[end], self._code.files[one.source].language)
            for one in self._cycle.imports
            for end in one[:2]
            for path in paths.lineage(end)
            if self._is_movable(path, self._row_of[end])
        }
        return filter(None, (self._best_place(*candidate) for candidate in candidates))

    def left_by(self, guesses: Sequence[_Guess]) -> tuple[int, int]:
        """Return how many imports would have to be cut after some moves, and the size of the largest cycle."""

        def later(path: str, row: str) -> str:
            return next((guess.part for guess in guesses if paths.holds(guess.move.source, path)), row)

        weights = self._weights.copy()
        for one, pair in {one: pair for guess in guesses for one, pair in self._across(guess.move.source)}.items():
            weights[pair] -= 1
            weights[later(one.source, pair[0]), later(one.target, pair[1])] += 1
        own = {*self._cycle.members, *(guess.part for guess in guesses)}
        links = {pair: weight for pair, weight in weights.items() if weight > 0 and pair[0] != pair[1]}
        cycles = [members for members in cycles_among(links) if members & own]
        inside = {pair: links[pair] for members in cycles for pair in links if members.issuperset(pair)}
        return sum(map(inside.__getitem__, cut_of_all_cycles(inside))), max(map(len, cycles), default=0)

    def _is_movable(self, path: str, row: str) -> bool:
        """Tell whether a path is a lesser part of a row, and can go alone. A package's own file or a barrel cannot."""
        if path == row or not paths.holds(row, path) or self._row(path) != row:
            return False
        is_lesser = len(self._tree.files_under(path)) <= _LARGEST_SHARE * len(self._tree.files_under(row))
        if not is_lesser or path not in self._code.files:
            return is_lesser
        scoping, name = self._code.conventions_of(path).scoping, paths.name(path)
        return not (self._code.files[path].scope or name == scoping.package_file or name.startswith(scoping.barrels))

    def _row(self, path: str) -> str:
        return self._row_of.get(path) or next((above for above in paths.lineage(path) if above in self._rows), "")

    def _across(self, path: str) -> Iterator[tuple[Import, Pair]]:
        """Yield the imports of the map that enter or leave a path, each with the rows at its ends."""
        for one in (*self._code.imports_from(path), *self._code.imports_into(path)):
            if not one.test and paths.holds(path, one.source) != paths.holds(path, one.target):
                pair = self._row(one.source), self._row(one.target)
                if all(pair):
                    yield one, pair

    def _best_place(self, path: str, row: str, language: str) -> _Guess | None:
        """Return the move that leaves the fewest of a path's imports running up the layers, if any is a gain."""
        needs, users = Counter[str](), Counter[str]()
        for one, (near, far) in self._across(path):
            if paths.holds(path, one.source):
                needs[far] += 1
            else:
                users[near] += 1
        height = self._height

        def upward(level: float, joined: str) -> int:
            against = (n for other, n in needs.items() if other != joined and height(other) >= level)
            return sum(against) + sum(n for other, n in users.items() if other != joined and height(other) <= level)

        now, ties = upward(height(row), row), needs + users
        # At an equal gain, an existing folder beats a new one, and the folder with more ties beats another.
        places = [(upward(height(other), other), -ties[other], other) for other in self._homes(ties, row, language)]
        apart = min(upward(height(other) + side, "") for other in ties for side in (-0.5, 0.5))
        alone = paths.child(paths.parent(row) if row != self._matrix.directory else row, paths.name(path))
        for left, _, part in sorted([*places, (apart, 1, alone)]):
            target = alone if part == alone else paths.child(part, paths.name(path))
            if left < now and target not in self._tree and paths.name(target) not in self._stems(paths.parent(target)):
                cost = _COST_OF_A_MOVE + sum(not paths.holds(path, one.source) for one in self._code.imports_into(path))
                return _Guess((now - left) / cost, Move(path, target), part)
        return None

    def _stems(self, folder: str) -> set[str]:
        return {paths.name(path).removesuffix(paths.extension(path)) for path in self._tree.children(folder)}

    def _homes(self, ties: Mapping[str, int], row: str, language: str) -> Iterator[str]:
        """Yield the other rows that are folders of code in a language, among the cycle and a path's neighbours."""
        for other in {*ties, *self._cycle.members} - {row, self._matrix.directory}:
            if other in self._tree.directories and language in self._languages[other]:
                yield other

    def _height(self, row: str) -> int:
        return self._heights.get(row, 0)
