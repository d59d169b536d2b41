from collections.abc import Iterator

import click
from rich.text import Text

from ...core.questions.apply import ApplyRequest, ask_apply
from ...core.questions.discover import QUEUE_LIMIT, DiscoverAnswer, DiscoverRequest, ask_discover
from ...core.snapshot import Snapshot
from ...core.text import count
from ..call import Call, headless
from ..forms import Json
from ..terminal import hint, text
from ..triage import given_names, reading_rows, show_change, suggestion_rows, suggestions_json


@headless
@click.argument("names", metavar="[ID | PATH]...", nargs=-1)
@click.option("--all", "everything", is_flag=True, help=f"Go past the first {QUEUE_LIMIT} suggestions.")
def command(call: Call, names: tuple[str, ...], everything: bool) -> None:
    """List suggested edits, or show the whole case and the diff of those named.

    A PATH is a contract or its directory, and names all of that contract's suggestions.
    """
    snapshot, limit = call.snapshot, None if everything else QUEUE_LIMIT
    answer = ask_discover(snapshot, DiscoverRequest(limit=limit, names=given_names(call, names)))
    call.answer(
        lambda: result(snapshot, answer), lambda: _in_full(call, answer) if names else in_brief(snapshot, answer)
    )


def result(snapshot: Snapshot, answer: DiscoverAnswer) -> Json:
    return {
        "suggestions": suggestions_json(snapshot, answer.suggestions),
        "waiting": answer.waiting,
        "readings": [reading.rule.id for reading in answer.readings],
    }


def in_brief(snapshot: Snapshot, answer: DiscoverAnswer) -> Iterator[Text]:
    main, optional = answer.by_file("main"), answer.by_file("optional")
    for path, group in main:
        yield text(path, "bold")
        for suggestion in group:
            yield from suggestion_rows(suggestion, points=1)
    if answer.readings:
        yield text("Readings of rules, for `driftmap confirm`", "bold")
    for reading in answer.readings:
        yield from reading_rows(reading)
    if optional:
        yield Text("\n" if main else "").append(text("Optional: first lists, new contracts and owners", "bold"))
    for path, group in optional:
        yield text(path, "dim")
        for suggestion in group:
            yield from suggestion_rows(suggestion, points=0)
    yield from (text(fault, "warning") for fault in answer.faults)
    shown = len(answer.suggestions) + len(answer.readings)
    said = text(f"{count(shown, 'suggestion')}, all inferred." if shown else "There is nothing to suggest.", "bold")
    if answer.waiting:
        said.append(f" {answer.waiting:,} more wait behind them").append(hint(" (--all)", "")).append(".")
    if answer.rejected:
        said.append(f" {len(answer.rejected):,} rejected (`driftmap dismiss --list`).")
    if snapshot.tree.absent:
        said.append(" A sparse checkout gets no new contracts or owners, since part of it is unseen.")
    yield Text("\n" if shown else "").append(said)
    if shown:
        yield hint("Give an id or a file to `driftmap discover` for the whole case, or to `apply` or `dismiss`.")


def _in_full(call: Call, answer: DiscoverAnswer) -> Iterator[Text]:
    for path, group in answer.by_file():
        yield text(path, "bold")
        for suggestion in group:
            yield from suggestion_rows(suggestion)
        yield Text()
        yield from show_change(call.root, ask_apply(call.snapshot, ApplyRequest(group)).changes[0])
