"""When a thing that a line names has gone, and the line may be true all the same."""

import re
from typing import NamedTuple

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
    """Tell whether a line may outlive what it names: as an example of a form, or as an account of the past."""
    statement = judgement.statement
    is_prose = not statement.opens_entry and statement.reference.form in ("code", "bare")
    loss = _Loss(grounds, judgement.contract, statement, breakage)
    return any(sign(loss) for sign in (*_SIGNS, *(_SIGNS_IN_PROSE if is_prose else ())))


class _Loss(NamedTuple):
    """A statement, and how the thing that it names went."""

    grounds: Grounds
    contract: Contract
    statement: Statement
    breakage: Breakage

    @property
    def is_bare(self) -> bool:
        """Whether it is written with no folder."""
        return "/" not in self.statement.reference.written.removesuffix("/")

    @property
    def is_bare_path(self) -> bool:
        return self.is_bare and self.statement.kind == "path"


def _is_in_log(loss: _Loss) -> bool:
    """Tell whether its file tells of the past: that is archived, dated, or an imported record of work."""
    contract = loss.contract
    if contract.placement.role == "guide" and _EVENT.search(contract.text.lstrip().partition("\n")[0]):
        return True
    return is_archived(contract.directory) or (contract.scope.is_imported and is_record(paths.name(contract.path)))


def _may_be_only_empty(loss: _Loss) -> bool:
    """Tell whether a deleted folder held no code. It may be one for outputs or records, and git keeps none empty."""
    breakage = loss.breakage
    if loss.statement.kind != "path":
        return False
    state = loss.grounds.past.states.at([breakage.witness]).get(breakage.witness)
    files = [path for path, _ in state.files_under([breakage.was_at]) if path != breakage.was_at] if state else []
    if breakage.was_moved:
        # Git takes the move of a folder's only file for that of the folder.
        return len(files) == 1 and paths.name(breakage.successor or "") != paths.name(breakage.was_at)
    return bool(files) and not any(map(is_program_text, files))


def _is_marked_as_over(loss: _Loss) -> bool:
    """Tell whether its line is a ticked task, or a drawn tree's line whose remark says that it is absent."""
    statement = loss.statement
    return bool(_DONE.match(statement.line_text)) or (statement.reference.form == "tree" and "absent" in statement.tags)


def _is_one_of_examples(loss: _Loss) -> bool:
    return "example" in loss.statement.clause_tags and _is_among_others(loss.statement)


def _is_kind_of_page(loss: _Loss) -> bool:
    """Tell whether it was a page in a folder that the contract does not give, and so one of a kind, such as a plan."""
    _, contract, statement, breakage = loss
    if not (loss.is_bare_path and is_markdown(breakage.was_at)) or breakage.was_at in statement.places:
        return False
    folder = paths.name(paths.parent(breakage.was_at))
    return not (statement.opens_entry and any(folder in passage.text for passage in contract.reading.passages))


def _is_package_too(loss: _Loss) -> bool:
    return loss.is_bare_path and loss.grounds.declared.names.is_package(loss.statement.reference.written)


def _is_plain_word(loss: _Loss) -> bool:
    """Tell whether it is a word that only a folder was named after, which is as likely to be any other word."""
    written = loss.statement.reference.written
    is_plain = written.isalpha() and not is_distinctive(written)
    return is_plain and isinstance(loss.statement.detail, NameUse) and loss.breakage.role is None


def _is_in_unknown_tongue(loss: _Loss) -> bool:
    return any(passage.tongue.is_unknown for passage in loss.contract.reading.passages[:1])


def _is_written_later(loss: _Loss) -> bool:
    """Tell whether a line that came after the loss gives no path and no call, or has words that we cannot read.

    No list of words can tell every line that speaks of the past.
    """
    is_vague = loss.is_bare and "(" not in loss.statement.reference.written
    return not loss.breakage.is_line_older and (is_vague or bool(_FOREIGN_WORD.search(loss.statement.line_text)))


def _is_convention(loss: _Loss) -> bool:
    """Tell whether it is one of several names for a file that is to be made."""
    return loss.is_bare_path and "creation" in loss.statement.tags and _is_among_others(loss.statement)


def _is_bare_example(loss: _Loss) -> bool:
    return loss.is_bare and "example" in loss.statement.tags | loss.statement.clause_tags


def _is_beside_event(loss: _Loss) -> bool:
    line, span = loss.statement.line_text, loss.statement.span
    clause = _CLAUSE_END.split(line[: span.column])[-1] + " " + _CLAUSE_END.split(line[span.end_column :])[0]
    return _EVENT.search(clause) is not None


_SIGNS = (
    _is_in_log,
    _may_be_only_empty,
    _is_marked_as_over,
    _is_one_of_examples,
    _is_kind_of_page,
    _is_package_too,
    _is_plain_word,
)
"""Any of these makes a line only a note."""
_SIGNS_IN_PROSE = (_is_in_unknown_tongue, _is_written_later, _is_convention, _is_bare_example, _is_beside_event)
"""These do too, but not for a link, a command, a drawn tree or the subject of an entry."""


def _is_among_others(statement: Statement) -> bool:
    """Tell whether it stands in a series, or in a table's column."""
    line, span = statement.line_text, statement.span
    is_in_series = _AFTER_OTHER.search(line, 0, span.column) or _BEFORE_OTHER.match(line, span.end_column)
    return bool(is_in_series) or line.lstrip().startswith("|")
