"""Which files a request needs, best first."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from .. import paths
from .tools import Tools
from .words import query_words


class Ranked(NamedTuple):
    path: str
    reason: str
    source: bool
    """Whether it competes for the first places, as tests, documents and generated code do not."""


def rank(tools: Tools, selected: Sequence[str], task: str) -> list[Ranked]:
    code, tree = tools.snapshot.code, tools.snapshot.tree
    found: dict[str, dict[str, float]] = defaultdict(dict)
    scores = tools.index.scores(query_words(task)) if task else {}
    best = max(scores.values(), default=1)
    for path, score in scores.items():
        found[path]["matches the task"] = score / best
    for seed in selected:
        for path in tree.files_under(seed):
            found[path]["asked for"] = 9 if path == seed else 1
        for each in code.imports_from(seed):
            if each.target in tree.files:
                found[each.target]["imported"] = 0.4
        for each in code.imports_into(seed):
            found[each.source]["imports it"] = 0.4
        for path in tree.children(paths.parent(seed)):
            if path in code.files:
                found[path]["nearby"] = 0.3
    ranked = [
        Ranked(path, ", ".join(found[path]), path in selected or (path in code.files and not code.is_test(path)))
        for path in sorted(found, key=lambda path: (-sum(found[path].values()), path))
    ]
    return sorted(ranked, key=lambda each: not each.source)
