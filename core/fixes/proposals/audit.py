"""The audit that a proposal must pass when it arrives, and again each time that it is shown."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from ...declared.contracts.contract import Contract
from ...documents.excerpts import Stretch
from ...proposals.proposal import Proposal, ProposalRefused, Quotation
from ...provenance import Provenance, stable_id
from ...snapshot import Snapshot
from ...statements.edit_values import ReplaceText
from ...statements.suggestion import REVIEW, Point, Suggestion, Urgency, Weight
from ...text import one_line
from ..edits.draft import Draft, PasteOnly
from ..edits.operations import carry_out, is_needed
from ..edits.rewording import locate, refuse_untrue, splice_of
from .evidence import EvidenceChecker
from .new_text import describe_risks, refuse_hidden

_LONGEST_SHOWN = 400


def suggest_proposals(snapshot: Snapshot) -> Iterator[Suggestion]:
    """Yield a suggestion for each stored proposal that passes the audit today."""
    audit = ProposalAudit(snapshot)
    for proposal in snapshot.proposals.proposals:
        if proposal.rule is None and not snapshot.decisions.rejects(suggestion_id(proposal)):
            with suppress(ProposalRefused):
                yield audit.as_suggestion(proposal)


def edit_of(proposal: Proposal) -> ReplaceText:
    return ReplaceText(proposal.old, proposal.new, proposal.line, proposal.vicinity)


def suggestion_id(proposal: Proposal) -> str:
    """Return the id that a proposal's suggestion has. It rests on the line and the first file cited, not on `new`."""
    return stable_id(REVIEW, proposal.path, proposal.evidence[0].path if proposal.evidence else "", proposal.subject)


class ProposalAudit:
    """Audits proposals against one snapshot. Each method raises `ProposalRefused`."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.evidence = snapshot, EvidenceChecker(snapshot)
        self._drafts: dict[str, Draft] = {}

    def contract(self, path: str) -> Contract:
        """Return the contract or supplement that a proposal may edit under a name."""
        declared = self.snapshot.declared
        contract = declared.instructing(path)
        if contract is None or not declared.origins.is_ours(contract.path):
            raise ProposalRefused(f"{one_line(path)} is not one of this repository's contracts.", "outside")
        if reason := self.snapshot.privacy.reason(contract.path):
            raise ProposalRefused(f"{one_line(path)} is private, since {reason}.", "outside")
        return contract

    def draft(self, path: str) -> Draft:
        if path not in self._drafts:
            try:
                draft = Draft.read(self.snapshot, self.contract(path).path)
                _ = draft.text
            except PasteOnly as why:
                raise ProposalRefused(f"{one_line(path)} cannot be edited: {why}.") from why
            self._drafts[path] = draft
        return self._drafts[path]

    def place(self, proposal: Proposal) -> Stretch:
        """Return where the old words of a proposal that has been taken in stand now."""
        if stretch := locate(edit_of(proposal), self.draft(proposal.path)):
            return stretch
        raise ProposalRefused(f"{one_line(proposal.path)} already says that.")

    def as_suggestion(self, proposal: Proposal) -> Suggestion:
        contract, stretch = self.contract(proposal.path), self.place(proposal)
        if not proposal.evidence:
            raise ProposalRefused("It has no `evidence`. Quote the file that shows `old` to be untrue.", "uncited")
        evidence = [
            self.evidence.check(one, contract, proposal.old, filter(None, [one.commit])) for one in proposal.evidence
        ]
        edit, before = edit_of(proposal), self.draft(proposal.path)
        after = _read_back(edit, before)
        reader = _shown(proposal.by) or "A reader"
        here = Provenance("inferred", contract.path, stretch.line, f"proposed by {_shown(proposal.by) or 'a reader'}")
        ruling = [Point(f"The judge: {_shown(proposal.ruling)}", here)] if proposal.ruling else []
        return Suggestion(
            kind=REVIEW,
            verb="reword" if proposal.new.strip() else "delete",
            path=contract.path,
            known_as=proposal.path,
            target=proposal.evidence[0].path,
            subject=proposal.subject,
            description=describe_rewording(edit),
            case_for=(
                Point(f"{reader}: {_shown(proposal.why) or 'it gave no reason'}", here),
                *(self._quoted(quotation, here) for quotation in evidence),
                *ruling,
            ),
            case_against=(
                *(Point(risk, here) for risk in describe_risks(edit, before, after)),
                *(
                    Point(f"The defender: {_shown(why)}", next(self.cited_places(citations), here))
                    for why, citations in proposal.objections
                ),
            ),
            weight=Weight(Urgency.WARNING, -stretch.line),
            mends=tuple(self._mended(contract, proposal, stretch)),
            edit=replace(edit, line=stretch.line),
        )

    def cited_places(self, citations: Iterable[str]) -> Iterator[Provenance]:
        """Yield the place of each `path:line` that exists, and is not private."""
        for citation in citations:
            path, _, lines = citation.strip(" `").rpartition(":")
            line = lines.partition("-")[0]
            if line.isdecimal() and len(line) < 10 and 0 < int(line) <= self.evidence.count_lines(path):
                yield Provenance("inferred", path, int(line), "cited by a reader")

    def _quoted(self, quotation: Quotation, here: Provenance) -> Point:
        path, quote, commit = quotation
        exists = path in self.snapshot.tree
        if not (quote or commit):
            return Point(one_line(f"{path} does not exist"), here)
        if not quote:
            said = f"{path} has come since {commit[:7]}" if exists else f"{path} has gone since {commit[:7]}"
            return Point(one_line(said), Provenance("discovered", path) if exists else here)
        if commit:
            return Point(one_line(f"{path} had, at {commit[:7]}, and no longer has: {_shown(quote)}"), here)
        return Point(f"Quoted: {_shown(quote)}", Provenance("discovered", path, self.evidence.line_of(path, quote)))

    def _mended(self, contract: Contract, proposal: Proposal, stretch: Stretch) -> Iterator[str]:
        """Yield the ids of the findings about something that the old words name, and the new ones do not."""
        for finding in self.snapshot.findings:
            statements = (one.statement for one in finding.judgements if one.contract.path == contract.path)
            written: Sequence[str] = [
                one.reference.written for one in statements if not stretch.distance_from(one.span.line)
            ]
            if any(words in proposal.old and words not in proposal.new for words in written):
                yield finding.id


def describe_rewording(edit: ReplaceText) -> str:
    old, new = _shown(edit.old), _shown(edit.new)
    return f'Replace "{old}" with "{new}"' if new else f'Delete "{old}"'


def _read_back(edit: ReplaceText, before: Draft) -> Draft:
    """Return the draft with an edit made. One that is right but cannot be written here passes, to be pasted."""
    start, end, new = splice_of(edit, before)
    try:
        after = before.holding("\n".join([*before.lines[:start], *new, *before.lines[end:]]))
        if after.lines == before.lines:
            raise ProposalRefused("`new` is the same as `old`.")
        refuse_hidden(edit, before, after)
        if _can_be_written(edit, before):
            carry_out(edit, before)
        else:
            refuse_untrue(before, after)
    except PasteOnly as why:
        raise ProposalRefused(f"`new` cannot be written: {why}.") from why
    return after


def _can_be_written(edit: ReplaceText, draft: Draft) -> bool:
    try:
        return is_needed(edit, draft)
    except PasteOnly:
        return False


def _shown(text: str) -> str:
    words = " ".join(text.split())
    return one_line(words if len(words) <= _LONGEST_SHOWN else f"{words[:_LONGEST_SHOWN]}…")
