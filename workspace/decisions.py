"""Saving decisions. Each save reads the file afresh under a lock, so two instances lose none of each other's."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ..core.checks.decisions import DECISIONS, DECISIONS_LIMIT, Decision, rewritten
from ..core.edits import FileChange
from ..core.errors import Missing, Refused, Unreadable
from .disk import DiskSource
from .writes import locked, write_locked


def save(root: Path, add: Iterable[Decision] = (), remove: Collection[str] = ()) -> None:
    """Add and remove decisions. The file goes when its last line does."""
    with locked(root):
        try:
            before = DiskSource(root).read(DECISIONS, DECISIONS_LIMIT)
        except Missing:
            before = None
        except Unreadable as error:
            raise Refused(f"{DECISIONS} was left alone, because it cannot be read: {error}.") from error
        write_locked(root, [FileChange(DECISIONS, before, rewritten(before or b"", add, remove) or None)])
