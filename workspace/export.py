"""Saving text to a file that the person names."""

import tempfile
from itertools import chain, count
from pathlib import Path

from ..core.errors import Refused


def free_name(name: str) -> Path:
    """Return a file like `name` that does not exist yet, outside the repository."""
    first = Path(tempfile.gettempdir(), name)
    numbered = (first.with_stem(f"{first.stem}-{number}") for number in count(2))
    return next(path for path in chain([first], numbered) if not path.exists())


def save_new(name: str, text: str) -> Path:
    """Save text to a file that does not exist yet."""
    try:
        path = Path(name).expanduser().absolute()
        with path.open("x", encoding="utf-8", errors="replace", newline="") as file:
            file.write(text)
    except FileExistsError as error:
        raise Refused(f"{name} exists already. Choose another name.") from error
    except (OSError, ValueError, RuntimeError) as error:
        raise Refused(f"{name} was not saved: {getattr(error, 'strerror', error)}.") from error
    return path
