"""Whether a fix is sure: the one judgement of whether the evidence leaves one right edit.

Each function gives the reason why an edit is only a guess, or nothing if it is sure.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..code.whole_words import holds_word
from ..code.words import Search
from ..declared.names.spelling import spelled
from ..documents.file_names import is_markdown
from ..past.breakage import Breakage
from ..repository import paths
from ..repository.origin import is_archived, is_built
from ..repository.source import CODE_LIMIT, read_code_or_nothing
from ..text import letters_and_digits
from .edit_values import ReplaceSpans
from .grounds import Grounds
from .judgement import Judgement
from .names.searches import parts_of
from .paths.anchors import cited_line
from .paths.rule_names import can_respell
from .statement import Statement
from .suggestion import Point, Suggestion
from .values.reader import StatedValue

_NOT_DEFINED = "The code only used the name and did not define it, so it may be a library's, or a value"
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
        return "The line may be true all the same, as an example or an account of the past"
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
    if cited_line(judgement.statement.reference):
        return "It cites a line, which may no longer be the one that was meant"
    if new in grounds.tree.files and 2 * len(read_code_or_nothing(grounds.source, new)) < len(
        _as_it_was(grounds, breakage)
    ):
        return f"{new} is much shorter than it was, so it may have been split"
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
    return ""


def doubt_about_rename(grounds: Grounds, judgement: Judgement) -> str:
    """Doubt a name's replacement, unless its definition was renamed, in the file that has all its qualifiers."""
    breakage, question = judgement.breakage, judgement.question
    if (doubt := doubt_about_line(judgement)) or not (breakage and isinstance(question, Search)):
        return doubt
    if not breakage.was_defined:
        return _NOT_DEFINED
    parts, renamed = parts_of(judgement.subject), question.names[0]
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
    if (
        _COUNT.search(judgement.contract.reading.document.lead_ins[judgement.line - 1])
        and judgement.statement.reference.form != "tree"
    ):
        return "The words over its list give a number, which may count the entries"
    if judgement.statement.kind == "name":
        last = Search.for_word(parts_of(judgement.subject)[-1])
        if grounds.words.find([last])[last]:
            return "Only a part of the name is gone"
        heir = _unlisted_definition(grounds, judgement, breakage)
    else:
        heir = breakage.namesake or _unlisted_heir(grounds, judgement, breakage)
    return f"It may live on as {heir}" if heir else ""


def _unlisted_heir(grounds: Grounds, judgement: Judgement, breakage: Breakage) -> str | None:
    """Return a neighbour of a gone path that the contract does not name, and that has its letters or came as it went.

    Git follows no file that was rewritten as it was renamed.
    """
    gone, end = breakage.was_at, breakage.commit.id if breakage.commit else breakage.witness
    states = grounds.past.states.at([breakage.witness, end])
    before, after = states.get(breakage.witness), states.get(end) if breakage.commit else None
    named = {statement.target for statement in grounds.statements.of(judgement.contract)}
    for path in grounds.tree.children(paths.parent(gone)):
        if (
            path not in named
            and paths.extension(path) == paths.extension(gone)
            and path not in grounds.declared.by_any_name
        ):
            has_come = before and not before.had(path) and (after is None or after.had(path))
            if has_come or letters_and_digits(path) == letters_and_digits(gone):
                return path
    return None


def _unlisted_definition(grounds: Grounds, judgement: Judgement, breakage: Breakage) -> str | None:
    """Return a definition that a gone name's file has gained since, and that the contract does not name."""
    path, known = breakage.was_at, _as_it_was(grounds, breakage) + b" " + judgement.contract.text.encode()
    definitions = grounds.code.reader.outline(path, read_code_or_nothing(grounds.declared.privacy, path))
    names = (parts_of(definition.name)[-1] for definition in definitions if definition.kind != "variable")
    return next((f"`{name}`" for name in names if not holds_word(known, name)), None)


def _as_it_was(grounds: Grounds, breakage: Breakage) -> bytes:
    """Return what the file that had a thing held at its witness, or nothing if history does not show it."""
    state = grounds.past.states.at([breakage.witness]).get(breakage.witness)
    content = state.contents.get(breakage.was_at) if state else None
    return b"".join(data for _, data in grounds.past.history.read({content: CODE_LIMIT})) if content else b""


def doubt_about_unused(grounds: Grounds, judgement: Judgement) -> str:
    """Doubt the removal of a dependency that nothing imports, where it may never have been meant as an import."""
    directory, statement = judgement.contract.directory, judgement.statement
    packages = {package.directory for package in grounds.code.packages}
    is_remote = paths.nearest(directory, packages) != paths.nearest(judgement.subject, packages)
    is_explained = statement.opens_entry and any(map(str.isalpha, statement.line_text[statement.span.end_column :]))
    # Evidence is an import that runs the other way.
    if is_explained and (is_remote or judgement.evidence):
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
