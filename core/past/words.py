"""Finding words in earlier states, and the commit that took each away."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import cache, partial
from typing import NamedTuple

from ..code.model import Code
from ..code.name_lines import NameLine, NameRole, best_line
from ..code.searched_file import SearchedFile, is_aside
from ..code.words import Search, Searcher, is_distinctive, is_searched, size_limit
from ..repository import paths
from ..repository.history import FileEdit, History
from .breakage import Breakage
from .states import PastState, Present

_MOST_MOVES = 4
_FIRST_EDITS = 8


class PastOccurrence(NamedTuple):
    """A file that satisfied a search at a commit, or a path that was there."""

    commit: str
    path: str
    content: str
    """It is empty where the path itself is what was looked for."""
    role: NameRole | None = None


def find_occurrences(
    present: Present, history: History, states: Mapping[str, PastState], asked: Mapping[str, Collection[Search]]
) -> dict[tuple[str, Search], PastOccurrence]:
    """Run some searches at each of some commits. A content that several commits share is read once."""
    users: dict[tuple[str, str], list[str]] = defaultdict(list)
    for commit in sorted(asked.keys() & states.keys()):
        for version in states[commit].files_under({search.under for search in asked[commit]}):
            users[version].append(commit)

    # Few words are found much faster than many, and most versions belong to few of the commits.
    searcher_of = cache(partial(Searcher, code=present.code))
    searcher_at = cache(lambda *commits: searcher_of(frozenset[Search]().union(*map(asked.__getitem__, commits))))
    versions = (
        (path, content)
        for (path, content), commits in users.items()
        if is_searched(path) and searcher_at(*commits).concerns(path) and present.declared.origins.is_ours(path)
    )
    # git unpacks the versions of one file fastest when they are asked for together.
    files = {content: path for path, content in sorted(versions)}
    best: dict[tuple[str, Search], tuple[tuple[bool, int, str], PastOccurrence]] = {}
    for content, data in history.read({content: size_limit(path) for content, path in files.items()}):
        path = files[content]
        commits = users[path, content]
        if not (satisfying := searcher_at(*commits).run(path, data)):
            continue
        file = satisfying.file
        for search in satisfying.searches:
            seen = best_line(file.text, search.names)
            if seen is None or not _is_specific_enough(present.code, search, seen, path, file):
                continue
            rank = is_aside(present.code, path), seen.role, path
            for key in ((commit, search) for commit in commits if search in asked[commit]):
                entry = rank, PastOccurrence(key[0], path, content, seen.role)
                best[key] = min(best.get(key, entry), entry)
    return {key: occurrence for key, (_, occurrence) in best.items() if not _may_still_hold(present, occurrence.path)}


def _is_specific_enough(code: Code, search: Search, seen: NameLine, path: str, file: SearchedFile) -> bool:
    """Tell whether a line shows that a name was the repository's own, and no library's or a word of English.

    The less a name stands out, the more the line must look like its definition.
    """
    word = seen.word
    if search.need in ("definition", "type"):
        return not file.definitions or any(defined.chain[-1] == word for defined in file.definitions)
    if search.need in ("member", "binding"):
        return True
    if search.under != paths.ROOT or code.lists_dependencies(path):
        return True
    if word.isupper() and is_distinctive(word):
        # A variable that a workflow sets, and that no code of ours reads, is some other program's.
        return not (seen.role is NameRole.ASSIGNED and paths.extension(path) in (".yml", ".yaml"))
    if is_distinctive(word) or word.startswith("--"):
        return seen.role <= (NameRole.DECLARED if is_aside(code, path) else NameRole.QUOTED)
    is_plain = word.islower() and len(search.choices[0]) == 1
    return seen.role <= (NameRole.DECLARED if is_plain else NameRole.ASSIGNED) and not is_aside(code, path)


def _may_still_hold(present: Present, path: str) -> bool:
    """Tell whether a file is there but was not searched: it is ignored by now, or has outgrown the limit."""
    if path in present.tree.files:
        return not any(present.words.read([path]))
    return present.declared.names.is_hidden(path)


def trace_words(code: Code, history: History, occurrences: Mapping[Search, PastOccurrence]) -> dict[Search, Breakage]:
    """Follow each word from a file that held it, through any moves, to the commit that took it away."""
    traced = {search: Breakage(occurrence.commit, occurrence.path) for search, occurrence in occurrences.items()}
    contents, last = _Contents(history), dict[Search, FileEdit]()
    for _ in range(_MOST_MOVES):
        if not occurrences:
            break
        removals = _find_removals(code, history, contents, occurrences)
        beside = history.edits_in({edit.commit for edit in removals.values()})
        occurrences = _find_moved(code, history, removals, beside)
        last |= removals
    for search, edit in last.items():
        gone = Breakage(traced[search].witness, edit.path, edit.commit)
        traced[search] = with_new_name(gone, code, search, contents.data(edit.before), contents.data(edit.after))
    return traced


class _Contents:
    """The versions of files that have been read, by their ids. None stands for no file."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._data: dict[str | None, bytes] = {None: b""}

    def load(self, edits: Iterable[FileEdit]) -> None:
        wanted = {content: size_limit(edit.path) for edit in edits for content in (edit.before, edit.after) if content}
        self._data.update(self._history.read({id: limit for id, limit in wanted.items() if id not in self._data}))

    def data(self, content: str | None) -> bytes:
        return self._data.get(content, b"")

    def has(self, content: str | None) -> bool:
        return content in self._data


