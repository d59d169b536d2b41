"""Everything that carries impact, indexed by what is depended on."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple
from weakref import WeakKeyDictionary, proxy

from ...code.model import CodeFile, Import, ImportKind
from ...code.uses.model import Use, split_id
from ...declared.model import LINK_SEVERITIES, Dependency, LinkSeverity, NamedPath, Relation
from ...graph.graph import Graph
from ...provenance import Provenance
from ...repository import paths
from ...rules.rule import bans_of
from ...snapshot import Snapshot
from .loaded import ImplicitLink, is_test_data, loaded_links
from .named import named_links
from .split_packages import SplitPackages

RANKS = {severity: rank for rank, severity in enumerate(LINK_SEVERITIES)}
"""Each severity as a number. Lower is stronger."""

_IMPORT_RANKS: dict[ImportKind, int] = {
    "runtime": RANKS["breaks"],
    "deferred": RANKS["may-break"],
    "dynamic": RANKS["may-break"],
    "type-only": RANKS["types"],
}

CODE_PATH = "is built from"
"""How a deliverable stands to the files that its `code_paths` match."""

Cause = Import | Dependency | Relation | NamedPath | ImplicitLink | Use | None
"""What makes a link. None stands for a neighbour in one package, which needs no import."""
_VERBS = {
    "declared": "declares",
    "mention": "names",
    "same-package": "shares a package with",
    "runtime": "imports",
}


class ImpactLink(NamedTuple):
    """One step of a chain: `source` depends on `target`."""

    source: str
    target: str
    severity: LinkSeverity
    cause: Cause

    @property
    def kind(self) -> ImportKind | Literal["declared", "mention", "same-package", "literal", "loaded", "use"]:
        if isinstance(self.cause, Import | ImplicitLink):
            return self.cause.kind
        if isinstance(self.cause, Use):
            return "use"
        return "same-package" if self.cause is None else "mention" if isinstance(self.cause, NamedPath) else "declared"

    @property
    def provenance(self) -> Provenance:
        if self.cause is None:
            return Provenance("discovered", self.source, None, f"in one package with {self.target}")
        return self.cause.provenance

    def describe(self) -> str:
        """Return what follows the dependent's name in a sentence, such as "imports src/db (type-only)"."""
        if isinstance(self.cause, Relation):
            condition = f" ({self.cause.condition})" if self.cause.condition else ""
            return f"{self.cause.kind} {self.cause.target}{condition}"
        if isinstance(self.cause, ImplicitLink):
            return f"{self.cause.verb} {self.cause.target}"
        target = self.cause.target if self.cause else self.target
        if isinstance(self.cause, Use):
            return f"{'overrides' if self.cause.kind == 'override' else 'uses'} {target}{describe_way(self.cause)}"
        return f"{_VERBS[self.kind]} {target}" if self.kind in _VERBS else f"imports {target} ({self.kind})"

    @property
    def is_in_source(self) -> bool:
        """Whether the dependent's own file makes the link, and not a contract or a note about it."""
        return self.provenance.source == split_id(self.source)[0]


def use_link(source: str, target: str, use: Use) -> ImpactLink:
    return ImpactLink(source, target, "breaks" if use.resolved else "may-break", use)


def describe_way(use: Use) -> str:
    """Return the words that follow the name of what is used, where the use is not resolved."""
    return "" if use.resolved else f" (through {use.through.name})" if use.through else " (by name)"


class IncomingLink(NamedTuple):
    """A link without its target, so that one serves every file of a package or directory."""

    source: str
    rank: int
    cause: Cause
    test: bool = False
    is_transitive: bool = True
    """Whether what depends on `source` is affected too.

    It is not where only inline tests, or a contract's words, are.
    """

    @property
    def points(self) -> bool:
        return isinstance(self.cause, Relation) and self.cause.is_pointer

    def link(self, target: str) -> ImpactLink:
        return ImpactLink(self.source, target, LINK_SEVERITIES[self.rank], self.cause)


