from collections.abc import Iterator
from typing import TYPE_CHECKING

import click

from ...core.questions.rules import Breach, CheckedRule, RulesAnswer, RulesRequest, ask_rules, table_of
from ..call import Call, headless
from ..forms import Json, rule_counts_json, rule_words_json

if TYPE_CHECKING:
    from rich.text import Text

_MOST_LINES = 5


@headless
@click.argument("path", required=False)
@click.option("--all", "everything", is_flag=True, help="List every offending line.")
def command(call: Call, path: str | None, everything: bool) -> None:
    """List the import rules, with our reading of each and the lines that break it."""
    answer = ask_rules(call.snapshot.without_history(), RulesRequest(call.path_or_root(path)))
    call.answer(lambda: result(answer), lambda: plain(answer, None if everything else _MOST_LINES))


def result(answer: RulesAnswer) -> Json:
    return {"rules": list(map(_rule_json, answer.rules)), "summary": rule_counts_json(answer)}


def _rule_json(found: CheckedRule) -> Json:
    rule = found.rule
    return {
        "id": rule.id,
        **rule_words_json(rule),
        "status": found.status,
        "reason": found.reason,
        "keys": rule.reading and table_of(rule.reading),
        "subjects": rule.subjects if rule.is_unconfirmed else (),
        "decision": rule.decision,
        "proposed": rule.is_proposed,
        "waiver": found.waiver,
        "violations": list(map(_breach_json, found.breaches)),
    }


def _breach_json(breach: Breach) -> Json:
    imported = breach.imported
    chain = [{"from": step.source, "to": step.target, "line": step.line} for step in breach.chain]
    return {"from": imported.source, "to": imported.target, "line": imported.line, "chain": chain}


def plain(answer: RulesAnswer, most: int | None) -> "Iterator[Text]":
    from ..terminal import hint, mark, text  # Rich is slow to import.

    for status, members in answer.by_status.items():
        if not members:
            continue
        yield mark(status).append(text(f" ({len(members):,})", "bold"))
        for found in members:
            rule = found.rule
            about = "  ".join(filter(None, (rule.reading and rule.reading.kind, rule.decision, found.waiver)))
            yield text(f"  {rule.provenance.place}").append(text(f"  id {rule.id}  {about}".rstrip(), "dim"))
            yield from [text(f"      “{said}”")] if (said := rule.reason if rule.is_in_config else rule.text) else []
            yield from [text(f"      {found.reading}", "bold")] if found.reading else []
            yield text(f"      {found.reason}.", "dim")
            for breach in found.breaches[:most]:
                route = "".join(f" → {step.target}" for step in (breach.imported, *breach.chain))
                yield text(f"        {breach.imported.provenance.place}{route}")
            if most and len(found.breaches) > most:
                yield text(f"        … and {len(found.breaches) - most:,} more (--all)", "dim")
        yield text("")
    yield text(f"{answer.totals}.", "bold")
    if not answer.rules:
        yield text(
            "Write one in an AGENTS.md, such as “Must not import `src/ui`.”, or as [[rules]] in the config.", "dim"
        )
    elif answer.by_status["unconfirmed"]:
        yield hint("`driftmap confirm ID` enforces a reading, and `driftmap dismiss ID` rejects it.")
