"""A dependency list: the verdicts on each entry and on its being complete, their findings, and the entries' fixes."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...declared.contracts.contract import Contract
from ...graph.edges import Edge, describe_imports
from ...past.breakage import PathSearch
from ...repository import paths
from ..edit_values import DeleteEntries
from ..grounds import Grounds, Stated
from ..judgement import FindingText, Judgement
from ..kind import Failure, StatementCheck, StatementKind
from ..paths.fix import find_successor, suggest_deletion, suggest_successor
from ..paths.kind import PATH
from ..statement import Statement, line_statement
from ..suggestion import Point, Suggestion
from ..sureness import doubt_about_unused
from .undeclared import fix_unlisted


def _judge(grounds: Grounds, stated: Stated) -> Iterator[Judgement]:
    edges = {(edge.provenance.source, edge.target): edge for edge in grounds.graph.declared_edges}
    for contract, statement in stated:
        if statement.target:
            yield _judge_existing(grounds, contract, statement, edges[contract.path, statement.target])
        else:
            yield _judge_missing(contract, statement)
    for contract in grounds.declared.own_contracts:
        if contract.list_line:
            yield from _judge_completeness(grounds, contract)


def _judge_missing(contract: Contract, statement: Statement) -> Judgement:
    assert statement.absence, "an entry has a target or an absence"
    path, judged = statement.absence.path, partial(Judgement, contract, statement)
    if not paths.escapes(path):
        reason = f"The dependency {path} does not exist{statement.absence.hint}"
        return judged("broken", reason, path, question=PathSearch((path,)))
    message = (
        f"The dependency {statement.reference.written} is outside the repository, so it cannot be checked. "
        "Name it as a package, or correct it."
    )
    text = FindingText(_OUTSIDE, message, statement.provenance)
    return judged("unchecked", "It lies outside the repository", path, finding_text=text)


def _judge_existing(grounds: Grounds, contract: Contract, statement: Statement, edge: Edge) -> Judgement:
    judged, source = partial(Judgement, contract, statement, subject=edge.target), paths.describe(edge.source)
    if edge.imports:
        evidence = tuple(imported.provenance for imported in edge.imports)
        return judged("holds", f"{source} imports it ({describe_imports(edge.imports)})", evidence=evidence)
    if edge.build_file:
        return judged("holds", f"{edge.build_file.source} requires it", evidence=(edge.build_file,))
    declares = f"{edge.source} declares a dependency on {edge.target}"
    # An edge into a contract's own directory is never drift.
    is_inside = paths.holds(edge.source, edge.target)
    if edge.blind_spot:
        message = f"{declares}, which imports cannot show: {edge.blind_spot}. Check it by hand."
        text = None if is_inside else FindingText(UNVERIFIABLE, message, edge.provenance)
        return judged("unchecked", f"Imports cannot show it: {edge.blind_spot}", finding_text=text)
    if is_inside or edge.status not in ("reversed", "unbacked"):
        return judged("unchecked", "It lies in the contract's own directory, so it needs no import")
    if edge.status == "reversed":
        reverse = grounds.graph.reverse_imports(edge.source, edge.target)
        evidence = tuple(imported.provenance for imported in reverse)
        message = (
            f"{declares}, but the imports run the other way ({describe_imports(reverse)}). "
            "Correct the contract or the code."
        )
        text = FindingText(_REVERSED, message, edge.provenance, evidence)
        return judged("broken", f"The imports run the other way, into {source}", evidence=evidence, finding_text=text)
    message = f"{declares}, but imports nothing from it. Remove the declaration if it no longer holds."
    text = FindingText(_UNUSED, message, edge.provenance)
    return judged("broken", f"Nothing under {source} imports it", finding_text=text)


def _judge_completeness(grounds: Grounds, contract: Contract) -> Iterator[Judgement]:
    place = contract.list_provenance
    statement = line_statement(DEPENDENCY.name, place, "The list is complete")._replace(label="complete")
    judged = partial(Judgement, contract, statement)
    unlisted = grounds.graph.undeclared_imports.get(contract.path, {})
    # An entry that gives the right name in the wrong place has a finding of its own.
    entries = (one for one in grounds.statements.of(contract) if one.kind == DEPENDENCY.name)
    misplaced = {paths.name(one.absence.path) for one in entries if one.absence}
    for target, imports in sorted(unlisted.items()):
        evidence = tuple(imported.provenance for imported in imports)
        message = (
            f"{contract.directory} imports {target} ({describe_imports(imports)}), but its dependency list "
            "leaves it out. Add it."
        )
        text = FindingText(_UNLISTED, message, evidence[0], evidence, at=place)
        is_minor = paths.name(target) in misplaced or _declares_as_part(grounds, target, contract.directory)
        verdict = "doubtful" if is_minor else "broken"
        yield judged(verdict, f"It leaves out {target}, which is imported", target, evidence, finding_text=text)
    if unlisted:
        return
    if any(file in grounds.code.files for file in grounds.tree.files_under(contract.directory)):
        yield judged("holds", "It leaves out no import")
    else:
        yield judged("unchecked", "Its directory has no file whose imports can be read")


def _declares_as_part(grounds: Grounds, file: str, directory: str) -> bool:
    """Tell whether a file is the root of a module that a directory is part of. Few lists count what that passes on."""
    statements = grounds.code.reader.statements_of(file) if file in grounds.code.files else ()
    parts = (target for one in statements if one.is_declaration for target in one.targets)
    return paths.holds(paths.parent(file), directory) and any(parts)


def _fix_missing(grounds: Grounds, failures: Sequence[Failure]) -> Iterator[Suggestion]:
    for failure in failures:
        successor = find_successor(grounds, failure)
        if successor and _may_depend(grounds, failure.judgement.contract, successor.path):
            yield from suggest_successor(grounds, failure, successor)
        else:
            yield suggest_deletion(grounds, failure, "stale-dependency")


def _may_depend(grounds: Grounds, contract: Contract, target: str) -> bool:
    is_listed = any(dependency.target == target for dependency in contract.dependencies)
    return not (is_listed or target == contract.directory or grounds.rules.is_banned(contract.directory, target))


def _fix_unused(grounds: Grounds, failures: Sequence[Failure]) -> Iterator[Suggestion]:
    for failure in failures:
        directory, target = failure.judgement.contract.directory, failure.target
        case_for = [Point(f"Nothing under {directory} imports it", failure.provenance)]
        case_for += [Point(f"{target} imports {directory} instead", place) for place in failure.evidence[:1]]
        doubt = doubt_about_unused(grounds, failure.judgement)
        yield failure.suggest(
            kind="stale-dependency",
            verb="delete",
            description=f"Remove the dependency of {directory} on {target}",
            case_for=case_for,
            case_against=_doubts(grounds, failure, doubt),
            edit=DeleteEntries(failure.statements),
            is_sure=not doubt,
            evidence=1,
        )


def _doubts(grounds: Grounds, failure: Failure, doubt: str) -> Iterator[Point]:
    contract = failure.judgement.contract
    for dependency in contract.dependencies:
        if dependency.target == failure.target and dependency.condition:
            yield Point(f"The contract gives a reason: {dependency.condition}", dependency.provenance)
    for unknown in grounds.unknowns:
        if unknown.kind == "unresolved-import" and paths.holds(contract.directory, unknown.path):
            yield Point("An import here did not resolve, and might lead there", unknown.provenance)
            break
    yield Point(doubt or "It may be planned, or be used in a way that imports do not show", failure.provenance)


_MISSING = StatementCheck(
    code="ACC010",
    severity="error",
    title="Declared dependency is missing",
    label="missing",
    group="ahead",
    meaning="A declared dependency does not exist",
    advice="Correct the path, or remove the entry",
    fix=_fix_missing,
)
_OUTSIDE = StatementCheck(
    code="ACC011",
    severity="warning",
    title="Declared dependency is outside the repository",
    label="outside",
    meaning="A declared dependency is outside the root",
    advice="Name it as a package, or correct the path",
)
UNVERIFIABLE = StatementCheck(
    code="ACC013",
    severity="info",
    title="Declaration cannot be verified from imports",
    label="unverified",
    meaning="Imports cannot show a declared dependency, because a language has no analyzer or the two sides share none",
    advice="Check it by hand",
)
_UNUSED = StatementCheck(
    code="ACC020",
    severity="warning",
    title="Docs ahead of code",
    label="unused",
    group="ahead",
    meaning="A dependency is declared, but never imported",
    advice="Remove the entry, or dismiss the finding if the use is not an import",
    fix=_fix_unused,
)
_REVERSED = StatementCheck(
    code="ACC021",
    severity="error",
    title="Declared one way, imported the other",
    label="reversed",
    group="violations",
    meaning="A dependency is declared one way, and imported the other",
    advice="Correct the contract or the code",
    fix=_fix_unused,
)
_UNLISTED = StatementCheck(
    code="ACC022",
    severity="warning",
    may_be_info=True,
    title="Docs behind code",
    label="unlisted",
    group="behind",
    meaning="A dependency is imported, but left out of the list",
    advice="Add the entry, or remove the import",
    fix=fix_unlisted,
)
DEPENDENCY = StatementKind(
    name="dependency",
    read=None,
    judge=_judge,
    checks=[_MISSING, _OUTSIDE, UNVERIFIABLE, _UNUSED, _REVERSED, _UNLISTED],
    words=PATH.words,
)
