"""The call tree of a definition: what uses it, or what it uses, hop by hop."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..code.uses.finder import UseFinder
from ..code.uses.model import Defined, Use
from ..provenance import Provenance
from ..snapshot import Snapshot

Direction = Literal["callers", "callees"]
FoldKind = Literal["overrides", "by-name", "tests", "imports"]
Route = tuple[str, ...]
"""The steps from the tree's definition to a branch. Each is the id of a definition or file, or the kind of a fold."""

_FOLDS: tuple[FoldKind, ...] = ("overrides", "by-name", "tests", "imports")


@dataclass(frozen=True)
class CallsRequest:
    definition: Defined
    direction: Direction
    opened: Collection[Route] = ()
    """The branches to look into. Nothing is searched for under any other."""


class CallBranch(NamedTuple):
    """One definition that uses the one above it or is used by it, with all such uses."""

    route: Route
    definition: Defined | None
    """None for the top level of a file."""
    uses: Sequence[Use]
    place: Provenance
    """The line to read: a caller's first use, or the definition of a callee."""
    is_recursive: bool
    """Whether it also stands above itself, so that the tree ends here."""
    branches: "Sequence[CallBranch | FoldedCalls] | None"
    """None unless it is open."""

    @property
    def can_open(self) -> bool:
        return self.definition is not None and not self.is_recursive

    @property
    def through(self) -> Defined | None:
        """The member of a base that the code names, if no use names the definition itself."""
        return None if any(use.resolved for use in self.uses) else next((use.through for use in self.uses), None)


class FoldedCalls(NamedTuple):
    """The calls of one kind that would bury the others."""

    route: Route
    kind: FoldKind
    size: int
    branches: Sequence[CallBranch] | None
    """None unless it is open."""


class CallsAnswer(NamedTuple):
    branches: Sequence[CallBranch | FoldedCalls]


def ask_calls(snapshot: Snapshot, request: CallsRequest) -> CallsAnswer:
    return CallsAnswer(_CallTree(snapshot.uses, request).branches((), (request.definition,), is_in_tests=False))


class _CallTree:
    def __init__(self, finder: UseFinder, request: CallsRequest) -> None:
        self._finder, self._opened, self._lists_callers = finder, request.opened, request.direction == "callers"

    def branches(self, route: Route, above: Sequence[Defined], *, is_in_tests: bool) -> list[CallBranch | FoldedCalls]:
        """Return the hop from the last of the definitions `above`: its calls, and then its folds."""
        by_fold: dict[FoldKind | None, dict[str, list[Use]]] = {}
        # A definition that has a sure use is listed with those alone, and not again among the matches by name.
        for use in sorted(self._uses(above[-1]), key=lambda use: (use.is_by_name, not use.resolved)):
            fold, other = self._fold_of(use, is_in_tests), self._other_end(use)
            id = other.id if other else use.path
            if fold != "by-name" or id not in by_fold.get(None, ()):
                by_fold.setdefault(fold, {}).setdefault(id, []).append(use)
        branches: list[CallBranch | FoldedCalls] = [*self._calls(route, above, by_fold.get(None, {}).items())]
        for kind in _FOLDS:
            # Further up, imports would only repeat under every caller.
            if (members := by_fold.get(kind)) and not (route and kind == "imports"):
                inner = (*route, kind)
                calls = list(self._calls(inner, above, members.items())) if inner in self._opened else None
                branches.append(FoldedCalls(inner, kind, len(members), calls))
        return branches

    def _uses(self, defined: Defined) -> Sequence[Use]:
        if self._lists_callers:
            return self._finder.uses(defined)
        # A call may land in an override, and `used_in` leaves out a definition's uses of itself.
        incoming = self._finder.uses(defined)
        more = (use for use in incoming if use.kind == "override" or (use.resolved and use.within == defined))
        return [*self._finder.used_in(defined), *more]

    def _other_end(self, use: Use) -> Defined | None:
        return use.within if self._lists_callers or use.kind == "override" else use.of

    def _fold_of(self, use: Use, is_in_tests: bool) -> FoldKind | None:
        if use.kind == "override":
            return "overrides"
        if not self._lists_callers:
            return None
        if use.kind == "import":
            return "imports"
        if use.is_test and not is_in_tests:
            return "tests"
        # Where types are not worked out, a match by name is the best that there is.
        return "by-name" if use.is_by_name and self._finder.has_resolver(use.path) else None

    def _calls(
        self, route: Route, above: Sequence[Defined], groups: Iterable[tuple[str, list[Use]]]
    ) -> Iterator[CallBranch]:
        for id, uses in groups:
            first, inner = uses[0], (*route, id)
            defined = self._other_end(first)
            place = first.provenance
            if defined and not self._lists_callers:
                place = Provenance(place.kind, defined.path, defined.line, defined.provenance.detail)
            is_recursive = any(one.id == id for one in above)
            branches = None
            if defined and not is_recursive and inner in self._opened:
                branches = self.branches(inner, (*above, defined), is_in_tests=first.is_test)
            yield CallBranch(inner, defined, uses, place, is_recursive, branches)
