"""The cycles that a change made, grew, shrank or ended, at every level."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from ...code.cycles import Pair, cycles_among
from ...code.model import Import
from ...graph.levels import boundary_links, forbids_cycles, sibling_links
from ...text import list_some
from .edges import RevisionEdges
from .renames import Moves

Links = Mapping[Pair, Sequence[Import]]
CycleVerb = Literal["new", "grew", "shrank", "gone"]
CYCLE_VERBS: tuple[CycleVerb, ...] = ("new", "grew", "shrank", "gone")
_BOUNDARIES = ""


class CycleChange(NamedTuple):
    change: CycleVerb
    before: tuple[str, ...]
    """Its members before. If it joined several cycles, those of all of them."""
    after: tuple[str, ...]
    joined: int
    """How many earlier cycles it holds."""
    imports: tuple[Import, ...]
    """The imports of the new links between its members."""
    forbidden_by: str
    is_among_boundaries: bool = False
    """Whether it shows only among boundaries, while some of its members are in a cycle of siblings that changed too."""


def cycle_changes(before: RevisionEdges, after: RevisionEdges, moves: Moves) -> list[CycleChange]:
    """Return the worst news first. A cycle that shows among siblings and among boundaries alike comes once."""
    old, new = _levels(before), _levels(after)
    old = {moves.get(level, level): _moved(links, moves) for level, links in old.items()}
    found: dict[tuple[str, tuple[str, ...]], CycleChange] = {}
    of_siblings: dict[tuple[str, tuple[str, ...]], set[str]] = {}
    for level in sorted(old.keys() | new.keys()):
        then, now = old.get(level, {}), new.get(level, {})
        for change in _changes(then, now, after) if then.keys() != now.keys() else ():
            found.setdefault(key := (change.change, change.after or change.before), change)
            if level != _BOUNDARIES:
                of_siblings[key] = {*change.before, *change.after}
    for key in found.keys() - of_siblings.keys():
        if any(len(members.intersection(key[1])) > 1 for members in of_siblings.values()):
            found[key] = found[key]._replace(is_among_boundaries=True)
    return sorted(found.values(), key=lambda one: (CYCLE_VERBS.index(one.change), one.after, one.before))


def _levels(side: RevisionEdges) -> dict[str, Links]:
    between = {(edge.source, edge.target): edge.imports for edge in boundary_links(side.graph)}
    return {_BOUNDARIES: between, **sibling_links(side.graph.code)}


def _moved(links: Links, moves: Moves) -> Links:
    return {(moves.get(source, source), moves.get(target, target)): found for (source, target), found in links.items()}


def _changes(then: Links, now: Links, after: RevisionEdges) -> Iterator[CycleChange]:
    """Yield the changed cycles of one level. Two cycles are the same one if they share two members."""
    old, new = cycles_among(then), cycles_among(now)
    for members in new:
        earlier = [cycle for cycle in old if len(cycle & members) > 1]
        if earlier != [members]:
            verb = "new" if not earlier else "shrank" if members < earlier[0] else "grew"
            inside = {pair: imports for pair, imports in now.items() if members.issuperset(pair)}
            causes = tuple(found for pair in inside if pair not in then for found in inside[pair] if not found.test)
            language, _ = forbids_cycles(after.graph.code, (found for imports in inside.values() for found in imports))
            were = tuple(sorted(set[str]().union(*earlier)))
            yield CycleChange(verb, were, tuple(sorted(members)), len(earlier), causes, language)
    for members in old:
        if all(len(cycle & members) < 2 for cycle in new):
            yield CycleChange("gone", tuple(sorted(members)), (), 0, (), "")


def count_cycles(changes: Sequence[CycleChange]) -> str:
    counts = Counter(found.change for found in changes)
    return ", ".join(f"{counts[verb]:,} {verb}" for verb in CYCLE_VERBS if counts[verb])


def describe_cycle(found: CycleChange) -> str:
    """Say what happened to a cycle, without naming all of its members."""
    came, went = sorted({*found.after} - {*found.before}), sorted({*found.before} - {*found.after})
    parts = [f"from {len(found.before):,} to {len(found.after):,} members"] if found.before and found.after else []
    parts = [f"{found.joined:,} cycles became one of {len(found.after):,}"] if found.joined > 1 else parts
    parts += [f"{list_some(came)} came in"] if came and found.before else []
    parts += [f"{list_some(went)} left"] if went and found.after else []
    parts += ["among boundaries alone"] if found.is_among_boundaries else []
    parts += [f"between folders, as {found.forbidden_by} forbids it between packages"] if found.forbidden_by else []
    return "; ".join(parts)
