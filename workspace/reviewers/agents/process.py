"""Running an agent's program, with a deadline and a limit on what it prints."""

import os
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

from ....core.questions.review.exchange import Cancelled
from .interpreter import PYTHON, path_setup
from .program import Finished

MOST_BYTES = 64_000_000
"""An agent prints each answer of a tool once or twice, so this allows for many hundreds of the largest."""
_POLL_SECONDS = 0.05
_SUPERVISOR = f"""
from pathlib import Path
from {__package__}.supervisor import supervise
sys.exit(supervise(int(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:]))
"""


class TooSlow(Exception):
    """The deadline passed."""


class TooMuchOutput(Exception):
    """The program printed more than `MOST_BYTES`."""


@dataclass(frozen=True)
class ProcessRunner:
    """Runs the programs of one prompt. However a run ends, none of its processes is left."""

    root: Path
    folder: Path
    directory: Path
    deadline: float
    """A reading of `time.monotonic`."""
    cancel: threading.Event

    def run(self, command: Sequence[str], environment: Mapping[str, str], stdin: str = "") -> Finished:
        """Run a command to its end. Raises `Cancelled`, `TooSlow` or `TooMuchOutput`."""
        permit = self.folder / "permit"
        permit.touch()
        supervisor = [*PYTHON, "-c", path_setup(self.root) + _SUPERVISOR, str(os.getpid()), permit]
        # Pipes would need threads, and would stay open for as long as any descendant held them.
        with TemporaryFile() as given, TemporaryFile() as output, TemporaryFile() as complaint:
            given.write(stdin.encode(errors="replace"))
            given.seek(0)
            process = subprocess.Popen(
                [*supervisor, *command],
                cwd=self.directory,
                env=environment,
                stdin=given,
                stdout=output,
                stderr=complaint,
                start_new_session=True,
            )
            try:
                self._wait(process, (output, complaint))
            except BaseException:
                permit.unlink(missing_ok=True)
                process.wait()
                raise
            return Finished(process.returncode, _text(output), _text(complaint))

    def _wait(self, process: "subprocess.Popen[bytes]", files: Sequence[IO[bytes]]) -> None:
        while True:
            has_ended = process.poll() is not None
            if sum(os.fstat(file.fileno()).st_size for file in files) > MOST_BYTES:
                raise TooMuchOutput
            if has_ended:
                return
            if time.monotonic() > self.deadline:
                raise TooSlow
            if self.cancel.wait(_POLL_SECONDS):
                raise Cancelled


def _text(file: IO[bytes]) -> str:
    file.seek(0)
    return file.read(MOST_BYTES).decode(errors="replace")
