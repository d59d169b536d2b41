"""Impact for a change that has been made, whose files may be gone or may mean nothing to the graph."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..code.model import CodeFile, Unknown
from ..code.uses.callers import callers_not_updated
from ..code.uses.changes import ChangedDefinition, code_change
from ..code.uses.model import Use
from ..declared.deliverables.deliverable import Deliverable
from ..repository import paths
from ..repository.source import CODE_LIMIT, Source
from ..repository.tree import Tree
from ..snapshot import Snapshot
from ..statements.judgement import Judgement
from .impact.answer import ImpactAnswer, ImpactRequest, ask_impact
from .impact.links import describe_way, impact_index


@dataclass(frozen=True)
class TouchesRequest:
    changed: Sequence[str]
    before: Snapshot | Source | None
    """The state before the change, if there was one. It must be a snapshot if the change deleted a file."""
    depth: int | None = None
    tests: bool = True
    types: bool = True
    broken: Sequence[Judgement] = ()
    """The statements that fail after the change, and did not before."""


class TouchedDeliverable(NamedTuple):
    deliverable: Deliverable
    files: list[str]


@dataclass(frozen=True)
class TouchesAnswer:
    impact: ImpactAnswer
    definitions: Sequence[ChangedDefinition]
    not_updated: Sequence[Use]
    """The callers of a changed signature that are written as they were."""
    deliverables: Sequence[TouchedDeliverable]
    unmapped: Sequence[Unknown]
    """The changed paths whose effect the graph cannot tell."""
    broken: Sequence[Judgement]

    @property
    def same_code(self) -> Sequence[str]:
        """The changed files in which no code changed."""
        return self.impact.request.same_code

    @property
    def others_named(self) -> list[Judgement]:
        """The statements that name a changed definition, and that the change did not break."""
        broken = {(one.provenance, one.span) for one in self.broken}
        return [one for one in self.impact.direct.statements if (one.provenance, one.span) not in broken]


def ask_touches(snapshot: Snapshot, request: TouchesRequest) -> TouchesAnswer:
    """Follow a change that ends at the snapshot."""
    known, before = snapshot, request.before
    if isinstance(before, Snapshot):
        known, before = _with_deleted(snapshot, before, request.changed), before.source
    files = [path for path in request.changed if path in known.tree.files]
    change = code_change(known.uses, before, snapshot.source, files)
    changed = [one.defined for one in change.definitions]
    same_code = [path for path in change.same_code if not impact_index(known).is_read_as_text(path)]
    subjects = [path for path in files if path not in same_code]
    asked = ImpactRequest(subjects, request.depth, request.tests, request.types, changed, change.members, same_code)
    return TouchesAnswer(
        ask_impact(known, asked),
        change.definitions,
        callers_not_updated(known.uses, before, snapshot.source, files, change.signatures),
        _touched_deliverables(known, files),
        unmapped(known, request.changed),
        request.broken,
    )


def describe_caller(use: Use) -> str:
    """Say what a caller does with a changed signature."""
    return f"{'overrides' if use.kind == 'override' else 'calls'} {use.of.name}{describe_way(use)}"


def _with_deleted(after: Snapshot, before: Snapshot, changed: Iterable[str]) -> Snapshot:
    """Return `after` with the files that the change deleted, so that what still imports or names them is linked."""
    deleted = before.tree.files.intersection(changed) - after.tree.files
    tree = Tree(
        after.tree.files | {path for path in deleted if path not in after.tree},
        after.tree.absent,
        after.tree.outer_ignore_files,
        after.tree.links,
    )
    # A deleted test is not one to run, so it comes back as a file of no language or package.
    restored = {
        path: CodeFile("", False, file.origin) if file.test else file
        for path, file in before.code.files.items()
        if path in deleted
    }
    broken = [
        imported
        for imported in before.code.imports
        if imported.source in after.code.files and imported.target in tree and imported.target not in after.tree
    ]
    files = dict(sorted({**after.code.files, **restored}.items()))
    code = replace(after.code, files=files, imports=sorted([*after.code.imports, *broken]))
    whole = after.altered(source=_Restored(after.source, before.source, deleted), tree=tree, code=code)
    return whole.also_private_in(lambda: before.privacy)


class _Restored:
    """Reads the deleted files as they were, so that a deleted deliverable still has its id."""

    def __init__(self, after: Source, before: Source, deleted: Collection[str]) -> None:
        self._after, self._before, self._deleted = after, before, deleted

    def list(self) -> Sequence[str]:
        return [*self._after.list(), *sorted(self._deleted)]

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        return (self._before if path in self._deleted else self._after).read(path, limit)


def _touched_deliverables(snapshot: Snapshot, changed: Iterable[str]) -> list[TouchedDeliverable]:
    """Return each deliverable with the changed files that lie in its directory or that its `code_paths` match."""
    deliverables = snapshot.declared.deliverables
    owners: dict[str, list[str]] = defaultdict(list)
    for directory, deliverable in deliverables.items():
        for path in (directory, *(named.target for named in deliverable.code)):
            owners[path].append(directory)
    files: dict[str, list[str]] = defaultdict(list)
    for path in sorted(changed) if owners else ():
        for directory in {directory for above in paths.lineage(path) for directory in owners.get(above, ())}:
            files[directory].append(path)
    return [TouchedDeliverable(deliverables[directory], files[directory]) for directory in sorted(files)]


def unmapped(snapshot: Snapshot, changed: Collection[str]) -> list[Unknown]:
    """Return the changed paths whose effect the graph cannot tell."""
    declaring = {
        declaration.provenance.source
        for declaration in (*snapshot.declared.dependencies, *snapshot.declared.relations, *snapshot.rules.all)
    }
    scopes = (deliverable.text_file for deliverable in snapshot.declared.deliverables.values() if deliverable.text_file)
    known = declaring.union(
        snapshot.declared.boundary_files.values(),
        snapshot.declared.by_any_name,
        snapshot.code.files,
        snapshot.declared.notes,
        scopes,
    )
    found: list[Unknown] = []
    for path in sorted(changed):
        if path not in snapshot.tree:
            found.append(Unknown("unmapped-path", path, None, "it is ignored, or is not a file of the repository"))
        elif path not in known and not impact_index(snapshot).groups(path):
            found.append(Unknown("unmapped-path", path, None, "it is not analysed, and nothing imports or names it"))
    return found
