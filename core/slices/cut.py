"""Cutting a slice: first what must come, then breadth, then depth."""

from collections.abc import Iterator
from dataclasses import replace

from ..declared.rules.rule import Rule
from ..repository import paths
from . import layout
from .candidates import BREADTH, Candidates
from .files import FileViews
from .model import PARTS, Dropped, Item, Part, Request, Slice
from .notes import grounds
from .packing import PackedPiece, Packing, Piece
from .rules import rule_piece
from .tools import SliceTools

# Shares of the budget that are served before the code. What the code leaves is offered to them again.
# The share of "code" is for the notes that rest on it.
_SHARES: dict[Part, float] = {"contract": 0.18, "memory": 0.05, "links": 0.06, "code": 0.08}
_LEAST_SHARE = 90
"""The fewest tokens for a part: a heading and a line or two, so that even a small slice has something of each."""
_OUTLINES_SHARE = 0.36
_LARGEST_OUTLINE = 600
"""The most tokens for an outline in the first round. A larger budget is better spent on whole files."""
_FRAME = 15
"""About how many tokens a file's name and fence cost."""
_DEEPEST = 3
_NAMED_OTHERS = 4
_MOST_MISSES = 5
_MOST_CHARACTERS_A_TOKEN = 6


def cut(tools: SliceTools, request: Request) -> Slice:
    """Raises `BudgetTooSmall`, or `DriftmapError` for a path that is missing or withheld."""
    return _Cut(tools, Candidates(tools, request)).run()


class _Cut:
    def __init__(self, tools: SliceTools, candidates: Candidates) -> None:
        self.tools = tools
        self.candidates = candidates
        self.request = candidates.request
        self.packing = Packing(tools.count, self._prerequisites)

    def run(self) -> Slice:
        self.packing.offer(self._required())
        text, tokens = self.packing.fit(self.request.budget, self._fill, self._render)
        items = tuple(
            Item(piece.path, piece.detail, cost, piece.reason, piece.part, piece.provenance)
            for piece, cost in self._in_order()
            if piece.provenance
        )
        parts: dict[Part, int] = {part: self.packing.spent[part] for part in PARTS}
        dropped = (*self._unserved(), *self.candidates.excluded)
        return Slice(self.request, text, tokens, items, parts, dropped, self.candidates.focus)

    def _prerequisites(self, piece: Piece) -> Iterator[Piece]:
        """Yield what a piece may not come without. `Packing` follows this to any depth, through cycles too."""
        if piece.provenance:
            yield layout.heading(piece)
            if piece.part == "code":
                yield from self._rules(piece.path)
            if piece.part in ("code", "contract"):
                for path in grounds(self.tools.snapshot, self.tools.reader, piece.path):
                    yield self.candidates.view(path, f"{piece.path} depends on it").summary()

    def _rules(self, path: str) -> Iterator[Piece]:
        """Where the rule files of several agents say the same, each for its own globs, a path comes with one."""
        firsts: dict[object, Rule] = {}
        for rule in self.tools.snapshot.declared.rules:
            if rule.is_enforced and rule.reading and rule.binds(path):
                reading = replace(rule.reading, sources=()) if rule.directory else rule.reading
                firsts.setdefault((reading, rule.directory, rule.wording), rule)
        return (rule_piece(rule, self.tools.reader) for rule in firsts.values())

    def _required(self) -> Iterator[Piece]:
        for path in self.request.paths or (paths.ROOT,):
            yield from self._rules(path)
        named = {*self.request.paths, *self.request.pinned}
        yield from (view.name() for view in self.candidates.sources if view.path in named)

    def _fill(self) -> None:
        offer, candidates = self.packing.offer, self.candidates
        cap = min(_LARGEST_OUTLINE, _OUTLINES_SHARE * self.request.budget / BREADTH - _FRAME)
        top = (candidates.sources or candidates.others)[:BREADTH]
        for view in candidates.sources:
            if candidates.is_pinned(view.path):
                self._deepen(view, 4 * cap, self.packing.room / 4)
        offer(piece for piece in candidates.context if piece.part != "links" and candidates.is_pinned(piece.path))
        offer(view.outline(2 * cap) for view in top[:1])
        for part, share in _SHARES.items():
            tokens = max(_LEAST_SHARE, share * self.request.budget)
            offer((piece for piece in candidates.context if piece.part == part), tokens)
        offer(view.outline(0) for view in top)
        if broad := offer(view.outline(cap) for view in top):
            offer(view.name() for view in candidates.others[:_NAMED_OTHERS])
            self._go_deep(top, cap)
        offer(candidates.context)
        offer(view.name() for view in (*candidates.sources, *candidates.others))
        misses = 0
        for view in candidates.beyond() if broad else ():
            misses += not self._deepen(view, cap)
            if misses > _MOST_MISSES or self.packing.room < _FRAME:
                break

    def _go_deep(self, top: list[FileViews], cap: float) -> None:
        """Offer the best files whole, or at length.

        A lesser file is not worth its full text just because that is short.
        """
        for view in top[: max(_DEEPEST, len(self.request.paths))]:
            self._deepen(view, 2 * cap, self.packing.room / 2)
        self.packing.offer(view.outline(cap) for view in self.candidates.others[:2])
        self.packing.offer(view.outline(2 * cap) for view in top)

    def _deepen(self, view: FileViews, cap: float, for_bodies: float = 0) -> bool:
        """Offer a file's full text if it fits, or else an outline."""
        may_fit = len(view.text) <= (self.packing.room + cap) * _MOST_CHARACTERS_A_TOKEN
        if may_fit and self.packing.offer([view.full()]):
            return True
        return self.packing.offer([view.outline(cap, for_bodies if self.request.task else 0)])

    def _in_order(self) -> list[PackedPiece]:
        return layout.in_order(self.packing.held.values(), self.candidates.places)

    def _render(self) -> str:
        snapshot = self.tools.snapshot
        focus = set(self.candidates.focus)
        unknowns = sum(not focus.isdisjoint(paths.lineage(unknown.path)) for unknown in snapshot.code.unknowns)
        blocks = (piece.piece.text for piece in self._in_order())
        closing = layout.closing([*self._unserved(), *self.candidates.excluded], unknowns)
        return layout.join([layout.title(snapshot, self.request), *blocks, closing])

    def _unserved(self) -> Iterator[Dropped]:
        names = (view.name() for view in (*self.candidates.sources, *self.candidates.others))
        for piece in {piece.key: piece for piece in (*names, *self.candidates.context)}.values():
            if not self.packing.holds(piece):
                yield Dropped(piece.path, f"no room ({piece.reason})", piece.part)