@dataclass(eq=False, slots=True)
class LinkGroup:
    """The uses that some paths share. A search opens each group once, which keeps a large package linear."""

    links: list[IncomingLink] = field(default_factory=list[IncomingLink])
    is_implicit: bool = False
    """Whether its links are of a kind that nobody writes as a dependency, and so make no cycle."""


class ImpactIndex:
    def __init__(self, snapshot: Snapshot) -> None:
        graph = snapshot.graph
        # The index is kept for as long as its snapshot lives, so it must not keep that alive.
        self._snapshot: Snapshot = proxy(snapshot)
        self._files = graph.code.files
        self._named: dict[str, list[ImplicitLink]] = defaultdict(list)
        for loading in named_links(snapshot):
            self._named[loading.target].append(loading)
        self._exact: dict[str, LinkGroup] = defaultdict(LinkGroup)
        self._packages: dict[tuple[str, str], LinkGroup] = defaultdict(LinkGroup)
        self._scopes: dict[tuple[str, bool], LinkGroup] = defaultdict(lambda: LinkGroup(is_implicit=True))
        self._split = SplitPackages(graph.code)
        self._under: dict[str, dict[str | None, LinkGroup]] = defaultdict(lambda: defaultdict(LinkGroup))
        """By declared target, then by the directory inside it whose own files do not count, if any."""
        self._groups: dict[str, list[LinkGroup]] = {}
        self._add_imports(graph)
        self._add_neighbours()
        self._add_declarations(graph)
        self._add_code_paths(graph)
        self._add_named_paths(graph)

    def groups(self, path: str) -> list[LinkGroup]:
        """Return all that depends directly on a file or directory."""
        if path not in self._groups:
            self._groups[path] = [group for group in self._find(path, self._files.get(path)) if group]
        return self._groups[path]

    def is_read_as_text(self, path: str) -> bool:
        """Tell whether a source file is data to some other, for which even its comments may count."""
        line = self._snapshot.uses.files.line
        stem, name = paths.name(path).partition(".")[0], paths.name(path)
        literals = (
            line(link.source, link.place[1] or 0) for link in self._named.get(path, ()) if link.kind == "literal"
        )
        # A literal that spells a module, and not its file, has it loaded as code.
        is_named = any(name in written or stem not in written for written in literals)
        return is_named or is_test_data(self._snapshot, path)

    def _find(self, path: str, file: CodeFile | None) -> Iterator[LinkGroup | None]:
        yield self._exact.get(path)
        scopes = (file.scope, *self._split.scopes_seeing(path)) if file else ()
        if file and not file.test:
            yield self._packages.get((paths.parent(path), file.language))
            yield from (self._scopes.get((scope, False)) for scope in scopes)
        yield from (self._scopes.get((scope, True)) for scope in scopes)
        for above in paths.lineage(path) if self._under else ():
            for inner, group in self._under.get(above, {}).items():
                if inner is None or not paths.holds(inner, path):
                    yield group
        if path in self._snapshot.tree.files:
            loadings = (*self._named.get(path, ()), *loaded_links(self._snapshot, path))
            is_test = self._snapshot.code.is_test
            links = [IncomingLink(found.source, RANKS["may-break"], found, is_test(found.source)) for found in loadings]
            yield LinkGroup(links, is_implicit=True) if links else None

    def _add_imports(self, graph: Graph) -> None:
        files, directories = self._files, graph.tree.directories
        # Strongest first, so that of two imports between the same files the stronger is shown.
        for dependency in sorted(graph.code.imports, key=lambda imported: _IMPORT_RANKS[imported.kind]):
            file = files[dependency.source]
            rank, target = _IMPORT_RANKS[dependency.kind], dependency.target
            link = IncomingLink(dependency.source, rank, dependency, dependency.test, file.test or not dependency.test)
            group = self._packages[target, file.language] if target in directories else self._exact[target]
            group.links.append(link)

    def _add_neighbours(self) -> None:
        for path, file in self._files.items():
            if file.scope:
                self._scopes[file.scope, file.test].links.append(
                    IncomingLink(path, RANKS["may-break"], None, file.test)
                )

    def _add_declarations(self, graph: Graph) -> None:
        backed = {
            (edge.source, edge.target)
            for edge in graph.declared_edges
            if any(not imported.test for imported in edge.imports)
        }
        # Where imports back a dependency, they say which files are affected, and it has nothing to add.
        unbacked = (
            dependency
            for dependency in graph.declared.dependencies
            if (dependency.source, dependency.target) not in backed
        )
        for cause in (*unbacked, *graph.declared.relations):
            source, target = cause.source, cause.target
            if not _carries(cause.provenance) or target not in graph.tree:
                continue
            link = IncomingLink(source, RANKS[cause.severity if isinstance(cause, Relation) else "review"], cause)
            self._under[target][source if paths.holds(target, source) else None].links.append(link)
            # A boundary that is affected as a whole affects those outside who need a part of it.
            whole = graph.boundaries.nearest(target)
            # But a note is affected only by its own relations, wherever it lies.
            if whole != target and not paths.holds(whole, source) and not _stands_apart(graph, whole, target):
                self._exact[whole].links.append(link)

    def _add_code_paths(self, graph: Graph) -> None:
        for directory, deliverable in graph.declared.deliverables.items():
            for named in deliverable.code:
                cause = Relation(directory, named.target, CODE_PATH, "breaks", named.provenance)
                self._under[named.target][None].links.append(IncomingLink(directory, RANKS["breaks"], cause))

    def _add_named_paths(self, graph: Graph) -> None:
        for contract in graph.declared.contracts.values():
            # A declaration or a ban says more than that it names its target, and is counted as what it is.
            rules = {
                (declaration.target, declaration.provenance.line)
                for declaration in (*contract.dependencies, *bans_of(graph.rules.of(contract.path)))
            }
            for named in (*contract.named_paths, *contract.requires):
                if _carries(named.provenance) and (named.target, named.provenance.line) not in rules:
                    self._exact[named.target].links.append(
                        IncomingLink(contract.path, RANKS["review"], named, is_transitive=False)
                    )


