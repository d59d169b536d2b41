"""Git revisions: their snapshots, and the paths that changed between them."""

from pathlib import Path
from typing import NamedTuple

from ..core.change import Comparison, compare
from ..core.model import Basis
from ..core.snapshot import Snapshot
from . import git
from .git import GitFailed
from .objects import RevisionSource
from .scan import Progress, scan


class Span(NamedTuple):
    """A change, between two commits' ids."""

    before: str | None
    """None before the first commit."""
    after: str | None
    """None for the working tree."""
    paths: list[str]
    """Sorted. A renamed file is here under both names."""


def resolve(root: Path, revision: str) -> str:
    """The id of the commit that a person named. Only such ids are passed on to other git commands."""
    _prefix(root)
    try:
        named = _verify(root, revision)
        return _verify(root, f"{named}^{{commit}}")
    except (GitFailed, ValueError) as error:
        raise GitFailed(f"{revision or 'An empty name'} is not a commit in this repository.{_hint(root)}") from error


def snapshot_at(root: Path, revision: str, progress: Progress | None = None) -> Snapshot:
    commit = resolve(root, revision)
    return scan(RevisionSource(root, commit), Basis(commit), progress)


def compare_since(root: Path, revision: str, now: Snapshot, progress: Progress | None = None) -> Comparison:
    """A revision against `now`, the working tree. Git says which files may differ, so the rest are not read again."""
    before = snapshot_at(root, revision, progress)
    work = uncommitted(root)
    committed = _between(root, before.basis.commit, work.before) if work.before else before.tree.sorted_files
    return compare(before, now, {*committed, *work.paths})


def uncommitted(root: Path) -> Span:
    """Staged, unstaged and untracked."""
    prefix = _prefix(root)
    basis, changed = git.status(root)
    return Span(basis.commit, None, [path.removeprefix(prefix).removesuffix("/") for path in changed])


def span_of(root: Path, revisions: str | None) -> Span:
    """Uncommitted work, one commit's change from its first parent, or a range as `git diff` reads it."""
    if revisions is None:
        return uncommitted(root)
    start, dots, end = revisions.partition("..." if "..." in revisions else "..")
    if not dots:
        after = resolve(root, revisions)
        before = _first_parent(root, after)
    else:
        before, after = resolve(root, start or "HEAD"), resolve(root, end or "HEAD")
        if dots == "...":
            before = _merge_base(root, before, after)
    return Span(before, after, _between(root, before, after))


def _verify(root: Path, name: str) -> str:
    found = git.run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name).strip()
    if not found.isalnum():
        raise GitFailed(f"{name} is not one object")
    return found


def _prefix(root: Path) -> str:
    """Where the root lies in its git repository."""
    try:
        return git.run(root, "rev-parse", "--show-prefix").removesuffix("\n")
    except GitFailed as error:
        cause = "this folder is not in a git repository" if "not a git repository" in str(error) else str(error)
        raise GitFailed(f"This needs git history, but {cause}.") from error


def _hint(root: Path) -> str:
    if git.run(root, "rev-parse", "--is-shallow-repository").strip() == "true":
        return " This is a shallow clone: `git fetch --unshallow` brings the rest of its history."
    return "" if git.run(root, "rev-list", "--all", "--max-count=1") else " It has no commits yet."


def _first_parent(root: Path, commit: str) -> str | None:
    # At the edge of a shallow clone git reports no parent, and every file would seem new. The object still names it.
    second_line = git.run(root, "cat-file", "commit", commit).split("\n", 2)[1]
    if not second_line.startswith("parent "):
        return None
    try:
        return _verify(root, f"{second_line.removeprefix('parent ')}^{{commit}}")
    except GitFailed as error:
        raise GitFailed(f"The parent of {commit[:7]} is missing, so its change is unknown.{_hint(root)}") from error


def _merge_base(root: Path, first: str, second: str) -> str:
    try:
        return git.run(root, "merge-base", first, second).strip()
    except GitFailed as error:
        raise GitFailed(f"{first[:7]} and {second[:7]} have no commit in common.{_hint(root)}") from error


def _between(root: Path, before: str | None, after: str) -> list[str]:
    # Plumbing that lists names runs no external diff or textconv program.
    options = ("-r", "-z", "--name-only", "--no-renames", "--no-commit-id", "--relative", "--root")
    return sorted(git.run(root, "diff-tree", *options, *filter(None, (before, after)), "--").split("\0")[:-1])
