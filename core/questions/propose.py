"""Which of a reply's proposals pass the audit, and how the file of proposals changes. `workspace` stores that."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..declared.contracts.contract import Contract
from ..documents.excerpts import INERT_AT, Stretch, find_words, nearest, vicinity_of
from ..errors import DriftmapError
from ..findings.proof import checked_rules
from ..fixes.proposals.audit import ProposalAudit, suggestion_id
from ..fixes.suggestions.queue import checked
from ..proposals.proposal import Proposal, ProposalRefused, Quotation, RefusalKind
from ..proposals.reply import Reply, read_replies
from ..proposals.store import PROPOSALS, LastReview, ProposalUpdate, StoredProposals
from ..rules.decided import ProposedReading, sentence_around, unmatched_places
from ..rules.tables import read_table
from ..snapshot import Snapshot
from ..statements.rules.status import CheckedRule
from ..statements.suggestion import Suggestion
from ..text import list_some, one_line

__all__ = ["PROPOSALS", "Proposal", "ProposeAnswer", "ProposeRequest", "Reply", "ask_propose", "read_replies"]

_NEAR = 10
"""By how many lines a reader may miss."""


@dataclass(frozen=True)
class ProposeRequest:
    replies: Sequence[Reply]
    by: str = ""
    """The reader's name, if driftmap asked it."""
    stored: StoredProposals | None = None
    """What the file holds, if another writer may have changed it since the scan."""


class AcceptedProposal(NamedTuple):
    number: int
    """Its place among the proposals that were sent, from 0."""
    id: str
    proposal: Proposal
    suggestion: Suggestion | None
    """None for the reading of a rule."""


class RefusedProposal(NamedTuple):
    number: int
    reason: str
    kind: RefusalKind


@dataclass(frozen=True)
class ProposeAnswer:
    accepted: Sequence[AcceptedProposal]
    refused: Sequence[RefusedProposal]
    readings: Sequence[CheckedRule]
    """The accepted readings of rules, each with the imports that would break it."""
    update: ProposalUpdate
    cautions: Sequence[str]
    """Why a contract is not recorded as reviewed, and which stored lines cannot be read."""

    @property
    def suggestions(self) -> list[Suggestion]:
        return [accepted.suggestion for accepted in self.accepted if accepted.suggestion]


def ask_propose(snapshot: Snapshot, request: ProposeRequest) -> ProposeAnswer:
    intake = _Intake(snapshot, request.by, request.stored or snapshot.proposals)
    for reply in request.replies:
        intake.take(reply)
    added = [accepted.proposal for accepted in intake.accepted]
    return ProposeAnswer(
        intake.accepted,
        intake.refused,
        _checked_readings(snapshot, intake.accepted),
        ProposalUpdate(added, list(intake.outdated()), intake.reviewed),
        [*intake.cautions, *intake.stored.faults],
    )


def _checked_readings(snapshot: Snapshot, accepted: Sequence[AcceptedProposal]) -> list[CheckedRule]:
    readings = {one.id: one.proposal for one in accepted if one.suggestion is None}
    if not readings:
        return []
    ruled = snapshot.without_history().with_proposals(StoredProposals(list(readings.values())))
    return [reading for reading in checked_rules(ruled) if reading.rule.id in readings]


