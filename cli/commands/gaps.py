from collections.abc import Iterator

from rich.text import Text

from ...core.questions.gaps import Gap, GapsAnswer, GapsRequest, ask_gaps
from ..call import Call, headless
from ..forms import Json, provenance_json
from ..terminal import all_option, mark, section, text

GAP_LIMIT = 10


@headless
@all_option
def command(call: Call, limit: int | None) -> None:
    """List what the repository does not know."""
    answer, most = ask_gaps(call.snapshot, GapsRequest()), limit and GAP_LIMIT
    call.answer(lambda: result(answer, most), lambda: plain(answer, most))


def result(answer: GapsAnswer, most: int | None = GAP_LIMIT) -> Json:
    return {
        "gaps": [
            {"kind": gap.kind, "text": gap.text, "provenance": provenance_json(gap.provenance)}
            for part in answer.sections
            for gap in part.gaps[:most]
        ],
        "totals": {part.kind: len(part.gaps) for part in answer.sections},
    }


def plain(answer: GapsAnswer, most: int | None) -> Iterator[Text]:
    yield text("What this repository does not know" if answer.sections else "No gaps found.", "bold")
    for part in answer.sections:
        yield from section(part.title, part.gaps, _row, most)


def _row(gap: Gap) -> list[Text | str]:
    place = gap.provenance.place
    return [mark(gap.provenance.kind), text(gap.text).append(text("" if place in gap.text else f"  {place}", "dim"))]
