"""Checking what a contract means after an edit against what it meant before. No statement that holds may be lost."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from operator import attrgetter

from ...declared.contracts.contract import Contract
from ...declared.contracts.named_paths import names_another_path
from ...graph.graph import Graph
from ...repository import paths
from ...rules.rule import Reading, bans_of
from ...statements.edit_values import DeleteEntries, DeleteTreeLines, Edit, Meaning, ReplaceSpans, ReplaceText
from ...statements.statement import Statement
from .draft import Draft, EditResult, PasteOnly
from .rewording import replaced_statements


def first_that_reads_back(draft: Draft, attempts: Iterable[EditResult], gained: Iterable[Meaning]) -> EditResult:
    """Return the first attempt that means what the draft did, and `gained` besides."""
    wanted = draft.meanings.union(gained)
    for attempt in attempts:
        if attempt.draft.meanings == wanted:
            return attempt
    raise PasteOnly("the new line would not read back as meant")


def refuse_new_errors(before: Draft, after: Draft) -> None:
    """Refuse an edit that would raise a new error.

    An edit that reads back well can still set the contract against the code or another contract.
    """
    graph, contract = after.snapshot.graph, after.contract
    gained = after.meanings - before.meanings
    for meaning in sorted(gained):
        kind, target = meaning.kind, meaning.target
        if kind == "dependency" and graph.rules.is_banned(contract.directory, target):
            raise PasteOnly(f"a ban forbids {target}")
        if kind == "dependency" and _is_reversed(graph, contract.directory, target):
            raise PasteOnly(f"the imports run from {target}, not to it")
        if kind == "claim" and _is_claimed(graph, target, contract):
            raise PasteOnly(f"another contract claims {target}")


def refuse_new_broken_bans(before: Draft, after: Draft) -> None:
    gained = after.meanings - before.meanings
    for ban in bans_of(after.rules):
        is_new = Meaning("ban", ban.target, ban.source) in gained
        if is_new and after.snapshot.rules.breaches_of(Reading("ban", (ban.sources,), (ban.targets,))):
            raise PasteOnly("the code breaks this ban, so writing it would make `check` fail")


def _is_reversed(graph: Graph, directory: str, target: str) -> bool:
    return bool(graph.reverse_imports(directory, target)) and not any(
        paths.holds(directory, found.source) for found in graph.code.imports_into(target)
    )


def _is_claimed(graph: Graph, path: str, claimant: Contract) -> bool:
    others = (contract for contract in graph.declared.contracts.values() if contract.path != claimant.path)
    return any(
        (other.directory == path and other.owners) or any(claim.target == path for claim in other.owns)
        for other in others
    )


def refuse_losses(before: Draft, after: Draft, edits: Sequence[Edit]) -> None:
    """Refuse edits that lose a true statement.

    Every statement that held must still be made, but for those that the edits were given.
    """
    if before.saved is None:
        return
    replaced = before.find(
        one.statement for edit in edits if isinstance(edit, ReplaceSpans) for one in edit.replacements
    )
    deleted = before.find(
        one for edit in edits if isinstance(edit, DeleteEntries | DeleteTreeLines) for one in edit.statements
    )
    reworded = (one for edit in edits if isinstance(edit, ReplaceText) for one in replaced_statements(edit, before))
    given = {*replaced, *deleted, *reworded}
    others = [statement for statement in before.statements if statement not in given]
    counts = Counter(key for statement in others for key in _keys(statement))
    lost = counts - Counter(key for statement in after.statements for key in _keys(statement))
    missing = (statement for statement in others if any(key in lost for key in _keys(statement)))
    refuse_taking(before, missing, {statement.path for statement in deleted})


def refuse_taking(draft: Draft, statements: Iterable[Statement], removed: Collection[str | None]) -> None:
    """Refuse to lose a statement that holds, unless it is about what lies in a path whose entry is `removed`."""
    for statement in statements:
        place = _borne_out_at(draft, statement)
        if place and not any(above in removed for above in paths.lineage(place)):
            raise PasteOnly(f"what the file says of {statement.reference.written} is true, and would be lost")


def _keys(statement: Statement) -> Iterator[Hashable]:
    """Yield what a statement is known by before and after an edit.

    An inventory only repeats its entries. An entry that became part of a sentence would no longer be checked.
    """
    if not statement.is_summary:
        yield statement.target if statement.target and not statement.detail else statement.reference.written
        if statement.target and statement.opens_entry:
            yield statement.target, "entry"


def _borne_out_at(draft: Draft, statement: Statement) -> str | None:
    """Return the path that shows a statement to hold. A word such as `test` may match a directory by chance."""
    if statement.is_summary:
        return None
    if statement.target and not statement.detail:
        names, own = draft.snapshot.declared.names, (draft.directory, draft.path)
        is_meant = statement.kind == "dependency" or statement.reference.form in ("tree", "argument")
        return (
            statement.target
            if is_meant or names_another_path(names, statement.reference, statement.target, own)
            else None
        )
    return draft.derived(_holding).get(statement)


def _holding(draft: Draft) -> dict[Statement, str]:
    judgements, path = draft.snapshot.verdicts.settle(), attrgetter("contract.path")
    own = judgements[bisect_left(judgements, draft.path, key=path) : bisect_right(judgements, draft.path, key=path)]
    return {
        statement: judgement.evidence[0].source if judgement.evidence else draft.path
        for judgement in own
        if judgement.verdict == "holds"
        and not judgement.statement.is_summary
        and (statement := draft.locate(judgement.statement))
    }
