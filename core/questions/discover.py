"""The suggested edits: the queue under a path, or those that a person names."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Literal, NamedTuple

from ..declared.agents.table import AGENTS_MD
from ..errors import DriftmapError
from ..findings.check import Finding
from ..findings.decisions import Decision
from ..fixes.edits.planning import plan_each
from ..fixes.proposals.audit import suggestion_id
from ..fixes.suggestions.queue import MAIN_PRODUCERS, OPTIONAL_PRODUCERS, QUEUE_LIMIT, candidates, checked, front
from ..repository import paths
from ..snapshot import Snapshot
from ..statements.edit_values import ReplaceText
from ..statements.suggestion import REVIEW, Point, Suggestion
from .rules import CheckedRule, RulesRequest, ask_rules

__all__ = ["QUEUE_LIMIT", "DiscoverAnswer", "DiscoverRequest", "Point", "Suggestion", "SuggestionQueue", "ask_discover"]

QueuePart = Literal["all", "main", "optional"]


def normal_id(given: str) -> str:
    return given.strip().lower()


class GivenName(NamedTuple):
    """What a person typed: an id, a finding's code or a path."""

    text: str
    paths: Sequence[str] = ()
    """The paths that it may mean, the likeliest first. They need not exist."""

    @property
    def id(self) -> str:
        return normal_id(self.text)


@dataclass(frozen=True)
class DiscoverRequest:
    path: str = paths.ROOT
    part: QueuePart = "all"
    limit: int | None = QUEUE_LIMIT
    names: tuple[GivenName, ...] = ()
    """If there are any, the answer has all that they mean, wherever it lies."""
    has_proposals: bool = True
    """False for a caller that lists the proposals apart, from `SuggestionQueue.proposals`."""


@dataclass(frozen=True)
class DiscoverAnswer:
    suggestions: Sequence[Suggestion]
    """The most pressing first, with the optional ones last."""
    waiting: int
    """How many more wait behind them."""
    rejected: Sequence[Decision]
    readings: Sequence[CheckedRule] = ()
    """The readers' readings of rules that wait to be confirmed."""
    faults: Sequence[str] = ()
    """Why some stored proposals cannot be read."""

    def by_file(self, part: QueuePart = "all") -> list[tuple[str, list[Suggestion]]]:
        chosen = (one for one in self.suggestions if part in ("all", "optional" if one.is_optional else "main"))
        return [(path, list(group)) for path, group in groupby(chosen, key=lambda suggestion: suggestion.path)]

    @property
    def by_title(self) -> dict[str, list[Suggestion]]:
        """The suggestions by the set that a person would take together, or else by file."""
        groups: dict[str, list[Suggestion]] = {}
        for suggestion in self.suggestions:
            groups.setdefault(suggestion.set_title or suggestion.path, []).append(suggestion)
        return groups


class QueuedProposal(NamedTuple):
    suggestion: Suggestion
    wording: ReplaceText
    """Its old and new words, which it has even if a person has to paste them."""


class Preview(NamedTuple):
    """What one suggestion would do if it were taken alone."""

    suggestion: Suggestion
    diff: str
    why_paste_only: str | None


def ask_discover(snapshot: Snapshot, request: DiscoverRequest) -> DiscoverAnswer:
    """Return the suggestions for the files under a path, and for the contracts that govern a directory there."""
    return SuggestionQueue(snapshot).ask(request)


