"""What a contract means, in terms that can be compared before and after an edit."""

from collections.abc import Iterable

from ..checks.fixes import Meaning
from ..declared.contracts.contract import Contract
from ..graph.graph import Graph
from ..repository import paths
from .draft import Draft, EditResult, PasteOnly


def meanings(draft: Draft) -> set[Meaning]:
    if draft.saved is None:
        return set()
    contract = draft.contract
    return {
        *(Meaning("dependency", dependency.target) for dependency in contract.dependencies),
        *(Meaning("ban", ban.target, ban.source) for ban in contract.bans),
        *(Meaning("owner", owner.name) for owner in contract.owners),
        *(Meaning("claim", claim.target) for claim in contract.owns),
        *(
            Meaning("missing dependency" if statement.kind == "dependency" else "missing path", statement.absence.path)
            for statement in contract.statements
            if statement.absence
        ),
    }


def first_that_reads_back(draft: Draft, attempts: Iterable[EditResult], gained: Iterable[Meaning]) -> EditResult:
    """Return the first attempt that means what the draft did, and `gained` besides."""
    wanted = meanings(draft).union(gained)
    for attempt in attempts:
        if meanings(attempt.draft) == wanted:
            return attempt
    raise PasteOnly("the new line would not read back as meant")


def refuse_new_errors(before: Draft, after: Draft) -> None:
    """An edit that reads back well can still set the contract against the code or another contract."""
    graph, contract = after.snapshot.graph, after.contract
    gained = meanings(after) - meanings(before)
    for ban in contract.bans:
        if Meaning("ban", ban.target, ban.source) in gained and graph.breaking_imports(ban):
            raise PasteOnly("the code breaks this ban, so writing it would make `check` fail")
    for meaning in sorted(gained):
        kind, target = meaning.kind, meaning.target
        if kind == "dependency" and graph.is_banned(contract.directory, target):
            raise PasteOnly(f"a ban forbids {target}")
        if kind == "dependency" and _is_reversed(graph, contract.directory, target):
            raise PasteOnly(f"the imports run from {target}, not to it")
        if kind == "claim" and _is_claimed(graph, target, contract):
            raise PasteOnly(f"another contract claims {target}")


def _is_reversed(graph: Graph, directory: str, target: str) -> bool:
    is_imported = any(paths.holds(directory, found.source) for found in graph.code.imports_into(target))
    return not is_imported and bool(graph.reverse_imports(directory, target))


def _is_claimed(graph: Graph, path: str, claimant: Contract) -> bool:
    others = (contract for contract in graph.declared.contracts.values() if contract.path != claimant.path)
    return any(
        (other.directory == path and other.owners) or any(claim.target == path for claim in other.owns)
        for other in others
    )
