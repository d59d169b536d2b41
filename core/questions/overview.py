"""What is known of one path: its boundary, parts, contents, contract, rules and packages."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..declared.contracts.contract import Contract
from ..declared.deliverables.deliverable import Deliverable
from ..declared.model import Owner
from ..graph.boundaries import Boundary
from ..graph.levels import parts_of
from ..graph.main_parts import own_source_under
from ..provenance import Provenance
from ..repository import paths
from ..repository.origin import is_example
from ..rules.description import describe_reading
from ..snapshot import Snapshot

Counts = Sequence[tuple[str, int]]


@dataclass(frozen=True)
class OverviewRequest:
    path: str


@dataclass(frozen=True)
class OverviewAnswer:
    path: str
    is_file: bool
    boundary: Boundary | None
    deliverable: Deliverable | None
    parts: Counts
    """The folders with the most source files. One that holds much of it gives way to its own."""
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
        parts=() if is_file else _main_parts(snapshot, path),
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


def _main_parts(snapshot: Snapshot, directory: str) -> Counts:
    part_of = parts_of(snapshot.graph, directory, "main parts")
    sizes: Counter[str] = Counter()
    for folder, number in Counter(map(paths.parent, own_source_under(snapshot.graph, directory))).items():
        sizes[part_of(folder)] += number
    largest = [(part, number) for part, number in sizes.most_common() if part != directory and len(sizes) > 1]
    largest.sort(key=lambda entry: is_example(paths.relative(directory, entry[0])))
    return [(paths.name(part), number) for part, number in largest]


def _packages(snapshot: Snapshot, path: str) -> Counts:
    files, imports = snapshot.code.files, snapshot.code.third_party_from(path)
    own = (one for one in imports if one.source == path or files[one.source].origin != "vendored")
    return sorted(Counter(one.package for one in own).items(), key=lambda entry: (-entry[1], entry[0]))
