"""Why one path depends on another: the shortest chains between them."""

from collections import defaultdict
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

from ..code.uses.model import split_id
from ..code.uses.walk import Doubt, UseStep, walk
from ..declared.model import LINK_SEVERITIES, LinkSeverity
from ..errors import DriftmapError
from ..repository import paths
from ..snapshot import Snapshot
from ..text import count
from .impact.links import (
    RANKS,
    ImpactIndex,
    ImpactLink,
    IncomingLink,
    LinkFilter,
    LinkGroup,
    covered,
    impact_index,
    use_link,
)

CHAIN_LIMIT = 5


@dataclass(frozen=True)
class WhyRequest:
    source: str
    target: str
    """Each end is a path or a `path::name`. Where one holds the other, it stands for the rest of itself."""
    limit: int = CHAIN_LIMIT
    tests: bool = True
    types: bool = True


class LinkChain(NamedTuple):
    links: Sequence[ImpactLink]
    """The links, from the dependent to what it depends on."""

    @property
    def paths(self) -> list[str]:
        return [self.links[0].source, *(link.target for link in self.links)]

    @property
    def severity(self) -> LinkSeverity:
        return LINK_SEVERITIES[max(RANKS[link.severity] for link in self.links)]


@dataclass(frozen=True)
class WhyAnswer:
    source: str
    target: str
    chains: Sequence[LinkChain]
    """The chains, all of one length and strongest first. There are none if `source` does not depend on `target`."""
    more: bool
    """Whether the limit left out other chains of that length."""
    is_cut_short: bool = False
    """Whether a search by definitions met its bound, so that a longer chain may have been missed."""
    reverse: "WhyAnswer | None" = None
    """The chains that run the other way, if only those exist."""

    def describe(self) -> str:
        if self.chains:
            return f"{self.source} depends on {self.target}, in {count(len(self.chains[0].links), 'hop')}"
        if self.is_cut_short:
            return f"No chain from {self.source} to {self.target} was found before the search met its bound."
        return f"No chain: {self.source} does not depend on {self.target}."


@dataclass(slots=True)
class _Way:
    """A use by which a shortest chain goes on, to any of `targets`."""

    link: IncomingLink
    targets: Sequence[str]
    """The paths that it leads to, strongest first."""
    rank: int
    """The rank of the strongest chain that starts this way."""


def ask_why(snapshot: Snapshot, request: WhyRequest) -> WhyAnswer:
    if request.source == request.target:
        raise DriftmapError(f"{request.source} is both ends of the chain. Give two different paths.")
    answer = _find(snapshot, request.source, request.target, request)
    if not answer.chains and (reverse := _find(snapshot, request.target, request.source, request)).chains:
        return replace(answer, reverse=reverse)
    return answer


def _find(snapshot: Snapshot, source: str, target: str, request: WhyRequest) -> WhyAnswer:
    limit = request.limit
    if any(end not in snapshot.tree and split_id(end)[1] for end in (source, target)):
        return _why_by_name(snapshot, source, target, limit)
    goals = covered(snapshot, [target])
    if paths.holds(target, source):
        goals = [path for path in goals if not paths.holds(source, path) and not paths.holds(path, source)]
    starts, ways = _search(impact_index(snapshot), source, goals, LinkFilter(request.tests, request.types))
    starts.sort(key=lambda way: (way.rank, way.link.test, way.link.source))
    chains = list(islice(_chains(starts, ways), limit + 1))
    strongest = sorted(chains[:limit], key=lambda chain: RANKS[chain.severity])
    return WhyAnswer(source, target, strongest, len(chains) > limit)


def _why_by_name(snapshot: Snapshot, source: str, target: str, limit: int) -> WhyAnswer:
    """Follow uses. A target that is a path stands for all its definitions."""
    finder, (path, name), (goal, goal_name) = snapshot.uses, split_id(source), split_id(target)
    files = snapshot.tree.files_under(goal)
    starts = (
        [finder.require(goal, goal_name)]
        if goal_name
        else [found for file in files for found in finder.definitions(file)]
    )
    user = finder.require(path, name).chain if name else ()
    walked = walk(finder, starts)
    ends = [
        step
        for step in walked.steps
        if paths.holds(path, step.use.path) and (step.use.within.chain if step.use.within else ())[: len(user)] == user
    ]
    ends = [step for step in ends if step.doubt != Doubt.GUESSED] or ends
    nearest = [step for step in ends if step.hop == ends[0].hop]
    nearest.sort(key=lambda step: (step.doubt, step.use.kind == "import"))
    chains = [LinkChain(list(_links_from(step))) for step in nearest[:limit]]
    return WhyAnswer(source, target, chains, len(nearest) > limit, walked.cut_at is not None)


def _links_from(step: UseStep | None) -> Iterator[ImpactLink]:
    while step:
        use = step.use
        yield use_link(use.within.id if use.within else use.path, use.target, use)
        step = step.previous


def _search(
    index: ImpactIndex, source: str, goals: list[str], wanted: LinkFilter
) -> tuple[list[_Way], dict[str, list[_Way]]]:
    """Search outwards from the goals, hop by hop, to the first hop that holds part of `source`."""
    ways: dict[str, list[_Way]] = {}
    ranks = dict.fromkeys(goals, 0)
    opened: set[LinkGroup] = set()
    frontier: list[str] = goals
    while frontier:
        members: dict[LinkGroup, list[str]] = defaultdict(list)
        for path in sorted(frontier, key=ranks.__getitem__):
            for group in index.groups(path):
                if group not in opened:
                    members[group].append(path)
        opened.update(members)
        found = [
            _Way(link, targets, max(link.rank, ranks[targets[0]]))
            for group, targets in members.items()
            for link in group.links
            if link.source not in ranks and wanted.allows(link)
        ]
        if starts := [way for way in found if paths.holds(source, way.link.source)]:
            return starts, ways
        frontier = []
        for way in sorted(found, key=lambda way: way.rank):
            if way.link.is_transitive:
                if way.link.source not in ranks:
                    ranks[way.link.source] = way.rank
                    frontier.append(way.link.source)
                ways.setdefault(way.link.source, []).append(way)
    return [], ways


def _steps(ways: Sequence[_Way], onward: Container[str]) -> Iterator[ImpactLink]:
    """Yield one link for each pair of paths, however many imports join them."""
    seen: set[tuple[str, str]] = set()
    for way in ways:
        # At the end of a chain, one import of a package is one reason, not one for each of its files.
        for target in way.targets if way.targets[0] in onward else way.targets[:1]:
            if (way.link.source, target) not in seen:
                seen.add((way.link.source, target))
                yield way.link.link(target)


def _chains(starts: Sequence[_Way], ways: dict[str, list[_Way]]) -> Iterator[LinkChain]:
    trail: list[ImpactLink] = []
    choices = [_steps(starts, ways)]
    while choices:
        link = next(choices[-1], None)
        del trail[len(choices) - 1 :]
        if link is None:
            choices.pop()
        elif link.target in ways:
            trail.append(link)
            choices.append(_steps(ways[link.target], ways))
        else:
            yield LinkChain((*trail, link))
