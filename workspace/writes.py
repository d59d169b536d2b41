"""Writing to the repository. A file always holds its old bytes or its new ones, never part of each."""

import os
import secrets
import stat
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ..core.errors import Refused
from ..core.fixes.edits.change import FileChange
from ..core.repository import paths
from ..core.text import count
from .checkout import is_left_out
from .links import hard_links
from .lock import locked


class WriteFailed(Refused):
    """A file could not be written, perhaps after others were."""

    def __init__(self, path: str, cause: str, written: Sequence[FileChange] = ()) -> None:
        done = ", ".join(change.path for change in written)
        outcome = f"Already written: {done}. No other file changed." if written else "No file changed."
        super().__init__(f"{path} was not written: {cause}. {outcome}")
        self.written = list(written)
        """The changes made before the failure, which `undo_changes` takes."""


def write_changes(root: Path, changes: Iterable[FileChange]) -> list[FileChange]:
    """Write the changes, and return those that were made. Raises `WriteFailed`."""
    with locked(root):
        return write_locked(root, changes)


def undo_changes(root: Path, written: Sequence[FileChange]) -> list[FileChange]:
    """Put back the bytes that `write_changes` replaced, and remove the files that it made."""
    return write_changes(root, [change.reverse() for change in reversed(written)])


def write_locked(root: Path, changes: Iterable[FileChange]) -> list[FileChange]:
    """Write some changes, for a caller that holds the lock.

    Every new file is complete on disk before the first takes its place, so most failures change nothing.
    """
    staged: list[tuple[FileChange, dict[Path, Path]]] = []
    written: list[FileChange] = []
    firsts: dict[Path, FileChange] = {}
    path = ""
    changes = [change for change in changes if change.writes]
    try:
        for change in changes:
            path = change.path
            names = _names_to_replace(root, change)
            first = firsts.setdefault(min(names), change)
            if first.after != change.after:
                raise OSError(f"it and {first.path} are one file, and their edits differ; apply one, then the other")
            # The same edit through another link to the file has nothing left to write.
            spares = {
                name: name.with_name(f".driftmap-{secrets.token_hex(4)}.tmp") for name in names if first is change
            }
            staged.append((change, spares))
            if spares and change.after is not None:
                _fill(spares[names[0]], change.after, None if change.before is None else names[0].stat())
                for name in names[1:]:
                    os.link(spares[names[0]], spares[name])
        for change, spares in staged:
            path = change.path
            if spares:
                _checked(root, change)
            for name, spare in spares.items():
                if change.after is None:
                    name.unlink()
                else:
                    os.replace(spare, name)
            written.append(change)
    except OSError as error:
        left_alone = {change.goes_with for change in changes[len(written) :]}
        for change in [change for change in written if change.path in left_alone]:
            with suppress(WriteFailed):
                write_locked(root, [change.reverse()])
                written.remove(change)
        raise WriteFailed(path, _cause(error), written) from error
    finally:
        for spare in (spare for _, spares in staged for spare in spares.values()):
            with suppress(OSError):
                spare.unlink()
    return written


def _names_to_replace(root: Path, change: FileChange) -> list[Path]:
    """Return the file's real path, then its hard links, which would keep the old bytes if left in place."""
    real = _checked(root, change)
    if change.before is None and is_left_out(root, change.path):
        folder = paths.parent(change.path)
        raise OSError(f"git tracks it, and it is not checked out; `git sparse-checkout add {folder}` brings it")
    if change.before is None or change.after is None:
        return [real]
    links = hard_links(root, change.path)
    if (outside := real.stat().st_nlink - 1 - len(links)) > 0:
        raise OSError(
            f"it has {count(outside, 'hard link')} outside the repository's files, which a write would split off; "
            "edit it by hand, or replace it with a copy"
        )
    return [real, *(root.resolve() / link for link in links)]


def _checked(root: Path, change: FileChange) -> Path:
    real, top = Path(os.path.realpath(root / change.path)), root.resolve()
    if not real.is_relative_to(top) or ".git" in real.relative_to(top).parts:
        raise OSError("it leads outside the repository's files")
    if real.exists() and not real.is_file():
        raise OSError("it is not a regular file")
    if (real.read_bytes() if real.exists() else None) != change.before:
        raise OSError("it changed since it was read")
    # Replacing a file needs only the directory's permission, and would get round the file's own.
    if real.exists() and not (os.access(real, os.W_OK) and real.stat().st_mode & 0o222):
        raise OSError("it is read-only")
    return real


def _fill(spare: Path, data: bytes, old: os.stat_result | None) -> None:
    spare.parent.mkdir(parents=True, exist_ok=True)
    with spare.open("xb") as file:
        if old:
            if hasattr(os, "chown"):
                with suppress(PermissionError):
                    os.chown(spare, old.st_uid, old.st_gid)
            spare.chmod(stat.S_IMODE(old.st_mode))
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _cause(error: OSError) -> str:
    return error.strerror.lower() if error.strerror else str(error)
