from collections.abc import Iterator
from typing import BinaryIO

import click
from rich.text import Text

from ...core.questions.propose import PROPOSALS, ProposeAnswer
from ...core.text import count
from ...workspace.proposals import read_reply_stream, take_replies
from ..call import Call, headless
from ..forms import Json
from ..terminal import text
from ..triage import reading_rows, suggestion_rows


@headless
@click.argument("file", type=click.File("rb"))
def command(call: Call, file: BinaryIO) -> int:
    """Audit a model's reply to a brief, and put its proposals in the queue.

    FILE holds the reply, and may be - for the standard input. No contract changes until you accept a proposal.
    """
    answer = take_replies(call.root, call.snapshot, read_reply_stream(file))
    call.answer(lambda: result(answer), lambda: _plain(answer))
    return int(bool(answer.refused))


def result(answer: ProposeAnswer) -> Json:
    return {
        "accepted": [{"index": accepted.number, "id": accepted.id} for accepted in answer.accepted],
        "refused": [{"index": refused.number, "reason": refused.reason} for refused in answer.refused],
        "reviewed": [review.path for review in answer.update.reviewed],
        "cautions": answer.cautions,
    }


def _plain(answer: ProposeAnswer) -> Iterator[Text]:
    for suggestion in answer.suggestions:
        yield from suggestion_rows(suggestion, points=0)
    for reading in answer.readings:
        yield from reading_rows(reading)
    yield from (
        text(f"  Proposal {refused.number} is refused. {refused.reason}", "error") for refused in answer.refused
    )
    yield from (text(caution, "warning") for caution in answer.cautions)
    said = [
        f"{count(len(answer.accepted), 'proposal')} kept in {PROPOSALS}." if answer.accepted else "Nothing is kept."
    ]
    said += (f"{review.path} is reviewed as of {review.commit[:7]}." for review in answer.update.reviewed)
    yield text(" ".join(said), "bold")
    if answer.suggestions:
        yield text(
            "`driftmap discover ID` shows one, `driftmap apply ID` writes it, and the explorer has them at 5.", "dim"
        )
