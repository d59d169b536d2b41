"""The user's own config, which holds the explorer's theme and keys."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple, cast

from ..core.errors import DriftmapError

_THEME_LINE = re.compile(r"""\A((?:(?!\s*\[).*\n)*?[ \t]*["']?theme["']?[ \t]*=[ \t]*)(?:"[^"\n]*"|'[^'\n]*')""")


class Preferences(NamedTuple):
    path: Path
    theme: str = ""
    keys: Mapping[str, Mapping[str, str]] = {}
    """For each context, the keys that take the place of some default ones."""


def read_preferences() -> Preferences:
    """Raises `DriftmapError`."""
    path = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "driftmap", "config.toml")
    try:
        settings = tomllib.loads(_read(path))
    except (OSError, ValueError) as error:
        raise DriftmapError(f"{path} cannot be read: {error}") from error
    theme, keys = settings.pop("theme", ""), settings.pop("keys", {})
    if settings:
        raise DriftmapError(f"{path} has `{next(iter(settings))}`, and only `theme` and `keys` are known.")
    if (
        not isinstance(theme, str)
        or not _is_table_of(keys, dict)
        or not all(_is_table_of(one, str) for one in keys.values())
    ):
        raise DriftmapError(f'{path} should read like `theme = "light"`, or `a = "y"` under `[keys.queue]`.')
    return Preferences(path, theme.strip().lower(), keys)


def keep_theme(path: Path, theme: str) -> None:
    """Change the theme in the config, and nothing else. Raises `DriftmapError`."""
    try:
        text = _read(path)
        changed, times = _THEME_LINE.subn(rf'\1"{theme}"', text)
        path.parent.mkdir(parents=True, exist_ok=True)
        # It is written beside the real file and moved over it, so that a full disk loses nothing.
        real = path.resolve()
        draft = real.with_name(f".{real.name}.tmp")
        draft.write_bytes((changed if times else f'theme = "{theme}"\n{text}').encode())
        draft.replace(real)
    except (OSError, ValueError) as error:
        raise DriftmapError(f"The theme could not be kept in {path}: {error}") from error


def _read(path: Path) -> str:
    return path.read_bytes().decode("utf-8-sig") if path.exists() else ""


def _is_table_of(value: object, kind: type) -> bool:
    return isinstance(value, dict) and all(isinstance(one, kind) for one in cast("dict[str, object]", value).values())
