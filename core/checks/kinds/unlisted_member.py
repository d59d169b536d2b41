"""A list of a folder's members lacks one that came later."""

from collections.abc import Iterable

from ..check import Check, Facts, Finding
from ..untrue import findings_of


def _find(facts: Facts) -> Iterable[Finding]:
    return findings_of(CHECK, facts.verdicts.failing("inventory"), lambda _: f"{CHECK.advice}.")


CHECK = Check(
    code="DM007",
    severity="info",
    title="Inventory lacks a newer member",
    label="unlisted",
    group="behind",
    meaning="A list, table or tree of a folder lacks a newer member",
    advice="Add an entry for it",
    find=_find,
)
