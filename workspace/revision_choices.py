"""The changes that a person may want to review: this branch, other branches, recent commits, or one that is typed."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from . import git
from .git import GitFailed
from .revision import resolve, resolve_since, span_of

_FIRST_BRANCHES, _MOST_BRANCHES, _MOST_COMMITS = 5, 300, 200
_TRUNKS = ("main", "master", "trunk", "develop")


class Compared(NamedTuple):
    """The two ends of a change, and what a person calls it."""

    name: str
    start: str
    end: str = ""
    """The commit that is shown in place of the working tree, if any."""


class RevisionChoice(NamedTuple):
    label: str
    remark: str
    name: str
    revisions: str
    """A revision or a range, as `--since` takes it."""


class _Branch(NamedTuple):
    ref: str
    name: str
    date: str
    is_current: bool
    leads_to: str


def compared(root: Path, revisions: str, name: str = "") -> Compared:
    """Find the ends of a revision or a range. Raises `GitFailed`."""
    start, _, end = resolve_since(root, revisions).partition("..")
    return Compared(name or (revisions if ".." in revisions else f"against {revisions}"), start, end)


def typed_choice(root: Path, text: str) -> RevisionChoice | None:
    """Return the choice for what a person has typed, if git knows it."""
    try:
        found = compared(root, text)
    except GitFailed:
        return None
    return RevisionChoice(text if ".." in text else f"Everything since {text}", found.start[:7], found.name, text)


def revision_choices(root: Path) -> list[RevisionChoice]:
    """Return the likely choices, the likeliest first. Raises `GitFailed` if there is no commit."""
    tip, branches = resolve(root, "HEAD"), _branches(root)
    trunk = _trunk(branches)
    choices = list(_this_branch(root, tip, trunk)) if trunk else []
    if files := len(span_of(root, None).paths):
        choices.append(RevisionChoice("Uncommitted work", f"+{files:,}", "uncommitted work", tip))
    others = _other_branches(root, branches, trunk) if trunk else []
    return [*choices, *others[:_FIRST_BRANCHES], *_commits(root, tip), *others[_FIRST_BRANCHES:]]


def _branches(root: Path, *options: str) -> list[_Branch]:
    """Return the local and the remote branches, the latest first."""
    fields = "%(refname)%00%(refname:short)%00%(committerdate:short)%00%(HEAD)%00%(symref)"
    listed = git.run(
        root, "for-each-ref", "--sort=-committerdate", f"--format={fields}", *options, "refs/heads", "refs/remotes"
    )
    rows = (row.split("\0") for row in listed.split("\n") if row)
    return [_Branch(ref, name, date, head == "*", target) for ref, name, date, head, target in rows]


def _trunk(branches: list[_Branch]) -> _Branch | None:
    """Return the branch that others are merged into: the remote's default, or one with a usual name."""
    by_ref = {branch.ref: branch for branch in branches}
    default = by_ref.get("refs/remotes/origin/HEAD")
    usual = (f"refs/{place}/{name}" for name in _TRUNKS for place in ("heads", "remotes/origin"))
    known = (by_ref[ref] for ref in (default.leads_to if default else "", *usual) if ref in by_ref)
    return next(known, None) or next((branch for branch in branches if branch.is_current), None)


def _this_branch(root: Path, tip: str, trunk: _Branch) -> Iterator[RevisionChoice]:
    """Yield the work since the tip left the trunk, if there is any. The uncommitted work is a part of it."""
    with suppress(GitFailed):
        base = git.run(root, "merge-base", trunk.ref, tip).strip()
        if base != tip:
            yield RevisionChoice(
                f"This branch, against {trunk.name}", f"from {base[:7]}", f"against {trunk.name}", base
            )


def _other_branches(root: Path, branches: list[_Branch], trunk: _Branch) -> list[RevisionChoice]:
    """Return the branches that the trunk has not merged. One that is both local and remote is listed once."""
    local = {branch.name for branch in branches if branch.ref.startswith("refs/heads/")}
    return [
        RevisionChoice(
            f"Branch {branch.name}",
            branch.date,
            f"{branch.name} against {trunk.name}",
            f"{trunk.ref}...{branch.ref}",
        )
        for branch in _branches(root, f"--no-merged={trunk.ref}")
        if not (branch.is_current or branch.leads_to)
        and not (branch.ref.startswith("refs/remotes/") and branch.name.partition("/")[2] in local)
    ][:_MOST_BRANCHES]


def _commits(root: Path, tip: str) -> Iterator[RevisionChoice]:
    """Yield each recent commit's own change. That of a merge is all that its branch brought."""
    # Plumbing, since `git log` may run the program that the repository's config names to check signatures.
    options = ("--first-parent", f"--max-count={_MOST_COMMITS}", "--format=%H%x00%P%x00%cs%x00%s")
    for row in git.ask(root, "rev-list", *options, tip, "--").split("\n"):
        if row.count("\0") == 3:
            id, parents, date, subject = row.split("\0")
            if parents:
                yield RevisionChoice(f"{id[:7]} {subject}", date, f"commit {id[:7]}", f"{parents.split()[0]}..{id}")
