"""BM25 over the repository's words, by SQLite's FTS5 in memory."""

import sqlite3
import threading
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

from ..core.slices.words import spaced

_TOKENIZER = "tokenize = 'porter unicode61'"
_PATH_WEIGHT = 4
_RECENT = 200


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
        self._frequencies: dict[str, int] = {}
        self._recent: dict[tuple[str, str], list[Any]] = {}

    def __len__(self) -> int:
        return len(self._rows)

    def scores(self, terms: Sequence[str], field: str = "") -> Mapping[str, float]:
        if not terms:
            return {}
        query = f"{field}: ({_any_of(terms)})" if field else _any_of(terms)
        return {self._paths[row]: score for row, score in self._ask(f"rowid, -bm25(files, {_PATH_WEIGHT}, 1)", query)}

    def holders(self, term: str) -> Sequence[str]:
        return [self._paths[row] for (row,) in self._ask("rowid", _any_of([term]))]

    def frequency(self, term: str) -> int:
        if term not in self._frequencies:
            self._frequencies[term] = self._ask("count(*)", _any_of([term]))[0][0]
        return self._frequencies[term]

    def _ask(self, columns: str, query: str) -> list[Any]:
        """Recent answers are kept, since a new budget or one more word repeats most of the questions."""
        with self._lock:
            rows = self._recent.pop((columns, query), None)
            if rows is None:
                rows = self._database.execute(f"SELECT {columns} FROM files WHERE files MATCH ?", (query,)).fetchall()
            self._recent[columns, query] = rows
            if len(self._recent) > _RECENT:
                del self._recent[next(iter(self._recent))]
            return rows

    def _insert(self, path: str, data: bytes) -> int:
        words = spaced(path), spaced(data.decode("utf-8", "replace"))
        return self._database.execute("INSERT INTO files VALUES (?, ?)", words).lastrowid or 0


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
