"""Running a part of driftmap in a new process."""

import sys
from pathlib import Path

PYTHON = (sys.executable, "-E", "-P")
"""This interpreter. It takes no modules from `PYTHONPATH` or the current directory, where a repository's may be."""


def path_setup(root: Path) -> str:
    """Return the code that lets `PYTHON` find the packages that this process found outside the repository."""
    entries = (Path(entry) for entry in sys.path)
    kept = [str(entry) for entry in entries if entry.is_absolute() and not entry.resolve().is_relative_to(root)]
    return f"import sys\nsys.path += [entry for entry in {kept!a} if entry not in sys.path]\n"
