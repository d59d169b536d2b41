"""The rows of a claim: a rule or note, and the case around it."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...core.claims.claim import Claim
from ..page import Block, Excerpt, Page, Para, Row, para
from .names import glyph, marked


def claims_page(text: str, claims: Sequence[Claim]) -> Page:
    rows = [
        Row(
            str(index),
            (glyph(each.provenance.kind), (each.text, "")),
            ((each.kind, "muted"),),
            partial(_detail, each),
            each.provenance.source,
            each.provenance,
        )
        for index, each in enumerate(claims)
    ]
    return Page(rows, "No ban, callout or note has those words. Try fewer, or a note's path.", title=f"Claims: {text}")


def _detail(claim: Claim) -> Iterator[Block]:
    yield para(claim.text, "strong")
    yield Para((marked(claim.provenance.kind), (f"  {claim.provenance.place}", "muted")))
    for title, ties in claim.sections.items():
        yield from (para(), para(title, "strong")) if ties else ()
        for tie in ties:
            line = (
                (tie.name, "accent"),
                (f" {tie.why}" if tie.why else "", ""),
                (f"  {tie.provenance.place}", "muted"),
            )
            yield Para(line, ((f"{'  ' * min(tie.hop, 5)}{tie.relation} ", "muted"),))
    yield from (para(), para("Missing", "strong")) if claim.missing else ()
    yield from (Para(((lack.text, ""),), (("  ? ", "warning"),)) for lack in claim.missing)
    yield para()
    yield Excerpt([claim.provenance])
