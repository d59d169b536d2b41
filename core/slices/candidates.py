"""What could go into one slice: the files, and the passages and links around them."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain, islice

from ..documents.words import query_words
from ..errors import DriftmapError
from ..repository import paths
from .files import FileViews
from .links import governing, inferred_pieces, link_pieces
from .model import Dropped, Request
from .notes import code_of, concerning
from .packing import Piece
from .prose import QuotedFile, passage_pieces
from .ranking import Ranked, rank
from .signals import stem
from .tools import SliceTools

BREADTH = 15
"""This many source files get an outline before any gets its full text."""

_RUNNERS_UP = 10
_TASK_FOCUS = 2
_LEADING = 5
_FADE = 0.6
"""What a contract or memory loses in nearness with each directory that has one between it and the path."""


class Candidates:
    def __init__(self, tools: SliceTools, request: Request) -> None:
        """Raises `DriftmapError` for a path that is missing or withheld."""
        self._tools = tools
        self._snapshot = tools.snapshot
        self.request = request = _normal(tools, request)
        self._words = query_words(" ".join([request.task, *map(stem, request.paths)]))
        self._views: dict[str, FileViews] = {}
        # Beside a task, the root says nothing about which files matter.
        selected = tuple(path for path in request.paths if path != paths.ROOT or not request.task)
        selected = tuple(dict.fromkeys((*selected, *code_of(self._snapshot, tools.reader, selected))))
        ranked = rank(tools, selected or (() if request.task else (paths.ROOT,)), request.task)
        first = {path: Ranked(path, reason, True) for path, reason in self._named(ranked)}
        self._ranked = [*first.values(), *(candidate for candidate in ranked if candidate.path not in first)]
        self._first = len(first)

    @cached_property
    def sources(self) -> list[FileViews]:
        """The files that a slice counts as left out if it lacks them. The budget has no say in these."""
        named = len(self.request.paths) + len(self.request.pinned)
        return list(
            islice(self._admit(ranked for ranked in self._ranked if ranked.source), named + BREADTH + _RUNNERS_UP)
        )

    @cached_property
    def others(self) -> list[FileViews]:
        """The tests, documents and generated code."""
        return list(islice(self._admit(ranked for ranked in self._ranked if not ranked.source), _RUNNERS_UP))

    def beyond(self) -> Iterator[FileViews]:
        """Return all of the files, best first, for a budget that has room for more."""
        return chain(self.sources, self.others, self._admit(self._ranked))

    @cached_property
    def places(self) -> dict[str, int]:
        return {ranked.path: place for place, ranked in enumerate(self._ranked)}

    @cached_property
    def focus(self) -> tuple[str, ...]:
        best = (view.path for view in self.sources or self.others if self.request.task)
        return self.request.paths or tuple(islice(best, _TASK_FOCUS)) or (paths.ROOT,)

    @cached_property
    def context(self) -> list[Piece]:
        """All that is neither a ban nor a ranked file, best first within each part."""
        pieces = [
            *passage_pieces(
                self._tools, [file for file in self._documents if not self._excludes(file.path)], self._words
            ),
            *(inferred_pieces(self._tools, self.focus) if self.request.inferred else ()),
            *link_pieces(self._tools, self.focus),
            *(view.summary() for view in self._notes),
        ]
        return [piece for piece in pieces if not self._excludes(piece.path)]

    @cached_property
    def excluded(self) -> list[Dropped]:
        """The excluded files that would have been candidates."""
        files = (ranked.path for ranked in self._ranked[: self._first + BREADTH + _RUNNERS_UP])
        shown = (path for path in files if self._excludes(path) and not self._tools.reader.refusal(path))
        documents = (file for file in self._documents if self._excludes(file.path))
        return [
            *(Dropped(path, "excluded", "code") for path in shown if path not in self._quoted),
            *(Dropped(file.path, "excluded", file.part) for file in documents),
        ]

    def view(self, path: str, reason: str) -> FileViews:
        if path not in self._views:
            self._views[path] = FileViews(self._tools, path, reason, self._words)
        return self._views[path]

    @cached_property
    def _notes(self) -> list[FileViews]:
        found = (Ranked(path, reason, False) for path, reason in concerning(self._snapshot, self.focus))
        return list(islice(dict.fromkeys(self._admit(found)), _RUNNERS_UP))

    def is_pinned(self, path: str) -> bool:
        return not self.request.pinned.isdisjoint(paths.lineage(path))

    def _named(self, ranked: Iterable[Ranked]) -> Iterator[tuple[str, str]]:
        """Yield the files that were asked for or pinned, then those of pinned directories, best first."""
        tree, pins = self._snapshot.tree, sorted(self.request.pinned)
        yield from ((path, "asked for") for path in self.request.paths if path in tree.files)
        yield from ((path, "pinned") for path in pins if path in tree.files)
        if inside := dict.fromkeys(file for pin in pins if pin not in tree.files for file in tree.files_under(pin)):
            yield from ((path, "pinned") for path in (*(e.path for e in ranked if e.path in inside), *inside))

    def _excludes(self, path: str) -> bool:
        """The nearest pin or exclusion decides."""
        pinned, excluded = self.request.pinned, self.request.excluded
        marked = (above for above in paths.lineage(path) if above in pinned or above in excluded)
        return bool(excluded) and (nearest := next(marked, None)) is not None and nearest not in pinned

    def _admit(self, ranked: Iterable[Ranked]) -> Iterator[FileViews]:
        for file in ranked:
            path = file.path
            if path not in self._quoted and not self._excludes(path) and not self._tools.reader.refusal(path):
                yield self.view(path, file.reason)

    @cached_property
    def _quoted(self) -> dict[str, QuotedFile]:
        """The files that come as passages, never as code. A link to a contract, or a copy, stands for the contract."""
        contracts = {
            name: QuotedFile(contract.path, "contract", 0, "", contract.directory)
            for name, contract in self._snapshot.declared.by_any_name.items()
        }
        memory = self._snapshot.memory.items()
        return contracts | {place.source: QuotedFile(place.source, "memory", 0, "", at) for at, place in memory}

    @cached_property
    def _documents(self) -> list[QuotedFile]:
        """The contracts and memory over the focus and then, as less near, those over the other leading files."""
        found = {
            self._quoted[ranked.path].path: self._quoted[ranked.path]._replace(nearness=2, reason=ranked.reason)
            for ranked in self._ranked[: self._first]
            if ranked.path in self._quoted
        }
        leading = (view.path for view in self.sources[:_LEADING])
        for path, nearness in (*((path, 1) for path in self.focus), *((path, _FADE**3) for path in leading)):
            contracts = [contract.path for contract in governing(self._snapshot, [path])]
            memory = [self._snapshot.memory[p].source for p in paths.lineage(path) if p in self._snapshot.memory]
            for files, verb in ((contracts, "governs"), (memory, "notes on")):
                directories = list(dict.fromkeys(self._quoted[file].directory for file in files))
                for file in files:
                    steps = directories.index(self._quoted[file].directory) + 2 * self._is_on_request(file)
                    document = self._quoted[file]._replace(nearness=nearness * _FADE**steps, reason=f"{verb} {path}")
                    found.setdefault(file, document)
        return [document for document in found.values() if not self._tools.reader.refusal(document.path)]

    def _is_on_request(self, path: str) -> bool:
        contract = self._snapshot.declared.contracts.get(path)
        return contract is not None and contract.scope.is_on_request


def _normal(tools: SliceTools, request: Request) -> Request:
    require = tools.snapshot.require
    selected = tuple(dict.fromkeys(map(require, request.paths)))
    pinned = frozenset(map(require, sorted(request.pinned)))
    for path in (*selected, *sorted(pinned)):
        if cause := tools.reader.refusal(path):
            raise DriftmapError(f"{path} never enters a slice: {cause}.")
    task = request.task.replace("\r\n", "\n").strip()
    excluded = frozenset(map(require, sorted(request.excluded)))
    return replace(request, paths=selected, task=task, pinned=pinned, excluded=excluded)
