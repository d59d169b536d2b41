"""Running git, and asking it where a repository stands."""

import os
import subprocess
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from ..core.errors import DriftmapError
from ..core.repository.history import Basis

# A repository's own config can name programs for these, and its code is never run.
_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
# A git hook is given these, and they would override the root, or how a path is read.
_INHERITED = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"),
    *("GIT_LITERAL_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)


class GitFailed(DriftmapError):
    """git is absent, or refused."""


class Status(NamedTuple):
    basis: Basis
    changed: list[str]
    """The paths with uncommitted changes, from the top of the git repository."""


def command(root: Path, *arguments: str) -> list[str]:
    return ["git", "-C", str(root), "--no-optional-locks", *_SETTINGS, *arguments]


def environment() -> dict[str, str]:
    """With no protocol allowed, a partial clone cannot fetch the objects that it lacks."""
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    return kept | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}


def run(root: Path, *arguments: str, variables: dict[str, str] | None = None) -> str:
    """Put `--end-of-options` before a user's revision, and `--` before paths."""
    try:
        done = subprocess.run(
            command(root, *arguments),
            capture_output=True,
            stdin=subprocess.DEVNULL,
            env=environment() | (variables or {}),
            check=False,
        )
    except OSError as error:
        raise GitFailed("git is not installed") from error
    if done.returncode:
        raise GitFailed(os.fsdecode(done.stderr).strip() or f"git {arguments[0]} failed")
    return os.fsdecode(done.stdout)


def status(root: Path, paths: Iterable[str] = (".",)) -> Status:
    """`paths` are the files and directories to look at, from `root`, and are never read as patterns."""
    # To see whether a submodule's files have changed, git would run under that repository's config.
    options = ("--porcelain=v2", "--branch", "-z", "--no-renames", "-uall", "--ignore-submodules=dirty")
    places = (f":(literal){path}" for path in paths)
    records = run(root, "status", *options, "--", *places, variables=_without_filters(root)).split("\0")[:-1]
    headers = dict(record.split(" ", 2)[1:] for record in records if record.startswith("# "))
    fields = {"1": 8, "u": 10, "?": 1}
    changed = sorted({record.split(" ", fields[record[0]])[-1] for record in records if record[0] in fields})
    commit, branch = headers.get("branch.oid"), headers.get("branch.head")
    return Status(
        Basis(None if commit == "(initial)" else commit, None if branch == "(detached)" else branch, len(changed)),
        changed,
    )


def basis(root: Path) -> Basis:
    try:
        return status(root).basis
    except GitFailed:
        return Basis()


def _without_filters(root: Path) -> dict[str, str]:
    """Return variables that turn off the clean filters in the repository's own config, which `git status` would run."""
    listed = run(root, "config", "--list", "--name-only", "--show-scope", "-z").split("\0")[:-1]
    own = (key for scope, key in zip(listed[::2], listed[1::2], strict=True) if scope in ("local", "worktree"))
    filters = sorted({key.rpartition(".")[0] for key in own if key.startswith("filter.")})
    keys = [f"{name}.{setting}" for name in filters for setting in ("clean", "process", "required")]
    given = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(given + len(keys))}
    for index, key in enumerate(keys, given):
        variables |= {f"GIT_CONFIG_KEY_{index}": key, f"GIT_CONFIG_VALUE_{index}": ""}
    return variables
