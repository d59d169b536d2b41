"""A range of a file's lines, for a reader that has only our tools."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..errors import DriftmapError, Private, Unreadable
from ..repository.credentials import mask_credentials
from ..text import count, lines, printable
from .slices.tools import SliceTools

MOST_LINES = 400
_MOST_BYTES = 24_000
_LONGEST_LINE = 2000


@dataclass(frozen=True)
class ReadRequest:
    path: str
    start: int = 1
    end: int | None = None
    """The last line that is wanted."""


@dataclass(frozen=True)
class ReadAnswer:
    path: str
    rows: Sequence[str]
    """A file's lines, each after its number, or a directory's entries."""
    start: int
    total: int

    @property
    def text(self) -> str:
        end = self.start + len(self.rows) - 1
        more = f" Go on with start={end + 1}." if end < self.total else ""
        return "\n".join([f"{printable(self.path)}: {self.start}-{end} of {self.total}.{more}", *self.rows])


def ask_read(tools: SliceTools, request: ReadRequest) -> ReadAnswer:
    """Raises `DriftmapError` for a private or unreadable file, and for a range that it does not have."""
    path, start, tree = request.path, request.start, tools.snapshot.tree
    if path in tree.directories:
        every = [child if child in tree.files else f"{child}/" for child in tree.children(path)]
    else:
        try:
            text = mask_credentials(tools.reader.read(path).decode(errors="replace"))
        except Unreadable as error:
            raise DriftmapError(
                f"{path} {'is private' if isinstance(error, Private) else 'cannot be read'}: {error}."
            ) from error
        every = [f"{number}|{line}" for number, line in enumerate(lines(text), 1)]
    end = start + MOST_LINES if request.end is None else request.end
    if start > max(len(every), 1) or end < start:
        raise DriftmapError(f"{path} has {count(len(every), 'line')}, so it has none from {start} to {end}.")
    rows, size = list[str](), 0
    for row in every[start - 1 : end][:MOST_LINES]:
        shown = printable(row if len(row) <= _LONGEST_LINE else f"{row[:_LONGEST_LINE]}…")
        if (size := size + len(shown.encode())) > _MOST_BYTES:
            break
        rows.append(shown)
    return ReadAnswer(path, rows, start, len(every))
