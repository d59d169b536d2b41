"""A throwaway copy of the sample repository."""

import shutil
import tempfile
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from ..core.errors import DriftmapError
from .demo_history import add_history

_SAMPLE = Path(__file__).with_name("sample")


def copy_sample(destination: Path) -> Path:
    try:
        # pip compiles the sample's Python files along with ours.
        shutil.copytree(
            _SAMPLE, destination, ignore=shutil.ignore_patterns("__pycache__"), copy_function=shutil.copyfile
        )
    except OSError as error:
        raise DriftmapError(f"The sample cannot be copied to {destination}: {error.strerror}.") from error
    return destination.resolve()


def make_demo(destination: Path) -> Path:
    """Copy the sample, and give it its history."""
    root = copy_sample(destination)
    add_history(root)
    return root


@contextmanager
def temporary_sample() -> Generator[Path]:
    with tempfile.TemporaryDirectory(prefix="driftmap-demo-") as folder:
        yield make_demo(Path(folder, "shop"))
