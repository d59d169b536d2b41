from collections.abc import Iterator, Sequence

import click
from rich.text import Text

from ...core.claims.claim import CLAIM_LIMIT, Claim, ClaimLink, MissingSupport, claim
from ...core.snapshot import Snapshot
from ..call import Call, headless
from ..forms import Json, provenance_json
from ..listing import all_option, section
from ..terminal import mark, text


@headless
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@all_option
def command(call: Call, words: tuple[str, ...], limit: int | None) -> None:
    """Find the rule or note that TEXT names, with its grounds, evidence and uses."""
    found = claim(call.snapshot, " ".join(words))
    bound = limit and CLAIM_LIMIT
    call.answer(lambda: result(found, bound), lambda: _plain(call.snapshot, found, bound, limit))


def result(found: Sequence[Claim], limit: int | None = CLAIM_LIMIT) -> Json:
    return {"claims": [_claim_json(each) for each in found[:limit]], "total": len(found)}


def _claim_json(found: Claim) -> Json:
    def rows(entries: Sequence[ClaimLink | MissingSupport]) -> list[Json]:
        return [each._asdict() | {"provenance": provenance_json(each.provenance)} for each in entries]

    return {
        "kind": found.kind,
        "text": found.text,
        "path": found.provenance.source,
        "provenance": provenance_json(found.provenance),
        "missing": rows(found.missing),
    } | {title.lower().replace(" ", "_"): rows(ties) for title, ties in found.sections.items()}


def _plain(snapshot: Snapshot, found: Sequence[Claim], bound: int | None, limit: int | None) -> Iterator[Text]:
    if not found:
        stated = snapshot.declared.notes or snapshot.declared.bans
        yield text(
            "No rule or note holds half of these words. `driftmap search` looks in every file."
            if stated
            else "This repository has no bans and no notes. A note is a Markdown file with a Relations section."
        )
    for index, each in enumerate(found[:bound]):
        yield from [Text()] if index else []
        yield text(each.text, "bold")
        yield mark("declared").append(text(f"  {each.kind}  {each.provenance.place}", "dim"))
        for title, ties in each.sections.items():
            yield from section(title, ties, _tie_row, limit)
        yield from section("Missing", each.missing, _lack_row, limit)
    if bound and len(found) > bound:
        yield text(f"\n… and {len(found) - bound:,} more (--all)", "dim")


def _tie_row(tie: ClaimLink) -> list[Text | str]:
    said = text("  " * min(tie.hop - 1, 8) + tie.name + (f" — {tie.why}" if tie.why else ""))
    return [text(tie.relation, "dim"), said.append(text(f"  {tie.provenance.place}", "dim"))]


def _lack_row(lack: MissingSupport) -> list[Text | str]:
    place = "" if lack.kind in ("grounds", "evidence") else f"  {lack.provenance.place}"
    return [text(lack.text).append(text(place, "dim"))]
