"""The one way in to the past: when lines of contracts were written, what broke them, and where paths went."""

from collections.abc import Callable, Collection, Hashable, Iterable
from functools import cache, cached_property

from ..declared.contracts.contract import Contract
from ..repository import paths
from ..repository.history import History
from ..repository.scheduler import Scheduler
from ..repository.source import CODE_LIMIT
from ..text import lines
from .authorship import EARLIER_NAMES, Authorship, files_to_read, former_directory
from .breakage import Breakage, Lookup, PathSearch
from .moves import MoveTracker
from .states import PastStates, Present
from .witnesses import Query, StepListener, WitnessFinder


class PastCache:
    """What commits have shown so far. No edit can change that, so one serves all the states of a working tree."""

    def __init__(self) -> None:
        self.breakages: dict[Hashable, Breakage | None] = {}
        self.authorship: dict[Hashable, tuple[frozenset[str], Callable[[], Authorship]]] = {}
        """For the latest extent of history, the files whose versions are read, and a function that gives them."""

    def copy(self) -> "PastCache":
        twin = PastCache()
        twin.breakages, twin.authorship = self.breakages.copy(), self.authorship.copy()
        return twin


class Past:
    """The past of one state of the files. Nothing is read from history until it is asked for."""

    def __init__(self, present: Present, history: History, known: PastCache, scheduler: Scheduler) -> None:
        self.history, self.scheduler = history, scheduler
        self.states = PastStates(present, history, scheduler)
        self.moves = MoveTracker(present.source, present.tree, history)
        self._present, self._known = present, known
        self._lines = cache(lines)

    def prepare(self) -> None:
        """Start reading the contracts' versions, so that git works while the caller does something else."""
        _ = self._authorship

    def find_breakages(self, lookups: Collection[Lookup], on_step: StepListener) -> dict[Lookup, Breakage]:
        """Return what broke each line that has a witness: a commit at which the contract said so, and it held."""
        queries = {lookup: self._query(lookup) for lookup in lookups}
        history, known = self.history, self._known.breakages
        finder = WitnessFinder(self._present, history, self.states, self.moves, self.scheduler)
        breakages = dict(finder.in_uncommitted_work(set(queries.values())))
        keys = {query: (history.extent, history.base, query) for query in queries.values() if query not in breakages}
        if new := [query for query, key in keys.items() if key not in known]:
            on_step("Reading the contracts' history")
            committed = finder.in_commits(new, self._authorship(), on_step)
            known.update((keys[query], committed.get(query)) for query in new)
        breakages.update((query, known[key]) for query, key in keys.items())
        return {lookup: breakage for lookup, query in queries.items() if (breakage := breakages[query])}

    def last_written(self, contract: Contract, numbers: Iterable[int]) -> str | None:
        """Return the last commit that wrote any of some lines of a contract. Moving a line is not writing it."""
        authorship, path, rows = self._authorship(), self._committed_name(contract.path), self._lines(contract.text)
        written = [commit for number in numbers for commit in authorship.commits_adding(path, rows[number - 1])[-1:]]
        return authorship.newest(written).id if written else None

    def files_when_mentioned(
        self, mentions: Collection[tuple[Contract, str, str]]
    ) -> dict[tuple[str, str], bytes | None]:
        """Return what a file held when a contract last came to have a word, by the contract's path and that word.

        Each mention is a contract, a word and a file. The answer is None where the file has not changed since, and is
        left out where history does not show it.
        """
        authorship, commits = self._authorship(), dict[tuple[str, str, str], str | None]()
        for contract, word, file in mentions:
            commit = authorship.commit_mentioning(self._committed_name(contract.path), word)
            commits[contract.path, word, file] = commit.id if commit else None
        states = self.states.at({commit for commit in commits.values() if commit})
        answers: dict[tuple[str, str], bytes | None] = {}
        contents: dict[tuple[str, str], str] = {}
        for (path, word, file), commit in commits.items():
            state = states.get(commit or "")
            if (state and file not in state.contents) or (commit is None and path in self.history.uncommitted()):
                answers[path, word] = None
            elif state and (content := state.contents[file]):
                contents[path, word] = content
        texts = dict(self.history.read(dict.fromkeys(contents.values(), CODE_LIMIT)))
        return answers | {key: texts[content] for key, content in contents.items() if content in texts}

    def directories_of(self, contract: Contract) -> tuple[str, ...]:
        """Return the directory that a contract governs, and then those that it governed before it was moved."""
        committed = self._committed_name(contract.path)
        names = contract.path, committed, *self._authorship().former_names(committed)
        return tuple(dict.fromkeys(former_directory(contract.path, contract.directory, name) for name in names))

    def _query(self, lookup: Lookup) -> Query:
        contract, search, names = lookup.contract, lookup.search, self._present.declared.names
        line = self._lines(contract.text)[lookup.line - 1].removeprefix("\ufeff").strip()
        # A line that was rewritten after a move may mean the path that now ends in the same way.
        has_namesake = isinstance(search, PathSearch) and bool(search.tail and names.ending_in(search.tail))
        path, directories = self._committed_name(contract.path), self.directories_of(contract)
        needs_own_line = has_namesake or lookup.needs_own_line
        return Query(
            path,
            directories,
            line,
            lookup.written,
            search,
            needs_own_line,
            "mention" if needs_own_line and lookup.span == "later" else lookup.span,
        )

    @cached_property
    def _authorship(self) -> Callable[[], Authorship]:
        """A function that gives the authorship of all contracts and supplements. A new commit or file renews it."""
        declared, history = self._present.declared, self.history
        placements = [file.placement for file in (*declared.own_contracts, *declared.supplement_files.values())]
        places = {self._committed_name(one.path): one for one in placements}
        own = files_to_read((path, one.scope.directory) for path, one in places.items() if one.role != "guide")
        wanted = own.union(places)
        files, authorship = self._known.authorship.get(history.extent, (frozenset[str](), None))
        if authorship is None or not files >= wanted:
            authorship = self.scheduler.start(lambda: Authorship(history, own, wanted - own))
            self._known.authorship = {history.extent: (wanted, authorship)}
        return authorship

    def _committed_name(self, contract: str) -> str:
        """Return a contract's path in the last commit, which differs if uncommitted work has moved it."""
        return self._names_before_uncommitted_moves.get(contract, contract)

    @cached_property
    def _names_before_uncommitted_moves(self) -> dict[str, str]:
        declared, uncommitted = self._present.declared, self.history.uncommitted()
        new = uncommitted.keys() & {*declared.contracts, *declared.supplement_files}
        names = {*EARLIER_NAMES, *map(paths.name, new)} if new else ()
        gone = (path for path in uncommitted if paths.name(path) in names and path not in self._present.tree)
        return {home: old for old in gone if (home := self.moves.uncommitted.home_of(old))}
