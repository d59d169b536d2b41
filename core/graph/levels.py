"""The levels at which code is seen: each directory's children, its packages, and the boundaries."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, partial
from typing import Literal

from ..code.cycles import Pair, cycles_among
from ..code.model import Code, Import
from ..repository import paths
from .edges import Edge
from .graph import Graph
from .main_parts import main_parts

Grain = Literal["children", "packages", "main parts"]
"""What a map's rows are. Only the main parts leave anything out."""


def child_for(code: Code, directory: str, path: str) -> str:
    """Return the child that holds a path. A directory that is imported whole stands for its own loose files."""
    child = paths.step_toward(directory, path)
    return directory if code.conventions_of(child).scoping.imports_directories else child


def sibling_links(code: Code) -> dict[str, dict[Pair, list[Import]]]:
    """Return, for each directory, the imports between its children, tests aside."""
    found: dict[str, dict[Pair, list[Import]]] = defaultdict(lambda: defaultdict(list))
    for imported in code.imports:
        if not imported.test:
            above = paths.common(imported.source, imported.target)
            pair = child_for(code, above, imported.source), child_for(code, above, imported.target)
            if pair[0] != pair[1]:
                found[above][pair].append(imported)
    return found


def boundary_links(graph: Graph) -> list[Edge]:
    """Return the edges that may put boundaries in a cycle."""
    return [
        edge
        for edge in graph.edges
        if edge.source in graph.boundaries and edge.target in graph.boundaries
        if edge.status != "tests"
        and not paths.holds(edge.source, edge.target)
        and graph.declared.origins.is_ours(edge.provenance.source)
    ]


def parts_of(graph: Graph, directory: str, grain: Grain) -> Callable[[str], str]:
    """Return what gives the row of a path in a directory's map, or nothing for a path that it leaves out."""
    if grain == "packages":
        return _packages_in(graph, directory)
    if grain == "main parts":
        return main_parts(graph, directory).part_of
    return cache(partial(child_for, graph.code, directory))


def _packages_in(graph: Graph, directory: str) -> Callable[[str], str]:
    """Return what gives a path's package: its manifest's directory where there are several, and else its folder.

    In Go and on the JVM, a package is always a folder.
    """
    code = graph.code
    homes = {
        paths.parent(file)
        for file in code.manifests
        if paths.holds(directory, file) and graph.declared.origins.is_ours(file)
    }

    @cache
    def package_of(path: str) -> str:
        folder = path if path in graph.tree.directories else paths.parent(path)
        files = filter(None, map(code.files.get, graph.tree.children(path) or (path,)))
        if len(homes) < 3 or any(file.scope for file in files):
            return folder
        return next(above for above in paths.lineage(folder) if above in homes or above in (directory, paths.ROOT))

    return package_of


def forbids_cycles(code: Code, imports: Iterable[Import]) -> tuple[str, str]:
    """Return a language and its word for packages, if some imports form a cycle only between folders.

    That is so if each runs between two packages that the language lets form no cycle, and those do form none.
    """
    links = list(map(partial(_package_link, code, _homes_of(code)), imports))
    bans = {link[0] if link else ("", "") for link in links}
    is_real = len(bans) == 1 and cycles_among({link[1] for link in links if link})
    return bans.pop() if len(bans) == 1 and not is_real else ("", "")


def refused_cycles(code: Code) -> dict[frozenset[str], str]:
    """Return the cycles among packages that do not compile, each with the language that refuses it."""
    link_of, pairs = partial(_package_link, code, _homes_of(code)), defaultdict[str, set[Pair]](set)
    for (language, _), pair in filter(None, (link_of(imported) for imported in code.imports if not imported.test)):
        pairs[language].add(pair)
    return {frozenset(members): language for language in pairs for members in cycles_among(pairs[language])}


def _homes_of(code: Code) -> Callable[[str], set[str]]:
    @cache
    def homes(language: str) -> set[str]:
        return {paths.parent(file) for file in code.manifests if paths.name(file) in code.languages[language].manifests}

    return homes


def _package_link(
    code: Code, homes: Callable[[str], set[str]], imported: Import
) -> tuple[tuple[str, str], Pair] | None:
    """Return a language with its word for packages, and the two that an import joins, if they may form no cycle."""
    language, conventions = code.files[imported.source].language, code.conventions_of(imported.source)
    if not conventions.forbids_cycles_between:
        return None
    if conventions.scoping.imports_directories:
        near, far = paths.parent(imported.source), imported.target
    else:
        near, far = (paths.nearest(end, homes(language)) or "" for end in (imported.source, imported.target))
        if near == far:
            return None
    return (code.languages[language].title, conventions.forbids_cycles_between), (near, far)
