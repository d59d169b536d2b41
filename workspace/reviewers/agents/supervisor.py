"""The process that runs an agent, and ends every process that the agent started.

It is a process of its own so that it can still do so after driftmap has been killed, by whichever signal.
"""

import ctypes
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import psutil

_POLL_SECONDS = 0.05
_GRACE_SECONDS = 2
_ROUNDS = 5
_PR_SET_CHILD_SUBREAPER = 36


def supervise(owner_id: int, permit: Path, command: Sequence[str]) -> int:
    """Run a command for as long as its owner lives and the file `permit` exists, and return its exit status.

    If the owner is gone, the temporary folder that holds `permit` is removed.
    """
    owner = psutil.Process(owner_id)
    if sys.platform == "linux":
        # A process whose parent has ended then stays among our descendants, even in a session of its own.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, *map(ctypes.c_ulong, (1, 0, 0, 0)))
    try:
        agent = subprocess.Popen(command)
        while permit.exists() and _is_alive(owner):
            with suppress(subprocess.TimeoutExpired):
                status = agent.wait(_POLL_SECONDS)
                return status if status >= 0 else 128 - status
        return 1
    finally:
        _end_all()
        if not _is_alive(owner):
            shutil.rmtree(permit.parent, ignore_errors=True)


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def _end_all() -> None:
    """Ask the processes to end, so that none is stopped while it saves a login. Then kill them, and any new ones."""
    left: list[psutil.Process] = []
    for is_asking in (True, *[False] * _ROUNDS):
        if not (processes := {*left, *psutil.Process().children(recursive=True), *_in_session()}):
            return
        for process in processes:
            with suppress(psutil.Error):
                process.terminate() if is_asking else process.kill()
        left = psutil.wait_procs(processes, _GRACE_SECONDS)[1]


def _in_session() -> list[psutil.Process]:
    """Return the other processes of the session that this one leads. On macOS, orphans are found only so."""
    members: list[psutil.Process] = []
    if sys.platform != "win32":
        for process in psutil.process_iter():
            with suppress(OSError):
                if process.pid not in (0, os.getpid()) and os.getsid(process.pid) == os.getpid():
                    members.append(process)
    return members
