"""The context that a path or a task needs, within a token budget: what must come, and what may not come alone."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import NamedTuple

from ...code.uses.model import Defined, split_id
from ...graph.edges import AnyEdge
from ...repository import paths
from ...rules.rule import Rule
from ..impact.answer import ImpactRequest, Totals, ask_impact
from . import layout
from .asked import Asked
from .candidates import Candidates
from .filling import Filling
from .left_out import Pointer, closing, pointers
from .links import governing, links_around, rule_piece
from .model import DEFAULT_BUDGET, PARTS, Dropped, SliceItem, SlicePart, SliceRequest
from .notes import grounds
from .numbered_file import numbered_file
from .packing import PackedPiece, Packing, Piece
from .tools import SliceTools

__all__ = [
    "DEFAULT_BUDGET",
    "PARTS",
    "Defined",
    "Dropped",
    "SliceAnswer",
    "SliceItem",
    "SlicePart",
    "SliceRequest",
    "ask_slice",
]

_POINTERS_SHARE = 0.025
"""The share of the budget that is kept for naming what was left out."""


class AroundFocus(NamedTuple):
    """What is known of the paths that a slice is about. It is whole, whatever the budget."""

    governed_by: Sequence[str]
    owns: Sequence[str]
    requires: Sequence[str]
    depends_on: Sequence[AnyEdge]
    dependents: Sequence[AnyEdge]
    tested_by: Sequence[str]
    impact: Totals


@dataclass(frozen=True)
class SliceAnswer:
    _tools: SliceTools = field(repr=False, compare=False)
    request: SliceRequest
    """The request, with its paths in normal form."""
    text: str
    tokens: int
    items: tuple[SliceItem, ...]
    """The items in the order of the text: by part, and code most relevant first."""
    parts: Mapping[SlicePart, int]
    """The tokens of each part, with its heading. The title and the closing note make up the rest of `tokens`."""
    dropped: tuple[Dropped, ...]
    focus: tuple[str, ...]
    """The paths whose links are shown: those asked for, or else the best matches of the task."""

    @property
    def test_commands(self) -> tuple[str, ...]:
        return tuple(item.provenance.detail for item in self.items if item.part == "tests")

    @property
    def sections(self) -> dict[SlicePart, list[SliceItem]]:
        """The items by part. Code comes first, since it is what people pin and exclude."""
        by_part: dict[SlicePart, list[SliceItem]] = {}
        for item in sorted(self.items, key=lambda item: (item.part != "code", PARTS.index(item.part))):
            by_part.setdefault(item.part, []).append(item)
        return by_part

    @property
    def files(self) -> list[SliceItem]:
        """One item for each file: the code, most relevant first, then the files that are quoted."""
        by_path: dict[str, list[SliceItem]] = {}
        for item in sorted(self.items, key=lambda item: item.part != "code"):
            if item.part not in ("links", "tests"):
                by_path.setdefault(item.path, []).append(item)
        cut_short = {dropped.path for dropped in self.dropped if dropped.part not in ("links", "tests")}
        return [_as_one(items, is_whole=path not in cut_short) for path, items in by_path.items()]

    @property
    def excluded(self) -> dict[str, str]:
        """Each path or definition that the request excludes, in order, with its path."""
        return {id: split_id(id)[0] for id in sorted(self.request.excluded)}

    @property
    def without_room(self) -> list[Dropped]:
        """What was dropped, apart from the paths that the request excludes."""
        return [dropped for dropped in self.dropped if dropped.path not in self.request.excluded]

    @cached_property
    def around(self) -> AroundFocus:
        """Worked out when first read, since it follows the whole impact."""
        return _around(self._tools, self.focus)


def ask_slice(tools: SliceTools, request: SliceRequest) -> SliceAnswer:
    """Cut a slice. Raises `BudgetTooSmall`, or `DriftmapError` for a path or definition that is missing or withheld."""
    return _Cut(tools, Asked(tools, request)).run()


def _as_one(items: Sequence[SliceItem], *, is_whole: bool) -> SliceItem:
    first = next((item for item in items if item.part != "rules"), items[0])
    detail = first.detail if is_whole and first.part != "rules" else "outline"
    return first._replace(detail=detail, tokens=sum(item.tokens for item in items))


def _around(tools: SliceTools, focus: Sequence[str]) -> AroundFocus:
    snapshot, code = tools.snapshot, tools.snapshot.code

    def allowed(candidates: Iterable[str]) -> list[str]:
        return sorted(path for path in set(candidates) if not tools.reader.refusal(path))

    contracts = [contract for contract in governing(snapshot, focus) if not tools.reader.refusal(contract.path)]
    outward, inward = links_around(snapshot, tools.reader, focus)
    own_tests = (file for path in focus for file in snapshot.tree.files_under(path) if code.is_test(file))
    testers = (imported.source for path in focus for imported in code.imports_into(path) if imported.test)
    return AroundFocus(
        [contract.path for contract in contracts],
        allowed(named.target for contract in contracts[:1] for named in contract.owns),
        allowed(named.target for contract in contracts for named in contract.requires),
        [edge for edge in outward if edge.mark != "tests"],
        [edge for edge in inward if edge.mark != "tests"],
        allowed((*own_tests, *testers)),
        ask_impact(snapshot, ImpactRequest(focus)).totals,
    )


class _Cut:
    def __init__(self, tools: SliceTools, asked: Asked) -> None:
        self.tools = tools
        self.asked = asked
        self.request = asked.request
        self.candidates = Candidates(tools, asked)
        self.packing = Packing(tools.count, self._prerequisites)
        self._rules = cache(self._find_rules)

    def run(self) -> SliceAnswer:
        self.packing.offer(self._required())
        filling = Filling(self.tools, self.asked, self.candidates, self.packing)
        budget = self.request.budget
        text, tokens = self._with_pointers(
            *self.packing.fit(budget, filling.run, self._render, _POINTERS_SHARE * budget)
        )
        items = tuple(item for packed in self._in_order() for item in self._item(*packed))
        parts: dict[SlicePart, int] = {part: self.packing.spent[part] for part in PARTS}
        dropped = (*self._unserved(), *self.candidates.excluded)
        return SliceAnswer(self.tools, self.request, text, tokens, items, parts, dropped, self.candidates.focus)

    def _with_pointers(self, text: str, tokens: int) -> tuple[str, int]:
        """Name as much of what was left out as the rest of the budget holds."""
        count, budget, every = self.tools.count, self.request.budget, pointers(self.candidates, self.packing)
        room = budget - tokens + count(self._closing(()))
        fitting = bisect_right(range(1, len(every) + 1), room, key=lambda first: count(self._closing(every[:first])))
        for first in range(fitting, 0, -1):
            if (total := count(longer := self._render(every[:first]))) <= budget:
                return longer, total
        return text, tokens

    def _item(self, piece: Piece, tokens: int) -> Iterator[SliceItem]:
        if piece.provenance:
            item = SliceItem(piece.path, piece.detail, tokens, piece.reason, piece.part, piece.provenance)
            if piece.shown.lines:
                source = numbered_file(self.tools, piece.path)
                runs = source.runs(piece.shown.lines)
                item = item._replace(lines=tuple((run[0], run[-1]) for run in runs), definitions=source.holders(runs))
            yield item

    def _prerequisites(self, piece: Piece) -> Iterator[Piece]:
        """Yield what a piece may not come without. `Packing` follows this to any depth, through cycles too."""
        if piece.provenance:
            yield layout.heading(piece)
            if piece.part == "code":
                yield from self._rules(piece.path)
            if piece.part in ("code", "contract"):
                for path in grounds(self.tools.snapshot, self.tools.reader, piece.path):
                    yield self.candidates.view(path, f"{piece.path} depends on it").summary()

    def _find_rules(self, path: str) -> list[Piece]:
        """Return the rules that bind a path, with one of those that several agents' rule files state alike."""
        firsts: dict[object, Rule] = {}
        for rule in self.tools.snapshot.rules.all:
            if rule.is_enforced and rule.reading and rule.binds(path):
                reading = replace(rule.reading, sources=()) if rule.directory else rule.reading
                firsts.setdefault((reading, rule.directory, rule.wording), rule)
        return [rule_piece(rule, self.tools.reader) for rule in firsts.values()]

    def _required(self) -> Iterator[Piece]:
        for path in self.asked.paths or (paths.ROOT,):
            yield from self._rules(path)
        named = {*self.asked.paths, *map(self.asked.path_of, self.request.pinned)}
        yield from (view.name() for view in self.candidates.sources if view.path in named)

    def _in_order(self) -> list[PackedPiece]:
        return layout.in_order(self.packing.held.values(), self.candidates.places)

    def _render(self, named: Sequence[Pointer] = ()) -> str:
        blocks = (piece.piece.text for piece in self._in_order())
        return layout.join([layout.title(self.tools.snapshot, self.request), *blocks, self._closing(named)])

    def _closing(self, named: Sequence[Pointer]) -> str:
        return closing([*self._unserved(), *self.candidates.excluded], self._unknowns, named)

    @cached_property
    def _unknowns(self) -> int:
        focus = set(self.candidates.focus)
        return sum(not focus.isdisjoint(paths.lineage(unknown.path)) for unknown in self.tools.snapshot.code.unknowns)

    def _unserved(self) -> Iterator[Dropped]:
        names = (view.name() for view in (*self.candidates.sources, *self.candidates.others))
        for piece in {piece.key: piece for piece in (*names, *self.candidates.context)}.values():
            if not self.packing.holds(piece):
                yield Dropped(piece.path, f"no room ({piece.reason})", piece.part)
