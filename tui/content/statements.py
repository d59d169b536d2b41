"""The rows of a contract's statements, with the evidence for each, what broke it and how it can be mended."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from ...core.legend import MARKS
from ...core.questions.check import is_about_a_line
from ...core.questions.contract import evidence_of
from ...core.questions.drift import Finding
from ...core.questions.reword import staged_rewording
from ...core.questions.statements import Judgement
from ..keymap import key_for
from ..page import Block, Excerpt, Line, Para, Row, para
from ..view import View
from .marked_text import style_of
from .names import marked

_INDENT: Line = (("  ", ""),)


def keyed(statements: Sequence[Judgement]) -> dict[str, Judgement]:
    """Give each statement a key that outlasts a moved line and a changed verdict."""
    seen: Counter[str] = Counter()
    by_key: dict[str, Judgement] = {}
    for statement in statements:
        name = f"{statement.path}\0{statement.text}\0"
        seen[name] += 1
        by_key[f"{name}{seen[name]}"] = statement
    return by_key


def statement_row(view: View, key: str, statement: Judgement) -> Row:
    glyph, word = MARKS[statement.verdict]
    return Row(
        key,
        ((f" {glyph} ", style_of(statement)), (statement.text, "")),
        ((f"{statement.kind} ", "muted"), (word, style_of(statement))),
        partial(_detail, view, statement),
        place=statement.provenance,
        item=statement,
        copy=f"{statement.provenance.place}: {statement.text} ({word}). {statement.reason}.",
    )


def _detail(view: View, statement: Judgement) -> Iterator[Block]:
    finding = view.proof.finding_of(statement) if view.proof else None
    about = "  ".join(filter(None, (statement.kind, finding and finding.code, statement.waiver)))
    yield Para((marked(statement.verdict), (f"  {about}", "muted")))
    if statement.span is None:
        yield para(statement.text, "strong")
    yield para(f"{statement.reason}.")
    yield from breakage_blocks(statement)
    if statement.verdict == "broken" and not statement.waiver:
        yield from remedy_blocks(view, finding, "contract")
    if evidence := evidence_of(view.snapshot, statement):
        yield para()
        yield Excerpt(evidence)


def breakage_blocks(judgement: Judgement | None) -> Iterator[Block]:
    if judgement is None or (breakage := judgement.breakage) is None:
        return
    words, commit = judgement.words, breakage.commit
    title = words.commit_label
    yield para()
    if commit:
        yield _labelled(title, ((commit.id[:7], "accent"),))
        yield Para(((commit.subject, "strong"),), _INDENT)
        yield Para(((f"{commit.author}, {commit.date}", "muted"),), _INDENT)
    elif breakage.is_uncommitted:
        yield _labelled(title, (("uncommitted work", "changed"),))
    else:
        yield _labelled(title, (("a commit after ", ""), (breakage.witness[:7], "accent")))
    if words.file_label and breakage.was_at:
        yield _labelled(words.file_label, ((breakage.was_at, ""),))
    if breakage.successor:
        yield _labelled(words.successor_label, ((breakage.successor, "added"),))


def remedy_blocks(view: View, finding: Finding | None, context: str) -> Iterator[Block]:
    """Say what accepting would do and, unless that is a sure fix, what else a person can do, by a context's keys."""
    fix_key = key_for(context, "accept")
    fixes = [fix for fix in view.queue.fixes_for([finding]) if fix.edit] if finding else []
    yield para()
    if own := finding and staged_rewording(finding, view.staged.values()):
        yield Para((("Your words are staged: ", "added"), (f"{own.description}.", "")))
    elif proposal := finding and view.queue.proposal_for(finding):
        yield _hint(fix_key, "goes to a proposal: ", f"{proposal.description}.")
    elif fixes and not fixes[0].needs_own_consent:
        yield _hint(fix_key, "stages the fix: ", f"{fixes[0].description}.")
    elif finding and not is_about_a_line(view.snapshot, finding):
        yield para(f"No edit is suggested. {finding.check.advice}.")
    else:
        yield _hint(fix_key, "stages a guess: ", f"{fixes[0].description}.") if fixes else para("No fix is sure.")
        yield _hint(key_for("explorer", "second_opinion"), "asks a model for new words.")
        yield _hint(key_for(context, "reword"), "lets you reword it here.")


def _hint(key: str, action: str, what: str = "") -> Para:
    return Para(((key, "key"), (f" {action}", "muted"), (what, "")))


def _labelled(label: str, line: Line) -> Para:
    """Put a label before a line. It takes no column of its own, since the detail may be narrow."""
    return Para(((f"{label} ", "muted"), *line))
