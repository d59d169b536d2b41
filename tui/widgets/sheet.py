"""What the main view shows for one row, and how its height is shared."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ...core.text import one_line
from ..page import Line, TextLine, TextPiece
from .document import Document, Wrapped

SideName = Literal["Diff", "Source", "Proof", "Details"]

_FEWEST_FILE_ROWS = 6
_LINES_ABOVE = 3


class Side(NamedTuple):
    """One of the documents between which the main view switches."""

    wrapped: Wrapped
    marked: range = range(0)
    """The lines that the row stands for. The view opens at its start, even if it is empty."""
    chosen: str = ""
    """The key of the row whose words stand out."""

    def opening_row(self, height: int) -> int:
        """Return the top row that shows the marked lines best: a long stretch from its start, a line with its lead."""
        first, end = self.wrapped.row_of(self.marked.start), self.wrapped.row_of(self.marked.stop)
        above = height // 3 if len(self.marked) <= 1 else _LINES_ABOVE
        return max(0, first - max(0, min(above, height - (end - first))))


class Sheet(NamedTuple):
    sides: Mapping[SideName, Side]
    """The file's sides, if there is a file, and last the whole detail."""
    about: Wrapped | None = None
    """What stands above the file."""
    path: str = ""
    is_private: bool = False

    def about_rows(self, height: int, *, is_detail_first: bool) -> tuple[list[int], int]:
        """Return the rows of `about` that fit above the file, and how many do not. Blank ones are the first to go."""
        if self.about is None:
            return [], 0
        room = height - _FEWEST_FILE_ROWS - 1 if is_detail_first else height // 2 - 1
        rows = list(range(len(self.about.parts)))
        if len(rows) > room:
            parts, document = self.about.parts, self.about.document
            rows = [row for row in rows if parts[row].end or document.gutter(parts[row].line)]
        shown = rows[: max(0, room)]
        return shown, len(rows) - len(shown)


EMPTY = Sheet({"Details": Side(Wrapped(Document(()), 0))})


def waiting_sheet(label: Line, width: int) -> Sheet:
    """Return what stands for a row while its own sheet is being made."""
    title = one_line("".join(text for text, _ in label).strip())
    lines = [TextLine((), [TextPiece(title, "strong")]), TextLine((), [TextPiece("Working…", "muted")])]
    return Sheet({"Details": Side(Wrapped(Document(lines), width))})
