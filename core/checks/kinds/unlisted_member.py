"""A list of a folder's members lacks one that came later."""

from bisect import bisect
from collections.abc import Iterable, Iterator, Sequence

from ...declared.contracts.contract import Contract, Statement
from ...declared.contracts.details import Inventory
from ...repository import paths
from ...text import count
from ...verdicts.wording import describe_breakage
from ..check import Check, Facts, Finding
from ..evidence import weight_of
from ..fixes import AddEntries, AddTreeLine
from ..suggestion import Point, Suggestion
from ..untrue import findings_of


def _find(facts: Facts) -> Iterable[Finding]:
    return findings_of(CHECK, facts.verdicts.failing("inventory"), lambda _: f"{CHECK.advice}.")


def _fix(_facts: Facts, findings: Sequence[Finding]) -> Iterator[Suggestion]:
    for finding in findings:
        judgement, member = finding.judgement, finding.target or ""
        if judgement and isinstance(inventory := judgement.statement.detail, Inventory):
            after = _entry_before(judgement.contract, inventory, member)
            yield Suggestion(
                kind="missing-entry",
                verb="add",
                path=finding.path,
                target=member,
                description=f"Add {member} to the list of {paths.describe(inventory.directory)}",
                case_for=(
                    Point(f"The list has {count(len(inventory.members), 'entry', 'entries')}", finding.provenance),
                    Point(describe_breakage(judgement).rstrip("."), finding.context[0]),
                ),
                case_against=(Point("The new entry has no description yet", finding.provenance),),
                weight=weight_of(finding, 1),
                edit=AddTreeLine(after, member) if after.reference.form == "tree" else AddEntries(after, (member,)),
            )


def _entry_before(contract: Contract, inventory: Inventory, member: str) -> Statement:
    """A list in alphabetical order stays so, and any other grows at its end."""
    entries = sorted(inventory.members, key=lambda entry: entry[1])
    names = [path.lower() for path, _ in entries]
    path, line = entries[max(0, bisect(names, member.lower()) - 1) if names == sorted(names) else -1]
    return next(
        statement
        for statement in contract.statements
        if (statement.kind, statement.target, statement.span.line) == ("path", path, line)
    )


CHECK = Check(
    code="DM007",
    severity="info",
    title="Inventory lacks a newer member",
    label="unlisted",
    group="behind",
    meaning="A list, table or tree of a folder lacks a newer member",
    advice="Add an entry for it",
    find=_find,
    fix=_fix,
)
