"""Keeping every answer small enough to arrive whole, and saying what that cost."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import Any, cast

from ...core.errors import DriftmapError
from ...core.questions.slices.model import BudgetTooSmall
from ...core.text import printable
from ...workspace.tokens import count_tokens
from ..forms import Json
from .pages import TitledList

ANSWER_BYTES = 39_000
"""The largest answer, by `sent_size`. Codex cuts the middle out of one of over 40,000 bytes with its own header, and
Claude Code shows only the start of one of over 50,000 characters."""
JSON_CHARACTERS = 24_000
"""JSON takes more tokens than prose, so it has a lower limit as well."""
LARGEST_BUDGET = 16_000
STRING_LIMIT = 1000

_LIST_LENGTHS = (400, 200, 100, 70, 50, 35, 25, 18, 12, 8, 5, 3, 2, 1, 0)
_MOST_UNKNOWNS = 10
_COMMAND_CHARACTERS = 10_000
"""The room of each list of test commands, apart from the other lists. A cut command would run the wrong tests."""
_FEWEST_KEYS = 50
"""An object with more keys than this is a table of data, not a record, so it is cut as a list is."""
_MARGIN = 0.97
"""How much of its forecast a lowered budget takes, so that the second try nearly always fits."""
_TOO_LARGE = "Even the least that this answer must hold is more than a client takes whole. Ask about less at a time."


@dataclass(frozen=True)
class Budgeted:
    """A text that can be written to any budget of tokens, and the budget that was asked for."""

    write: Callable[[int], str]
    budget: int


@dataclass(frozen=True)
class TwoForms:
    """An answer that can be written as JSON or as pages of text. Only the form that is asked for is worked out."""

    json: Callable[[], Json]
    text: Callable[[], Sequence[TitledList]]


ToolAnswer = Json | Budgeted | str


def sent_size(text: str) -> int:
    """Count a text's bytes as a JSON string, which is the largest form in which a client measures it."""
    return len(json.dumps(text, ensure_ascii=False).encode(errors="replace"))


def bounded(answer: ToolAnswer) -> str:
    """Write any tool's answer within `ANSWER_BYTES`. Raises `DriftmapError` if no form of it fits."""
    if isinstance(answer, Budgeted):
        return _within_budget(answer)
    return _first_part(answer) if isinstance(answer, str) else _json(answer)


def whole(page: str) -> str:
    """Return a page that fits. Raises `DriftmapError` for one that does not, since it may be a command to be run."""
    if sent_size(page) > ANSWER_BYTES:
        raise DriftmapError(_TOO_LARGE)
    return page


def _within_budget(answer: Budgeted) -> str:
    """Lower the budget until the text fits, so that the writer chooses what goes."""
    budget, smallest = min(answer.budget, LARGEST_BUDGET), 0
    while True:
        try:
            text = answer.write(budget)
        except BudgetTooSmall as error:
            if budget == answer.budget:
                raise
            budget = smallest = error.smallest
            if smallest > min(answer.budget, LARGEST_BUDGET):
                raise DriftmapError(_TOO_LARGE) from error
            continue
        lowered = f"\nThe budget was lowered from {answer.budget:,} to {budget:,} tokens, so that this arrives whole.\n"
        noted = text + lowered if budget < answer.budget else text
        if sent_size(noted) <= ANSWER_BYTES:
            return noted
        if budget <= smallest:
            raise DriftmapError(_TOO_LARGE)
        budget = int(min(budget, count_tokens(text)) * _MARGIN * ANSWER_BYTES / sent_size(noted))


def _first_part(text: str) -> str:
    shown, kept = text, len(text)
    while (size := sent_size(shown)) > ANSWER_BYTES:
        kept = int(kept * _MARGIN * ANSWER_BYTES / size)
        shown = f"{text[:kept]}…\n\nLeft out: the last {len(text) - kept:,} characters, so that this arrives whole.\n"
    return shown


def _json(answer: Json) -> str:
    """Write JSON that fits. Every list keeps its first entries, and `cut` counts those that each one lost."""
    for length in _LIST_LENGTHS:
        cut: dict[str, int] = {}
        shown = {
            key: _shorten(value, key, min(length, _MOST_UNKNOWNS) if key == "unknowns" else length, cut)
            for key, value in answer.items()
        }
        text = json.dumps(shown | {"cut": cut}, sort_keys=True, ensure_ascii=False, separators=(",", ":"))
        if len(text) <= JSON_CHARACTERS and sent_size(text) <= ANSWER_BYTES:
            return text
    raise DriftmapError(_TOO_LARGE)


def _shorten(value: Any, place: str, length: int, cut: dict[str, int]) -> Any:
    if isinstance(value, str):
        limit = _COMMAND_CHARACTERS if place == "result.markdown" and length else STRING_LIMIT
        return printable(value if len(value) <= limit else value[:limit] + "…")
    if isinstance(value, dict):
        fields = cast("Json", value)
        kept = islice(fields.items(), _count_kept(len(fields), max(length, _FEWEST_KEYS), place, cut))
        return {printable(key): _shorten(field, f"{place}.{printable(key)}", length, cut) for key, field in kept}
    if isinstance(value, list | tuple):
        entries = cast("list[Any]", value)
        if place.endswith("test_commands"):
            sizes = accumulate(len(json.dumps(entry, ensure_ascii=False)) for entry in entries)
            return entries[: _count_kept(len(entries), sum(size <= _COMMAND_CHARACTERS for size in sizes), place, cut)]
        shown = entries[: _count_kept(len(entries), length, place, cut)]
        return [_shorten(entry, f"{place}[]", length, cut) for entry in shown]
    return value


def _count_kept(total: int, most: int, place: str, cut: dict[str, int]) -> int:
    """Return how many entries stay, and add the rest to `cut`."""
    if total > most:
        cut[place] = cut.get(place, 0) + total - most
    return min(total, most)
