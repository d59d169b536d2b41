"""Reading and writing one of driftmap's own files, for a caller that holds the lock."""

from contextlib import suppress
from pathlib import Path

from ..core.errors import Missing, Refused, Unreadable
from ..core.fixes.edits.change import FileChange
from .disk import DiskSource
from .writes import write_locked


def read_record(root: Path, path: str, limit: int) -> bytes | None:
    try:
        return DiskSource(root).read(path, limit)
    except Missing:
        return None
    except Unreadable as error:
        raise Refused(f"{path} was left alone, because it cannot be read: {error}.") from error


def write_record(root: Path, change: FileChange) -> None:
    if write_locked(root, [change]) and change.after is None:
        # The folder stays if it holds anything else, such as the config.
        with suppress(OSError):
            (root / change.path).parent.rmdir()
