"""Searching the code, configs and manifests for words. Comments, documents and lockfiles do not count."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..documents.file_names import is_markdown
from ..errors import Unreadable
from ..provenance import Provenance
from ..repository import paths
from ..repository.origin import is_lockfile
from ..repository.scheduler import Scheduler
from ..repository.source import CODE_LIMIT, Source, is_binary
from ..repository.tree import Tree
from .many_words import WordFinder
from .model import Code
from .name_lines import NameRole, best_line
from .searched_file import Need, SearchedFile, is_aside

_DATA_LIMIT = 128 * 1024
"""A larger file that is not source code is recorded data, and keeps no name alive."""
_DATA = frozenset({".json", ".yaml", ".yml", ".xml", ".html", ".csv", ".tsv", ".ipynb", ""})
_NOT_CODE = frozenset(
    """.rst .adoc .txt .log .map .snap .patch .diff .po .svg .png .jpg .jpeg .gif .webp .ico .pdf .woff
    .woff2 .ttf .mp3 .mp4 .wav .zip .gz .jar .wasm .drawio .excalidraw .puml .mmd .jsonl .ndjson""".split()  # noqa: SIM905
)
_RECORDS = re.compile(r"\.min\.|^(?:change(?:log|s)|news|history|license)(?:\.json)?$", re.IGNORECASE)
_ABOUT_CONTRACTS = re.compile(r"(?:^|/)\.(?:driftmap/|(?:cursor|windsurf|cline)rules$)")
"""Our own decisions quote the names that are gone, and these contracts have no extension to know them by."""
_TEXT_MANIFESTS = re.compile(r"requirements|constraints|CMakeLists")
_SEVERAL_WORDS = re.compile(r"[^\W_][_/-][^\W_]|[a-z][A-Z]")
_MATCHES_PER_BUILD = 30
"""Building an automaton takes about as long, for each word, as this many matches do."""


class Search(NamedTuple):
    """A search for a file that holds some words."""

    choices: tuple[tuple[str, ...], ...]
    """The ways to satisfy it. A file must hold all the words of one of them."""
    under: str = paths.ROOT
    """The file or directory to look in."""
    need: Need = "word"
    aside: bool | None = None
    """Whether to look only in tests and examples, or only in the product. With None, it looks in both."""

    @staticmethod
    def for_word(word: str, under: str = paths.ROOT) -> "Search":
        return Search(((word,),), under)

    @property
    def names(self) -> tuple[str, ...]:
        """The last word of each choice, which is the one that is sought. The others only stand beside it."""
        return tuple(words[-1] for words in self.choices)


def is_distinctive(word: str) -> bool:
    """Tell whether a name is made of several words, and so is unlikely to mean two things."""
    return _SEVERAL_WORDS.search(word) is not None


@lru_cache(1 << 15)
def is_searched(path: str) -> bool:
    extension = paths.extension(path)
    if extension == ".txt":
        return _TEXT_MANIFESTS.search(path) is not None
    is_about_contracts = "/." in f"/{path}" and _ABOUT_CONTRACTS.search(path)
    return not (extension in _NOT_CODE or is_about_contracts or _is_record(paths.name(path)))


@lru_cache(1 << 15)
def _is_record(name: str) -> bool:
    """Tell whether a file's name is that of a document, a lockfile or another record."""
    return is_markdown(name) or is_lockfile(name) or _RECORDS.search(name) is not None


@lru_cache(1 << 15)
def is_program_text(path: str) -> bool:
    """Tell code and scripts, in any language, from documents and data."""
    return is_searched(path) and paths.extension(path) not in _DATA


def size_limit(path: str) -> int:
    return _DATA_LIMIT if paths.extension(path) in _DATA else CODE_LIMIT


_Choice = tuple[Search, tuple[str, ...]]
"""A search, and one of the ways to satisfy it."""


class _Sort(NamedTuple):
    """What a file is, as far as that decides which searches it can satisfy."""

    is_aside: bool
    is_data: bool

    def admits(self, search: Search) -> bool:
        # Data calls and defines nothing, and that of a test or a manual does not even declare a key.
        needs = ("word",) if self.is_aside else ("word", "binding")
        return search.aside in (None, self.is_aside) and (not self.is_data or search.need in needs)


