"""A contract while it is being edited: its lines as saved, and how the contract reader understands them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ..declared.contracts.contract import Contract, Statement
from ..documents.markdown import ListEntry, MarkdownDocument, read_markdown
from ..errors import Missing, Unreadable
from ..repository import paths
from ..repository.source import DOCUMENT_LIMIT, read_document
from ..snapshot import Snapshot
from .generated import marked_lines

_ROW = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_BOM = "\ufeff"


class PasteOnly(Exception):
    """The fix cannot be written within the guarantees. The message says why."""


class EditResult(NamedTuple):
    draft: "Draft"
    paste: str


@dataclass(frozen=True)
class Draft:
    snapshot: Snapshot
    path: str
    saved: str | None
    """The file's text with its BOM and line ends, or None if there is no such file."""

    @staticmethod
    def read(snapshot: Snapshot, path: str) -> "Draft":
        try:
            read_document(snapshot.source, path)
            return Draft(snapshot, path, snapshot.source.read(path, DOCUMENT_LIMIT).decode())
        except Missing:
            return Draft(snapshot, path, None)
        except (Unreadable, UnicodeDecodeError) as error:
            raise PasteOnly(f"the file cannot be read: {error}") from error

    @property
    def data(self) -> bytes | None:
        return None if self.saved is None else self.saved.encode()

    @cached_property
    def text(self) -> str:
        if self.saved is None:
            raise PasteOnly("the file is gone")
        return self.saved.removeprefix(_BOM)

    @cached_property
    def rows(self) -> list[str]:
        """The lines, each with its line end."""
        return _ROW.findall(self.text)

    @cached_property
    def lines(self) -> list[str]:
        return [row.rstrip("\r\n") for row in self.rows]

    @cached_property
    def document(self) -> MarkdownDocument:
        return read_markdown(self.text)

    @property
    def entries(self) -> list[ListEntry]:
        return self.document.entries

    @property
    def directory(self) -> str:
        contract = self.snapshot.declared.contracts.get(self.path)
        return contract.directory if contract else paths.parent(self.path)

    @cached_property
    def contract(self) -> Contract:
        return self.snapshot.declared.read(self.path, self.text)

    def find(self, statements: Iterable[Statement]) -> list[Statement]:
        """Return the statements as they stand in this draft. One that has been edited away is left out."""
        identities = {statement.identity for statement in statements}
        return [statement for statement in self.contract.statements if statement.identity in identities]

    def entry_at(self, line: int | None) -> ListEntry | None:
        """Return the innermost list item or table row that holds a line, counted from 1."""
        return next((entry for entry in reversed(self.entries) if entry.holds(line)), None)

    def splice(self, start: int, end: int, new: Sequence[str]) -> "Draft":
        """Put `new` in place of lines `start` to `end`, counted from 0. Every other byte stays."""
        if any(first < end and start < last for first, last in marked_lines(self.lines)):
            raise PasteOnly("another tool maintains this part of the file")
        rows, ending = self.rows, self._line_end(start if end > start else start - 1)
        added = "".join(line + ending for line in new)
        if new and end == len(rows) and rows and rows[-1] == self.lines[-1]:
            # The file has no final newline, and keeps that habit.
            added = ending * (start == end) + added.removesuffix(ending)
        bom = _BOM if self.saved != self.text else ""
        return self.holding("".join((bom, *rows[:start], added, *rows[end:])))

    def append(self, block: Sequence[str]) -> "Draft":
        """Add lines at the end, set off by a blank line."""
        gap = [""] if self.lines and self.lines[-1].strip() else []
        return self.splice(len(self.rows), len(self.rows), [*gap, *block])

    def holding(self, saved: str) -> "Draft":
        try:
            size = len(saved.encode())
        except UnicodeEncodeError as error:
            raise PasteOnly("a name in it is not UTF-8 text") from error
        if size > DOCUMENT_LIMIT:
            raise PasteOnly(f"the file would pass the limit of {DOCUMENT_LIMIT // 1024} KB")
        return Draft(self.snapshot, self.path, saved)

    def _line_end(self, near: int) -> str:
        nearby = (self.rows[index][len(self.lines[index]) :] for index in (near, near - 1) if index >= 0)
        return next(filter(None, nearby), "\n")
