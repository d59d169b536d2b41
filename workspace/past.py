"""What earlier commits held, from git's objects. Each question costs one or two calls, however much it asks about."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import IO

from ..core.repository.history import Basis, Commit, FileEdit, Reach
from . import git

PLAIN = ("--relative", "--no-ext-diff", "--no-textconv", "--no-color")
"""With these, a diff has paths from the root, and runs no program that the repository's config names."""
_RAW = (*PLAIN, "--raw", "-r", "-z", "--no-renames", "--no-abbrev", "--root")
_COMMIT = ("--encoding=UTF-8", "--no-notes", "--format=%x00%x00%H%x00%aN%x00%as%x00%s%x00")
_HEADER = re.compile(r"\0\0(\w{40,})\0([^\0]*)\0([\d-]*)\0([^\0]*)\0")
_CHANGE = re.compile(r":\d+ \d+ (\w+) (\w+) \w\0([^\0]+)\0")
_RECORD = re.compile(rf"{_HEADER.pattern}|{_CHANGE.pattern}")


class GitPast:
    """The part of `History` that witnesses need."""

    def __init__(self, root: Path, basis: Basis, base: str | None = None) -> None:
        self.root, self.basis, self.base = root, basis, base
        self.tip = basis.commit
        self._renames: dict[str | None, dict[str, str]] = {}

    def reach(self) -> Reach:
        return self._reach

    def uncommitted(self) -> Mapping[str, str | None]:
        return self._uncommitted

    def differences(self, commits: Collection[str]) -> Mapping[str, Mapping[str, str | None]]:
        if not commits:
            return {}
        # git takes the second commit of a line for the parent of the first.
        pairs = [f"{commit} {self.tip}" for commit in commits]
        with git.streamed(self.root, "diff-tree", *_RAW, "--format=%x00%x00%H", "--stdin", given=pairs) as output:
            # There may be a hundred thousand changes, so no record is made of each.
            return {
                commit: {
                    path: None if change[-1] == "D" else change[-2 - len(commit) : -2]
                    for change, path in zip(fields[::2], fields[1::2], strict=False)
                }
                for commit, *fields in _fields_by_commit(output)
            }

    def edits(self, files: Collection[str], since: Collection[str] = ()) -> Sequence[FileEdit]:
        if not (self.tip and files):
            return ()
        start = self.ask("merge-base", "--octopus", *since).split() if since else ()
        places = (f":(literal){file}" for file in sorted(files) if "\n" not in file)
        given = [self.tip, *(f"^{commit}" for commit in start), "--", *places]
        # git would pass over a merged branch in which a file both came and went.
        breadth = ("--full-history",) if since else ()
        log = self._edits("-c", "log.follow=false", "log", "--no-merges", *breadth, given=given)
        return list(log if since else self._until_made(log, files))

    def edits_in(self, commits: Collection[Commit]) -> Sequence[FileEdit]:
        return list(self._edits("diff-tree", given=[commit.id for commit in commits])) if commits else ()

    def renames(self, commit: str | None) -> Mapping[str, str]:
        if commit not in self._renames:
            what = ("diff-tree", "-r", "--no-commit-id", commit) if commit else ("diff-index", "--cached", "HEAD")
            # Finding a file that was moved unchanged needs no content, which a partial clone may lack.
            listed = ""
            for likeness in ("-M", "-M100%") if self._is_partial else ("-M",):
                if listed := self.ask(*what, *PLAIN, likeness, "--diff-filter=R", "--name-status", "-z", "--"):
                    break
            fields = listed.split("\0")
            self._renames[commit] = dict(zip(fields[1::3], fields[2::3], strict=True))
        return self._renames[commit]

    def read(self, limits: Mapping[str, int]) -> Iterator[tuple[str, bytes]]:
        wanted = [content for content in limits if self._at_hand is None or content in self._at_hand]
        if not wanted:
            return
        with git.streamed(self.root, "cat-file", "--batch-check", "--buffer", given=wanted) as output:
            sizes = [line.decode().split() for line in output]
        small = [row[0] for row in sizes if row[1:2] == ["blob"] and int(row[2]) <= limits[row[0]]]
        with git.streamed(self.root, "cat-file", "--batch", "--buffer", given=small) as output:
            while header := output.readline().split():
                if len(header) == 3 and len(data := output.read(int(header[2]))) == int(header[2]):
                    output.read(1)
                    yield header[0].decode(), data

    def ask(self, *arguments: str) -> str:
        """Return git's answer, which is empty if it fails."""
        try:
            return git.run(self.root, "-c", "core.quotePath=false", *arguments)
        except git.GitFailed:
            return ""

    def _until_made(self, edits: Iterable[FileEdit], files: Collection[str]) -> Iterator[FileEdit]:
        """Stop at the commit before which none of the files existed, since git would search all the rest in vain."""
        existing = self._files.keys() & files
        for edit in edits if existing else ():
            yield edit
            existing = existing | {edit.path} if edit.before else existing - {edit.path}
            if not (existing or any(other.before for other in self.edits_in([edit.commit]) if other.path in files)):
                return

    def _edits(self, *command: str, given: Iterable[str]) -> Iterator[FileEdit]:
        commit = Commit("", "")
        with git.streamed(self.root, *command, *_RAW, *_COMMIT, "--stdin", given=given) as output:
            for record in _records(output):
                if record[1]:
                    commit = Commit(*(_readable(field) for field in record.groups()[:4]))
                else:
                    yield FileEdit(commit, _readable(record[7]), _content(record[5]), _content(record[6]))

    @cached_property
    def _reach(self) -> Reach:
        if self.tip is None:
            return "none"
        if self.ask("rev-parse", "--is-shallow-repository").strip() == "true":
            return "shallow"
        return "partial" if self._is_partial else "whole"

    @cached_property
    def _is_partial(self) -> bool:
        return bool(self.ask("config", "--get-regexp", r"^remote\..*\.promisor$|^extensions\.partialclone$"))

    @cached_property
    def _at_hand(self) -> frozenset[str] | None:
        """The objects of a partial clone. If git is asked for any other, it tries to fetch it, and gives up on all."""
        if not self._is_partial:
            return None
        return frozenset(
            self.ask("cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)").split()
        )

    @cached_property
    def _files(self) -> dict[str, str]:
        listed = self.ask("ls-tree", "-r", "-z", self.tip) if self.tip else ""
        return {path: content for content, path in re.findall(r" (\w+)\t([^\0]+)\0", listed)}

    @cached_property
    def _uncommitted(self) -> dict[str, str | None]:
        if not (self.tip and self.basis.uncommitted):
            return {}
        try:
            prefix, status = git.prefix(self.root), git.status(self.root)
        except git.GitFailed:
            return {}
        return {path: self._files.get(path) for path in (path.removeprefix(prefix) for path in status.changed)}


def _fields_by_commit(output: IO[bytes]) -> Iterator[list[str]]:
    """Yield what git says of each commit, while it works on the next. Two zero bytes stand before each."""
    rest, is_open = b"", True
    while is_open:
        is_open = bool(chunk := output.read(1 << 19))
        *whole, rest = (rest + (chunk or b"\0\0")).split(b"\0\0")
        yield from (record.decode("utf-8", "replace").strip("\0").split("\0") for record in whole if record)


def _records(output: IO[bytes]) -> Iterator[re.Match[str]]:
    """Yield each commit's header and each changed file as soon as it has come whole."""
    rest = ""
    while chunk := os.read(output.fileno(), 1 << 18):
        text, done = rest + chunk.decode("latin-1"), 0
        # A header that is cut short is no match yet, so nothing after it can be.
        for record in _RECORD.finditer(text):
            yield record
            done = record.end()
        rest = text[done:]


def _content(id: str) -> str | None:
    return id if id.strip("0") else None


def _readable(field: str) -> str:
    return field if field.isascii() else field.encode("latin-1").decode("utf-8", "replace")
