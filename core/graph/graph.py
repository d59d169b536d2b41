"""The truth table: each import judged against its nearest contract, and edges as views of the imports."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from ..code.model import Code, Import
from ..declared.model import NEEDS, Ban, Contract, Dependency
from ..declared.reader import Declared
from ..repository import paths
from ..repository.samples import is_sample
from ..repository.tree import Tree
from .blind_spots import blind_spot
from .boundaries import Boundaries
from .edges import Edge, EdgeStatus

Ends = Callable[[str, str], tuple[str, str] | None]
"""Given the two ends of an import or declaration, the edge that it belongs to, if any."""

# An edge is as bad as the worst of its imports.
_WORST_FIRST: tuple[EdgeStatus, ...] = ("banned", "undeclared", "discovered", "backed", "tests")


class ImportVerdict(NamedTuple):
    status: EdgeStatus
    ban: Ban | None = None
    banned: str = ""
    contract: Contract | None = None
    """The contract whose directory the import leaves."""
    declaration: Dependency | None = None


_DISCOVERED = ImportVerdict("discovered")
_TESTS = ImportVerdict("tests")


class Graph:
    def __init__(self, tree: Tree, code: Code, declared: Declared) -> None:
        self.tree = tree
        self.code = code
        self.declared = declared
        self.boundaries = Boundaries(
            declared.boundary_files, code, {at: each.name for at, each in declared.deliverables.items()}
        )
        self._bans: dict[str, list[Ban]] = defaultdict(list)
        for ban in declared.bans:
            if not is_sample(ban.provenance.source):
                for bound in {ban.source} if ban.sources is None else ban.sources:
                    self._bans[bound].append(ban)
        self._manifests = frozenset(code.manifests)
        self._rules: dict[str, tuple[Contract | None, list[Ban]]] = {}

    def judge(self, each: Import) -> ImportVerdict:
        contract, bans = self._rules.get(each.source) or self._rules_for(each.source)
        for ban in () if each.test else bans:
            if banned := ban.forbids(each.source, each.target):
                return ImportVerdict("banned", ban, banned)
        if contract is None:
            return _TESTS if each.test else _DISCOVERED
        leaves = not paths.holds(contract.directory, each.target)
        # Between two packages under one contract, an import keeps its own edge.
        if leaves or self.boundaries.nearest(each.source) == contract.directory:
            for declaration in contract.declarations:
                if _covers(declaration, each):
                    return ImportVerdict("backed", contract=contract, declaration=declaration)
        if each.test:
            return _TESTS
        if not leaves or self._needs_no_entry(each):
            return _DISCOVERED
        listed = contract.list_line is not None and not is_sample(contract.path)
        return ImportVerdict("undeclared" if listed else "discovered", contract=contract)

    @cached_property
    def verdicts(self) -> list[tuple[Import, ImportVerdict]]:
        """The imports that break a ban or cross a boundary; no other can be drift."""
        nearest = self.boundaries.nearest_of
        crossing = (
            each
            for each in self.code.imports
            if nearest[each.source] != nearest[each.target] or (self._bans and self.judge(each).ban)
        )
        return [(each, self.judge(each)) for each in crossing]

    @cached_property
    def declared_edges(self) -> list[Edge]:
        """Of the contracts' dependencies, which the imports can bear out."""
        return sort_edges(self._declared_edge(each) for each in self.declared.declarations if not each.relation)

    @cached_property
    def relation_edges(self) -> list[Edge]:
        """One for each relation and need."""
        return sort_edges(self._relation_edge(each) for each in self.declared.declarations if each.relation)

    @cached_property
    def edges(self) -> list[Edge]:
        """Between boundaries. A banned import makes a `banned` edge and counts toward no discovered one."""

        def ends(source: str, target: str) -> tuple[str, str] | None:
            near = self.boundaries.nearest(source)
            return None if self.boundaries.nearest(target) == near else (near, self.boundaries.far_end(near, target))

        rest = [(each, verdict) for each, verdict in self.verdicts if verdict.status not in ("backed", "banned")]
        return sort_edges([*self.declared_edges, *self.relation_edges, *self.violations, *_group(rest, ends)])

    @cached_property
    def violations(self) -> list[Edge]:
        """One for each ban and banned target."""
        groups: dict[tuple[Ban, str], list[Import]] = defaultdict(list)
        for each, verdict in self.verdicts:
            if verdict.ban:
                groups[verdict.ban, verdict.banned].append(each)
        return [
            Edge(_bound(ban, found), target, "banned", found[0].provenance, tuple(found), rule=ban.provenance)
            for (ban, target), found in groups.items()
        ]

    def roll_up(self, imports: Iterable[Import], ends: Ends) -> list[Edge]:
        """Group imports into edges, with the declarations that no import stands for."""
        edges = _group(((each, self.judge(each)) for each in imports), ends)
        seen = {(edge.source, edge.target) for edge in edges}
        for edge in self.declared_edges:
            pair = None if edge.imports else ends(edge.source, edge.target)
            if pair and pair not in seen:
                edges.append(replace(edge, source=pair[0], target=pair[1]))
        return sort_edges(edges)

    def roll_up_relations(self, ends: Ends) -> list[Edge]:
        """Relations of one type that come to share their ends are one edge. Needs never merge."""
        found: dict[object, Edge] = {}
        for index, edge in enumerate(self.relation_edges):
            if pair := ends(edge.source, edge.target):
                key = index if edge.relation == NEEDS else (pair, edge.relation)
                found.setdefault(key, replace(edge, source=pair[0], target=pair[1]))
        return list(found.values())

    def reverse_imports(self, source: str, target: str) -> list[Import]:
        """What runs against a declared direction. Where one holds the other, no direction is implied."""
        if paths.holds(source, target) or paths.holds(target, source):
            return []
        return [each for each in self.code.imports_from(target) if not each.test and paths.holds(source, each.target)]

    def _needs_no_entry(self, each: Import) -> bool:
        """A vendored package is third-party, and reading a version out of one's own manifest is no dependency."""
        if each.target in self._manifests:
            return paths.holds(paths.parent(each.target), each.source)
        file = next(filter(None, map(self.code.files.get, self.tree.children(each.target) or (each.target,))), None)
        return file is not None and file.origin == "vendored"

    def _rules_for(self, file: str) -> tuple[Contract | None, list[Ban]]:
        directory = paths.parent(file)
        if directory not in self._rules:
            lineage, contracts = list(paths.lineage(directory)), self.declared.contracts
            self._rules[directory] = (
                next((contracts[above] for above in lineage if above in contracts), None),
                [ban for above in lineage for ban in self._bans.get(above, ())],
            )
        contract, bans = self._rules[directory]
        rules = self._rules[file] = contract, [*self._bans[file], *bans] if file in self._bans else bans
        return rules

    def _declared_edge(self, declaration: Dependency) -> Edge:
        source, target = declaration.source, declaration.target
        imports = tuple(each for each in self.code.imports_from(source) if _covers(declaration, each))
        if imports:
            status = "backed"
        elif blind_spot(self.tree, self.code, source, target):
            status = "unverifiable"
        else:
            status = "reversed" if self.reverse_imports(source, target) else "unbacked"
        return Edge(source, target, status, declaration.provenance, imports, declaration.condition)

    def _relation_edge(self, said: Dependency) -> Edge:
        edge = Edge(said.source, said.target, "unverifiable", said.provenance, condition=said.condition)
        return replace(edge, relation=said.relation, severity=said.severity, external=said.target not in self.tree)


