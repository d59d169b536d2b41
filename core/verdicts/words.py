"""Searching the code, configs and manifests for words. Comments, documents and lockfiles do not count."""

import re
import threading
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..code.model import Code
from ..documents.file_names import is_markdown
from ..errors import Unreadable
from ..repository import paths
from ..repository.source import CODE_LIMIT, Source
from ..repository.tree import Tree
from .comments import without_comments

_DATA_LIMIT = 128 * 1024
"""A larger file that is not source code is recorded data, and keeps no name alive."""
_DATA = frozenset({".json", ".jsonl", ".yaml", ".yml", ".xml", ".html", ".csv", ".tsv", ".ipynb", ""})
_NOT_CODE = frozenset(
    """.rst .adoc .txt .log .lock .sum .map .snap .patch .diff .po .svg .png .jpg .jpeg .gif .webp .ico .pdf .woff
    .woff2 .ttf .mp3 .mp4 .wav .zip .gz .jar .wasm""".split()  # noqa: SIM905
)
_RECORDS = re.compile(
    r"[-.]lock\.|shrinkwrap|\.min\.|^(?:change(?:log|s)|news|history|license)(?:\.json)?$", re.IGNORECASE
)
_ABOUT_CONTRACTS = re.compile(r"(?:^|/)\.(?:driftmap/|(?:cursor|windsurf|cline)rules$)")
"""Our own decisions quote the names that are gone, and these contracts have no extension to know them by."""
_TEXT_MANIFESTS = re.compile(r"requirements|constraints|CMakeLists")
_TO_SPACES = bytes(byte if byte > 127 or chr(byte).isalnum() or byte == ord("_") else 32 for byte in range(256))
_SEVERAL_WORDS = re.compile(r"[^\W_][_/-][^\W_]|[a-z][A-Z]")
_FEW = 12
"""Up to this many words are faster to look for one by one than by splitting the file."""


class Search(NamedTuple):
    """A search for a file that holds some words."""

    choices: tuple[tuple[str, ...], ...]
    """The ways to satisfy it. A file must hold all the words of one of them."""
    under: str = paths.ROOT
    """The file or directory to look in."""

    @staticmethod
    def for_word(word: str, under: str = paths.ROOT) -> "Search":
        return Search(((word,),), under)


def is_distinctive(word: str) -> bool:
    """Tell whether a name is made of several words, and so is unlikely to mean two things."""
    return _SEVERAL_WORDS.search(word) is not None


def is_searched(path: str) -> bool:
    extension = paths.extension(path)
    if extension == ".txt":
        return _TEXT_MANIFESTS.search(path) is not None
    is_prose = is_markdown(path) or _ABOUT_CONTRACTS.search(path)
    return not (extension in _NOT_CODE or is_prose or _RECORDS.search(paths.name(path)))


def size_limit(path: str) -> int:
    return _DATA_LIMIT if paths.extension(path) in _DATA else CODE_LIMIT


def word_starts(data: bytes, word: str) -> Iterator[int]:
    """Yield where a word stands whole in a text. A word with a hyphen is not whole inside a longer such word."""
    encoded, start = word.encode(), -1
    is_hyphenated = "-" in word
    while (start := data.find(encoded, start + 1)) >= 0:
        end = start + len(encoded)
        before, after = data[max(0, start - 2) : start], data[end : end + 2]
        if is_hyphenated:
            before, after = before.removesuffix(b"-"), after.removeprefix(b"-")
        if not (before[-1:] + after[:1]).translate(_TO_SPACES).strip():
            yield start


def holds_word(data: bytes, word: str) -> bool:
    return next(word_starts(data, word), None) is not None


@lru_cache(maxsize=1 << 14)
def _pieces_of(search: Search) -> tuple[frozenset[bytes], ...]:
    """Return, for each way to satisfy a search, the pieces that splitting a file makes of its words."""
    return tuple(frozenset(" ".join(words).encode().translate(_TO_SPACES).split() or [b""]) for words in search.choices)


