"""The last line of a slice: how much was left out, and the names of what to read next."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import NamedTuple

from ...documents.writing import code_span
from ...text import count
from .candidates import Candidates
from .model import Dropped
from .packing import Packing

_NOUNS = {
    "code": "related file",
    "contract": "contract passage",
    "memory": "memory passage",
    "links": "link",
    "tests": "test command",
}
_MOST_DEFINITIONS = 24


class Pointer(NamedTuple):
    """A file that the slice lacks, or a part of one."""

    path: str
    part: str = ""
    """The part's name and lines, as Markdown."""


def pointers(candidates: Candidates, packing: Packing) -> list[Pointer]:
    """Return the best of what is not held. Definitions, source files, other files and passages take turns."""
    definitions = _definitions(candidates, packing)
    sources, others = (
        (Pointer(view.path) for view in views if not packing.holds(view.name()))
        for views in (candidates.sources, candidates.others)
    )
    passages = (
        Pointer(quote.whole.path, f"{code_span(place.detail)} {place.line}" if place.detail else f"line {place.line}")
        for quote in candidates.quotes
        if quote.is_relevant and (place := quote.whole.provenance) and not packing.holds(quote.whole)
    )
    turns = zip_longest(definitions, definitions, sources, others, passages)
    return [pointer for turn in turns for pointer in turn if pointer]


def _definitions(candidates: Candidates, packing: Packing) -> Iterator[Pointer]:
    """Yield the definitions of the best chunks that are not held, each once. A field stands for its type."""
    seen: set[Pointer] = set()
    for path, chunk, _ in candidates.chunks:
        view = candidates.view(path, "")
        holder = next((one for one in reversed(chunk.around) if one.kind != "variable" or len(one.chain) == 1), None)
        if holder and view.lacks(packing.shown(view.key), chunk.lines):
            pointer = Pointer(path, f"{code_span(holder.name)} {holder.line}-{holder.end_line}")
            if pointer not in seen:
                seen.add(pointer)
                yield pointer
        if len(seen) == _MOST_DEFINITIONS:
            return


def closing(dropped: Sequence[Dropped], unknowns: int, named: Iterable[Pointer]) -> str:
    by_path: dict[str, list[str]] = {}
    for pointer in named:
        by_path.setdefault(pointer.path, []).extend(filter(None, [pointer.part]))
    names = [code_span(path) + (f" ({', '.join(parts)})" if parts else "") for path, parts in by_path.items()]
    totals = {noun: sum(piece.part == part for piece in dropped) for part, noun in _NOUNS.items()}
    left = ", ".join(count(total, noun) for noun, total in totals.items() if total)
    sentences = [f"Left out: {left or ('parts of files' if names else 'nothing')}."]
    if names:
        sentences.append(f"Read next: {', '.join(names)}.")
    if unknowns:
        sentences.append(f"Not analysed: {count(unknowns, 'import or file', 'imports or files')} here.")
    return " ".join(sentences) + "\n"
