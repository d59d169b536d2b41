"""The impact of a change: its dependents, and the tests, contracts, bans, owners and cycles concerned."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from ...code.cycles import strong_components
from ...code.uses.mentions import Mention
from ...code.uses.model import Defined, Use, split_id
from ...code.uses.walk import Doubt, UseWalk, types_running_unnamed, walk
from ...declared.contracts.contract import Contract
from ...declared.model import LINK_SEVERITIES, LinkSeverity, Owner
from ...repository.paths import ROOT, lineage, parent
from ...rules.rule import Ban
from ...snapshot import Snapshot
from ...text import count
from ..uses import UsesAnswer
from .commands import RunCommand, RunPlan, plan_runs
from .dependents import Dependent, find_dependents, users_along
from .links import RANKS, LinkFilter, LinkGroup, covered, impact_index, is_loading
from .loaded import is_fixture_file
from .tests import ChosenTest, fallback_tests, nearest_tests, ranked_tests

_HOPS_COUNTED = 8
_TIERS = {
    "uses": "reach a changed definition",
    "imports": "reach a changed file",
    "fallback": "are a guess: nothing links them to the change",
}


@dataclass(frozen=True)
class ImpactRequest:
    subjects: Sequence[str]
    """Paths, or definitions given as `path::name`."""
    depth: int | None = None
    """The longest chain that counts."""
    tests: bool = True
    """Whether to follow imports by tests."""
    types: bool = True
    """Whether to follow type-only imports."""
    changed: Sequence[Defined] = ()
    """The definitions that are known to change within the paths."""
    members: Sequence[Defined] = ()
    """Those of them that are members, in the files where nothing else changes."""
    same_code: Sequence[str] = ()
    """Further files that changed, but only in layout or comments, and so affect nothing."""

    @property
    def links(self) -> LinkFilter:
        return LinkFilter(self.tests, self.types)


class Totals(NamedTuple):
    files: int
    """The dependent files, tests among them."""
    boundaries: int
    """The boundaries that are, or are nearest to, a dependent."""
    tests: int
    contracts: int

    def describe(self) -> str:
        counts = (
            count(self.files, "file"),
            count(self.boundaries, "boundary", "boundaries"),
            count(self.tests, "test"),
            count(self.contracts, "contract"),
        )
        return " · ".join(counts)


class OwnerShare(NamedTuple):
    owner: Owner
    hop: int
    """The hop of their nearest path, which is 0 if they own something that changes."""
    paths: int

    def describe(self) -> str:
        return f"{count(self.paths, 'path')}, {f'from hop {self.hop}' if self.hop else 'owns what changes'}"


class ImpactArea(NamedTuple):
    path: str
    nearest_hop: int
    severities: Mapping[LinkSeverity, int]


class Hop(NamedTuple):
    number: int
    dependents: Sequence[Dependent]

    @property
    def outside_tests(self) -> list[Dependent]:
        return [dependent for dependent in self.dependents if not dependent.is_test]


class ImpactCycle(NamedTuple):
    members: Sequence[str]

    def describe(self, limit: int | None, name: Callable[[str], str] = str) -> str:
        more = ", …" if limit is not None and len(self.members) > limit else ""
        return f"{count(len(self.members), 'path')}: {', '.join(map(name, self.members[:limit]))}{more}"


@dataclass(frozen=True, eq=False)
class ImpactAnswer:
    """All but the dependents and tests is derived when first asked for."""

    _snapshot: Snapshot = field(repr=False)
    request: ImpactRequest
    paths: Sequence[str]
    dependents: Sequence[Dependent]
    """The dependents by hop, then severity, then path, with tests after the other files of a hop and severity."""
    tests: Sequence[ChosenTest]
    """The tests to run, by tier and then nearest first."""
    definitions: Sequence[Defined] = ()
    """The definitions that were asked for, or that changed."""
    walk: UseWalk = field(default_factory=UseWalk)
    is_by_name: bool = False
    """Whether only definitions were asked for, so that the dependents are their users and not their files'."""
    _test_hops: Mapping[str, int] = field(default_factory=dict[str, int], repr=False)
    """The fewest hops from a changed file to each test that reaches one."""

    @cached_property
    def affected_tests(self) -> list[str]:
        return [test.path for test in self.tests]

    @cached_property
    def runs(self) -> RunPlan:
        """The commands for all of the tests, and the tests that have none."""
        return plan_runs(self._snapshot, self.affected_tests)

    @property
    def commands(self) -> list[RunCommand]:
        return self.runs.commands

    @cached_property
    def nearest_tests(self) -> list[str]:
        """The few tests to try first, of those that a command runs."""
        unrun = {test.path for test in self.runs.without_command}
        return nearest_tests([test for test in self.tests if test.path not in unrun], self._test_hops)

    @cached_property
    def nearest_commands(self) -> list[RunCommand]:
        return plan_runs(self._snapshot, self.nearest_tests).commands

    @property
    def commands_by_title(self) -> dict[str, list[RunCommand]]:
        """The commands for the nearest tests and then those for all, or only the latter where they are the same."""
        whole, nearest = self.commands, self.nearest_commands
        if not nearest or set(nearest) == set(whole) or len(self.nearest_tests) == self._tests_with_command:
            return {"To run them": whole} if whole else {}
        return {
            f"To run the nearest {len(self.nearest_tests)}": nearest,
            f"To run all {self._tests_with_command:,}": whole,
        }

    @property
    def _tests_with_command(self) -> int:
        return len(self.tests) - len(self.runs.without_command)

    @property
    def tests_by_tier(self) -> list[tuple[str, list[ChosenTest]]]:
        """The tests in groups, each with the words that say why its tests are here."""
        return [(_TIERS[tier], list(tests)) for tier, tests in groupby(self.tests, key=lambda test: test.tier)]

    @property
    def hops(self) -> list[Hop]:
        return [Hop(hop, list(group)) for hop, group in groupby(self.dependents, key=lambda dependent: dependent.hop)]

    @property
    def severities(self) -> dict[LinkSeverity, int]:
        return _severities(self.dependents)

    @cached_property
    def direct(self) -> UsesAnswer:
        """The direct uses of the definitions, and the statements that name them."""
        return UsesAnswer(self._snapshot, self.definitions, [step.use for step in self.walk.steps if step.hop == 1])

    @cached_property
    def matched_by_name(self) -> list[Use]:
        """The uses at which a chain may go on, if their unknown receivers have the right type. The nearest is first."""
        first_guesses = (
            step.use
            for step in self.walk.steps
            if step.doubt == Doubt.GUESSED and not (step.previous and step.previous.doubt == Doubt.GUESSED)
        )
        return [use for use in dict.fromkeys(first_guesses) if self.request.tests or not use.is_test]

    @property
    def matched_further_on(self) -> list[Use]:
        """Those matches by name that are not among the direct uses."""
        direct = set(self.direct.uses)
        return [use for use in self.matched_by_name if use not in direct]

    @property
    def mentions(self) -> Sequence[Mention] | None:
        """The mentions of the definitions. They are looked for only where nothing else was asked about."""
        return self.direct.mentions if self.is_by_name else None

    @property
    def direct_by_definition(self) -> dict[Defined, UsesAnswer]:
        uses: dict[Defined, list[Use]] = defaultdict(list)
        for use in self.direct.uses:
            uses[use.of].append(use)
        return {defined: UsesAnswer(self._snapshot, [defined], uses[defined]) for defined in self.definitions}

    @cached_property
    def boundaries(self) -> list[str]:
        return sorted({self._snapshot.graph.boundaries.nearest(dependent.path) for dependent in self.dependents})

    @cached_property
    def areas(self) -> list[ImpactArea]:
        """The dependents rolled up as a selection's rows are, the fullest first."""
        selection = (posixpath.commonpath(self.paths) if self.paths else "") or ROOT
        found: dict[str, list[Dependent]] = defaultdict(list)
        for dependent in self.dependents:
            area = self._snapshot.graph.boundaries.far_end(selection, dependent.path)
            found[parent(area) if area in self._snapshot.tree.files else area].append(dependent)
        fullest = sorted(found.items(), key=lambda item: (-len(item[1]), item[0]))
        return [ImpactArea(area, inside[0].hop, _severities(inside)) for area, inside in fullest]

    @cached_property
    def contracts(self) -> list[Contract]:
        """The contracts that govern a changed path or a dependent, nearest first."""
        over = (contract for path in self._holders for contract in self._snapshot.declared.covering_whole(path))
        return list({contract.path: contract for contract in over}.values())

    @cached_property
    def bans(self) -> list[Ban]:
        """The bans that bind a changed path or a dependent, or keep others away from a changed path."""
        holders = self._holders
        return [
            ban
            for ban in self._snapshot.rules.bans
            if any(path in holders for path in ban.sources.matches)
            or any(holders.get(path) == 0 for path in ban.targets.matches)
        ]

    @cached_property
    def owners(self) -> list[OwnerShare]:
        """The owners of what is affected, nearest first, then by how much is theirs."""
        first: dict[str, tuple[Owner, int]] = {}
        owned: Counter[str] = Counter()
        for path, hop in self._hop_of.items():
            for owner in self._snapshot.declared.owners(path):
                first.setdefault(owner.name, (owner, hop))
                owned[owner.name] += 1
        shares = (OwnerShare(owner, hop, owned[name]) for name, (owner, hop) in first.items())
        return sorted(shares, key=lambda share: (share.hop, -share.paths, share.owner.name))

    @cached_property
    def cycles(self) -> list[ImpactCycle]:
        """Sets of changed paths and dependents that all depend on each other, nearest first. Each is sorted."""
        index, hops = impact_index(self._snapshot), self._hop_of
        # A group is a node of its own, so a package's files and importers are not joined pair by pair.
        onward: dict[str | LinkGroup, Sequence[str | LinkGroup]] = {}
        for path in hops:
            onward[path] = groups = [group for group in index.groups(path) if not group.is_implicit]
            for group in groups:
                if group not in onward:
                    links = (
                        link for link in group.links if link.is_transitive and link.source in hops and not link.points
                    )
                    onward[group] = [link.source for link in links if self.request.links.allows(link)]
        found = (sorted(node for node in nodes if isinstance(node, str)) for nodes in strong_components(onward))
        cycles = [paths for paths in found if len(paths) > 1]
        cycles.sort(key=lambda paths: (min(map(hops.__getitem__, paths)), paths))
        return list(map(ImpactCycle, cycles))

    @cached_property
    def totals(self) -> Totals:
        files = sum(dependent.path in self._snapshot.tree.files for dependent in self.dependents)
        return Totals(files, len(self.boundaries), len(self.affected_tests), len(self.contracts))

    @property
    def subjects(self) -> Sequence[str]:
        return [defined.id for defined in self.definitions] if self.is_by_name else self.paths

    def describe_subjects(self) -> str:
        if len(self.subjects) == 1:
            return self.subjects[0]
        return f"these {len(self.subjects):,} {'definitions' if self.is_by_name else 'paths'}"

    def describe_no_dependents(self) -> str:
        if self.request.same_code and not self.paths:
            return "No code changed, only layout or comments."
        if self.is_by_name and (self.mentions or self.matched_by_name):
            return f"No other file is known to use {self.describe_subjects()}, but some lines have the name."
        if self.is_by_name:
            return f"No other file uses {self.describe_subjects()}."
        return f"Nothing else in the repository depends on {self.describe_subjects()}."

    def describe_hops(self) -> str:
        """Say how many dependents lie at each hop. The far ones are counted together."""
        far, furthest = _HOPS_COUNTED + 1, max((dependent.hop for dependent in self.dependents), default=0)
        counts = Counter(min(dependent.hop, far) for dependent in self.dependents)
        labels = {far: f"{far}–{furthest:,}"} if furthest > far else {}
        return ", ".join(f"{counts[hop]:,} at hop {labels.get(hop, hop)}" for hop in sorted(counts))

    def describe_tests(self) -> str:
        """Say how many of the tests reach a definition, where the others are listed only for their files."""
        near = sum(test.tier == "uses" for test in self.tests)
        if not self.definitions or near == len(self.tests):
            return ""
        return f"Tests with a chain of uses to the change: {near:,} of {len(self.tests):,}. They come first."

    def describe_bound(self) -> str:
        """Say where the search by definitions stopped short, if it did."""
        hop = self.walk.cut_at
        return f"The search for uses met its bound at hop {hop}. Every test is still listed." if hop else ""

    @cached_property
    def _hop_of(self) -> Mapping[str, int]:
        """The hop of every changed file, selected directory and dependent, nearest first."""
        files = (file for path in self.paths for file in self._snapshot.tree.files_under(path))
        return dict.fromkeys((*self.paths, *files), 0) | {
            dependent.path: dependent.hop for dependent in self.dependents
        }

    @cached_property
    def _holders(self) -> Mapping[str, int]:
        """The same hops as `_hop_of`, with every directory above those paths."""
        found: dict[str, int] = {}
        for path, hop in self._hop_of.items():
            for above in lineage(path):
                if above in found:
                    break
                found[above] = hop
        return found


