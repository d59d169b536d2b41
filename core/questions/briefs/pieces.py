"""Evidence in pieces of a few lines: parts of a change, or of a file as it is now."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from ...fixes.edits.hunks import hunks
from ...repository.credentials import mask_credentials
from ...text import lines
from .change import ChangedFile
from .data import inert
from .terms import is_whole_name, terms_of

_PIECE_ROWS, _WINDOW_ROWS = 30, 15
_LONGEST_ROW = 240
_MOST_HEADS = 3
_MOST_OF_WHOLE_FILE = 300
_ASSIGNED = re.compile(r"\s*+([^=:(\[{]{1,120}+)[=:(\[{]\s*+(.*)")
_HUNK = re.compile(r"@@ -(\d+)\S* \+(\d+)")

_REMOVED, _REVALUED, _ENCLOSING, _ADDED, _REWRITTEN, _NEARBY = 3, 2.5, 2, 1.5, 1, 0.5
"""What a term counts for, by where it stands. What has disappeared refutes a line more often than what has come."""
MOST_FOR_A_TERM = _REMOVED


class PieceRow(NamedTuple):
    mark: Literal["|", "+", "-"]
    number: int
    """Its line now or, if it was removed, before."""


@dataclass(frozen=True, eq=False)
class FileVersions:
    """The lines of a file before a change and after it. They are masked only if a piece of them is sent."""

    file: ChangedFile
    label: str = ""
    """What stands after its name, if it is no part of the brief's own change."""

    @cached_property
    def lines(self) -> tuple[list[str], list[str]]:
        return lines(self.file.before), lines(self.file.after)

    @cached_property
    def masked_lines(self) -> tuple[list[str], list[str]]:
        return lines(mask_credentials(self.file.before)), lines(mask_credentials(self.file.after))

    @cached_property
    def enclosing(self) -> list[list[tuple[int, int]]]:
        """Before each line as it is now, the indentation and number of those that are open. A bracket's number is 0."""
        stack: list[tuple[int, int]] = []
        stacks = [stack]
        for number, line in enumerate(self.lines[1], 1):
            # These brackets may end the heading of a function whose name is further up.
            if (text := line.lstrip()) and text[0] not in "){":
                depth = len(line) - len(text)
                while stack and stack[-1][0] >= depth:
                    stack = stack[:-1]
                stack = [*stack[:_MOST_HEADS], (depth, number if text[0].isalnum() or text[0] in "_\"'[" else 0)]
            stacks.append(stack)
        return stacks

    @cached_property
    def path_terms(self) -> frozenset[str]:
        return terms_of([self.file.path])

    @property
    def title(self) -> str:
        old, new = self.file[:2]
        state = "deleted" if not new else "new" if not old else f"moved from {old}" if old != new else ""
        remark = ", ".join(filter(None, (state, self.label)))
        return inert(f"=== {self.file.path}{f' ({remark})' if remark else ''}")


@dataclass(frozen=True, eq=False)
class EvidencePiece:
    versions: FileVersions
    order: int
    """It rises through the file."""
    rows: Sequence[PieceRow]
    is_definition: bool = False
    """Whether it has the line that bears out one of the contract's statements."""

    @cached_property
    def path(self) -> str:
        return self.versions.file.path

    @cached_property
    def heads(self) -> list[PieceRow]:
        """The lines that enclose its first change, such as those of its function and class, going by indentation."""
        first = next((row for row in self.rows if row.mark != "|" and self._text(row).strip()), self.rows[0])
        after = (row.number for row in self.rows[self.rows.index(first) :] if row.mark != "-")
        start = next(after, 0) or next((row.number for row in self.rows if row.mark != "-"), 1)
        depth, around = _indentation(self._text(first)), self.versions.enclosing[start - 1]
        return [PieceRow("|", number) for indentation, number in around if number and indentation < depth][:_MOST_HEADS]

    @cached_property
    def terms(self) -> Mapping[str, float]:
        """Each of its terms, with what that counts for."""
        texts: dict[str, list[str]] = {"-": [], "+": [], "|": []}
        for row, text in zip(self.rows, self._texts, strict=True):
            texts[row.mark].append(text)
        removed, added, kept = map(terms_of, texts.values())
        if not (removed or added):
            return dict.fromkeys(kept, _ADDED if self.is_definition else _REWRITTEN)
        heads = terms_of(map(self._text, self.heads))
        counts = dict.fromkeys(kept | heads | self.versions.path_terms, float(_NEARBY)) | dict.fromkeys(
            removed & added, _REWRITTEN
        )
        counts |= dict.fromkeys(added - removed, _ADDED)
        counts |= dict.fromkeys(filter(is_whole_name, heads), _ENCLOSING)
        counts |= dict.fromkeys(_revalued(texts["-"], texts["+"]) if removed and added else (), _REVALUED)
        # That a whole file has gone is said in one line, so its words count for less.
        return counts | dict.fromkeys(removed - added - kept, _REMOVED if self.versions.file.new_path else _REWRITTEN)

    @cached_property
    def size(self) -> int:
        """About how many characters it takes. This masks nothing, and so is quick."""
        return sum(min(len(text.strip()), _LONGEST_ROW) + 10 for text in self._texts)

    @cached_property
    def text(self) -> str:
        """Its rows as they are sent, under those that enclose it."""
        before, after = self.versions.masked_lines
        rows = [*(head for head in self.heads if head not in self.rows), *self.rows]
        written = (
            f"-{before[number - 1]}" if mark == "-" else f"{number}{mark}{after[number - 1]}" for mark, number in rows
        )
        return "\n".join(["…", *(inert(row.rstrip(), _LONGEST_ROW) for row in written)])

    @cached_property
    def _texts(self) -> list[str]:
        return list(map(self._text, self.rows))

    def _text(self, row: PieceRow) -> str:
        return self.versions.lines[row.mark != "-"][row.number - 1][: 4 * _LONGEST_ROW]


