"""Which model reviews. Only the user says so: a repository that could would choose where its reader's key goes."""

import os
import threading
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from ...core.documents.schema import Schema, SettingKey, value_of, value_where
from ...core.documents.settings import Setting
from ...core.errors import DriftmapError
from ...core.questions.briefs.answer import BRIEF_BUDGET
from ...core.questions.review.exchange import ModelPrompt, ModelReply, RequestOptions
from ..user_config import review_config
from .interface import NoReviewer

DEFAULT_TIMEOUT = 300.0
_LONGEST_TIMEOUT = 86_400
_TEXTS = ("base_url", "model", "api_key")
_TOKENS = SettingKey(
    value_where(lambda value: value is False or (type(value) is int and value > 0)),
    "`{key}` must be a number of tokens, or false",
)
_KEYS = {
    **dict.fromkeys(_TEXTS, SettingKey(value_of(str), "`{key}` must be text in quotes")),
    "timeout": SettingKey(value_of(int, float), "`timeout` must be a number of seconds"),
    "temperature": SettingKey(
        value_where(lambda value: value is False or (type(value) in (int, float) and 0 <= value <= 2)),
        "`temperature` must be a number from 0 to 2, or false",
    ),
    "budget": SettingKey(value_of(int), "`budget` must be a number of tokens"),
    "max_tokens": _TOKENS,
    "max_completion_tokens": _TOKENS,
    "strict_schema": SettingKey(value_of(bool), "`strict_schema` must be true or false"),
}
_SCHEMA = Schema(_KEYS, if_unknown=f"[review] has no setting `{{key}}`. It has {', '.join(_KEYS)}", is_exact=True)


class _Saved(NamedTuple):
    texts: dict[str, str]
    timeout: float | None
    options: RequestOptions
    budget: int


@dataclass(frozen=True)
class Endpoint:
    """Where a review is sent, and with which settings."""

    base_url: str
    model: str
    api_key: str = field(default="", repr=False)
    timeout: float = DEFAULT_TIMEOUT
    """How many seconds to wait for each role, from its first request to the end of its reply."""
    options: RequestOptions = field(default_factory=RequestOptions)
    has_tools = False

    @property
    def name(self) -> str:
        return self.model

    @property
    def destination(self) -> str:
        return self.base_url

    def ask(self, prompt: ModelPrompt, cancel: threading.Event) -> ModelReply:
        from .chat import ask

        return ModelReply(ask(self, prompt))


def load_endpoint(base_url: str | None = None, model: str | None = None, timeout: float | None = None) -> Endpoint:
    """Return the endpoint. Each setting comes from its argument, else the environment, else the user's file."""
    saved, saved_timeout, options, _ = _saved()
    url, name = _setting("base_url", base_url, saved).rstrip("/"), _setting("model", model, saved)
    if not (url and name):
        missing = " and ".join(noun for noun, value in (("an endpoint", url), ("a model", name)) if not value)
        raise NoReviewer(
            f"A review needs {missing}, and there is no default. Give `driftmap review` --base-url and --model, or set "
            f"DRIFTMAP_BASE_URL and DRIFTMAP_MODEL, or write this in {review_config().path}:\n\n"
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
    return Endpoint(url, name, key, seconds, options)


def chosen_model(model: str | None = None) -> tuple[str, RequestOptions]:
    """Return the name of the model, or nothing if none is set, and how it is to be asked."""
    saved = _saved()
    return _setting("model", model, saved.texts), saved.options


def chosen_budget() -> int:
    """Return the most tokens of one brief."""
    return _saved().budget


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


def _saved() -> _Saved:
    path, loaded = review_config()
    if stray := next((key for key in loaded if key in (*_TEXTS, *RequestOptions._fields)), None):
        raise DriftmapError(f"{path}: `{stray}` belongs under a [review] line.")
    review = loaded.get("review", Setting({}))
    if review.pairs is None:
        raise DriftmapError(f"{path}: `review` must be a table, [review].")
    values, flaws = _SCHEMA.check(review)
    if flaws:
        raise DriftmapError(f"{path}: {flaws[0].message}.")
    table = {key: value for key, value in values.items() if value is not None}
    if table.get("max_tokens") and table.get("max_completion_tokens"):
        raise DriftmapError(f"{path}: set `max_tokens` or `max_completion_tokens`, but not both.")
    return _Saved(
        {key: table[key].strip() for key in _TEXTS if key in table},
        table.get("timeout"),
        _options(table),
        table.get("budget", BRIEF_BUDGET),
    )


def _options(table: dict[str, Any]) -> RequestOptions:
    """Return the options of a request. TOML has no null, so `false` leaves a number out."""
    given = {key: table[key] for key in RequestOptions._fields if key in table}
    is_strict = given.pop("strict_schema", False)
    if given.get("max_completion_tokens"):
        given["max_tokens"] = False
    numbers: dict[str, Any] = {key: None if value is False else value for key, value in given.items()}
    return RequestOptions(**numbers, strict_schema=is_strict)
