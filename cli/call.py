"""What every command shares: `--root`, `--json`, the scan, and how an answer is printed."""

import os
import sys
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial, wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ..core.repository.paths import ROOT
from ..core.snapshot import Snapshot, Unknown
from ..workspace.collector import leave_until_exit
from ..workspace.root import choose_root
from ..workspace.scan import Meanwhile, Progress, scan_directory
from .forms import QUOTING_THE_PAST, Json, envelope, written

_SLOW_SECONDS = 0.5

if TYPE_CHECKING:
    from rich.console import RenderableType


@contextmanager
def scan_progress() -> Generator[Progress | None]:
    """Show a line on a terminal's stderr while a slow scan runs."""
    if not sys.stderr.isatty():
        yield None
        return
    start = time.monotonic()
    shown = ""

    def report(done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() - start > _SLOW_SECONDS:
            shown = f"Reading {done:,} of {total:,} source files"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)


@dataclass
class Call:
    name: str
    root: Path
    as_json: bool

    @cached_property
    def snapshot(self) -> Snapshot:
        return self.scan()

    def scan(self, meanwhile: Meanwhile | None = None) -> Snapshot:
        with scan_progress() as progress:
            snapshot = scan_directory(self.root, progress, meanwhile=meanwhile)
        leave_until_exit(snapshot)
        return snapshot

    def path(self, given: str) -> str:
        """Read a path argument from the current directory if it is there, and else from the root."""
        full = Path(os.path.abspath(given))
        for place in (full, full.resolve()):
            if (
                place.is_relative_to(self.root)
                and (inside := place.relative_to(self.root).as_posix()) in self.snapshot.tree
            ):
                return inside
        return self.snapshot.require(given)

    def path_or_root(self, given: str | None) -> str:
        return self.path(given) if given else ROOT

    def subject(self, given: str) -> str:
        return self.snapshot.require_subject(given, self.path)

    def answer(
        self,
        result: Callable[[], Json],
        plain: Callable[[], "str | Iterable[RenderableType]"],
        unknowns: Iterable[Unknown] = (),
    ) -> None:
        """Print one of the two forms. A string is printed as it is; renderables are followed by the basis."""
        if self.name in QUOTING_THE_PAST:
            result, plain = partial(_masked, result), partial(_masked, plain)
        if self.as_json:
            answer = written(envelope(self.name, self.snapshot, written(result()), unknowns))
            sys.stdout.writelines([*answer, "\n"])
            return
        shown = plain()
        if isinstance(shown, str):
            sys.stdout.write(shown)
            return
        from .terminal import basis_line, show

        show([*shown, basis_line(self.snapshot)])


def _masked(form: Callable[[], Any]) -> Any:
    """Return JSON or rows with their credentials masked. A string is Markdown, whose writer must mask it."""
    from rich.text import Text

    from ..core.questions.diff.masking import without_credentials

    if isinstance(answer := form(), dict | str):
        return answer if isinstance(answer, str) else without_credentials(answer)
    return [row if (plain := without_credentials(row.plain)) == row.plain else Text(plain) for row in answer]


def headless(function: Callable[..., int | None], kind: type[click.Command] = click.Command) -> click.Command:
    """Make a command of a function that takes a `Call` first, and may return an exit status."""

    @wraps(function)
    def run(root: Path | None, as_json: bool, **arguments: Any) -> None:
        context = click.get_current_context()
        status = function(Call(context.info_name or "", choose_root(root), as_json), **arguments)
        # Here a closed pipe ends the command quietly; left to the interpreter's exit, it would print an error.
        sys.stdout.flush()
        context.exit(int(status or 0))

    made = click.command(cls=kind)(run)
    made.params += [
        click.Option(["--root"], type=Path, metavar="DIR", help="The repository. Default: the git root above here."),
        click.Option(["--json", "as_json"], is_flag=True, help="Answer in JSON."),
    ]
    return made
