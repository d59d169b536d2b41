"""Imports that break a rule, or the best reading of a sentence that is too unclear to enforce."""

from collections.abc import Iterator, Mapping

from ...graph.edges import describe_imports
from ...rules.book import Violation
from ...rules.description import describe_reading
from ..check import Check, Facts, Finding


def find_broken_rule(facts: Facts) -> Iterator[Finding]:
    violations = facts.rules.violations
    readings = {violation.rule.id: violation.rule.reading for violation in violations}
    ranks = {id: reading.ranks if reading else {} for id, reading in readings.items()}
    for violation in violations:
        rule, imports = violation.rule, violation.imports
        chain = (imported.provenance for imported in violation.breaches[0].chain)
        yield BROKEN_RULE.finding(
            imports[0].provenance,
            _message(violation, ranks[rule.id]),
            violation.target,
            evidence=[rule.provenance, *chain],
            imports=imports,
            subject=f"{rule.provenance.source}:{violation.source}",
            rule=rule,
        )


def _message(violation: Violation, ranks: Mapping[str, int]) -> str:
    rule, chain = violation.rule, violation.breaches[0].chain
    assert rule.reading, "an enforced rule has a reading"
    verb = f"reaches {violation.target} through {chain[0].source}" if chain else f"imports {violation.target}"
    fact = f"{violation.source} {verb} ({describe_imports(violation.imports)})"
    if rule.reading.kind == "ban":
        return f"{fact}, which {rule.provenance.place} bans. Remove the import, or lift the ban."
    said = _layering(ranks, violation) or f"says that {describe_reading(rule.reading)}"
    return f"{fact}, but {rule.provenance.place} {said}. Remove the import, or change the rule."


def _layering(ranks: Mapping[str, int], violation: Violation) -> str:
    """Say how two members of some layers stand, since the whole order may be long."""
    if violation.source not in ranks or violation.target not in ranks:
        return ""
    if ranks[violation.source] == ranks[violation.target]:
        return "puts both in one layer, whose members must not import each other"
    return f"puts {violation.target} in a higher layer"


BROKEN_RULE = Check(
    code="ACC024",
    severity="error",
    title="Import breaks a rule",
    label="banned",
    group="violations",
    meaning="An import breaks a rule",
    advice="Remove the import, or change the rule",
    find=find_broken_rule,
)


def _find_unconfirmed_rule(facts: Facts) -> Iterator[Finding]:
    for rule in facts.rules.own:
        if rule.reading and rule.is_unconfirmed and (breaches := facts.rules.open_breaches(rule)):
            imports = [breach.imported for breach in breaches]
            message = (
                f"If this means that {describe_reading(rule.reading)}, it is broken by {describe_imports(imports)}. "
                f"It is not enforced, because {rule.doubt}. `driftmap confirm {rule.id}` enforces it."
            )
            subject = f"{rule.provenance.source}:{rule.id}"
            yield UNCONFIRMED_RULE.finding(
                rule.provenance, message, breaches[0].target, imports=imports, subject=subject, rule=rule
            )


UNCONFIRMED_RULE = Check(
    code="DM010",
    severity="info",
    title="Import breaks an unconfirmed rule",
    label="unconfirmed",
    meaning="An import breaks our best reading of a rule that is too unclear to enforce",
    advice="Confirm the reading, or dismiss the rule",
    find=_find_unconfirmed_rule,
)
