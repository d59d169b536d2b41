"""What the contracts under a path state, each with its verdict and evidence."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from ..repository import paths
from ..snapshot import Snapshot
from ..statements.judgement import WORST_FIRST, Judgement, Verdict, describe_breakage
from ..statements.registry import KINDS
from ..statements.tally import Tally, describe_missing_history, describe_tally, tally_phrases
from .last_review import ReviewStanding, review_standings

__all__ = [
    "KINDS",
    "WORST_FIRST",
    "Judgement",
    "StatementsAnswer",
    "StatementsRequest",
    "Tally",
    "Verdict",
    "ask_statements",
    "describe_breakage",
    "describe_missing_history",
    "describe_tally",
    "tally_phrases",
]


@dataclass(frozen=True)
class StatementsRequest:
    path: str = paths.ROOT
    verdicts: Collection[str] = ()
    """Only these verdicts. With none, as with no `kinds`, nothing is left out."""
    kinds: Collection[str] = ()


@dataclass(frozen=True)
class StatementsAnswer:
    statements: Sequence[Judgement]
    """The worst first, each with its best evidence."""
    summary: Tally
    """The counts under the path, whatever the request leaves out."""
    reviews: Sequence[ReviewStanding]

    @property
    def by_verdict(self) -> dict[Verdict, list[Judgement]]:
        """The same statements by verdict. Every verdict is here."""
        return {verdict: [one for one in self.statements if one.verdict == verdict] for verdict in WORST_FIRST}


def ask_statements(snapshot: Snapshot, request: StatementsRequest) -> StatementsAnswer:
    """Return what the contracts at or under a path state or, if there are none, the nearest one above it."""
    proof = snapshot.proof
    under, verdicts, kinds = proof.under(request.path), request.verdicts or WORST_FIRST, request.kinds or KINDS
    chosen = [statement for statement in under if statement.verdict in verdicts and statement.kind in kinds]
    chosen.sort(key=lambda statement: (WORST_FIRST.index(statement.verdict), statement.waiver is not None))
    reviews = review_standings(snapshot, proof, (statement.path for statement in under))
    return StatementsAnswer(proof.with_best_evidence(chosen), proof.tally(under), reviews)
