"""Cutting a slice: what must come, then breadth, then depth, and a last count of the final text."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from math import inf

from .. import paths
from ..errors import DriftmapError
from . import layout
from .files import FileViews
from .links import governing, inferred_pieces, link_pieces
from .model import PARTS, BudgetTooSmall, Dropped, Item, Part, Request, Slice
from .packing import Packing, Piece
from .prose import Document, passage_pieces
from .ranking import Ranked, rank
from .rules import ban_piece
from .tools import Tools
from .words import query_words

BREADTH = 15
"""This many source files get an outline before any gets its full text."""

# Shares of the budget that are served before the code. What the code leaves is offered to them again.
_SHARES: dict[Part, float] = {"contract": 0.18, "memory": 0.05, "links": 0.07}
_OUTLINES_SHARE = 0.36
_RUNNERS_UP = 10
_TOKENS_A_CANDIDATE = 200
_MOST_CHARACTERS_A_TOKEN = 8


def cut(tools: Tools, request: Request) -> Slice:
    """Raises `BudgetTooSmall`, or `DriftmapError` for a path that is missing or withheld."""
    return _Cut(tools, _normal(tools, request)).run()


def _normal(tools: Tools, request: Request) -> Request:
    require = tools.snapshot.require
    selected = tuple(dict.fromkeys(map(require, request.paths)))
    pinned = frozenset(map(require, sorted(request.pinned)))
    for path in (*selected, *sorted(pinned)):
        if cause := tools.shelf.refusal(path):
            raise DriftmapError(f"{path} never enters a slice: {cause}.")
    task = request.task.replace("\r\n", "\n").strip()
    excluded = frozenset(map(require, sorted(request.excluded)))
    return replace(request, paths=selected, task=task, pinned=pinned, excluded=excluded)


class _Cut:
    def __init__(self, tools: Tools, request: Request) -> None:
        self.tools = tools
        self.snapshot = tools.snapshot
        self.request = request
        self.words = query_words(" ".join([request.task, *(paths.name(p).split(".")[0] for p in request.paths)]))
        self.packing = Packing(tools.count, self._prerequisites)
        self.title = layout.title(self.snapshot, request)
        self.limit = 0
        self._views: dict[str, FileViews] = {}
        self._skipped: list[Dropped] = []

    def run(self) -> Slice:
        for piece in self._required():
            self.packing.take(piece, inf)
        self.packing.settle()
        smallest = self._assemble().tokens
        if smallest > self.request.budget:
            raise BudgetTooSmall(self.request.budget, smallest)
        self.limit = self.request.budget - smallest + self.packing.total
        self._fill()
        # The pieces' counts are a forecast; only the count of the whole text is a promise.
        while (made := self._assemble()).tokens > self.request.budget:
            self.packing.undo()
        return made

    def _prerequisites(self, piece: Piece) -> Iterator[Piece]:
        """What a piece may not come without. `Packing` follows this to any depth, cycles included."""
        if piece.provenance:
            yield layout.heading(piece)
            if piece.part == "code":
                yield from self._bans(piece.path)

    def _bans(self, path: str) -> Iterator[Piece]:
        return (ban_piece(ban, self.tools.shelf) for ban in self.snapshot.declared.bans if ban.binds(path))

    def _required(self) -> Iterator[Piece]:
        for path in self.request.paths or (paths.ROOT,):
            yield from self._bans(path)
        for path in (*self.request.paths, *sorted(self.request.pinned)):
            if path in self.snapshot.tree.files and not self._excluded(path) and path not in self._quoted:
                yield self._view(path).name()

    def _fill(self) -> None:
        budget = self.request.budget
        cap = _OUTLINES_SHARE * budget / BREADTH - 15
        files = [self._view(each.path) for each in self._candidates]
        top = [self._view(each.path) for each in self._candidates if each.source][:BREADTH] or files[:BREADTH]
        others = [self._view(each.path) for each in self._candidates if not each.source]
        for view in files:
            if self._pinned(view.path):
                self._deepen(view, cap)
        self._offer(piece for piece in self._context if self._pinned(piece.path))
        self._offer(view.outline(cap) for view in top[:1])
        for part, share in _SHARES.items():
            ceiling = self.packing.total + share * budget
            self._offer((piece for piece in self._context if piece.part == part), ceiling)
        broad = self._offer(view.outline(cap) for view in top)
        self._offer(view.name() for view in (*top, *others[: _RUNNERS_UP // 2]))
        if broad:
            for view in top[: max(3, len(self.request.paths))]:
                self._deepen(view, 4 * cap)
            self._offer(view.outline(cap) for view in others[:2])
            for view in top:
                self._deepen(view, 2 * cap)
        self._offer(self._context)
        self._offer(view.name() for view in files[: BREADTH + _RUNNERS_UP])
        for view in files if broad else ():
            if self.limit - self.packing.total > cap:
                self._deepen(view, cap)

    def _offer(self, pieces: Iterable[Piece], ceiling: float = inf) -> bool:
        """Take each that fits, and tell whether all did."""
        taken = [self.packing.take(piece, min(self.limit, ceiling)) for piece in pieces]
        return all(taken)

    def _deepen(self, view: FileViews, cap: float) -> None:
        """The full text if it fits, or else a longer outline."""
        room = self.limit - self.packing.total + cap
        if len(view.text) > room * _MOST_CHARACTERS_A_TOKEN or not self._offer([view.full()]):
            self._offer([view.outline(cap)])

    def _view(self, path: str, reason: str = "asked for") -> FileViews:
        if path not in self._views:
            self._views[path] = FileViews(self.tools, path, "pinned" if self._pinned(path) else reason, self.words)
        return self._views[path]

    def _pinned(self, path: str) -> bool:
        return not self.request.pinned.isdisjoint(paths.lineage(path))

    def _excluded(self, path: str) -> bool:
        """The nearest pin or exclusion decides."""
        marks = (self.request.pinned, self.request.excluded)
        nearest = next((above for above in paths.lineage(path) if above in marks[0] or above in marks[1]), None)
        return nearest is not None and nearest not in self.request.pinned

    @cached_property
    def _quoted(self) -> set[str]:
        """The files that come as passages, never as code."""
        memory = (provenance.source for provenance in self.snapshot.memory.values())
        return {*(contract.path for contract in self.snapshot.declared.contracts.values()), *memory}

    @cached_property
    def _ranked(self) -> list[Ranked]:
        """What may enter. How far down the list a cut looks is its own affair, so this ignores the budget."""
        selected = self.request.paths or (() if self.request.task else (paths.ROOT,))
        pins = (file for path in sorted(self.request.pinned) for file in self.snapshot.tree.files_under(path))
        first = {file: Ranked(file, "pinned", True) for file in pins}
        ranked = [*first.values(), *(e for e in rank(self.tools, selected, self.request.task) if e.path not in first)]
        return [each for each in ranked if each.path not in self._quoted]

    @cached_property
    def _candidates(self) -> list[Ranked]:
        most = BREADTH + _RUNNERS_UP + len(self.request.paths) + self.request.budget // _TOKENS_A_CANDIDATE
        source = islice(self._admitted(each for each in self._ranked if each.source), most)
        other = islice(self._admitted(each for each in self._ranked if not each.source), most // 2)
        found = [*source, *other]
        for each in found:
            self._view(each.path, each.reason)
        return found

    def _admitted(self, ranked: Iterable[Ranked]) -> Iterator[Ranked]:
        for each in ranked:
            if self._excluded(each.path):
                self._skipped.append(Dropped(each.path, "excluded", "code"))
            elif not self.tools.shelf.refusal(each.path):
                yield each

    @cached_property
    def _focus(self) -> Sequence[str]:
        best = islice(
            (e.path for e in self._ranked if not self._excluded(e.path) and not self.tools.shelf.refusal(e.path)), 2
        )
        return self.request.paths or (tuple(best) if self.request.task else ()) or (paths.ROOT,)

    @cached_property
    def _context(self) -> list[Piece]:
        """All that is neither a ban nor code, best first within each part."""
        shelf = self.tools.shelf
        pieces = [
            *passage_pieces(self.tools, self._documents(), self.words),
            *link_pieces(self.snapshot, shelf, self._focus),
            *(inferred_pieces(self.snapshot, shelf, self._focus) if self.request.inferred else ()),
        ]
        return [piece for piece in pieces if not self._excluded(piece.path)]

    def _documents(self) -> list[Document]:
        found: dict[str, Document] = {}
        for path in self._focus:
            for steps, contract in enumerate(governing(self.snapshot, [path])):
                found.setdefault(contract.path, Document(contract.path, "contract", 0.7**steps, f"governs {path}"))
            above = (self.snapshot.memory[step] for step in paths.lineage(path) if step in self.snapshot.memory)
            for steps, memory in enumerate(above):
                found.setdefault(memory.source, Document(memory.source, "memory", 0.7**steps, f"notes on {path}"))
        return list(found.values())

    def _assemble(self) -> Slice:
        held = layout.in_order(self.packing.held.values(), {e.path: n for n, e in enumerate(self._candidates)})
        dropped = self._dropped()
        unknowns = sum(
            any(paths.holds(path, each.path) for path in self._focus) for each in self.snapshot.code.unknowns
        )
        text = layout.join([self.title, *(each.piece.text for each in held), layout.closing(dropped, unknowns)])
        items = tuple(
            Item(piece.path, piece.detail, tokens, piece.reason, piece.part, piece.provenance)
            for piece, tokens in held
            if piece.provenance
        )
        parts: dict[Part, int] = {part: self.packing.spent[part] for part in PARTS}
        return Slice(self.request, text, self.tools.count(text), items, parts, tuple(dropped), tuple(self._focus))

    def _dropped(self) -> list[Dropped]:
        files = (each for each in self._candidates if ("code", each.path) not in self.packing.held)
        context = (piece for piece in self._context if not self.packing.holds(piece))
        return [
            *(Dropped(each.path, f"no room ({each.reason})", "code") for each in files),
            *self._skipped,
            *(Dropped(piece.path, f"no room ({piece.reason})", piece.part) for piece in context),
        ]
