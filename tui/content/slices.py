"""The rows of a slice: where its tokens go, each item and why it is there, and what was dropped."""

from collections.abc import Iterator
from functools import partial

from ...core.questions.slices.answer import PARTS, Defined, Dropped, SliceAnswer, SliceItem, SlicePart, SliceRequest
from ..keymap import key_for
from ..page import Block, Excerpt, Line, Listing, Page, Row, field, heading, para
from .names import glyph, marked

TASK = "\0task"
"""The key of the row that names the task."""
_BAR_CELLS = 28
_MOST_DROPPED = 200
# Each part has a texture as well as a colour.
_PARTS: dict[SlicePart, tuple[str, str, str]] = {
    "rules": ("Rules", "█", "banned"),
    "contract": ("Contracts", "▓", "declared"),
    "memory": ("Memory", "▚", "memory"),
    "links": ("Links", "▒", "accent"),
    "code": ("Code", "▆", "discovered"),
    "tests": ("Tests to run", "░", "muted"),
}


def slice_page(answer: SliceAnswer) -> Page:
    request = answer.request
    total = ((f"{answer.tokens:,}", "strong"), (f" of {request.budget:,} tokens", "muted"))
    task = (request.task, "accent") if request.task else (f"none: {key_for('explorer', 'follow')} names one", "muted")
    text = [Listing(answer.text, "markdown")]
    rows = [
        Row(TASK, (("Task ", "muted"), task), (), lambda: text),
        Row("", _bar(answer)),
        Row("\0text", total, ((f"{key_for('explorer', 'copy')} copies", "muted"),), lambda: text),
    ]
    for part, items in answer.sections.items():
        title, texture, style = _PARTS[part]
        rows.append(heading(f"{texture} {title}", style, f"{answer.parts.get(part, 0):,}"))
        rows += [row for item in items for row in (_item_row(request, item), *_definition_rows(request, item))]
    if request.excluded:
        rows += [heading("Excluded", "muted"), *(_excluded_row(id, path) for id, path in answer.excluded.items())]
    if dropped := answer.without_room:
        rows += [heading("Dropped", "muted", f"{len(dropped):,}"), *map(_dropped_row, dropped[:_MOST_DROPPED])]
    return Page(rows, note="with inferred material" if request.inferred else "")


def _bar(answer: SliceAnswer) -> Line:
    cells = {
        part: max(1, round(_BAR_CELLS * tokens / answer.request.budget))
        for part, tokens in answer.parts.items()
        if tokens
    }
    used = tuple((_PARTS[part][1] * cells[part], _PARTS[part][2]) for part in PARTS if part in cells)
    return (*used, ("·" * (_BAR_CELLS - sum(cells.values())), "muted"))


def _item_row(request: SliceRequest, item: SliceItem) -> Row:
    state = "pinned " if item.path in request.pinned else ""
    detail = f"{'excerpts' if item.lines and item.detail != 'full' else item.detail} " if item.part == "code" else ""
    labels = {"rules": item.provenance.place, "contract": item.provenance.place, "tests": item.provenance.detail}
    return Row(
        item.path
        if item.part == "code"
        else f"{item.part}:{item.provenance.place}:{item.path}:{item.reason}:{labels.get(item.part)}",
        ((" ", ""), glyph(item.provenance.kind), (labels.get(item.part, item.path), "")),
        ((state, "accent"), (f"{detail}{item.tokens:>5,}", "muted")),
        partial(_item_detail, item),
        item.path,
        item.provenance,
        None if item.part == "tests" else item.path,
    )


def _definition_rows(request: SliceRequest, item: SliceItem) -> Iterator[Row]:
    for defined, is_whole in item.listed_definitions(request.pinned):
        state = "pinned " if defined.id in request.pinned else ""
        yield Row(
            defined.id,
            (("     " + "  " * (len(defined.chain) - 1), ""), (defined.chain[-1], "muted")),
            ((state, "accent"), ("whole" if is_whole else "in part", "muted")),
            partial(_definition_detail, defined),
            defined.path,
            defined.provenance,
            defined.id,
        )


def _definition_detail(defined: Defined) -> Iterator[Block]:
    yield para(defined.id, "strong")
    yield para(f"{key_for('slice', 'pin')} pins it whole, and {key_for('slice', 'exclude')} leaves it out.", "muted")
    yield para()
    yield Excerpt([defined.provenance])


def _item_detail(item: SliceItem) -> Iterator[Block]:
    yield para(item.path, "strong")
    yield field("Why", (item.reason, ""))
    yield field("Detail", (f"{item.detail}, {item.tokens:,} tokens", ""))
    yield field("From", marked(item.provenance.kind), (f" {item.provenance.place}", "muted"))
    if item.provenance.line:
        yield para()
        yield Excerpt([item.provenance])


def _dropped_row(dropped: Dropped) -> Row:
    hint = para(f"{key_for('slice', 'pin')} pins it.", "muted")
    detail = [para(dropped.path, "strong"), field("Dropped", (dropped.reason, "")), para(), hint]
    key = dropped.path if dropped.part == "code" else f"dropped:{dropped.path}:{dropped.reason}"
    return Row(key, (("   ", ""), (dropped.path, "muted")), (), lambda: detail, dropped.path, item=dropped.path)


def _excluded_row(path: str, follow: str) -> Row:
    detail = [para(path, "strong"), para(f"You excluded it. {key_for('slice', 'exclude')} lets it back in.", "muted")]
    return Row(f"excluded:{path}", ((" − ", "muted"), (path, "muted")), (), lambda: detail, follow, item=path)
