"""Which files a request needs, best first: a weighted sum of signals."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from math import log, sqrt
from typing import NamedTuple

from ...documents.file_names import is_markdown
from ...documents.words import query_words, spaced
from ...repository import paths
from ...repository.source import DOCUMENT_LIMIT
from ...snapshot import Snapshot
from .recent_edits import file_activity
from .task import Task
from .tools import SliceTools, remembered

Scores = Mapping[str, float]

_IDENTIFIER = re.compile(r"[A-Za-z_]\w{3,}")
_FREQUENT_WORDS = 120
_TYPICAL_WORDS = 25
_FREQUENT_NAMES = 40


class Signal(NamedTuple):
    weight: float
    reason: str
    relative: bool = True
    """Whether its scores are scaled so that the best source file has 1."""


# Fitted to the files that changed together in real commits (docs/accuracy.md), but for the last three.
_SIGNALS = {
    "words": Signal(1.8, "matches the task"),
    "stressed": Signal(1.4, "matches the task"),
    "path": Signal(1.7, "its path matches the task"),
    "scope": Signal(1.5, "in the task's scope"),
    "mentioned": Signal(0.8, "the task names it", relative=False),
    "identifiers": Signal(1.5, "holds identifiers of the task"),
    "phrases": Signal(1.3, "holds a phrase of the task"),
    "vocabulary": Signal(2.0, "similar vocabulary"),
    "names": Signal(0.8, "shares identifiers"),
    "imported": Signal(1.3, "imported", relative=False),
    "imports": Signal(0.8, "an importer", relative=False),
    "near": Signal(1.3, "nearby", relative=False),
    "activity": Signal(0.6, "changed lately or for a like task", relative=False),
    "tests": Signal(3, "tests it", relative=False),
    "inside": Signal(5, "in the selection", relative=False),
    "central": Signal(1.5, "much imported"),
}
_SIZE_WEIGHT = 0.4
"""The score for each e-fold of size, since a larger file is more often part of a change."""
_SHORTLIST = {True: 150, False: 30}
"""How many source files, and how many others, get the finer judgement."""
_LONGLIST = 2000
_LIKENESS_FILES = 3


class Ranked(NamedTuple):
    path: str
    reason: str
    source: bool
    """Whether it competes for the first places, as tests, documents and generated code do not."""
    score: float | None = None
    """Only the leaders have one."""


class _Evidence(NamedTuple):
    signal: str
    scores: Scores
    factor: float


@remembered
def rank(tools: SliceTools, selected: tuple[str, ...], task: Task) -> list[Ranked]:
    """Rank the source files, then the others. A file with no evidence at all is absent."""
    tree = tools.snapshot.tree
    sources = _sources(tools, selected, task)
    evidence = [
        _Evidence(name, scores, _SIGNALS[name].weight / _unit(scores, _SIGNALS[name], sources))
        for name, scores in _gather(tools, selected, task, sources).items()
    ]
    folders = {paths.parent(path) for path in selected if path in tree.files}
    totals = {path: 0.0 for folder in folders for path in sources.intersection(tree.children(folder))}
    for signal in evidence:
        for path, score in signal.scores.items():
            totals[path] = totals.get(path, 0) + signal.factor * score
    # History puts the files in order, but is no reason for one to come at all.
    evidence.append(_Evidence("activity", file_activity(tools, task), _SIGNALS["activity"].weight))
    nearness = _nearness(tools, selected)
    ranked: list[Ranked] = []
    for source, rivals in ((True, totals.keys() & sources), (False, totals.keys() - sources)):
        order = _best_first(rivals, totals)[:_LONGLIST]
        # Size costs a read, so only the leaders get the finer judgement.
        leaders = {path: _judge(tools, path, evidence, nearness) for path in order[: _SHORTLIST[source]]}
        by_score = sorted(leaders.items(), key=lambda leader: -leader[1][0])
        ranked += [Ranked(path, reason, source, score) for path, (score, reason) in by_score]
        ranked += [Ranked(path, "a weak match", source) for path in order[len(leaders) :]]
    return ranked


def _sources(tools: SliceTools, selected: Sequence[str], task: Task) -> frozenset[str]:
    """Return the files that count as source: tests too if the task is about them, or a directory has no other."""
    code, tree = tools.snapshot.code, tools.snapshot.tree
    found = source_files(tools, task.is_about_tests)
    bare = (files for files in map(tree.files_under, selected) if found.isdisjoint(files))
    return found.union(*([file for file in files if file in code.files] or files for files in bare)) - {*selected}


def _gather(tools: SliceTools, selected: tuple[str, ...], task: Task, sources: Collection[str]) -> dict[str, Scores]:
    files = tuple(path for path in selected if path in tools.snapshot.tree.files)
    found = dict(inside(tools, tuple(path for path in selected if path not in files)))
    if task.text:
        found |= by_task(tools, task)
    if files:
        found |= by_likeness(tools, files[:_LIKENESS_FILES])
    # With no path to go by, the task's best match stands in for one.
    hits = found.get("words", {})
    return found | by_links(tools, selected or tuple(_best_first(hits.keys() & sources, hits)[:1]))


def _best_first(files: Iterable[str], scores: Scores) -> list[str]:
    """Sort files by score. Ties go by path."""
    return sorted(sorted(files), key=scores.__getitem__, reverse=True)


def _unit(scores: Scores, signal: Signal, sources: Collection[str]) -> float:
    if not signal.relative:
        return 1
    return max(map(scores.__getitem__, scores.keys() & sources), default=0) or max(scores.values(), default=0) or 1


def _judge(tools: SliceTools, path: str, evidence: Sequence[_Evidence], nearness: Scores) -> tuple[float, str]:
    """Return the file's score, and its strongest reasons.

    A link is always named: it is a fact, where the rest are hints.
    """
    parts = {found.signal: found.factor * found.scores[path] for found in evidence if path in found.scores}
    parts["near"] = _SIGNALS["near"].weight * next(nearness[step] for step in paths.lineage(path) if step in nearness)
    strongest = sorted(parts, key=lambda name: -parts[name])[:2]
    named = [name for name in parts if name in ("imported", "imports") or (name in strongest and parts[name])]
    reason = ", ".join(dict.fromkeys(_SIGNALS[name].reason for name in sorted(named, key=lambda name: -parts[name])))
    return sum(parts.values()) + _SIZE_WEIGHT * log(200 + tools.reader.size(path)), reason or _SIGNALS["near"].reason


def by_task(tools: SliceTools, task: Task) -> dict[str, Scores]:
    by_path = tools.index.scores(task.words, "path")
    return {
        "words": tools.index.scores(task.words),
        "stressed": tools.index.scores(task.stressed_words),
        "path": by_path,
        "scope": tools.index.scores(query_words(task.scope), "path"),
        "mentioned": {path: 1 for path in by_path if task.writes(stem(path))},
        "phrases": tools.index.scores(task.phrases),
        "identifiers": _sharing(tools, filter(None, map(spaced, task.identifiers))),
    }


@remembered
def source_files(tools: SliceTools, with_tests: bool) -> frozenset[str]:
    files = tools.snapshot.code.files.items()
    written = (path for path, file in files if file.origin == "written" and (with_tests or not file.test))
    return frozenset(path for path in written if not is_markdown(path))


@remembered
def by_likeness(tools: SliceTools, files: tuple[str, ...]) -> dict[str, Scores]:
    """Score the files that speak of what `files` speak of."""
    text = "\n".join(tools.reader.text(path)[: DOCUMENT_LIMIT // len(files)] for path in files)
    uses: Counter[str] = Counter()
    for identifier, times in Counter(_IDENTIFIER.findall(text)).items():
        uses[spaced(identifier)] += times
    names = [name for name, _ in uses.most_common() if " " in name]
    vocabulary = tools.index.scores(_typical_words(tools, text))
    return {"vocabulary": vocabulary, "names": _sharing(tools, names[:_FREQUENT_NAMES])}


def _typical_words(tools: SliceTools, text: str) -> list[str]:
    """Return a text's most typical words by tf-idf, without those that no other file holds."""
    index = tools.index
    counts = Counter(word for word in spaced(text).split() if len(word) > 2).most_common(_FREQUENT_WORDS)
    held = ((word, times, index.frequency(word)) for word, times in counts)
    weights = {word: (1 + log(times)) * log(len(index) / files) for word, times, files in held if files > 1}
    return sorted(weights, key=lambda word: -weights[word])[:_TYPICAL_WORDS]


