"""A contract names a function, type, variable or package that is gone."""

from collections.abc import Iterable

from ..check import Check, Facts, Finding
from ..untrue import findings_of


def _find(facts: Facts) -> Iterable[Finding]:
    return findings_of(CHECK, facts.verdicts.failing("name"), lambda _: f"{CHECK.advice}.")


CHECK = Check(
    code="DM004",
    severity="warning",
    title="Contract names something that is gone",
    label="name gone",
    group="ahead",
    meaning="A name is gone, or is not where the contract says",
    advice="Correct the name, or reword the sentence",
    find=_find,
)
