"""A contract states a default or a version that is not the code's."""

from collections.abc import Iterable

from ..check import Check, Facts, Finding
from ..untrue import findings_of


def _find(facts: Facts) -> Iterable[Finding]:
    return findings_of(CHECK, facts.verdicts.failing("value"), lambda _: f"{CHECK.advice}.")


CHECK = Check(
    code="DM006",
    severity="info",
    title="Stated value differs",
    label="differs",
    group="behind",
    meaning="A stated default or version differs from the code's",
    advice="Correct the value",
    find=_find,
)
