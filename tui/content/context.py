"""What one agent loads for the selection."""

from functools import lru_cache, partial

from ...core.provenance import Provenance
from ...core.questions.context import (
    AgentContext,
    ContextFile,
    ContextRequest,
    MissedContract,
    RepeatedText,
    ask_context,
)
from ...core.text import count
from ...workspace.tokens import count_tokens
from ..keymap import key_for
from ..page import Block, Excerpt, FileView, Page, Para, Row, heading, para
from ..view import View
from .names import glyph

_count = lru_cache(maxsize=512)(count_tokens)


def context_page(view: View, name: str) -> Page:
    (context,) = ask_context(view.snapshot, ContextRequest(view.selection, _count, name)).agents
    sections = {
        "Always": list(map(_file_row, context.loaded("always"))),
        "On reading the selection": list(map(_file_row, context.loaded("on-read"))),
        "Missed": [_missed_row(context, missed) for missed in context.missed],
        "Repeated": [_repeat_row(repeat) for repeat in context.repeated],
        "Only on request": list(map(_file_row, context.loaded("on-request"))),
    }
    summary = Row(
        "agent", ((context.agent.title, "accent"),), ((count(context.tokens, "token"), ""),), partial(_summary, context)
    )
    rows = [row for title, found in sections.items() if found for row in (heading(title), *found)]
    return Page([summary, *rows], note=context.total)


def _summary(context: AgentContext) -> list[Block]:
    agent = context.agent
    return [
        Para(((agent.title, "accent"), (f"  {context.total}", ""))),
        para(f"If it starts at the root and works on the selection. Checked against {agent.checked}.", "muted"),
        para(f"{key_for('explorer', 'follow')} chooses another agent, or the contract again.", "muted"),
        para(),
        *(
            Para(((file.path, ""), (f"  {file.provenance.detail}", "muted")), ((f"{file.tokens:>7,}  ", ""),))
            for file in context.unasked
        ),
        *(
            Para(((missed.path, ""), (f"  {missed.reason}", "muted")), ((" missed  ", "warning"),))
            for missed in context.missed
        ),
    ]


def _file_row(file: ContextFile) -> Row:
    detail = [
        Para(((f"{file.path}  ", "accent"), (f"{count(file.tokens, 'token')}, {file.provenance.detail}", "muted"))),
        *([para(f"A link to {file.real_path}.", "muted")] if file.real_path != file.path else []),
        *([para(f"It is {file.caution}.", "warning")] if file.caution else []),
        para(),
        FileView(file.real_path),
    ]
    label = ((" ", ""), glyph("declared"), (file.path, ""))
    aside = (("cut " if file.caution else "", "warning"), (f"{file.tokens:,}", "muted"))
    place = Provenance("declared", file.real_path)
    return Row(file.path, label, aside, lambda: detail, file.real_path, place)


def _missed_row(context: AgentContext, missed: MissedContract) -> Row:
    detail = [
        para(missed.path, "accent"),
        para(f"{context.agent.title} does not get it: {missed.reason}.", "warning"),
        para(),
        FileView(missed.path),
    ]
    label = (
        (" ∅ ", "warning" if missed.is_looked_for else "muted"),
        (missed.path, ""),
        (f"  {missed.reason}", "muted"),
    )
    return Row(f"missed:{missed.path}", label, (), lambda: detail, missed.path, Provenance("declared", missed.path))


def _repeat_row(repeat: RepeatedText) -> Row:
    detail = [
        para(f"Each copy after the first adds to the cost: {count(repeat.tokens, 'token')}."),
        para(),
        Excerpt(repeat.places),
    ]
    label = ((f" {len(repeat.places)}× ", "warning"), (repeat.opening, ""))
    last = repeat.places[-1]
    return Row(f"repeat:{last.place}", label, ((f"{repeat.tokens:,}", "muted"),), lambda: detail, last.source, last)