def _sharing(tools: SliceTools, names: Iterable[str]) -> Scores:
    """Score the files that hold some names. A name counts for less the more source files use it."""
    found: dict[str, float] = defaultdict(float)
    for name in names:
        holders = tools.index.holders(name)
        share = max(1, len(source_files(tools, False).intersection(holders)) - 1) ** -0.7
        for path in holders:
            found[path] += share
    return found


@remembered
def by_links(tools: SliceTools, selected: tuple[str, ...]) -> dict[str, Scores]:
    """Score the files that are linked to the selection.

    One of two links says more than one of two hundred, and so does an import of a file than of its package.
    """
    code, tree = tools.snapshot.code, tools.snapshot.tree
    weights: dict[str, dict[str, float]] = {"imported": {}, "imports": {}}
    reach: dict[str, list[str]] = {}

    def files_of(target: str) -> list[str]:
        if target not in reach:
            own = [target] if target in tree.files else tree.children(target)
            reach[target] = [path for path in own if path in code.files and not code.is_test(path)] or [target]
        return reach[target]

    for path in selected:
        targets = {
            imported.target for imported in code.imports_from(path) if not imported.test or imported.source == path
        }
        users = {(imported.source, imported.target) for imported in code.imports_into(path) if not imported.test}
        outward = [(file, target) for target in targets for file in files_of(target)]
        for name, pairs in (("imported", outward), ("imports", users)):
            outside = [(file, target) for file, target in pairs if file in tree.files and not paths.holds(path, file)]
            links = len({file for file, _ in outside})
            for file, target in outside:
                weights[name][file] = max(weights[name].get(file, 0), 1 / sqrt(len(files_of(target)) * links))
    return {**weights, "tests": _testing(tools.snapshot, selected)}


