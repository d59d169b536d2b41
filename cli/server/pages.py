"""An answer in text: titled lists, of which the first page has the start and further pages have the rest."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich.text import Text

from ...core.errors import DriftmapError
from ...core.text import count, list_some, one_line
from ..terminal import for_a_model

PAGE_BYTES = 20_000
"""About 6,000 tokens of code. Claude Code warns of an answer with over 10,000."""
_SMALL_REST = 600
"""A rest of so few bytes costs less than the call that would fetch it."""
_LONGEST_LINE = 1000
_DRAWN_ROWS = 15
_DRAWN_BYTES = 6000
"""When the lists that a command drew have filled this much of the first page, the others start on the next."""

_Mask = Callable[[str], str]


class TextEntry(NamedTuple):
    """The lines that say one thing. A page never parts them."""

    lines: Sequence[str]
    file: str = ""
    """The file that they are in, which is named once above the entries that share it."""
    is_command: bool = False
    """Whether it is to be run, so that it may not be shortened."""


@dataclass(frozen=True)
class TitledList:
    """A title with its entries, best first. With no entries, it is a line by itself."""

    title: str
    entries: Sequence[TextEntry] = ()
    lead: int | None = None
    """How many of the entries belong on the first page, if not all."""


class _Item(NamedTuple):
    position: int
    """The place of its list in the answer."""
    title: str
    entry: TextEntry | None
    """None for a list that is only its title."""


def listed(title: str, entries: Iterable[TextEntry], lead: int | None = None) -> list[TitledList]:
    """Return a list whose title counts its entries, or none if there are no entries."""
    entries = list(entries)
    return [TitledList(f"{title} ({len(entries):,})", entries, lead)] if entries else []


def said(*lines: str) -> list[TitledList]:
    return [TitledList(line) for line in lines if line]


def drawn(lines: Iterable[Text]) -> list[TitledList]:
    """Read what a command draws for people. A line at the margin is a title, and a deeper one continues an entry."""
    outline: list[tuple[str, list[list[str]]]] = []
    for line in filter(str.strip, map(for_a_model, lines)):
        if not (outline and line.startswith(" ")):
            outline.append((line.strip(), []))
        elif line.startswith("    ") and outline[-1][1]:
            outline[-1][1][-1].append(line.strip())
        else:
            outline[-1][1].append([line.strip()])
    lists, size = list[TitledList](), 0
    for title, entries in outline:
        lead = _DRAWN_ROWS if size < _DRAWN_BYTES else 0
        lists.append(TitledList(title, list(map(TextEntry, entries)), lead))
        size += len(title) + sum(len(line) for entry in entries[:lead] for line in entry)
    return lists


def write_page(lists: Sequence[TitledList], number: int, mask: _Mask = str) -> str:
    """Write one page, and say how to get the next. Raises `DriftmapError` if there is no such page.

    `mask` sees each line before it is shortened.
    """
    pages = _pages(lists)
    if number > len(pages):
        raise DriftmapError(f"This answer has {count(len(pages), 'page')}, so it has no page {number}.")
    texts = list(_texts(sorted(pages[number - 1], key=lambda item: item.position), mask))
    if number < len(pages):
        later = Counter((item.position, item.title) for page in pages[number:] for item in page if item.entry)
        names = [f"{left:,} of “{_safe(title, mask)}”" for (_, title), left in sorted(later.items())]
        texts.append(f"Page {number} of {len(pages)}. Add page={number + 1} for {list_some(names or ['more'])}.")
    return "\n".join(texts)


def _pages(lists: Sequence[TitledList]) -> list[list[_Item]]:
    leads, rest = list[_Item](), list[_Item]()
    for position, one in enumerate(lists):
        items = [_Item(position, one.title, entry) for entry in one.entries or [None]]
        lead = len(items) if one.lead is None or not one.entries else one.lead
        leads += items[:lead]
        rest += items[lead:]
    if not leads or sum(map(_size, _texts(rest))) <= _SMALL_REST:
        return _filled([*leads, *rest])
    first = _filled(leads)[0]
    return [first, *_filled([*leads[len(first) :], *rest])]


def _filled(items: Sequence[_Item]) -> list[list[_Item]]:
    pages, room = [list[_Item]()], PAGE_BYTES
    for item, size in zip(items, map(_size, _texts(items)), strict=True):
        if size > room and pages[-1]:
            pages.append([])
            room = PAGE_BYTES
        pages[-1].append(item)
        room -= size
    return pages


def _size(text: str) -> int:
    """Count the bytes that some lines add to a page, as it is sent: with an escape before some characters."""
    return len(text.encode()) + sum(map(text.count, '"\\\n')) + 2


def _texts(items: Sequence[_Item], mask: _Mask = str) -> Iterator[str]:
    """Yield each item's lines, after its title and its file's name where the item before has others."""
    for before, (position, title, entry) in zip([None, *items], items, strict=False):
        if entry is None:
            yield _safe(title, mask)
            continue
        previous = before.entry if before and before.position == position else None
        lines = [] if previous else [f"# {_safe(title, mask)}"]
        if entry.file and not (previous and previous.file == entry.file):
            lines.append(_safe(entry.file, mask))
        first, *further = (one_line(mask(line)) if entry.is_command else _safe(line, mask) for line in entry.lines)
        # A space before a line's number would be a token of its own.
        yield "\n".join([*lines, first if entry.file else f" {first}", *(f"  {line}" for line in further)])


def _safe(line: str, mask: _Mask) -> str:
    """Return a line that cannot pass for several, and is short enough to be read."""
    line = one_line(mask(line))
    return line if len(line) <= _LONGEST_LINE else f"{line[:_LONGEST_LINE]}…"
