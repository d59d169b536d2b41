"""Spending a slice's budget: first what was named, then the code that bears on the aim, then outlines."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ...code.uses.model import Defined, Use
from .asked import Asked
from .candidates import BREADTH, Candidates
from .chunk_ranking import RankedChunk
from .files import FileViews, written
from .model import SlicePart
from .named import call_site, uses_piece
from .numbered_file import Chunk
from .packing import Packing, Shown
from .tools import SliceTools

# Shares of the budget that are served before the code. What the code leaves is offered to them again.
# The share of "code" is for the notes that rest on it.
_SHARES: dict[SlicePart, float] = {"tests": 0.03, "contract": 0.18, "memory": 0.05, "links": 0.06, "code": 0.08}
_LINKS_BESIDE_AN_AIM = 0.025
_LEAST_SHARE = 90
"""The fewest tokens for a part: a heading and a line or two, so that even a small slice has something of each."""
_ORDERS_SHARE = 0.1
_DEFINITIONS_SHARE = 0.4
_CALLS_SHARE = 0.2
_MENTIONED_CALLS_SHARE = 0.1
"""The share for call sites where only the task names a definition, since it may do so in passing."""
_MENTIONED_TYPE_SHARE = 0.1
"""A longer type that the task names is left to the ranking, which finds the members that matter."""
_WHOLE_FUNCTION_SHARE = 0.05
"""A chunk brings the rest of its function, if that takes no more than this."""
_TYPES_SHARE = 0.08
_TEST_SHARE = 0.05
_TOKENS_A_FILE = 800
"""A task alone draws on one file for each so many tokens of the budget, until those files have no more to give."""
_FEWEST_FILES = 3
_BREADTH_SHARE = 0.1
_IMPORTS_SHARE = 0.03
_WHOLE_FILE_SHARE = 0.3
"""A file that was asked for comes whole, whatever the task, if it takes no more than this."""
_OUTLINES_SHARE = 0.36
_LARGEST_OUTLINE = 600
"""The most tokens for an outline in the first round. A larger budget is better spent on whole files."""
_FRAME = 15
"""About how many tokens a file's name and fence cost."""
_ROUNDS = 6
_ROUND_SHARE = 0.7
"""How much of the room a round of chunks is planned to take. The rest allows for the error of the estimates."""
_NEARLY_WHOLE = 0.85
_DEEPEST = 3
_NAMED_OTHERS = 4
_MOST_MISSES = 5
_MOST_CHARACTERS_A_TOKEN = 6


