"""What uses some definitions, and what uses that in turn."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from typing import NamedTuple

from .finder import UseFinder
from .model import Defined, Use

FILE_BOUND = 1000
"""A walk starts no further search once it has searched this many files, each counted once for each name."""


class Doubt(IntEnum):
    """How far a use is from certain. A chain of uses has the doubt of its weakest."""

    NONE = 0
    POSSIBLE = 1
    """It goes through a base, or is matched by name in a language where nothing more can be known."""
    GUESSED = 2
    """It is matched by name where most receivers are known. That helps to choose tests, and shows no dependency."""


class UseStep(NamedTuple):
    use: Use
    hop: int
    previous: "UseStep | None"
    """The step that reached the definition which this one uses."""
    doubt: Doubt
    """The doubt of the whole chain."""


class UseWalk(NamedTuple):
    steps: Sequence[UseStep] = ()
    """By hop. A use comes again where a longer chain to it has less doubt."""
    cut_at: int | None = None
    """The first hop that the bound left incomplete, guesses aside."""

    @property
    def known_to_be_used(self) -> set[str]:
        """The ids of the definitions at its start that have a use which is no guess."""
        return {step.use.target for step in self.steps if step.hop == 1 and step.doubt != Doubt.GUESSED}


def doubt_of(finder: UseFinder, use: Use) -> Doubt:
    if use.resolved:
        return Doubt.NONE
    return Doubt.GUESSED if use.is_by_name and finder.has_resolver(use.path) else Doubt.POSSIBLE


def walk(finder: UseFinder, starts: Iterable[Defined], depth: int | None = None, *, guesses: bool = True) -> UseWalk:
    """Follow the uses of some definitions, hop by hop, from each use to the very definition that it stands in.

    Without `guesses`, a guess is listed and not followed. Guesses have a bound of their own, so they cut nothing short.
    """
    frontier: list[tuple[Defined, UseStep | None]] = [(start, None) for start in starts]
    least = {start.id: Doubt.NONE for start, _ in frontier}
    steps: list[UseStep] = []
    searched = {False: 0, True: 0}
    hop, cut_at = 0, None
    while frontier and hop != depth:
        hop += 1
        reached: list[UseStep] = []
        for defined, previous in frontier:
            doubt = previous.doubt if previous else Doubt.NONE
            is_guess = doubt == Doubt.GUESSED
            if searched[is_guess] >= FILE_BOUND:
                cut_at = cut_at if is_guess else cut_at or hop
                continue
            search = finder.search(defined)
            searched[is_guess] += search.files
            # An override rests on the member that it replaces, and not on what that member's body uses.
            kept = (use for use in search.uses if hop == 1 or use.kind != "override")
            reached += (UseStep(use, hop, previous, max(doubt, doubt_of(finder, use))) for use in kept)
        steps += reached
        frontier = []
        for step in sorted(reached, key=lambda step: step.doubt):
            user = step.use.within
            if not user or (user.id in least and least[user.id] <= step.doubt):
                continue
            if user.kind != "test" and (guesses or step.doubt != Doubt.GUESSED) and not _initialises(finder, step.use):
                least[user.id] = step.doubt
                frontier.append((user, step))
    return UseWalk(steps, cut_at)


def types_running_unnamed(finder: UseFinder, definitions: Iterable[Defined], walked: UseWalk) -> list[Defined]:
    """Return the types of those methods that may run where no code names them.

    An operator or a library may call a method that has no known use, and a type that is passed on may be constructed.
    """
    used = walked.known_to_be_used
    methods = (one for one in definitions if one.is_member and one.kind == "method")
    unnamed = {(one.path, one.chain[:-1]) for one in methods if one.id not in used or _is_constructor(finder, one)}
    return [one for path, chain in sorted(unnamed) for one in finder.files.definitions(path) if one.chain == chain]


def _initialises(finder: UseFinder, use: Use) -> bool:
    """Tell whether a constructor only sets a field of its own type. To follow that would widen to the whole class."""
    user = use.within
    if use.kind != "write" or not user or user.chain[:-1] != use.of.chain[:-1]:
        return False
    return _is_constructor(finder, user)


def _is_constructor(finder: UseFinder, defined: Defined) -> bool:
    symbols = finder.files.names(defined.path).symbols(defined.chain[-1])
    return any(symbol.kind == "constructor" and symbol.chain == defined.chain for symbol in symbols)
