"""Which chunks of the best files a task needs, best first: a weighted sum of signals."""

from collections.abc import Sequence
from math import log, log1p
from typing import NamedTuple

from ...code.uses.model import Defined
from .chunk_signals import Identifiers, Signals, scanned_chunks, task_matches, ties_to_asked, ties_to_leaders
from .numbered_file import Chunk
from .recent_edits import chunk_activity
from .task import Task
from .tools import SliceTools, remembered

# The weights were fitted to the places that real commits changed (docs/accuracy.md).
_EVIDENCE = {
    "words": 0.9,
    "stressed": 0.6,
    "phrases": 0.65,
    "quoted": 1.3,
    "definition": 1.25,
    "identifiers": 1.1,
    "name": 0.6,
    "share of name": 0.75,
    "class": 0.65,
    "calls": 0.45,
    "called": 1.05,
    "calls a leader": 0.75,
    "called by a leader": 0.6,
    "activity": 0.4,
}
"""What speaks for a chunk.

One for which nothing does is ranked only in the first few files, and not in a given one, which is better outlined.
"""
_ODDS = {
    "best of file": -0.35,
    "given": 0.6,
    "place": -0.5,
    "score": 0.45,
    "file size": -0.42,
    "size": -0.6,
    "comment": -0.8,
}
"""What makes any of its tokens more or less likely to matter."""
_WEIGHTS = _EVIDENCE | _ODDS
_LEADERS = 4
_FIRST_FILES = 3


class Contender(NamedTuple):
    path: str
    score: float
    """How far its score lies below the best one's."""
    is_given: bool


class RankedChunk(NamedTuple):
    path: str
    chunk: Chunk
    tokens: float


@remembered
def rank_chunks(
    tools: SliceTools, files: tuple[Contender, ...], task: Task, named: tuple[Defined, ...]
) -> list[RankedChunk]:
    """Rank the chunks of some files, which come best first. With no file given, the first stands in for one."""
    first = {file.path for file in files[:_FIRST_FILES] if not file.is_given}
    scored = [
        (_score(signals), ranked)
        for ranked, signals in _signals(tools, files, task, named)
        if ranked.path in first or any(signals[name] for name in _EVIDENCE)
    ]
    return [ranked for _, ranked in sorted(scored, key=lambda pair: -pair[0])]


def _score(signals: Signals) -> float:
    return sum(_WEIGHTS[name] * value for name, value in signals.items())


def _signals(
    tools: SliceTools, files: Sequence[Contender], task: Task, named: Sequence[Defined]
) -> list[tuple[RankedChunk, Signals]]:
    chunks = [scanned for file in files for scanned in scanned_chunks(tools, file.path)]
    identifiers = Identifiers(chunks)
    every = list(task_matches(tools, chunks, identifiers, task))
    activity = chunk_activity(tools, task, [file.path for file in files])
    start = 0
    for place, file in enumerate(files):
        own = scanned_chunks(tools, file.path)
        matches = every[start : (start := start + len(own))]
        of_file = {
            "best of file": max((signals["words"] for signals in matches), default=0),
            "given": float(file.is_given),
            "place": log1p(place),
            "score": file.score,
            "file size": log1p(sum(scanned.tokens for scanned in own)),
        }
        for scanned, signals in zip(own, matches, strict=True):
            signals.update(of_file, activity=activity.get((file.path, scanned.chunk), 0))
    matching = (index for index, signals in enumerate(every) if signals["words"])
    leaders = [chunks[index] for index in sorted(matching, key=lambda index: -_score(every[index]))[:_LEADERS]]
    given = [file.path for file in files if file.is_given] or [file.path for file in files[:1]]
    ties = zip(
        ties_to_asked(chunks, identifiers, given, named), ties_to_leaders(chunks, identifiers, leaders), strict=True
    )
    for scanned, signals, (asked, led) in zip(chunks, every, ties, strict=True):
        signals.update(asked | led, size=log(scanned.tokens + 4), comment=scanned.comment)
    return list(zip((RankedChunk(one.path, one.chunk, one.tokens) for one in chunks), every, strict=True))
