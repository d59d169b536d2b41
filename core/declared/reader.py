"""Gathering all that the repository says about itself, which is the declared half of a snapshot."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from ..code.model import Code
from ..errors import NotCheckedOut
from ..repository import paths
from ..repository.file_memo import FileMemo
from ..repository.private import Privacy
from ..repository.source import Source
from ..repository.tree import Tree
from .agents.instructions import Instructions
from .codeowners import CodeOwners
from .config import Config, misnamed_configs
from .contracts.contract import Contract, read_contract, read_supplement
from .contracts.files import ContractFile, find_contracts
from .contracts.guidance import Guide, find_guides
from .contracts.placement import Placement, Scope
from .contracts.supplements import find_supplements
from .deliverables.deliverable import Deliverable
from .deliverables.reader import Deliverables
from .model import Dependency, Owner, Relation
from .names.links import LinkResolver
from .names.resolver import NameResolver
from .notes.note import Note
from .notes.reader import read_notes
from .origins import Origins
from .problems import MissingTarget, Mistake, UnreadNote
from .redaction import redact_contract, redact_deliverable, redact_note

_Declaring = TypeVar("_Declaring", Contract, Note, Deliverable)


@dataclass(frozen=True)
class Declared:
    contracts: Mapping[str, Contract]
    """The contracts by their real paths. Within one directory, the main contract comes first."""
    instructions: Instructions
    guides: Mapping[str, Guide]
    """The skills and standards, by path."""
    notes: Mapping[str, Note]
    """The notes by path."""
    deliverables: Mapping[str, Deliverable]
    """The deliverables by directory."""
    codeowners: CodeOwners
    privacy: Privacy
    names: NameResolver
    links: LinkResolver
    dependencies: tuple[Dependency, ...]
    relations: tuple[Relation, ...]
    mistakes: tuple[Mistake, ...]
    unread_notes: tuple[UnreadNote, ...]
    missing_targets: tuple[MissingTarget, ...]

    @property
    def origins(self) -> Origins:
        return self.names.origins

    @cached_property
    def main_contracts(self) -> list[Contract]:
        """The first contract of each directory that has one for all of it."""
        firsts = (next(iter(self.contracts_in(directory)), None) for directory in self._by_directory)
        return list({contract.path: contract for contract in firsts if contract}.values())

    @cached_property
    def by_any_name(self) -> dict[str, Contract]:
        """The contracts by their real paths, and by those of their copies and of the links to either."""
        named = {
            path: contract
            for contract in self.contracts.values()
            for path in (contract.path, *contract.placement.copies)
        }
        links = (
            *self.names.tree.links,
            *(scope.name for contract in self.contracts.values() for scope in contract.placement.scopes),
        )
        reals = (
            (link, self.instructions.document(link).path if link in self.names.tree.files else link) for link in links
        )
        return named | {link: named[real] for link, real in reals if real in named}

    @cached_property
    def own_contracts(self) -> list[Contract]:
        """The contracts that are checked: those that are ours, and are on the disk."""
        on_disk = (contract for contract in self.contracts.values() if not isinstance(contract.problem, NotCheckedOut))
        return [contract for contract in on_disk if self.origins.is_ours(contract.path)]

    @cached_property
    def supplement_files(self) -> dict[str, ContractFile]:
        """The files besides contracts that an agent is sent to, such as skills, if they are ours."""
        files: dict[str, ContractFile] = {}
        for placement in find_supplements(self.instructions, self.guides, self.own_contracts):
            path = placement.path
            if path in self.names.tree and path not in self.by_any_name and self.origins.is_ours(path):
                document = self.instructions.document(path)
                if not document.problem:
                    files[path] = ContractFile(placement, document.text)
        return files

    @cached_property
    def supplements(self) -> dict[str, Contract]:
        return {path: read_supplement(file, self.names) for path, file in self.supplement_files.items()}

    @property
    def boundary_files(self) -> dict[str, str]:
        """For each directory that is declared to be a boundary, the file that makes it one."""
        governed = {at: contracts[0].path for at in self._by_directory if (contracts := self.contracts_in(at))}
        return {deliverable.directory: deliverable.path for deliverable in self.deliverables.values()} | governed

    def instructing(self, path: str) -> Contract | None:
        """Return the contract or the supplement that a path is, under any of its names."""
        return self.by_any_name.get(path) or (self.supplements[path] if path in self.supplement_files else None)

    def contracts_in(self, directory: str) -> Sequence[Contract]:
        """Return the contracts that govern the whole of a directory and start there. They all apply."""
        return [contract for scope, contract in self._by_directory.get(directory, ()) if not scope.globs]

    def governing(self, path: str) -> list[Contract]:
        """Return the contracts whose scope covers a path, nearest first."""
        return list({contract.path: contract for _, contract in self.scopes_over(path)}.values())

    def scopes_over(self, path: str) -> Iterator[tuple[Scope, Contract]]:
        """Yield each scope that covers a path, with its contract, nearest first."""
        above = (pair for directory in paths.lineage(path) for pair in self._by_directory.get(directory, ()))
        return ((scope, contract) for scope, contract in above if scope.covers(path))

    def covering_whole(self, path: str) -> Sequence[Contract]:
        """Return the contracts that start at this very directory, or whose globs match this very path."""
        return self._by_root.get(path, ())

    def concerning(self, path: str) -> list[Contract]:
        """Return the contracts that govern a path, and then those whose globs match only some files under it."""
        partly = (
            contract
            for contract in self.contracts.values()
            if any(scope.overlaps(path) for scope in contract.placement.scopes)
        )
        return list({contract.path: contract for contract in (*self.governing(path), *partly)}.values())

    def owners(self, path: str) -> tuple[Owner, ...]:
        """Return the owners of the nearest contracts that name any or claim the path, then those of CODEOWNERS."""
        named = next((self._owned[above] for above in paths.lineage(path) if above in self._owned), ())
        by_name: dict[str, Owner] = {}
        for owner in (*named, *self.codeowners.of(path)):
            by_name.setdefault(owner.name, owner)
        return tuple(by_name.values())

    def read(self, path: str, text: str) -> Contract:
        """Return what the contract at `path` would declare if it held `text`. The file need not exist."""
        known = self.contracts.get(path)
        if not known and (supplement := self.supplement_files.get(path)):
            return read_supplement(supplement._replace(text=text), self.names)
        placement = known.placement if known else Placement(path, Scope(paths.parent(path)))
        return read_contract(ContractFile(placement, text), self.names, self.guides)

    @cached_property
    def _by_directory(self) -> Mapping[str, Sequence[tuple[Scope, Contract]]]:
        by_directory: dict[str, list[tuple[Scope, Contract]]] = {}
        for contract in self.contracts.values():
            for scope in contract.placement.scopes:
                by_directory.setdefault(scope.directory, []).append((scope, contract))
        return by_directory

    @cached_property
    def _by_root(self) -> Mapping[str, Sequence[Contract]]:
        by_root: dict[str, list[Contract]] = {}
        for contract in self.contracts.values():
            for root in {root for scope in contract.placement.scopes for root in scope.roots}:
                by_root.setdefault(root, []).append(contract)
        return by_root

    @cached_property
    def _owned(self) -> dict[str, tuple[Owner, ...]]:
        owning = [contract for contract in self.contracts.values() if contract.owners]
        claimed = {claim.target: contract.owners for contract in reversed(owning) for claim in contract.owns}
        governed: dict[str, tuple[Owner, ...]] = {}
        for contract in owning:
            for path in (root for scope in contract.placement.scopes for root in scope.roots):
                governed[path] = (*governed.get(path, ()), *contract.owners)
        return claimed | governed


def read_declared(source: Source, memo: FileMemo, privacy: Privacy, tree: Tree, code: Code, config: Config) -> Declared:
    names = NameResolver(source, tree, code, config.ignore)
    guides, codeowners = find_guides(tree), CodeOwners(source, privacy, tree)
    instructions = Instructions(source, tree)
    files = find_contracts(instructions)
    contracts = {file.placement.path: read_contract(file, names, guides) for file in files}
    deliverables, links = Deliverables(names), LinkResolver(names)
    notes = read_notes(source, memo, tree, links, contracts, names.origins)
    contracts = _redacted(privacy, contracts, redact_contract)
    notes = notes._replace(by_path=_redacted(privacy, notes.by_path, redact_note))
    by_directory = _redacted(privacy, deliverables.by_directory, redact_deliverable)
    return Declared(
        contracts=contracts,
        instructions=instructions,
        guides=guides,
        notes=notes.by_path,
        deliverables=by_directory,
        codeowners=codeowners,
        privacy=privacy,
        names=names,
        links=links,
        dependencies=tuple(dependency for contract in contracts.values() for dependency in contract.dependencies),
        relations=(
            *(relation for note in notes.by_path.values() for relation in note.graph_relations),
            *(relation for deliverable in by_directory.values() for relation in deliverable.relations),
        ),
        mistakes=(*config.mistakes, *misnamed_configs(tree), *codeowners.mistakes, *deliverables.mistakes),
        unread_notes=tuple(notes.unread),
        missing_targets=(*notes.missing_targets, *deliverables.missing_targets),
    )


def _redacted(
    privacy: Privacy, read: Mapping[str, _Declaring], redact: Callable[[_Declaring], _Declaring]
) -> dict[str, _Declaring]:
    return {key: redact(one) if privacy.reason(one.path) else one for key, one in read.items()}
