"""Putting a reader's or a person's own words in place of some of a contract's."""

import re
from collections.abc import Iterator

from ...documents.excerpts import Stretch, find_words, in_vicinity, nearest
from ...repository import paths
from ...statements.edit_values import ReplaceText
from ...statements.judgement import Judgement
from ...statements.registry import KINDS
from ...statements.statement import Statement
from .draft import Draft, EditResult, PasteOnly, Splice

_NOTHING_LEFT = re.compile(r"[\s>]*(?:[-*+]|\d+[.)]|#+)?\s*")


def locate(edit: ReplaceText, draft: Draft) -> Stretch | None:
    """Return where an edit's old words stand now. They do not count where they are only a part of its new words."""
    text = draft.lf_text
    made = find_words(text, edit.new) if find_words(edit.new, edit.old) and edit.new.split() != edit.old.split() else []
    standing = [old for old in find_words(text, edit.old) if not any(old.overlaps(new) for new in made)]
    return next(iter(nearest(in_vicinity(text, standing, edit.vicinity, edit.line), edit.line)), None)


def needs_rewording(edit: ReplaceText, draft: Draft) -> bool:
    stretch = locate(edit, draft)
    if stretch:
        draft.refuse_marked(stretch.line - 1, stretch.end_line)
    elif edit.new.strip() and not find_words(draft.lf_text, edit.new):
        raise PasteOnly("the words that it replaces are no longer in the file")
    return stretch is not None


def reword_text(edit: ReplaceText, draft: Draft) -> EditResult:
    splice = splice_of(edit, draft)
    after = draft.splice_all([splice])
    refuse_untrue(draft, after)
    return EditResult(after, "\n".join(splice.new))


def rewording_to_paste(edit: ReplaceText, draft: Draft) -> str:
    return "\n".join(splice_of(edit, draft).new) if locate(edit, draft) else edit.new


def splice_of(edit: ReplaceText, draft: Draft) -> Splice:
    """Return the new lines of an edit whose old words stand."""
    stretch, text = locate(edit, draft), draft.lf_text
    assert stretch, "the caller has found the old words"
    if not edit.new.strip():
        return _deletion(stretch, draft)
    start, end, new = stretch.start, stretch.end, edit.new
    above, _, below = edit.old.partition(edit.old.strip())
    # The spacing around the old words is replaced too where the file has it. Otherwise the file's own stays.
    if text.endswith(above, 0, start):
        start -= len(above)
    else:
        new = new.lstrip()
    if text.startswith(below, end):
        end += len(below)
    else:
        new = new.rstrip()
    before, after = text[:start].rpartition("\n")[2], text[end:].partition("\n")[0]
    return Splice(text.count("\n", 0, start), text.count("\n", 0, end) + 1, (before + new + after).split("\n"))


def replaced_statements(edit: ReplaceText, draft: Draft) -> list[Statement]:
    """Return the statements on the lines that an edit rewords."""
    stretch = locate(edit, draft)
    return draft.statements_on(range(stretch.line - 1, stretch.end_line)) if stretch else []


def refuse_untrue(before: Draft, after: Draft) -> None:
    if untrue := next((one for one in judge_new_statements(before, after) if one.raises_finding), None):
        raise PasteOnly(f"it would say something untrue: {untrue.reason}")
    old, new = ({dependency.target for dependency in draft.contract.dependencies} for draft in (before, after))
    if old == new:
        return
    code, tree = after.snapshot.code, after.snapshot.tree
    imports = [imported for imported in code.imports_from(after.directory) if not imported.test]
    for target in sorted(new - old):
        is_code = any(file in code.files for file in tree.files_under(target))
        if imports and is_code and not any(paths.holds(target, imported.target) for imported in imports):
            raise PasteOnly(f"it would say something untrue: nothing here imports {target}")
    unlisted = (one.target for one in imports if not any(paths.holds(target, one.target) for target in new))
    lost = next((path for path in unlisted if any(paths.holds(target, path) for target in old - new)), None)
    if lost and after.contract.list_line is not None:
        raise PasteOnly(f"its list of dependencies would leave out {lost}, which the code imports")


def judge_new_statements(before: Draft, after: Draft) -> Iterator[Judgement]:
    """Judge, by the files alone, what a draft states that the one before it did not.

    A whole list, and a dependency that exists, are left out: they are judged by the graph, which has the old contract.
    """
    known = {(statement.kind, statement.reference.written) for statement in before.statements}
    alone = (one for one in after.statements if not (one.is_summary or (one.kind == "dependency" and one.target)))
    new = [statement for statement in alone if (statement.kind, statement.reference.written) not in known]
    for name in dict.fromkeys(statement.kind for statement in new):
        stated = [(after.contract, statement) for statement in new if statement.kind == name]
        judgements = KINDS[name].judge(after.snapshot.verdicts.grounds, stated)
        yield from (judgement for judgement in judgements if judgement.contract is after.contract)


def _deletion(stretch: Stretch, draft: Draft) -> Splice:
    """Delete some words with the space beside them and, if nothing else is left of their lines, those too."""
    text, lines, first, last = draft.lf_text, draft.lines, stretch.line - 1, stretch.end_line
    before, after = text[: stretch.start].rpartition("\n")[2], text[stretch.end :].partition("\n")[0]
    if not _NOTHING_LEFT.fullmatch(before + after):
        if not after.strip() or after[0] in ".,;:)":
            return Splice(first, last, [before.rstrip() + after.rstrip()])
        return Splice(first, last, [before + (after if before[-1:].strip() else after.lstrip())])
    is_set_off = (first == 0 or not lines[first - 1].strip()) and last < len(lines) and not lines[last].strip()
    return Splice(first, last + is_set_off, [])