def _testing(snapshot: Snapshot, selected: Sequence[str]) -> Scores:
    """Score the tests that import the paths or are named after them. A Go or Java test needs no import."""
    code = snapshot.code
    found = {
        imported.source: 0.4
        for path in selected
        for imported in code.imports_into(path)
        if code.is_test(imported.source)
    }
    folders = (snapshot.tree.children(paths.parent(path)) for path in selected)
    scopes = {code.files[path].scope for path in selected if path in code.files} - {""}
    mates = (path for path, file in code.files.items() if file.scope in scopes) if scopes else ()
    names = [f" {spaced(stem(path))} " for path in selected]
    for path in {*found, *mates, *(file for folder in folders for file in folder)}:
        if code.is_test(path) and any(name in f" {spaced(stem(path))} " for name in names):
            found[path] = 1
    return found


@remembered
def inside(tools: SliceTools, directories: tuple[str, ...]) -> dict[str, Scores]:
    """Return a directory's files, and how much each is imported."""
    code, tree = tools.snapshot.code, tools.snapshot.tree
    files = {path: 1.0 for directory in directories for path in tree.files_under(directory)}
    imports = Counter(
        imported.target for path in directories for imported in code.imports_into(path) if not imported.test
    )
    uses = {path: log(1 + imports[path] + imports[paths.parent(path)]) for path in files if path in code.files}
    return {"inside": files, "central": uses}


@remembered
def _nearness(tools: SliceTools, selected: tuple[str, ...]) -> Scores:
    """Score each directory above the paths from 0 to 1. The fewer source files it holds, the nearer they all are."""
    sources, tree = source_files(tools, False), tools.snapshot.tree
    above = {paths.ROOT, *(step for path in selected for step in paths.lineage(paths.parent(path)))}
    sizes = {step: log(2 + len(sources.intersection(tree.files_under(step)))) for step in above}
    return {step: 1 - size / sizes[paths.ROOT] for step, size in sizes.items()}


def stem(path: str) -> str:
    return paths.name(path).partition(".")[0]
