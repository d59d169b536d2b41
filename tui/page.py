"""What a pane shows, as plain values. Text here is never markup, and styles are names that a palette colours."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..core.provenance import Provenance

Span = tuple[str, str]
"""Text, and the name of its style."""
Line = tuple[Span, ...]


class Para(NamedTuple):
    """Wrapped text, with a marker that hangs to its left."""

    line: Line = ()
    marker: Line = ()


class Clipped(NamedTuple):
    """One line, cut to the width, after a `lead` that is kept whole."""

    line: Line
    lead: Line = ()


class Excerpt(NamedTuple):
    """The source lines at these places, read when shown."""

    places: Sequence[Provenance]
    context: bool = True
    """Whether to show the lines around them, where there are few."""


class FileView(NamedTuple):
    """A whole file, open at some lines. The blocks before it stand above it, and of several, the last counts."""

    path: str
    line: int | None = None
    end_line: int | None = None
    diff: str = ""
    """A unified diff of the file. It is shown first, and the person can switch between it and the source."""
    is_before: bool = False
    """Whether the lines are those of the diff's earlier version."""
    is_private: bool = False
    """Whether that version was private. Whether the file is so now is looked up."""


class TextPiece(NamedTuple):
    text: str
    style: str = ""
    keys: frozenset[str] = frozenset()
    """The rows that it is a part of."""


class TextLine(NamedTuple):
    """A line of a document. It is wrapped to the width, beside its gutter."""

    gutter: Line
    pieces: Sequence[TextPiece]
    number: int | None = None
    """The line of a file that it shows."""


class MarkedText(NamedTuple):
    """A file's text in which rows lie, open at the row with this key. It takes the place of a `FileView`."""

    path: str
    lines: Sequence[TextLine]
    key: str


class Listing(NamedTuple):
    """Text exactly as it would be copied."""

    text: str
    language: str


class ByRoom(NamedTuple):
    """The same content in two forms: for a tall main view, and for a short one."""

    roomy: Sequence["Block"]
    compact: Sequence["Block"]


Block = Para | Clipped | Excerpt | FileView | MarkedText | Listing | ByRoom
Detail = Callable[[], Iterable[Block]]


@dataclass(frozen=True, slots=True)
class Row:
    key: str
    """What keeps the cursor on this row through a refresh. A row with no key is a heading, which the cursor skips."""
    label: Line
    aside: Line = ()
    """The text on the right of the row."""
    detail: Detail | None = None
    follow: str = ""
    """The path that Enter selects."""
    place: Provenance | None = None
    """What the editor opens, and the file that the main view shows unless the detail names another."""
    item: object = None
    copy: str = ""
    """What is copied, if not `follow`."""
    keywords: str = ""
    """What a filter matches, beside the row's text and `follow`."""
    is_detail_first: bool = False
    """Whether the detail matters more than the file, which then gets only the room that is left."""

    @property
    def text(self) -> str:
        return " ".join("".join(text for text, _ in line) for line in (self.label, self.aside)).strip()


class Page(NamedTuple):
    rows: Sequence[Row] = ()
    empty: str = ""
    """What to say if there are no rows: why, and what to do next."""
    note: str = ""
    """A remark for the pane's border."""
    title: str = ""
    """A title in place of the pane's usual one."""


def heading(text: str, style: str = "strong", aside: str = "") -> Row:
    return Row("", ((text, style),), ((aside, "muted"),) if aside else ())


def section(title: str, rows: Iterable[Row], style: str = "strong") -> list[Row]:
    """Put rows under a heading that counts them. With no rows there is no heading."""
    listed = list(rows)
    return [heading(title, style, f"{len(listed):,}"), *listed] if listed else []


def para(text: str = "", style: str = "") -> Para:
    return Para(((text, style),))


def field(name: str, *spans: Span) -> Para:
    return Para(spans, ((f"{name:<10}", "muted"),))


def clipped_field(name: str, *spans: Span) -> Clipped:
    return Clipped(((f"{name:<10}", "muted"), *spans))
