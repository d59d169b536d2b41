"""A repository's past, from git. Each question costs one or two calls, however much it asks about."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property, lru_cache, partial
from itertools import chain, pairwise, zip_longest
from pathlib import Path
from typing import Self

from ..core.errors import Unreadable
from ..core.repository import paths
from ..core.repository.history import Basis, Commit, CommitFiles, FileEdit, History, Reach, Work, is_bot
from ..core.repository.source import Source, read_code
from ..core.text import lines
from . import git
from .blobs import blob_sizes, read_blobs
from .commit_files import read_commit_files
from .commit_log import CommitLog, LogEntry, last_deletions
from .log_format import FORMAT, LogRecord, changes_by_path, old_and_new_paths, read_header, split_log, stream_log
from .threads import ThreadScheduler, once

_RECENT_COMMITS = 2000
_LATEST_COMMITS = 1000
_MANY_DIFFS, _MANY_CONTENTS = 8, 500
_KEPT_COMMITS = 16
_YEAR_SECONDS = 365 * 24 * 60 * 60
_MOST_FILES = 100
"""A commit of more files is a sweep, such as a new formatter, and says nothing about any of them."""


class _Committed:
    """What is read once for a tip, and serves every scan until there is another."""

    def __init__(self, root: Path, tip: str | None) -> None:
        self.log = CommitLog(root, tip)
        self.files = files = once(lambda: _list_files(root, tip) if tip else {})
        """A function that gives the id of each file's content."""
        self.files_at = lru_cache(_KEPT_COMMITS)(partial(read_commit_files, root))
        self.latest_edits = once(partial(_read_latest_edits, root, tip))
        self.last_year = once(lambda: _read_last_year(root, tip, files()) if tip else [])


