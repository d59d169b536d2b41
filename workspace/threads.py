"""The threads and locks with which a snapshot's work overlaps, and is shared by several callers."""

import os
import threading
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from functools import cache

from ..core.repository.scheduler import Scheduler, WorkResult


class ThreadScheduler(Scheduler):
    """Starts each piece of work at once, in a thread that ends with it."""

    def start(self, work: Callable[[], WorkResult]) -> Callable[[], WorkResult]:
        result = once(work)
        threading.Thread(target=_attempt, args=(result,)).start()
        return result

    def guard(self) -> AbstractContextManager[object]:
        return threading.Lock()


def beside(other: Callable[[], object], work: Callable[[], WorkResult]) -> WorkResult:
    """Do some work in a thread while this one does other work. That thread has then ended, so a fork is safe."""
    result = once(work)
    thread = threading.Thread(target=_attempt, args=(result,), daemon=True)
    thread.start()
    other()
    thread.join()
    return result()


def _attempt(work: Callable[[], object]) -> None:
    # Whoever asks for the result tries again, and meets the failure then.
    with suppress(Exception):
        work()


def start_resource_tracker() -> None:
    """Start the process that multiprocessing runs beside spawned workers.

    Call this before a Textual app runs, since that replaces stderr, which the process needs in order to start.
    """
    if os.name == "posix":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()


def once(work: Callable[[], WorkResult]) -> Callable[[], WorkResult]:
    """Return a function that does some work at its first call and keeps the result. Other threads wait for that."""
    cached, lock = cache(work), threading.Lock()

    def result() -> WorkResult:
        with lock:
            return cached()

    return result
