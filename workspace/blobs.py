"""Reading the contents of files from git's objects."""

import subprocess
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path

from . import git


class BlobReader:
    """One `git cat-file` process, which ends when its reader is dropped. Any thread may ask."""

    def __init__(self, root: Path) -> None:
        resources = ExitStack()
        self._git = resources.enter_context(git.started(root, "cat-file", "--batch", stdin=subprocess.PIPE))
        self._lock = threading.Lock()
        weakref.finalize(self, resources.close)

    def read(self, id: str) -> bytes | None:
        """Return one content, or None if git lacks it. Raises `GitFailed`."""
        requests = self._git.process.stdin
        assert requests
        with self._lock:
            # If git has ended, reading its answer will say why.
            with suppress(OSError):
                requests.write(f"{id}\n".encode())
                requests.flush()
            return _next_content(self._git)


def read_blobs(root: Path, ids: Sequence[str]) -> Iterator[tuple[str, bytes]]:
    """Yield each content that git has, with its id. git unpacks while the caller works. Raises `GitFailed`."""
    with git.started_with_lines(root, "cat-file", "--batch", "--buffer", given=ids) as running:
        for id in ids:
            if (data := _next_content(running)) is not None:
                yield id, data


def _next_content(running: git.RunningGit) -> bytes | None:
    header = running.output.readline().split()
    if len(header) == 2:
        # It says "missing" in place of a type and a size.
        return None
    data = running.output.read(int(header[2])) if len(header) == 3 else b""
    if not running.output.read(1):
        raise running.failure()
    return data


def blob_sizes(root: Path, ids: Iterable[str]) -> dict[str, int]:
    """Return the size of each of some objects that is there and is a file's content."""
    with git.streamed(root, "cat-file", "--batch-check", "--buffer", given=ids) as output:
        rows = [line.decode().split() for line in output]
    return {row[0]: int(row[2]) for row in rows if row[1:2] == ["blob"]}
