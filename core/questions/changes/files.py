"""The files that a change touched, each with its diff."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ...errors import Unreadable
from ...fixes.edits.hunks import hunks
from ...repository.source import read_code
from ...snapshot import Snapshot
from ..diff.comparison import Comparison


class FileDiff(NamedTuple):
    path: str
    """Where it is now or, if it was deleted, where it was."""
    old_path: str
    change: Literal["added", "removed", "moved", "changed"]
    is_private: bool
    """Whether it is so at either end."""
    text: str = ""
    """The hunks of a unified diff."""
    added: int = 0
    removed: int = 0
    problem: str = ""
    """Why there is no diff, if an end cannot be read."""


def file_diffs(comparison: Comparison) -> Iterator[FileDiff]:
    """Yield the diff of each changed file. One that moved has a single diff, under its new name."""
    before, after = comparison.before, comparison.after
    origins = {new: old for old, new in comparison.moves.items()}
    for path in (path for path in comparison.files if path not in comparison.moves):
        old_path = origins.get(path, path)
        was_there, is_there = old_path in before.tree.files, path in after.tree.files
        change = (
            "moved" if old_path != path else "changed" if was_there == is_there else "added" if is_there else "removed"
        )
        is_private = any(side.privacy.reason(end) for side in (before, after) for end in (old_path, path))
        file = FileDiff(path, old_path, change, is_private)
        try:
            rows = list(hunks(_text(before, old_path), _text(after, path)))
        except Unreadable as error:
            yield file._replace(problem=str(error))
            continue
        marks = [row[0] for row in rows]
        text = "".join(row if row.endswith("\n") else f"{row}\n" for row in rows)
        yield file._replace(text=text, added=marks.count("+"), removed=marks.count("-"))


def _text(side: Snapshot, path: str) -> bytes:
    return read_code(side.source, path) if path in side.tree.files else b""
