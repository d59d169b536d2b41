"""The process that multiprocessing starts beside spawned workers. Apart from `pool`, which is slow to import."""

import os


def prepare() -> None:
    """Call before a Textual app runs: it replaces stderr, which multiprocessing's helper process needs to start."""
    if os.name == "posix":
        from multiprocessing import resource_tracker

        resource_tracker.ensure_running()
