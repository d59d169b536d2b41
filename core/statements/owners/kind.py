"""Who a contract says owns its directory, the paths that it claims, and the finding when two claim one path."""

from collections.abc import Iterator
from functools import partial

from ...declared.contracts.contract import Contract
from ...declared.model import NamedPath
from ...declared.reader import Declared
from ...provenance import Provenance
from ...repository.private import WITHHELD
from ...text import list_some
from ..grounds import Grounds, Stated
from ..judgement import FindingText, Judgement
from ..kind import StatementCheck, StatementKind
from ..statement import line_statement


def _judge(grounds: Grounds, _: Stated) -> Iterator[Judgement]:
    first_claims: dict[str, Provenance] = {}
    for contract in grounds.declared.own_contracts:
        yield from _judge_owners(grounds.declared, contract)
        for claim in contract.owns:
            first = first_claims.setdefault(claim.target, claim.provenance)
            yield _judge_claim(grounds.declared, contract, claim, first)


def _judge_owners(declared: Declared, contract: Contract) -> Iterator[Judgement]:
    listed = declared.codeowners.of(contract.directory) if contract.owners else ()
    for owner in contract.owners:
        judged = partial(Judgement, contract, line_statement(OWNER.name, owner.provenance, owner.name))
        same = tuple(other.provenance for other in listed if other.name.casefold() == owner.name.casefold())
        if same and owner.name != WITHHELD:
            yield judged("holds", "CODEOWNERS names the same owner", evidence=same)
        elif listed:
            # A team and its handle, or one of its members, cannot be matched from the files.
            reason = f"CODEOWNERS names {list_some([other.name for other in listed])}, who may be the same"
            yield judged("unchecked", reason, evidence=(listed[0].provenance,))
        else:
            yield judged("unchecked", "No CODEOWNERS rule covers the directory, so nothing can confirm it")


def _judge_claim(declared: Declared, contract: Contract, claim: NamedPath, rival: Provenance) -> Judgement:
    """Judge a claim against the first one to that path. The contracts of one directory are no rivals."""
    statement = line_statement(OWNER.name, claim.provenance, f"Owns {claim.target}")
    if declared.contracts[rival.source].directory == contract.directory:
        rival = _other_owner(declared, contract, claim.target) or rival
    if declared.contracts[rival.source].directory == contract.directory:
        return Judgement(contract, statement, "holds", "No other contract claims it")
    message = f"{claim.target} is claimed here and by {rival.place}. Keep one of the two claims."
    text = FindingText(_RIVAL_CLAIM, message, claim.provenance, [rival])
    reason = "Another contract claims it"
    return Judgement(contract, statement, "broken", reason, claim.target, (rival,), finding_text=text)


def _other_owner(declared: Declared, claimant: Contract, path: str) -> Provenance | None:
    """Return where the path's own contract names an owner, if it names none of the claimant's."""
    residents = [owner for contract in declared.contracts_in(path) for owner in contract.owners]
    # An owner whose name is private may be the same.
    if any(owner.name == WITHHELD for owner in (*residents, *claimant.owners)):
        return None
    is_shared = {owner.name for owner in residents} & {owner.name for owner in claimant.owners}
    return residents[0].provenance if residents and claimant.owners and not is_shared else None


_RIVAL_CLAIM = StatementCheck(
    code="ACC030",
    severity="error",
    title="Two contracts claim one path",
    label="two owners",
    meaning="Two contracts claim one path with `Owns:`, or the path's own contract names another owner",
    advice="Keep one claim",
)
OWNER = StatementKind(name="owner", read=None, judge=_judge, checks=[_RIVAL_CLAIM])