class _Intake:
    def __init__(self, snapshot: Snapshot, by: str, stored: StoredProposals) -> None:
        self._snapshot, self._by, self.stored, self._audit = snapshot, by, stored, ProposalAudit(snapshot)
        self._places: list[tuple[int, Proposal, Stretch]] = []
        """The rewordings of this request that are accepted, or that a person has rejected before."""
        self.accepted: list[AcceptedProposal] = []
        self.refused: list[RefusedProposal] = []
        self.reviewed: list[LastReview] = []
        self.cautions: list[str] = []

    def take(self, reply: Reply) -> None:
        faults = sum(refused.kind != "rejected" for refused in self.refused)
        for entry in reply.entries:
            number = len(self.accepted) + len(self.refused)
            try:
                if isinstance(entry, ProposalRefused):
                    raise entry
                self.accepted.append(self._accept(number, replace(entry, by=self._by), reply.base))
            except ProposalRefused as refusal:
                self.refused.append(RefusedProposal(number, str(refusal), refusal.kind))
        is_whole = faults == sum(refused.kind != "rejected" for refused in self.refused)
        for path in reply.reviewed:
            try:
                self.reviewed.append(self._last_review(path, reply, is_whole))
            except DriftmapError as why:
                self.cautions.append(f"{one_line(path)} is not recorded as reviewed. {why}")

    def outdated(self) -> Iterator[Proposal]:
        """Yield the stored proposals that are decided, whose old words are gone, or that a new one replaces."""
        decided = self._snapshot.decisions.by_id
        for stored in self.stored.proposals:
            try:
                place = self._audit.place(stored)
            except ProposalRefused:
                if stored.path not in self._snapshot.tree.absent:
                    yield stored
                continue
            is_replaced = stored.rule is None and self._overlapping(stored, place) is not None
            if is_replaced or _id_of(stored) in decided or any(one.id == _id_of(stored) for one in self.accepted):
                yield stored

    def _accept(self, number: int, offered: Proposal, base: str) -> AcceptedProposal:
        contract = self._audit.contract(offered.path)
        proposal, place = self._placed(replace(offered, path=contract.path))
        if proposal.rule is not None:
            return self._accept_reading(number, proposal, contract, place)
        if (other := self._overlapping(proposal, place)) is not None:
            raise ProposalRefused(f"Its `old` overlaps that of proposal {other}. Join the two.")
        check = self._audit.evidence.check
        evidence = (
            check(one, contract, proposal.old, self._commits(one, contract, place, base)) for one in proposal.evidence
        )
        proposal = self._with_own_id(replace(proposal, evidence=tuple(evidence)), place)
        audited = self._audit.as_suggestion(proposal)
        suggestion = next(iter(checked(self._snapshot, [audited])), audited)
        self._places.append((number, proposal, place))
        self._refuse_rejected(suggestion.id)
        return AcceptedProposal(number, suggestion.id, proposal, suggestion)

    def _placed(self, proposal: Proposal) -> tuple[Proposal, Stretch]:
        """Return a proposal with what finds its place again after the file has changed, and that place."""
        draft = self._audit.draft(proposal.path)
        places = find_words(draft.lf_text, proposal.old)
        if not places:
            raise ProposalRefused(f"`old` does not stand in {proposal.path}. Copy it word for word, with its markup.")
        place, *others = nearest(places, proposal.line)
        if place.distance_from(proposal.line) > _NEAR:
            raise ProposalRefused(
                f"`old` stands at line {place.line} of {proposal.path}, not near line {proposal.line}."
            )
        if others:
            raise ProposalRefused(f"`old` stands twice near line {proposal.line}. Give more of the words around it.")
        is_written_so = INERT_AT in draft.lf_text[place.start : place.end]
        old, new = (text if is_written_so else text.replace(INERT_AT, "@") for text in (proposal.old, proposal.new))
        subject, vicinity = " ".join(draft.lines[place.line - 1].split()), vicinity_of(draft.lf_text, place, places)
        return replace(proposal, line=place.line, old=old, new=new, subject=subject[:2000], vicinity=vicinity), place

    def _with_own_id(self, proposal: Proposal, place: Stretch) -> Proposal:
        """Tell a proposal from any other that is about a like line and cites the same file."""
        taken = {suggestion_id(other) for _, other, _ in self._places}
        for stored in self.stored.proposals:
            with suppress(ProposalRefused):
                if stored.path == proposal.path and stored.rule is None:
                    if not self._audit.place(stored).overlaps(place):
                        taken.add(suggestion_id(stored))
                    elif stored.old == proposal.old:
                        proposal = replace(proposal, subject=stored.subject)
        while suggestion_id(proposal) in taken:
            proposal = replace(proposal, subject=f"{proposal.subject}\n{proposal.old[:80]}")
        return proposal

    def _overlapping(self, proposal: Proposal, place: Stretch) -> int | None:
        own = ((number, other) for number, one, other in self._places if one.path == proposal.path)
        return next((number for number, other in own if other.overlaps(place)), None)

    def _commits(self, quotation: Quotation, contract: Contract, place: Stretch, base: str) -> Iterator[str]:
        """Yield the earlier commits in which a brief may have shown the reader some evidence."""
        snapshot = self._snapshot
        if base and not snapshot.history.files_at(base):
            raise ProposalRefused(f"Its evidence needs the base, and {one_line(base)} is no commit of this clone.")
        yield from filter(None, [base] if base else [snapshot.history.tip, self.stored.reviewed.get(contract.path)])
        for judgement in snapshot.verdicts.settle():
            breakage = judgement.breakage
            if breakage and judgement.contract.path == contract.path and breakage.was_at == quotation.path:
                yield f"{breakage.commit.id}^" if breakage.commit else breakage.witness
        if not (base or quotation.quote) and snapshot.history.tip:
            yield from filter(None, [snapshot.past.last_written(contract, [place.line])])

    def _accept_reading(self, number: int, proposal: Proposal, contract: Contract, place: Stretch) -> AcceptedProposal:
        sentence = sentence_around(contract, proposal.old, place.line)
        if sentence is None or contract.path not in self._snapshot.declared.contracts:
            raise ProposalRefused("For a `rule`, `old` must lie within one paragraph, item or block of a contract.")
        proposal = replace(proposal, subject=sentence, evidence=())
        if unmatched := unmatched_places(read_table(proposal.rule or {}), self._snapshot.tree):
            raise ProposalRefused(
                f"Its `rule` names {one_line(list_some(unmatched))}, which matches no path from the root."
            )
        id = _id_of(proposal)
        self._refuse_rejected(id)
        return AcceptedProposal(number, id, proposal, None)

    def _refuse_rejected(self, id: str) -> None:
        if self._snapshot.decisions.rejects(id):
            raise ProposalRefused(f"A person has rejected it ({id}). Do not send it again.", "rejected")

    def _last_review(self, path: str, reply: Reply, is_whole: bool) -> LastReview:
        contract, history = self._audit.contract(path), self._snapshot.history
        if not is_whole:
            raise DriftmapError("Send the refused proposals again, mended, with `reviewed`.")
        files = history.files_at(reply.head or history.tip or "HEAD")
        if files is None or (reply.base and not history.files_at(reply.base)):
            raise DriftmapError(
                "This clone lacks the commit that it was read at." if history.tip else "It has no commit."
            )
        return LastReview(contract.path, files.commit)


def _id_of(proposal: Proposal) -> str:
    if proposal.rule is None:
        return suggestion_id(proposal)
    return ProposedReading(proposal.path, proposal.subject, read_table(proposal.rule)).id
