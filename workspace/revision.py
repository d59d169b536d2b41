"""Git revisions: their snapshots, and the paths that changed between them."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from ..core.findings.check import Finding
from ..core.questions.diff.broken import newly_failing
from ..core.questions.diff.comparison import Comparison, compare, new_findings
from ..core.repository.history import Basis, NoHistory
from ..core.snapshot import Snapshot
from ..core.statements.judgement import Judgement
from . import git
from .checkout import outer_ignore_files
from .git import GitFailed, NotARepository
from .history import GitHistory
from .log_format import changes_by_path
from .objects import RevisionSource
from .scan import Progress, scan_directory, scan_listed


class RevisionRange(NamedTuple):
    """A change, between two commits' ids."""

    before: str | None
    """The commit at the start, or None before the first commit."""
    after: str | None
    """The commit at the end, or None for the working tree."""
    paths: list[str]
    """The changed paths, sorted. A renamed file is here under both names."""
    deleted: list[str]


def resolve(root: Path, revision: str) -> str:
    """Return the id of the commit that a person named. Only such ids are passed on to other git commands."""
    _prefix(root)
    try:
        return git.commit_named(root, revision)
    except GitFailed as error:
        raise GitFailed(f"{revision or 'An empty name'} is not a commit in this repository.{_hint(root)}") from error


def snapshot_at(
    root: Path,
    revision: str,
    progress: Progress | None = None,
    now: Snapshot | None = None,
    only: Collection[str] | None = None,
) -> Snapshot:
    """Scan a commit. To be compared with `now`, the working tree, it leaves unread what that has not checked out.

    If `only` names some files, no other file has an import.
    """
    commit = resolve(root, revision)
    source = RevisionSource(root, commit, frozenset(now.tree.absent_places if now else ()))
    snapshot = scan_listed(
        root,
        source,
        Basis(commit, is_checked_out=False),
        source.listing(),
        outer_ignore_files(root, _prefix(root)),
        progress,
        only,
    )
    return snapshot.altered(history=GitHistory(root, snapshot.basis, source))


def _with_base(commit: str | None, after: Snapshot) -> Snapshot:
    """Return a state with an earlier commit as a further witness, which is all that a short clone may have."""
    return after.with_history(after.history.with_base(commit)) if after.history.tip else after


def findings_since(root: Path, revision: str, now: Snapshot) -> tuple[Snapshot, list[Finding]]:
    """Return `now` with a revision as a witness, and the findings that the revision did not have."""
    if now.basis.is_staged and now.basis.commit is None:
        # A hook has the same arguments for the first commit, in which everything is new.
        return now, now.findings
    before = snapshot_at(root, revision, now=now).altered(history=NoHistory())
    after = _with_base(before.basis.commit, now)
    if after.findings and (changed := _changed_since(root, before, now)) is not None:
        before = before.with_searches_of(after, changed)
    return after, new_findings(before, after)


def statements_broken_since(root: Path, commit: str, now: Snapshot, scanned: Snapshot | None = None) -> list[Judgement]:
    """Return the statements that fail in `now`, and did not at a commit. `scanned` is that commit, if it is at hand."""
    after = _with_base(commit, now)

    def scan_before() -> Snapshot:
        before = (scanned or snapshot_at(root, commit, now=now)).altered(history=NoHistory())
        changed = _changed_since(root, before, now)
        return before if changed is None else before.with_searches_of(after, changed)

    return newly_failing(after, scan_before)


def compare_since(root: Path, revision: str, now: Snapshot, progress: Progress | None = None) -> Comparison:
    """Compare a revision with `now`, the working tree."""
    return compare_with_now(root, snapshot_at(root, revision, progress, now), now)


def compare_with_now(root: Path, before: Snapshot, now: Snapshot) -> Comparison:
    """Compare a commit with the working tree. Git says which files may differ, so the rest are not read again."""
    return compare(before, _with_base(before.basis.commit, now), _changed_since(root, before, now))


def _changed_since(root: Path, before: Snapshot, now: Snapshot) -> set[str] | None:
    tip = now.history.tip
    return {*_between(root, before.basis.commit, tip).paths, *now.history.uncommitted()} if tip else None


