"""The tests to run for a change, in tiers and each with its reason."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ...code.uses.walk import Doubt, UseStep, UseWalk
from ...documents.file_names import is_markdown
from ...repository import paths
from ...snapshot import Snapshot
from .commands import holds_tests
from .dependents import Dependent
from .links import LinkGroup, describe_way, impact_index
from .loaded import files_of

Tier = Literal["uses", "imports", "fallback"]
_DOCUMENTS = (".rst", ".adoc", ".txt", ".png", ".jpg", ".gif", ".svg", ".pdf", "LICENSE")
_MOST_NEAREST = 12
_HOP_WEIGHT, _REPEAT_POWER, _OWN_WEIGHT = 0.4, 0.3, 4
_DOUBT_WEIGHTS = {Doubt.NONE: 1, Doubt.POSSIBLE: 0.5, Doubt.GUESSED: 0.5}
"""These were chosen by traces of the suites of Flask, Jinja, marshmallow and Click."""
_TEST_AFFIX = re.compile(r"^tests?_|[._](?:tests?|spec)$|Tests?$")


class ChosenTest(NamedTuple):
    path: str
    tier: Tier
    reason: str


def ranked_tests(
    snapshot: Snapshot,
    changed: Collection[str],
    hops: Mapping[str, int],
    dependents: Iterable[Dependent],
    walk: UseWalk,
    of_types: UseWalk,
) -> list[ChosenTest]:
    """Rank by definitions, and drop none for it. `hops` holds every file that reaches a changed file.

    `of_types` starts from the types whose changed methods may run unnamed. It orders the tests, and adds none.
    """
    stems = {_stem(path) for path in changed}

    def is_foreign(test: str) -> bool:
        return test not in changed and _TEST_AFFIX.sub("", _stem(test)) not in stems

    steps, further = _by_test(snapshot, walk), _by_test(snapshot, of_types)

    def closeness(test: str) -> float:
        guesses = (step._replace(doubt=Doubt.GUESSED) for step in further.get(test, ()))
        return _closeness((*steps.get(test, ()), *guesses)) * (1 if is_foreign(test) else _OWN_WEIGHT)

    using = sorted(steps, key=lambda path: (-closeness(path), path))
    found = {path: ChosenTest(path, "uses", _describe_step(min(steps[path], key=_strength))) for path in using}
    links = {dependent.path: dependent.link for dependent in dependents}
    others = (path for path in hops if path not in found and holds_tests(snapshot, path))
    for path in sorted(others, key=lambda path: (hops[path] > 0, -closeness(path), hops[path], is_foreign(path), path)):
        reason = links[path].describe() if hops[path] and path in links else "is part of the change"
        found[path] = ChosenTest(path, "imports", reason)
    return list(found.values())


def nearest_tests(tests: Sequence[ChosenTest], hops: Mapping[str, int]) -> list[str]:
    """Return the few tests to try first: those that changed, and those that reach a changed definition.

    Where none reaches one, the tests at the fewest hops from a changed file stand in.
    """
    changed = [test.path for test in tests if hops.get(test.path) == 0]
    near = [test.path for test in tests if test.tier == "uses"]
    if not near:
        least = min((hop for test in tests if (hop := hops.get(test.path))), default=0)
        near = [test.path for test in tests if hops.get(test.path) == least]
    return list(dict.fromkeys((*changed, *near)))[:_MOST_NEAREST]


def fallback_tests(snapshot: Snapshot, changed: Iterable[str], listed: Collection[str]) -> Iterator[ChosenTest]:
    """Yield the tests of the nearest package that has any, for each changed file that leads to no test.

    Of a package around the file's own, only its own tests count, and not those of a workspace's other members.
    """
    seen = set(listed)
    homes = {paths.ROOT, *map(paths.parent, snapshot.code.manifests)}
    opened: set[tuple[str, str | None, bool]] = set()

    def package_of(path: str) -> str:
        return next(above for above in paths.lineage(paths.parent(path)) if above in homes)

    for path in changed:
        if path not in snapshot.tree.files or _is_document(snapshot, path) or _reaches_a_test(snapshot, path):
            continue
        file = snapshot.code.files.get(path)
        language = file.language if file and file.language else None
        is_any_folder = snapshot.code.conventions_of(path).scoping.imports_directories
        for home in (above for above in paths.lineage(paths.parent(path)) if above in homes or is_any_folder):
            is_own = paths.holds(package_of(path), home)
            if (home, language, is_own) in opened:
                break
            files = (one for one in files_of(snapshot, home, language) if is_own or paths.holds(package_of(one), home))
            if tests := [file for file in files if holds_tests(snapshot, file)]:
                opened.add((home, language, is_own))
                reason = f"is in the package {'of' if is_own else 'around'} {path}, which no test is known to reach"
                yield from (ChosenTest(test, "fallback", reason) for test in tests if test not in seen)
                seen.update(tests)
                break


def _is_document(snapshot: Snapshot, path: str) -> bool:
    return (
        is_markdown(path)
        or path.endswith(_DOCUMENTS)
        or path in snapshot.declared.by_any_name
        or path.startswith(".driftmap/")
    )


def _reaches_a_test(snapshot: Snapshot, start: str) -> bool:
    index, queue, opened = impact_index(snapshot), [start], set[LinkGroup]()
    for path in queue:
        for group in index.groups(path):
            if group not in opened:
                opened.add(group)
                if any(holds_tests(snapshot, link.source) for link in group.links):
                    return True
                queue += (link.source for link in group.links if link.is_transitive)
    return holds_tests(snapshot, start)


def _by_test(snapshot: Snapshot, walk: UseWalk) -> dict[str, list[UseStep]]:
    steps: dict[str, list[UseStep]] = defaultdict(list)
    for step in walk.steps:
        if step.use.is_test and holds_tests(snapshot, step.use.path):
            steps[step.use.path].append(step)
    return steps


def _closeness(steps: Iterable[UseStep]) -> float:
    """Score a test by the definitions that it uses, a near one most. Using one many times adds little."""
    counts = Counter((step.use.target, step.hop, step.doubt) for step in steps)
    scores: dict[str, float] = {}
    for (target, hop, doubt), times in counts.items():
        score = _HOP_WEIGHT**hop * _DOUBT_WEIGHTS[doubt] * times**_REPEAT_POWER
        scores[target] = max(score, scores.get(target, 0))
    return sum(scores.values())


def _strength(step: UseStep) -> tuple[Doubt, int]:
    return step.doubt, step.hop


def _describe_step(step: UseStep) -> str:
    chain = [step]
    while previous := chain[-1].previous:
        chain.append(previous)
    names = [one.use.of.name for one in chain]
    weakest = next(one.use for one in reversed(chain) if one.doubt == step.doubt)
    doubt = describe_way(weakest)
    way = f"{names[0]}, which leads to {names[-1]}" if len(names) > 1 else names[0]
    return f"uses {way}{doubt}"


def _stem(path: str) -> str:
    return paths.name(path).rpartition(".")[0].lstrip("_")
