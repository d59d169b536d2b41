"""Which files a request needs, best first: a weighted sum of the signals."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from math import log
from typing import NamedTuple

from .. import paths
from . import signals
from .signals import Scores
from .tools import Tools


class Signal(NamedTuple):
    weight: float
    reason: str
    relative: bool = True
    """Whether its scores are scaled so that the best source file has 1."""


# Fitted to the files that changed together in real commits (docs/slices.md), but for the last three.
_SIGNALS = {
    "words": Signal(2.6, "matches the task"),
    "path": Signal(2.1, "its path matches the task"),
    "phrases": Signal(1.3, "holds a phrase of the task"),
    "vocabulary": Signal(2.0, "similar vocabulary"),
    "names": Signal(0.8, "shares identifiers"),
    "task names": Signal(0.8, "shares identifiers that match the task"),
    "imported": Signal(1.3, "imported", relative=False),
    "imports": Signal(0.8, "an importer", relative=False),
    "near": Signal(1.3, "nearby", relative=False),
    "tests": Signal(3, "tests it", relative=False),
    "inside": Signal(5, "in the selection", relative=False),
    "central": Signal(1.5, "much imported"),
}
_SIZE_WEIGHT = 0.26
"""For each e-fold of size: a larger file is more often part of a change."""
_SHORTLIST = 200
_LIKENESS_FILES = 3
_ASKS_FOR_TESTS = re.compile(r"\b(?:(?:unit)?tests?|testing|specs?|coverage|flaky|pytest)\b|\btest_", re.IGNORECASE)


class Ranked(NamedTuple):
    path: str
    reason: str
    source: bool
    """Whether it competes for the first places, as tests, documents and generated code do not."""


def rank(tools: Tools, selected: Sequence[str], task: str) -> list[Ranked]:
    """Source files, then the others. A file with no evidence at all is absent."""
    snapshot = tools.snapshot
    sources = _sources(tools, selected, task)
    evidence = _evidence(tools, selected, task, sources)
    totals: dict[str, float] = defaultdict(float)
    for scores in evidence.values():
        for path, score in scores.items():
            totals[path] += score
    for folder in {paths.parent(path) for path in selected if path in snapshot.tree.files}:
        totals |= {path: totals[path] for path in snapshot.tree.children(folder) if path in sources}
    nearness = signals.Nearness(snapshot, selected, sources.__contains__)
    ranked: list[Ranked] = []
    for source in (True, False):
        order = sorted((p for p in totals if (p in sources) == source), key=lambda path: (-totals[path], path))
        # Size costs a read, so only the leaders get the finer judgement.
        leaders = {path: _judge(tools, path, evidence, nearness) for path in order[:_SHORTLIST]}
        ranked += [Ranked(path, leaders[path][1], source) for path in sorted(leaders, key=lambda p: -leaders[p][0])]
        ranked += [Ranked(path, "a weak match", source) for path in order[_SHORTLIST:]]
    return ranked


def _sources(tools: Tools, selected: Sequence[str], task: str) -> set[str]:
    """Tests count if the task speaks of them; any code counts in a directory that has no source of its own."""
    snapshot = tools.snapshot
    files, tests = snapshot.code.files, _ASKS_FOR_TESTS.search(task)
    found = {path for path, file in files.items() if file.origin == "written" and (tests or not file.test)}
    for path in selected:
        if found.isdisjoint(under := snapshot.tree.files_under(path)):
            found.update([file for file in under if file in files] or under)
    return found - {*selected}


def _evidence(tools: Tools, selected: Sequence[str], task: str, sources: Collection[str]) -> dict[str, Scores]:
    """Weighted scores, by signal."""
    snapshot = tools.snapshot
    files = [path for path in selected if path in snapshot.tree.files]
    found = signals.inside(snapshot, [path for path in selected if path not in files])
    if task:
        found |= signals.by_task(tools, task)
    if files:
        found |= signals.by_likeness(tools, files[:_LIKENESS_FILES], task, sources.__contains__)
    hits = found.get("words", {})
    # With no path to go by, the task's best match stands in for one.
    anchors = selected or sorted((path for path in hits if path in sources), key=lambda p: (-hits[p], p))[:1]
    found |= signals.by_links(snapshot, anchors) | {"tests": signals.testing(snapshot, anchors)}
    return {name: _weighted(scores, _SIGNALS[name], sources) for name, scores in found.items()}


def _weighted(scores: Scores, signal: Signal, sources: Collection[str]) -> Scores:
    best = 1.0
    if signal.relative:
        best = max((s for path, s in scores.items() if path in sources), default=0) or max(scores.values(), default=0)
    return {path: signal.weight * score / best for path, score in scores.items() if score}


def _judge(
    tools: Tools, path: str, evidence: Mapping[str, Scores], nearness: Callable[[str], float]
) -> tuple[float, str]:
    """The file's score, and its strongest reasons. A link is always named: it is a fact, where the rest are hints."""
    parts = {name: scores[path] for name, scores in evidence.items() if path in scores}
    parts["near"] = _SIGNALS["near"].weight * nearness(path)
    strongest = sorted(parts, key=lambda name: -parts[name])[:2]
    named = [name for name in parts if name in ("imported", "imports") or (name in strongest and parts[name])]
    reason = ", ".join(_SIGNALS[name].reason for name in sorted(named, key=lambda name: -parts[name]))
    return sum(parts.values()) + _SIZE_WEIGHT * log(200 + tools.shelf.size(path)), reason or _SIGNALS["near"].reason
