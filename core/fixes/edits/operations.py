"""Carrying out an edit. It is kept only if the result reads back as meant, and otherwise raises `PasteOnly`."""

from collections.abc import Sequence
from functools import partial

from ...statements.edit_values import (
    AddDependencies,
    AddEntry,
    AddTreeLine,
    AppendLine,
    CreateFile,
    DeleteEntries,
    DeleteTreeLines,
    Edit,
    ReplaceSpans,
    ReplaceText,
)
from .adding import add_dependencies, list_to_paste
from .deleting import delete_entries, deletion_to_paste, needs_deleting
from .draft import Draft, EditResult, PasteOnly
from .meaning import first_that_reads_back, refuse_losses, refuse_new_broken_bans, refuse_new_errors
from .members import add_members, needs_adding
from .replacing import needs_replacing, replace_spans, replacement_to_paste
from .rewording import needs_rewording, reword_text, rewording_to_paste
from .spelling import new_list_item
from .tree_lines import delete_tree_lines, needs_deleting_from_tree, tree_line_to_paste, tree_lines_without


def carry_out(edit: Edit, draft: Draft) -> EditResult:
    return carry_out_together([edit], draft) if is_needed(edit, draft) else EditResult(draft, "")


def carry_out_together(edits: Sequence[Edit], draft: Draft) -> EditResult:
    """Carry out one edit that `is_needed`, or several of one kind that `is_batched`. All are made, or none is."""
    result = _apply(edits, draft)
    # A ban whose path is corrected is no new ban. If the code breaks it, `check` should say so.
    is_corrected = isinstance(edits[0], ReplaceText) and len(result.draft.rules) <= len(draft.rules)
    if not (is_corrected or isinstance(edits[0], ReplaceSpans)):
        refuse_new_broken_bans(draft, result.draft)
    refuse_new_errors(draft, result.draft)
    refuse_losses(draft, result.draft, edits)
    return result


def is_batched(edit: Edit) -> bool:
    """Tell whether a file can have any number of such edits. One with many dependencies to add gets one edit."""
    is_only_line = isinstance(edit, AppendLine) and edit.is_only_of_kind
    return not (is_only_line or isinstance(edit, CreateFile | ReplaceText | AddDependencies))


def is_needed(edit: Edit, draft: Draft) -> bool:
    """Tell whether an edit may change the file. Raises `PasteOnly` for a cause that shows with no reading back."""
    draft.refuse_conflict()
    match edit:
        case ReplaceText():
            return needs_rewording(edit, draft)
        case ReplaceSpans():
            return needs_replacing(edit, draft)
        case AddEntry() | AddTreeLine():
            return needs_adding(edit, draft)
        case AppendLine():
            return _needs_appending(edit, draft)
        case DeleteEntries():
            return needs_deleting(edit, draft)
        case DeleteTreeLines():
            return needs_deleting_from_tree(edit, draft)
        case CreateFile() | AddDependencies():
            return True


def text_to_paste(edit: Edit, draft: Draft) -> str:
    """Return the text for a person to put in, where an edit cannot be written."""
    match edit:
        case CreateFile():
            return "\n\n".join(filter(None, (edit.text.rstrip("\n"), list_to_paste(draft, edit.dependencies))))
        case ReplaceText():
            return rewording_to_paste(edit, draft)
        case ReplaceSpans():
            return replacement_to_paste(edit, draft)
        case AddDependencies():
            return list_to_paste(draft, edit.targets)
        case AddEntry():
            return new_list_item(draft, edit.path)
        case AppendLine():
            return edit.line
        case DeleteEntries():
            return deletion_to_paste(edit, draft)
        case AddTreeLine():
            return tree_line_to_paste(edit, draft)
        case DeleteTreeLines():
            return tree_lines_without(edit, draft)


def _apply(edits: Sequence[Edit], draft: Draft) -> EditResult:
    match edit := edits[0]:
        case CreateFile():
            return _create_file(edit, draft)
        case ReplaceText():
            return reword_text(edit, draft)
        case ReplaceSpans():
            return replace_spans([other for other in edits if isinstance(other, ReplaceSpans)], draft)
        case AddDependencies():
            return add_dependencies(edit, draft)
        case AddEntry() | AddTreeLine():
            return add_members([other for other in edits if isinstance(other, AddEntry | AddTreeLine)], draft)
        case AppendLine():
            return _append_lines([other for other in edits if isinstance(other, AppendLine)], draft)
        case DeleteEntries():
            return delete_entries([other for other in edits if isinstance(other, DeleteEntries)], draft)
        case DeleteTreeLines():
            return delete_tree_lines([other for other in edits if isinstance(other, DeleteTreeLines)], draft)


def _create_file(edit: CreateFile, draft: Draft) -> EditResult:
    made = add_dependencies(AddDependencies(edit.dependencies), draft.holding(edit.text)).draft
    if draft.saved not in (None, made.saved):
        raise PasteOnly("the file exists already")
    return EditResult(made, made.text.rstrip("\n"))


def _needs_appending(edit: AppendLine, draft: Draft) -> bool:
    known = draft.meanings
    is_needless = edit.is_only_of_kind and any(meaning.kind == edit.meaning.kind for meaning in known)
    return not (is_needless or edit.meaning in known)


def _append_lines(edits: Sequence[AppendLine], draft: Draft) -> EditResult:
    lines = {edit.meaning: edit.line for edit in edits if _needs_appending(edit, draft)}
    if not lines:
        return EditResult(draft, "")
    appended = EditResult(draft.append("\n\n".join(lines.values()).split("\n")), "\n".join(lines.values()))
    result = first_that_reads_back(draft, [appended], lines)
    return result if len(lines) == 1 else result._replace(alone=partial(_appended_alone, draft))


def _appended_alone(draft: Draft, edit: Edit) -> EditResult | None:
    return EditResult(draft.append([edit.line]), edit.line) if isinstance(edit, AppendLine) else None
