"""Replacing text inside the spans of statements. The new text is spelled for the place where it goes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial

from ...declared.names.spelling import without_first_steps
from ...documents.passages import Passage, TextSpan
from ...documents.references import CODE_SPAN, Reference, find_references
from ...documents.shell import ShellCommand, ShellStep, read_shell
from ...documents.writing import (
    code_span,
    escape_cell,
    import_path,
    is_plain_name,
    link_address,
    link_text,
    shell_word,
    shows_as_written,
)
from ...statements.edit_values import Edit, Replacement, ReplaceSpans
from ...statements.statement import Statement
from ...statements.values.reader import StatedValue
from ...text import one_line
from .draft import Draft, EditResult, PasteOnly, Rewrite, rewritten
from .naming import whole_name

_CODE_SPAN = re.compile(CODE_SPAN)
_OPEN_QUOTE = re.compile(r"""(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^'"])*+(['"]?)""")
_LABEL = re.compile(r"\[(?P<mark>`?)(?P<text>[^`\[\]]+)`?\]\(")
_NOT_IN_ONE_PIECE = "the path is not written in one piece"


def needs_replacing(edit: ReplaceSpans, draft: Draft) -> bool:
    rewrites = _rewrites(edit, draft)
    for span, _ in rewrites:
        draft.refuse_marked(span.line - 1, span.end_line)
    return bool(rewrites)


def replace_spans(edits: Sequence[ReplaceSpans], draft: Draft) -> EditResult:
    result = _replaced(edits, draft)
    after = result.draft
    at_fault = [edit for edit in edits if not all(_reads_back(after, *pair) for pair in _located(edit, draft))]
    missing = (meaning.kind in ("missing dependency", "missing path") for meaning in after.meanings - draft.meanings)
    if at_fault or any(missing):
        raise PasteOnly("the new text would not read back as meant", at_fault)
    return result._replace(alone=partial(_replaced_alone, draft))


def _replaced_alone(draft: Draft, edit: Edit) -> EditResult | None:
    return _replaced([edit], draft) if isinstance(edit, ReplaceSpans) else None


def replacement_to_paste(edit: ReplaceSpans, draft: Draft) -> str:
    try:
        lines = [line for splice in draft.splices_of(_rewrites(edit, draft)) for line in splice.new]
    except PasteOnly:
        lines = []
    return "\n".join(lines) or code_span(edit.replacements[0].new)


def _replaced(edits: Sequence[ReplaceSpans], draft: Draft) -> EditResult:
    return rewritten(draft, (rewrite for edit in edits for rewrite in _rewrites(edit, draft)))


def _located(edit: ReplaceSpans, draft: Draft) -> list[tuple[Statement, Replacement]]:
    return [(found, one) for one in edit.replacements if (found := draft.locate(one.statement))]


def _rewrites(edit: ReplaceSpans, draft: Draft) -> list[Rewrite]:
    rewrites: list[Rewrite] = []
    for statement, replacement in _located(edit, draft):
        if one_line(replacement.new) != replacement.new:
            raise PasteOnly("the new text holds a character that cannot be written in a line")
        found = [
            rewrite
            for number in range(statement.span.line, statement.span.end_line + 1)
            for rewrite in _rewrites_on(draft, number, statement, replacement)
        ]
        if not found or replacement.old == replacement.new:
            raise PasteOnly(_NOT_IN_ONE_PIECE)
        rewrites += found
    return rewrites


def _rewrites_on(draft: Draft, number: int, statement: Statement, replacement: Replacement) -> Iterator[Rewrite]:
    """Yield the changes to one line of a statement. A link may spell a path both as its text and as its address."""
    line, span, form = draft.lines[number - 1], statement.span, statement.reference.form
    start, end = span.column if number == span.line else 0, span.end_column if number == span.end_line else len(line)
    for_cell = escape_cell if draft.is_table_row(number) else str
    markup = line[start:end]
    label = _LABEL.match(markup) if form == "link" and not replacement.is_escaped else None
    if label and (shown := _new_label(label["text"], replacement)):
        span_of_label = TextSpan(number, start + label.start("text"), number, start + label.end("text"))
        yield Rewrite(span_of_label, for_cell(shown if label["mark"] else link_text(shown)))
    for old in re.finditer(whole_name(for_cell(replacement.old)), markup):
        before, after, new = markup[: old.start()], markup[old.end() :], replacement.new
        left, right = start + old.start(), start + old.end()
        if form == "argument":
            if markup != statement.reference.written:
                raise PasteOnly(_NOT_IN_ONE_PIECE)
            left, right, new = start, end, _as_argument(draft, statement, before + new + after)
        if form == "link" and "](" in before:
            new = new if replacement.is_escaped else link_address(new)
        elif form == "include":
            new = import_path(new)
        elif (form != "code" or "`" in new) and (code := _code_span_around(draft, number, left)):
            if "`" in new:
                # Only a longer run of backticks around the whole span can hold one.
                inner = line[code.start("code") : left] + for_cell(new) + line[right : code.end("code")]
                yield Rewrite(TextSpan(number, code.start(), number, code.end()), code_span(inner.strip()))
                continue
        elif form == "link":
            new = link_text(new)
        elif form in ("bare", "word") and not _can_stand_in_prose(statement, new):
            left, right, new = start, end, code_span(before + new + after)
        yield Rewrite(TextSpan(number, left, number, right), for_cell(new))


