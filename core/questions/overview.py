"""What is known of one path: its boundary, parts, contents, contract, rules and packages."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..declared.contracts.contract import Contract
from ..declared.deliverables.deliverable import Deliverable
from ..declared.model import Owner
from ..documents.writing import plain_words
from ..graph.boundaries import Boundary
from ..graph.main_parts import MainPart, main_parts, purposes_of, telling
from ..provenance import Provenance
from ..repository import paths
from ..rules.description import describe_reading
from ..snapshot import Snapshot

_MOST_PARTS = 25
Counts = Sequence[tuple[str, int]]


@dataclass(frozen=True)
class OverviewRequest:
    path: str


class PartsInLayers(NamedTuple):
    directory: str
    """The one that their names start from."""
    stacks: Sequence[Sequence[MainPart]]
    """The weightiest, in groups that no import joins, each from its top layer down."""
    total: int
    upward: int
    """How many imports run against the layers."""
    purposes: Mapping[str, str]
    """What each is for, in its own words. They are read only for the root's parts."""


@dataclass(frozen=True)
class OverviewAnswer:
    path: str
    is_file: bool
    boundary: Boundary | None
    deliverable: Deliverable | None
    parts: PartsInLayers | None
    """Given for a directory that has several."""
    files: int
    languages: Counts
    """The source files by the title of their language, the most first."""
    not_main: Counts
    """How many of those are tests, generated, and so on."""
    contract: Contract | None
    """The nearest that governs it."""
    owners: Sequence[Owner]
    rules: Sequence[tuple[str, Provenance]]
    """The reading and the place of each enforced rule that binds it."""
    memory: Provenance | None
    packages: Counts
    """The imports of each third-party package, the most first."""
    unknowns: Sequence[Provenance]


def ask_overview(snapshot: Snapshot, request: OverviewRequest) -> OverviewAnswer:
    path, code, declared = request.path, snapshot.code, snapshot.declared
    is_file, under = path in snapshot.tree.files, snapshot.tree.files_under(path)
    source = [code.files[file] for file in under if file in code.files]
    not_main = Counter("test" if file.test else file.origin for file in source if not file.is_main)
    rules = (rule for rule in snapshot.rules.enforced if rule.binds(path))
    return OverviewAnswer(
        path=path,
        is_file=is_file,
        boundary=snapshot.graph.boundaries.get(path),
        deliverable=declared.deliverables.get(path),
        parts=None if is_file else _parts(snapshot, path),
        files=len(under),
        languages=Counter(code.languages[file.language].title for file in source).most_common(),
        not_main=sorted(not_main.items()),
        contract=next(iter(declared.governing(path)), None),
        owners=declared.owners(path),
        rules=[(describe_reading(rule.reading), rule.provenance) for rule in rules if rule.reading],
        memory=snapshot.memory.get(path),
        packages=_packages(snapshot, path),
        unknowns=[unknown.provenance for unknown in code.unknowns if paths.holds(path, unknown.path)],
    )


def _parts(snapshot: Snapshot, directory: str) -> PartsInLayers | None:
    parts = main_parts(snapshot.graph, directory)
    every, stacks = list(parts), parts.weightiest(_MOST_PARTS)
    if len(every) < 2:
        return None
    described = (part.path for stack in stacks for part in stack if directory == paths.ROOT != part.path)
    said = telling({path: list(purposes_of(snapshot.graph, path)) for path in described})
    purposes = {path: plain_words(purpose.detail).replace("`", "") for path, purpose in said.items()}
    return PartsInLayers(parts.directory, stacks, len(every), sum(part.upward for part in every), purposes)


def _packages(snapshot: Snapshot, path: str) -> Counts:
    files, imports = snapshot.code.files, snapshot.code.third_party_from(path)
    own = (one for one in imports if one.source == path or files[one.source].origin != "vendored")
    return sorted(Counter(one.package for one in own).items(), key=lambda entry: (-entry[1], entry[0]))
