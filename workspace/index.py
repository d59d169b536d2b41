"""BM25 over the repository's words, by SQLite's FTS5 in memory."""

import sqlite3
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from functools import lru_cache

from ..core.slices.words import spaced

_TOKENIZER = "tokenize = 'porter unicode61'"
_PATH_WEIGHT = 4


def _any_of(words: Sequence[str]) -> str:
    """The words hold only letters and digits; quotes keep `and` and `near` from being operators."""
    return " OR ".join(f'"{word}"' for word in words)


class Index:
    """Never changes once it is built, and may be asked from any thread."""

    def __init__(self, files: Iterable[tuple[str, bytes]], previous: "Index | None" = None) -> None:
        """Only the files that differ from `previous` are split into words again."""
        self._database = sqlite3.connect(":memory:", check_same_thread=False)
        self._lock = threading.Lock()
        self._rows: dict[str, tuple[int, int]] = {}
        """By path: the row, and the hash of the bytes."""
        stale = dict(previous._rows) if previous else {}
        if previous:
            with previous._lock:
                previous._database.backup(self._database)
        else:
            self._database.execute(f"CREATE VIRTUAL TABLE files USING fts5(path, body, {_TOKENIZER})")
        with self._database:
            for path, data in files:
                kept = path in stale and stale[path][1] == hash(data)
                self._rows[path] = stale.pop(path) if kept else (self._insert(path, data), hash(data))
            self._database.executemany("DELETE FROM files WHERE rowid = ?", [(row,) for row, _ in stale.values()])
        self._paths = {row: path for path, (row, _) in self._rows.items()}
        self._scores = lru_cache(maxsize=16)(self._query)
        self._frequencies: dict[str, float] = {}

    def _insert(self, path: str, data: bytes) -> int:
        words = spaced(path), spaced(data.decode("utf-8", "replace"))
        return self._database.execute("INSERT INTO files VALUES (?, ?)", words).lastrowid or 0

    def scores(self, words: Sequence[str], field: str = "") -> Mapping[str, float]:
        return self._scores(f"{field}: ({_any_of(words)})" if field else _any_of(words)) if words else {}

    def _query(self, query: str) -> dict[str, float]:
        with self._lock:
            rows = self._database.execute(
                f"SELECT rowid, -bm25(files, {_PATH_WEIGHT}, 1) FROM files WHERE files MATCH ?", (query,)
            )
            return {self._paths[row]: score for row, score in rows}

    def frequency(self, word: str) -> float:
        if word not in self._frequencies:
            with self._lock:
                rows = self._database.execute("SELECT count(*) FROM files WHERE files MATCH ?", (_any_of([word]),))
                self._frequencies[word] = rows.fetchone()[0] / max(1, len(self._rows))
        return self._frequencies[word]


def match(texts: Sequence[str], words: Sequence[str]) -> list[float]:
    """BM25 of a few texts among themselves, from 0 to 1 for the best."""
    if not texts or not words:
        return [0.0] * len(texts)
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(f"CREATE VIRTUAL TABLE texts USING fts5(body, content = '', {_TOKENIZER})")
        database.executemany("INSERT INTO texts (rowid, body) VALUES (?, ?)", enumerate(map(spaced, texts)))
        rows = database.execute("SELECT rowid, -bm25(texts) FROM texts WHERE texts MATCH ?", (_any_of(words),))
        scores: dict[int, float] = dict(rows)
    best = max(scores.values(), default=1)
    return [scores.get(row, 0) / best for row in range(len(texts))]
