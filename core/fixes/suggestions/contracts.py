"""`missing-contract`: one of the few directories that matter most has no contract of its own."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from ...code.model import Import
from ...declared.agents.pointers import IMPORT, agents_in_use, blockages
from ...declared.agents.table import AGENTS_MD
from ...documents.writing import escape
from ...graph.main_parts import main_parts
from ...graph.selection import fork
from ...repository import paths
from ...repository.origin import is_archived, is_example
from ...snapshot import Snapshot
from ...statements.dependencies.undeclared import RuledOut, imports_point, outermost, own_imports
from ...statements.edit_values import CreateFile
from ...statements.suggestion import Point, Suggestion, Urgency, Weight, discovered_at
from ...text import count, list_some

_MOST = 10
"""How many directories matter. Those that have a contract count, so the queue can be cleared for good."""
_LONGEST_LIST = 30
_NEEDS_NONE = re.compile(r"(?:^|/)[._]*(?:docs?|public|static|assets|configs?)(?:/|$)", re.IGNORECASE)
"""The directories that hold no code that is worked on from day to day."""


def missing_contracts(snapshot: Snapshot) -> Iterator[Suggestion]:
    if snapshot.tree.absent:  # Which directories matter most, and what they import, cannot be told from a part.
        return
    crossing = _crossing_imports(snapshot)
    weights = {directory: len({imported.source for imported in imports}) for directory, imports in crossing.items()}
    for directory in sorted(weights, key=lambda directory: (-weights[directory], directory))[:_MOST]:
        if not snapshot.declared.contracts_in(directory) and not (
            _NEEDS_NONE.search(directory) or is_archived(directory)
        ):
            yield from _offer(snapshot, directory, crossing[directory], weights[directory])


def _parts(snapshot: Snapshot) -> set[str]:
    """Return the boundaries, and the directories into which the root's own code divides, if they hold the product."""
    graph, tree = snapshot.graph, snapshot.tree
    top = fork(graph, paths.ROOT)
    nested = {boundary.id for boundary in graph.boundaries if not paths.holds(boundary.id, top)}
    holders = {above for boundary in nested for above in paths.lineage(boundary)}
    children = {child for child in tree.children(top) if child in tree.directories and child not in holders}
    product = main_parts(graph, paths.ROOT).sizes
    return {part for part in nested | children if part in product}


def _crossing_imports(snapshot: Snapshot) -> dict[str, list[Import]]:
    """Return, for each part, the imports that enter or leave it."""
    parts = _parts(snapshot)
    part_of: dict[str, str | None] = {}

    def part(path: str) -> str | None:
        if path not in part_of:
            own = snapshot.declared.origins.is_written(path) and not is_example(path)
            part_of[path] = next((above for above in paths.lineage(path) if own and above in parts), None)
        return part_of[path]

    crossing: dict[str, list[Import]] = defaultdict(list)
    for imported in snapshot.code.imports:
        if not imported.test and (near := part(imported.source)) != (far := part(imported.target)):
            for end in filter(None, (near, far)):
                crossing[end].append(imported)
    return crossing


def _dependencies(snapshot: Snapshot, directory: str) -> dict[str, list[Import]]:
    """Return the imports that a contract in `directory` would have to cover, by target."""
    graph = snapshot.graph
    found: dict[str, list[Import]] = defaultdict(list)
    for imported in snapshot.code.imports_from(directory):
        if not imported.test and not paths.holds(directory, imported.target) and not graph.judge(imported).broken_rule:
            governing = snapshot.declared.governing(imported.source)
            if not governing or not paths.holds(directory, governing[0].directory):
                found[graph.boundaries.far_end(directory, imported.target)].append(imported)
    return found


def _offer(snapshot: Snapshot, directory: str, crossing: Sequence[Import], weight: int) -> Iterator[Suggestion]:
    imported_by_target = _dependencies(snapshot, directory)
    dependencies = sorted(outermost(imported_by_target))
    users = own_imports(
        snapshot.verdicts.grounds, (imported for imported in crossing if not paths.holds(directory, imported.source))
    )
    uses = own_imports(
        snapshot.verdicts.grounds, (imported for imports in imported_by_target.values() for imported in imports)
    )
    if len(dependencies) > _LONGEST_LIST or not uses or RuledOut(snapshot.verdicts.grounds, directory).holds_any(uses):
        return
    path = paths.child(directory, AGENTS_MD)
    case_for = [imports_point(users, " elsewhere", "It is used by ")] if users else []
    case_for.append(imports_point(uses, " leading out of it", "No list of its own checks the "))
    boundary = snapshot.graph.boundaries.get(directory)
    if boundary:
        case_for.append(Point("It is a package of its own", boundary.provenance))
    here = discovered_at(directory, "has no contract")
    case_against = [
        Point("Its list makes today's imports the allowed ones, though some may be mistakes", here),
        Point("It is one more file to keep true, and agents read it on every task here", here),
    ]
    for contract in snapshot.declared.governing(directory)[:1]:
        case_against.append(Point(f"{contract.path} governs it already", contract.list_provenance))
    listed = count(len(dependencies), "dependency", "dependencies")
    instructions = snapshot.declared.instructions
    needed = (
        blockage.pointer
        for blockage in blockages(instructions, agents_in_use(instructions, snapshot.declared.origins), directory, path)
    )
    pointers = [pointer for pointer in needed if pointer and not snapshot.declared.names.is_hidden(pointer)]
    title = f"# {escape(boundary.name if boundary else paths.name(directory))}\n"
    yield Suggestion(
        kind="missing-contract",
        verb="create",
        path=path,
        target=directory,
        description=f"Give {directory} a contract that lists {listed}"
        + (f", with {list_some([*map(paths.name, pointers)])} to load it" if pointers else ""),
        case_for=tuple(case_for),
        case_against=tuple(case_against),
        weight=Weight(Urgency.NEW_FILE, weight),
        edit=CreateFile(title, tuple(dependencies)),
        is_optional=True,
        companions=tuple((pointer, CreateFile(f"{IMPORT}\n")) for pointer in pointers),
    )
