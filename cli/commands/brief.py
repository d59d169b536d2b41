from collections.abc import Mapping

import click

from ...core.questions.briefs.answer import BRIEF_BUDGET, BriefAnswer, BriefRequest, ask_brief
from ...core.text import one_line
from ...workspace import clipboard
from ...workspace.collector import collector_paused
from ...workspace.revision import resolve
from ...workspace.tokens import count_tokens
from ..call import Call, headless
from ..forms import Json

audit_option = click.option("--audit", is_flag=True, help="Check every line, and not only what has changed.")


@headless
@click.argument("path", required=False)
@click.option("--since", metavar="REV", help="The change since REV. Default: since each contract's last review.")
@audit_option
@click.option("--budget", type=int, default=BRIEF_BUDGET, show_default=True, metavar="N", help="Tokens for each.")
@click.option("--copy", is_flag=True, help="Also copy the text to the clipboard.")
def command(call: Call, path: str | None, since: str | None, audit: bool, budget: int, copy: bool) -> None:
    """Write what a model needs to correct each contract that is at stake.

    Give the text to any model, and its reply to `driftmap propose`. A contract that has never been reviewed gets an
    audit of all of its lines.
    """
    if audit and since is not None:
        raise click.UsageError("Give --audit or --since, but not both.")
    commit = None if since is None else resolve(call.root, since)
    with collector_paused():
        answer = ask_brief(call.snapshot, BriefRequest(count_tokens, path and call.path(path), commit, budget, audit))
    # Printed first, so that the text is not lost where there is no clipboard.
    call.answer(lambda: result(answer), lambda: answer.text)
    if not call.as_json:
        for skipped, reason in answer.skipped.items():
            click.echo(one_line(f"{skipped} has no brief. {reason}"), err=True)
    if copy and answer.briefs:
        click.echo(f"Copied {answer.summary} to {clipboard.copy(answer.text)}.", err=True)
    elif not (call.as_json or answer.briefs):
        click.echo(f"{answer.summary}.", err=True)


def result(answer: BriefAnswer) -> Json:
    return {
        "briefs": [
            {
                "contract": brief.contract,
                "base": brief.base,
                "text": brief.text,
                "tokens": brief.tokens,
                "at_stake": brief.at_stake,
                "left_out": brief.left_out,
                "complete": brief.is_complete,
            }
            for brief in answer.briefs
        ],
        "skipped": skipped_json(answer.skipped),
    }


def skipped_json(skipped: Mapping[str, str]) -> list[Json]:
    return [{"path": path, "reason": reason} for path, reason in sorted(skipped.items())]
