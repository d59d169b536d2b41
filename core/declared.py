"""What the repository says about itself: the declared half of a snapshot."""

from collections.abc import Mapping
from dataclasses import dataclass

from . import paths
from .code import Code
from .config import Config
from .model import Ban, Contract, Declaration, Finding, Owner
from .source import Source
from .tree import Tree


@dataclass(frozen=True)
class Declared:
    contracts: Mapping[str, Contract]
    """By directory."""
    declarations: tuple[Declaration, ...] = ()
    bans: tuple[Ban, ...] = ()
    findings: tuple[Finding, ...] = ()

    @property
    def boundary_files(self) -> list[str]:
        return [contract.path for contract in self.contracts.values()]

    def governing(self, path: str) -> list[Contract]:
        """Nearest first."""
        return [self.contracts[above] for above in paths.lineage(path) if above in self.contracts]

    def owners(self, path: str) -> tuple[Owner, ...]:
        return next((contract.owners for contract in self.governing(path) if contract.owners), ())


def read_declared(source: Source, tree: Tree, code: Code, config: Config) -> Declared:
    return Declared({paths.parent(path): Contract(path) for path in tree.named("AGENTS.md")})
