"""What could go into one slice: the files, and the passages, links and test commands around them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, islice
from math import inf

from ...code.uses.model import Defined
from ...documents.writing import code_span
from ...provenance import Provenance
from ...repository import paths
from ..impact.commands import holds_tests, plan_runs
from .asked import Asked
from .chunk_ranking import Contender, RankedChunk, rank_chunks
from .file_ranking import Ranked, by_links, rank
from .files import FileViews
from .links import governing, inferred_pieces, link_pieces
from .model import Dropped
from .named import Named, named_in_task, surroundings, uses_piece
from .notes import code_of, concerning
from .packing import Piece
from .quoting import Quote, QuotedFile, quotes
from .task import read_task
from .tools import SliceTools

BREADTH = 15
"""This many source files get an outline before any gets its full text."""

_RUNNERS_UP = 10
_TASK_FOCUS = 2
_LEADING = 5
_TESTED = 3
_SURE_CHUNKS = 20
"""How many of the best chunks count as held when the passages are chosen."""
_FADE = 0.6
"""What a contract or memory loses in nearness with each directory that has one between it and the path."""
_MOST_TESTS = 8
_TESTS_EACH = 3


class Candidates:
    def __init__(self, tools: SliceTools, asked: Asked) -> None:
        self._tools = tools
        self._snapshot = tools.snapshot
        self._asked = asked
        self.request = asked.request
        self._views: dict[str, FileViews] = {}
        # Beside a task, the root says nothing about which files matter.
        selected = tuple(path for path in asked.paths if path != paths.ROOT or not asked.aim)
        selected = tuple(dict.fromkeys((*selected, *code_of(self._snapshot, tools.reader, selected))))
        ranked = rank(tools, selected or (() if asked.aim else (paths.ROOT,)), asked.task)
        self._scores = {file.path: file.score for file in ranked if file.score is not None}
        wanted = list(self._wanted(ranked))
        self._ranked = _put_first(wanted, ranked)
        self._first = len(dict(wanted))
        self.named = self._find_named()
        """The definitions that were asked for, or that the task names."""
        self._ranked = _put_first(self._leading(), self._ranked)

    @cached_property
    def sources(self) -> list[FileViews]:
        """The files that a slice counts as left out if it lacks them. The budget has no say in these."""
        named = len(self.request.paths) + len(self.request.pinned)
        return list(
            islice(self._admit(ranked for ranked in self._ranked if ranked.source), named + BREADTH + _RUNNERS_UP)
        )

    @cached_property
    def top(self) -> list[FileViews]:
        return (self.sources or self.others)[:BREADTH]

    @cached_property
    def chunks(self) -> list[RankedChunk]:
        """The chunks of the best files that bear on the aim, best first."""
        if not self._asked.aim:
            return []
        code, given, scores = self._snapshot.code.files, self._asked.paths, self._scores
        named = tuple(named.defined for named in self.named)
        leading = {*(file.path for file in self._ranked[: self._first]), *(defined.path for defined in named)}
        rivals = [view.path for view in self.sources or self.others if view.path in code]
        # A caller stands early in the text, but its other chunks compete by their file's own score.
        top = sorted(rivals, key=lambda path: -inf if path in leading else -scores.get(path, -inf))[:BREADTH]
        known = [scores[path] for path in top if path in scores and path not in given] or [0]
        best, worst = max(known), min(known)
        files = tuple(
            Contender(path, 0 if path in given else scores.get(path, worst) - best, path in given) for path in top
        )
        found = rank_chunks(self._tools, files, self._asked.task, named)
        return [ranked for ranked in found if not self._views[ranked.path].hidden.issuperset(ranked.chunk.lines)]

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
        return self._asked.paths or tuple(islice(best, _TASK_FOCUS)) or (paths.ROOT,)

    @cached_property
    def quotes(self) -> list[Quote]:
        documents = [file for file in self._documents if not self._asked.excludes(file.path)]
        held = [named.defined for named in self.named]
        held += (defined for ranked in self.chunks[:_SURE_CHUNKS] for defined in ranked.chunk.around)
        return quotes(self._tools, self._asked, documents, [view.path for view in self.top[:_LEADING]], held)

    @cached_property
    def context(self) -> list[Piece]:
        """All that is neither a ban nor a ranked file, best first within each part."""
        pieces = [
            *(quote.whole for quote in self.quotes),
            *map(uses_piece, self.named),
            *(inferred_pieces(self._tools, self.focus) if self.request.inferred else ()),
            *link_pieces(self._tools, self.focus),
            *(view.summary() for view in self._notes),
        ]
        tested = [view.path for view in self.top[: max(_TESTED, len(self._asked.paths))]]
        commands = command_pieces(self._tools, self.named, tested, self._admits)
        return [*(piece for piece in pieces if not self._asked.excludes(piece.path)), *commands]

    @cached_property
    def excluded(self) -> list[Dropped]:
        """The excluded files that would have been candidates."""
        files = (ranked.path for ranked in self._ranked[: self._first + BREADTH + _RUNNERS_UP])
        shown = (path for path in files if self._asked.excludes(path) and not self._tools.reader.refusal(path))
        documents = (file for file in self._documents if self._asked.excludes(file.path))
        return [
            *(Dropped(path, "excluded", "code") for path in shown if path not in self._quoted),
            *(Dropped(file.path, "excluded", file.part) for file in documents),
        ]

    def view(self, path: str, reason: str) -> FileViews:
        if path not in self._views:
            self._views[path] = FileViews(self._tools, self._asked, path, reason)
        return self._views[path]

    @cached_property
    def _notes(self) -> list[FileViews]:
        found = (Ranked(path, reason, False) for path, reason in concerning(self._snapshot, self.focus))
        return list(islice(dict.fromkeys(self._admit(found)), _RUNNERS_UP))

    def _wanted(self, ranked: Iterable[Ranked]) -> Iterator[tuple[str, str]]:
        """Yield the files that were asked for or pinned, then those of pinned directories, best first."""
        tree, pins = self._snapshot.tree, sorted(map(self._asked.path_of, self.request.pinned))
        yield from ((path, "asked for") for path in self._asked.paths if path in tree.files)
        yield from ((path, "pinned") for path in pins if path in tree.files)
        if inside := dict.fromkeys(file for pin in pins if pin not in tree.files for file in tree.files_under(pin)):
            yield from ((path, "pinned") for path in (*(e.path for e in ranked if e.path in inside), *inside))

    def _find_named(self) -> list[Named]:
        code = self._snapshot.code.files
        given = tuple(path for path in self._asked.paths if path in code)
        admitted = (file.path for file in self._ranked if file.path in code and self._admits(file.path))
        task = read_task(self.request.task)
        in_task = named_in_task(self._tools, task, given, tuple(islice(admitted, BREADTH))) if task.text else []
        found: dict[str, Defined] = {defined.id: defined for defined in (*self._asked.definitions, *in_task)}
        places = {file.path: place for place, file in enumerate(self._ranked)}
        return [
            surroundings(self._tools, defined, self._admits, places)
            for defined in found.values()
            if self._admits(defined.path) and not self._asked.hides(defined)
        ]

    def _leading(self) -> Iterator[tuple[str, str]]:
        """Yield the files that were wanted, then those of the named definitions, then the best of their callers."""
        yield from ((file.path, file.reason) for file in self._ranked[: self._first])
        yield from ((named.defined.path, f"defines {named.defined.name}") for named in self.named)
        calls = ((use.path, f"uses {use.of.name}") for named in self.named for use in named.calls if not use.is_by_name)
        yield from islice(dict(calls).items(), _LEADING)

    def _admits(self, path: str) -> bool:
        return path not in self._quoted and not self._asked.excludes(path) and not self._tools.reader.refusal(path)

    def _admit(self, ranked: Iterable[Ranked]) -> Iterator[FileViews]:
        return (self.view(file.path, file.reason) for file in ranked if self._admits(file.path))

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


def _put_first(reasons: Iterable[tuple[str, str]], ranked: Iterable[Ranked]) -> list[Ranked]:
    first: dict[str, Ranked] = {}
    for path, reason in reasons:
        first.setdefault(path, Ranked(path, reason, True))
    return [*first.values(), *(file for file in ranked if file.path not in first)]


def command_pieces(
    tools: SliceTools, named: Iterable[Named], files: Sequence[str], admits: Callable[[str], bool]
) -> list[Piece]:
    """Run the nearest tests of the named definitions, and then those of the leading files."""
    groups = [*([use.path for use in one.tests] for one in named), *(_tests_of(tools, path) for path in files)]
    usable = (
        (test for test in dict.fromkeys(group) if admits(test) and holds_tests(tools.snapshot, test))
        for group in groups
    )
    chosen = (test for group in usable for test in islice(group, _TESTS_EACH))
    tests = list(dict.fromkeys(chosen))[:_MOST_TESTS]
    return [
        Piece(
            ("tests", f"{place:02}"),
            "tests",
            f"- {code_span(command.from_root)}\n",
            Provenance("discovered", command.directory, None, command.from_root),
            command.directory,
            "runs the nearest tests",
            "path",
        )
        for place, command in enumerate(plan_runs(tools.snapshot, tests).commands)
    ]


def _tests_of(tools: SliceTools, path: str) -> Iterator[str]:
    """Yield the tests named after a file, or else those beside it, or else those that import it.

    A file that may hold tests of its own stands for them too.
    """
    code = tools.snapshot.code
    if code.is_test(path) or code.conventions_of(path).scoping.test_modules:
        yield path
    scores = by_links(tools, (path,))["tests"]
    own = [test for test in scores if scores[test] == 1]
    beside = list(filter(code.is_test, tools.snapshot.tree.children(paths.parent(path))))
    yield from sorted(own or beside or scores, key=lambda test: (-scores.get(test, 0), test))