class SuggestionQueue:
    """A snapshot's suggestions, derived once for a caller that asks about them many times.

    Checking them is the costly part, so that waits until they are asked for.
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._answers: dict[DiscoverRequest, DiscoverAnswer] = {}

    def ask(self, request: DiscoverRequest) -> DiscoverAnswer:
        snapshot, path = self._snapshot, request.path
        rejected = [one for one in snapshot.decisions if one.decision == "rejected" and paths.holds(path, one.path)]
        if request.names:
            return DiscoverAnswer(check_each(snapshot, find_named(snapshot, request.names)), 0, rejected)
        if request not in self._answers:
            groups = self._under(path, request.part)
            if not request.has_proposals:
                groups = [rest for group in groups if (rest := [one for one in group if not one.is_proposal])]
            shown, waiting = front(snapshot, groups, request.limit)
            self._answers[request] = DiscoverAnswer(
                shown, waiting, rejected, self._readings(path), snapshot.proposals.faults
            )
        return self._answers[request]

    @property
    def size(self) -> int:
        """How many there are, without the optional ones and what readers have proposed."""
        answer = self.ask(DiscoverRequest(part="main", has_proposals=False))
        return len(answer.suggestions) + answer.waiting

    @property
    def has_first_contract(self) -> bool:
        """Whether it offers a root contract to a repository that has none."""
        return any(group[0].path == AGENTS_MD and AGENTS_MD not in self._snapshot.tree for group in self._main_groups)

    @property
    def proposed(self) -> int:
        """How many proposals wait, with the readings of rules."""
        return sum(map(len, self._proposals.values())) + len(self._readings(paths.ROOT))

    def proposals(self, path: str) -> dict[str, list[QueuedProposal]]:
        """Return every proposal that a path `has_contract` of, by contract and in the order of their lines."""
        return {contract: own for contract, own in self._proposals.items() if self.has_contract(path, contract)}

    def proposal_place(self, decision: Decision) -> str | None:
        """Return the contract of a rejected proposal, with its line while that is stored. Other decisions have none."""
        if decision.kind != REVIEW:
            return None
        line = next((one.line for one in self._snapshot.proposals.proposals if suggestion_id(one) == decision.id), None)
        return f"{decision.path}:{line}" if line else decision.path

    def has_contract(self, path: str, contract: str) -> bool:
        """Tell whether a contract lies under a path or governs it, as those do that a review of the path is about."""
        governing = self._snapshot.declared.governing(path)
        return self._lies_under(path, contract) or any(one.path == contract for one in governing)

    def proposal_for(self, finding: Finding) -> Suggestion | None:
        own = (queued.suggestion for queued in self._proposals.get(finding.path, ()))
        return next((proposal for proposal in own if finding.id in proposal.mends), None)

    def count_optional(self, path: str) -> int:
        return sum(map(len, self._under(path, "optional")))

    def mending(self, path: str) -> list[Suggestion]:
        """Return all that mend an error or a warning under a path."""
        return self._checked(path, lambda suggestion: suggestion.mends_problem)

    def fixes_for(self, findings: Sequence[Finding]) -> list[Suggestion]:
        """Return the suggestions that mend some findings."""
        ids = {finding.id for finding in findings}
        return self._checked(paths.ROOT, lambda suggestion: not ids.isdisjoint(suggestion.mends))

    def whole_set(self, title: str, path: str) -> list[Suggestion]:
        """Return every suggestion of a set under a path, with those that wait behind the ones shown."""
        return self._checked(path, lambda suggestion: suggestion.set_title == title)

    @cached_property
    def _main(self) -> list[Suggestion]:
        return [suggestion for produce in MAIN_PRODUCERS for suggestion in produce(self._snapshot)]

    @cached_property
    def _main_groups(self) -> list[list[Suggestion]]:
        """The groups that are not optional. They are counted after every scan, so the costly producers are left out."""
        return [group for group in candidates(self._snapshot, [lambda _: self._main]) if not group[0].is_optional]

    @cached_property
    def _proposals(self) -> dict[str, list[QueuedProposal]]:
        by_contract: dict[str, list[QueuedProposal]] = {}
        for group in self._main_groups if self._snapshot.proposals.proposals else ():
            edits = {one.id: one.edit for one in group if one.is_proposal and isinstance(one.edit, ReplaceText)}
            if edits and (own := checked(self._snapshot, [one for one in group if one.id in edits])):
                by_contract[group[0].path] = [QueuedProposal(one, edits[one.id]) for one in own]
        return dict(sorted(by_contract.items()))

    @cached_property
    def _groups(self) -> list[list[Suggestion]]:
        return candidates(self._snapshot, [lambda _: self._main, *OPTIONAL_PRODUCERS])

    def _readings(self, path: str) -> list[CheckedRule]:
        rules = ask_rules(self._snapshot, RulesRequest()).rules if self._snapshot.proposals.readings else ()
        waiting = (checked for checked in rules if checked.rule.is_proposed and checked.rule.is_unconfirmed)
        return [checked for checked in waiting if self.has_contract(path, checked.rule.provenance.source)]

    def _lies_under(self, path: str, file: str) -> bool:
        contract = self._snapshot.declared.contracts.get(file)
        return paths.holds(path, file) or (contract is not None and paths.holds(path, contract.directory))

    def _under(self, path: str, part: QueuePart) -> Sequence[Sequence[Suggestion]]:
        groups = self._main_groups if part == "main" else self._groups
        under = (group for group in groups if self._lies_under(path, group[0].path))
        return [group for group in under if part != "optional" or group[0].is_optional]

    def _checked(self, path: str, is_wanted: Callable[[Suggestion], bool]) -> list[Suggestion]:
        parts = (list(filter(is_wanted, group)) for group in self._under(path, "all"))
        return [suggestion for part in parts if part for suggestion in checked(self._snapshot, part)]


def previews(snapshot: Snapshot, suggestions: Sequence[Suggestion]) -> Iterator[Preview]:
    for suggestion, changes in zip(suggestions, plan_each(snapshot, suggestions), strict=True):
        why = next((left.why for change in changes for left in change.paste_only), None)
        yield Preview(suggestion, "".join(change.diff for change in changes), why or None)


def check_each(snapshot: Snapshot, suggestions: Iterable[Suggestion]) -> list[Suggestion]:
    """Try each suggestion's edit and citations, and return those that are fit to show."""
    groups = groupby(suggestions, key=lambda suggestion: suggestion.path)
    return [suggestion for _, group in groups for suggestion in checked(snapshot, list(group))]


