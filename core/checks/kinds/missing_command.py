"""A contract gives a command whose target, script or package does not exist."""

from collections.abc import Iterable

from ..check import Check, Facts, Finding
from ..untrue import findings_of


def _find(facts: Facts) -> Iterable[Finding]:
    return findings_of(CHECK, facts.verdicts.failing("command"), lambda _: f"{CHECK.advice}.")


CHECK = Check(
    code="DM005",
    severity="warning",
    title="Command does not exist",
    label="no command",
    group="ahead",
    meaning="A command's target, script or package does not exist",
    advice="Correct the command, or remove it",
    find=_find,
)
