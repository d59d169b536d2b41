"""Adding and deleting the lines of a drawn tree, with its branches kept joined."""

from collections.abc import Sequence

from ..checks.fixes import AddTreeLine, DeleteTreeLines
from ..declared.contracts.contract import Statement
from ..declared.contracts.details import TreeEntry
from ..documents.drawn_trees import BRANCH
from ..repository import paths
from .draft import Draft, EditResult, PasteOnly
from .members import described, entry_to_follow, first_naming

_FORKS = {"└": "├", "╰": "├", "┗": "┣", "╚": "╠", "`": "|", "\\": "+"}
"""For each branch that ends a folder, the one that has more after it."""
_TRUNKS = {"├": "│", "┣": "┃", "╠": "║", "|": "|", "+": "|"}


def add_tree_line(edit: AddTreeLine, draft: Draft) -> EditResult:
    if any(statement.target == edit.path for statement in draft.contract.statements if statement.opens_entry):
        return EditResult(draft, "")
    before = entry_to_follow(draft, edit.beside, edit.path)
    start, end = _lines_of(before)
    kept = _with_more_after(draft.lines[start:end], before.span.column)
    lines = described(draft, edit.beside, _line_like(before, draft, edit.path), edit.purpose)
    return first_naming(draft, (EditResult(draft.splice(start, end, [*kept, line]), line) for line in lines), edit.path)


def tree_line_to_paste(edit: AddTreeLine, draft: Draft) -> str:
    found = draft.find([edit.beside])
    return _line_like(found[0], draft, edit.path) if found else paths.name(edit.path)


def _line_like(model: Statement, draft: Draft, path: str) -> str:
    written = model.reference.written
    folder, slash, _ = written.rstrip("/").rpartition("/")
    lead = draft.lines[model.span.line - 1][: model.span.column]
    return f"{lead}{folder}{slash}{paths.name(path)}{'/' * written.endswith('/')}"


def delete_tree_lines(edit: DeleteTreeLines, draft: Draft) -> EditResult:
    shown = ""
    while found := draft.find(edit.statements):
        statement = found[-1]
        start, end = _lines_of(statement)
        column = statement.span.column
        if draft.lines[start][statement.span.end_column :].lstrip()[:1] in (",", "/", "+", "&"):
            raise PasteOnly("its line names something else as well")
        first = _sibling_before(draft.lines, start, column)
        kept = [] if first is None else _as_last(draft.lines[first:start], draft.lines[start], column)
        draft = draft.splice(start if first is None else first, end, kept)
        fence = next((fence for fence in draft.document.fences if fence.start < start <= fence.end), None)
        shown = "\n".join(draft.lines[fence.start : fence.end] if fence else kept)
    return EditResult(draft, shown)


def tree_lines_without(edit: DeleteTreeLines, draft: Draft) -> str:
    """Return the lines with only the name taken out, for a person to finish."""
    spans = ((draft.lines[found.span.line - 1], found.span) for found in draft.find(edit.statements))
    return "\n".join(line[: span.column] + line[span.end_column :].lstrip(",/+& ") for line, span in spans)


def _lines_of(statement: Statement) -> tuple[int, int]:
    """Return the lines of an entry and of all that is drawn under it, counted from 0."""
    detail = statement.detail
    return statement.span.line - 1, detail.end_line if isinstance(detail, TreeEntry) else statement.span.line


def _branch_column(line: str, name_column: int) -> int | None:
    branches = list(BRANCH.finditer(line[:name_column]))
    return branches[-1].start() if branches else None


def _sibling_before(lines: Sequence[str], index: int, name_column: int) -> int | None:
    """For the last line of its folder, return the line that will be the last without it."""
    column = _branch_column(lines[index], name_column)
    if column is None or lines[index][column] not in _FORKS:
        return None
    for earlier in range(index - 1, -1, -1):
        if BRANCH.match(lines[earlier], column):
            return earlier
        if lines[earlier][column : column + 1] not in _TRUNKS.values():
            break
    return None


def _as_last(entry: Sequence[str], last_line: str, name_column: int) -> list[str]:
    column = _branch_column(last_line, name_column) or 0
    return [_put(entry[0], column, last_line[column]), *(_put(line, column, " ").rstrip() for line in entry[1:])]


def _with_more_after(entry: Sequence[str], name_column: int) -> list[str]:
    column = _branch_column(entry[0], name_column)
    if column is None or (fork := _FORKS.get(entry[0][column])) is None:
        return list(entry)
    return [_put(entry[0], column, fork), *(_put(line, column, _TRUNKS[fork]) for line in entry[1:])]


def _put(line: str, column: int, character: str) -> str:
    return line[:column].ljust(column) + character + line[column + 1 :]