def sort_edges(edges: Iterable[Edge]) -> list[Edge]:
    return sorted(edges, key=lambda edge: (edge.source, edge.target, edge.status, edge.provenance.line or 0))


def _covers(declaration: Dependency, each: Import) -> bool:
    source, target = declaration.source, declaration.target
    if not paths.holds(target, each.target) or target == paths.ROOT != each.target:
        return False
    # Where one holds the other, the inner one's imports of itself are no evidence.
    inner = source if paths.holds(target, source) else target
    return not (paths.holds(inner, each.source) and paths.holds(inner, each.target))


def _bound(ban: Ban, imports: Sequence[Import]) -> str:
    return ban.source if ban.sources is None else next(p for p in paths.lineage(imports[0].source) if p in ban.sources)


def _group(judged: Iterable[tuple[Import, ImportVerdict]], ends: Ends) -> list[Edge]:
    groups: dict[tuple[str, str, bool], list[tuple[Import, ImportVerdict]]] = defaultdict(list)
    for each, verdict in judged:
        if pair := ends(each.source, each.target):
            groups[*pair, verdict.ban is not None].append((each, verdict))
    return [_edge(source, target, members) for (source, target, _), members in groups.items()]


def _edge(source: str, target: str, members: list[tuple[Import, ImportVerdict]]) -> Edge:
    members.sort(key=lambda member: (_WORST_FIRST.index(member[1].status), member[0]))
    first, verdict = members[0]
    imports = tuple(each for each, _ in members)
    if verdict.declaration:
        return Edge(source, target, "backed", verdict.declaration.provenance, imports, verdict.declaration.condition)
    rule = verdict.ban.provenance if verdict.ban else None
    if verdict.status == "undeclared" and verdict.contract:
        rule = verdict.contract.list_provenance
    return Edge(source, target, verdict.status, first.provenance, imports, rule=rule)
