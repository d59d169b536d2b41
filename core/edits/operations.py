"""Carrying out an edit. It is kept only if the result reads back as meant, and otherwise raises `PasteOnly`."""

from ..checks.fixes import AddDependencies, AddEntries, AppendLine, CreateFile, DeleteEntries, Edit, ReplaceSpans
from .adding import add_dependencies, add_entries, list_to_paste
from .deleting import delete_entries, deletion_to_paste
from .draft import Draft, EditResult, PasteOnly
from .meaning import first_that_reads_back, meanings, refuse_new_errors
from .replacing import replace_spans, replacement_to_paste
from .spelling import new_list_item


def carry_out(edit: Edit, draft: Draft) -> EditResult:
    result = _apply(edit, draft)
    refuse_new_errors(draft, result.draft)
    return result


def text_to_paste(edit: Edit, draft: Draft) -> str:
    """Return the text for a person to put in, where an edit cannot be written."""
    match edit:
        case CreateFile():
            return "\n\n".join(filter(None, (edit.text.rstrip("\n"), list_to_paste(draft, edit.dependencies))))
        case ReplaceSpans():
            return replacement_to_paste(edit, draft)
        case AddDependencies():
            return list_to_paste(draft, edit.targets)
        case AddEntries():
            return "\n".join(new_list_item(draft, path) for path in edit.paths)
        case AppendLine():
            return edit.wordings[0]
        case DeleteEntries():
            return deletion_to_paste(edit, draft)


def _apply(edit: Edit, draft: Draft) -> EditResult:
    match edit:
        case CreateFile():
            return _create_file(edit, draft)
        case ReplaceSpans():
            return replace_spans(edit, draft)
        case AddDependencies():
            return add_dependencies(edit, draft)
        case AddEntries():
            return add_entries(edit, draft)
        case AppendLine():
            return _append_line(edit, draft)
        case DeleteEntries():
            return delete_entries(edit, draft)


def _create_file(edit: CreateFile, draft: Draft) -> EditResult:
    made = add_dependencies(AddDependencies(edit.dependencies), draft.holding(edit.text)).draft
    if draft.saved not in (None, made.saved):
        raise PasteOnly("the file exists already")
    return EditResult(made, made.text.rstrip("\n"))


def _append_line(edit: AppendLine, draft: Draft) -> EditResult:
    known = meanings(draft)
    if edit.meaning in known or (edit.is_only_of_kind and any(meaning.kind == edit.meaning.kind for meaning in known)):
        return EditResult(draft, "")
    attempts = (EditResult(draft.append([line]), line) for line in edit.wordings)
    return first_that_reads_back(draft, attempts, [edit.meaning])
