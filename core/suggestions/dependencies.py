"""`missing-dependency`: the code imports what its contract does not list."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ..checks.drift import undeclared_imports
from ..checks.evidence import imports_point, longer, own_imports
from ..checks.suggestion import UNSAID, WARNING, Point, Suggestion, Weight
from ..code.model import Import
from ..declared.model import Contract
from ..edits.meaning import is_banned
from ..edits.operations import Declare
from ..provenance import Provenance
from ..repository import paths
from ..repository.history import History
from ..repository.samples import is_example
from ..snapshot import Snapshot
from ..text import count

_MOST_ROWS = 12
"""A contract with more than this to declare gets one suggestion for them all."""
_NAMED = 5


def missing_dependencies(snapshot: Snapshot, history: History) -> Iterator[Suggestion]:
    for directory, targets in undeclared_imports(snapshot.graph).items():
        contract = snapshot.declared.contracts[directory]
        if contract.list_line is None and is_example(directory):
            continue
        own = {target: found for target, imports in targets.items() if (found := own_imports(snapshot, imports))}
        singles = [
            _one(snapshot, history, contract, target, imports, len(targets) - 1)
            for target, imports in own.items()
            if not is_banned(snapshot, directory, target)
        ]
        wanted = [each for each in singles if not snapshot.decisions.rejects(each.id)]
        yield from singles if len(wanted) <= _MOST_ROWS else [_all(contract, wanted, own)]


def _one(
    snapshot: Snapshot, history: History, contract: Contract, target: str, imports: Sequence[Import], others: int
) -> Suggestion:
    listed = contract.list_line is not None
    case_for = [imports_point(imports)]
    if listed:
        case_for.append(Point("The dependency list is complete, and leaves it out", contract.list_provenance))
    mention = next((each for each in contract.mentions if paths.holds(target, each.target)), None)
    # Inside a list that leaves it out, or in a rule, the contract names it only to deny it.
    if mention and not listed and not _rules_against(contract, target):
        case_for.append(Point("The contract speaks of it already", mention.provenance))
    case_against = list(_doubts(snapshot, history, contract, target, imports))
    if others and not listed:
        rest = f"A list is read as complete: taken alone, this turns {count(others, 'other import target')} into ACC022"
        case_against.append(Point(f"{rest} warnings", contract.list_provenance))
    return Suggestion(
        "missing-dependency",
        contract.path,
        target,
        f"Declare that {contract.directory} depends on {target}",
        tuple(case_for),
        tuple(case_against or [longer(contract.path)]),
        Weight(WARNING if listed else UNSAID, len(imports)),
        Declare((target,)),
        code="ACC022" if listed else "ACC005",
    )


def _rules_against(contract: Contract, target: str) -> list[Provenance]:
    rules = contract.unconfirmed_bans
    return [rule.provenance for rule in rules if paths.holds(rule.target, target) or paths.holds(target, rule.target)]


def _doubts(
    snapshot: Snapshot, history: History, contract: Contract, target: str, imports: Sequence[Import]
) -> Iterator[Point]:
    first = imports[0].provenance
    yield from (Point("The contract may mean to ban it", rule) for rule in _rules_against(contract, target))
    for ban in snapshot.declared.bans:
        bound = ban.binds(contract.directory) or paths.holds(contract.directory, ban.source)
        if bound and paths.holds(target, ban.target):
            yield Point(f"{ban.source} must not import {ban.target}; that ban would still hold", ban.provenance)
    kinds = {each.kind for each in imports}
    if kinds == {"type-only"}:
        yield Point("Every import is type-only", first)
    elif "runtime" not in kinds:
        yield Point(f"No import runs on loading: they are {' or '.join(sorted(kinds))}", first)
    if len(imports) == 1:
        yield Point("There is one import, and removing it may be the better fix", first)
    if back := snapshot.graph.reverse_imports(contract.directory, target):
        yield imports_point(back, " going the other way", "It closes a cycle, with ")
    if all(history.is_new(each.source, each.line) for each in imports):
        yield Point("It was added in the last commit, and may not stay", first)


def _all(contract: Contract, singles: Sequence[Suggestion], imports: Mapping[str, Sequence[Import]]) -> Suggestion:
    targets = sorted(each.target for each in singles if each.target)
    most_used = sorted(targets, key=lambda target: -len(imports[target]))[:_NAMED]
    length = Point(f"It adds {len(targets)} lines that agents read on every task here", contract.list_provenance)
    return replace(
        singles[0],
        target=None,
        description=f"Declare the {len(targets)} undeclared dependencies of {contract.directory}",
        case_for=tuple(imports_point(imports[target], before=f"{target}: ") for target in most_used),
        case_against=(length,),
        # By what each line is worth, so that a long list does not lead the queue for being long.
        weight=Weight(singles[0].weight.urgency, sum(len(imports[target]) for target in targets) // len(targets)),
        edit=Declare(tuple(targets)),
    )
