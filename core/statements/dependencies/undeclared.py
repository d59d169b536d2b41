"""The fix for imports that a contract does not list: declare them, unless the contract rules them out."""

from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from ...code.model import Import
from ...declared.contracts.contract import Contract
from ...graph.edges import describe_imports
from ...provenance import Provenance
from ...repository import paths
from ...text import count, list_some
from ..edit_values import AddDependencies
from ..grounds import Grounds
from ..kind import Failure
from ..suggestion import Point, Suggestion, Urgency, Weight

_MOST_ROWS = 12
"""A contract with more than this to declare gets one suggestion for them all."""
_MOST_NAMED = 5


def fix_unlisted(grounds: Grounds, failures: Sequence[Failure]) -> Iterator[Suggestion]:
    unlisted: dict[str, dict[str, str | None]] = defaultdict(dict)
    for failure in failures:
        unlisted[failure.judgement.path][failure.finding_id] = failure.target
    for contract in grounds.declared.own_contracts:
        if contract.list_line:
            yield from suggest_dependencies(grounds, contract, unlisted[contract.path])


def suggest_dependencies(
    grounds: Grounds, contract: Contract, lacking: Mapping[str, str | None]
) -> Iterator[Suggestion]:
    """Suggest what a contract should declare. `lacking` has the target of each finding about that, by its id."""
    undeclared = grounds.graph.undeclared_imports.get(contract.path, {})
    own = {target: found for target, imports in undeclared.items() if (found := own_imports(grounds, imports))}
    ruled_out = RuledOut(grounds, contract.directory)
    holders = {above for listed in contract.dependencies for above in paths.lineage(listed.target)}
    singles = [
        _suggest_one(grounds, contract, target, imports, holders, len(undeclared) - 1)
        for target, imports in own.items()
        if not (grounds.rules.is_banned(contract.directory, target) or ruled_out.holds_any(imports))
    ]
    unrejected = {
        suggestion.target or "": suggestion
        for suggestion in singles
        if suggestion.id not in grounds.decisions.rejected_ids
    }
    wanted = [unrejected[target] for target in outermost(unrejected)]
    for suggestion in wanted if len(wanted) <= _MOST_ROWS else [_suggest_all(contract, wanted, own)]:
        targets = [suggestion.target] if suggestion.target else unrejected
        yield replace(suggestion, mends=tuple(id for id, target in lacking.items() if _covers(targets, target)))


def _covers(entries: Container[str], target: str | None) -> bool:
    """Tell whether some entries declare a target. Any entry starts the list that a finding with no target asks for."""
    if target is None or target in entries:
        return True
    return any(above in entries for above in paths.lineage(target) if above != paths.ROOT)


def own_imports(grounds: Grounds, imports: Iterable[Import]) -> list[Import]:
    return [
        imported for imported in imports if not imported.test and grounds.declared.origins.is_written(imported.source)
    ]


def imports_point(imports: Sequence[Import], after: str = "", before: str = "") -> Point:
    """Make a point of some imports. It cites a runtime import where there is one."""
    first = next((imported for imported in imports if imported.kind == "runtime"), imports[0])
    return Point(f"{before}{describe_imports(imports)}{after}", first.provenance)


def outermost(targets: Collection[str]) -> list[str]:
    """Leave out each target that another's entry covers. An entry for the root covers only its own package."""
    return [
        target
        for target in targets
        if not any(above in targets for above in paths.lineage(target) if above not in (target, paths.ROOT))
    ]


class RuledOut:
    """The imports of a directory that are never offered as dependencies.

    They are those of a path that a negation in its own contracts bears on, and those that break an unconfirmed rule.
    """

    def __init__(self, grounds: Grounds, directory: str) -> None:
        self._rules = grounds.rules
        self._negated = {
            statement.target
            for contract in grounds.declared.contracts_in(directory)
            for statement in grounds.statements.of(contract)
            if statement.is_ruled_out and statement.target and not paths.holds(statement.target, directory)
        }

    def holds_any(self, imports: Iterable[Import]) -> bool:
        doubted, negated = self._rules.doubted_imports, self._negated
        return any(
            found in doubted or (negated and not negated.isdisjoint(paths.lineage(found.target))) for found in imports
        )