def _severities(dependents: Iterable[Dependent]) -> dict[LinkSeverity, int]:
    """Count the dependents of each severity that has any, strongest first."""
    counts = Counter(dependent.severity for dependent in dependents)
    return {severity: counts[severity] for severity in LINK_SEVERITIES if counts[severity]}


def _narrowed(members: Sequence[Defined], walked: UseWalk) -> set[str]:
    """Return the files whose dependents are the users of their changed members.

    A member with no known use may be called without being named, so its file counts as a whole.
    """
    used = walked.known_to_be_used
    unused = {member.path for member in members if walked.cut_at or member.id not in used}
    return {member.path for member in members} - unused


def ask_impact(snapshot: Snapshot, request: ImpactRequest) -> ImpactAnswer:
    given, depth, wanted = sorted(set(request.subjects)), request.depth, request.links
    whole = [subject for subject in given if subject in snapshot.tree or not split_id(subject)[1]]
    named = [snapshot.uses.require(*split_id(subject)) for subject in sorted({*given} - {*whole})]
    selected = sorted({*whole, *(defined.path for defined in named)})
    definitions = [*named, *request.changed]
    walked = walk(snapshot.uses, definitions, depth, guesses=request.tests) if definitions else UseWalk()

    def by_file(paths: Sequence[str], most: int | None = depth) -> tuple[list[Dependent], dict[str, int]]:
        return find_dependents(impact_index(snapshot), snapshot.code.files, paths, most, wanted)

    inside = covered(snapshot, selected)
    dependents, hops = by_file(inside)
    chosen: list[ChosenTest] = []
    if request.tests:
        # Any affected file may hold tests, as a Rust module does, and many a file among the tests holds none.
        hops = {one.path: one.hop for one in dependents} | hops | dict.fromkeys(inside, 0)
        # A file of fixtures runs nothing by itself, so its tests come with it even at the last hop.
        beyond = (
            by_file(inside, depth + 1)[0] if depth and any(is_fixture_file(snapshot, path) for path in hops) else []
        )
        run = [test for test in beyond if test.is_test and is_fixture_file(snapshot, test.link.target)]
        hops = {test.path: test.hop for test in run} | hops
        of_types = walk(snapshot.uses, types_running_unnamed(snapshot.uses, definitions, walked), depth)
        chosen = ranked_tests(snapshot, selected, hops, [*run, *dependents], walked, of_types)
        chosen += fallback_tests(snapshot, selected, [test.path for test in chosen]) if depth is None else ()
    users = {user.path: user for user in users_along(walked, snapshot.code, wanted)}
    narrowed = _narrowed(request.members, walked)
    if named or narrowed:
        dependents = by_file(covered(snapshot, set(whole) - narrowed))[0]
        # Notes, contracts and strings name a file as a whole, so they still depend on it and on its users.
        index, loaders = impact_index(snapshot), wanted._replace(loaders=users)
        naming = find_dependents(index, snapshot.code.files, sorted(narrowed), depth, loaders)[0]
        others = [*users.values(), *(one for one in naming if not is_loading(one.link.cause))]
    else:
        # No import leads to a caller that knows only the base.
        others = [user for user in users.values() if user.severity != "breaks"]
    listed = {*inside, *(dependent.path for dependent in dependents)}
    dependents += {one.path: one for one in reversed(others) if one.path not in listed}.values()
    dependents.sort(key=lambda dependent: (dependent.hop, RANKS[dependent.severity], dependent.is_test, dependent.path))
    is_by_name = bool(named) and not whole
    return ImpactAnswer(snapshot, request, selected, dependents, chosen, definitions, walked, is_by_name, hops)