class Filling:
    def __init__(self, tools: SliceTools, asked: Asked, candidates: Candidates, packing: Packing) -> None:
        self._tools = tools
        self._asked = asked
        self._candidates = candidates
        self._packing = packing
        self._budget = asked.request.budget
        self._outline = min(_LARGEST_OUTLINE, _OUTLINES_SHARE * self._budget / BREADTH - _FRAME)

    def run(self) -> None:
        candidates = self._candidates
        self._pins()
        for named in candidates.named:
            self._named(named.defined, _DEFINITIONS_SHARE * self._budget / len(candidates.named))
        if not self._asked.aim:
            self._outlines(candidates.top[:1], 2 * self._outline)
        self._context()
        self._packing.offer(map(uses_piece, candidates.named), _CALLS_SHARE * self._budget / 2)
        self._surroundings()
        if self._asked.aim:
            self._bodies()
        has_code = any(self._held(view).lines for view in candidates.sources)
        if self._asked.is_task_alone and has_code and any(map(self._lacks, candidates.chunks)):
            # The budget is spent. A signature of each further file would only scatter the slice.
            self._packing.offer(candidates.context)
        else:
            self._overview()

    def _named(self, defined: Defined, tokens: float) -> None:
        if defined not in self._asked.definitions and defined.kind not in ("function", "method"):
            source = self._candidates.view(defined.path, "named").file
            if source.estimate(source.span(defined)) > _MENTIONED_TYPE_SHARE * self._budget:
                tokens = 0
        self._definition(defined, "named", tokens)

    def _overview(self) -> None:
        """Offer an outline of each top file, then the best in full, then all else that there is room for."""
        offer, candidates, top = self._packing.offer, self._candidates, self._candidates.top
        self._outlines([view for view in top if not self._held(view).lines], 0)
        if is_broad := self._outlines(top, self._outline):
            offer(view.name() for view in candidates.others[:_NAMED_OTHERS])
            # A lesser file is not worth its full text just because that is short.
            for view in top[: max(_DEEPEST, len(self._asked.paths))]:
                self._deepen(view, 2 * self._outline)
            self._outlines(candidates.others[:2], self._outline)
            self._outlines(top, 2 * self._outline)
        offer(candidates.context)
        offer(view.name() for view in (*candidates.sources, *candidates.others))
        misses = 0
        for view in candidates.beyond() if is_broad else ():
            misses += not self._deepen(view, self._outline)
            if misses > _MOST_MISSES or self._packing.room < _FRAME:
                break

    def _pins(self) -> None:
        asked, candidates = self._asked, self._candidates
        for defined in asked.pinned_definitions:
            self._definition(defined, "pinned", self._packing.room * _ROUND_SHARE)
        for view in candidates.sources:
            if asked.is_pinned(view.path) and not self._whole(view):
                self._outlines([view], 4 * self._outline)
                self._chunks([ranked for ranked in candidates.chunks if ranked.path == view.path], 1 / 4)
        prose = (piece for piece in candidates.context if piece.part not in ("links", "tests"))
        self._packing.offer(piece for piece in prose if asked.is_pinned(piece.path))

    def _context(self) -> None:
        """Offer each part its share. A passage that does not bear on the aim waits, but for its orders."""
        offer, quotes = self._packing.offer, self._candidates.quotes
        before = self._packing.spent["contract"]
        offer((quote.orders for quote in quotes if quote.orders), max(_LEAST_SHARE, _ORDERS_SHARE * self._budget))
        waiting = {quote.whole.key for quote in quotes if not quote.is_relevant}
        for part, share in (_SHARES | {"links": _LINKS_BESIDE_AN_AIM} if self._asked.aim else _SHARES).items():
            tokens = max(_LEAST_SHARE, share * self._budget)
            tokens -= self._packing.spent["contract"] - before if part == "contract" else 0
            offer((p for p in self._candidates.context if p.part == part and p.key not in waiting), tokens)

    def _surroundings(self) -> None:
        """Offer the named definitions' call sites, then the types in their signatures, then a test of each."""
        every = self._candidates.named
        for named in every:
            share = _CALLS_SHARE if named.defined in self._asked.definitions else _MENTIONED_CALLS_SHARE
            limit = self._packing.room - share * self._budget / len(every)
            for use in named.calls:
                if self._packing.room <= limit or not self._call(use):
                    break
        for named in every:
            for used in named.types:
                tokens = _TYPES_SHARE * self._budget / len(every) / len(named.types)
                self._definition(used, f"in the signature of {named.defined.name}", tokens)
            for use in named.tests[:1]:
                self._call(use)
                if use.within:
                    self._definition(use.within, "", _TEST_SHARE * self._budget / len(every))

    def _bodies(self) -> None:
        """Offer the short files that were asked for, and the chunks that bear on the aim.

        The first file comes with its imports, since an edit often needs one more. A task alone is served from a few
        files first. Beside a path, each top file that has no chunk gets a signature, to show the neighbourhood.
        """
        top = self._candidates.top
        for view in top:
            everything = range(1, len(view.file.rows) + 1)
            if (
                view.path in self._asked.request.paths
                and view.file.estimate(everything) <= _WHOLE_FILE_SHARE * self._budget
            ):
                self._show(view, written(everything))
        for view in top[:1]:
            if view.file.estimate(view.file.imports) <= _IMPORTS_SHARE * self._budget:
                self._show(view, written(view.file.imports))
        chunks = self._candidates.chunks
        if self._asked.is_task_alone:
            most = max(_FEWEST_FILES, self._budget // _TOKENS_A_FILE)
            best = set(islice(dict.fromkeys(ranked.path for ranked in chunks), most))
            chunks = sorted(chunks, key=lambda ranked: ranked.path not in best)
        else:
            self._chunks(chunks, 1 - _BREADTH_SHARE)
            self._outlines([view for view in top if not self._held(view).lines], 0)
        self._chunks(chunks, 1)

    def _chunks(self, chunks: Sequence[RankedChunk], share: float) -> None:
        """Offer the best chunks, for a share of the room. They go in rounds, so that a file is counted few times."""
        floor = self._packing.room * (1 - share)
        views = {ranked.path: self._candidates.view(ranked.path, "") for ranked in chunks}
        for _ in range(_ROUNDS):
            tokens = (self._packing.room - floor) * _ROUND_SHARE
            planned: dict[str, set[int]] = {}
            misses = 0
            for ranked in filter(self._lacks, chunks):
                view = views[ranked.path]
                held = self._held(view).lines | planned.get(ranked.path, set())
                for span in self._spans(view, ranked.chunk):
                    missing = [line for line in span if line not in held]
                    cost = view.file.estimate(span) * len(missing) / len(span) + _FRAME if missing else 0
                    if cost <= tokens:
                        planned.setdefault(ranked.path, set()).update(span)
                        tokens -= cost
                        break
                else:
                    # A lesser chunk is not worth its place just because it is short.
                    if (misses := misses + 1) > _MOST_MISSES:
                        break
            for path, lines in planned.items():
                self._show(views[path], written(lines))

    def _spans(self, view: FileViews, chunk: Chunk) -> Iterator[range]:
        """Yield the lines that a chunk may come as: each short function around it, outermost first, then itself."""
        for defined in chunk.around:
            span = view.file.span(defined)
            is_short = view.file.estimate(span) <= _WHOLE_FUNCTION_SHARE * self._budget
            if is_short and defined.kind in ("function", "method"):
                yield range(min(span.start, chunk.start), max(span.stop, chunk.end + 1))
        yield chunk.lines

    def _lacks(self, ranked: RankedChunk) -> bool:
        view = self._candidates.view(ranked.path, "")
        return view.lacks(self._held(view), ranked.chunk.lines)

    def _definition(self, defined: Defined, reason: str, tokens: float) -> None:
        """Offer as much of a definition as fits, down to its signature."""
        view = self._candidates.view(defined.path, reason)
        for part in (1, 0.7, 0.4, 0):
            if self._show(view, view.definition(defined, tokens * part)):
                break

    def _call(self, use: Use) -> bool:
        view = self._candidates.view(use.path, f"{'tests' if use.is_test else 'uses'} {use.of.name}")
        return self._show(view, written(call_site(view.file, use)))

    def _outlines(self, views: Iterable[FileViews], tokens: float) -> bool:
        shown = [self._show(view, view.signatures(tokens)) for view in views]
        return all(shown)

    def _deepen(self, view: FileViews, tokens: float) -> bool:
        """Offer a file's full text if it fits, or else an outline."""
        return self._whole(view) or self._outlines([view], tokens)

    def _whole(self, view: FileViews) -> bool:
        held = self._packing.held.get(view.key)
        room = self._packing.room + (held.tokens if held else 0)
        return self._tools.reader.size(view.path) <= room * _MOST_CHARACTERS_A_TOKEN and self._packing.offer(
            [view.full()]
        )

    def _show(self, view: FileViews, more: Shown) -> bool:
        """Offer more of a file, beside what is held of it. Little short of the whole, offer the whole."""
        shown = self._held(view) | more
        is_nearly_whole = bool(more.lines) and len(shown.lines) >= _NEARLY_WHOLE * len(view.file.rows)
        if is_nearly_whole and self._holds_all_but(view) and self._whole(view):
            return True
        return self._packing.offer([view.part(shown)])

    def _holds_all_but(self, view: FileViews) -> bool:
        """Tell whether each of the other top files is held, at least by name."""
        return all(other is view or self._packing.holds(other.name()) for other in self._candidates.top)

    def _held(self, view: FileViews) -> Shown:
        return self._packing.shown(view.key)
