"""Saving text to a file that the person names."""

import tempfile
from pathlib import Path

from ..core.errors import Refused


def free_name(stem: str) -> Path:
    """A Markdown file that does not exist yet, outside the repository."""
    folder = Path(tempfile.gettempdir())
    names = (folder / f"{stem}{f'-{number}' if number > 1 else ''}.md" for number in range(1, 10_000))
    return next((name for name in names if not name.exists()), folder / f"{stem}.md")


def save_new(name: str, text: str) -> Path:
    """Never overwrites."""
    try:
        path = Path(name).expanduser().absolute()
        with path.open("x", encoding="utf-8", errors="replace", newline="") as file:
            file.write(text)
    except FileExistsError as error:
        raise Refused(f"{name} exists already. Choose another name.") from error
    except (OSError, ValueError, RuntimeError) as error:
        raise Refused(f"{name} was not saved: {getattr(error, 'strerror', error)}.") from error
    return path