class Searcher:
    """Runs many searches over one file after another."""

    def __init__(self, searches: Iterable[Search]) -> None:
        self._by_key: dict[bytes, set[Search]] = defaultdict(set)
        for search in searches:
            for key in self._keys(search):
                self._by_key[key].add(search)

    def __bool__(self) -> bool:
        return bool(self._by_key)

    def drop(self, search: Search) -> None:
        for key in self._keys(search):
            self._by_key[key].discard(search)
            if not self._by_key[key]:
                del self._by_key[key]

    def satisfied_by(self, path: str, data: bytes) -> list[Search]:
        candidates = [search for search in self._candidates_in(path, data) if _is_satisfied(search, data)]
        if not candidates or b"\0" in data:
            return []
        code = without_comments(path, data)
        return [search for search in candidates if _is_satisfied(search, code)]

    def _candidates_in(self, path: str, data: bytes) -> set[Search]:
        """Return the searches that a file may satisfy, by a quick look."""
        if len(self._by_key) <= _FEW:
            found = {search for key, searches in self._by_key.items() if key in data for search in searches}
        else:
            pieces = set(data.translate(_TO_SPACES).split())
            keyed = (search for key in pieces & self._by_key.keys() for search in self._by_key[key])
            found = {search for search in keyed if any(map(pieces.issuperset, _pieces_of(search)))}
        return {search for search in found if paths.holds(search.under, path)}

    @staticmethod
    def _keys(search: Search) -> set[bytes]:
        """The longest piece is likely to be the rarest."""
        return {max(sorted(pieces), key=len) for pieces in _pieces_of(search)}


def _is_satisfied(search: Search, data: bytes) -> bool:
    return any(all(holds_word(data, word) for word in words) for words in search.choices)


class WordIndex:
    """Remembers one file for each search, so that after an edit it reads again only what it must."""

    def __init__(self, source: Source, tree: Tree, code: Code) -> None:
        self._source, self._tree, self._code = source, tree, code
        self._found: dict[Search, str | None] = {}
        self._unsure: dict[Search, frozenset[str]] = {}
        """The searches that found nothing, each with the files that have changed since."""
        self._turn = threading.Lock()

    def after(self, source: Source, tree: Tree, code: Code, changed: Collection[str]) -> "WordIndex":
        """Return the index of another state, in which only the `changed` files and the set of files differ."""
        later = WordIndex(source, tree, code)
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

    def find(self, searches: Collection[Search]) -> Mapping[Search, str | None]:
        """Return a file that satisfies each search, or None. It is the first such file only in a new index."""
        with self._turn:
            waiting = {search for search in searches if search not in self._found}
            unsure = {search for search in waiting if search in self._unsure}
            changed = {file for files in {self._unsure[search] for search in unsure} for file in files}
            self._search(unsure, sorted(filter(is_searched, changed & self._tree.files)))
            self._search(waiting - unsure, self.files_for(waiting - unsure))
            return {search: self._found[search] for search in searches}

    def find_all(self, searches: Collection[Search]) -> Iterator[tuple[str, bytes, list[Search]]]:
        """Yield every file that satisfies any of the searches, with its text without comments, and those searches."""
        searcher = Searcher(searches)
        for path, data in self.read(self.files_for(searches)):
            if found := searcher.satisfied_by(path, data):
                yield path, without_comments(path, data), found

    def files_for(self, searches: Collection[Search]) -> list[str]:
        """Return the files to look in: source code first, then tests, then the rest."""
        places = {search.under for search in searches}
        if paths.ROOT in places:
            return self._files
        return sorted({file for place in places for file in self._tree.files_under(place) if is_searched(file)})

    def read(self, files: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        for path in files:
            try:
                yield path, self._source.read(path, size_limit(path))
            except Unreadable:
                continue

    def _search(self, searches: Collection[Search], files: Iterable[str]) -> None:
        found: dict[Search, str | None] = dict.fromkeys(searches)
        searcher = Searcher(searches)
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
