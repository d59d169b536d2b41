"""Filling a budget with pieces, so that none comes without its prerequisites."""

from collections import Counter
from collections.abc import Callable, Iterable
from math import inf
from typing import NamedTuple

from ...provenance import Provenance
from .model import BudgetTooSmall, DetailLevel, SlicePart


class Shown(NamedTuple):
    """A part of a file, by line numbers."""

    signatures: frozenset[int] = frozenset()
    """The lines that stand as rows of an outline."""
    lines: frozenset[int] = frozenset()
    """The lines that stand as they are written."""

    def __or__(self, other: "Shown") -> "Shown":
        return Shown(self.signatures | other.signatures, self.lines | other.lines)


class Piece(NamedTuple):
    """One block of a slice's text, at one level of detail."""

    key: tuple[str, ...]
    """A slice holds one piece for each key."""
    part: SlicePart
    text: str
    """The text starts a line and ends one, so that the pieces' token counts add up."""
    provenance: Provenance | None = None
    """A heading has none, and is no item."""
    path: str = ""
    reason: str = ""
    detail: DetailLevel = "full"
    level: int = 0
    """Of two pieces with one key, the higher says all that the lower does, and replaces it."""
    shown: Shown = Shown()


Prerequisites = Callable[[Piece], Iterable[Piece]]


class PackedPiece(NamedTuple):
    piece: Piece
    tokens: int


class Packing:
    def __init__(self, count: Callable[[str], int], prerequisites: Prerequisites) -> None:
        self.held: dict[tuple[str, ...], PackedPiece] = {}
        self.spent: Counter[SlicePart] = Counter()
        self._count = count
        self._prerequisites = prerequisites
        self._limit = inf
        self._steps: list[list[tuple[tuple[str, ...], PackedPiece | None]]] = []

    @property
    def room(self) -> float:
        return self._limit - self.spent.total()

    def holds(self, piece: Piece) -> bool:
        return piece.key in self.held and self.held[piece.key].piece.level >= piece.level

    def shown(self, key: tuple[str, ...]) -> Shown:
        return self.held[key].piece.shown if key in self.held else Shown()

    def fit(
        self, budget: float, fill: Callable[[], object], render: Callable[[], str], spare: float = 0
    ) -> tuple[str, int]:
        """Return the final text and its tokens. What is held already must stay; `fill` offers the rest, best first.

        `spare` tokens are not offered to it.
        """
        smallest = self._count(render())
        if smallest > budget:
            raise BudgetTooSmall(smallest)
        self._limit = max(0, budget - smallest - spare) + self.spent.total()
        self._steps.clear()
        fill()
        # The pieces' counts are a forecast; only the count of the whole text is a promise.
        while (tokens := self._count(text := render())) > budget:
            self._give_back(tokens - budget)
        return text, tokens

    def offer(self, pieces: Iterable[Piece], share: float = inf) -> bool:
        """Take each piece that fits, with all that it needs, spending at most `share`. Tells whether all did."""
        limit = min(self._limit, self.spent.total() + share)
        taken = [self._take(piece, limit) for piece in pieces]
        return all(taken)

    def _take(self, piece: Piece, limit: float) -> bool:
        new = [PackedPiece(needed, self._count(needed.text)) for needed in self._closure(piece)]
        freed = sum(self.held[piece.piece.key].tokens for piece in new if piece.piece.key in self.held)
        if new and self.spent.total() + sum(piece.tokens for piece in new) - freed > limit:
            return False
        if new:
            self._steps.append([(piece.piece.key, self._put(piece.piece.key, piece)) for piece in new])
        return True

    def _give_back(self, tokens: float) -> None:
        """Undo the last takings, each with the prerequisites that came for it, so that what stays is closed."""
        goal = self.spent.total() - tokens
        while self._steps and self.spent.total() > goal:
            for key, before in self._steps.pop():
                self._put(key, before)

    def _closure(self, piece: Piece) -> Iterable[Piece]:
        missing: dict[tuple[str, ...], Piece] = {}
        queue = [piece]
        for queued in queue:
            if not self.holds(queued) and (queued.key not in missing or missing[queued.key].level < queued.level):
                missing[queued.key] = queued
                queue.extend(self._prerequisites(queued))
        return missing.values()

    def _put(self, key: tuple[str, ...], held: PackedPiece | None) -> PackedPiece | None:
        before = self.held.get(key)
        if before:
            self.spent[before.piece.part] -= before.tokens
        if held:
            self.held[key] = held
            self.spent[held.piece.part] += held.tokens
        else:
            del self.held[key]
        return before