def compare_revisions(root: Path, revisions: str, progress: Progress | None = None) -> Comparison:
    """Compare the two ends of a range, or one revision and the working tree."""
    if not (ends := _range(root, revisions)):
        return compare_since(root, resolve(root, revisions), scan_directory(root, progress), progress)
    return compare_commits(root, *(snapshot_at(root, commit, progress) for commit in ends))


def compare_commits(root: Path, before: Snapshot, after: Snapshot) -> Comparison:
    changed = _between(root, before.basis.commit, after.basis.commit or "HEAD").paths
    old, new = before.also_private_in(lambda: after.privacy), after.also_private_in(lambda: before.privacy)
    return compare(old, _with_base(old.basis.commit, new), changed)


def resolve_since(root: Path, revisions: str) -> str:
    """Return a commit's id, or a range's two as `A..B`. A range that ends at a clean working tree is its start."""
    if not (ends := _range(root, revisions)):
        return resolve(root, revisions)
    work = _uncommitted(root)
    return ends[0] if work.before == ends[1] and not work.paths else "..".join(ends)


def span_of(root: Path, revisions: str | None) -> RevisionRange:
    """Return the change that is uncommitted, that a range makes, or that one commit makes from its first parent."""
    if revisions is None:
        return _uncommitted(root)
    if ends := _range(root, revisions):
        return _between(root, *ends)
    commit = resolve(root, revisions)
    return _between(root, _first_parent(root, commit), commit)


def _uncommitted(root: Path) -> RevisionRange:
    """Return the staged, unstaged and untracked changes."""
    prefix = _prefix(root)
    status = git.status(root)
    changed = sorted(path.removeprefix(prefix).removesuffix("/") or "." for path in status.changed)
    gone = [path for path in changed if not os.path.lexists(root / path) or _is_plain_folder(root / path)]
    return RevisionRange(status.basis.commit, None, changed, gone)


def _is_plain_folder(place: Path) -> bool:
    """Tell whether a path is a folder and no link or checkout. Git lists one only where it took a file's place."""
    return os.path.isdir(place) and not os.path.islink(place) and not os.path.exists(place / ".git")


def _range(root: Path, revisions: str) -> tuple[str, str] | None:
    """Read a range as `git diff` does: `A..B` starts at A, and `A...B` where B left A."""
    start, dots, end = revisions.partition("..." if "..." in revisions else "..")
    if not dots:
        return None
    before, after = resolve(root, start or "HEAD"), resolve(root, end or "HEAD")
    return _merge_base(root, before, after) if dots == "..." else before, after


def _prefix(root: Path) -> str:
    """Return where the root lies in its git repository."""
    try:
        return git.prefix(root)
    except GitFailed as error:
        cause = "this folder is not in a git repository" if isinstance(error, NotARepository) else str(error)
        raise GitFailed(f"This needs git history, but {cause}.") from error


def _hint(root: Path) -> str:
    if git.is_shallow(root):
        return " This is a shallow clone: `git fetch --unshallow` brings the rest of its history."
    return "" if git.run(root, "rev-list", "--all", "--max-count=1") else " It has no commits yet."


def _first_parent(root: Path, commit: str) -> str | None:
    # At the edge of a shallow clone git reports no parent, and every file would seem new. The object still names it.
    second_line = git.run(root, "cat-file", "commit", commit).split("\n", 2)[1]
    if not second_line.startswith("parent "):
        return None
    try:
        return git.commit_named(root, second_line.removeprefix("parent "))
    except GitFailed as error:
        raise GitFailed(f"The parent of {commit[:7]} is missing, so its change is unknown.{_hint(root)}") from error


def _merge_base(root: Path, first: str, second: str) -> str:
    try:
        return git.run(root, "merge-base", first, second).strip()
    except GitFailed as error:
        raise GitFailed(f"{first[:7]} and {second[:7]} have no commit in common.{_hint(root)}") from error


def _between(root: Path, before: str | None, after: str) -> RevisionRange:
    # Plumbing that lists names runs no external diff or textconv program.
    options = ("-r", "-z", "--name-status", "--no-renames", "--no-commit-id", "--root", *git.PLAIN)
    fields = git.run(root, "diff-tree", *options, *filter(None, (before, after)), "--").split("\0")
    changes = sorted(changes_by_path(fields))
    return RevisionRange(
        before, after, [path for path, _ in changes], [path for path, status in changes if status == "D"]
    )
