"""A directory imports other parts of the repository, and its contract has no dependency list."""

from collections.abc import Iterator, Sequence

from ...repository.origin import is_example
from ...statements.dependencies.undeclared import suggest_dependencies
from ...statements.suggestion import Suggestion
from ...text import list_some
from ..check import Check, Facts, Finding


def _find(facts: Facts) -> Iterator[Finding]:
    for path, imports_by_target in facts.graph.undeclared_imports.items():
        contract = facts.declared.contracts[path]
        if contract.list_line is None:
            targets = sorted(imports_by_target)
            firsts = [imports_by_target[target][0].provenance for target in targets]
            message = (
                f"Dependencies are not declared yet: {contract.directory} imports {list_some(targets)}. "
                "`driftmap discover` drafts the list."
            )
            yield CHECK.finding(firsts[0], message, at=contract.list_provenance, evidence=firsts)


def _fix(facts: Facts, findings: Sequence[Finding]) -> Iterator[Suggestion]:
    for contract in facts.declared.own_contracts:
        if contract.list_line is None and not is_example(contract.directory):
            lacking = {finding.id: None for finding in findings if finding.path == contract.path}
            yield from suggest_dependencies(facts.verdicts.grounds, contract, lacking)


CHECK = Check(
    code="ACC005",
    severity="info",
    title="Dependencies are not declared yet",
    label="no list",
    meaning="A contract has no dependency list yet",
    advice="`driftmap discover` drafts one",
    find=_find,
    has_one_cause=True,
    fix=_fix,
)
