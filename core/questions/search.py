"""Ranking files, contracts and memory by their words."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, NamedTuple

from ..documents.words import query_words, spaced
from ..errors import DriftmapError
from ..provenance import Provenance, ProvenanceKind
from ..repository import paths
from ..snapshot import MEMORY, Snapshot
from ..text import lines
from .slices.file_ranking import source_files
from .slices.tools import SliceTools

HitKind = Literal["contract", "memory", "file", "test"]

DEFAULT_LIMIT = 20
_WEIGHTS: dict[HitKind, float] = {"contract": 1, "memory": 1, "file": 1, "test": 0.7}
_PROVENANCE: dict[HitKind, ProvenanceKind] = {"contract": "declared", "memory": "memory"}
_OUTSIDE_CODE = 0.5
_PATH_WEIGHT = 0.5
_PHRASE_WEIGHT = 0.3
_EXCERPT = 160
_MOST_LINES = 2000


class Hit(NamedTuple):
    path: str
    kind: HitKind
    score: float
    """The best hit has 1."""
    provenance: Provenance
    """The place of the line that matches best, with that line's text as its detail."""


@dataclass(frozen=True)
class SearchRequest:
    text: str
    limit: int = DEFAULT_LIMIT
    under: str = paths.ROOT


@dataclass(frozen=True)
class SearchAnswer:
    hits: Sequence[Hit]
    total: int
    """How many files hold any of the words."""


def ask_search(tools: SliceTools, request: SearchRequest) -> SearchAnswer:
    words = query_words(request.text)
    if not words:
        raise DriftmapError("There is nothing to search for: give at least one word.")
    scores = {path: score for path, score in _scores(tools, request.text).items() if paths.holds(request.under, path)}
    kinds: dict[str, HitKind] = {path: _kind(tools.snapshot, path) for path in scores}
    weighted = {path: score * _WEIGHTS[kinds[path]] for path, score in scores.items()}
    best = sorted(weighted, key=lambda path: (-weighted[path], path))[: request.limit]
    hits = [
        Hit(path, kinds[path], round(weighted[path] / weighted[best[0]], 3), _excerpt(tools, path, kinds[path], words))
        for path in best
    ]
    return SearchAnswer(hits, len(scores))


def _scores(tools: SliceTools, text: str) -> dict[str, float]:
    """Score each file by the words of a query that it holds, those that its path holds, and the query's phrases.

    Loose words count for less outside code and contracts. The everyday words of a question are rare in code, so BM25
    prizes them, and any long text in prose has them all. A document's path and phrases show what it is really about.
    """
    words, index, sources = query_words(text), tools.index, source_files(tools, True)
    phrases = dict.fromkeys(" ".join(pair) for pair in pairwise(spaced(text).split()) if set(pair) <= set(words))
    in_path, as_phrase = index.scores(words, "path"), index.scores([*phrases])

    def weight(path: str) -> float:
        return 1 if path in sources or _kind(tools.snapshot, path) in _PROVENANCE else _OUTSIDE_CODE

    return {
        path: weight(path) * score + _PHRASE_WEIGHT * as_phrase.get(path, 0) + _PATH_WEIGHT * in_path.get(path, 0)
        for path, score in index.scores(words).items()
    }


def _kind(snapshot: Snapshot, path: str) -> HitKind:
    if path in snapshot.declared.by_any_name:
        return "contract"
    return "memory" if paths.name(path) == MEMORY else "test" if snapshot.code.is_test(path) else "file"


def _excerpt(tools: SliceTools, path: str, kind: HitKind, words: tuple[str, ...]) -> Provenance:
    rows = list(_likely_lines(tools.reader.text(path), words))[:_MOST_LINES]
    matches = tools.match([row for _, row in rows], words)
    origin = _PROVENANCE.get(kind, "discovered")
    if not any(matches):
        return Provenance(origin, path)
    number, row = rows[matches.index(max(matches))]
    return Provenance(origin, path, number, row.strip()[:_EXCERPT])


def _likely_lines(text: str, words: tuple[str, ...]) -> Iterator[tuple[int, str]]:
    """Yield the lines that hold the start of a word. That survives inflection, so the others need no ranking."""
    starts = {word[:3] for word in words}
    for number, row in enumerate(lines(text), 1):
        lower = row.lower()
        if any(start in lower for start in starts):
            yield number, row
