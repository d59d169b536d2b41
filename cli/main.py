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

GROUPS = {
    "Start here": {
        "explore": "Browse the code beside its AGENTS.md files (the default)",
        "demo": "Try the explorer on a small sample repository",
        "check": "Report where the AGENTS.md files and the code disagree",
        "setup": "Give your coding agent the MCP server and the stop hook",
    },
    "Correct the AGENTS.md files": {
        "discover": "List suggested edits, or show the case for one",
        "apply": "Show the diff of suggested edits, and write it if you agree",
        "dismiss": "Reject a suggestion or accept a finding, so it stays gone",
        "review": "Ask your agent or a model to correct what no check can",
        "brief": "Write the prompt for such a review, to use in any chat",
        "propose": "Verify a model's reply to a brief, and suggest its edits",
        "statements": "List what the files state, with verdicts and evidence",
        "audit": "Check the citations in any Markdown files",
    },
    "Understand the architecture": {
        "graph": "Show the parts of the code and how they depend on each other",
        "imports": "List the imports of the files under a path",
        "why": "Show the chains of imports from one path to another",
        "plan": "Try moves and cuts before making them, or end a cycle",
        "hotspots": "List the large files that change most, and who knows them",
        "report": "Write one Markdown page about the architecture",
        "gaps": "List what the repository does not know about itself",
    },
    "Enforce rules about imports": {
        "rules": "List the rules, and the lines that break them",
        "confirm": "Enforce a rule whose wording is unclear",
        "claim": "Find the reasons for a rule or a note",
    },
    "Judge a change": {
        "uses": "Show where a definition is used",
        "impact": "Show what a change would affect, and the tests to run",
        "touches": "Show the impact of uncommitted work, a commit or a branch",
        "diff": "Compare the dependencies and interfaces of two revisions",
    },
    "Give an agent context": {
        "slice": "Cut the context for a path or a task, within a token budget",
        "skeleton": "Print purposes, rules, owners and dependencies, with no code",
        "search": "Rank files, AGENTS.md files and notes by words",
        "context": "Show which instruction files each agent loads, and misses",
        "mcp": "Serve all this to agents over the Model Context Protocol",
        "hook": "Tell an agent which instructions its change put at stake",
    },
}
"""The commands by job, as `--help` lists them. Each is a module in `commands` that defines `command`."""
COMMANDS = tuple(name for group in GROUPS.values() for name in group)
_WRITE_FAILURES = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EAGAIN, errno.EPIPE)
"""A disk, a quota, a file or a pipe is full, or its reader has gone. None of these is driftmap's fault."""


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f".commands.{cmd_name}", __package__).command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))
        for job, summaries in GROUPS.items():
            with formatter.section(job):
                formatter.write_dl([(name.ljust(width), summary) for name, summary in summaries.items()])

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if args and args[0] in (*COMMANDS, "--help", "-h", "--version"):
            return super().parse_args(ctx, args)
        if args and not args[0].startswith("-") and not os.path.exists(args[0]):
            from difflib import get_close_matches

            hint = "".join(f" Did you mean `driftmap {name}`?" for name in get_close_matches(args[0], COMMANDS, 1))
            raise DriftmapError(f"{args[0]} is not a command, and no such directory exists.{hint}")
        return super().parse_args(ctx, ["explore", *args])


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    subcommand_metavar="[DIR | COMMAND]",
    epilog="`driftmap COMMAND --help` describes a command and its options.",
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