def _new_label(text: str, replacement: Replacement) -> str:
    """Return what a link should show, if it showed the end of its old address, as `[guide.md](docs/guide.md)` does."""
    old, new = map(without_first_steps, (replacement.old, replacement.new))
    if text == replacement.old or "`" in new or not f"/{old}".endswith(f"/{text}"):
        return ""
    shown = new if text == old and "/" in text.rstrip("/") else "/".join(new.split("/")[-1 - text.count("/") :])
    return "" if shown == text else shown


def _can_stand_in_prose(statement: Statement, new: str) -> bool:
    if statement.kind == "value":
        return shows_as_written(new)
    return is_plain_name(new) and (statement.reference.form == "word" or any(find_references(new, 1, {})))


def _code_span_around(draft: Draft, number: int, column: int) -> re.Match[str] | None:
    if number in draft.derived(_code_block_lines):
        return None
    return next(
        (code for code in _CODE_SPAN.finditer(draft.lines[number - 1]) if code.start() <= column < code.end()), None
    )


def _code_block_lines(draft: Draft) -> set[int]:
    blocks = draft.document.code_blocks
    return {number for block in blocks for number in range(block.line, block.line + len(block.text.splitlines()))}


def _as_argument(draft: Draft, statement: Statement, text: str) -> str:
    """Quote a part of a command's word to suit the quotes that the word has already."""
    span = statement.span
    starts = (word.column for word, _ in draft.derived(_shell_words)[span.line] if word.column <= span.column)
    earlier = draft.lines[span.line - 1][max(starts, default=span.column) : span.column]
    found = _OPEN_QUOTE.match(earlier)
    return shell_word(_as_no_option(text), found[1] if found else "")


def _as_no_option(text: str) -> str:
    return f"./{text}" if text.startswith("-") else text


def _shell_words(draft: Draft) -> dict[int, list[tuple[TextSpan, str]]]:
    """Read all code as commands, and return the words that start on each line, without their quotes."""
    words: dict[int, list[tuple[TextSpan, str]]] = defaultdict(list)

    def take(passage: Passage, steps: Iterator[ShellStep]) -> None:
        for word in (word for step in steps if isinstance(step, ShellCommand) for word in step.words):
            span = passage.span_of(Reference(word.text, "argument", passage.line, word.start, word.end))
            words[span.line].append((span, word.text))

    for block in draft.contract.reading.code_blocks:
        take(block, read_shell(block.text))
    for passage in draft.contract.reading.passages:
        text = passage.text.replace("\n", " ")
        for code in _CODE_SPAN.finditer(text):
            take(passage, read_shell(text, *code.span("code")))
    return words


def _reads_back(after: Draft, statement: Statement, replacement: Replacement) -> bool:
    """Tell whether the statement's line now says what it did, with the new text in place of the old."""
    form, line, new = statement.reference.form, statement.span.line, replacement.new
    if form == "link" and not replacement.is_escaped:
        new = link_address(new)
    meant = re.sub(whole_name(replacement.old), lambda _: new, _said(statement))
    if form == "argument":
        # A word with an awkward name is no statement, though the shell reads it well.
        meant = _as_no_option(meant)
        return any(word == meant or word.endswith(f"={meant}") for _, word in after.derived(_shell_words)[line])
    found = after.derived(_statements_by_text).get((line, meant), ())
    if statement.kind not in ("path", "dependency") or meant.startswith("#"):
        return bool(found)
    names, directory = after.snapshot.declared.names, after.contract.directory
    return any(other.target or names.glob(directory, other.reference) for other in found)


def _said(statement: Statement) -> str:
    return statement.detail.value if isinstance(statement.detail, StatedValue) else statement.reference.written


def _statements_by_text(draft: Draft) -> dict[tuple[int, str], list[Statement]]:
    by_text: dict[tuple[int, str], list[Statement]] = defaultdict(list)
    for statement in draft.statements:
        by_text[statement.span.line, _said(statement)].append(statement)
    return by_text
