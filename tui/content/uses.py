"""A definition's uses, what it uses itself, and its detail."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...core.questions.statements import Judgement
from ...core.questions.uses import Mention, Use, UsesAnswer
from ...core.text import count
from ..page import Block, Excerpt, Page, Row, heading, para, section
from ..view import View
from .names import glyph, tail

_TITLES = (
    "Code",
    "Tests",
    "Overrides and implementations",
    "Through a base or an interface",
    "Code, matched by name only",
    "Tests, matched by name only",
)


def uses_page(view: View, answer: UsesAnswer) -> Page:
    statements = named_in(view, answer)
    rows = [_statement_row(statement) for statement in statements]
    rows = [heading("Named in contracts"), *rows] if rows else []
    for title, uses in zip(_TITLES, answer.sections, strict=True):
        rows += section(title, (use_row(answer, use) for use in uses))
    rows += section("Mentions", (_mention_row(answer, mention) for mention in answer.mentions_besides(statements)))
    files = count(answer.files, "file") if answer.uses else ""
    return Page(rows, answer.describe(), files)


def used_page(answer: UsesAnswer) -> Page:
    name = answer.definitions[0].name
    rows = [
        Row(
            target.id,
            (glyph(uses[0].provenance.kind), (target.name, ""), ("  ", ""), (tail(target.path), "muted")),
            ((f"line {uses[0].line}", "muted"),),
            partial(_evidence, f"{name} uses {target.id}", uses),
            target.id,
            uses[0].provenance,
        )
        for target, uses in answer.used.items()
    ]
    return Page(rows, f"{name} is known to use no other definition of this repository.")


def named_in(view: View, answer: UsesAnswer) -> Sequence[Judgement]:
    """Return the statements that name a definition, or none while the statements are still being checked."""
    return answer.statements_among(view.proof.statements) if view.proof else ()


def _statement_row(statement: Judgement) -> Row:
    place = statement.provenance
    label = (glyph("declared"), (place.place, ""))
    return Row(
        f"{place.place}\0{statement.text}",
        label,
        ((statement.verdict, "muted"),),
        lambda: [Excerpt([place])],
        place.source,
        place,
    )


def use_row(answer: UsesAnswer, use: Use) -> Row:
    source = answer.line_of(use)
    label = (glyph(use.provenance.kind), (f"{tail(use.path)}:{use.line}", ""), (f"  {source}", "muted"))
    user = use.within.id if use.within else use.path
    kind = (("write", "muted"),) if use.kind == "write" else ()
    return Row(
        f"{use.provenance.place}\0{use.target}", label, kind, partial(_evidence, user, [use]), user, use.provenance
    )


def _mention_row(answer: UsesAnswer, mention: Mention) -> Row:
    place, source = mention.provenance, answer.line_of(mention)
    label = (glyph(place.kind), (f"{tail(mention.path)}:{mention.line}", ""), (f"  {source}", "muted"))
    return Row(place.place, label, (), lambda: [Excerpt([place])], mention.path, place)


def _evidence(title: str, uses: Sequence[Use]) -> Iterator[Block]:
    yield para(title, "strong")
    if through := uses[0].through:
        yield para(f"This names {through.name}, which may dispatch to {uses[0].of.name}.", "muted")
    elif not uses[0].resolved:
        yield para("Only the name matches: this may be another definition's.", "muted")
    yield Excerpt([use.provenance for use in uses])