def _stands_apart(graph: Graph, boundary: str, target: str) -> bool:
    return target in graph.declared.notes and boundary not in graph.declared.deliverables


def _carries(provenance: Provenance) -> bool:
    return provenance.kind in ("declared", "discovered")


_LINKS: WeakKeyDictionary[Snapshot, ImpactIndex] = WeakKeyDictionary()


def impact_index(snapshot: Snapshot) -> ImpactIndex:
    """Return a snapshot's index, which is built once and dropped with the snapshot."""
    if snapshot not in _LINKS:
        _LINKS[snapshot] = ImpactIndex(snapshot)
    return _LINKS[snapshot]


def is_loading(cause: Cause) -> bool:
    """Tell whether a link only says that one file's code is loaded with another's, whatever it uses of that."""
    return cause is None or isinstance(cause, Import) or (isinstance(cause, ImplicitLink) and cause.kind == "loaded")


class LinkFilter(NamedTuple):
    tests: bool = True
    types: bool = True
    loaders: Container[str] | None = None
    """If given, only these files are affected by loading another."""

    def allows(self, link: IncomingLink) -> bool:
        if self.loaders is not None and is_loading(link.cause) and link.source not in self.loaders:
            return False
        return (self.tests or not link.test) and (self.types or link.rank != RANKS["types"])


def covered(snapshot: Snapshot, selected: Iterable[str]) -> list[str]:
    """Return the paths themselves, then the directories and files under them."""
    found = dict.fromkeys(sorted(selected))
    queue = list(found)
    for path in queue:
        for child in snapshot.tree.children(path):
            if child not in found:
                found[child] = None
                queue.append(child)
    return queue
