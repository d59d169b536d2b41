"""The rows of the list of rules."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...core.legend import MARKS
from ...core.questions.rules import Breach, CheckedRule, Rule, RulesAnswer
from ...core.repository import paths
from ..keymap import key_for
from ..page import Block, Excerpt, Page, Para, Row, field, para, section
from .names import marked

_MOST_LINES = 200


def rules_page(answer: RulesAnswer, selection: str) -> Page:
    rows: list[Row] = []
    for status, members in answer.by_status.items():
        rows += section(status.capitalize(), map(_row, members), status)
    ban, layers = key_for("depends", "ban"), key_for("map", "layers")
    empty = (
        "There are no rules here. Write one in an AGENTS.md, such as “Must not import `src/ui`.”, or draft one: "
        f"{ban} on an edge bans it, and {layers} in the map keeps today's layers."
    )
    return Page(rows, empty, answer.totals if rows else "", f"Rules of {paths.describe(selection)}")


def confirming_hint(rule: Rule, context: str) -> Para:
    has_choice = rule.has_choice_of_subject and rule.subjects[1:]
    choice = f", and {key_for(context, 'choose_subject')} lets you choose its subject first" if has_choice else ""
    return para(f"{key_for(context, 'accept')} confirms this reading{choice}. The contract stays as it is.", "muted")


def breach_excerpt(breaches: Sequence[Breach]) -> Excerpt:
    steps = (step for breach in breaches[:_MOST_LINES] for step in (breach.imported, *breach.chain))
    return Excerpt(list(dict.fromkeys(step.provenance for step in steps)))


def _row(found: CheckedRule) -> Row:
    rule, breaches = found.rule, found.breaches
    return Row(
        rule.id,
        (
            (f" {MARKS[found.status].glyph} ", found.status),
            (found.reading or rule.text, "" if found.reading else "muted"),
        ),
        ((f"{len(breaches):,}" if breaches else rule.decision or "", "waived" if found.waiver else found.status),),
        partial(_detail, found),
        breaches[0].imported.source if breaches else rule.provenance.source,
        rule.provenance,
        found,
    )


def _detail(found: CheckedRule) -> Iterator[Block]:
    rule = found.rule
    about = "  ".join(filter(None, (rule.reading and rule.reading.kind, rule.decision, found.waiver, rule.id)))
    yield Para((marked(found.status), (f"  {about}", "muted")))
    if said := rule.reason if rule.is_in_config else rule.text:
        yield field("It says", (said, "declared"))
    if found.reading:
        yield field("We read", (found.reading, "strong"))
    yield para(f"{found.reason}.")
    if rule.is_unconfirmed:
        yield confirming_hint(rule, "rules")
    yield para()
    yield Excerpt([rule.provenance])
    if found.breaches:
        yield from (para(), breach_excerpt(found.breaches))
