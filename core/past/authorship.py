"""When the lines of contracts were written, and when any contract first mentioned a thing."""

from bisect import bisect_left
from codecs import BOM_UTF8
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, filterfalse
from typing import NamedTuple

from ..code.whole_words import holds_word
from ..code.words import Search, Searcher
from ..declared.agents.table import AGENTS_MD
from ..repository import paths
from ..repository.history import Commit, FileEdit, History
from ..repository.source import DOCUMENT_LIMIT

EARLIER_NAMES = (AGENTS_MD, "CLAUDE.md")
"""The files in which a line is sought too, since it has often come from one of these, beside its contract or above."""
_FEWEST_COMMITS = 500


class _Version(NamedTuple):
    """A contract's text before and after one commit."""

    commit: Commit
    path: str
    before: bytes
    after: bytes
    written: bytes
    """Some lines of `after`, among which are all that `before` lacks. Most edits touch a small part of a file."""


def files_to_read(contracts: Iterable[tuple[str, str]]) -> frozenset[str]:
    """Return the files that may once have held the lines of some contracts, each given as its path and directory."""
    return frozenset(
        path
        for contract, directory in contracts
        for above in paths.lineage(directory)
        for path in (contract, *(paths.child(above, name) for name in EARLIER_NAMES))
    )


class Authorship:
    """Every version of some contracts. Reading them all at once is much faster than `git blame` for each."""

    def __init__(self, history: History, files: Iterable[str], guides: Collection[str] = ()) -> None:
        edits, self._former_names = _read_edits(history, set(files))
        edits = _with_guides(history, edits, guides) if guides else edits
        contents = (content for edit in edits for content in (edit.after, edit.before) if content)
        texts = dict(history.read(dict.fromkeys(contents, DOCUMENT_LIMIT)))
        self._ages = {edit.commit: age for age, edit in enumerate(edits)}
        self._by_commit: dict[Commit, list[_Version]] = defaultdict(list)
        """The newest commit is first."""
        self._by_path: dict[str, list[_Version]] = defaultdict(list)
        for commit, path, before, after in edits:
            old, new = texts.get(before or "", b""), texts.get(after or "", b"")
            version = _Version(commit, path, old, new, _new_lines(old, new))
            self._by_commit[commit].append(version)
            self._by_path[path].append(version)

    def commits_adding(self, path: str, line: str) -> list[Commit]:
        """Return the commits that brought a line to a contract: each that moved it there, then the one that wrote it.

        A line moves with its file, or from one contract to another, and is no newer for that.
        """
        has = cache(partial(has_line, line=line.strip().encode()))
        commits: list[Commit] = []
        candidates = self._by_path.get(path, [])
        while added := next((one for one in candidates if has(one.written) and not has(one.before)), None):
            commits.append(added.commit)
            beside = self._by_commit[added.commit]
            source = next((one for one in beside if has(one.before) and not has(one.after)), None)
            own = self._by_path[source.path] if source else []
            candidates = own[own.index(source) + 1 :] if source else []
        return commits

    def commit_mentioning(self, path: str, word: str) -> Commit | None:
        """Return the last commit that gave a contract a word which it lacked, under any of the contract's names."""
        for version in (one for name in (path, *self.former_names(path)) for one in self._by_path.get(name, ())):
            if holds_word(version.after, word) and not any(
                holds_word(one.before, word)
                for one in self._by_commit[version.commit]
                if one is version or not one.after
            ):
                return version.commit
        return None

    def former_names(self, path: str) -> list[str]:
        """Return the paths that a contract had before it was moved, the latest first."""
        names = [path]
        while (former := self._former_names.get(names[-1])) and former not in names:
            names.append(former)
        return names[1:]

    def first_mentions(self, words: Iterable[str]) -> dict[str, Commit]:
        """Return the first commit at which any of the contracts had each word."""
        searches = {Search.for_word(word): word for word in words}
        searcher, first = Searcher(searches), dict[str, Commit]()
        searched: dict[str, bytes] = {}
        for version in chain.from_iterable(reversed(self._by_commit.values())):
            text = version.written if searched.get(version.path) is version.before else version.after
            searched[version.path] = version.after
            for search in searcher.satisfied_by(version.path, text):
                first[searches[search]] = version.commit
                searcher.drop(search)
        return first

    def newest(self, commits: Iterable[Commit]) -> Commit:
        return min(commits, key=self._ages.__getitem__)


