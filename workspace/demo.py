"""A throwaway copy of the sample repository, with a few commits that each left a sentence of a contract untrue."""

import os
import shutil
import tempfile
from collections.abc import Generator, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..core.errors import DriftmapError
from . import git

_SAMPLE = Path(__file__).with_name("sample")
_AUTHOR = "driftmap demo <demo@example.invalid>"
_FIRST_TIME = 1_736_935_200
"""15 January 2025. With fixed times, the commits have the same ids on every machine."""
_WEEK = 7 * 24 * 60 * 60
_WITHOUT_SETTINGS = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}

_SampleFiles = Mapping[str, bytes]

SAMPLE_REPLY = """\
{"proposals": [
  {"path": "src/shop/fraud/AGENTS.md", "line": 3, "old": "over 80", "new": "over 70",
   "why": "(A sample, written in advance.) The last commit lowered the threshold.",
   "evidence": [{"path": "src/shop/fraud/score.py", "quote": "HOLD_ABOVE = 70"}]},
  {"path": "src/shop/fraud/AGENTS.md", "line": 4, "old": "is 80 still right?", "new": "is 70 still right?",
   "why": "(A sample, written in advance.) The question names the old threshold.",
   "evidence": [{"path": "src/shop/fraud/score.py", "quote": "HOLD_ABOVE = 70"}]}
]}
"""
"""What a model might answer about the last commit, whose untrue sentence names nothing that a check could look up."""


def copy_sample(destination: Path) -> Path:
    try:
        # pip compiles the sample's Python files along with ours.
        shutil.copytree(
            _SAMPLE, destination, ignore=shutil.ignore_patterns("__pycache__"), copy_function=shutil.copyfile
        )
    except OSError as error:
        raise DriftmapError(f"The sample cannot be copied to {destination}: {error.strerror}.") from error
    return destination.resolve()


def make_demo(destination: Path) -> Path:
    """Copy the sample, and give it its history."""
    root = copy_sample(destination)
    _add_history(root)
    return root


@contextmanager
def temporary_sample() -> Generator[Path]:
    with tempfile.TemporaryDirectory(prefix="driftmap-demo-") as folder:
        yield make_demo(Path(folder, "shop"))


class _SampleCommit(NamedTuple):
    """A commit, as pairs of what was there before it and what took its place."""

    subject: str
    moves: tuple[tuple[str, str], ...] = ()
    rewordings: tuple[tuple[str, str], ...] = ()
    """They are made in every file but the Markdown, which is how the contracts fell behind."""

    def undone(self, files: _SampleFiles) -> _SampleFiles:
        before: dict[str, bytes] = {}
        for path, data in files.items():
            for old, new in self.moves:
                path = path.replace(new, old)
            for old, new in () if path.endswith(".md") else self.rewordings:
                data = data.replace(new.encode(), old.encode())
            before[path] = data
        return before


_STEPS = (
    _SampleCommit(
        "Rename the emails package to mail",
        moves=(("src/shop/emails/", "src/shop/mail/"),),
        rewordings=(("shop.emails", "shop.mail"),),
    ),
    _SampleCommit("Keep the schema beside its queries", moves=(("src/shop/schema.sql", "src/shop/db/schema.sql"),)),
    _SampleCommit("Call the lint target check", rewordings=(("lint:", "check:"), (".PHONY: lint", ".PHONY: check"))),
    _SampleCommit("Say that prices are formatted from cents", rewordings=(("format_price", "format_cents"),)),
    _SampleCommit("Hold more orders after a run of chargebacks", rewordings=(("HOLD_ABOVE = 80", "HOLD_ABOVE = 70"),)),
)


def _add_history(root: Path) -> None:
    """Make a fresh copy of the sample a git repository. Where git is missing or fails, it stays a plain folder.

    `fast-import` runs no hook or filter and signs nothing, so the user's own set-up has no bearing.
    """
    files = {path.relative_to(root).as_posix(): path.read_bytes() for path in root.rglob("*") if path.is_file()}
    try:
        git.run(
            root, "init", "--template=", "--initial-branch=main", "--object-format=sha1", variables=_WITHOUT_SETTINGS
        )
        git.run(root, "fast-import", "--quiet", variables=_WITHOUT_SETTINGS, given=b"".join(_commits(files)))
        git.run(root, "reset", "--quiet", variables=_WITHOUT_SETTINGS)
    except git.GitFailed:
        shutil.rmtree(root / ".git", ignore_errors=True)


def _commits(files: _SampleFiles) -> Iterator[bytes]:
    states = [files]
    for step in reversed(_STEPS):
        states.insert(0, step.undone(states[0]))
    subjects = ("Open the shop", *(step.subject for step in _STEPS))
    for number, (subject, state) in enumerate(zip(subjects, states, strict=True)):
        yield f"commit refs/heads/main\ncommitter {_AUTHOR} {_FIRST_TIME + number * _WEEK} +0000\n".encode()
        yield _sized(f"{subject}\n".encode()) + b"deleteall\n"
        yield from (f"M 100644 inline {path}\n".encode() + _sized(data) for path, data in sorted(state.items()))


def _sized(data: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(data), data)
