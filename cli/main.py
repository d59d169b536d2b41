"""The entry point. A command's module is imported only when it is called, so headless ones never load Textual."""

import errno
import io
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import NoReturn, cast

import click

from ..core.errors import DriftmapError, internal_error
from ..core.text import printable
from ..workspace.collector import collect_rarely

COMMANDS = (
    "explore",
    "demo",
    "graph",
    "imports",
    "check",
    "statements",
    "rules",
    "confirm",
    "discover",
    "apply",
    "dismiss",
    "audit",
    "uses",
    "impact",
    "touches",
    "why",
    "diff",
    "hotspots",
    "report",
    "gaps",
    "slice",
    "search",
    "skeleton",
    "context",
    "claim",
    "brief",
    "propose",
    "review",
    "mcp",
    "setup",
    "hook",
)
"""Each is a module in `commands` that defines `command`."""
_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EAGAIN, errno.EPIPE)
"""A disk, a quota, a file or a pipe is full, or its reader has gone. None of these is driftmap's fault."""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f".commands.{cmd_name}", __package__).command if cmd_name in COMMANDS else None

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] in (*COMMANDS, "--help", "-h", "--version"):
            return super().parse_args(ctx, args)
        if args and not args[0].startswith("-") and not os.path.exists(args[0]):
            from difflib import get_close_matches

            hint = "".join(f" Did you mean `driftmap {name}`?" for name in get_close_matches(args[0], COMMANDS, 1))
            raise DriftmapError(f"{args[0]} is not a command, and no such directory exists.{hint}")
        return super().parse_args(ctx, ["explore", *args])


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"]}, subcommand_metavar="[DIR | COMMAND]"
)
@click.version_option(package_name="driftmap", message="driftmap %(version)s")
def driftmap() -> None:
    """Set what a repository's AGENTS.md files say beside what its code does.

    With no command, opens the explorer on DIR or the current repository.
    """


def _require_current_directory() -> None:
    try:
        os.getcwd()
    except FileNotFoundError as error:
        raise DriftmapError("The current directory no longer exists.") from error


def _run() -> None:
    # Python has no stream for a descriptor that was closed when it started.
    if not sys.stdout:
        raise DriftmapError("The output cannot be written: it is closed.")
    _require_current_directory()
    try:
        try:
            driftmap(prog_name="driftmap")
        finally:
            sys.stdout.flush()
    except Exception as error:
        cause = _first_error(error)
        if not (isinstance(cause, OSError) and cause.errno in _WRITE_FAILURES):
            raise
        raise DriftmapError(f"{cause.filename or 'The output'} cannot be written: {cause.strerror}.") from error


def _first_error(error: Exception) -> Exception:
    """Return the first error in a group. The MCP server writes from a group of tasks, which wraps their errors."""
    if not isinstance(error, ExceptionGroup):
        return error
    return _first_error(cast("ExceptionGroup[Exception]", error).exceptions[0])


def _fail(message: str, status: int) -> NoReturn:
    with suppress(OSError):
        click.echo(f"driftmap: {printable(message)}", err=True)
        if sys.argv[1:2] == ["hook"]:
            # An agent takes status 2 for an order to go on, and would never stop.
            status = 0
            click.echo("{}")
    for stream in filter(None, (sys.stdout, sys.stderr)):
        try:
            stream.flush()
        except OSError:
            # Python would try again as it exits, print a complaint of its own, and change the status to 120.
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(status)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
    collect_rarely()
    try:
        _run()
    except DriftmapError as error:
        _fail(str(error), error.exit_status)
    except Exception as error:
        if os.environ.get("DRIFTMAP_DEBUG"):
            raise
        _fail(f"{internal_error(error)} (DRIFTMAP_DEBUG=1 shows where)", 2)