def _read_edits(history: History, files: set[str]) -> tuple[Sequence[FileEdit], dict[str, str]]:
    """Return the edits to some files under any of their names, and the name that each had before a move made it."""
    former_names: dict[str, str] = {}
    while True:
        edits = history.edits(files)
        former_names = dict(_find_former_names(history, edits)) | former_names
        if files.issuperset(former_names.values()):
            return edits, former_names
        files.update(former_names.values())


def _with_guides(history: History, edits: Sequence[FileEdit], guides: Collection[str]) -> list[FileEdit]:
    """Add the edits to some guides, as if each had been made when the contracts' history starts.

    A guide may be as old as the repository, and reading all of that would take longer than the rest of a check.
    """
    commits = history.commits_since({edit.commit.id for edit in edits}, _FEWEST_COMMITS)
    ages = {commit: age for age, commit in enumerate(commits)}
    later = [edit for edit in history.edits(guides, [commits[-1].id]) if edit.commit in ages]
    firsts = {guide: history.content_at_tip(guide) for guide in guides} | {edit.path: edit.before for edit in later}
    made = (FileEdit(commits[-1], guide, None, content) for guide, content in sorted(firsts.items()) if content)
    return sorted((*edits, *later, *made), key=lambda edit: ages[edit.commit])


def _find_former_names(history: History, edits: Iterable[FileEdit]) -> Iterator[tuple[str, str]]:
    """Yield the new and the old name of each file that one of some edits made by a move.

    Asking git for renames is slow, so it is asked only of a commit that deletes a file of the same name or content.
    """
    made: dict[Commit, list[FileEdit]] = defaultdict(list)
    for edit in (edit for edit in edits if not edit.before):
        made[edit.commit].append(edit)
    for commit, new in reversed(made.items()):
        contents, names = {edit.after for edit in new}, {*EARLIER_NAMES, *(paths.name(edit.path) for edit in new)}
        deleted = (edit for edit in history.edits_in([commit]) if not edit.after)
        if any(edit.before in contents or paths.name(edit.path) in names for edit in deleted):
            old_names = {after: before for before, after in history.renames(commit.id).items()}
            yield from ((edit.path, old_names[edit.path]) for edit in new if edit.path in old_names)


def _new_lines(before: bytes, after: bytes) -> bytes:
    """Return the new lines of a text, and a few that only moved. What the two start or end with is not looked at."""
    sizes, view = range(1, min(len(before), len(after)) + 1), memoryview(before)
    head = bisect_left(sizes, True, key=lambda size: not after.startswith(view[:size]))
    tail = bisect_left(sizes[: len(sizes) - head], True, key=lambda size: not after.endswith(view[-size:]))
    start = after.rfind(b"\n", 0, head) + 1
    old, new = (text[start : text.find(b"\n", len(text) - tail) + 1 or None].split(b"\n") for text in (before, after))
    return b"\n".join(filterfalse(set(old).__contains__, new))


def has_line(text: bytes, line: bytes) -> bool:
    """Tell whether a text has a whole line, whatever its indentation."""
    start = text.find(line) if line else -1
    while start >= 0:
        end = text.find(b"\n", start)
        row = text[text.rfind(b"\n", 0, start) + 1 : end if end >= 0 else None]
        if row.removeprefix(BOM_UTF8).decode(errors="replace").strip().encode() == line:
            return True
        start = text.find(line, start + 1)
    return False


def former_directory(path: str, directory: str, former_path: str) -> str:
    """Return the directory that a contract governed under a former path, supposing that the two moved together."""
    pairs = zip(paths.lineage(path), paths.lineage(former_path), strict=False)
    return next((then for now, then in pairs if now == directory), directory)
