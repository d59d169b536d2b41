"""Gathering all that the repository says about itself, which is the declared half of a snapshot."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from ..code.model import Code
from ..errors import NotCheckedOut
from ..repository import paths
from ..repository.samples import is_sample
from ..repository.source import Source
from ..repository.tree import Tree
from .codeowners import CodeOwners
from .config import Config, misnamed_configs
from .config_bans import expand_bans
from .contracts.contract import Contract, Scope
from .contracts.files import ContractFile, find_contracts
from .contracts.guidance import Guide, find_guides
from .contracts.reader import read_contract
from .deliverables.deliverable import Deliverable
from .deliverables.reader import Deliverables
from .model import Ban, Dependency, Owner, Relation
from .names.links import LinkResolver
from .names.resolver import NameResolver
from .notes.note import Note
from .notes.reader import read_notes
from .problems import MissingTarget, Mistake, UnreadNote


@dataclass(frozen=True)
class Declared:
    contracts: Mapping[str, Contract]
    """The contracts by path. Within one directory, the contract that agents read first comes first."""
    guides: Mapping[str, Guide]
    """The skills and standards, by path."""
    notes: Mapping[str, Note]
    """The notes by path."""
    deliverables: Mapping[str, Deliverable]
    """The deliverables by directory."""
    codeowners: CodeOwners
    names: NameResolver
    links: LinkResolver
    rejected_ids: Container[str]
    dependencies: tuple[Dependency, ...]
    relations: tuple[Relation, ...]
    config_bans: tuple[Ban, ...]
    mistakes: tuple[Mistake, ...]
    unread_notes: tuple[UnreadNote, ...]
    missing_targets: tuple[MissingTarget, ...]

    @cached_property
    def bans(self) -> tuple[Ban, ...]:
        return (*(ban for contract in self.contracts.values() for ban in contract.bans), *self.config_bans)

    @cached_property
    def own_contracts(self) -> list[Contract]:
        """The contracts that are checked. One among test data or templates is not the repository's own."""
        on_disk = (contract for contract in self.contracts.values() if not isinstance(contract.problem, NotCheckedOut))
        return [contract for contract in on_disk if not is_sample(contract.path)]

    @property
    def boundary_files(self) -> dict[str, str]:
        """For each directory that is declared to be a boundary, the file that makes it one."""
        contracts = (contract for contract in reversed(list(self.contracts.values())) if not contract.scope.globs)
        return {file.directory: file.path for file in (*self.deliverables.values(), *contracts)}

    def contracts_in(self, directory: str) -> Sequence[Contract]:
        """Return the contracts whose scope starts at a directory. They all apply."""
        return self._by_directory.get(directory, ())

    def governing(self, path: str) -> list[Contract]:
        """Return the contracts whose scope covers a path, nearest first."""
        above = (contract for directory in paths.lineage(path) for contract in self.contracts_in(directory))
        return [contract for contract in above if contract.scope.covers(path)]

    def owners(self, path: str) -> tuple[Owner, ...]:
        """Return the owners of the nearest contracts that name any or claim the path, then those of CODEOWNERS."""
        named = next((self._owned[above] for above in paths.lineage(path) if above in self._owned), ())
        by_name: dict[str, Owner] = {}
        for owner in (*named, *self.codeowners.of(path)):
            by_name.setdefault(owner.name, owner)
        return tuple(by_name.values())

    def read(self, path: str, text: str) -> Contract:
        """Return what the contract at `path` would declare if it held `text`. The file need not exist."""
        scope = self.contracts[path].scope if path in self.contracts else Scope(paths.parent(path))
        return read_contract(ContractFile(path, scope, text), self.names, self.guides, self.rejected_ids)

    @cached_property
    def _by_directory(self) -> Mapping[str, Sequence[Contract]]:
        by_directory: dict[str, list[Contract]] = {}
        for contract in self.contracts.values():
            by_directory.setdefault(contract.directory, []).append(contract)
        return by_directory

    @cached_property
    def _owned(self) -> dict[str, tuple[Owner, ...]]:
        owning = [contract for contract in self.contracts.values() if contract.owners]
        claimed = {claim.target: contract.owners for contract in reversed(owning) for claim in contract.owns}
        governed: dict[str, tuple[Owner, ...]] = {}
        for contract in owning:
            for path in contract.scope.roots:
                governed[path] = (*governed.get(path, ()), *contract.owners)
        return claimed | governed


def read_declared(source: Source, tree: Tree, code: Code, config: Config, rejected_ids: Container[str]) -> Declared:
    names, guides, codeowners = NameResolver(source, tree, code), find_guides(tree), CodeOwners(source, tree)
    contracts = {file.path: read_contract(file, names, guides, rejected_ids) for file in find_contracts(source, tree)}
    deliverables, links = Deliverables(names), LinkResolver(names)
    notes = read_notes(source, tree, links, contracts)
    return Declared(
        contracts=contracts,
        guides=guides,
        notes=notes.by_path,
        deliverables=deliverables.by_directory,
        codeowners=codeowners,
        names=names,
        links=links,
        rejected_ids=rejected_ids,
        dependencies=tuple(dependency for contract in contracts.values() for dependency in contract.dependencies),
        relations=(
            *(relation for note in notes.by_path.values() for relation in note.graph_relations),
            *(relation for deliverable in deliverables.by_directory.values() for relation in deliverable.relations),
        ),
        config_bans=tuple(expand_bans(tree, config.forbidden)),
        mistakes=(*config.mistakes, *misnamed_configs(tree), *codeowners.mistakes, *deliverables.mistakes),
        unread_notes=tuple(notes.unread),
        missing_targets=(*notes.missing_targets, *deliverables.missing_targets),
    )
