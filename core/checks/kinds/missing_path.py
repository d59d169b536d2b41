"""A contract or a rule in the config names a path that is gone."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from ...declared.contracts.contract import Contract, Statement
from ...declared.model import Ban
from ...declared.names.absence import Absence
from ...declared.names.spelling import spelled
from ...documents.lexicon import Tag
from ...repository import paths
from ..check import SEVERITIES, Check, Facts, Finding, Severity
from ..successors import find_successor, suggest_deletion, suggest_successor
from ..suggestion import Suggestion

_EXCUSING_TAGS: tuple[Tag, ...] = ("negation", "other-time", "changing", "absent", "elsewhere", "example", "creation")
"""Where a sentence or a label has one of these, the paths in it or under it need not exist."""


def _find(facts: Facts) -> Iterator[Finding]:
    for contract in facts.declared.own_contracts:
        yield from _in_contract(contract)
    yield from _in_config(facts.declared.config_bans)


def _in_contract(contract: Contract) -> Iterator[Finding]:
    """Report each path once, at the statement that is surest to be wrong."""
    reported_as_dependencies = contract.missing_dependencies()
    by_path: dict[str, list[tuple[Severity, Statement, Absence]]] = defaultdict(list)
    for statement in contract.statements:
        absence = statement.absence
        if absence and absence.path not in reported_as_dependencies and (severity := _severity(statement, absence)):
            by_path[absence.path].append((severity, statement, absence))
    for path, judged in by_path.items():
        severity, worst, absence = min(judged, key=lambda entry: SEVERITIES.index(entry[0]))
        message = f"{path} does not exist.{absence.hint} Correct the path, or remove the mention."
        statements = (statement for _, statement, _ in judged)
        yield CHECK.finding(worst.provenance, message, path, severity=severity, statements=statements)


def _severity(statement: Statement, absence: Absence) -> Severity | None:
    name, form = spelled(statement.reference), statement.reference.form
    if paths.escapes(absence.path) or (name.startswith("/") and not absence.anchored):
        return None
    if form == "include" or (form == "link" and (paths.extension(name) or "/" in name)):
        return "warning"
    is_excused = not statement.tags.isdisjoint((*_EXCUSING_TAGS, "condition"))
    if statement.opens_entry:
        if is_excused or not statement.label_tags.isdisjoint((*_EXCUSING_TAGS, "not-files")):
            return None
        is_path = name.endswith("/") or bool(paths.extension(name))
        if (statement.is_in_inventory and is_path) or (absence.anchored and (is_path or absence.folder_exists)):
            return "warning"
    # A ban on a path that is gone guards nothing.
    is_banned = statement.is_ruled_out and "depending" in statement.tags
    if absence.anchored and (absence.respelled or is_banned):
        return "info"
    return "info" if absence.folder_exists and not is_excused else None


def _in_config(bans: Iterable[Ban]) -> Iterable[Finding]:
    findings: dict[tuple[str, str], Finding] = {}
    for ban in bans:
        for end, matches in ((ban.source, ban.sources), (ban.target, ban.targets)):
            if matches == frozenset():
                message = f"`forbidden_deps` names {end}, which matches nothing. Correct the path, or remove the rule."
                findings.setdefault((ban.provenance.source, end), CHECK.finding(ban.provenance, message, end))
    return findings.values()


def _fix(facts: Facts, findings: Sequence[Finding]) -> Iterator[Suggestion]:
    for finding in findings:
        if not finding.statements:
            continue
        if successor := find_successor(facts, finding):
            yield suggest_successor(facts, finding, successor)
        elif finding.severity != "info":
            yield suggest_deletion(finding, "stale-path")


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
