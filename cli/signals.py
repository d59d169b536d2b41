"""Ending the explorer on a signal as it ends on `q`: with the terminal restored and temporary files removed."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable, Generator
from contextlib import contextmanager

_GRACE_SECONDS = 5


@contextmanager
def stopping_on_signals(stop: Callable[[], object]) -> Generator[None]:
    """Call `stop` in the running event loop when a signal asks the process to end.

    Once the block is left, exit with the status that a shell gives for that signal.
    """
    if sys.platform == "win32":
        yield
        return
    received: list[int] = []

    def handle(number: int, _frame: object) -> None:
        if received:
            return
        received.append(number)
        # The alarm kills the process if the loop is held up, as it is while an editor is open.
        signal.alarm(_GRACE_SECONDS)
        # After a hangup every write to the terminal fails, and Textual would wait for its dead writer for ever.
        for descriptor in (1, 2):
            if number == signal.SIGHUP and not os.isatty(descriptor):
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        try:
            asyncio.get_running_loop().call_soon_threadsafe(stop)
        except RuntimeError:  # No loop runs, so the terminal is as it was.
            sys.exit(128 + number)

    asking = (signal.SIGTERM, signal.SIGHUP, signal.SIGQUIT)
    # A signal that the process was started to ignore stays ignored.
    before = {number: signal.signal(number, handle) for number in asking if signal.getsignal(number) != signal.SIG_IGN}
    try:
        yield
    finally:
        if received:
            sys.exit(128 + received[0])
        for number, handler in before.items():
            signal.signal(number, handler)
