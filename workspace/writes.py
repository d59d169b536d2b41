"""Writing to the repository. A file always holds its old bytes or its new ones, never part of each."""

import os
import secrets
import stat
import tempfile
from collections.abc import Generator, Iterable, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from ..core.edits.change import FileChange
from ..core.errors import Refused
from ..core.provenance import stable_id

_LOCK_SECONDS = 10


class WriteFailed(Refused):
    def __init__(self, path: str, cause: str, written: Sequence[FileChange] = ()) -> None:
        done = ", ".join(change.path for change in written)
        outcome = f"Already written: {done}. No other file changed." if written else "No file changed."
        super().__init__(f"{path} was not written: {cause}. {outcome}")
        self.written = list(written)
        """The changes made before the failure, which `undo_changes` takes."""


def link_target(root: Path, path: str) -> str | None:
    """Return the file that a write to `path` would really change, if a symlink leads elsewhere. Show it before writing.

    Relative to the root; one that starts with `..` is outside, and will be refused.
    """
    real = Path(os.path.relpath(os.path.realpath(root / path), root.resolve())).as_posix()
    return None if real == path else real


def write_changes(root: Path, changes: Iterable[FileChange]) -> list[FileChange]:
    """Write the changes, and return those that were made. Raises `WriteFailed`."""
    with locked(root):
        return write_locked(root, changes)


def undo_changes(root: Path, written: Sequence[FileChange]) -> list[FileChange]:
    """Put back the bytes that `write_changes` replaced, and remove the files that it made."""
    return write_changes(root, [change.reverse() for change in reversed(written)])


@contextmanager
def locked(root: Path) -> Generator[None]:
    """Hold the repository's lock, which admits one writer at a time.

    It lies outside, so that no stray file can be committed.
    """
    from filelock import FileLock, Timeout

    name = f"driftmap-{stable_id(os.path.realpath(root), os.path.expanduser('~'))}.lock"
    try:
        held = FileLock(Path(tempfile.gettempdir(), name), timeout=_LOCK_SECONDS).acquire()
    except Timeout as error:
        raise Refused("Another driftmap is writing to this repository. No file changed; try again.") from error
    except OSError as error:
        raise Refused(f"No file changed, because no lock could be taken: {_cause(error)}.") from error
    with held:
        yield


def write_locked(root: Path, changes: Iterable[FileChange]) -> list[FileChange]:
    """Every new file is complete on disk before the first takes its place, so most failures change nothing."""
    staged: list[tuple[FileChange, Path, Path]] = []
    written: list[FileChange] = []
    firsts: dict[Path, FileChange] = {}
    path = ""
    try:
        for change in (change for change in changes if change.writes):
            path = change.path
            real = _checked(root, change)
            first = firsts.setdefault(real, change)
            if first.after != change.after:
                raise OSError(f"it and {first.path} are one file, and their edits differ; apply one, then the other")
            spare = real.with_name(f".driftmap-{secrets.token_hex(4)}.tmp")
            staged.append((change, real, spare))
            if change.after is not None:
                _fill(spare, change.after, None if change.before is None else real.stat())
        for change, real, spare in staged:
            path = change.path
            # The same edit through another link to the file is made already.
            if firsts[real] is change:
                _checked(root, change)
                if change.after is None:
                    real.unlink()
                else:
                    os.replace(spare, real)
            written.append(change)
    except OSError as error:
        raise WriteFailed(path, _cause(error), written) from error
    finally:
        for _, _, spare in staged:
            with suppress(OSError):
                spare.unlink()
    return written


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
    spare.parent.mkdir(exist_ok=True)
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
