"""A review's settings. Only the user gives them: a repository that could would choose where the user's key goes."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ...core.documents.schema import Schema, SettingKey, value_of, value_where
from ...core.documents.settings import Setting
from ...core.errors import DriftmapError
from ...core.questions.briefs.answer import BRIEF_BUDGET
from ...core.questions.review.exchange import RequestOptions
from ..user_config import review_config

Texts = Mapping[str, str]
"""The settings in `_TEXTS` that one place gives. None is empty."""

_LONGEST_TIMEOUT = 86_400
_TEXTS = ("agent", "base_url", "model", "api_key")
_TOKENS = SettingKey(
    value_where(lambda value: value is False or (type(value) is int and value > 0)),
    "`{key}` must be a number of tokens, or false",
)
_KEYS = {
    **dict.fromkeys(_TEXTS, SettingKey(value_of(str), "`{key}` must be text in quotes")),
    "timeout": SettingKey(value_of(int, float), "`timeout` must be a number of seconds"),
    "budget": SettingKey(
        value_where(lambda value: type(value) is int and value > 0), "`budget` must be a number of tokens"
    ),
    "temperature": SettingKey(
        value_where(lambda value: value is False or (type(value) in (int, float) and 0 <= value <= 2)),
        "`temperature` must be a number from 0 to 2, or false",
    ),
    "max_tokens": _TOKENS,
    "max_completion_tokens": _TOKENS,
    "strict_schema": SettingKey(value_of(bool), "`strict_schema` must be true or false"),
}
_SCHEMA = Schema(_KEYS, if_unknown=f"[review] has no setting `{{key}}`. It has {', '.join(_KEYS)}", is_exact=True)


@dataclass(frozen=True, repr=False)
class ReviewSettings:
    """What the flags, the environment and the user's config each say."""

    flags: Texts
    variables: Texts
    saved: Texts
    timeout: float | None
    options: RequestOptions

    @property
    def places(self) -> tuple[Texts, ...]:
        """The three places, in the order in which they count."""
        return self.flags, self.variables, self.saved

    def text(self, name: str) -> str:
        """Return a setting from the first place that has it, or nothing."""
        return next((place[name] for place in self.places if name in place), "")


def load_settings(timeout: float | None = None, **flags: str | None) -> ReviewSettings:
    """Read and check the settings. Raises `DriftmapError`."""
    table = _saved_table()
    seconds = table.get("timeout") if timeout is None else timeout
    if seconds is not None and not 0 < seconds <= _LONGEST_TIMEOUT:
        raise DriftmapError(f"The timeout must be over 0 and at most {_LONGEST_TIMEOUT:,} seconds.")
    variables = {name: os.environ.get(f"DRIFTMAP_{name.upper()}") for name in _TEXTS}
    return ReviewSettings(_texts(flags), _texts(variables), _texts(table), seconds, _options(table))


def chosen_budget() -> int:
    """Return the most tokens of one brief."""
    return _saved_table().get("budget", BRIEF_BUDGET)


def where_to_set() -> str:
    """Return the end of a sentence that tells the user to change a setting."""
    return f"under [review] in {review_config().path}."


def _texts(place: Mapping[str, Any]) -> Texts:
    return {name: text for name in _TEXTS if (text := (place.get(name) or "").strip())}


def _saved_table() -> dict[str, Any]:
    path, loaded = review_config()
    if stray := next((key for key in loaded if key in (*_TEXTS, "budget", *RequestOptions._fields)), None):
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
    return table


def _options(table: dict[str, Any]) -> RequestOptions:
    """Return the options of a request. TOML has no null, so `false` leaves a number out."""
    given = {key: table[key] for key in RequestOptions._fields if key in table}
    is_strict = given.pop("strict_schema", False)
    if given.get("max_completion_tokens"):
        given["max_tokens"] = False
    numbers: dict[str, Any] = {key: None if value is False else value for key, value in given.items()}
    return RequestOptions(**numbers, strict_schema=is_strict)
