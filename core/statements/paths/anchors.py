"""Whether a file has the heading or the line that a reference points to."""

import re
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple
from urllib.parse import unquote

from ...documents.anchors import find_anchors, may_gain_headings
from ...documents.file_names import is_markdown
from ...documents.references import Reference
from ...repository.source import Source, read_code_or_nothing
from ...text import count, letters_and_digits

_LINE = re.compile(r"(?:\.\w+:L?|#L)(\d{1,7})(?:[-–:,]L?\d+)*$")


def cited_line(reference: Reference) -> int | None:
    """Return the line that a reference points to, or the first of its range."""
    line = _LINE.search(reference.written)
    return int(line[1]) if line else None


class Fault(NamedTuple):
    anchor: str
    reason: str
    is_sure: bool = True
    correction: str = ""


class Anchors:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._text = cache(self._read)
        self._headings = cache(self._find_headings)

    def fault(self, reference: Reference, path: str) -> Fault | None:
        written = reference.written
        if line := cited_line(reference):
            text = self._text(path)
            length = text.count("\n") + (not text.endswith("\n"))
            is_past_end = bool(text) and line > length
            return Fault(f":{line}", f"{path} has only {count(length, 'line')}, not {line}") if is_past_end else None
        anchor = unquote(written.partition("#")[2])
        if not (anchor and reference.form in ("link", "code") and is_markdown(path) and (text := self._text(path))):
            return None
        headings = self._headings(path)
        # The second heading of one name gets a number.
        meant = map(letters_and_digits, (anchor, re.sub(r"[-_]\d+$", "", anchor)))
        # Renderers differ in the marks that they keep from a heading, but none ends an anchor in a slash.
        if any(name in headings or name in ("top", "readme") for name in meant) and not anchor.endswith("/"):
            return None
        wanted = letters_and_digits(anchor)
        close = [wanted] if wanted in headings else get_close_matches(wanted, headings, 2, 0.75)
        correction = f"#{headings[close[0]]}" if len(close) == 1 else ""
        is_sure = reference.form == "link" and not may_gain_headings(text)
        return Fault(f"#{anchor}", f"{path} has no heading #{anchor}", is_sure, correction)

    def _read(self, path: str) -> str:
        return read_code_or_nothing(self._source, path).decode(errors="replace")

    def _find_headings(self, path: str) -> dict[str, str]:
        return find_anchors(self._text(path))
