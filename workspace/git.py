"""Running git, and asking it where a repository stands."""

import os
import re
import subprocess
import sys
from collections.abc import Generator, Iterable, Mapping
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, NamedTuple

from ..core.errors import DriftmapError
from ..core.repository.history import Basis

_SETTINGS = {
    # These name programs, and a repository's code is never run.
    "core.fsmonitor": "false",
    "log.showSignature": "false",
    # These would change an answer or its form, and the same history must give everyone the same findings.
    "color.ui": "false",
    "core.quotePath": "false",
    "core.useReplaceRefs": "true",
    "diff.indentHeuristic": "true",
    "diff.orderFile": os.devnull,
    "diff.renameLimit": "1000",
    "format.pretty": "medium",
    "i18n.logOutputEncoding": "UTF-8",
    "log.date": "default",
    "log.follow": "false",
    "mailmap.blob": "",
    "mailmap.file": os.devnull,
}
PLAIN = ("--relative", "--no-ext-diff", "--no-textconv", "--no-color", "--text", "--ignore-submodules=dirty")
"""The options of every diff. It has paths from the root, hides no change, and runs no program that a config names."""
REPOSITORY_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_COMMON_DIR", "GIT_INDEX_FILE")
"""A git hook is given these. They name a repository, wherever git then runs."""
_INHERITED = (
    *REPOSITORY_VARIABLES,
    # These are settings too.
    *("GIT_LITERAL_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS"),
    *("GIT_CONFIG", "GIT_DIFF_OPTS", "GIT_NO_REPLACE_OBJECTS"),
)
_REFUSED_FETCH = re.compile(r"lazy fetching disabled|from promisor remote|transport '.*' not allowed")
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


class NotFetched(GitFailed):
    """The answer needs an object that a partial clone has not fetched."""


class ContentLost(GitFailed):
    """A diff needs a file's old content, which the repository has lost."""


class Status(NamedTuple):
    """What `git status` says of a working tree."""

    basis: Basis
    changed: list[str]
    """The paths with uncommitted changes, from the top of the git repository."""
    untracked: list[str]
    """Those of them that git neither tracks nor ignores. Another checkout is one path, which ends in a slash."""


def _command(root: Path, *arguments: str) -> list[str]:
    settings = (word for name, value in _SETTINGS.items() for word in ("-c", f"{name}={value}"))
    return ["git", "-C", str(root), "--no-optional-locks", *settings, *arguments]


def _environment() -> dict[str, str]:
    """Return git's environment.

    With no protocol allowed, a partial clone cannot fetch the objects that it lacks. Unless told not to flush, git
    writes to a pipe once for each commit.
    """
    kept = {name: value for name, value in os.environ.items() if name not in _INHERITED}
    return kept | {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1", "GIT_FLUSH": "0", "LC_ALL": "C"}


def run(
    root: Path, *arguments: str, variables: Mapping[str, str] | None = None, given: bytes = b"", is_search: bool = False
) -> str:
    """Return git's output, or raise `GitFailed`. A search exits with 1 when it finds nothing, which is no failure.

    Put `--end-of-options` before a user's revision, and `--` before paths.
    """
    if (version := _version(os.environ.get("PATH"))) < _OLDEST:
        raise GitFailed("git {}.{} is too old: driftmap needs {}.{}".format(*version, *_OLDEST))
    return _run(_command(root, *arguments), variables, given, is_search)


@cache
def _version(_search_path: str | None) -> tuple[int, ...]:
    numbers = [*re.findall(r"\d+", _run(["git", "--version"])), 0, 0]
    return tuple(map(int, numbers[:2]))


def _run(
    words: list[str], variables: Mapping[str, str] | None = None, given: bytes = b"", is_search: bool = False
) -> str:
    try:
        done = subprocess.run(
            words,
            capture_output=True,
            input=given,
            env={**_environment(), **(variables or {})},
            check=False,
        )
    except OSError as error:
        raise GitMissing("git is not installed") from error
    if done.returncode and not (is_search and done.returncode == 1):
        raise _failure(done.returncode, done.stderr)
    return os.fsdecode(done.stdout)


def _failure(status: int, complaint: bytes) -> GitFailed:
    message = os.fsdecode(complaint).strip() or f"git failed with status {status}"
    if "not a git repository" in message:
        return NotARepository(message)
    if _REFUSED_FETCH.search(message):
        return NotFetched(message)
    return (ContentLost if re.search(r"unable to read [0-9a-f]{40}", message) else GitFailed)(message)


class RunningGit(NamedTuple):
    """A git process, with its output and the file that takes its errors."""

    process: "subprocess.Popen[bytes]"
    output: IO[bytes]
    complaint: IO[bytes]

    def failure(self) -> GitFailed:
        """Wait for git to end, and return why it did."""
        status = self.process.wait()
        self.complaint.seek(0)
        return _failure(status, self.complaint.read())


@contextmanager
def started(root: Path, *arguments: str, stdin: IO[bytes] | int) -> Generator[RunningGit]:
    """Run git for the length of a block, and then stop it."""
    words, pipe = _command(root, *arguments), subprocess.PIPE
    with (
        TemporaryFile() as complaint,
        subprocess.Popen(words, 1 << 16, stdin=stdin, stdout=pipe, stderr=complaint, env=_environment()) as process,
    ):
        try:
            assert process.stdout
            _widen(process.stdout)
            yield RunningGit(process, process.stdout, complaint)
        finally:
            # A forked worker may hold a pipe open, so closing it would not be enough.
            process.kill()
            if process.stdin:
                with suppress(OSError):
                    process.stdin.close()


@contextmanager
def started_with_lines(root: Path, *arguments: str, given: Iterable[str]) -> Generator[RunningGit]:
    """Run git for the length of a block, on some lines. They are in a file, so that it never waits for them."""
    with TemporaryFile() as lines:
        lines.write(os.fsencode("".join(f"{line}\n" for line in given)))
        lines.seek(0)
        with started(root, *arguments, stdin=lines) as running:
            yield running


@contextmanager
def streamed(root: Path, *arguments: str, given: Iterable[str] = ()) -> Generator[IO[bytes]]:
    """Give git some lines, and read its output as it comes.

    A block that ends normally must have read it all, and raises `GitFailed` if git failed. An exception stops git.
    """
    with started_with_lines(root, *arguments, given=given) as running:
        yield running.output
        if running.process.wait():
            raise running.failure()


@contextmanager
def reading_history() -> Generator[None]:
    """End a block early at what a partial clone lacks, or at one file's lost content. Name any other failure."""
    try:
        yield
    except (NotFetched, ContentLost):
        return
    except GitFailed as error:
        raise GitFailed(f"git could not read the history: {error}") from error


def ask(root: Path, *arguments: str, variables: Mapping[str, str] | None = None, is_search: bool = False) -> str:
    """Return git's answer about the past, which is empty if it needs what the clone lacks. Raises `GitFailed`."""
    with reading_history():
        return run(root, *arguments, variables=variables, is_search=is_search)
    return ""


def ask_with_renames(root: Path, name: str, *arguments: str, variables: Mapping[str, str] | None = None) -> str:
    """Return the changed files that a command lists, with renames found.

    Where the clone lacks the contents to compare, only files that were moved unchanged are found.
    """
    for likeness in ("-M", "-M100%"):
        with reading_history():
            return run(root, name, *PLAIN, likeness, "--name-status", "-z", *arguments, variables=variables)
    return ""


def _widen(pipe: IO[bytes]) -> None:
    """Let git run further ahead of its reader, where the system allows it."""
    if sys.platform == "linux":
        import fcntl

        with suppress(OSError):
            fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, 1 << 20)


