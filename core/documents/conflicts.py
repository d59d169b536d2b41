"""Finding the markers that a merge leaves in a file."""

import re

from ..text import lines
from .markdown import read_markdown

_MARKER = re.compile(r"(<{7,}|>{7,})(?:[ \t]|$)")
_USUAL_SIZE = 7


def first_conflict_line(text: str) -> int | None:
    """Return the line of the first conflict marker, counted from 1, or None if there is none.

    A marker inside a code fence is an example. A line of `=` or `|` proves nothing, because Markdown underlines
    headings and draws tables with them. A marker longer than git's usual counts only as one of a pair.
    """
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    text = text.removeprefix("\ufeff")
    markers = {index: found[1] for index, line in enumerate(lines(text)) if (found := _MARKER.match(line))}
    for fence in read_markdown(text).fences:
        for index in range(fence.start, fence.end):
            markers.pop(index, None)
    last_closings = {len(marker): index for index, marker in markers.items() if marker[0] == ">"}
    for index, marker in markers.items():
        if len(marker) == _USUAL_SIZE or (marker[0] == "<" and last_closings.get(len(marker), -1) > index):
            return index + 1
    return None
