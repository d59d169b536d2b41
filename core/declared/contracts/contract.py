"""A contract: a file with its scopes, its parsed text, and what that declares."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial

from ...documents.citations import Citation, citations_in
from ...documents.markdown import read_markdown
from ...errors import Unreadable
from ...provenance import Provenance
from ..agents.programs import read_programs
from ..model import Dependency, NamedPath, Owner
from ..names.resolver import NameResolver
from .dependencies import read_dependencies
from .entry_resolver import ListedDependency
from .files import ContractFile
from .guidance import Guide, read_requires
from .named_paths import read_named_paths
from .ownership import read_owners, read_owns
from .placement import Placement, Scope
from .reading import ContractReading

NamedPaths = Callable[[], tuple[NamedPath, ...]]


@dataclass(frozen=True, slots=True)
class Contract:
    placement: Placement
    reading: ContractReading = field(compare=False, repr=False)
    """Its parsed passages, from which rules and statements are read."""
    text: str = field(default="", compare=False, repr=False)
    """What the file held when it was read."""
    problem: Unreadable | None = None
    """Why the file could not be read. Then it declares nothing."""
    dependencies: tuple[Dependency, ...] = ()
    listed: tuple[ListedDependency, ...] = field(default=(), compare=False, repr=False)
    """Every place that states a dependency, with its target or its absence."""
    list_line: int | None = None
    """The line of the heading or label over a complete dependency list, if there is one."""
    owners: tuple[Owner, ...] = ()
    owns: tuple[NamedPath, ...] = ()
    citations: tuple[Citation, ...] = ()
    find_requires: NamedPaths = field(default=tuple, compare=False, repr=False)
    find_named_paths: NamedPaths = field(default=tuple, compare=False, repr=False)
    """These two are half the cost of reading a contract, and few questions ask for them."""

    @property
    def requires(self) -> tuple[NamedPath, ...]:
        """The skills and standards that it names."""
        return self.find_requires()

    @property
    def named_paths(self) -> tuple[NamedPath, ...]:
        """Each existing path that it names, where it first does."""
        return self.find_named_paths()

    @property
    def path(self) -> str:
        return self.placement.path

    @property
    def scope(self) -> Scope:
        return self.placement.scope

    @property
    def directory(self) -> str:
        return self.placement.scope.directory

    @property
    def list_provenance(self) -> Provenance:
        return Provenance("declared", self.path, self.list_line, "dependency list" if self.list_line else "contract")


def read_contract(file: ContractFile, names: NameResolver, guides: Mapping[str, Guide]) -> Contract:
    if file.problem:
        return Contract(file.placement, ContractReading(file.placement, read_markdown(""), names), problem=file.problem)
    reading = _start_reading(file, names)
    listed = read_dependencies(reading)
    return Contract(
        file.placement,
        reading,
        file.text,
        listed=tuple(listed.entries),
        dependencies=listed.dependencies,
        list_line=listed.list_line,
        owners=read_owners(reading),
        owns=read_owns(reading),
        find_requires=cache(partial(read_requires, reading, guides)),
        find_named_paths=cache(partial(read_named_paths, reading, listed.entries)),
        citations=tuple(citations_in(reading.passages)),
    )


def read_supplement(file: ContractFile, names: NameResolver) -> Contract:
    """Parse a skill or another supplement. It has statements, but declares nothing."""
    return Contract(file.placement, _start_reading(file, names), file.text)


def _start_reading(file: ContractFile, names: NameResolver) -> ContractReading:
    placement, text = file.placement, file.text.removeprefix("\ufeff")
    document = read_programs(placement.path, text) if placement.role == "settings" else read_markdown(text)
    return ContractReading(placement, document, names)
