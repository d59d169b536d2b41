"""A line on a terminal's stderr while a slow scan runs."""

import sys
import time
from collections.abc import Generator
from contextlib import contextmanager

from ..workspace.scan import Progress

_SLOW_SECONDS = 0.5


@contextmanager
def scan_progress() -> Generator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    start = time.monotonic()
    shown = ""

    def report(done: int, total: int) -> None:
        nonlocal shown
        if time.monotonic() - start > _SLOW_SECONDS:
            shown = f"Reading {done:,} of {total:,} source files"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown:
            print(f"\r{' ' * len(shown)}\r", end="", file=sys.stderr, flush=True)