class GitHistory:
    """The `History` of one scan. With no commits or a shallow clone, it knows less and nothing fails."""

    def __init__(
        self,
        root: Path,
        basis: Basis,
        source: Source,
        earlier: History | None = None,
        changed: Collection[str] | None = None,
        index: Mapping[str, str] | None = None,
    ) -> None:
        """`source` has the files as they are now. `earlier` is the history of the scan before.

        If `changed` is given, those paths are the uncommitted work. The variables of `index` name git's index.
        """
        self._root, self._basis, self._source, self._changed, self._index = root, basis, source, changed, index
        self.tip = basis.commit
        self.extent: Hashable = basis.commit, basis.fetched
        self.base: str | None = None
        if isinstance(earlier, GitHistory) and earlier.extent == self.extent:
            self._committed: _Committed = earlier._committed
        else:
            self._committed = _Committed(root, self.tip)
        self._log = self._committed.log
        self._renames: dict[str | None, dict[str, str]] = {}
        self._homes: Mapping[str, str] = {}
        """Where a plan puts files."""

    def with_base(self, base: str | None) -> Self:
        twin = copy(self)
        twin.base = base
        return twin

    def with_moves(self, homes: Mapping[str, str]) -> Self:
        twin, files, staged = copy(self), self._committed.files(), self.renames(None)
        twin._uncommitted = self._uncommitted | {path: files.get(path) for move in homes.items() for path in move}
        twin._homes = homes
        renames = {old: new for old, new in homes.items() if old in files}
        twin._renames = self._renames | {None: renames | {old: homes.get(new, new) for old, new in staged.items()}}
        return twin

    def reach(self) -> Reach:
        return self._reach

    def uncommitted(self) -> Mapping[str, str | None]:
        return self._uncommitted

    def content_at_tip(self, path: str) -> str | None:
        return self._committed.files().get(path)

    def differences(self, commits: Collection[str]) -> Mapping[str, Mapping[str, str | None]]:
        # Each is compared with the one after it in time, from which it differs far less than from the tip.
        in_turn = self._log.newest_first(commits)
        # git takes the second commit of a line for the parent of the first.
        pairs = [f"{commit} {later}" for later, commit in pairwise((self.tip, *in_turn))]
        half = len(pairs) // 2 if len(pairs) >= _MANY_DIFFS else 0

        def diffs(some: Sequence[str]) -> list[LogRecord]:
            return list(stream_log(self._root, "diff-tree", "--always", given=some)) if some else []

        # Nothing else can go on meanwhile, so a second git takes the older half.
        older = ThreadScheduler().start(partial(diffs, pairs[half:]))
        return dict(_differences((*diffs(pairs[:half]), *older())))

    def files_at(self, revision: str) -> CommitFiles | None:
        return self._committed.files_at(revision) if self.tip else None

    def common_ancestor(self, one: str, other: str) -> str | None:
        return git.ask(self._root, "merge-base", one, other, is_search=True).strip() or None

    def edits(self, files: Collection[str], since: Collection[str] = ()) -> Sequence[FileEdit]:
        if not (self.tip and files):
            return ()
        if not since:
            return self._log.until_made(files, self._committed.files().keys() & files)
        entries, folders = self._known_changes(self._since(since)), tuple(f"{file}/" for file in files)
        changed = set[str]().union(*(entry.changes for entry in entries))
        wanted = {path for path in changed if path in files or path.startswith(folders)}
        return [entry.edit(path) for entry in entries for path in sorted(entry.changes.keys() & wanted)]

    def deletions(self, places: Collection[str], since: Collection[str]) -> Mapping[str, Commit]:
        if not since:
            return self._recent_deletions
        entries = self._since(since)
        deletions = last_deletions(entries)
        if deletions.keys() >= set(places):
            return deletions
        # A merge did it, or brought it in from commits that a shallow clone lacks.
        return last_deletions(self._log.merges(entries)) | deletions

    def commits_since(self, commits: Collection[str], fewest: int = 0) -> Sequence[Commit]:
        return [entry.commit for entry in self._log.back_to(commits, fewest)]

    def edits_in(self, commits: Collection[Commit]) -> Sequence[FileEdit]:
        entries = (self._log.entry(commit.id) for commit in sorted(commits))
        return [entry.edit(path) for entry in entries for path in entry.changes]

    def renames(self, commit: str | None) -> Mapping[str, str]:
        if commit not in self._renames:
            ask, listed = partial(git.ask_with_renames, self._root, variables=self._index), ""
            if commit:
                listed = ask("diff-tree", "--diff-filter=R", "-r", "-m", "--no-commit-id", commit, "--")
            elif self.tip and self._basis.uncommitted:
                listed = ask("diff-index", "--diff-filter=R", "--cached", self.tip, "--")
            # A merge is compared with each parent in turn, and the first prevails.
            self._renames[commit] = dict(reversed([*old_and_new_paths(listed.split("\0"))]))
        return self._renames[commit]

    def read(self, limits: Mapping[str, int]) -> Iterator[tuple[str, bytes]]:
        if wanted := [id for id in limits if self._at_hand is None or id in self._at_hand]:
            with git.reading_history():
                small = [id for id, size in blob_sizes(self._root, wanted).items() if size <= limits[id]]
                # Unpacking is slower than searching, so many contents are shared between two gits.
                parts = [small[: len(small) // 2], small[len(small) // 2 :]] if len(small) > _MANY_CONTENTS else [small]
                streams = (read_blobs(self._root, part) for part in parts)
                yield from filter(None, chain.from_iterable(zip_longest(*streams)))

    def commits(self, directory: str) -> Sequence[Commit]:
        return [commit for commit in self._commits_by_directory.get(directory, ()) if not is_bot(commit.author)]

    def last_year(self) -> Sequence[Work]:
        works, homes = self._committed.last_year(), self._homes
        return [Work(commit, tuple(map(homes.get, files, files))) for commit, files in works] if homes else works

    def latest_edits(self) -> Sequence[Sequence[FileEdit]]:
        return self._committed.latest_edits()

    def is_new(self, path: str, line: int) -> bool:
        # By its text, since uncommitted edits may have moved it.
        added = self._added_lines.get(path)
        try:
            return bool(added) and any(
                row.strip() in added for row in lines(os.fsdecode(read_code(self._source, path)))[line - 1 : line]
            )
        except Unreadable:
            return False

    def _since(self, commits: Collection[str]) -> list[LogEntry]:
        return self._log.since({self._fork(commit) if commit == self.base else commit for commit in commits})

    def _fork(self, base: str) -> str:
        """Return where the tip's line left the base's, which may have gone on since."""
        return self.common_ancestor(self.tip or "", base) or ""

    def _known_changes(self, entries: list[LogEntry]) -> list[LogEntry]:
        """Return some commits without the last of a shallow clone, which seem to add every file.

        What those and the missing commits did shows only in the merges that brought it in, so these follow the rest.
        """
        if self.reach() != "shallow":
            return entries
        plain = [entry for entry in entries if len(entry.parents) == 1]
        added = {path for entry in plain for path, change in entry.changes.items() if change[-1] == "A"}
        return plain + [
            merge._replace(
                changes={path: line for path, line in merge.changes.items() if line[-1] != "A" or path not in added}
            )
            for merge in self._log.merges(entries)
        ]

    @cached_property
    def _reach(self) -> Reach:
        if self.tip is None:
            return "none"
        if git.is_shallow(self._root):
            return "shallow"
        return "partial" if self._is_partial else "whole"

    @cached_property
    def _is_partial(self) -> bool:
        keys = r"^remote\..*\.promisor$|^extensions\.partialclone$"
        return bool(git.ask(self._root, "config", "--get-regexp", keys, is_search=True))

    @cached_property
    def _at_hand(self) -> frozenset[str] | None:
        """The objects of a partial clone. If git is asked for any other, it tries to fetch it, and gives up on all."""
        if not self._is_partial:
            return None
        listed = git.ask(self._root, "cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
        return frozenset(listed.split())

    @cached_property
    def _uncommitted(self) -> dict[str, str | None]:
        if not (self.tip and self._basis.uncommitted):
            return {}
        changed, files = self._changed, self._committed.files()
        if changed is None:
            prefix = git.prefix(self._root)
            changed = [path.removeprefix(prefix) for path in git.status(self._root).changed]
        return {path: files.get(path) for path in changed}

    @cached_property
    def _recent(self) -> list[LogEntry]:
        return self._known_changes(self._log.latest(_RECENT_COMMITS))

    @cached_property
    def _recent_deletions(self) -> dict[str, Commit]:
        return last_deletions(self._recent)

    @cached_property
    def _commits_by_directory(self) -> dict[str, list[Commit]]:
        touched: dict[str, list[Commit]] = defaultdict(list)
        for entry in (entry for entry in self._recent if len(entry.parents) < 2):
            for directory in {above for path in entry.changes for above in paths.lineage(paths.parent(path))}:
                touched[directory].append(entry.commit)
        return touched

    @cached_property
    def _added_lines(self) -> dict[str, set[str]]:
        """The lines that the last commit added to each file, without their indentation."""
        ask = partial(git.ask, self._root)
        parent = self.tip and ask("rev-parse", "--verify", "--quiet", f"{self.tip}^", is_search=True).strip()
        if not (self.tip and parent):
            return {}
        added: dict[str, set[str]] = {}
        for part in ask("diff-tree", "-r", *git.PLAIN, "-M", "-U0", parent, self.tip, "--").split("\n+++ b/")[1:]:
            name, *rows = part.split("\n")
            new, old = ({row[1:].strip() for row in rows if row.startswith(sign)} for sign in "+-")
            added[name.removesuffix("\t")] = new - old
        return added


def _differences(steps: Iterable[LogRecord]) -> Iterator[tuple[str, dict[str, str | None]]]:
    """Yield what each commit holds where it differs from the tip, given the diffs that lead from there through all."""
    contents: dict[str, str | None] = {}
    at_tip: dict[str, tuple[str, str]] = {}
    for header, fields in steps:
        for path, line in changes_by_path(fields):
            old_mode, mode, old_content, content, status = line.lstrip("\n:").split()
            if at_tip.setdefault(path, (old_mode, old_content)) == (mode, content):
                del contents[path]
            else:
                contents[path] = None if status == "D" else content
        yield header.partition(" ")[0], contents.copy()


def _list_files(root: Path, commit: str) -> dict[str, str]:
    listed = git.ask(root, "ls-tree", "-r", "-z", commit)
    return {path: content for content, path in re.findall(r" (\w+)\t([^\0]+)\0", listed)}


def _read_latest_edits(root: Path, tip: str | None) -> list[list[FileEdit]]:
    """Read a log of its own, since the order of one that was read in steps depends on where the steps ended."""
    # A shallow clone's oldest commit has no parent, and seems to add every file.
    plain = (entry for entry in CommitLog(root, tip).latest(_LATEST_COMMITS) if len(entry.parents) == 1)
    return [list(map(entry.edit, entry.changes)) for entry in plain if 0 < len(entry.changes) <= _MOST_FILES]


def _read_last_year(root: Path, tip: str, existing: Collection[str]) -> list[Work]:
    """Return the year of commits that ends at a tip, which has the `existing` files, with renames followed."""
    end = git.ask(root, "log", "-1", "--format=%ct", tip, "--").strip()
    since = f"--max-age={max(0, int(end or 0) - _YEAR_SECONDS)}"
    log = git.ask_with_renames(root, "log", "--full-history", "--no-merges", "--root", since, FORMAT, tip, "--", ".")
    is_shallow = git.is_shallow(root)
    today: dict[str, str] = {}
    """The name at the tip of each path that was renamed. It is empty for a path that a renamed file took over."""
    kept: list[tuple[Commit, list[str]]] = []
    for header, fields in split_log(log):
        (commit, parents), changes = read_header(header), list(old_and_new_paths(fields))
        files = [today.get(new, new) for _, new in changes]
        moved = {old: file for (old, new), file in zip(changes, files, strict=True) if old != new}
        today |= {new: "" for old, new in changes if old != new} | moved
        # A shallow clone's oldest commit seems to add every file.
        if len(files) <= _MOST_FILES and not is_bot(commit.author) and (parents or not is_shallow):
            kept.append((commit, files))

    # A branch may have gone on editing a file under its old name.
    late = {old: new for old, new in today.items() if new and old not in existing}
    return [Work(commit, tuple({late.get(path, path): None for path in files if path})) for commit, files in kept]
