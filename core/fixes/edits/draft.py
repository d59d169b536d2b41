"""A contract while it is being edited: its lines as saved, and how the contract reader understands them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter
from typing import NamedTuple, TypeVar, cast

from ...declared.agents.table import AGENTS_MD
from ...declared.contracts.contract import Contract
from ...documents.conflicts import first_conflict_line
from ...documents.includes import find_includes
from ...documents.markdown import LineRange, ListEntry, MarkdownDocument, read_markdown
from ...documents.passages import TextSpan
from ...errors import Missing, Unreadable
from ...repository import paths
from ...repository.source import DOCUMENT_LIMIT, read_document
from ...rules.rule import Rule, bans_of
from ...snapshot import Snapshot
from ...statements.edit_values import Edit, Meaning
from ...statements.registry import read_statements
from ...statements.statement import Statement
from .generated import marked_lines
from .pairing import pair_lines

_ROW = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_BOM = "\ufeff"
_LINES_AROUND = 20
_DraftFact = TypeVar("_DraftFact")


class PasteOnly(Exception):
    """The fix cannot be written within the guarantees. The message says why."""

    def __init__(self, why: str, at_fault: Iterable[Edit] = ()) -> None:
        super().__init__(why)
        self.at_fault = frozenset(at_fault)
        """Of several edits that were made together, those that failed, if that is known."""


class EditResult(NamedTuple):
    draft: "Draft"
    paste: str
    parts: tuple[str, ...] = ()
    """The pieces of `paste`, if it shows several lists."""
    alone: "Callable[[Edit], EditResult | None]" = lambda _: None
    """Gives what one edit of a batch does without the others, where that needs no further reading of the file."""


class Rewrite(NamedTuple):
    """New text in place of a stretch of the file."""

    span: TextSpan
    new: str


class Splice(NamedTuple):
    """New lines in place of lines `start` to `end`, counted from 0."""

    start: int
    end: int
    new: Sequence[str]


@dataclass(frozen=True, eq=False)
class Draft:
    snapshot: Snapshot
    path: str
    saved: str | None
    """The file's text with its BOM and line ends, or None if there is no such file."""
    made_from: "tuple[Draft, Sequence[Splice]] | None" = None
    """The draft before the last edit, and that edit's splices in order."""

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
    def lf_text(self) -> str:
        """The lines, with LF between them."""
        return "\n".join(self.lines)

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

    @cached_property
    def rules(self) -> Sequence[Rule]:
        return self.snapshot.rules.read(self.contract)

    def count_said(self) -> int:
        """Count what the contract says that could be checked or enforced. An inventory only repeats its entries."""
        contract = self.contract
        statements = sum(not statement.is_summary for statement in self.statements)
        return statements + len(self.rules) + len(contract.owners) + len(contract.citations)

    @cached_property
    def statements(self) -> tuple[Statement, ...]:
        return read_statements(self.contract)

    @cached_property
    def meanings(self) -> frozenset[Meaning]:
        """What the contract means, in terms that can be compared before and after an edit."""
        if self.saved is None:
            return frozenset()
        contract = self.contract
        missing = (
            Meaning("missing dependency" if statement.kind == "dependency" else "missing path", statement.absence.path)
            for statement in self.statements
            if statement.absence
        )
        return frozenset(missing).union(
            (Meaning("dependency", dependency.target) for dependency in contract.dependencies),
            (Meaning("ban", ban.target, ban.source) for ban in bans_of(self.rules)),
            (Meaning("owner", owner.name) for owner in contract.owners),
            (Meaning("claim", claim.target) for claim in contract.owns),
            (
                Meaning("import", found.written)
                for found in find_includes(self.text, lambda written: written == AGENTS_MD)
            ),
        )

    def find(self, statements: Iterable[Statement]) -> list[Statement]:
        """Return the statements as they stand in this draft, in order. One that has been edited away is left out."""
        return sorted(filter(None, map(self.locate, statements)), key=attrgetter("span"))

    def locate(self, statement: Statement) -> Statement | None:
        """Return one statement as it stands in this draft, and never another mention of the same thing."""
        lines, position = statement.occurrence
        key = statement.identity, lines
        if key not in self._located:
            candidates = self._statements_by_identity.get(statement.identity, [])
            pairs = pair_lines(lines, [self._first_read[other.span.line - 1] for other in candidates])
            self._located[key] = {old: candidates[new] for old, new in pairs.items()}
        return self._located[key].get(position)

    def statements_in(self, entry: ListEntry) -> list[Statement]:
        return self.statements_on(range(entry.start, entry.end))

    def statements_on(self, indexes: range) -> list[Statement]:
        return [found for index in indexes for found in self._statements_by_line.get(index + 1, ())]

    def entry_at(self, line: int | None) -> ListEntry | None:
        """Return the innermost list item or table row that holds a line, counted from 1."""
        return self._entries_by_line.get(line)

    def is_table_row(self, line: int) -> bool:
        return line in self._table_lines

    def derived(self, derive: "Callable[[Draft], _DraftFact]") -> _DraftFact:
        """Work something out once for this draft, so that each of many edits can look it up."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast("_DraftFact", self._derived[derive])

    def excerpts(self, blocks: Iterable[LineRange], splices: Sequence[Splice]) -> tuple[str, ...]:
        """Show lists or trees with splices that are in order. A long one is cut short above and below them."""
        shown: list[str] = []
        for block in sorted(blocks):
            own = splices[slice(*(bisect_left(splices, index, key=attrgetter("start")) for index in block))]
            lines, done = list[str](), max(block.start, own[0].start - _LINES_AROUND)
            for start, end, new in own:
                lines += (*self.lines[done:start], *new)
                done = end
            shown.append("\n".join([*lines, *self.lines[done : min(block.end, done + _LINES_AROUND)]]).strip("\n"))
        return tuple(shown)

    def refuse_conflict(self) -> None:
        if self._conflict_line:
            raise PasteOnly(f"{self.path}:{self._conflict_line} marks a merge conflict, which must be resolved first")

    def refuse_marked(self, start: int, end: int) -> None:
        if any(first < end and start < last for first, last in self._marked_lines):
            raise PasteOnly("another tool maintains this part of the file")

    def splice(self, start: int, end: int, new: Sequence[str]) -> "Draft":
        return self.splice_all([Splice(start, end, new)])

    def splice_all(self, splices: Iterable[Splice]) -> "Draft":
        """Make splices that do not overlap. Every other byte stays, and a changed line keeps its line end."""
        rows, done = self.rows, 0
        pieces = [_BOM if self.saved != self.text else ""]
        splices = sorted(splices, key=lambda splice: splice[:2])
        for start, end, new in splices:
            self.refuse_marked(start, end)
            added = [line + self._line_end(min(index, end - 1)) for index, line in enumerate(new, start)]
            if new and end == len(rows) and rows and rows[-1] == self.lines[-1]:
                # The file has no final newline, and keeps that habit.
                added = [self._line_end(end - 1) if start == end else "", *added[:-1], new[-1]]
            pieces += ("".join(rows[done:start]), *added)
            done = end
        saved = _joined([*pieces, "".join(rows[done:])])
        return replace(self.holding(saved), made_from=(self, splices))

    def splices_of(self, rewrites: Iterable[Rewrite]) -> list[Splice]:
        """Return one splice for each run of lines that some rewrites change, in order."""
        runs: list[list[Rewrite]] = []
        for rewrite in sorted(set(rewrites)):
            if runs and rewrite.span.line <= runs[-1][-1].span.end_line:
                runs[-1].append(rewrite)
            else:
                runs.append([rewrite])
        splices: list[Splice] = []
        for run in runs:
            pieces, done = list[str](), 0
            for span, new in run:
                if span.column < done:
                    raise PasteOnly("another edit changes the same text")
                pieces += (self.lines[span.line - 1][done : span.column], new)
                done = span.end_column
            end = run[-1].span.end_line
            splices.append(
                Splice(run[0].span.line - 1, end, "".join([*pieces, self.lines[end - 1][done:]]).split("\n"))
            )
        return splices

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

    @cached_property
    def _conflict_line(self) -> int | None:
        return first_conflict_line(self.saved or "")

    @cached_property
    def _marked_lines(self) -> list[LineRange]:
        return marked_lines(self.lines)

    @cached_property
    def _first_read(self) -> list[str]:
        """Each line as it was before any edit changed it. A line that an edit added is empty."""
        if self.made_from is None:
            return self.lines
        earlier, splices = self.made_from
        lines, done = list[str](), 0
        for start, end, new in splices:
            lines += (
                *earlier._first_read[done:start],
                *[*earlier._first_read[start:end], *[""] * len(new)][: len(new)],
            )
            done = end
        return [*lines, *earlier._first_read[done:]]

    @cached_property
    def _derived(self) -> dict[object, object]:
        return {}

    @cached_property
    def _table_lines(self) -> set[int]:
        return {passage.line for passage in self.document.passages if passage.kind in ("header", "row")}

    @cached_property
    def _located(self) -> dict[Hashable, dict[int, Statement]]:
        return {}

    @cached_property
    def _statements_by_identity(self) -> dict[Hashable, list[Statement]]:
        by_identity: dict[Hashable, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            by_identity[statement.identity].append(statement)
        return by_identity

    @cached_property
    def _statements_by_line(self) -> dict[int, list[Statement]]:
        by_line: dict[int, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            by_line[statement.span.line].append(statement)
        return by_line

    @cached_property
    def _entries_by_line(self) -> dict[int | None, ListEntry]:
        return {line + 1: entry for entry in self.entries for line in range(entry.start, entry.end)}

    def _line_end(self, near: int) -> str:
        nearby = (self.rows[index][len(self.lines[index]) :] for index in (near, near - 1) if index >= 0)
        return next(filter(None, nearby), "\n")


def rewritten(draft: Draft, rewrites: Iterable[Rewrite]) -> EditResult:
    """Make some rewrites, with the lines that they change as the text to paste."""
    splices = draft.splices_of(rewrites)
    return EditResult(draft.splice_all(splices), "\n".join(line for splice in splices for line in splice.new))


def _joined(pieces: Iterable[str]) -> str:
    """Join lines with their ends.

    Where line ends are mixed, a CR must not swallow the LF of a blank line that comes to follow it.
    """
    joined: list[str] = []
    for piece in filter(None, pieces):
        if joined and joined[-1].endswith("\r") and piece.startswith("\n"):
            joined.append("\r")
        joined.append(piece)
    return "".join(joined)
