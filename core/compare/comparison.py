"""What a change did to the architecture: two snapshots compared."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from ..checks.acceptance import is_accepted
from ..checks.check import SEVERITIES, Change, Finding
from ..checks.known_imports import KnownImport, as_known, by_file, further_imports
from ..checks.registry import run_change_checks
from ..code.model import Import, Unknown
from ..errors import Unreadable
from ..graph.cycles import Pair
from ..graph.edges import AnyEdge, Edge, without_relations
from ..graph.graph import Graph
from ..graph.matrix import by_ends
from ..graph.selection import among_children, fork
from ..impact.touches import unmapped
from ..repository import paths
from ..snapshot import Snapshot
from .relations import relation_changes
from .renames import Moves, renames
from .statements import EarlierFailures

_Key = tuple[str, ...]


class EdgeChange(NamedTuple):
    """An edge on both sides, whose status, condition, relation or severity differs."""

    before: AnyEdge
    after: AnyEdge


@dataclass(frozen=True)
class Comparison:
    before: Snapshot
    after: Snapshot
    added: Sequence[AnyEdge]
    """The new edges that `graph` shows: between boundaries or, where there are none, among the root's children."""
    removed: Sequence[AnyEdge]
    changed: Sequence[EdgeChange]
    added_inside: Sequence[Edge]
    """The other new edges between sibling directories, at any depth inside one boundary, tests aside."""
    removed_inside: Sequence[Edge]
    new: Sequence[Finding]
    """The new findings, worst first, with those that exist only between two revisions."""
    resolved: Sequence[Finding]
    files: Sequence[str]
    """The files that were added, deleted or edited."""
    boundaries: Sequence[str]
    """The nearest boundary of each of those files, on either side."""
    unmapped: Sequence[Unknown]

    @property
    def unknowns(self) -> list[Unknown]:
        """What could not be seen, beyond the later snapshot's own unknowns.

        A file that could not be read before makes its edges seem new.
        """
        known = set(self.after.code.unknowns)
        unread = (
            unknown
            for unknown in self.before.code.unknowns
            if unknown.kind == "unreadable-file" and unknown not in known
        )
        return [
            *self.unmapped,
            *(unknown._replace(detail=f"before the change, {unknown.detail}") for unknown in unread),
        ]


def compare(before: Snapshot, after: Snapshot, suspects: Iterable[str] | None = None) -> Comparison:
    """Compare two snapshots. `suspects` are the only files that may have been edited; without them, all are read."""
    shared = before.tree.files & after.tree.files
    doubtful = shared if suspects is None else shared.intersection(suspects)
    files = {path for path in doubtful if _edited(before, after, path, suspected=suspects is not None)}
    files |= before.tree.files ^ after.tree.files
    old, new = _shown_edges(before.graph, after.graph)
    lost, gained = _inside_changes(before.graph, after.graph)
    stated, withdrawn, reworded = relation_changes(before.graph, after.graph)
    moves = renames(before, after)
    between = run_change_checks(Change(before, after, old, new, moves, files))
    found = (
        *_new(before, after, moves),
        *(finding for finding in between if not is_accepted(after, finding)),
    )
    return Comparison(
        before,
        after,
        added=[*(edge for pair, edge in new.items() if pair not in old), *stated],
        removed=[*(edge for pair, edge in old.items() if pair not in new), *withdrawn],
        changed=[
            EdgeChange(old[pair], edge)
            for pair, edge in new.items()
            if pair in old and (old[pair].status, old[pair].condition) != (edge.status, edge.condition)
        ]
        + [EdgeChange(*pair) for pair in reworded],
        added_inside=[edge for edge in gained if (edge.source, edge.target) not in new],
        removed_inside=[edge for edge in lost if (edge.source, edge.target) not in old],
        new=sorted(found, key=lambda finding: (SEVERITIES.index(finding.severity), finding.path, finding.line or 0)),
        resolved=_resolved(before, after, moves),
        files=sorted(files),
        boundaries=sorted(
            {side.graph.boundaries.nearest(path) for side in (before, after) for path in files & side.tree.files}
        ),
        unmapped=sorted([*unmapped(after, files & after.tree.files), *unmapped(before, files - after.tree.files)]),
    )


def new_findings(before: Snapshot, after: Snapshot) -> list[Finding]:
    """Return the findings that `before` did not have.

    A further import that breaks an already broken ban is new; a moved line or a renamed file is not.
    """
    return _new(before, after, renames(before, after))


