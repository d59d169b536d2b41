"""Reading source files, on several cores where that pays.

The standard pools give up all their work when one process dies, and cannot stop a process that is busy.
"""

import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import TYPE_CHECKING, Any

from ..analyzers.analysis import AnalysedFile, analysed_file, read_file
from ..analyzers.interface import Extract, make_written_import
from ..analyzers.registry import analyzer
from ..core.code.model import CodeFile
from ..core.repository.source import Source
from .threads import start_resource_tracker

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

Batch = Sequence[tuple[str, str]]
"""Paths, each with its language."""
_Packed = tuple[str, Any, list[Any], Any]
Results = Generator[dict[str, AnalysedFile]]

BATCH_FILES = 100
_LONG_BATCH_FILES = 1000
FILES_PER_WORKER = {"fork": 250, "spawn": 1000}
"""Fewer files than this do not repay starting a process."""
_MOST_WORKERS = 8
_BATCHES_PER_WORKER = 24
"""Large files lie together, so with few batches one worker would be left with most of the work."""
_DIED = "it crashed the parser"


def start_method() -> str:
    # A forked child inherits, and so waits for ever on, any lock that another thread held.
    return "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"


def cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def read_files(source: Source, work: Batch, meanwhile: Callable[[], object] | None = None) -> Results:
    """Read files a batch at a time, in any order. Closing the generator ends the workers.

    If there are workers, `meanwhile` is called while they read their first batches, which are long for that.
    """
    method = start_method()
    size = min(cores(), _MOST_WORKERS, len(work) // FILES_PER_WORKER[method])
    step = max(1, min(BATCH_FILES, len(work) // (size * _BATCHES_PER_WORKER))) if size > 1 else BATCH_FILES
    head = min(len(work) * 3 // 4, size * _LONG_BATCH_FILES) if meanwhile and size > 1 else 0
    waiting = deque(work[first:head:size] for first in range(size if head else 0))
    waiting.extend(work[start : start + step] for start in range(head, len(work), step))
    if size > 1:
        with closing(_in_workers(source, waiting, method, size)) as results:
            # A worker's first answer only says that it has started.
            yield from islice(results, size)
            if meanwhile:
                meanwhile()
            yield from results
    # All of a small repository, or what is left where processes cannot be started.
    for batch in waiting:
        yield _read(source, batch)


def _read(source: Source, batch: Batch) -> dict[str, AnalysedFile]:
    return {path: read_file(source, path, language) for path, language in batch}


class _Worker:
    """A process that reads one batch of files at a time."""

    def __init__(self, method: str, source: bytes, siblings: Sequence["Connection"]) -> None:
        import multiprocessing

        context: Any = multiprocessing.get_context(method)
        self.connection, theirs = context.Pipe()
        self.batch: Batch = ()
        self.started = False
        inherited = [*siblings, self.connection] if method == "fork" else []
        self._process = context.Process(target=_serve, args=(theirs, source, inherited), daemon=True)
        with theirs:
            self._process.start()

    def give(self, waiting: deque[Batch]) -> None:
        self.batch = waiting.popleft() if waiting else ()
        if self.batch:
            # If it has died, reading its answer will tell.
            with suppress(OSError):
                self.connection.send(self.batch)

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.connection.close()


def _in_workers(source: Source, waiting: deque[Batch], method: str, size: int) -> Results:
    from multiprocessing.connection import wait

    # Each worker unpickles its own source, so that none shares a pipe to git with another.
    pickled = pickle.dumps(source)
    for language in {language for batch in waiting for _, language in batch}:
        analyzer(language)
    workers: dict[Any, _Worker] = {}

    def hire() -> None:
        with suppress(OSError, ValueError), _interrupts_held(method):
            worker = _Worker(method, pickled, list(workers))
            workers[worker.connection] = worker

    try:
        for _ in range(size):
            hire()
        while busy := [key for key, worker in workers.items() if worker.batch or (waiting and not worker.started)]:
            for connection in wait(busy):
                worker = workers[connection]
                batch = worker.batch
                try:
                    answer = worker.connection.recv_bytes()
                except (EOFError, OSError):
                    workers.pop(connection).stop()
                    yield _after_death(batch, waiting)
                    if worker.started and waiting:
                        hire()
                    continue
                worker.started = True
                worker.give(waiting)
                yield dict(map(_unpack, pickle.loads(answer)))
    finally:
        for worker in workers.values():
            worker.stop()


def _after_death(batch: Batch, waiting: deque[Batch]) -> dict[str, AnalysedFile]:
    """Queue the files of a batch whose worker died, one to a batch. A file that was alone is given up."""
    if len(batch) == 1:
        return {path: analysed_file(path, language, Extract(problem=_DIED)) for path, language in batch}
    waiting.extend([item] for item in batch)
    return {}


@contextmanager
def _interrupts_held(method: str) -> Generator[None]:
    """Hold Ctrl+C back for a block. A child inherits that, and so never prints a traceback for it."""
    if sys.platform == "win32":
        yield
        return
    if method == "spawn":
        start_resource_tracker()
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _serve(connection: "Connection", pickled: bytes, inherited: Sequence["Connection"]) -> None:
    import gc

    gc.disable()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # With the parent's ends closed here, the parent's death ends this loop.
    for other in inherited:
        other.close()
    for stream in (1, 2):
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream)
    source = pickle.loads(pickled)
    with suppress(EOFError, OSError):
        connection.send([])
        while True:
            connection.send([_pack(*pair) for pair in _read(source, connection.recv()).items()])


def _pack(path: str, read: AnalysedFile) -> _Packed:
    """Return a result as plain tuples, which pickle several times faster than named ones."""
    return path, tuple(read.file), list(map(tuple, read.extract.references)), read.extract[1:]


def _unpack(packed: _Packed) -> tuple[str, AnalysedFile]:
    path, file, references, rest = packed
    return path, AnalysedFile(CodeFile(*file), Extract(tuple(map(make_written_import, references)), *rest))
