"""Rules that a person asks for, drafted from today's code. The imports that break them today are accepted with them."""

from dataclasses import replace

from ..declared.config import CONFIG
from ..declared.rule_table import RuleTable
from ..errors import DriftmapError
from ..findings.acceptance import acceptance
from ..findings.checks.rules import find_broken_rule
from ..findings.decision_file import rewritten
from ..findings.decisions import DECISIONS
from ..fixes.edits.settings import as_toml
from ..graph.edges import describe_imports
from ..graph.matrix import Matrix, layer_order
from ..repository import paths
from ..repository.globs import Glob
from ..rules.config import read_config_rules
from ..rules.description import describe_reading
from ..rules.rule import Reading
from ..rules.tables import table_of
from ..snapshot import Snapshot
from ..statements.edit_values import AddDecisions, AddRule
from ..statements.suggestion import Point, Suggestion, Urgency, Weight, discovered_at

_REASON = "It was there before the rule"


def draft_ban(snapshot: Snapshot, source: str, target: str) -> list[Suggestion]:
    """Draft the rule that one path may not import another. Raises `DriftmapError` if there is no such ban to make."""
    if source not in snapshot.tree or target not in snapshot.tree or target == paths.ROOT:
        raise DriftmapError("A ban needs two paths of this repository, and its target cannot be the root.")
    if snapshot.rules.is_banned(source, target):
        raise DriftmapError(f"A ban keeps {source} from {target} already.")
    return _draft(snapshot, Reading("ban", (Glob.of(source),), (Glob.of(target),)))


def draft_layers(snapshot: Snapshot, matrix: Matrix) -> list[Suggestion]:
    """Draft the rule that keeps the order of a map. Raises `DriftmapError` if the map has no order."""
    layers = tuple(tuple(map(Glob.of, layer)) for layer in layer_order(matrix))
    if len(layers) < 2:
        raise DriftmapError("Nothing here imports a sibling, so there is no order of layers to keep.")
    return _draft(snapshot, Reading("layers", layers=layers))


def _draft(snapshot: Snapshot, reading: Reading) -> list[Suggestion]:
    """Return the suggestion for the config and, if the code breaks the rule today, one for the decisions."""
    said, table = describe_reading(reading), RuleTable(table_of(reading), CONFIG)
    ids = {rule.id for rule in read_config_rules([table]).rules}
    if any(other.id in ids for other in snapshot.rules.in_config):
        raise DriftmapError("The config has this rule already.")
    made = Suggestion(
        kind="new-rule",
        verb="add a rule",
        path=CONFIG,
        target=None,
        description=f"Add the rule that {said}",
        case_for=(Point("It is drafted from today's imports", discovered_at(paths.ROOT, "imports")),),
        case_against=(),
        weight=Weight(Urgency.INFO),
        settings_edit=AddRule(reading),
        text=as_toml(reading),
        subject=said,
    )
    tables = (*snapshot.config.rule_tables, table)
    ruled = snapshot.altered(config=replace(snapshot.config, rule_tables=tables))
    findings = [finding for finding in find_broken_rule(ruled) if finding.rule and finding.rule.id in ids]
    if not findings:
        return [made]
    decisions = rewritten(b"", [acceptance(ruled, finding, _REASON) for finding in findings])
    imports = [imported for finding in findings for imported in finding.imports]
    exceptions = replace(
        made,
        path=DECISIONS,
        description=f"Accept today's {describe_imports(imports)}",
        case_for=tuple(Point(_REASON, imported.provenance) for imported in imports),
        settings_edit=AddDecisions(decisions, reading),
        text=decisions.decode().rstrip(),
    )
    return [made, exceptions]
