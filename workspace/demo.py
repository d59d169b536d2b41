"""A throwaway copy of the sample repository."""

import shutil
import tempfile
from collections.abc import Generator
from contextlib import contextmanager
from pathlib import Path

from ..core.errors import DriftmapError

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


@contextmanager
def temporary_sample() -> Generator[Path]:
    with tempfile.TemporaryDirectory(prefix="driftmap-demo-") as folder:
        yield copy_sample(Path(folder, "shop"))
