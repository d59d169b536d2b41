"""The stop hook. It runs after every turn of an agent, so it loads the scan only once something has changed."""

import json
import sys
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import click

from ...core.errors import DriftmapError
from ...workspace.collector import collector_paused, leave_until_exit
from ...workspace.conversations import AgentWork, Conversation
from ...workspace.git import commit_named
from ...workspace.root import choose_root, find_root

if TYPE_CHECKING:
    from ...core.questions.check import Finding
    from ...core.questions.reminder import Reminder
    from ...core.snapshot import Snapshot

_Event = dict[str, Any]


class _Hook(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        """Make a mistake in the options an error like any other, which lets the agent stop."""
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            raise DriftmapError(error.format_message()) from error


@click.command(cls=_Hook)
@click.option("--since", metavar="REV", help="Take all since REV for the agent's change.")
@click.option("--start", "is_start", is_flag=True, help="Only note how the files stand, as a conversation starts.")
@click.option("--root", type=Path, metavar="DIR", help="The repository. Default: the git root above the agent.")
def command(since: str | None, is_start: bool, root: Path | None) -> None:
    """Tell an agent that is about to stop which instructions its change put at stake.

    It reads the agent's event on the standard input, and always exits with 0. `driftmap setup` installs it.
    """
    event = _read_event()
    folder = event.get("cwd") or next(iter(event.get("workspace_roots") or ()), None)
    root = choose_root(root) if root or not folder else find_root(choose_root(Path(folder)))
    id = event.get("conversation_id") or event.get("session_id") or event.get("sessionId") or ""
    conversation, said = Conversation(root, str(id)), ""
    if is_start:
        # An agent also starts again after it has shortened its history, which may be in the middle of a change.
        if event.get("source") != "compact":
            conversation.start()
    elif _may_go_on(event) and (work := conversation.take_work(since and commit_named(root, since))):
        with collector_paused():
            reminder = _remind(root, work)
        conversation.note_raised(reminder.ids)
        said = reminder.text
    is_cursor = "conversation_id" in event or "loop_count" in event
    reply = {"followup_message": said} if is_cursor else {"decision": "block", "reason": said}
    click.echo(json.dumps(reply if said else {}))


def _read_event() -> _Event:
    try:
        event = cast("object", {} if sys.stdin.isatty() else json.loads(sys.stdin.buffer.read()))
    except ValueError:
        event = None
    if not isinstance(event, dict):
        raise DriftmapError("The hook needs an agent's event, as a JSON object, on the standard input.")
    return cast("_Event", event)


def _may_go_on(event: _Event) -> bool:
    """Tell whether a turn ended of itself, and no hook has yet made it go on."""
    is_continued = event.get("stop_hook_active") or event.get("loop_count")
    return not is_continued and event.get("status") not in ("aborted", "error")


def _remind(root: Path, work: AgentWork) -> "Reminder":
    from ...core.questions.reminder import ReminderRequest, ask_reminder
    from ...core.questions.rules_at_stake import CodeNeeded, code_needed
    from ...workspace.scan import is_resolved_alone, scan_directory

    snapshot = scan_directory(root, only=work.changed)
    leave_until_exit(snapshot)
    new: list[Finding] = []
    if needed := code_needed(snapshot, work.since, work.changed, is_resolved_alone):
        only = work.changed if needed is CodeNeeded.CHANGED_FILES else None
        new = _new_violations(root, work.since, snapshot if only else scan_directory(root), only)
    return ask_reminder(snapshot, ReminderRequest(work.since, work.untouched, work.raised, new))


def _new_violations(root: Path, since: str, now: "Snapshot", only: Collection[str] | None) -> "list[Finding]":
    from ...core.questions.diff.comparison import new_violations
    from ...workspace.revision import snapshot_at

    return new_violations(snapshot_at(root, since, now=now, only=only), now) if now.rules.violations else []
