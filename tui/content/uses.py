"""A use of a definition as a row, and the statements that name one."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...core.questions.statements import Judgement
from ...core.questions.uses import Use, UsesAnswer
from ..page import Block, Excerpt, Row, para
from ..view import View
from .names import glyph, tail


def named_in(view: View, answer: UsesAnswer) -> Sequence[Judgement]:
    """Return the statements that name a definition, or none while the statements are still being checked."""
    return answer.statements_among(view.proof.statements) if view.proof else ()


def use_row(answer: UsesAnswer, use: Use) -> Row:
    source = answer.line_of(use)
    label = (glyph(use.provenance.kind), (f"{tail(use.path)}:{use.line}", ""), (f"  {source}", "muted"))
    user = use.within.id if use.within else use.path
    kind = (("write", "muted"),) if use.kind == "write" else ()
    return Row(
        f"{use.provenance.place}\0{use.target}", label, kind, partial(_evidence, user, use), user, use.provenance
    )


def _evidence(title: str, use: Use) -> Iterator[Block]:
    yield para(title, "strong")
    if use.through:
        yield para(f"This names {use.through.name}, which may dispatch to {use.of.name}.", "muted")
    elif not use.resolved:
        yield para("Only the name matches: this may be another definition's.", "muted")
    yield Excerpt([use.provenance])
