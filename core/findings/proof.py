"""Every statement and rule of a snapshot, with its verdict, the finding that it raised, and whether that is waived."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace

from ..provenance import Provenance
from ..repository import paths
from ..repository.history import Reach
from ..repository.private import WITHHELD, place_only
from ..rules.rule import Rule
from ..statements.judgement import Judgement, Waiver
from ..statements.rules.status import CheckedRule, check_rules
from ..statements.statement import Statement
from ..statements.tally import Tally, limited_reach, tally
from .acceptance import is_accepted
from .check import Facts, Finding
from .registry import run_checks_that_are_off


class Proof:
    """The checked statements of a snapshot. Making one may read git, and later only `with_best_evidence` reads."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._findings: dict[str | None, Finding] = {}
        findings = _with_those_switched_off(facts)
        raised = {_key(judgement): finding for finding in findings for judgement in finding.judgements}
        blaming = _RuleFindings(facts, findings)
        self.rules = blaming.checked_rules()
        statements: list[Judgement] = []
        for judgement in facts.verdicts.all:
            if isinstance(rule := judgement.statement.detail, Rule):
                statements.append(self._linked(judgement, blaming.find(rule, judgement.evidence)))
            else:
                statements.append(_redacted(facts, self._linked(judgement, raised.get(_key(judgement)))))
        supplements = facts.declared.supplement_files
        self.statements = sorted(
            statements, key=lambda statement: (statement.path in supplements, _reading_order(statement))
        )
        """In the order in which they are written, the contracts' before the supplements'."""
        self._by_file: dict[str, list[Judgement]] = defaultdict(list)
        for statement in self.statements:
            self._by_file[statement.path].append(statement)
        self._reach: Reach | None = limited_reach(self.statements, facts.history)
        self.summary = self.tally(self.statements)

    def finding_of(self, statement: Judgement) -> Finding | None:
        return self._findings.get(statement.finding_id)

    def tally(self, statements: Sequence[Judgement]) -> Tally:
        return tally(statements, self._reach)

    def in_file(self, path: str) -> Sequence[Judgement]:
        return self._by_file.get(path, ())

    def under(self, path: str) -> list[Judgement]:
        """Return what the contracts at or under a path state or, if there are none, the nearest one above it."""
        declared = self._facts.declared
        files = {file for file in self._by_file if paths.holds(path, file)}
        files.update(contract.path for name, contract in declared.by_any_name.items() if paths.holds(path, name))
        files = files or {contract.path for contract in declared.governing(path)[:1]}
        return [statement for statement in self.statements if statement.path in files]

    def with_best_evidence(self, statements: Sequence[Judgement]) -> list[Judgement]:
        """Give each its best evidence, such as the line that defines a name. This is one pass over the files."""
        best = self._facts.verdicts.evidence_for(statements)
        return [replace(statement, evidence=best[statement]) for statement in statements]

    def _linked(self, judgement: Judgement, finding: Finding | None) -> Judgement:
        if finding is None:
            return judgement
        self._findings[finding.id] = finding
        return replace(judgement, finding_id=finding.id, waiver=_waiver(self._facts, finding))


def checked_rules(facts: Facts) -> list[CheckedRule]:
    """Return the rules with their statuses and waivers, the most pressing first. This is quicker than a `Proof`."""
    return _RuleFindings(facts, _with_those_switched_off(facts)).checked_rules()


class _RuleFindings:
    """The findings that blame imports. An import that breaks several rules is reported only once."""

    def __init__(self, facts: Facts, findings: Iterable[Finding]) -> None:
        self._facts = facts
        self._by_import: dict[Provenance, list[Finding]] = defaultdict(list)
        for finding in findings:
            for imported in finding.imports:
                self._by_import[imported.provenance].append(finding)

    def find(self, rule: Rule, imports: Iterable[Provenance]) -> Finding | None:
        """Return a finding that blames one of the imports that break a rule, and if possible one that is still open."""
        blaming = {finding.id: finding for imported in imports for finding in self._by_import.get(imported, ())}
        own = (
            finding
            for finding in blaming.values()
            if finding.rule and (finding.rule.id == rule.id or (rule.is_enforced and finding.rule.is_enforced))
        )
        return min(own, key=lambda finding: _waiver(self._facts, finding) is not None, default=None)

    def checked_rules(self) -> list[CheckedRule]:
        rules: list[CheckedRule] = []
        for checked in self._facts.verdicts.grounds.derived(check_rules):
            finding = self.find(checked.rule, (breach.imported.provenance for breach in checked.breaches))
            rules.append(checked._replace(waiver=_waiver(self._facts, finding)) if finding else checked)
        return rules


def _with_those_switched_off(facts: Facts) -> list[Finding]:
    return [*facts.all_findings, *run_checks_that_are_off(facts)]


def _waiver(facts: Facts, finding: Finding) -> Waiver | None:
    if facts.config.level_of(finding.code) == "off":
        return "switched off"
    return "dismissed" if is_accepted(facts, finding) else None


def _key(judgement: Judgement) -> Hashable:
    """Return what a quick judge's verdict has in common with the full judge's on the same statement."""
    return judgement.provenance, judgement.span, judgement.kind, judgement.subject


def _redacted(facts: Facts, judgement: Judgement) -> Judgement:
    """Leave a private file's statement its place and its verdict."""
    if not (reason := facts.privacy.reason(judgement.path)):
        return judgement
    said = judgement.statement
    reference = said.reference._replace(written=WITHHELD)
    return Judgement(
        judgement.contract,
        Statement(
            said.kind, reference, said.span, place_only(said.provenance), is_summary=said.is_summary, label=said.label
        ),
        judgement.verdict,
        f"Its file is not quoted, as {reason}",
        finding_id=judgement.finding_id,
        waiver=judgement.waiver,
    )


def _reading_order(statement: Judgement) -> tuple[str, int, bool, int]:
    """Give a sort key by place. Within a line, what the whole line states comes last."""
    span = statement.statement.span
    return statement.path, span.line, statement.span is None, span.column
