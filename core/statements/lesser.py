"""When a thing that a line names has gone, and the line may be true all the same."""

import re

from ..code.whole_words import holds_word
from ..code.words import is_distinctive, is_program_text
from ..declared.contracts.contract import Contract
from ..declared.contracts.supplements import is_record
from ..documents.file_names import is_markdown
from ..past.breakage import Breakage, PathSearch
from ..repository import paths
from ..repository.origin import is_archived
from .grounds import Grounds
from .judgement import Judgement
from .names.reader import NameUse
from .statement import Statement

_AFTER_OTHER = re.compile(r"`(?:,|,? or|,? and) (?:`[^`]*)?$")
_BEFORE_OTHER = re.compile(r"(?:[^`]*`)??(?:,|,? or|,? and) `")
_FOREIGN_WORD = re.compile(r"[^\W\x00-\x7f]")
_CLAUSE_END = re.compile(r"[();|—]|\.\s")
_DONE = re.compile(r"\W*\[[xX]\] ")
_EVENT = re.compile(r"(?<![\w&])#\d{2,}\b|\b20\d\d-\d\d-\d\d(?![\w-])")
"""The number of a pull request or an issue, or a date."""


def tells_of_change(grounds: Grounds, judgement: Judgement, breakage: Breakage) -> bool:
    """Tell whether a line that was written after a move or a rename gives the new name beside the old one."""
    new, statement = breakage.successor, judgement.statement
    if breakage.is_line_older or new is None:
        return False
    statements = grounds.statements.of(judgement.contract)
    beside = [one for one in statements if one.span.line == statement.span.line and one is not statement]
    if isinstance(judgement.question, PathSearch):
        is_remark = statement.reference.form == "tree" and new in statement.line_text[statement.span.end_column :]
        return is_remark or any(one.target == new for one in beside)
    return any(holds_word(one.reference.written.encode(), new) for one in beside)


def is_only_a_note(grounds: Grounds, judgement: Judgement, breakage: Breakage) -> bool:
    """Tell whether a line may outlive what it names: as an example of a form, or as an account of the past.

    No list of words can tell every such line. So one in prose that was written after the thing had gone is a warning
    only if it gives a path or a call, in words that we can read.
    """
    statement = judgement.statement
    line, span, written = statement.line_text, statement.span, statement.reference.written
    is_bare = "/" not in written.removesuffix("/")
    if _is_log(judgement.contract) or (statement.kind == "path" and _may_be_only_empty(grounds, breakage)):
        return True
    if _DONE.match(line) or (statement.reference.form == "tree" and "absent" in statement.tags):
        return True
    if "example" in statement.clause_tags and _is_among_others(statement):
        return True
    # A page that was in some other folder was one of a kind, such as a feature's plan.
    is_elsewhere = statement.kind == "path" and breakage.was_at not in statement.places
    if is_bare and is_elsewhere and is_markdown(breakage.was_at) and not _is_listed_by_folder(judgement, breakage):
        return True
    if is_bare and statement.kind == "path" and grounds.declared.names.is_package(written):
        return True
    # A plain word that only a folder was named after is as likely to be any other word.
    if (
        isinstance(statement.detail, NameUse)
        and breakage.role is None
        and written.isalpha()
        and not is_distinctive(written)
    ):
        return True
    if statement.opens_entry or statement.reference.form not in ("code", "bare"):
        return False
    if any(passage.tongue.is_unknown for passage in judgement.contract.reading.passages[:1]):
        return True
    if not breakage.is_line_older and ((is_bare and "(" not in written) or _FOREIGN_WORD.search(line)):
        return True
    # One of several names for a file that is to be made is a convention.
    if is_bare and statement.kind == "path" and "creation" in statement.tags and _is_among_others(statement):
        return True
    clause = _CLAUSE_END.split(line[: span.column])[-1] + " " + _CLAUSE_END.split(line[span.end_column :])[0]
    return (is_bare and "example" in statement.tags | statement.clause_tags) or _EVENT.search(clause) is not None


def _is_listed_by_folder(judgement: Judgement, breakage: Breakage) -> bool:
    """Tell whether a file opens an entry in a contract that also names the folder that it was in."""
    folder, passages = paths.name(paths.parent(breakage.was_at)), judgement.contract.reading.passages
    return judgement.statement.opens_entry and any(folder in passage.text for passage in passages)


def _may_be_only_empty(grounds: Grounds, breakage: Breakage) -> bool:
    """Tell whether a deleted folder held no code. It may be one for outputs or records, and git keeps none empty."""
    state = grounds.past.states.at([breakage.witness]).get(breakage.witness)
    inside = f"{breakage.was_at}/"
    files = [path for path, content in state.contents.items() if content and path.startswith(inside)] if state else []
    if breakage.was_moved:
        # Git takes the move of a folder's only file for that of the folder.
        return len(files) == 1 and paths.name(breakage.successor or "") != paths.name(breakage.was_at)
    return bool(files) and not any(map(is_program_text, files))


def _is_log(contract: Contract) -> bool:
    """Tell whether a file tells of the past: it is archived, dated, or an imported record of work."""
    if contract.placement.role == "guide" and _EVENT.search(contract.text.lstrip().partition("\n")[0]):
        return True
    return is_archived(contract.directory) or (contract.scope.is_imported and is_record(paths.name(contract.path)))


def _is_among_others(statement: Statement) -> bool:
    """Tell whether it stands in a series, or in a table's column."""
    line, span = statement.line_text, statement.span
    is_in_series = _AFTER_OTHER.search(line, 0, span.column) or _BEFORE_OTHER.match(line, span.end_column)
    return bool(is_in_series) or line.lstrip().startswith("|")