def pieces_of_change(file: ChangedFile, label: str = "") -> Iterator[EvidencePiece]:
    """Cut each hunk of a file into pieces, and leave out those that change only spacing."""
    versions = FileVersions(file, label)
    before, after = versions.lines
    for order, rows in enumerate(rows for hunk in _hunks(versions) for rows in _cut(hunk)):
        removed = "".join(before[number - 1] for mark, number in rows if mark == "-")
        added = "".join(after[number - 1] for mark, number in rows if mark == "+")
        if "".join(removed.split()) != "".join(added.split()):
            yield EvidencePiece(versions, order, rows)


def pieces_of_file(path: str, text: str, definitions: Collection[int]) -> Iterator[EvidencePiece]:
    """Cut a file into pieces, of which one starts at or near each of some lines."""
    versions = FileVersions(ChangedFile(path, path, "", text))
    rows: list[PieceRow] = []
    for number, line in enumerate(versions.lines[1], 1):
        if rows and ((number in definitions and rows[2:]) or len(rows) == _WINDOW_ROWS):
            yield EvidencePiece(versions, rows[0].number, rows, any(row.number in definitions for row in rows))
            rows = []
        if line.strip():
            rows.append(PieceRow("|", number))
    if rows:
        yield EvidencePiece(versions, rows[0].number, rows, any(row.number in definitions for row in rows))


def _hunks(versions: FileVersions) -> list[list[PieceRow]]:
    file, (before, after) = versions.file, versions.lines
    if bool(before) != bool(after):
        # In a long change, the bodies of whole files would be most of the work, and seldom the best evidence.
        mark, length = "-" if before else "+", min(len(before or after), _MOST_OF_WHOLE_FILE)
        return [[PieceRow(mark, number) for number in range(1, length + 1)]]
    found: list[list[PieceRow]] = []
    old = new = 0
    for row in hunks(file.before.encode(), file.after.encode()):
        if header := _HUNK.match(row):
            old, new = int(header[1]), int(header[2])
            found.append([])
            continue
        found[-1].append(PieceRow("-", old) if row[0] == "-" else PieceRow("+" if row[0] == "+" else "|", new))
        old, new = old + (row[0] != "+"), new + (row[0] != "-")
    return found


def _cut(rows: Sequence[PieceRow]) -> Iterator[Sequence[PieceRow]]:
    """Cut a hunk into the fewest pieces that are short enough, all of about one length."""
    length = -(-len(rows) // -(-len(rows) // _PIECE_ROWS))
    return (rows[start : start + length] for start in range(0, len(rows), length))


def _revalued(removed: Sequence[str], added: Sequence[str]) -> frozenset[str]:
    """Return the terms of each name that stays, while what is assigned to it changes."""
    before, after = ({found[1]: found[2] for found in map(_ASSIGNED.match, side) if found} for side in (removed, added))
    return terms_of(name for name in before.keys() & after.keys() if before[name] != after[name])


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
