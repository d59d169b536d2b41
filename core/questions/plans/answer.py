"""What a plan would do to the architecture, and the work that it takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...code.cycles import cycles_among
from ...findings.check import Finding
from ...findings.checks.unrecorded_edge import CHECK as UNTOUCHED
from ...graph.levels import sibling_links
from ...graph.matrix import Cycle, Matrix, matrix
from ...provenance import Provenance
from ...repository import paths
from ...snapshot import Snapshot
from ...statements.judgement import Judgement
from ...text import count
from ..dependency_map import MapRequest, ask_map
from ..diff.answer import DiffRow, describe_structure, structure_sections
from ..diff.comparison import Comparison
from ..impact.answer import ImpactAnswer, ImpactRequest, ask_impact
from .caveats import Caveat, find_caveats
from .imports import ImportEdit
from .offers import Offer, offer_moves
from .steps import Move, Step
from .trial import Trial, try_plan

_MOST_CYCLES = 3


@dataclass(frozen=True)
class PlanRequest:
    steps: Sequence[Step]
    start: str = paths.ROOT
    """The directory from which the steps' paths may be given."""
    directory: str | None = None
    """The directory whose cycles are to get offers. By default, it is the one that holds all the steps."""


class CycleOffers(NamedTuple):
    cycle: Cycle
    offers: Sequence[Offer]
    to_cut_today: int
    """How many imports must be cut to end it without the plan."""

    def describe(self) -> str:
        to_cut = len(self.cycle.imports)
        was = f" ({self.to_cut_today:,} today)" if self.to_cut_today != to_cut else ""
        return f"A cycle of {len(self.cycle.members):,} with {count(to_cut, 'import')} to cut{was}"


class ContractEdit(NamedTuple):
    """A line of a contract or the config that a plan makes untrue, at today's place."""

    place: Provenance
    said: str


@dataclass(frozen=True, eq=False)
class PlanAnswer:
    """Each part is derived when first asked for."""

    trial: Trial
    directory: str = paths.ROOT

    @property
    def comparison(self) -> Comparison:
        return self.trial.comparison

    @property
    def edits(self) -> Sequence[ImportEdit]:
        return self.trial.edits

    @property
    def summary(self) -> str:
        moves, cuts = len(self.trial.places.moved), sum(not isinstance(step, Move) for step in self.trial.steps)
        parts = (
            f"Moves {count(moves, 'file')}." if moves else "",
            f"Cuts {count(cuts, 'edge')}." if cuts else "",
            f"Changes {count(len(self.edits), 'import')}.",
            describe_structure(self.comparison),
        )
        return " ".join(filter(None, parts))

    @cached_property
    def sections(self) -> Mapping[str, Sequence[DiffRow]]:
        """What `diff` would show after the work, by title, but for the `contract_edits`. None is empty."""
        return structure_sections(self.comparison, self.new_in_code)

    @cached_property
    def contract_edits(self) -> list[ContractEdit]:
        """The statements that would fail, and then the other new findings in what is declared."""
        origin, comparison = self.trial.places.origin, self.comparison
        homes = {(one.path, one.span): self.trial.places.home(one.subject) for one in self.trial.today.verdicts.all}

        def of_statement(one: Judgement) -> ContractEdit:
            place = Provenance("declared", origin(one.path), one.line, one.statement.reference.written)
            home = (one.breakage and one.breakage.successor) or homes.get((place.source, one.span), "")
            is_known = home in self.trial.places.homes.values()
            return ContractEdit(place, f"`{place.detail}` will be at `{home}`" if is_known else one.reason)

        def of_finding(finding: Finding) -> ContractEdit:
            return ContractEdit(Provenance("declared", origin(finding.path), finding.line, ""), finding.message)

        listed = set(comparison.statements)
        code = comparison.after.code
        others = [one for one in comparison.new if one.judgement not in listed and one.path not in code.files]
        # That a contract is to be checked says nothing more, where the line to correct in it is known.
        told = {(one.path, one.line) for one in others if one.code != UNTOUCHED.code}
        telling = (one for one in others if one.code != UNTOUCHED.code or (one.path, one.line) not in told)
        return [*map(of_statement, comparison.statements), *map(of_finding, telling)]

    @property
    def new_in_code(self) -> list[Finding]:
        """The new findings that stand in source files, such as broken rules."""
        return [one for one in self.comparison.new if one.path in self.comparison.after.code.files]

    @cached_property
    def caveats(self) -> list[Caveat]:
        return find_caveats(self.trial)

    @cached_property
    def impact(self) -> ImpactAnswer:
        """What the changed files affect, in the paths that they will have, which is when their tests are run."""
        places = self.trial.places
        changed = {*places.moved.values(), *(places.home(edit.source) for edit in self.edits)}
        return ask_impact(self.trial.after, ImpactRequest(sorted(changed)))

    @cached_property
    def offers(self) -> list[CycleOffers]:
        """The largest cycles that are left in the directory's map, each with the moves that shrink it."""
        shown = ask_map(self.trial.after, MapRequest(self.directory)).matrix
        return [offers_for(self.trial, shown, cycle) for cycle in shown.cycles[:_MOST_CYCLES]]

    @cached_property
    def deeper_cycles(self) -> list[tuple[str, int]]:
        """The directories further down that have a cycle, each with the size of its largest, the largest first."""
        after = self.trial.after
        sizes = (
            (directory, max(map(len, cycles_among(links)), default=0))
            for directory, links in sibling_links(after.code).items()
            if paths.holds(self.directory, directory) and after.declared.origins.is_ours(directory)
        )
        offered = {paths.parent(member) for one in self.offers for member in one.cycle.members}
        return sorted((one for one in sizes if one[1] and one[0] not in offered), key=lambda one: (-one[1], one[0]))


def offers_for(trial: Trial, shown: Matrix, cycle: Cycle) -> CycleOffers:
    """Return the moves for one cycle of a map of the trial's result."""
    directory, home = trial.places.origin(shown.directory), trial.places.home
    earlier = matrix(trial.today.graph, directory, shown.grain).cycles if trial.steps else [cycle]
    same = (one for one in earlier if len(set(cycle.members).intersection(map(home, one.members))) > 1)
    return CycleOffers(cycle, offer_moves(trial, shown, cycle), sum(len(one.imports) for one in same))


def ask_plan(snapshot: Snapshot, request: PlanRequest) -> PlanAnswer:
    """Try a plan. Raises `DriftmapError` with the reason if a step cannot be made."""
    trial = try_plan(snapshot, request.steps, request.start)
    if request.directory is not None:
        path = trial.places.follow(request.directory, request.start)
    else:
        path = paths.common(*[end for step in trial.steps for end in step[:2]] or [paths.ROOT])
    return PlanAnswer(trial, next(above for above in paths.lineage(path) if above in trial.places.tree.directories))
