"""The statements that a change broke."""

from collections.abc import Callable

from ...snapshot import Snapshot
from ...statements.judgement import Judgement
from .comparison import EarlierFailures, new_findings
from .renames import renames


def newly_failing(after: Snapshot, scan_before: Callable[[], Snapshot]) -> list[Judgement]:
    """Return the statements and rules that fail after a change and did not before, the broken before the doubtful.

    The earlier state is scanned only if something fails. A private contract has none, as in a comparison.
    """
    failing = [one for one in after.proof.statements if one.needs_attention and not after.privacy.reason(one.path)]
    if not failing:
        return []
    before = scan_before()
    earlier = EarlierFailures(before, after, renames(before, after))
    raised = {finding.id for finding in new_findings(before, after)}

    def is_new(statement: Judgement) -> bool:
        return not earlier.includes(statement) if statement.is_lost_reference else statement.finding_id in raised

    return sorted(filter(is_new, failing), key=lambda one: one.verdict != "broken")