def _find_removals(
    code: Code, history: History, contents: _Contents, occurrences: Mapping[Search, PastOccurrence]
) -> dict[Search, FileEdit]:
    """Return the edit that took each word out of its file.

    Most words left in one of their file's last edits, so older versions are read only for those that did not.
    """
    waiting = {search: occurrence.path for search, occurrence in occurrences.items()}
    versions: dict[str, list[FileEdit]] = defaultdict(list)
    for edit in history.edits(set(waiting.values()), {occurrence.commit for occurrence in occurrences.values()}):
        versions[edit.path].append(edit)
    removals: dict[Search, FileEdit] = {}
    start, stop = 0, _FIRST_EDITS
    while edits := {path: some for path in waiting.values() if (some := versions[path][start:stop])}:
        contents.load(edit for some in edits.values() for edit in some)
        for search, path in list(waiting.items()):
            if edit := _removal(code, contents, search, edits.get(path, ())):
                removals[search] = edit
                del waiting[search]
        start, stop = stop, stop * _FIRST_EDITS
    return removals


def _removal(code: Code, contents: _Contents, search: Search, edits: Sequence[FileEdit]) -> FileEdit | None:
    """Return the newest edit that took a word out of a file."""
    searcher = Searcher([search], code)
    for edit in edits:
        if searcher.satisfied_by(edit.path, contents.data(edit.before)):
            is_removal = contents.has(edit.after) and not searcher.satisfied_by(edit.path, contents.data(edit.after))
            if is_removal:
                return edit
    return None


def _find_moved(
    code: Code, history: History, removals: Mapping[Search, FileEdit], beside: Sequence[FileEdit]
) -> dict[Search, PastOccurrence]:
    """Return the file into which the commit that took a word out of one file put it."""
    searches: dict[str, list[Search]] = defaultdict(list)
    for search, removal in removals.items():
        searches[removal.commit.id].append(search)
    searchers = {commit: Searcher(some, code) for commit, some in searches.items()}
    searched = (edit for edit in beside if is_searched(edit.path) and not is_aside(code, edit.path))
    edits = {edit.after: edit for edit in searched if edit.after and searchers[edit.commit.id].concerns(edit.path)}
    moved: dict[Search, PastOccurrence] = {}
    for content, data in history.read({content: size_limit(edit.path) for content, edit in edits.items()}):
        edit = edits[content]
        if not (satisfying := searchers[edit.commit.id].run(edit.path, data)):
            continue
        for search in satisfying.searches:
            seen = best_line(satisfying.file.text, search.names)
            if seen and (seen.role <= NameRole.ASSIGNED or not removals[search].after):
                moved.setdefault(search, PastOccurrence(edit.commit.id, edit.path, content))
    return moved


def with_new_name(breakage: Breakage, code: Code, search: Search, before: bytes, after: bytes) -> Breakage:
    """Add what two versions of the file that lost a name show: whether it defined the name, and any new name."""
    path = breakage.was_at
    was_defined = any(definition.name in search.names for definition in code.reader.outline(path, before))
    return breakage._replace(successor=_find_new_name(code, search, path, before, after), was_defined=was_defined)


def _find_new_name(code: Code, search: Search, path: str, before: bytes, after: bytes) -> str | None:
    """Return a word's new name, where an edit replaced it and nothing else on the line that defined it."""
    old, new = (code.reader.without_comments(path, data.replace(b"\r\n", b"\n")) for data in (before, after))
    seen: NameLine | None = best_line(old, search.names)
    if seen is None:
        return None
    pieces = [re.escape(piece) for piece in seen.text.strip().split(seen.word.encode())]
    line = re.compile(rb"^[ \t]*%s([\w:-]+)%s[ \t]*$" % (pieces[0], rb"(?:\1)".join(pieces[1:])), re.MULTILINE)
    names = {name.decode() for name in line.findall(new)}
    earlier = {name: best_line(old, [name]) for name in names}
    fresh = [name for name, other in earlier.items() if other is None or other.role > seen.role]
    # If another line of the same form went too, there is no telling which of the two was renamed.
    lost = [name for name in set(line.findall(old)) if name.decode() not in names]
    return fresh[0] if len(fresh) == len(lost) == 1 else None
