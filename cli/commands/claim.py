from collections.abc import Iterator

import click
from rich.text import Text

from ...core.questions.rationale import (
    MISSING_TITLE,
    MissingSupport,
    Rationale,
    RationaleAnswer,
    RationaleLink,
    RationaleRequest,
    ask_rationale,
)
from ..call import Call, headless
from ..forms import Json, provenance_json, rows_json
from ..terminal import all_option, hint, mark, section, text

MOST_SHOWN = 5


@headless
@click.argument("words", nargs=-1, required=True, metavar="TEXT")
@all_option
def command(call: Call, words: tuple[str, ...], limit: int | None) -> None:
    """Find the rule or note that TEXT names, with its grounds, evidence and uses."""
    answer = ask_rationale(call.snapshot, RationaleRequest(" ".join(words)))
    bound = limit and MOST_SHOWN
    call.answer(lambda: result(answer, bound), lambda: plain(answer, bound, limit))


def result(answer: RationaleAnswer, limit: int | None = MOST_SHOWN) -> Json:
    return {"claims": list(map(_rationale_json, answer.rationales[:limit])), "total": len(answer.rationales)}


def _rationale_json(rationale: Rationale) -> Json:
    return {
        "kind": rationale.kind,
        "text": rationale.text,
        "path": rationale.provenance.source,
        "provenance": provenance_json(rationale.provenance),
        "superseded_by": rows_json(rationale.superseded_by),
        "contradicted_by": rows_json(rationale.contradicted_by),
        "grounds": rows_json(rationale.grounds),
        "evidence": rows_json(rationale.evidence),
        "used_in": rows_json(rationale.used_in),
        "supersedes": rows_json(rationale.supersedes),
        "missing": rows_json(rationale.missing),
    }


def plain(answer: RationaleAnswer, bound: int | None, limit: int | None) -> Iterator[Text]:
    rationales = answer.rationales
    if not rationales:
        yield text(answer.if_empty)
    for index, rationale in enumerate(rationales[:bound]):
        yield from [Text()] if index else []
        yield text(rationale.text, "bold")
        yield mark("declared").append(text(f"  {rationale.kind}  {rationale.provenance.place}", "dim"))
        for title, links in rationale.sections.items():
            yield from section(title, links, _link_row, limit)
        yield from section(MISSING_TITLE, rationale.missing, _missing_row, limit)
    if bound and len(rationales) > bound:
        yield Text("\n").append(f"… and {len(rationales) - bound:,} more", "dim").append(hint(" (--all)"))


def _link_row(link: RationaleLink) -> list[Text | str]:
    said = text(link.description)
    return [text(link.relation, "dim"), said.append(text(f"  {link.provenance.place}", "dim"))]


def _missing_row(missing: MissingSupport) -> list[Text | str]:
    place = "" if missing.kind in ("grounds", "evidence") else f"  {missing.provenance.place}"
    return [text(missing.text).append(text(place, "dim"))]