def find_subject(snapshot: Snapshot, id: str) -> Finding | Suggestion:
    """Return the finding or the suggestion that has an id. Raises `DriftmapError`."""
    if finding := next((finding for finding in snapshot.all_findings if finding.id == normal_id(id)), None):
        return finding
    named = find_named(snapshot, [GivenName(id)])
    return next(iter(check_each(snapshot, named)), named[0])


def find_named(snapshot: Snapshot, names: Sequence[GivenName], noun: str = "suggestion") -> list[Suggestion]:
    """Return the suggestions that some names mean, in the queue's order and not yet checked.

    A name is an id, a file or its directory for all of that file's, or a finding's code for all of its fixes.
    """
    groups = candidates(snapshot) if names else []
    by_path: dict[str, list[Suggestion]] = {}
    by_code: dict[str, list[Suggestion]] = {}
    for suggestion in (suggestion for group in groups for suggestion in group):
        by_path.setdefault(suggestion.path, []).append(suggestion)
        by_code.setdefault((suggestion.code or suggestion.id).lower(), []).append(suggestion)
    by_id = {suggestion.id: [suggestion] for group in groups for suggestion in group}
    wanted: set[str] = set()
    for name in names:
        places = (_for_place(snapshot, by_path, path) for path in name.paths)
        found = by_id.get(name.id) or next(filter(None, places), None) or by_code.get(name.id)
        if not found:
            raise DriftmapError(_not_found(snapshot, name, noun))
        wanted.update(suggestion.id for suggestion in found)
    return [suggestion for group in groups for suggestion in group if suggestion.id in wanted]


def _for_place(snapshot: Snapshot, by_path: Mapping[str, Sequence[Suggestion]], place: str) -> Sequence[Suggestion]:
    """Return a file's suggestions, or those of a directory's contracts, or else of the first other file in it."""
    contract = snapshot.declared.by_any_name.get(place)
    files = [contract.path if contract else place, *(found.path for found in snapshot.declared.contracts_in(place))]
    if not any(file in by_path for file in files):
        files = sorted(file for file in by_path if paths.parent(file) == place)[:1]
    return [suggestion for file in files for suggestion in by_path.get(file, ())]


def _not_found(snapshot: Snapshot, name: GivenName, noun: str) -> str:
    if snapshot.decisions.rejects(name.id):
        return f"{name.text} was rejected. `driftmap dismiss --restore {name.text}` brings it back."
    if any(finding.id == name.id for finding in snapshot.all_findings):
        return f"{name.text} is a finding, not a suggestion. `driftmap discover` lists the fixes."
    return f"No {noun} has the id or file {name.text}. It may be done already; `driftmap discover` lists what is open."
