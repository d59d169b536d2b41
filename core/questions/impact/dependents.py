"""The search: each dependent's strongest chain, and the shortest of those."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from ...code.model import Code, CodeFile
from ...code.uses.walk import Doubt, UseWalk
from ...declared.model import LinkSeverity
from ...provenance import Provenance
from .links import RANKS, ImpactIndex, ImpactLink, IncomingLink, LinkFilter, LinkGroup, use_link


@dataclass(eq=False, slots=True)
class Dependent:
    """The end of a chain. Chains share their beginnings, so each costs one step however long it is."""

    is_test: bool
    link: ImpactLink
    """The last step: how this path depends on the one before it."""
    previous: "Dependent | None" = field(repr=False)
    """The chain less its last step. The path where that ends may also have a stronger, longer chain of its own."""
    path: str = field(init=False)
    hop: int = field(init=False)
    """The length of the chain."""
    severity: LinkSeverity = field(init=False)
    """That of the chain's weakest link."""

    def __post_init__(self) -> None:
        self.path, self.hop, self.severity = self.link.source, 1, self.link.severity
        if previous := self.previous:
            self.hop += previous.hop
            if RANKS[previous.severity] > RANKS[self.severity]:
                self.severity = previous.severity

    @property
    def provenance(self) -> Provenance:
        return self.link.provenance

    @property
    def chain(self) -> list[ImpactLink]:
        """The links, from the changed path outwards."""
        links: list[ImpactLink] = []
        step: Dependent | None = self
        while step:
            links.append(step.link)
            step = step.previous
        return links[::-1]

    @property
    def via(self) -> list[str]:
        """The chain's paths, from the changed one to this one."""
        chain = self.chain
        return [chain[0].target, *(link.source for link in chain)]


def find_dependents(
    index: ImpactIndex, files: Mapping[str, CodeFile], changed: Sequence[str], depth: int | None, wanted: LinkFilter
) -> tuple[list[Dependent], dict[str, int]]:
    """Return the dependents, and the fewest hops to each file whose tests are affected.

    One breadth-first search for each severity, over the links at least that strong: the first to reach a path has
    its strongest chain. Extending each path's own best chain would not do, as a weaker link further on makes a
    weaker but shorter beginning the better one.
    """
    found: dict[str, Dependent] = {}
    tested: dict[str, int] = {}
    ranks = {0}
    for rank in RANKS.values():
        if rank not in ranks:
            continue
        done = set(changed)
        opened: set[LinkGroup] = set()
        frontier: list[tuple[str, Dependent | None]] = [(path, None) for path in changed]
        hop = 0
        while frontier and hop != depth:
            hop += 1
            current, frontier = frontier, []
            for target, previous in current:
                for link in _open(index.groups(target), opened):
                    path = link.source
                    if (path in done and not link.test) or not wanted.allows(link):
                        continue
                    if link.rank > rank:
                        ranks.add(link.rank)
                        continue
                    if link.test:
                        tested[path] = min(hop, tested.get(path, hop))
                    if path in done:
                        continue
                    is_test = path in files and files[path].test
                    step = Dependent(is_test, link.link(target), previous)
                    found.setdefault(path, step)
                    if link.is_transitive:
                        done.add(path)
                        frontier.append((path, step))
    return list(found.values()), tested


def users_along(walk: UseWalk, code: Code, wanted: LinkFilter) -> list[Dependent]:
    """Return the files that a walk reaches with no guess, each by its strongest chain and the shortest of those."""
    made: dict[int, Dependent] = {}
    found: dict[str, Dependent] = {}
    for step in (step for step in walk.steps if step.doubt != Doubt.GUESSED):
        use, previous = step.use, made[id(step.previous)] if step.previous else None
        made[id(step)] = user = Dependent(code.is_test(use.path), use_link(use.path, use.of.path, use), previous)
        is_better = use.path not in found or RANKS[user.severity] < RANKS[found[use.path].severity]
        if is_better and (wanted.tests or not use.is_test):
            found[use.path] = user
    return list(found.values())


def _open(groups: Sequence[LinkGroup], opened: set[LinkGroup]) -> Iterator[IncomingLink]:
    for group in groups:
        if group not in opened:
            opened.add(group)
            yield from group.links