class _Group:
    """The searches that concern the same files, by the longest word of each of their choices."""

    def __init__(self, waiting: set[Search], sort: _Sort) -> None:
        """`waiting` has the searches of one place. Those that leave it are not found again."""
        self._waiting, self._sort = waiting, sort
        self._build()

    def __bool__(self) -> bool:
        return bool(self._by_word)

    def candidates_in(self, data: bytes) -> list[_Choice]:
        """Return the choices that a text may satisfy."""
        # The common words are dropped first, and each of their matches costs time until the finder forgets them.
        if (
            self._finder.matches > _MATCHES_PER_BUILD * len(self._by_word)
            and len(self._waiting) < self._built_for * 0.9
        ):
            self._build()
        if not (words := self._finder.words_in(data) if self._by_word else ()):
            return []
        return [choice for word in words for choice in self._by_word[word] if choice[0] in self._waiting]

    def _build(self) -> None:
        self._by_word: dict[str, list[_Choice]] = defaultdict(list)
        for search in filter(self._sort.admits, self._waiting):
            for words in search.choices:
                self._by_word[max(words, key=len)].append((search, words))
        self._finder, self._built_for = WordFinder(self._by_word), len(self._waiting)


class SatisfyingFile(NamedTuple):
    """A file as it was searched, with the searches that it satisfies."""

    file: SearchedFile
    searches: list[Search]


class Searcher:
    """Runs many searches over one file after another. A file is looked at only for the words that it can answer for."""

    def __init__(self, searches: Iterable[Search], code: Code | None = None) -> None:
        """Prepare some searches.

        With `code`, which knows each language's comments, a word in a comment does not count.
        """
        self._code = code
        self._by_place: dict[str, set[Search]] = {}
        for search in searches:
            self._by_place.setdefault(search.under, set()).add(search)
        self._groups: dict[tuple[str, tuple[bool, bool]], _Group] = {}
        self._by_folder: dict[tuple[str, tuple[bool, bool]], list[_Group]] = {}

    def __bool__(self) -> bool:
        return bool(self._by_place)

    def drop(self, search: Search) -> None:
        self._by_place[search.under].remove(search)
        if not self._by_place[search.under]:
            del self._by_place[search.under]
            self._by_folder.clear()

    def concerns(self, path: str) -> bool:
        """Tell whether a file is worth reading: it is of a sort, and in a place, that some search asks for."""
        return bool(self._groups_for(path))

    def satisfied_by(self, path: str, data: bytes) -> list[Search]:
        return satisfying.searches if (satisfying := self.run(path, data)) else []

    def run(self, path: str, data: bytes) -> SatisfyingFile | None:
        """Search a file. Return None if it satisfies no search."""
        candidates: list[_Choice] = []
        for group in self._groups_for(path):
            candidates += group.candidates_in(data)
        if not candidates or is_binary(data):
            return None
        file = SearchedFile(path, data, self._code)
        satisfied = {search: None for search, words in candidates if file.has(words, search.need)}
        return SatisfyingFile(file, list(satisfied)) if satisfied else None

    def _groups_for(self, path: str) -> list[_Group]:
        # The files of one folder and one sort have the same groups, but for a file that is a place itself.
        start = path if path in self._by_place else path.rpartition("/")[0] or paths.ROOT
        sort = bool(self._code and is_aside(self._code, path)), _is_data(path)
        if (groups := self._by_folder.get((start, sort))) is None:
            around = (self._group(place, sort) for place in self._by_place.keys() & _lineage(start))
            groups = self._by_folder[start, sort] = list(filter(None, around))
        return groups

    def _group(self, place: str, sort: tuple[bool, bool]) -> _Group:
        if (place, sort) not in self._groups:
            self._groups[place, sort] = _Group(self._by_place[place], _Sort(*sort))
        return self._groups[place, sort]


@lru_cache(1 << 15)
def _is_data(path: str) -> bool:
    return (extension := paths.extension(path)) != "" and extension in _DATA


@lru_cache(1 << 12)
def _lineage(path: str) -> tuple[str, ...]:
    return tuple(paths.lineage(path))


