"""What a contract means, as facts that can be compared before and after an edit."""

from collections.abc import Iterator
from typing import NamedTuple

from ..code.model import Import
from ..declared.model import Ban, Contract
from ..provenance import Provenance
from ..repository import paths
from ..snapshot import Snapshot
from .draft import Draft, PasteOnly

Fact = tuple[str, str]
"""A statement's sort and name."""


class Statement(NamedTuple):
    sort: str
    """Such as `depends` or `owner`; for something that the contract gets wrong, the finding's code."""
    name: str
    where: Provenance


def statements(contract: Contract) -> Iterator[Statement]:
    yield from (Statement("depends", each.target, each.provenance) for each in contract.declarations)
    yield from (Statement(f"ban on {ban.source}", ban.target, ban.provenance) for ban in contract.bans)
    yield from (Statement("owner", owner.name, owner.provenance) for owner in contract.owners)
    yield from (Statement("owns", claim.target, claim.provenance) for claim in contract.owns)
    yield from (Statement("mentions", each.target, each.provenance) for each in contract.mentions)
    yield from (Statement(each.code, each.target or "", each.provenance) for each in contract.findings)


def facts(draft: Draft) -> set[Fact]:
    return {(each.sort, each.name) for each in statements(draft.contract) if each.sort != "mentions"}


def breaking_imports(snapshot: Snapshot, ban: Ban) -> list[Import]:
    imports = snapshot.code.imports_from(ban.source)
    return [each for each in imports if not each.test and ban.forbids(each.source, each.target)]


def is_banned(snapshot: Snapshot, source: str, target: str) -> bool:
    return any(ban.forbids(source, target) for ban in snapshot.declared.bans)


def refuse_new_errors(before: Draft, after: Draft) -> None:
    """An edit that reads back well can still set the contract against the code or another contract."""
    snapshot, contract = after.snapshot, after.contract
    gained = facts(after) - (set() if before.saved is None else facts(before))
    for ban in contract.bans:
        if (f"ban on {ban.source}", ban.target) in gained and breaking_imports(snapshot, ban):
            raise PasteOnly("the code breaks this ban, so writing it would make `check` fail")
    for sort, name in sorted(gained):
        if sort == "depends" and is_banned(snapshot, contract.directory, name):
            raise PasteOnly(f"a ban forbids {name}")
        if sort == "depends" and _is_reversed(snapshot, contract.directory, name):
            raise PasteOnly(f"the imports run from {name}, not to it")
        if sort == "owns" and _is_claimed(snapshot, name, contract):
            raise PasteOnly(f"another contract claims {name}")


def _is_reversed(snapshot: Snapshot, directory: str, target: str) -> bool:
    imported = any(paths.holds(directory, each.source) for each in snapshot.code.imports_into(target))
    return not imported and bool(snapshot.graph.reverse_imports(directory, target))


def _is_claimed(snapshot: Snapshot, path: str, claimant: Contract) -> bool:
    others = (each for each in snapshot.declared.contracts.values() if each.path != claimant.path)
    return any(
        (each.directory == path and each.owners) or any(claim.target == path for claim in each.owns) for each in others
    )
