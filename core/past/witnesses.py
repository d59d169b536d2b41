"""Finding a witness for a line, which is a commit at which its contract said so and it held, and what ended that.

The commits tried are the one that first mentioned the thing and those after it, the one that wrote the line, the base
of `--since`, and the tip. A line keeps its age when its contract is moved.
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..code.whole_words import holds_word
from ..code.words import Search, size_limit
from ..repository import paths
from ..repository.history import History
from ..repository.scheduler import Scheduler
from ..repository.source import DOCUMENT_LIMIT
from ..text import count
from .authorship import Authorship, has_line
from .breakage import Breakage, PathSearch, Span
from .latecomers import LaterCommits
from .moves import MoveTracker
from .states import PastState, PastStates, Present
from .words import PastOccurrence, find_occurrences, trace_words, with_new_name

_MOST_NAMESAKES = 3
_RECENT_COMMITS = 50

StepListener = Callable[[str], None]
"""A function that is told, in a few words, what is being done. An exception from it cancels the work."""


class Query(NamedTuple):
    """A lookup as history sees it: all that its answer depends on, besides the commits."""

    contract: str
    """Its path in the last commit."""
    directories: tuple[str, ...]
    """The directory that the contract governs, and then those that it governed before it was moved."""
    line: str
    written: str
    search: Search | PathSearch
    needs_own_line: bool
    span: Span


class WitnessFinder:
    """Answers many queries together, since each step costs git about the same for one as for all."""

    def __init__(
        self, present: Present, history: History, states: PastStates, moves: MoveTracker, scheduler: Scheduler
    ) -> None:
        self._present, self._history, self._states = present, history, states
        self._moves, self._scheduler = moves, scheduler

    def in_uncommitted_work(self, queries: Iterable[Query]) -> Iterator[tuple[Query, Breakage | None]]:
        """Answer for the things that the last commit has."""
        history, tip = self._history, self._history.tip
        if not (tip and history.uncommitted()):
            return
        occurrences = self._locate({query: [tip] for query in queries}, self._states.at([tip]))
        texts = self._texts_at(tip, occurrences)
        for query, occurrence in occurrences.items():
            if not _was_said(query, texts):
                yield query, None
                continue
            path, content = occurrence.path, occurrence.content
            if isinstance(query.search, PathSearch) or not content:
                breakage = self._moves.trace_uncommitted(path, tip)
            else:
                before = dict(history.read({content: size_limit(path)})).get(content, b"")
                now = _as_moved(query, path)
                after = dict(self._present.words.read([now])).get(now, b"")
                gone = Breakage(tip, path, is_uncommitted=True)
                breakage = with_new_name(gone, self._present.code, query.search, before, after)
            yield query, self._for_line(query, occurrence, breakage, is_line_older=_had_line(query, texts))

    def in_commits(
        self, queries: Sequence[Query], authorship: Authorship, on_step: StepListener
    ) -> dict[Query, Breakage]:
        """Answer for the things that an earlier commit had. A query with no witness is left out."""
        history = self._history
        at_base = self._texts_at(history.base, queries) if history.base else None
        mentions = authorship.first_mentions(query.written for query in queries)
        commits: dict[Query, list[str]] = {}
        with_line: dict[Query, list[str | None]] = {}
        said_since: dict[Query, str] = {}
        recent = [commit.id for commit in history.commits_since((), _RECENT_COMMITS)]
        for query in queries:
            adding = [commit.id for commit in authorship.commits_adding(query.contract, query.line)]
            first = None if query.needs_own_line else mentions.get(query.written)
            base = history.base if at_base is not None and _was_said(query, at_base) else None
            is_line_at_base = at_base is not None and _had_line(query, at_base)
            with_line[query] = [base, *adding] if is_line_at_base else [*adding]
            in_turn = dict.fromkeys((*with_line[query], base, first and first.id))
            since = first.id if first else next(reversed(adding), None)
            if query.span == "recent" and since:
                in_turn = dict.fromkeys((base, since if since in recent else recent[-1]))
            elif query.span == "later" and since:
                said_since[query] = since
            commits[query] = [commit for commit in in_turn if commit and commit != history.tip]
        on_step(f"Seeking witnesses for {count(len(queries), 'statement')}")
        states = self._states.at({commit for some in commits.values() for commit in some})
        of_words = {query: some for query, some in commits.items() if isinstance(query.search, Search)}
        of_paths = {query: some for query, some in commits.items() if query not in of_words}

        later = LaterCommits(history, {*said_since.values(), *recent[-1:]})

        def trace(occurrences: Mapping[Query, PastOccurrence]) -> dict[Query, Breakage]:
            fitted: dict[Query, Breakage] = {}
            for query, traced in self._trace(occurrences).items():
                at = occurrences[query].commit
                is_line_older = any(one and (one == at or later.is_after(at, one)) for one in with_line[query])
                if breakage := self._for_line(query, occurrences[query], traced, is_line_older=is_line_older):
                    fitted[query] = breakage
            return fitted

        def locate_later(some: Iterable[Query], found: Container[Query]) -> dict[Query, PastOccurrence]:
            rest = {query: said_since[query] for query in some if query in said_since and query not in found}
            return self._locate_later_paths(rest, later) | self._locate_later_words(rest, later)

        def trace_paths() -> dict[Query, Breakage]:
            found = self._locate(of_paths, states)
            return trace(found | locate_later(of_paths, found))

        # Each of the three mostly waits for git.
        traced_paths = self._scheduler.start(trace_paths)
        occurrences = self._locate(of_words, states)
        on_step("Finding what broke them")
        traced_later = self._scheduler.start(lambda: trace(locate_later(of_words, occurrences)))
        return trace(occurrences) | traced_later() | traced_paths()

    def _locate_later_paths(self, mentions: Mapping[Query, str], later: LaterCommits) -> dict[Query, PastOccurrence]:
        """Return where each path was that came only after its mention."""
        searches = {query: query.search for query in mentions if isinstance(query.search, PathSearch)}
        asked: dict[PathSearch, set[str]] = defaultdict(set)
        for query, search in searches.items():
            asked[search].add(mentions[query])
        found = later.with_paths(asked)
        commits = {query: found[search, mentions[query]][:_MOST_NAMESAKES] for query, search in searches.items()}
        return self._locate(commits, self._states.at({commit for some in commits.values() for commit in some}))

    def _locate_later_words(self, mentions: Mapping[Query, str], later: LaterCommits) -> dict[Query, PastOccurrence]:
        """Return where each name was that came soon after its mention."""
        searches = {query: query.search for query in mentions if isinstance(query.search, Search)}
        shared: dict[tuple[str, str], list[Search]] = defaultdict(list)
        for query, search in searches.items():
            shared[mentions[query], search.under].append(search)
        contents: dict[str, dict[str, str | None]] = defaultdict(dict)
        asked: dict[str, set[Search]] = defaultdict(set)
        commits: dict[tuple[str, str], list[str]] = {}
        for key, versions in later.versions_after(shared).items():
            commits[key] = list(dict.fromkeys(edit.commit.id for edit in versions))
            for edit in versions:
                contents[edit.commit.id][edit.path] = edit.after
            for commit in commits[key]:
                asked[commit].update(shared[key])
        edited = {commit: PastState(self._present, files) for commit, files in contents.items()}
        in_files = find_occurrences(self._present, self._history, edited, asked)
        return {
            query: in_files[commit, search]
            for query, search in searches.items()
            for commit in reversed(commits[mentions[query], search.under])
            if (commit, search) in in_files
        }

    def _for_line(
        self, query: Query, occurrence: PastOccurrence, breakage: Breakage, *, is_line_older: bool
    ) -> Breakage | None:
        """Fit what history shows of a thing to one line that names it.

        A path that is ignored by now may still be there. One that moved is gone, even if it left caches behind.
        """
        if not (occurrence.content or breakage.successor) and self._present.declared.names.is_hidden(occurrence.path):
            return None
        successor, state = breakage.successor, self._states.at([breakage.witness]).get(breakage.witness)
        if isinstance(query.search, PathSearch) and state:
            is_merged = bool(successor) and state.is_more_than(successor, breakage.was_at)
            meant = _as_moved(query, breakage.was_at)
            breakage = breakage._replace(
                was_at=meant, was_scattered=breakage.was_scattered or is_merged, namesake=state.newer_namesake(meant)
            )
        return breakage._replace(is_line_older=is_line_older, role=occurrence.role)

    def _trace(self, occurrences: Mapping[Query, PastOccurrence]) -> dict[Query, Breakage]:
        """Follow each thing from where it was to what took it away."""
        in_files = {
            query.search: occurrence
            for query, occurrence in occurrences.items()
            if occurrence.content and isinstance(query.search, Search)
        }
        gone = {occurrence.path: occurrence.commit for occurrence in occurrences.values() if not occurrence.content}
        of_words, of_paths = trace_words(self._present.code, self._history, in_files), self._moves.trace(gone)
        return {
            query: of_words[query.search]
            if isinstance(query.search, Search) and occurrence.content
            else of_paths[occurrence.path]
            for query, occurrence in occurrences.items()
        }

    def _locate(
        self, commits: Mapping[Query, Sequence[str]], states: Mapping[str, PastState]
    ) -> dict[Query, PastOccurrence]:
        """Return where each query's thing was, at the first of its commits that had it."""
        searches: dict[str, set[Search]] = defaultdict(set)
        for query, some in commits.items():
            for commit in some:
                searches[commit].update(search for search, _ in _searches(query) if isinstance(search, Search))
        in_files = find_occurrences(
            self._present, self._history, states, {id: some for id, some in searches.items() if some}
        )

        def occurrences_at(query: Query, commit: str) -> Iterator[PastOccurrence]:
            state = states.get(commit)
            for search, directory in _searches(query):
                if isinstance(search, Search):
                    if occurrence := in_files.get((commit, search)):
                        yield occurrence
                    path = state and state.find_namesake(search)
                else:
                    path = state and state.find_path(search, directory)
                if path:
                    yield PastOccurrence(commit, path, "")

        firsts = {
            query: next((occurrence for commit in some for occurrence in occurrences_at(query, commit)), None)
            for query, some in commits.items()
        }
        return {query: occurrence for query, occurrence in firsts.items() if occurrence}

    def _texts_at(self, commit: str, queries: Iterable[Query]) -> dict[str, bytes | None]:
        """Return what the queries' contracts held at a commit. It is None for one that has not changed since."""
        state = self._states.at([commit]).get(commit)
        if state is None:
            return {}
        contents = {query.contract: state.contents.get(query.contract) for query in queries}
        texts = dict(self._history.read({content: DOCUMENT_LIMIT for content in contents.values() if content}))
        return {
            path: texts.get(content or "", b"") if path in state.contents else None
            for path, content in contents.items()
        }


