"""Keeping an answer small enough for an agent's context, and saying what that cost."""

import json
from typing import Any, cast

from ...core.text import printable
from ..forms import Json

ANSWER_LIMIT = 24_000
"""The most characters of JSON in an answer."""
LARGEST_BUDGET = 16_000
"""The most tokens of Markdown in an answer. Clients cut or refuse answers that are much longer."""

_LIST_LENGTHS = (400, 200, 100, 70, 50, 35, 25, 18, 12, 8, 5, 3, 2, 1, 0)
_MOST_UNKNOWNS = 10
STRING_LIMIT = 1000


def bounded(answer: Json) -> str:
    """Write an answer as JSON within the limit.

    Every list keeps its first entries, and `cut` counts those that each one lost.
    """
    text = ""
    for length in _LIST_LENGTHS:
        cut: dict[str, int] = {}
        shown = {
            key: _shorten(value, key, min(length, _MOST_UNKNOWNS) if key == "unknowns" else length, cut)
            for key, value in answer.items()
        }
        text = json.dumps(shown | {"cut": cut}, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
        if len(text) <= ANSWER_LIMIT:
            break
    return text


def _shorten(value: Any, place: str, length: int, cut: dict[str, int]) -> Any:
    if isinstance(value, str):
        return printable(value if len(value) <= STRING_LIMIT else value[:STRING_LIMIT] + "…")
    if isinstance(value, dict):
        fields = cast("Json", value).items()
        return {printable(key): _shorten(field, f"{place}.{printable(key)}", length, cut) for key, field in fields}
    if isinstance(value, list | tuple):
        entries = cast("list[Any]", value)
        if len(entries) > length:
            cut[place] = cut.get(place, 0) + len(entries) - length
        return [_shorten(entry, f"{place}[]", length, cut) for entry in entries[:length]]
    return value
