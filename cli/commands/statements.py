from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import click

from ...core.questions.last_review import describe_standings
from ...core.questions.statements import (
    KINDS,
    WORST_FIRST,
    Judgement,
    StatementsAnswer,
    StatementsRequest,
    ask_statements,
    describe_breakage,
    describe_tally,
)
from ..call import Call, headless
from ..forms import Json, provenance_json, standings_json, tally_json

if TYPE_CHECKING:
    from rich.text import Text

_MOST_EVIDENCE = 10
"""How many places a statement cites in JSON. A dependency may rest on thousands of imports."""
_MOST_DOUBTFUL = 20


@headless
@click.argument("path", required=False)
@click.option("--verdict", "verdicts", multiple=True, type=click.Choice(WORST_FIRST), help="Only these. May repeat.")
@click.option("--kind", "kinds", multiple=True, type=click.Choice(list(KINDS)), help="Only these. May repeat.")
@click.option("--all", "everything", is_flag=True, help="List those that hold or are unchecked too.")
def command(call: Call, path: str | None, verdicts: Sequence[str], kinds: Sequence[str], everything: bool) -> None:
    """List what the contracts state, with verdicts and evidence."""
    is_whole = bool(everything or verdicts or kinds)
    wanted = verdicts if is_whole or call.as_json else ("broken", "doubtful")
    answer = ask_statements(call.snapshot, StatementsRequest(call.path_or_root(path), wanted, kinds))
    call.answer(lambda: result(answer), lambda: plain(answer, is_whole))


def result(answer: StatementsAnswer) -> Json:
    return {
        "statements": list(map(_statement_json, answer.statements)),
        "summary": tally_json(answer.summary),
        "reviews": standings_json(answer.reviews),
    }


def _statement_json(statement: Judgement) -> Json:
    breakage = statement.breakage
    return {
        "path": statement.path,
        "line": statement.line,
        "kind": statement.kind,
        "text": statement.text,
        "verdict": statement.verdict,
        "reason": statement.reason,
        "finding": None if statement.waiver == "switched off" else statement.finding_id,
        "waiver": statement.waiver,
        "evidence": [provenance_json(place) for place in statement.evidence[:_MOST_EVIDENCE]],
        "broken_by": breakage and breakage.commit and breakage.commit.id,
        "moved_to": breakage and breakage.successor,
    }


def plain(answer: StatementsAnswer, is_whole: bool) -> "Iterator[Text]":
    from ..terminal import mark, text  # Rich is slow to import.

    for verdict, members in answer.by_verdict.items():
        if not members:
            continue
        shown = members if is_whole or verdict == "broken" else members[:_MOST_DOUBTFUL]
        yield mark(verdict).append(text(f" ({len(members):,})", "bold"))
        for statement in shown:
            about = " ".join(filter(None, (statement.kind, statement.waiver and f"({statement.waiver})")))
            yield (
                text(f"  {statement.provenance.place}  ")
                .append(text(statement.text, "bold"))
                .append(text(f"  {about}", "dim"))
            )
            yield text(f"      {explained(statement)}").append(text(_cited(statement), "dim"))
        if len(shown) < len(members):
            yield text(f"  … and {len(members) - len(shown):,} more (--verdict {verdict})", "dim")
        yield text("")
    yield text(describe_tally(answer.summary), "bold")
    if answer.reviews:
        yield text(describe_standings(answer.reviews))
    if not is_whole and answer.summary.total > len(answer.statements):
        yield text("--all lists every statement; --verdict and --kind choose some.", "dim")


def explained(statement: Judgement) -> str:
    return f"{statement.reason}. {describe_breakage(statement)}".strip()


def _cited(statement: Judgement) -> str:
    places = [place.place for place in statement.evidence[:1] if place.place not in statement.reason]
    ids = [f"id {statement.finding_id}"] if statement.finding_id and statement.waiver != "switched off" else []
    return "".join(f"  {part}" for part in (*places, *ids))