def _had_line(query: Query, texts: Mapping[str, bytes | None]) -> bool:
    text = texts.get(query.contract, b"")
    return text is None or has_line(text, query.line.encode())


def _was_said(query: Query, texts: Mapping[str, bytes | None]) -> bool:
    """Tell whether the contract had the query's line or, where that will do, its word."""
    text = texts.get(query.contract) or b""
    return _had_line(query, texts) or (not query.needs_own_line and holds_word(text, query.written))


def _searches(query: Query) -> Iterator[tuple[Search | PathSearch, str]]:
    """Yield a query's search as it would be in each directory that its contract has governed, with that one."""
    search, now = query.search, query.directories[0]
    for then in query.directories:
        if then == now or (isinstance(search, Search) and search.under == paths.ROOT):
            yield search, then
        elif isinstance(search, PathSearch):
            yield search._replace(places=tuple(paths.moved(place, now, then) for place in search.places)), then
        else:
            yield search._replace(under=paths.moved(search.under, now, then)), then


def _as_moved(query: Query, path: str) -> str:
    """Return where a path of the past would be now, had it moved with the query's contract."""
    now, *former = query.directories
    is_current = isinstance(query.search, PathSearch) and path in query.search.places
    then = next((directory for directory in former if paths.holds(directory, path)), now)
    return path if is_current else paths.moved(path, then, now)
