"""Single lines of the repository's files, to be shown to a model beside their places."""

from functools import cache

from ..errors import Private, Unreadable
from ..repository.credentials import mask_credentials
from ..repository.private import WITHHELD
from ..repository.source import read_code
from ..snapshot import Snapshot

_WIDTH = 120
_LINES_ABOVE = 2
"""How far above a credential the name that shows it to be one may stand."""


class SourceLines:
    """Quotes lines, reading each file once. A private file's are withheld, and credentials are masked."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._snapshot = snapshot
        self._lines = cache(self._read)

    def has(self, path: str) -> bool:
        return path in self._snapshot.tree.files

    def quote(self, path: str, number: int | None, word: str = "") -> str:
        """Return a line without its indentation, or nothing if there is none. A long one is cut around `word`."""
        if number is None:
            return ""
        if (lines := self._lines(path)) is None:
            return WITHHELD
        if number > len(lines):
            return ""
        passage = b"\n".join(lines[max(0, number - 1 - _LINES_ABOVE) : number]).decode(errors="replace")
        line = mask_credentials(passage, keeps_types=path in self._snapshot.code.files).rpartition("\n")[2].strip()
        if len(line) <= _WIDTH:
            return line
        at = line.find(word)
        start = 0 if at + len(word) <= _WIDTH else min(max(0, at - _WIDTH // 2), len(line) - _WIDTH)
        before, after = "…" if start else "", "…" if start + _WIDTH < len(line) else ""
        return f"{before}{line[start : start + _WIDTH]}{after}"

    def _read(self, path: str) -> list[bytes] | None:
        try:
            return read_code(self._snapshot.privacy, path).split(b"\n")
        except Unreadable as error:
            return None if isinstance(error, Private) else []
