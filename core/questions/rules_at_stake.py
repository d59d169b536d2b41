"""Whether a change may have broken an import rule, told from the imports of the changed files alone."""

from collections.abc import Callable, Collection
from enum import IntEnum

from ..declared.names.spelling import spelled
from ..documents.references import find_references
from ..repository.source import read_code_or_nothing
from ..rules.rule import Rule
from ..snapshot import Snapshot


class CodeNeeded(IntEnum):
    """How much of the code must be read, before and after a change, to find the rules that it broke."""

    NONE = 0
    CHANGED_FILES = 1
    ALL = 2


def code_needed(
    snapshot: Snapshot, since: str, changed: Collection[str], is_resolved: Callable[[str], bool]
) -> CodeNeeded:
    """Tell how much code it takes to find the rules that a change broke.

    The snapshot needs the imports of only the `changed` files, and `is_resolved` tells whose are right without the
    others. A rule that is not enforced counts too, since the rest of the code may settle its doubt.
    """
    code = snapshot.code
    sources = [path for path in changed if path in code.files and not code.is_test(path)]
    of_changed = (rule for path in changed for rule in snapshot.rules.of(path))
    written = (*of_changed, *(rule for rule in snapshot.rules.in_config if rule.provenance.source in changed))
    if any(_is_new(snapshot, rule, since) for rule in written):
        return CodeNeeded.ALL
    rules = (rule for rule in snapshot.rules.own if rule.decision != "rejected") if sources else ()
    return max((_needed_for(snapshot, rule, sources, is_resolved) for rule in rules), default=CodeNeeded.NONE)


def _needed_for(
    snapshot: Snapshot, rule: Rule, sources: Collection[str], is_resolved: Callable[[str], bool]
) -> CodeNeeded:
    reading = rule.reading
    if not rule.is_enforced and _names_alias(snapshot, rule):
        return CodeNeeded.ALL
    if reading is None:
        return CodeNeeded.NONE
    bound = filter(reading.binds, sources)
    if reading.is_indirect or any(reading.kind == "acyclic" or not is_resolved(path) for path in bound):
        return CodeNeeded.ALL
    if not snapshot.rules.breaches(rule):
        return CodeNeeded.NONE
    return CodeNeeded.CHANGED_FILES if rule.is_enforced else CodeNeeded.ALL


def _names_alias(snapshot: Snapshot, rule: Rule) -> bool:
    """Tell whether a rule has a name such as `@ui`, which may be explained only by an import in an unread file."""
    contract = snapshot.declared.contracts.get(rule.provenance.source)
    aliases = (one for one in find_references(rule.text, 1, {}) if snapshot.declared.names.may_be_alias(spelled(one)))
    return contract is not None and not all(map(contract.reading.resolve, aliases))


def _is_new(snapshot: Snapshot, rule: Rule, since: str) -> bool:
    """Tell whether the change may have written a rule, which any import may then break."""
    base = snapshot.history.files_at(since)
    before = read_code_or_nothing(base.source, rule.provenance.source) if base else b""
    return rule.text not in " ".join(before.decode(errors="replace").split())
