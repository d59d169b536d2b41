"""Output for people. Repository text always goes through `Text`, never through markup."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

import click
from rich.cells import cell_len
from rich.console import Console, RenderableType
from rich.style import Style
from rich.text import Text

from ..core.legend import MARKS
from ..core.snapshot import Snapshot
from ..core.text import count, one_line

_COLOURS = {
    "blue": ("declared", "backed", "unverifiable", "relation", "types"),
    "green": ("discovered", "holds", "kept", "cycle-shrank", "cycle-gone"),
    "magenta": ("inferred", "unbacked"),
    "yellow": ("undeclared", "warning", "may-break", "doubtful", "unconfirmed", "cycle-new", "cycle-grew", "signature"),
    "red": ("banned", "reversed", "error", "breaks", "broken", "removed"),
    "cyan": ("memory", "review"),
    "dim": ("tests", "info", "unchecked"),
}
STYLES = {key: style for style, keys in _COLOURS.items() for key in keys}

Item = TypeVar("Item")

ROW_LIMIT = 12

_FOR_PEOPLE = Style(meta={"for_people": True})
"""Marks the text that a model is spared: padding, glyphs, and hints at flags and commands. It changes no colour."""


def text(content: str, style: str = "") -> Text:
    """Make styled text that cannot drive a terminal. `style` is a key of the legend, or a Rich style."""
    return Text(one_line(content), STYLES.get(style, style))


def mark(key: str) -> Text:
    marked = text(" ".join(MARKS[key]), key)
    marked.stylize(_FOR_PEOPLE, 0, len(MARKS[key].glyph) + 1)
    return marked


def hint(content: str, style: str = "dim") -> Text:
    """Make text that names a flag or a command, and so is of use only at a terminal."""
    hinted = text(content, style)
    hinted.stylize(_FOR_PEOPLE)
    return hinted


def for_a_model(line: Text) -> str:
    """Return a line without the parts that are only for people."""
    unwanted = {index for span in line.spans if span.style is _FOR_PEOPLE for index in range(span.start, span.end)}
    return "".join(character for index, character in enumerate(line.plain) if index not in unwanted).strip("\n")


def columns(rows: Sequence[Sequence[Text | str]], indent: int = 2) -> list[Text]:
    """Align rows in columns. They are never cut or wrapped, so that paths can be copied and piped."""
    cells = [[cell if isinstance(cell, Text) else text(cell) for cell in row] for row in rows]
    widths = [min(60, max(cell_len(cell.plain) for cell in column)) for column in zip(*cells, strict=True)]
    aligned: list[Text] = []
    for row in cells:
        line = Text(" " * indent)
        for cell, width in zip(row, widths, strict=True):
            line.append(cell).append(" " * (width - cell_len(cell.plain)), _FOR_PEOPLE).append("  ")
        line.rstrip()
        aligned.append(line)
    return aligned


def basis_line(snapshot: Snapshot) -> Text:
    unknowns = len(snapshot.code.unknowns)
    parts = [snapshot.basis.describe(), count(len(snapshot.code.files), "source file")]
    if not snapshot.tree.files:
        parts[1] = "the repository is empty"
    if unknowns:
        parts.append(f"{count(unknowns, 'unknown')} (see `driftmap gaps`)")
    return Text("\n").append(text(" · ".join(parts), "dim"))


def show(renderables: Iterable[RenderableType]) -> None:
    console = Console(
        markup=False, highlight=False, emoji=False, soft_wrap=True, width=None if sys.stdout.isatty() else 120
    )
    with console:
        for renderable in renderables:
            console.print(renderable)


def _limit(_context: click.Context, _parameter: click.Parameter, everything: bool) -> int | None:
    return None if everything else ROW_LIMIT


all_option = click.option("--all", "limit", is_flag=True, callback=_limit, help="Do not shorten long lists.")
"""The `--all` option, which gives the command a `limit` for `section`."""


def section(
    title: str, items: Sequence[Item], row: Callable[[Item], Sequence[Text | str]], limit: int | None
) -> Iterator[Text]:
    """Yield a titled list, cut to `limit` rows. With no items, yield nothing."""
    if not items:
        return
    shown = items[:limit]
    yield Text()
    yield text(title, "bold").append(text(f" ({len(items):,})", "not bold"))
    yield from columns([row(item) for item in shown])
    if len(items) > len(shown):
        yield text(f"  … and {len(items) - len(shown):,} more (--all)", "dim")
