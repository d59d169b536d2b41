"""Whether a cited line still has the code that stood there when it was cited."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...repository.source import read_code_or_nothing
from ..grounds import Grounds
from ..judgement import Judgement
from .anchors import cited_line

_SHORTEST_TELLING = 12
"""A shorter line, such as a closing bracket, may be equal to another by chance."""


def date_cited_lines(grounds: Grounds, judgements: Sequence[Judgement]) -> Iterator[Judgement]:
    """Judge again each citation of a line. One that has slid is worth a note, since the file is still the right one."""
    mentions = [(one.contract, one.statement.reference.written, one.subject) for one in judgements]
    earlier = grounds.past.files_when_mentioned(mentions)
    for judgement in judgements:
        reference, path = judgement.statement.reference, judgement.subject
        key, number = (judgement.contract.path, reference.written), cited_line(reference)
        if key not in earlier or number is None:
            yield judgement
            continue
        text = read_code_or_nothing(grounds.source, path)
        now, then = ([b"", *map(bytes.strip, data.split(b"\n")), b""] for data in (text, earlier[key] or text))
        if number >= len(then) - 1 or not text:
            yield judgement
        elif _is_same_place(then, now, number):
            yield replace(judgement, verdict="holds", reason=f"Line {number} of {path} is as it was when it was cited")
        else:
            reason = f"Line {number} of {path} no longer has the code that was cited"
            homes = [other for other in range(1, len(now) - 1) if now[other] == then[number]]
            is_found = len(homes) == 1 and len(then[number]) >= _SHORTEST_TELLING
            reason = f"{reason}, which is now at line {homes[0]}" if is_found else reason
            yield replace(judgement, verdict="doubtful", reason=reason, is_noted=True)


def _is_same_place(then: Sequence[bytes], now: Sequence[bytes], number: int) -> bool:
    """Tell whether a line is unchanged, or was only edited between the same two neighbours."""
    pairs = zip(then[number - 1 : number + 2], now[number - 1 : number + 2], strict=False)
    return (
        sum(len(old) for old, new in pairs if old == new) >= _SHORTEST_TELLING
        or then[: number + 1] == now[: number + 1]
    )
