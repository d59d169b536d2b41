"""Which model reviews. Only the user says so: a repository that could would choose where its reader's key goes."""

import os
import tomllib
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from platformdirs import user_config_path

from ..core.errors import DriftmapError

DEFAULT_TIMEOUT = 300.0
_LONGEST_TIMEOUT = 86_400
_TEXTS = ("base_url", "model", "api_key")


@dataclass(frozen=True)
class Endpoint:
    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    timeout: float = DEFAULT_TIMEOUT
    """How many seconds to wait for each role."""


def settings_path() -> Path:
    return user_config_path("driftmap", appauthor=False) / "config.toml"


def load_endpoint(base_url: str | None = None, model: str | None = None, timeout: float | None = None) -> Endpoint:
    """Each setting comes from its argument, else the environment, else the user's file. There is no default."""
    saved, saved_timeout = _saved()
    url, name = _setting("base_url", base_url, saved).rstrip("/"), _setting("model", model, saved)
    if not (url and name):
        missing = " and ".join(noun for noun, value in (("an endpoint", url), ("a model", name)) if not value)
        raise DriftmapError(
            f"A review needs {missing}, and there is no default. Give `driftmap review` --base-url and --model, or set "
            f"DRIFTMAP_BASE_URL and DRIFTMAP_MODEL, or write this in {settings_path()}:\n\n"
            '[review]\nbase_url = "http://localhost:11434/v1"\nmodel = "MODEL"'
        )
    _check_url(url)
    # A saved key belongs to the address saved with it.
    key = _setting("api_key", None, saved if saved.get("base_url", "").rstrip("/") == url else {})
    if not (key.isascii() and key.isprintable()):
        raise DriftmapError("The API key holds a character that no key has. Copy it again.")
    seconds = next(seconds for seconds in (timeout, saved_timeout, DEFAULT_TIMEOUT) if seconds is not None)
    if not 0 < seconds <= _LONGEST_TIMEOUT:
        raise DriftmapError(f"The timeout must be over 0 and at most {_LONGEST_TIMEOUT:,} seconds.")
    return Endpoint(url, name, key, seconds)


def chosen_model(model: str | None = None) -> str:
    """Return the name of the model, or nothing if none is set."""
    return _setting("model", model, _saved()[0])


def _setting(name: str, given: str | None, saved: dict[str, str]) -> str:
    return (given or "").strip() or os.environ.get(f"DRIFTMAP_{name.upper()}", "").strip() or saved.get(name, "")


def _check_url(url: str) -> None:
    try:
        parts = urlsplit(url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        usable = False
    # Messages name the address, so it may hold no secret.
    if any(sign in url for sign in "@?#"):
        raise DriftmapError("The endpoint's address cannot hold a login or a query. A key goes in DRIFTMAP_API_KEY.")
    if not usable or not url.isprintable() or " " in url:
        raise DriftmapError(f"{url} is not an endpoint's address, such as http://localhost:11434/v1.")


def _saved() -> tuple[dict[str, str], float | None]:
    path = settings_path()
    try:
        # A relative XDG_CONFIG_HOME would be read from the current directory, which is the repository.
        loaded = tomllib.loads(path.read_text("utf-8-sig")) if path.is_absolute() else {}
    except (FileNotFoundError, NotADirectoryError):
        return {}, None
    except (OSError, ValueError, RecursionError) as error:
        raise DriftmapError(f"{path} cannot be read as TOML: {error}") from error
    if stray := next((key for key in loaded if key in _TEXTS), None):
        raise DriftmapError(f"{path}: `{stray}` belongs under a [review] line.")
    if not isinstance(loaded.get("review", {}), dict):
        raise DriftmapError(f"{path}: `review` must be a table, [review].")
    table = dict(loaded.get("review", {}))
    timeout = table.pop("timeout", None)
    if timeout is not None and type(timeout) not in (int, float):
        raise DriftmapError(f"{path}: `timeout` must be a number of seconds.")
    for key, value in table.items():
        if key not in _TEXTS:
            raise DriftmapError(f"{path}: [review] has no setting `{key}`. It has {', '.join(_TEXTS)} and timeout.")
        if not isinstance(value, str):
            raise DriftmapError(f"{path}: `{key}` must be text in quotes.")
    return {key: value.strip() for key, value in table.items()}, timeout
