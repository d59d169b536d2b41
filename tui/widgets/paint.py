"""From spans to terminal segments: the one place where control characters are replaced and long text is cut."""

import re
from functools import lru_cache

from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style
from textual.strip import Strip
from textual.widget import Widget

from ...core.text import one_line
from ...themes.palettes import DARK, PALETTES, Palette
from ..page import Line

_MIN_LABEL, _MIN_FOLDER = 14, 5
_WORD = re.compile(r"\S+")


def palette_of(widget: Widget) -> Palette:
    return PALETTES.get(widget.app.theme, DARK)  # pyright: ignore[reportUnknownMemberType]


def width_of(line: Line) -> int:
    return sum(cell_len(one_line(text)) for text, _ in line)


def shorten(text: str, width: int) -> str:
    """Cut a text to a width. A path loses its start, and anything else its end."""
    if cell_len(text) <= width:
        return text
    if "/" not in text or " " in text.strip():
        return _cut(text, width)
    folder, *names = text.rstrip("/").split("/")
    kept = text[len(text.rstrip("/")) :]
    while names and cell_len(f"…/{names[-1]}{kept}") <= width:
        kept = f"/{names.pop()}{kept}"
    next_name, spare = [folder, *names][-1], width - cell_len(f"…/{kept}")
    if not kept.strip("/"):
        return _cut(next_name, width)
    # A file's name alone may be that of many, so a folder that half fits keeps its first letters.
    return f"…/{_cut(next_name, spare)}{kept}" if kept.count("/") == 1 and spare >= _MIN_FOLDER else f"…{kept}"


def _cut(text: str, width: int) -> str:
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…"


def split_long_paths(text: str, width: int) -> str:
    """Break a path that is wider than a line after a slash, and not inside a name."""

    def split(word: re.Match[str]) -> str:
        parts = [""]
        for step in re.split("(?<=/)", word[0]):
            if parts[-1] and cell_len(parts[-1] + step) > width:
                parts.append("")
            parts[-1] += step
        return "\n".join(parts)

    return _WORD.sub(split, text) if "/" in text and cell_len(text) > width else text


def fit(line: Line, width: int) -> Line:
    """Shorten the longest spans, so that glyphs and counts survive."""
    texts = [one_line(text) for text, _ in line]
    sizes = sorted(map(cell_len, texts))
    room, cap = width, width
    for index, size in enumerate(sizes):
        cap = room // (len(sizes) - index)
        if size > cap:
            break
        room -= size
    return tuple((shorten(text, max(cap, 4)), style) for text, (_, style) in zip(texts, line, strict=True))


def justify(label: Line, aside: Line, width: int) -> Line:
    """Put `label` on the left and `aside` on the right, in exactly `width` cells unless there are very few."""
    if not aside:
        return fit(label, width)
    label = fit(label, max(width - width_of(aside) - 1, min(_MIN_LABEL, width // 2)))
    aside = fit(aside, width - width_of(label) - 1)
    return (*label, (" " * max(1, width - width_of(label) - width_of(aside)), ""), *aside)


def titled_rule(title: Line, aside: Line, width: int, *, has_focus: bool) -> Line:
    """Draw a rule with a title at its left, and an aside at its right as far as there is room."""
    dash, style = ("━", "accent") if has_focus else ("─", "rule")
    title = fit(title, width - 4)
    room = width - width_of(title) - 6
    aside = ((" ", ""), *fit(aside, room), (" ", "")) if aside and room >= min(_MIN_FOLDER, width_of(aside)) else ()
    fill = dash * max(0, width - width_of(title) - width_of(aside) - 4)
    return ((f"{dash} ", style), *title, (f" {fill}", style), *aside, (dash, style))


@lru_cache(maxsize=512)
def _style(names: str, palette: Palette, background: Style) -> Style:
    """Join the styles of a span, whose names are parted by spaces."""
    return sum((palette.styles[name] for name in names.split(" ")), background)


def strip(line: Line, width: int, palette: Palette, background: Style) -> Strip:
    segments = [Segment(one_line(text), _style(style, palette, background)) for text, style in line]
    return Strip(segments).adjust_cell_length(width, background)


cached_strip = lru_cache(maxsize=1024)(strip)


@lru_cache(maxsize=1024)
def justified_strip(gutter: str, label: Line, aside: Line, width: int, palette: Palette, background: Style) -> Strip:
    """Draw a label and its aside. The result is kept, since most lines are drawn again and again."""
    return strip(((gutter, "accent"), *justify(label, aside, width - 2)), width, palette, background)
