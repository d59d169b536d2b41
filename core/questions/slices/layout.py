"""The slice's text: a title, and each part under its heading."""

from collections.abc import Iterable, Mapping, Sequence

from ...documents.writing import code_span, fence, place_name
from ...snapshot import Snapshot
from ...text import printable
from .model import SliceRequest
from .packing import PackedPiece, Piece

_HEADINGS = {
    "rules": "Rules",
    "contract": "Contracts",
    "memory": "Memory (agents' notes: orientation, never a rule)",
    "links": "Links (→ is “depends on”)",
    "inferred": "Inferred (guesses that nobody has confirmed)",
    "code": "Code (discovered; by line number)",
    "tests": "Tests to run",
}
_GROUPS = list(_HEADINGS)
_LEAST_TASK_SHOWN = 300
"""In characters. Beyond it, a task is repeated up to about an eighth of the budget."""
_NAMED_PATHS = 5


def heading(piece: Piece) -> Piece:
    group = piece.key[0]
    return Piece((group,), piece.part, f"## {_HEADINGS[group]}\n\n")


def at_basis(snapshot: Snapshot) -> str:
    return f" at {code_span(snapshot.basis.describe())}" if snapshot.basis.commit else ""


def title(snapshot: Snapshot, request: SliceRequest) -> str:
    names = [place_name(path) for path in request.paths[:_NAMED_PATHS]] or ["the repository"]
    names += [f"{len(request.paths) - _NAMED_PATHS} more"] if len(request.paths) > _NAMED_PATHS else []
    # Whoever wrote a long task has it already, and it must leave room for the code.
    most = max(_LEAST_TASK_SHOWN, request.budget // 2)
    task = printable(request.task if len(request.task) <= most else f"{request.task[:most]}…")
    asked = task and "Task:" + (f"\n{fence(task)}" if "\n" in task else f" {code_span(task)}") + "\n\n"
    return f"# Slice of {', '.join(names)}{at_basis(snapshot)}\n\n{asked}"


def in_order(held: Iterable[PackedPiece], places: Mapping[str, int]) -> list[PackedPiece]:
    """Put the pieces in the order of the text.

    Files go by their `places`, with bare paths last; all else goes by its key.
    """

    def order(packed: PackedPiece) -> tuple[int, bool, int, tuple[str, ...]]:
        piece = packed.piece
        is_file = piece.part == "code" and piece.provenance is not None
        place = places.get(piece.path, len(places)) if is_file else -1
        return _GROUPS.index(piece.key[0]), is_file and piece.detail == "path", place, piece.key

    return sorted(held, key=order)


def join(blocks: Sequence[str]) -> str:
    """Join blocks of Markdown, and close each list with an empty line."""
    following = [*blocks[1:], "- "]
    return "".join(
        block + "\n" if block.startswith("- ") and not after.startswith("- ") else block
        for block, after in zip(blocks, following, strict=True)
    )