def commit_named(root: Path, revision: str) -> str:
    """Return the id of the commit that any text names. Raises `GitFailed` if it names none."""
    try:
        return _object_named(root, f"{_object_named(root, revision)}^{{commit}}")
    except ValueError as error:
        raise GitFailed("A name cannot hold a NUL.") from error


def _object_named(root: Path, name: str) -> str:
    id = run(root, "rev-parse", "--verify", "--quiet", "--end-of-options", name).strip()
    if not id.isalnum():
        raise GitFailed(f"{name} is not one object")
    return id


def is_shallow(root: Path) -> bool:
    return ask(root, "rev-parse", "--is-shallow-repository").strip() == "true"


def prefix(root: Path) -> str:
    """Return where the root lies in its git repository, with a final slash unless it is the top."""
    return run(root, "rev-parse", "--show-prefix").removesuffix("\n")


class Directories(NamedTuple):
    own: Path
    """Where git keeps a working tree's HEAD and index."""
    common: Path
    """Where it keeps what all the working trees of the repository share."""


def directories(root: Path) -> Directories:
    return Directories(_directory(root, "--git-dir"), _directory(root, "--git-common-dir"))


def _directory(root: Path, option: str) -> Path:
    return Path(run(root, "rev-parse", "--path-format=absolute", option).removesuffix("\n"))


def status(root: Path, paths: Iterable[str] = (".",)) -> Status:
    """Ask git what has changed in some files and directories, which are given from `root` and are not patterns."""
    # To see whether a submodule's files have changed, git would run under that repository's config.
    options = ("--porcelain=v2", "--branch", "-z", "--no-renames", "-uall", "--ignore-submodules=dirty")
    places = (f":(literal){path}" for path in paths)
    records = run(root, "status", *options, "--", *places, variables=_without_filters(root)).split("\0")[:-1]
    headers = dict(record.split(" ", 2)[1:] for record in records if record.startswith("# "))
    fields = {"1": 8, "u": 10, "?": 1}
    changed = sorted({record.split(" ", fields[record[0]])[-1] for record in records if record[0] in fields})
    commit, branch = headers.get("branch.oid"), headers.get("branch.head")
    commit, branch = None if commit == "(initial)" else commit, None if branch == "(detached)" else branch
    untracked = [record[2:] for record in records if record[0] == "?"]
    return Status(Basis(commit, branch, len(changed), fetched=_fetched(root)), changed, untracked)


def _fetched(root: Path) -> frozenset[str]:
    """Return the commits at which a shallow clone ends, and the names of the packs that a partial clone has fetched."""
    common = _directory(root, "--git-common-dir")
    marks = {pack.name for pack in common.glob("objects/pack/*.promisor")}
    with suppress(FileNotFoundError):
        marks.update((common / "shallow").read_text().split())
    return frozenset(marks)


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
