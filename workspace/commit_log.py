"""What every commit changed, read once and only as far back as a question needs.

One log of all files costs about as much as one that is limited to a few, and then answers every question.
"""

import threading
from collections import defaultdict
from collections.abc import Collection, Generator, Iterable
from contextlib import closing
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from ..core.repository import paths
from ..core.repository.history import Commit, FileEdit
from .log_format import LogRecord, changes_by_path, read_header, stream_log


class LogEntry(NamedTuple):
    """A commit, with what it changed."""

    commit: Commit
    parents: list[str]
    changes: dict[str, str]
    """Git's line for each file that changed. A merge has none, unless `CommitLog.merges` gave it."""
    deleted: list[str]

    def edit(self, path: str) -> FileEdit:
        before, after = (id if id.strip("0") else None for id in self.changes[path].split()[2:4])
        return FileEdit(self.commit, path, before, after)


class CommitLog:
    """The commits behind one tip. Any thread may ask."""

    def __init__(self, root: Path, tip: str | None) -> None:
        self._root, self._tips = root, frozenset([tip] if tip else ())
        self._entries: dict[str, LogEntry] = {}
        self._merges: dict[str, LogEntry] = {}
        self._unread = set(self._tips)
        """The commits at which reading goes on."""
        self._since: dict[frozenset[str], list[LogEntry]] = {}
        self._lock = threading.Lock()

    def entry(self, commit: str) -> LogEntry:
        """Return a commit that an earlier answer had."""
        return self._merges.get(commit) or self._entries[commit]

    def newest_first(self, commits: Iterable[str]) -> list[str]:
        """Sort some commits as far as the log has been read. The others come last."""
        ages = {commit: age for age, commit in enumerate(self._entries.copy())}
        return sorted(set(commits), key=lambda commit: (ages.get(commit, len(ages)), commit))

    def merges(self, entries: Iterable[LogEntry]) -> list[LogEntry]:
        """Return the merges among some commits, with how each differs from its parents. The first prevails."""
        wanted = [entry.commit.id for entry in entries if len(entry.parents) > 1]
        with self._lock:
            if new := [commit for commit in wanted if commit not in self._merges]:
                sides = list(map(_entry, stream_log(self._root, "diff-tree", "-m", "--always", given=new)))
                for side in reversed(sides):
                    later = self._merges.get(side.commit.id, side)
                    deleted = sorted({*later.deleted, *side.deleted})
                    self._merges[side.commit.id] = side._replace(changes=later.changes | side.changes, deleted=deleted)
        return [self._merges[commit] for commit in wanted if commit in self._merges]

    def latest(self, count: int) -> list[LogEntry]:
        """Return the newest commits, as far back as it takes to have `count` that are no merges."""
        latest: list[LogEntry] = []
        with closing(self._walk()) as entries:
            while count and (entry := next(entries, None)):
                latest.append(entry)
                count -= len(entry.parents) < 2
        return latest

    def since(self, commits: Collection[str]) -> list[LogEntry]:
        """Return the commits that are not behind all of these, newest first.

        Dates cannot tell: a branch may be older than a commit, and be merged after it. Where dates are wrong, a few
        earlier commits may come too.
        """
        if (key := frozenset(commits)) not in self._since:
            self._since[key] = self._read_since(key)
        return self._since[key]

    def _read_since(self, commits: frozenset[str]) -> list[LogEntry]:
        reached: dict[str, int] = defaultdict(int, {commit: 1 << bit for bit, commit in enumerate(commits)})
        by_all, seen, awaited = (1 << len(reached)) - 1, dict[str, LogEntry](), set(self._tips)
        with closing(self._walk()) as entries:
            for entry in entries:
                seen[entry.commit.id] = entry
                awaited.remove(entry.commit.id)
                awaited.update(filterfalse(seen.__contains__, entry.parents))
                marks, behind = reached[entry.commit.id], [*entry.parents]
                # Where dates are equal or wrong, a parent has come before its child.
                while behind:
                    if marks & ~reached[commit := behind.pop()]:
                        reached[commit] |= marks
                        behind += seen[commit].parents if commit in seen else ()
                if all(reached[commit] == by_all for commit in awaited):
                    break
        return [entry for commit, entry in seen.items() if reached[commit] != by_all]

    def back_to(self, commits: Collection[str], fewest: int) -> list[LogEntry]:
        """Return the newest commits, as far back as it takes to have all of these and to be no fewer than a number."""
        awaited, latest = set(commits), list[LogEntry]()
        with closing(self._walk()) as entries:
            while (awaited or len(latest) < fewest) and (entry := next(entries, None)):
                latest.append(entry)
                awaited.discard(entry.commit.id)
        return latest

    def until_made(self, files: Collection[str], existing: Collection[str]) -> list[FileEdit]:
        """Return the edits to some files, back to the commit before which none of them existed."""
        wanted, existing, edits = set(files), set(existing), list[FileEdit]()
        with closing(self._walk()) as entries:
            while existing and (entry := next(entries, None)):
                for edit in map(entry.edit, sorted(entry.changes.keys() & wanted)):
                    edits.append(edit)
                    # Where a shallow clone ends, a commit seems to make every file, and each branch has such an end.
                    if entry.parents:
                        (existing.add if edit.before else existing.discard)(edit.path)
        return edits

    def _walk(self) -> Generator[LogEntry]:
        """Yield the commits, newest first. Other threads wait until it is closed."""
        with self._lock:
            yield from self._entries.values()
            if not self._unread:
                return
            # A path costs git a second comparison of each commit, which pays only below the top of the repository.
            given = [*sorted(self._unread), *(() if (self._root / ".git").exists() else ("--", "."))]
            with closing(stream_log(self._root, "log", "--full-history", "--sparse", given=given)) as records:
                for entry in map(_entry, records):
                    if entry.commit.id not in self._entries:
                        self._entries[entry.commit.id] = entry
                        self._unread.discard(entry.commit.id)
                        self._unread.update(filterfalse(self._entries.__contains__, entry.parents))
                        yield entry


def last_deletions(entries: Iterable[LogEntry]) -> dict[str, Commit]:
    """Return the last commit that deleted each path or a file under it. The newest entry must come first."""
    deletions: dict[str, Commit] = {}
    for entry in (entry for entry in entries if entry.deleted):
        for path in paths.with_folders(entry.deleted):
            deletions.setdefault(path, entry.commit)
    return deletions


def _entry(record: LogRecord) -> LogEntry:
    header, fields = record
    changes = dict(changes_by_path(fields))
    return LogEntry(*read_header(header), changes, [path for path, change in changes.items() if change[-1] == "D"])
