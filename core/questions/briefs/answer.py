"""Which contracts are at stake, and the brief for each."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...declared.contracts.contract import Contract
from ...documents.includes import holds_only_includes
from ...errors import DriftmapError
from ...findings.check import Finding
from ...repository import paths
from ...repository.history import CommitFiles
from ...snapshot import Snapshot
from ...statements.suggestion import Suggestion
from ...text import count
from .change import start_of_change, why_skipped
from .data import inert
from .evidence import Evidence, Gatherer
from .writing import Brief, write_brief

__all__ = ["BRIEF_BUDGET", "Brief", "BriefAnswer", "BriefRequest", "ask_brief", "contract_over"]

BRIEF_BUDGET = 12_000


@dataclass(frozen=True)
class BriefRequest:
    count_tokens: Callable[[str], int]
    path: str | None = None
    """With none, every contract is considered."""
    since: str | None = None
    """A commit. With none, each contract's last review is the base, and one that has had none is audited."""
    budget: int = BRIEF_BUDGET
    is_audit: bool = False
    """Whether to audit even a contract that has been reviewed."""
    about: Sequence[Finding | Suggestion] = ()
    """If there are any, the briefs are about their lines alone."""
    most: int | None = None
    """How many briefs to write. Further contracts that are at stake are only named."""


@dataclass(frozen=True)
class BriefAnswer:
    briefs: Sequence[Brief]
    skipped: Mapping[str, str]
    """Why each contract that cannot be briefed is not."""
    untouched: Sequence[str]
    """The contracts that have nothing at stake."""
    waiting: Sequence[str] = ()
    """Those at stake beyond the most that were asked for."""

    @property
    def text(self) -> str:
        return "\n\n".join(brief.text for brief in self.briefs)

    @property
    def with_rest(self) -> str:
        """The briefs, and then what became of the other contracts."""
        waiting = f"Also at stake: {', '.join(self.waiting)}. Ask for each by its `path`." if self.waiting else ""
        skipped = (f"{path} has no brief. {reason}" for path, reason in self.skipped.items())
        return "\n".join([self.text or f"{self.summary}.", *map(inert, filter(None, (waiting, *skipped)))])

    @property
    def tokens(self) -> int:
        return sum(brief.tokens for brief in self.briefs)

    @property
    def summary(self) -> str:
        if self.briefs:
            return f"{count(len(self.briefs), 'brief')} of {count(self.tokens, 'token')}"
        return "No contract is at stake" if self.untouched else "There is no contract to review"


def ask_brief(snapshot: Snapshot, request: BriefRequest) -> BriefAnswer:
    """Raises `DriftmapError` if no contract governs the path, or if nothing may be quoted."""
    if problem := snapshot.privacy.problem:
        raise DriftmapError(f"Nothing is quoted while git cannot say which files are private: {problem}")
    gatherer, since = Gatherer(snapshot), start_of_change(snapshot, request.since)
    briefs, skipped, untouched, waiting = list[Brief](), dict[str, str](), list[str](), list[str]()
    for path, may_audit in _contracts(snapshot, request).items():
        contract = snapshot.declared.instructing(path)
        if contract is None:
            skipped[path] = "It is no contract."
        elif why := why_skipped(snapshot, contract):
            skipped[path] = why
        elif holds_only_includes(contract.text) or not contract.text.strip():
            untouched.append(path)
        elif evidence := _gather(snapshot, gatherer, contract, request, since, may_audit):
            if len(briefs) == request.most:
                waiting.append(path)
            else:
                briefs.append(write_brief(snapshot, evidence, request.budget, request.count_tokens))
        elif may_audit or since:
            untouched.append(path)
    return BriefAnswer(briefs, skipped, untouched, waiting)


def contract_over(snapshot: Snapshot, path: str) -> str:
    """Return the nearest contract of a path. Raises `DriftmapError` if it has none."""
    return next(contract for contract, is_nearest in _of_path(snapshot, path).items() if is_nearest)


def _gather(
    snapshot: Snapshot,
    gatherer: Gatherer,
    contract: Contract,
    request: BriefRequest,
    since: CommitFiles | None,
    may_audit: bool,
) -> Evidence | None:
    if request.about:
        return gatherer.for_audit(contract, [subject for subject in request.about if subject.path == contract.path])
    last = None if request.is_audit else snapshot.proposals.reviewed.get(contract.path)
    if base := since or (last and snapshot.history.files_at(last)):
        return gatherer.for_change(contract, base)
    return gatherer.for_audit(contract) if may_audit else None


def _contracts(snapshot: Snapshot, request: BriefRequest) -> dict[str, bool]:
    """Return the contracts to consider, each with whether it is audited if it has no base."""
    if request.about:
        return {subject.path: True for subject in request.about}
    if request.path is None:
        return {contract.path: True for contract in snapshot.declared.own_contracts}
    return _of_path(snapshot, request.path)


def _of_path(snapshot: Snapshot, path: str) -> dict[str, bool]:
    """Return a path's nearest contracts, and then those further down, which only a change brings in."""
    if contract := snapshot.declared.instructing(path):
        return {contract.path: True}
    own = snapshot.declared.own_contracts
    under = [one.path for one in own if paths.holds(path, one.directory) or paths.holds(path, one.path)]
    nearest = [contract.path for contract in _nearest(snapshot, path)] or under
    if not nearest:
        raise DriftmapError(f"No AGENTS.md governs {path}, so there is nothing to review.")
    return {contract: contract in nearest for contract in (*nearest, *under)}


def _nearest(snapshot: Snapshot, path: str) -> Iterator[Contract]:
    """Yield the contracts whose globs match a path, down to and with the nearest general one."""
    scopes = list(snapshot.declared.scopes_over(path))
    home = next((scope.directory for scope, _ in scopes if scope.is_general and not scope.globs), None)
    return (
        one for scope, one in scopes if scope.globs or home is None or (scope.is_general and scope.directory == home)
    )
