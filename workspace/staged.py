"""What the next commit would hold: the last commit with the changes that are staged in git's index."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from ..core.repository.tree import Tree
from ..core.snapshot import Snapshot
from . import git
from .checkout import outer_ignore_files
from .history import GitHistory
from .log_format import changes_by_path
from .objects import GitEntry, RevisionSource
from .root import find_root
from .scan import Progress, scan_listed


def scan_staged(root: Path, progress: Progress | None = None) -> Snapshot:
    """Scan the index, from git's objects. Nothing is stashed, checked out or written."""
    try:
        prefix = git.prefix(root)
    except git.NotARepository as error:
        raise git.GitFailed("Nothing can be staged: this folder is not in a git repository.") from error
    basis, index = git.status(root).basis, _index_variables(root)
    staged = _changes(root, basis.commit, index)
    basis = replace(basis, uncommitted=len(staged), is_staged=True)
    source = RevisionSource(root, basis.commit, _absent_places(root, index), staged)
    snapshot = scan_listed(root, source, basis, source.listing(), outer_ignore_files(root, prefix), progress)
    return snapshot.altered(history=GitHistory(source.root, basis, source, changed=staged, index=index))


def _index_variables(root: Path) -> dict[str, str]:
    """Return the variables that name the index, which is a temporary one in `git commit -a` and `git commit PATH`.

    A hook may check another repository than the one that it runs in, and that one keeps its own index.
    """
    index = find_root(root) / os.environ.get("GIT_INDEX_FILE", "")
    is_foreign = (index.parent / "HEAD").exists() and not index.parent.samefile(git.directories(root).own)
    return {"GIT_INDEX_FILE": str(index)} if index.is_file() and not is_foreign else {}


def _changes(root: Path, commit: str | None, index: Mapping[str, str]) -> dict[str, GitEntry | None]:
    """Return what is staged for each path, which is None for a deletion. `git add -N` stages nothing."""
    start = commit or git.run(root, "hash-object", "-t", "tree", "--stdin").strip()
    options = (*git.PLAIN, "--cached", "--raw", "-z", "--no-renames", "--no-abbrev", "--ita-invisible-in-index")
    fields = git.run(root, "diff-index", *options, start, "--", variables=index).split("\0")
    changes: dict[str, GitEntry | None] = {}
    for path, facts in changes_by_path(fields):
        _, mode, _, object, status = facts.split()
        if status == "U":
            raise git.GitFailed(f"{path} has a merge conflict. Resolve it and stage it first.")
        changes[path] = None if status == "D" else GitEntry(mode, object)
    return changes


def _absent_places(root: Path, index: Mapping[str, str]) -> frozenset[str]:
    """Return what a sparse checkout leaves off the disk, which a partial clone has not fetched either."""
    records = git.run(root, "ls-files", "-z", "-v", variables=index).split("\0")[:-1]
    absent = [record[2:] for record in records if record[0] in "Ss" and not os.path.lexists(root / record[2:])]
    return frozenset(Tree([record[2:] for record in records], absent).absent_places if absent else ())
