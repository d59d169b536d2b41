"""Running git, and asking it where a repository stands."""

import os
import subprocess
from pathlib import Path

from ..core.errors import DriftmapError
from ..core.model import Basis


class GitFailed(DriftmapError):
    """git is absent, or refused."""


def command(root: Path, *arguments: str) -> list[str]:
    # A repository's own config can name an fsmonitor program, and its code is never run.
    return ["git", "-C", str(root), "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments]


def run(root: Path, *arguments: str) -> str:
    """Put `--end-of-options` before a user's revision, and `--` before paths."""
    try:
        done = subprocess.run(command(root, *arguments), capture_output=True, stdin=subprocess.DEVNULL, check=False)
    except OSError as error:
        raise GitFailed("git is not installed") from error
    if done.returncode:
        raise GitFailed(os.fsdecode(done.stderr).strip() or f"git {arguments[0]} failed")
    return os.fsdecode(done.stdout)


def find_root(start: Path) -> Path:
    """The git root above `start`, else `start`."""
    return next((folder for folder in (start, *start.parents) if (folder / ".git").exists()), start)


def basis(root: Path) -> Basis:
    try:
        status = run(root, "status", "--porcelain=v2", "--branch", "-z", "--no-renames", "-uall", "--", ".")
    except GitFailed:
        return Basis()
    records = status.split("\0")[:-1]
    headers = dict(record.split(" ", 2)[1:] for record in records if record.startswith("# "))
    commit, branch = headers.get("branch.oid"), headers.get("branch.head")
    return Basis(
        None if commit == "(initial)" else commit,
        None if branch == "(detached)" else branch,
        len(records) - len(headers),
    )
