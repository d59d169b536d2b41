"""Whether a fix is sure: the one judgement of whether the evidence leaves one right edit.

Each function gives the reason why an edit is only a guess, or nothing if it is sure.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..code.whole_words import holds_word
from ..code.words import Search, is_distinctive
from ..declared.contracts.placement import PROMPTING
from ..declared.names.spelling import spelled
from ..documents.file_names import is_markdown
from ..repository import paths
from ..repository.origin import is_archived, is_built
from ..repository.source import read_code_or_nothing
from .edit_values import ReplaceSpans
from .excuses import excuse
from .grounds import Grounds
from .heirs import as_it_was, heir_of_name, heir_of_path
from .judgement import Judgement
from .lesser import is_only_a_note
from .names.searches import parts_of
from .paths.anchors import cited_line
from .paths.rule_names import can_respell
from .statement import Statement
from .suggestion import Point, Suggestion
from .values.reader import StatedValue

_NOT_DEFINED = "The code only used the name and did not define it, so it may be a library's, or a value"
_MAY_BE_TRUE = "The line may be true all the same: of the past, as an example, or of files that git does not keep"
_FURTHER_PATH = re.compile(r" +(?![-#])[^\s`]*[./]")
_COUNT = re.compile(r"[^\W\d].*(?<![\w.#-])\d{1,3} ?[^\W\d]")
"""A number among words, as in "Moved (16 files)", and not that of a heading."""


class Mendable(NamedTuple):
    """The statements that one fix changes."""

    judgements: Sequence[Judgement]
    doubt: str
    """Why changing them is a guess. It is empty if the fix is sure."""

    @property
    def statements(self) -> tuple[Statement, ...]:
        return tuple(judgement.statement for judgement in self.judgements)


def mendable(judgements: Sequence[Judgement], doubt_about: Callable[[Judgement], str]) -> Mendable:
    """Return those statements of a finding that are sure to need an edit or, if none is, all of them as a guess.

    So a sure fix never takes a doubtful line with it. What it leaves is offered next, as a guess.
    """
    doubts = list(map(doubt_about, judgements))
    sure = [judgement for judgement, doubt in zip(judgements, doubts, strict=True) if not doubt]
    return Mendable(sure, "") if sure else Mendable(judgements, next(iter(doubts), ""))


def lost_things(judgements: Iterable[Judgement]) -> dict[tuple[str, int], list[Judgement]]:
    """Return the statements whose subject has gone and left no successor, by their file and line."""
    lost: dict[tuple[str, int], list[Judgement]] = {}
    for one in judgements:
        if one.verdict == "broken" and one.breakage and not (one.breakage.successor or one.correction):
            lost.setdefault((one.path, one.line), []).append(one)
    return lost


def beside_lost(fix: Suggestion, lost: Mapping[tuple[str, int], Sequence[Judgement]]) -> Suggestion:
    """Make a replacement a guess if its sentence would stay untrue, since it would only make that look current."""
    for statement, *_ in fix.edit.replacements if fix.is_sure and isinstance(fix.edit, ReplaceSpans) else ():
        for other in lost.get((fix.path, statement.span.line), ()):
            start, end = sorted((statement.span.column, other.statement.span.column))
            if other.subject != fix.target and ". " not in statement.line_text[start:end]:
                doubt = Point(f"The sentence also names {other.subject}, which is gone", other.provenance)
                return replace(fix, is_sure=False, case_against=(doubt, *fix.case_against))
    return fix


def doubt_about_line(judgement: Judgement) -> str:
    """Doubt any edit to a line, unless history shows that the line was true and a later change broke it."""
    if judgement.breakage is None:
        return "History does not show that the line was ever true, so it may mean something else"
    if judgement.verdict != "broken":
        return _MAY_BE_TRUE
    if not judgement.breakage.is_line_older:
        return "The line was written with the change or after it, and may be telling of it"
    return ""


def doubt_about_move(grounds: Grounds, judgement: Judgement, new: str) -> str:
    """Doubt a path's replacement, unless git followed it whole to a live path of its own kind."""
    old, breakage = judgement.subject, judgement.breakage
    if doubt := doubt_about_line(judgement):
        return doubt
    if not breakage or breakage.successor != new:
        return "History does not show that this is where it went"
    if not can_respell(spelled(judgement.statement.reference), old, new):
        return "The line gives it as an import spells it, and only the code can say how the new place is spelled"
    if "condition" in judgement.statement.clause_tags:
        return "The line has a condition, so it may say where to look and not where the path is"
    if doubt := _doubt_about_wording(judgement.statement, old, new):
        return doubt
    if breakage.was_scattered:
        return f"{new} does not hold just what {old} held"
    if breakage.namesake not in (None, new) and paths.name(new) != paths.name(old):
        return f"It may have been split, since {breakage.namesake} has taken its name"
    if is_archived(new) and not is_archived(old):
        return "It was moved into an archive, so it may no longer do what the line says"
    if (is_built(new) and not is_built(old)) or not grounds.declared.origins.is_written(new):
        return f"{new} is generated or is not the repository's own, so it may be only a copy"
    is_alike = paths.extension(old) == paths.extension(new) or (is_markdown(old) and is_markdown(new))
    if new in grounds.tree.files and not (is_alike or new in grounds.code.files):
        return f"{new} is another kind of file"
    if judgement.statement.opens_entry and grounds.statements.has_entry_for(judgement.contract, new):
        return f"The contract has an entry for {new} already"
    size = sum(map(len, as_it_was(grounds, breakage).values())) if new in grounds.tree.files else 0
    if size and 2 * len(read_code_or_nothing(grounds.source, new)) < size:
        return f"{new} is much shorter than it was, so it may have been split"
    return ""


