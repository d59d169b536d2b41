"""Running git, and asking it where a repository stands."""

import os
import re
import subprocess
import sys
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from ..core.errors import DriftmapError
from ..core.repository.history import Basis

# A repository's own config can name programs for these, and its code is never run.
_SETTINGS = ("-c", "core.fsmonitor=false", "-c", "log.showSignature=false")
# A git hook is given these, and they would override the root, or how a path is read.
_INHERITED = (
    *("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE"),
    *("GIT_LITERAL_PATHSPECS", "GIT_ICASE_PATHSPECS"),
)


_OLDEST = (2, 31)
"""An older git takes no settings from the environment, so a repository's filters could not be turned off."""


class GitFailed(DriftmapError):
    """git is absent, too old, or refused."""

    @property
    def summary(self) -> str:
        """The cause in a few words, for a footer."""
        first = str(self).partition("\n")[0]
        cause = re.sub(r"^(?:fatal|error): |(?: in repository at)? '/.*", "", first)
        return cause if cause == first else f"git failed: {cause}"


class GitMissing(GitFailed):
    """There is no git to run."""


class NotARepository(GitFailed):
    """The folder lies in no git repository."""


class Status(NamedTuple):
    basis: Basis
    changed: list[str]
    """The paths with uncommitted changes, from the top of the git repository."""
    untracked: list[str]
    """Those of them that git neither tracks nor ignores. Another checkout is one path, which ends in a slash."""


def command(root: Path, *arguments: str) -> list[str]:
    return ["git", "-C", str(root), "--no-optional-locks", *_SETTINGS, *arguments]


def environment() -> dict[str, str]:
    """With no protocol allowed, a partial clone cannot fetch the objects that it lacks."""
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    return kept | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "LC_ALL": "C"}


def run(root: Path, *arguments: str, variables: dict[str, str] | None = None, given: bytes = b"") -> str:
    """Put `--end-of-options` before a user's revision, and `--` before paths."""
    if (version := _version(os.environ.get("PATH"))) < _OLDEST:
        raise GitFailed("git {}.{} is too old: driftmap needs {}.{}".format(*version, *_OLDEST))
    return _run(command(root, *arguments), variables, given)


@cache
def _version(_search_path: str | None) -> tuple[int, ...]:
    numbers = [*re.findall(r"\d+", _run(["git", "--version"])), 0, 0]
    return tuple(map(int, numbers[:2]))


def _run(words: list[str], variables: dict[str, str] | None = None, given: bytes = b"") -> str:
    try:
        done = subprocess.run(
            words,
            capture_output=True,
            input=given,
            env=environment() | (variables or {}),
            check=False,
        )
    except OSError as error:
        raise GitMissing("git is not installed") from error
    if done.returncode:
        message = os.fsdecode(done.stderr).strip() or "git failed"
        raise (NotARepository if "not a git repository" in message else GitFailed)(message)
    return os.fsdecode(done.stdout)


@contextmanager
def streamed(root: Path, *arguments: str, given: Iterable[str] = ()) -> Generator[IO[bytes]]:
    """Give git some lines, and read its output as it comes. If it fails, the output only ends early."""
    with TemporaryFile() as lines:
        lines.write(os.fsencode("".join(f"{line}\n" for line in given)))
        lines.seek(0)
        words = command(root, *arguments)
        with subprocess.Popen(
            words, bufsize=1 << 16, stdin=lines, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=environment()
        ) as process:
            try:
                assert process.stdout
                _widen(process.stdout)
                yield process.stdout
            finally:
                process.kill()


def _widen(pipe: IO[bytes]) -> None:
    """Let git run further ahead of its reader, where the system allows it."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def prefix(root: Path) -> str:
    """Return where the root lies in its git repository, with a final slash unless it is the top."""
    return run(root, "rev-parse", "--show-prefix").removesuffix("\n")


class Directories(NamedTuple):
    own: Path
    """Where git keeps a working tree's HEAD and index."""
    common: Path
    """Where it keeps what all the working trees of the repository share."""


def directories(root: Path) -> Directories:
    own, common = (
        run(root, "rev-parse", "--path-format=absolute", option) for option in ("--git-dir", "--git-common-dir")
    )
    return Directories(Path(own.removesuffix("\n")), Path(common.removesuffix("\n")))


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
        [record[2:] for record in records if record[0] == "?"],
    )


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
