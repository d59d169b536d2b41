"""Asking the three roles in turn about one brief. `workspace` stores the proposals that are left."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ...findings.decisions import Decision
from ...fixes.proposals.audit import ProposalAudit
from ...proposals.proposal import MOST_CHARACTERS, Objection, Proposal, ProposalRefused
from ...proposals.reply import Reply, UnusableReply, read_replies
from ...provenance import Provenance
from ...snapshot import Snapshot
from ...statements.suggestion import REVIEW
from ...text import one_line
from ..briefs.writing import Brief
from ..propose import ProposeAnswer, ProposeRequest, RefusedProposal, ask_propose
from .exchange import ModelPrompt, ModelReply, NoReply, ReviewRole
from .prompts import RolePoint, challenger_prompt, defender_prompt, judge_prompt, read_points


@dataclass(frozen=True)
class ReviewRequest:
    brief: Brief
    ask: Callable[[ModelPrompt], ModelReply]
    """Sends one prompt, alone, and gives the reply. Raises `NoReply`."""


class HeardPoint(NamedTuple):
    """One thing that a role said, with the places that it cites and that exist."""

    text: str
    places: Sequence[Provenance]


@dataclass
class ReviewAnswer:
    """It has what was heard until the review ended, whether or not that was early."""

    brief: Brief
    upheld: list[Proposal] = field(default_factory=list[Proposal])
    """The audited proposals that the judge did not overrule."""
    refused: Sequence[RefusedProposal] = ()
    heard: dict[ReviewRole, Sequence[HeardPoint]] = field(default_factory=dict[ReviewRole, Sequence[HeardPoint]])
    """The judge's points are those by which it overruled a proposal."""
    input_tokens: int = 0
    output_tokens: int = 0
    failure: NoReply | None = None
    error: str = ""
    """Where and why it ended early, in whole sentences."""

    def as_reply(self, head: str | None) -> Reply:
        """Return the outcome as one reply. It counts as a review only if nothing at stake was left out or lost."""
        is_lossless = self.failure is None and all(refused.kind == "rejected" for refused in self.refused)
        reviewed = [self.brief.contract] if head and self.brief.is_complete and is_lossless else []
        return Reply(self.upheld, self.brief.base or "", head or "", reviewed)


def ask_review(snapshot: Snapshot, request: ReviewRequest) -> ReviewAnswer:
    hearing = _Hearing(snapshot, request)
    try:
        hearing.hold()
    except (NoReply, UnusableReply) as error:
        answer = hearing.answer
        answer.failure = error if isinstance(error, NoReply) else NoReply(hearing.cut_off or str(error))
        answer.error = (
            f"The review of {one_line(answer.brief.contract)} stopped at the {hearing.role}. {answer.failure}"
        )
    return hearing.answer


def rejections(snapshot: Snapshot, contract: str, ids: Sequence[str]) -> list[Decision]:
    """Return the decisions that keep some proposals out of later reviews, but for those that are stored already."""
    return [Decision(id, "rejected", REVIEW, contract) for id in ids if id not in snapshot.decisions.by_id]


class _Hearing:
    def __init__(self, snapshot: Snapshot, request: ReviewRequest) -> None:
        self._snapshot, self._request, self._audit = snapshot, request, ProposalAudit(snapshot)
        self.answer = ReviewAnswer(request.brief)
        self.role: ReviewRole = "challenger"
        self.cut_off = ""

    def hold(self) -> None:
        answer, brief = self.answer, self._request.brief
        replies = read_replies(self._ask(challenger_prompt(brief)))
        audited = self._audited([entry for reply in replies for entry in reply.entries])
        answer.upheld, answer.refused = [accepted.proposal for accepted in audited.accepted], audited.refused
        answer.heard["challenger"] = [
            HeardPoint(one_line(one.proposal.why), [point.citation for point in one.suggestion.case_for])
            for one in audited.accepted
            if one.suggestion
        ]
        self._require_whole()
        if answer.upheld:
            self._judge(self._defend())

    def _defend(self) -> list[RolePoint]:
        answer = self.answer
        points = read_points(self._ask(defender_prompt(answer.brief, answer.upheld)), len(answer.upheld))
        defence = [point for point in dict.fromkeys(points) if point.text]
        answer.heard["defender"] = list(map(self._heard, defence))
        for number, text, citations, *_ in defence:
            proposal = answer.upheld[number]
            answer.upheld[number] = replace(proposal, objections=(*proposal.objections[:2], Objection(text, citations)))
        self._require_whole()
        return defence

    def _judge(self, defence: Sequence[RolePoint]) -> None:
        answer = self.answer
        points = read_points(self._ask(judge_prompt(answer.brief, answer.upheld, defence)), len(answer.upheld))
        rulings = {point.proposal: point for point in points}
        answer.heard["judge"] = [
            self._heard(ruling._replace(text=f"Line {answer.upheld[number].line}: {ruling.text}"))
            for number, ruling in rulings.items()
            if not ruling.is_upheld
        ]
        answer.upheld = list(self._as_ruled(rulings))
        self._require_whole()

    def _as_ruled(self, rulings: dict[int, RolePoint]) -> Iterator[Proposal]:
        """Yield the proposals that are not overruled, with the judge's words where those pass the audit too."""
        for number, proposal in enumerate(self.answer.upheld):
            ruling = rulings.get(number)
            if ruling is None:
                yield proposal
            elif ruling.is_upheld:
                ruled = replace(proposal, ruling=ruling.text)
                is_new = ruling.paste not in ("", proposal.new) and len(ruling.paste) <= MOST_CHARACTERS
                if is_new and proposal.rule is None and self._audited([replace(ruled, new=ruling.paste)]).accepted:
                    ruled = replace(ruled, new=ruling.paste)
                yield ruled

    def _audited(self, entries: Sequence[Proposal | ProposalRefused]) -> ProposeAnswer:
        return ask_propose(self._snapshot, ProposeRequest([Reply(entries, self._request.brief.base or "")]))

    def _ask(self, prompt: ModelPrompt) -> str:
        self.role = prompt.role
        reply = self._request.ask(prompt)
        self.answer.input_tokens += reply.input_tokens
        self.answer.output_tokens += reply.output_tokens
        self.cut_off = reply.cut_off
        return reply.text

    def _require_whole(self) -> None:
        if self.cut_off:
            raise NoReply(self.cut_off)

    def _heard(self, point: RolePoint) -> HeardPoint:
        return HeardPoint(one_line(" ".join(point.text.split())), list(self._audit.cited_places(point.citations)))
