"""Earlier states of the repository, each known by how it differs from the files as they are now."""

from collections.abc import Collection, Mapping
from functools import cached_property
from itertools import filterfalse
from typing import NamedTuple

from ..code.model import Code
from ..code.words import Search, WordIndex
from ..declared.config import Config
from ..declared.reader import Declared
from ..repository import paths
from ..repository.history import History
from ..repository.ignore import select_files
from ..repository.scheduler import Scheduler
from ..repository.source import Source
from ..repository.tree import Tree
from .breakage import PathSearch

_MOST_GROWTH = 3


class Present(NamedTuple):
    """The files as they are now, with which earlier states are compared."""

    source: Source
    config: Config
    tree: Tree
    code: Code
    declared: Declared
    words: WordIndex


class PastState:
    """The files at one commit. What was true then and is untrue now lies in those that differ, so it has only those."""

    def __init__(self, present: Present, contents: Mapping[str, str | None]) -> None:
        self._present = present
        self.contents = contents
        """What the commit holds for each file that differs now."""

    def find_path(self, search: PathSearch, directory: str) -> str | None:
        """Return the path that a search would have found then, and that is gone now."""
        if placed := next((place for place in search.places if self._is_gone(place)), None):
            return placed
        tail = f"/{search.tail}"
        endings = [path for path in self._gone_named(paths.name(tail)) if f"/{path}".endswith(tail)]
        near = [
            path
            for path in endings
            if ("/" in search.tail or paths.holds(directory, path)) and self._present.declared.origins.is_ours(path)
        ]
        # A name that many files had stands for a kind of file.
        return near[0] if len(near) == 1 and not self._present.declared.names.ending_in(search.tail) else None

    def find_namesake(self, search: Search) -> str | None:
        """Return the one directory that was named after a word, as a skill's or a plug-in's is, and is gone now."""
        words = (words[0] for words in search.choices if len(words) == 1)
        named = (path for word in words for path in self._gone_named(word) if path not in self.contents)
        ours = [
            path for path in named if paths.holds(search.under, path) and self._present.declared.origins.is_ours(path)
        ]
        return ours[0] if len(ours) == 1 else None

    def files_under(self, places: Collection[str]) -> list[tuple[str, str]]:
        """Return the path and content of each file that the commit has under some places, and that differs now."""
        if paths.ROOT in places:
            return [(path, content) for path, content in self.contents.items() if content]
        starts = tuple(f"{place}/" for place in places)
        near = (path for path in self.contents if path in places or path.startswith(starts))
        return [(path, content) for path in near if (content := self.contents[path])]

    def had(self, path: str) -> bool:
        """Tell whether a path that exists now existed then."""
        files = self._present.tree.files_under(path)
        return path in self._above_changed or any(file not in self.contents for file in files)

    def is_more_than(self, new: str, old: str) -> bool:
        """Tell whether a directory is more than a gone one under a new name: it is older, or by far the larger."""
        tree = self._present.tree
        if new not in tree.directories:
            return False
        return self.had(new) or len(tree.files_under(new)) > _MOST_GROWTH * len(self.files_under([old]))

    def newer_namesake(self, path: str) -> str | None:
        """Return a path of ours that has come since, with another's name or, beside it, with its stem."""
        names, stem = self._present.declared.names, paths.name(path).removesuffix(paths.extension(path))
        beside = (other for other in names.with_stem(stem) if paths.parent(other) == paths.parent(path))
        alike = filter(names.origins.is_ours, (*names.namesakes(path), *beside))
        return next((other for other in alike if not self.had(other)), None)

    def _is_gone(self, path: str) -> bool:
        """Tell whether a path has been deleted since. A folder that became a link has not, though git says so."""
        tree = self._present.tree
        return path in self._deleted and tree.real_path(path) not in tree

    def _gone_named(self, name: str) -> list[str]:
        # Most names were never a path's, and one look at all the text tells so.
        return sorted(filter(self._is_gone, self._deleted_by_name.get(name, ()))) if name in self._all_paths else []

    @cached_property
    def _all_paths(self) -> str:
        return "\0".join(self.contents)

    @cached_property
    def _above_changed(self) -> set[str]:
        return paths.with_folders([path for path, content in self.contents.items() if content])

    @cached_property
    def _deleted(self) -> set[str]:
        tree = self._present.tree
        files = [path for path in filterfalse(tree.files.__contains__, self.contents) if self.contents[path]]
        return paths.with_folders(files) - tree.files - tree.directories

    @cached_property
    def _deleted_by_name(self) -> dict[str, list[str]]:
        by_name: dict[str, list[str]] = {}
        for path in self._deleted:
            by_name.setdefault(paths.name(path), []).append(path)
        return by_name


class PastStates:
    """Reads the state of each commit once."""

    def __init__(self, present: Present, history: History, scheduler: Scheduler) -> None:
        self._present, self._ignore, self._history = present, present.config.ignore, history
        self._states: dict[str, PastState] = {}
        self._guard = scheduler.guard()

    def at(self, commits: Collection[str]) -> Mapping[str, PastState]:
        """Return the state of each commit. One whose files a partial clone cannot list is left out."""
        with self._guard:
            if new := sorted(set(commits) - self._states.keys()):
                self._states |= self._read(new)
            return {commit: self._states[commit] for commit in commits if commit in self._states}

    def _read(self, commits: Collection[str]) -> dict[str, PastState]:
        history, states = self._history, dict[str, PastState]()
        differences = {**history.differences([commit for commit in commits if commit != history.tip])}
        differences |= {commit: {} for commit in commits if commit == history.tip}
        for commit, committed in differences.items():
            contents = {**uncommitted, **committed} if (uncommitted := history.uncommitted()) else committed
            if self._ignore:
                contents = {path: contents[path] for path in select_files(list(contents), self._ignore)}
            states[commit] = PastState(self._present, contents)
        return states
