"""Impact for a change that has been made, whose files may be gone or may mean nothing to the graph."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from ..code import CodeFile
from ..model import Unknown
from ..snapshot import Snapshot
from ..tree import Tree
from .links import links_of


def with_deleted(after: Snapshot, before: Snapshot, changed: Iterable[str]) -> Snapshot:
    """`after` with the files that the change deleted, so that what still imports or names them is linked to them."""
    deleted = before.tree.files.intersection(changed) - after.tree.files
    tree = Tree(after.tree.files | {path for path in deleted if path not in after.tree})
    # A deleted test is not one to run, so it comes back as a file of no language or package.
    restored = {
        path: CodeFile("", False, file.origin) if file.test else file
        for path, file in before.code.files.items()
        if path in deleted
    }
    broken = [
        each
        for each in before.code.imports
        if each.source in after.code.files and each.target in tree and each.target not in after.tree
    ]
    files = dict(sorted({**after.code.files, **restored}.items()))
    return replace(
        after, tree=tree, code=replace(after.code, files=files, imports=sorted([*after.code.imports, *broken]))
    )


def unmapped(snapshot: Snapshot, changed: Collection[str]) -> list[Unknown]:
    """The changed paths whose effect the graph cannot tell."""
    declaring = {each.provenance.source for each in (*snapshot.declared.declarations, *snapshot.declared.bans)}
    known = declaring.union(snapshot.declared.boundary_files, snapshot.code.files)
    found: list[Unknown] = []
    for path in sorted(changed):
        if path not in snapshot.tree:
            found.append(Unknown("unmapped-path", path, None, "it is ignored, or is not a file of the repository"))
        elif path not in known and not links_of(snapshot).groups(path):
            found.append(Unknown("unmapped-path", path, None, "it is not analysed, and nothing imports or names it"))
    return found
