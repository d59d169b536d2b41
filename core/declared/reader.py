"""What the repository says about itself: the declared half of a snapshot."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from ..checks.check import Finding
from ..code.model import Code
from ..provenance import Provenance
from ..repository import paths
from ..repository.samples import is_sample
from ..repository.source import Source
from ..repository.tree import Tree
from .codeowners import CodeOwners
from .config import Config, misnamed_configs
from .config_bans import expand_bans
from .contracts.files import ContractFile, find_contracts
from .contracts.guidance import Guide, find_guides
from .contracts.reader import read_contract
from .deliverables.deliverable import Deliverable
from .deliverables.reader import Deliverables
from .model import Ban, Contract, Dependency, Owner
from .names.links import Names
from .names.resolver import NameResolver
from .notes.note import Note
from .notes.reader import read_notes


@dataclass(frozen=True)
class Declared:
    contracts: Mapping[str, Contract]
    """By directory."""
    texts: Mapping[str, str]
    """What each contract held when it was read, by path; empty if it could not be."""
    guides: Mapping[str, Guide]
    """The skills and standards, by path."""
    codeowners: CodeOwners
    targets: NameResolver
    notes: Mapping[str, Note]
    """By path."""
    deliverables: Mapping[str, Deliverable]
    """By directory."""
    names: Names
    """What a note's links and a deliverable's id stand for."""
    declarations: tuple[Dependency, ...] = ()
    """Of contracts, notes and deliverables. A supplier outside the repository is a target that is not in the tree."""
    bans: tuple[Ban, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def boundary_files(self) -> list[str]:
        return [each.path for each in (*self.deliverables.values(), *self.contracts.values())]

    def governing(self, path: str) -> list[Contract]:
        """Nearest first."""
        return [self.contracts[above] for above in paths.lineage(path) if above in self.contracts]

    def owners(self, path: str) -> tuple[Owner, ...]:
        """Those of the nearest contract that names any or claims the path, then those of CODEOWNERS."""
        named = next((self._owned[above] for above in paths.lineage(path) if above in self._owned), ())
        found: dict[str, Owner] = {}
        for owner in (*named, *self.codeowners.of(path)):
            found.setdefault(owner.name, owner)
        return tuple(found.values())

    def read(self, path: str, text: str) -> Contract:
        """What the contract at `path` would declare if it held `text`."""
        return read_contract(path, text, self.targets, self.guides)

    @cached_property
    def _owned(self) -> dict[str, tuple[Owner, ...]]:
        owning = [contract for contract in self.contracts.values() if contract.owners]
        claimed = {claim.target: contract.owners for contract in reversed(owning) for claim in contract.owns}
        return claimed | {contract.directory: contract.owners for contract in owning}


def read_declared(source: Source, tree: Tree, code: Code, config: Config) -> Declared:
    files = find_contracts(source, tree)
    targets, guides, codeowners = NameResolver(source, tree, code), find_guides(tree), CodeOwners(source, tree)
    contracts = {
        directory: _unread(file) if file.problem else read_contract(file.path, file.text, targets, guides)
        for directory, file in files.items()
    }
    bans, idle_rules = expand_bans(tree, config.forbidden)
    deliverables = Deliverables(targets)
    names = Names(targets, deliverables.holders)
    notes, note_findings = read_notes(source, tree, names, contracts)
    declaring = (*contracts.values(), *notes.values(), *deliverables.by_directory.values())
    findings = [finding for contract in contracts.values() for finding in contract.findings]
    return Declared(
        contracts,
        {file.path: file.text for file in files.values()},
        guides,
        codeowners,
        targets,
        notes,
        deliverables.by_directory,
        names,
        tuple(declaration for each in declaring for declaration in each.declarations),
        (*(ban for contract in contracts.values() for ban in contract.bans), *bans),
        (*findings, *idle_rules, *misnamed_configs(tree), *codeowners.findings, *note_findings, *deliverables.findings),
    )


def _unread(file: ContractFile) -> Contract:
    said = f"This contract was not read: {file.problem}."
    provenance = Provenance("declared", file.path, None, "contract")
    if "UTF-8" in said:
        finding = Finding("ACC001", "error", file.path, None, None, f"{said} Save it as UTF-8.", provenance)
    else:
        finding = Finding("ACC041", "warning", file.path, None, None, f"{said} Mend it, or `ignore` it.", provenance)
    return Contract(file.path, findings=() if is_sample(file.path) else (finding,))