def _new(before: Snapshot, after: Snapshot, moves: Moves) -> list[Finding]:
    known = Counter(key for finding in before.all_findings for key in _keys(finding, moves))
    known_imports: dict[_Key, list[KnownImport]] = defaultdict(list)
    for finding in before.all_findings:
        for imported in finding.imports:
            known_imports[_key(finding, imported.source, moves)].append(as_known(imported, moves))
    said = {(finding.id, finding.message) for finding in before.all_findings}
    fresh: dict[Finding, Finding] = {}
    earlier = EarlierFailures(before, after, moves)
    # Of findings that look alike, those whose very words were there before are the old ones.
    for finding in sorted(after.findings, key=lambda finding: (finding.id, finding.message) not in said):
        if finding.judgement and earlier.includes(finding.judgement):
            continue
        if not finding.imports:
            keys = _keys(finding, {})
            if any(known[key] <= 0 for key in keys):
                fresh[finding] = finding
            known.subtract(keys)
            continue
        further = {
            imported.provenance
            for file, imports in by_file(finding.imports).items()
            for imported in further_imports(imports, known_imports[_key(finding, file, {})], after.tree)
        }
        if offenders := [place for place in finding.offenders if place in further]:
            fresh[finding] = finding.narrowed_to(offenders)
    return [fresh[finding] for finding in after.findings if finding in fresh]


def _resolved(before: Snapshot, after: Snapshot, moves: Moves) -> list[Finding]:
    left = {key for finding in after.all_findings for key in _keys(finding, {})}
    return [finding for finding in before.findings if left.isdisjoint(_keys(finding, moves))]


def _keys(finding: Finding, moves: Moves) -> set[_Key]:
    """Return what a finding says, without line numbers and in the later paths: one key for each file at fault."""
    if finding.offenders:
        return {_key(finding, place.source, moves) for place in finding.offenders}
    subject = (finding.subject or finding.path).replace(finding.path, moves.get(finding.path, finding.path))
    return {_key(finding, subject, moves)}


def _key(finding: Finding, subject: str, moves: Moves) -> _Key:
    target = finding.target or ""
    # A statement's severity depends on its witness, which the two sides need not share.
    severity = "" if finding.judgement else finding.severity
    return finding.code, severity, moves.get(target, target), moves.get(subject, subject)


def _edited(before: Snapshot, after: Snapshot, path: str, *, suspected: bool) -> bool:
    """Tell whether a file differs in more than line ends, which git may change on checkout.

    If neither side can be read, `suspected` decides.
    """
    contents: list[bytes | None] = []
    for side in (before, after):
        try:
            contents.append(side.source.read(path).replace(b"\r\n", b"\n"))
        except Unreadable:
            contents.append(None)
    return suspected if contents == [None, None] else contents[0] != contents[1]


def _shown_edges(before: Graph, after: Graph) -> tuple[dict[Pair, Edge], dict[Pair, Edge]]:
    """Return each side's edges between boundaries or, if neither has any, those where the code first forks."""

    def among(graph: Graph, directory: str) -> dict[Pair, Edge]:
        return by_ends(without_relations(among_children(graph, directory)))

    if before.edges or after.edges:
        return by_ends(before.edges), by_ends(after.edges)
    both = _holder([place for graph in (before, after) if among(graph, place := fork(graph, paths.ROOT))])
    return among(before, both), among(after, both)


def _holder(some: Sequence[str]) -> str:
    return (posixpath.commonpath(some) if some else "") or paths.ROOT


def _inside_changes(before: Graph, after: Graph) -> tuple[list[Edge], list[Edge]]:
    """Return the edges between sibling directories of one boundary: those only in `before`, and only in `after`."""

    @cache
    def siblings(source: str, target: str) -> Pair | None:
        # Both sides' boundaries count, so that a new contract does not make the edges around it seem to go.
        if any(side.boundaries.nearest(source) != side.boundaries.nearest(target) for side in (before, after)):
            return None
        above = _holder((source, target))
        pair = paths.step_toward(above, source), paths.step_toward(above, target)
        return None if above in pair else pair

    def grouped(graph: Graph) -> dict[Pair | None, list[Import]]:
        found: dict[Pair | None, list[Import]] = defaultdict(list)
        for imported in graph.code.imports:
            if not imported.test:
                target = imported.target if imported.target in graph.tree.directories else paths.parent(imported.target)
                found[siblings(paths.parent(imported.source), target)].append(imported)
        return found

    def only(graph: Graph, own: Mapping[Pair | None, list[Import]], other: Container[Pair | None]) -> list[Edge]:
        pairs = {imported: pair for pair, imports in own.items() if pair and pair not in other for imported in imports}
        ends = {(imported.source, imported.target): pair for imported, pair in pairs.items()}
        return list(by_ends(graph.roll_up(pairs, lambda source, target: ends.get((source, target)))).values())

    old, new = grouped(before), grouped(after)
    return only(before, old, new), only(after, new, old)