def _beside_listed(
    grounds: Grounds, contract: Contract, target: str, imports: Iterable[Import], holders: Container[str]
) -> tuple[str, ...]:
    """Return what to list for a target. Where the list names a part of it, that is its other parts that are used.

    `holders` are the paths that are listed, or hold one that is.
    """
    if target == paths.ROOT or target not in holders:
        return (target,)

    # A listed file stands for its directory, so it may cover the rest.
    parts = sorted({paths.highest_outside(found.target, holders) for found in imports})
    by_meaning = {grounds.declared.names.stands_for(contract.directory, path): path for path in reversed(parts)}
    return tuple(sorted(by_meaning[meaning] for meaning in outermost(by_meaning)))


def _suggest_one(
    grounds: Grounds, contract: Contract, target: str, imports: Sequence[Import], holders: Container[str], others: int
) -> Suggestion:
    has_list, entries = contract.list_line is not None, _beside_listed(grounds, contract, target, imports, holders)
    case_for = [imports_point(imports)]
    if has_list:
        case_for.append(Point("The dependency list is complete, and leaves it out", contract.list_provenance))
    elif naming := _first_naming(grounds, contract, target):
        case_for.append(Point("The contract speaks of it already", naming))
    case_against = list(_doubts(grounds, contract, target, imports))
    if others and not has_list:
        rest = (
            f"A list is read as complete: taken alone, this turns {count(others, 'other import target')} into warnings"
        )
        case_against.append(Point(rest, contract.list_provenance))
    return Suggestion(
        kind="missing-dependency",
        verb="add",
        path=contract.path,
        target=target,
        description=f"Declare that {contract.directory} depends on {list_some(entries)}",
        case_for=tuple(case_for),
        case_against=tuple(
            case_against
            or [
                Point(
                    "Agents read the added text on every task here",
                    Provenance("declared", contract.path, None, "contract"),
                )
            ]
        ),
        weight=Weight(Urgency.WARNING if has_list else Urgency.INFO, len(imports)),
        edit=AddDependencies(entries),
        is_sure=has_list,
        takes_condition=True,
        is_optional=not has_list,
    )


def _first_naming(grounds: Grounds, contract: Contract, target: str) -> Provenance | None:
    denied = {statement.target for statement in grounds.statements.of(contract) if statement.is_ruled_out}
    named_paths = (named for named in contract.named_paths if named.target not in denied)
    return next((named.provenance for named in named_paths if paths.holds(target, named.target)), None)


def _doubts(grounds: Grounds, contract: Contract, target: str, imports: Sequence[Import]) -> Iterator[Point]:
    first = imports[0].provenance
    for rule in grounds.rules.of(contract.path):
        doubted = rule.reading.targets if rule.is_unconfirmed and rule.reading and rule.reading.kind == "ban" else ()
        if any(place.overlaps(target) for place in doubted):
            yield Point("The contract may mean to ban a part of it", rule.provenance)
    for ban in grounds.graph.rules.bans_between(contract.directory, target):
        yield Point(f"{ban.sentence}; that ban would still hold", ban.provenance)
    kinds = {found.kind for found in imports}
    if kinds == {"type-only"}:
        yield Point("Every import is type-only", first)
    elif "runtime" not in kinds:
        yield Point(f"No import runs on loading: they are {' or '.join(sorted(kinds))}", first)
    if len(imports) == 1:
        yield Point("There is one import, and removing it may be the better fix", first)
    if back := grounds.graph.reverse_imports(contract.directory, target):
        yield imports_point(back, " going the other way", "It closes a cycle, with ")
    if all(grounds.past.history.is_new(found.source, found.line) for found in imports):
        yield Point("It was added in the last commit, and may not stay", first)


def _suggest_all(
    contract: Contract, singles: Sequence[Suggestion], imports: Mapping[str, Sequence[Import]]
) -> Suggestion:
    targets = sorted(single.target for single in singles if single.target)
    edits = [single.edit for single in singles if isinstance(single.edit, AddDependencies)]
    most_used = sorted(targets, key=lambda target: -len(imports[target]))[:_MOST_NAMED]
    length = Point(f"It adds {len(targets)} lines that agents read on every task here", contract.list_provenance)
    return replace(
        singles[0],
        verb="add its dependencies",
        target=None,
        description=f"Declare the {len(targets)} undeclared dependencies of {contract.directory}",
        case_for=tuple(imports_point(imports[target], before=f"{target}: ") for target in most_used),
        case_against=(length,),
        # It is weighed by what each line is worth, so that a long list does not lead the queue for being long.
        weight=Weight(singles[0].weight.urgency, sum(len(imports[target]) for target in targets) // len(targets)),
        edit=AddDependencies(tuple(sorted(entry for edit in edits for entry in edit.targets))),
        takes_condition=False,
    )
