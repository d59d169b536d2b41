from collections.abc import Iterator
from functools import cache

import click
from rich.text import Text

from ...core.questions.context import (
    AGENT_NAMES,
    AgentContext,
    ContextAnswer,
    ContextFile,
    ContextRequest,
    MissedContract,
    RepeatedText,
    ask_context,
)
from ...core.repository import paths
from ...workspace.tokens import count_tokens
from ..call import Call, headless
from ..forms import Json, provenance_json, rows_json
from ..terminal import all_option, columns, hint, section, text

AGENT_HELP = f"One of {', '.join(AGENT_NAMES)}. Default: all."


@headless
@click.argument("path", required=False)
@click.option("--agent", metavar="NAME", help=AGENT_HELP)
@click.option("--cwd", metavar="DIR", help="Where the agent starts. Default: the root.")
@all_option
def command(call: Call, path: str | None, agent: str | None, cwd: str | None, limit: int | None) -> None:
    """Show which instruction files each coding agent loads when it works on PATH, and which it misses."""
    start = call.path_or_root(cwd)
    request = ContextRequest(call.path(path) if path else start, cache(count_tokens), agent, start)
    answer = ask_context(call.snapshot, request)
    call.answer(lambda: result(answer), lambda: plain(answer, limit))


def result(answer: ContextAnswer) -> Json:
    return {"path": answer.path, "cwd": answer.cwd, "agents": [_agent_json(context) for context in answer.agents]}


def _agent_json(context: AgentContext) -> Json:
    return {
        "name": context.agent.name,
        "title": context.agent.title,
        "checked": context.agent.checked,
        "tokens": context.tokens,
        "files": rows_json(context.files),
        "repeated": [
            {"text": repeat.opening, "tokens": repeat.tokens, "places": [*map(provenance_json, repeat.places)]}
            for repeat in context.repeated
        ],
        "missed": [missed._asdict() for missed in context.missed],
    }


def plain(answer: ContextAnswer, limit: int | None) -> Iterator[Text]:
    start = "at the root" if answer.cwd == paths.ROOT else f"in {answer.cwd}"
    yield text(f"What an agent loads if it starts {start} and works on {paths.describe(answer.path)}", "bold")
    for context in answer.agents:
        yield Text("\n").append(text(context.agent.title, "bold")).append(text(f"  {context.total}"))
        rows = [_file_row(file) for file in context.unasked]
        if answer.agents[1:]:
            # What an agent misses of another tool's files is no news until one agent is asked about.
            rows += [_missed_row(missed) for missed in context.missed if missed.is_looked_for]
            yield from columns(rows)
            continue
        yield from columns(rows)
        yield from section("On request", context.loaded("on-request"), _file_row, limit)
        yield from section("Repeated", context.repeated, _repeat_row, limit)
        yield from section("Missed", context.missed, lambda missed: _missed_row(missed)[2:], limit)
    if answer.agents[1:]:
        yield Text("\n").append(hint("--agent NAME adds what loads on request, the repeats and every miss."))


def _file_row(file: ContextFile) -> list[Text | str]:
    link = f"a link to {file.real_path}" if file.real_path != file.path else ""
    remarks = text("; ".join(filter(None, (file.provenance.detail, link))), "dim")
    return [
        file.when,
        f"{file.tokens:>6,}",
        file.path,
        remarks.append(text(file.caution and f"; {file.caution}", "warning")),
    ]


def _repeat_row(repeat: RepeatedText) -> list[Text | str]:
    return [f"{repeat.tokens:>6,}", " and ".join(place.place for place in repeat.places), text(repeat.opening, "dim")]


def _missed_row(missed: MissedContract) -> list[Text | str]:
    return [text("missed", "warning"), "", missed.path, text(missed.reason, "dim")]
