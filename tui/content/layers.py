"""A directory's main parts in their layers, for the overview."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import cell_len, set_cell_size

from ...core.questions.overview import MainPart, PartsInLayers
from ...core.repository import paths
from ...core.text import count
from ..page import Block, ByRoom, Clipped, Span, field, para
from .names import without_shared_folder

_WIDEST_NAME = 34
_BAR = 8


def layer_blocks(parts: PartsInLayers, *, as_table: bool) -> Iterator[Block]:
    """Yield the parts as a few wrapped lines or, `as_table` and where there is room, one to a row."""
    chains = [field("" if place else "Parts", *_chain(stack)) for place, stack in enumerate(parts.stacks)]
    title = _title(parts)
    compact = [*chains, field("", *title)]
    yield ByRoom([para(), field("Parts", *title), *_table(parts), para()] if as_table else compact, compact)


def _title(parts: PartsInLayers) -> list[Span]:
    shown = sum(map(len, parts.stacks))
    number = f"the {shown} main ones of {parts.total:,}" if shown < parts.total else f"{shown}"
    where = "" if parts.directory == paths.ROOT else f" in {paths.name(parts.directory)}/"
    order = ", top layer first" if parts.stacks[0][0].layer is not None else ", and none imports another"
    upward = f"  ↺ {count(parts.upward, 'import runs', 'imports run')} upward" if parts.upward else ""
    return [(number + where + order, "muted"), (upward, "warning")]


def _layers(stack: Sequence[MainPart]) -> list[list[MainPart]]:
    return [list(layer) for _, layer in groupby(stack, key=lambda part: part.layer)]


def _chain(stack: Sequence[MainPart]) -> Iterator[Span]:
    """Write a stack on one line. The folder that holds most of its parts is named once."""
    folder, short = without_shared_folder([part.name for part in stack])
    names = dict(zip(stack, short, strict=True))
    if folder:
        yield f"{folder}: ", "muted"
    for depth, layer in enumerate(_layers(stack)):
        for place, part in enumerate(layer):
            yield (", ", "muted") if place else (" › " if depth else "", "accent")
            yield names[part], "discovered"


def _table(parts: PartsInLayers) -> Iterator[Block]:
    every = [part for stack in parts.stacks for part in stack]
    width = min(_WIDEST_NAME, max(cell_len(part.name) for part in every))
    most = max(part.files for part in every)
    for place, stack in enumerate(parts.stacks):
        yield from [para()] if place else []
        for layer in _layers(stack):
            for index, part in enumerate(layer):
                bracket = "─" if len(layer) == 1 else "┬" if not index else "│" if index + 1 < len(layer) else "╰"
                band = "" if part.layer is None else f"{'' if index else part.layer}{bracket}"
                name = part.name if cell_len(part.name) <= width else "…" + part.name[1 - width :]
                lead = (
                    (f"{band:>9} ", "accent"),
                    (set_cell_size(name, width), ""),
                    (f" {'━' * round(_BAR * part.files / most):<{_BAR}}", "discovered"),
                    (f"{count(part.files, 'file') if part.files > 1 else '':>11}", "muted"),
                    (f"{f'↺{part.upward:,}' if part.upward else '':>5} " if parts.upward else "  ", "warning"),
                )
                yield Clipped(((parts.purposes.get(part.path, ""), "muted"),), lead)
