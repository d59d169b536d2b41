"""Which chunks of the best files a task needs, best first: a weighted sum of signals."""

from collections.abc import Sequence
from math import log1p
from typing import NamedTuple

from ...code.uses.model import Defined
from .chunk_signals import Identifiers, Signals, scanned_chunks, task_matches, ties_to_asked, ties_to_leaders
from .numbered_file import Chunk
from .task import Task
from .tools import SliceTools, remembered

# The weights were fitted to the places that real commits changed (docs/accuracy.md).
_EVIDENCE = {
    "words": 1.72,
    "stressed": 0.96,
    "phrases": 1.19,
    "quoted": 1.27,
    "definition": 2.07,
    "identifiers": 1.43,
    "name": 1.34,
    "share of name": 1.35,
    "class": 1.21,
    "shared": 0.55,
    "calls": 0.81,
    "called": 1.09,
    "shares with a leader": 1.17,
    "calls a leader": 1.17,
    "called by a leader": 1.08,
}
"""What speaks for a chunk. One for which nothing does is not ranked."""
_ODDS = {
    "region": 1.2,
    "best of file": -0.43,
    "given": 0.83,
    "place": -0.82,
    "score": 0.65,
    "file size": -0.69,
    "size": -0.83,
    "comment": -0.15,
    "function": 0.26,
    "top level": 0.57,
}
"""What makes any of its tokens more or less likely to matter."""
_WEIGHTS = _EVIDENCE | _ODDS
_LEADERS = 4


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
    scored = [
        (_score(signals), ranked)
        for ranked, signals in _signals(tools, files, task, named)
        if any(signals[name] for name in _EVIDENCE)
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
        for signals in matches:
            signals.update(of_file)
    matching = (index for index, signals in enumerate(every) if signals["words"])
    leaders = [chunks[index] for index in sorted(matching, key=lambda index: -_score(every[index]))[:_LEADERS]]
    given = [file.path for file in files if file.is_given] or [file.path for file in files[:1]]
    ties = zip(
        ties_to_asked(chunks, identifiers, given, named), ties_to_leaders(chunks, identifiers, leaders), strict=True
    )
    return [
        (RankedChunk(scanned.path, scanned.chunk, scanned.tokens), {**signals, **scanned.shape, **asked, **led})
        for scanned, signals, (asked, led) in zip(chunks, every, ties, strict=True)
    ]
