"""The list of checks. It feeds `check`, the reports, the drift panel, the queue and the table in the manual."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..declared.config import ACC_CONFIG, CONFIG, Config
from ..repository.private import place_only
from ..statements.paths.kind import MISSING_PATH
from ..statements.registry import KINDS
from ..statements.suggestion import Suggestion
from ..statements.sureness import beside_lost, lost_things
from .check import SEVERITIES, Change, Check, Facts, Finding
from .checks import (
    cycle,
    missing_path,
    no_dependency_list,
    unloaded_contract,
    unrecorded_edge,
)
from .checks.instruction_files import LONG_CONTRACTS, UNWORKABLE_FILE
from .checks.mistakes import MALFORMED_FILE, MISSING_RELATION_TARGET
from .checks.owners import CHANGED_OWNER, UNOWNED_DEPENDENCY
from .checks.rules import BROKEN_RULE, UNCONFIRMED_RULE
from .checks.unread import CONTRACT_NOT_TEXT, NO_ANALYZER, UNREAD_FILE
from .decisions import DECISIONS
from .statement_checks import as_check

_OWN_CHECKS = [
    CONTRACT_NOT_TEXT,
    no_dependency_list.CHECK,
    cycle.CHECK,
    BROKEN_RULE,
    UNOWNED_DEPENDENCY,
    CHANGED_OWNER,
    NO_ANALYZER,
    UNREAD_FILE,
    MALFORMED_FILE,
    missing_path.CHECK,
    unrecorded_edge.CHECK,
    LONG_CONTRACTS,
    MISSING_RELATION_TARGET,
    unloaded_contract.CHECK,
    UNWORKABLE_FILE,
    UNCONFIRMED_RULE,
]
# `missing_path` runs the check of paths itself, since it adds the paths of stored rules.
_OF_STATEMENTS = [
    as_check(kind, check) for kind in KINDS.values() for check in kind.checks if check is not MISSING_PATH
]
CHECKS = sorted((*_OWN_CHECKS, *_OF_STATEMENTS), key=lambda check: check.code)
_OWN_FILES = (CONFIG, ACC_CONFIG, DECISIONS)
"""These are written for driftmap to report on, whether or not git ignores them."""


def run_checks(facts: Facts, only: Check | None = None) -> list[Finding]:
    """Return every finding, or those of one check, worst first."""
    checks = (check for check in _switched_on(facts.config) if only is None or check is only)
    found = (finding for check in checks if check.find for finding in check.find(facts))
    rated = _as_configured(facts.config, (*found, *_unknown_codes(facts.config)))
    return worst_first(_redacted(facts, _with_lasting_id(facts, finding)) for finding in rated)


def run_checks_that_are_off(facts: Facts) -> list[Finding]:
    """Return what the checks that the config switches off would have found."""
    off = (check for check in CHECKS if facts.config.level_of(check.code) == "off")
    return [_redacted(facts, finding) for check in off if check.find for finding in check.find(facts)]


def _switched_on(config: Config) -> list[Check]:
    return [check for check in CHECKS if config.level_of(check.code) != "off"]


def _as_configured(config: Config, findings: Iterable[Finding]) -> Iterator[Finding]:
    """Give each finding the severity that the config sets. One that its check is unsure of is never raised."""
    for finding in findings:
        level = config.level_of(finding.code)
        if level is None:
            yield finding
        elif level != "off":
            lower = max(level, finding.severity, key=SEVERITIES.index)
            yield replace(finding, severity=lower if finding.is_unsure else level)


def _unknown_codes(config: Config) -> Iterator[Finding]:
    known = {check.code for check in CHECKS}
    for code, _, place in config.severities:
        if code not in known:
            message = f"`severity` names {code}, which is not the code of any finding. Correct it, or remove the entry."
            yield MALFORMED_FILE.finding(place, message, subject=f"{place.source}:{place.detail}")


def _with_lasting_id(facts: Facts, finding: Finding) -> Finding:
    """Make a finding's id from the name under which agents load its contract, wherever a link keeps the real file."""
    path, colon, rest = (finding.subject or finding.path).partition(":")
    contract = facts.declared.contracts.get(path)
    name = contract.placement.name_at(rest) if contract else path
    return finding if name == path else replace(finding, subject=name + colon + rest)


def _redacted(facts: Facts, finding: Finding) -> Finding:
    """Return a finding as it may be shown. One about what a private file says loses its words.

    One in a source file is about imports, and holds only paths.
    """
    if finding.path in facts.code.files and finding.path not in facts.declared.contracts:
        return finding
    if finding.path in _OWN_FILES or not facts.privacy.has_private_text(finding.path):
        return finding
    reason = facts.privacy.reason(finding.path)
    target = finding.target if finding.target and finding.target in facts.tree else None
    title = f"{finding.check.title}: {target}" if target else finding.check.title
    return replace(
        finding,
        redacted_id=finding.id,
        target=target,
        message=f"{title}. {finding.check.advice}. This file is not quoted, as {reason}.",
        provenance=place_only(finding.provenance),
        context=tuple(map(place_only, finding.context)),
        judgement=None,
    )


def run_change_checks(change: Change) -> list[Finding]:
    """Return the findings that exist only between two revisions."""
    found = (finding for check in CHECKS if check.find_in_change for finding in check.find_in_change(change))
    return [_redacted(change.after, finding) for finding in _as_configured(change.after.config, found)]


def suggest_fixes(facts: Facts, findings: Sequence[Finding], only: Finding | None = None) -> Iterator[Suggestion]:
    """Yield each check's fixes for its own findings, or for one of them, marked with its code."""
    lost = lost_things(judgement for finding in findings for judgement in finding.judgements)
    wanted = [only] if only else findings
    for check in _switched_on(facts.config):
        if check.fix and (only is None or only.check is check):
            own = [finding for finding in wanted if finding.check is check and not finding.redacted_id]
            yield from (replace(beside_lost(one, lost), code=check.code) for one in check.fix(facts, own))


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    def order(finding: Finding) -> tuple[int, str, int, str, str, str]:
        severity = SEVERITIES.index(finding.severity)
        return severity, finding.path, finding.line or 0, finding.code, finding.target or "", finding.message

    return sorted(findings, key=order)
