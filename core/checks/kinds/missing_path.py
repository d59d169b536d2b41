"""A contract or a rule in the config names a path that is gone."""

from collections.abc import Iterable, Iterator, Sequence

from ...declared.rules.rule import Rule
from ..check import Check, Facts, Finding
from ..fixes import Replacement, ReplaceSpans
from ..successors import can_name, find_successor, suggest_deletion, suggest_replacement, suggest_successor
from ..suggestion import Point, Suggestion
from ..untrue import findings_of


def _find(facts: Facts) -> Iterator[Finding]:
    listed = {(found.contract.path, found.subject) for found in facts.verdicts.failing("dependency")}
    others = (found for found in facts.verdicts.failing("path") if (found.contract.path, found.subject) not in listed)
    yield from findings_of(CHECK, others, lambda _: "Correct the path, or remove the mention.")
    yield from _in_config(facts.declared.config_rules)


def _in_config(rules: Iterable[Rule]) -> Iterable[Finding]:
    findings: dict[tuple[str, str], Finding] = {}
    for rule in rules:
        for pattern, matches in rule.reading.places if rule.reading else ():
            if not matches:
                message = f"A rule names {pattern}, which matches nothing. Correct the path, or remove the rule."
                findings.setdefault((rule.provenance.source, pattern), CHECK.finding(rule.provenance, message, pattern))
    return findings.values()


def _fix(facts: Facts, findings: Sequence[Finding]) -> Iterator[Suggestion]:
    for finding in findings:
        if (judgement := finding.judgement) is None:
            continue
        statement = judgement.statement
        if statement.target:
            yield from _suggest_anchor(finding, judgement.correction)
        elif (successor := find_successor(facts, finding)) and can_name(statement, successor.path):
            yield suggest_successor(finding, successor)
        elif not finding.is_unsure and (statement.opens_entry or statement.reference.form in ("link", "include")):
            yield suggest_deletion(finding, "stale-path")


def _suggest_anchor(finding: Finding, anchor: str) -> Iterator[Suggestion]:
    """Point a link at the one heading whose name is close to that which is gone."""
    if anchor:
        links = ((statement, statement.reference.written) for statement in finding.statements)
        edit = ReplaceSpans(
            tuple(
                Replacement(statement, old, old.partition("#")[0] + anchor, is_escaped=True) for statement, old in links
            )
        )
        why = Point(f"{anchor} is the only heading with a close name", finding.context[0])
        yield suggest_replacement(finding, "stale-path", anchor, edit, why, "Only the names are alike")


CHECK = Check(
    code="ACC070",
    severity="warning",
    may_be_info=True,
    title="Contract names a path that is gone",
    label="gone",
    group="ahead",
    meaning="A contract, or a rule in the config, names a path that is gone",
    advice="Correct the path, or remove the mention",
    find=_find,
    fix=_fix,
)
