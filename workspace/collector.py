"""Keeping Python's cycle collector out of the way of commands and large scans."""

import atexit
import gc
from collections.abc import Generator
from contextlib import contextmanager

_MANY_OBJECTS = 100_000
_SCANS_BETWEEN_SWEEPS = 4
_USUAL_THRESHOLD, _MOST_PUT_OFF = 10, 200
_frozen_scans = 0


def collect_rarely() -> None:
    """Look for cycles less often, and not at all on exit. Nearly all that a command makes stays in use until then."""
    gc.set_threshold(_MANY_OBJECTS * 2)
    atexit.register(gc.freeze)


def collect_only_young() -> None:
    """Leave the longer collections, which would each stall a key for some frames, to `collect_older`.

    A frame makes thousands of short-lived objects; at the default of 700, each frame would be collected many times.
    """
    gc.set_threshold(5000, _MOST_PUT_OFF)


def collect_older() -> None:
    """Make the collection that Python's own thresholds would have made by now, if any."""
    _, young, older = gc.get_count()
    if young >= _USUAL_THRESHOLD and gc.isenabled():
        gc.collect(2 if older >= _USUAL_THRESHOLD else 1)


def leave_until_exit(value: object) -> None:
    """Put a value in a cycle, so that it is not freed object by object just before the process ends."""
    cycle = [value]
    cycle.append(cycle)


@contextmanager
def collector_paused() -> Generator[None]:
    """Turn the collector off for a block. A scan keeps millions of small objects, so collecting only costs time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if gc.get_count()[0] > _MANY_OBJECTS:
            _freeze()
        if was_on:
            gc.enable()


def _freeze() -> None:
    """Exempt a scan's objects from later collections, which would stall the explorer.

    Now and then, sweep earlier scans' cycles first.
    """
    global _frozen_scans
    _frozen_scans += 1
    if _frozen_scans % _SCANS_BETWEEN_SWEEPS == 0:
        gc.unfreeze()
        gc.collect()
    gc.freeze()
