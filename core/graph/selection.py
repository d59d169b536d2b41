"""Any file or directory's edges, rolled up: what it depends on, what uses it, and how its children connect."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial

from ..repository import paths
from .edges import AnyEdge, once_each, sort_edges
from .graph import Graph


def depends_on(graph: Graph, selection: str) -> list[AnyEdge]:
    own = once_each(edge for edge in graph.declared_edges if edge.source == selection)
    shown = {imported for edge in own for imported in edge.imports if not graph.judge(imported).broken_rule}
    declared = {edge.target for edge in own}

    def ends(source: str, target: str) -> tuple[str, str] | None:
        if paths.holds(selection, target) or not paths.holds(selection, source):
            return None
        return None if source == selection and target in declared else (selection, far_end(selection, target))

    far_end = graph.boundaries.far_end
    rest = (imported for imported in graph.code.imports_from(selection) if imported not in shown)

    def relation_ends(source: str, target: str) -> tuple[str, str] | None:
        leaves = paths.holds(selection, source) and (source == selection or not _is_under(graph, selection, target))
        return (selection, target) if leaves else None

    return sort_edges([*own, *graph.roll_up(rest, ends), *graph.roll_up_relations(relation_ends)])


def used_by(graph: Graph, selection: str) -> list[AnyEdge]:
    # An import of a file's whole package uses the file.
    imports = graph.code.imports_into(selection)
    reaching = {selection, *(imported.target for imported in imports)}

    def ends(source: str, target: str) -> tuple[str, str] | None:
        if paths.holds(selection, source) or not (target in reaching or paths.holds(selection, target)):
            return None
        return graph.boundaries.far_end(selection, source), selection

    imported = graph.roll_up(imports, ends)

    def relation_ends(source: str, target: str) -> tuple[str, str] | None:
        enters = _is_under(graph, selection, target) and not paths.holds(selection, source)
        return (source, selection) if enters else None

    return sort_edges([*imported, *graph.roll_up_relations(relation_ends)])


def _is_under(graph: Graph, directory: str, target: str) -> bool:
    """Tell whether a relation's target lies in a directory. An outside supplier counts as lying only in the root."""
    return directory == paths.ROOT or (target in graph.tree and paths.holds(directory, target))


def fork(graph: Graph, directory: str) -> str:
    """Skip single-child levels: while all of the structure, tests aside, lies in one subdirectory, enter it."""
    inner = [
        imported
        for imported in graph.code.imports_from(directory)
        if not imported.test and paths.holds(directory, imported.target)
    ]
    ends = {end for imported in inner for end in (imported.source, imported.target)}
    ends.update(_ends_inside(directory, graph.declared_edges))
    # A note about the code does not move the place where the code forks.
    ends = ends or set(_ends_inside(directory, graph.relations))
    if not ends:
        return directory
    first, last = min(ends), max(ends)
    candidates = (
        above for above in paths.lineage(first) if above in graph.tree.directories and paths.holds(above, last)
    )
    return next(above for above in candidates if all(paths.holds(above, end) for end in ends))


def _ends_inside(directory: str, edges: Iterable[AnyEdge]) -> Iterator[str]:
    for edge in edges:
        if paths.holds(directory, edge.source) and paths.holds(directory, edge.target) and not edge.is_external:
            yield from (edge.source, edge.target)


def among_children(graph: Graph, directory: str) -> list[AnyEdge]:
    """Return the edges among a directory's children. An import of the directory's own package ends at the directory."""
    return among_parts(graph, directory, partial(paths.step_toward, directory))


def among_parts(graph: Graph, directory: str, part_of: Callable[[str], str]) -> list[AnyEdge]:
    """Return the edges inside a directory, between the parts that its paths belong to."""

    @cache
    def part(path: str) -> str:
        return part_of(path) if paths.holds(directory, path) else ""

    def ends(source: str, target: str) -> tuple[str, str] | None:
        near, far = part(source), part(target)
        return (near, far) if near and far and near != far and target in graph.tree else None

    return sort_edges([*graph.roll_up(graph.code.imports_from(directory), ends), *graph.roll_up_relations(ends)])
