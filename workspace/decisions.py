"""Saving decisions. Each save reads the file afresh under a lock, so two instances lose none of each other's."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ..core.findings.decision_file import DECISIONS_LIMIT, reverted, rewritten
from ..core.findings.decisions import DECISIONS, Decision
from ..core.fixes.edits.change import FileChange
from .lock import locked
from .records import read_record, write_record


def save(root: Path, add: Iterable[Decision] = (), remove: Collection[str] = ()) -> FileChange:
    """Add and remove decisions, and return the change, which `undo_save` takes. The file goes with its last line."""
    with locked(root):
        before = read_record(root, DECISIONS, DECISIONS_LIMIT)
        change = FileChange(DECISIONS, before, rewritten(before or b"", add, remove) or None)
        write_record(root, change)
    return change


def undo_save(root: Path, saved: FileChange) -> None:
    """Put back the bytes that a save replaced or, if the file has changed since, the lines that it replaced."""
    with locked(root):
        now = read_record(root, DECISIONS, DECISIONS_LIMIT)
        if now == saved.after:
            write_record(root, saved.reverse())
        else:
            kept = reverted(now or b"", saved.before or b"", saved.after or b"")
            write_record(root, FileChange(DECISIONS, now, kept or None))
