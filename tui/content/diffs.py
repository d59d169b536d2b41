"""A file's change, as a person reads it."""

from ...core.edits import FileChange
from ...core.text import lines
from ..page import Listing

_CONTEXT_WIDTH = 60


def diff_listing(change: FileChange) -> Listing:
    """Long unchanged lines are cut: a paragraph is often one line, and would hide the edit."""
    rows = lines(change.diff)[2:]
    shown = (row[:_CONTEXT_WIDTH] + "…" if row.startswith(" ") and len(row) > _CONTEXT_WIDTH else row for row in rows)
    return Listing("\n".join(shown), "diff")
