"""How a person's decisions bear on findings, and the decisions that a person can make."""

from collections.abc import Collection

from ..code.model import Import
from ..graph.edges import describe_imports
from ..repository import paths
from ..rules.rule import PROPOSED_RULE, RULE, Reading, Rule
from ..rules.tables import table_of
from ..statements.suggestion import Suggestion
from .check import Facts, Finding
from .decisions import Decision
from .fingerprints import fingerprint, likeness, sampled_lines
from .known_imports import as_known, by_file, further_imports


def acceptance(facts: Facts, finding: Finding, reason: str = "") -> Decision:
    files = dict(sorted(by_file(finding.imports).items()))
    return Decision(
        finding.id,
        "accepted",
        finding.code,
        finding.path,
        finding.target,
        reason.strip(),
        files=tuple(files),
        imports={file: tuple(sorted(as_known(found, {}) for found in imports)) for file, imports in files.items()},
        fingerprints={file: fingerprint(facts.source, file) for file in files},
    )


def rejection(suggestion: Suggestion, reason: str = "") -> Decision:
    return Decision(suggestion.id, "rejected", suggestion.kind, suggestion.path, suggestion.target, reason.strip())


def confirmation(rule: Rule, reading: Reading, reason: str = "") -> Decision:
    """Store a reading of a rule's sentence, which is then enforced."""
    kind, table = PROPOSED_RULE if rule.is_proposed else RULE, table_of(reading)
    return Decision(
        rule.id, "confirmed", kind, rule.provenance.source, None, reason.strip(), sentence=rule.text, rule=table
    )


def rule_rejection(rule: Rule, reason: str = "") -> Decision:
    return Decision(rule.id, "rejected", RULE, rule.provenance.source, None, reason.strip(), sentence=rule.text)


def is_accepted(facts: Facts, finding: Finding) -> bool:
    return open_part(facts, finding) is None


def open_part(facts: Facts, finding: Finding) -> Finding | None:
    """Return a finding pointed at the imports that it was not accepted for, or None if all of it is accepted."""
    decision = facts.decisions.by_id.get(finding.id)
    if decision is None or decision.decision != "accepted":
        return finding
    further = _unaccepted(facts, finding, decision)
    if not further:
        return None
    if len(further) == len(finding.imports):
        return finding
    remark = f" It was accepted without {describe_imports(further)}."
    return finding.narrowed_to([imported.provenance for imported in further], remark)


def _unaccepted(facts: Facts, finding: Finding, decision: Decision) -> list[Import]:
    files, accepted = by_file(finding.imports), set(decision.files)
    old_names = _old_names(facts, files.keys() - accepted, decision)
    further: list[Import] = []
    for file, imports in files.items():
        if file not in decision.whole_files:
            further += further_imports(imports, decision.imports.get(old_names.get(file, file), ()), facts.tree)
    return further


def _old_names(facts: Facts, files: Collection[str], decision: Decision) -> dict[str, str]:
    """Pair files with the accepted ones that are gone, if they share half of their lines or have the same name."""
    gone = {old: sampled_lines(stored) for old, stored in decision.fingerprints.items() if old not in facts.tree}
    pairs: list[tuple[float, bool, str, str]] = []
    for file in files if gone else ():
        sample = sampled_lines(fingerprint(facts.source, file))
        for old, old_sample in gone.items():
            share, is_namesake = likeness(sample, old_sample), paths.name(file) == paths.name(old)
            if share >= 0.5 or is_namesake:
                pairs.append((-share, not is_namesake, file, old))
    old_names: dict[str, str] = {}
    for _, _, file, old in sorted(pairs):
        if file not in old_names and old in gone:
            old_names[file] = old
            del gone[old]
    return old_names