class WordIndex:
    """Remembers one file for each search, so that after an edit it reads again only what it must."""

    def __init__(self, source: Source, tree: Tree, code: Code, scheduler: Scheduler) -> None:
        self._source, self._tree, self._code, self._scheduler = source, tree, code, scheduler
        self._found: dict[Search, str | None] = {}
        self._unsure: dict[Search, frozenset[str]] = {}
        """The searches that found nothing, each with the files that have changed since."""
        self._expected: set[Search] = set()
        self._guard = scheduler.guard()

    def after(self, source: Source, tree: Tree, code: Code, changed: Collection[str]) -> "WordIndex":
        """Return the index of another state, in which only the `changed` files and the set of files differ."""
        later = WordIndex(source, tree, code, self._scheduler)
        differing = frozenset(changed).union(tree.files ^ self._tree.files, tree.absent ^ self._tree.absent)
        for search, files in self._unsure.copy().items():
            later._unsure[search] = files | differing
        for search, file in self._found.copy().items():
            later._unsure.pop(search, None)
            if file is None:
                later._unsure[search] = differing
            elif file not in differing:
                later._found[search] = file
        return later

    def expect(self, searches: Iterable[Search]) -> None:
        """Run these along with the next searches, which saves them a pass of their own."""
        with self._guard:
            self._expected.update(searches)

    def find(self, searches: Collection[Search]) -> Mapping[Search, str | None]:
        """Return a file that satisfies each search, or None. It is the first such file only in a new index."""
        with self._guard:
            waiting = self._expected.union(searches).difference(self._found) if searches else set[Search]()
            unsure = {search for search in waiting if search in self._unsure}
            changed = {file for files in {self._unsure[search] for search in unsure} for file in files}
            self._search(unsure, sorted(filter(is_searched, changed & self._tree.files)))
            self._search(waiting - unsure, self.files_for(waiting - unsure))
            return {search: self._found[search] for search in searches}

    def find_all(
        self, searches: Collection[Search], is_wanted: Callable[[str], bool] = bool
    ) -> Iterator[tuple[str, bytes, list[Search]]]:
        """Yield every file that satisfies any of the searches, with its text without comments, and those searches."""
        searcher = Searcher(searches, self._code)
        for path, data in self.read(filter(is_wanted, self.files_for(searches))):
            if satisfying := searcher.run(path, data):
                yield path, satisfying.file.text, satisfying.searches

    def find_best_lines(self, searches: Collection[Search]) -> dict[Search, Provenance]:
        """Return the best line for each search that some file satisfies. Source code comes before tests and data."""
        best: dict[Search, tuple[tuple[int, int], Provenance]] = {}
        for path, text, found in self.find_all(searches):
            standing = self._code.files[path].test if path in self._code.files else 1
            for search in found:
                if (search not in best or best[search][0] > (standing, 0)) and (seen := best_line(text, search.names)):
                    detail = f"{'defines' if seen.role <= NameRole.ASSIGNED else 'has'} {seen.word}"
                    entry = (standing, seen.role), Provenance("discovered", path, seen.line, detail)
                    best[search] = min(best.get(search, entry), entry, key=lambda entry: entry[0])
        return {search: place for search, (_, place) in best.items()}

    def files_for(self, searches: Collection[Search]) -> list[str]:
        """Return the files to look in: source code first, then tests, then the rest."""
        places = {search.under for search in searches}
        if paths.ROOT in places:
            sides = {search.aside for search in searches}
            is_both = None in sides or len(sides) > 1
            return self._files if is_both else [path for path in self._files if is_aside(self._code, path) in sides]
        return sorted({file for place in places for file in self._tree.files_under(place) if is_searched(file)})

    def read(self, files: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for path in files:
            try:
                yield path, self._source.read(path, size_limit(path))
            except Unreadable:
                continue

    def _search(self, searches: Collection[Search], files: Iterable[str]) -> None:
        found: dict[Search, str | None] = dict.fromkeys(searches)
        searcher = Searcher(searches, self._code)
        for path, data in self.read(files if searcher else ()):
            for search in searcher.satisfied_by(path, data):
                found[search] = path
                searcher.drop(search)
            if not searcher:
                break
        self._found |= found

    @cached_property
    def _files(self) -> list[str]:
        known = self._code.files
        searched = filter(is_searched, self._tree.sorted_files)
        return sorted(searched, key=lambda path: known[path].test if path in known else 2)