def _doubt_about_wording(statement: Statement, old: str, new: str) -> str:
    """Doubt a new path that would not fit the rest of its line."""
    reference, line = statement.reference, statement.line_text
    if cited_line(reference):
        return "It cites a line, which may no longer be the one that was meant"
    is_elsewhere = reference.form == "argument" and paths.parent(old) != paths.parent(new)
    if is_elsewhere and _FURTHER_PATH.match(line, statement.span.end_column):
        return "The command has another path, which may have to move with it"
    return ""


def doubt_about_rename(grounds: Grounds, judgement: Judgement) -> str:
    """Doubt a name's replacement, unless its definition was renamed, in the file that has all its qualifiers."""
    breakage, question = judgement.breakage, judgement.question
    if (doubt := doubt_about_line(judgement)) or not (breakage and isinstance(question, Search)):
        return doubt
    if not breakage.was_defined:
        return _NOT_DEFINED
    parts, renamed = parts_of(judgement.subject), question.names[0]
    if is_distinctive(renamed) and not is_distinctive(breakage.successor or ""):
        return f"`{breakage.successor}` is so plain a word that it may be another thing"
    if renamed in parts[:-1]:
        return f"Only `{renamed}` was followed, and `{parts[-1]}` may not have gone with it"
    qualifiers = parts[:-1] if renamed in parts else []
    foreign = [name for name in qualifiers if name not in _qualifiers_of(grounds, breakage.was_at)]
    return f"`{foreign[0]}` is not defined in {breakage.was_at}, so this may be another thing" if foreign else ""


def doubt_about_deletion(grounds: Grounds, judgement: Judgement) -> str:
    """Doubt an entry's deletion, unless its whole subject is gone and has left no namesake."""
    breakage = judgement.breakage
    if judgement.statement.kind == "dependency" and not breakage:
        # Nothing can depend on what is not there, whatever history shows.
        return next((f"It may mean {path}" for path in grounds.declared.names.namesakes(judgement.subject)), "")
    if (doubt := doubt_about_line(judgement)) or not breakage:
        return doubt
    if breakage.was_moved or breakage.successor:
        return "It was moved or renamed, so its entry may belong elsewhere"
    if not breakage.was_defined:
        return _NOT_DEFINED
    if judgement.contract.placement.role in PROMPTING:
        return "A skill or a prompt may tell of a library that now has it"
    if is_only_a_note(grounds, judgement, breakage):
        return _MAY_BE_TRUE
    if doubt := _doubt_about_list(judgement):
        return doubt
    if judgement.statement.kind == "name":
        last = Search.for_word(parts_of(judgement.subject)[-1])
        if grounds.words.find([last])[last]:
            return "Only a part of the name is gone"
        heir = heir_of_name(grounds, judgement, breakage)
    else:
        heir = breakage.namesake or heir_of_path(grounds, breakage)
    return f"It may live on as {heir}" if heir else ""


def _doubt_about_list(judgement: Judgement) -> str:
    """Doubt that an entry's list is one of what is there now."""
    statement = judgement.statement
    if statement.reference.form == "tree" or statement.kind == "dependency":
        return ""
    if _COUNT.search(judgement.contract.reading.document.lead_ins[judgement.line - 1]):
        return "The words over its list give a number, which may count the entries"
    is_pattern = statement.kind == "path" and "/" not in statement.reference.written and not statement.is_in_inventory
    return excuse(statement, "entry") or ("Its list may be one of patterns for names" if is_pattern else "")


def doubt_about_unused(grounds: Grounds, judgement: Judgement) -> str:
    """Doubt the removal of a dependency that nothing imports, where it may never have been meant as an import."""
    directory, statement = judgement.contract.directory, judgement.statement
    packages = {package.directory for package in grounds.code.packages}
    is_remote = paths.nearest(directory, packages) != paths.nearest(judgement.subject, packages)
    is_explained = statement.opens_entry and any(map(str.isalpha, statement.line_text[statement.span.end_column :]))
    # Evidence is an import that runs the other way, and a part may serve the whole that it lies in with none.
    if is_explained and (is_remote or judgement.evidence or paths.holds(judgement.subject, directory)):
        return "Its entry says how the two are related, which may be true with no import"
    files = [path for path in grounds.tree.files_under(directory) if path not in grounds.declared.by_any_name]
    is_code = 2 * sum(path in grounds.code.files for path in files) >= len(files)
    return "" if is_code else f"Most of {paths.describe(directory)} is not source code, and may use it with no import"


def doubt_about_value(judgement: Judgement, stated: StatedValue) -> str:
    """Doubt a value's correction, unless it is a default that its line gives only once."""
    if stated.meaning != "default":
        return "A line with a version may tell of another thing or time, or of how to use that version"
    span, line = judgement.statement.span, judgement.statement.line_text
    rest = f"{line[: span.column]} {line[span.end_column :]}"
    return "The line gives the old value again" if holds_word(rest.encode(), stated.value.strip("'\"")) else ""


def _qualifiers_of(grounds: Grounds, path: str) -> set[str]:
    """Return the names by which code reaches into a file: those of its folders, its own, and those of its types."""
    names = {paths.name(step).partition(".")[0] for step in paths.lineage(path)}
    for definition in grounds.code.reader.outline(path, read_code_or_nothing(grounds.source, path)):
        names.add(definition.owner if definition.kind in ("function", "method", "variable") else definition.name)
    return names
