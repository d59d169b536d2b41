"""The conditions under which a test is built or chosen: Go's constraints, Rust's `cfg` and pytest's markers."""

import re
from collections.abc import Callable, Iterator
from itertools import combinations
from typing import Literal, NamedTuple

_MOST_SWITCHES = 10
_TOKEN = re.compile(r"&&|\|\||[()!]|[^\s&|()!]+")
_SIGNS = {"&&": "and", "||": "or", "!": "not"}


class Combined(NamedTuple):
    """Several conditions as one. With `none`, it holds if none of them does."""

    kind: Literal["all", "any", "none"]
    parts: "tuple[Condition, ...]"


Condition = str | Combined
"""A name that holds or does not, or a combination of such."""


def holds(condition: Condition, is_set: Callable[[str], object]) -> bool:
    if isinstance(condition, str):
        return bool(is_set(condition))
    values = (holds(part, is_set) for part in condition.parts)
    return all(values) if condition.kind == "all" else any(values) == (condition.kind == "any")


def names_in(condition: Condition) -> Iterator[str]:
    if isinstance(condition, str):
        yield condition
    else:
        for part in condition.parts:
            yield from names_in(part)


def fewest_switches(condition: Condition, fixed: Callable[[str], bool | None]) -> tuple[str, ...] | None:
    """Return the fewest names to turn on so that a condition holds, or None if no choice makes it hold.

    `fixed` gives the value of a name that cannot be chosen, and None for one that can.
    """
    free = [name for name in dict.fromkeys(names_in(condition)) if fixed(name) is None][:_MOST_SWITCHES]
    for chosen in (chosen for size in range(len(free) + 1) for chosen in combinations(free, size)):
        if holds(condition, lambda name, chosen=chosen: name in chosen or fixed(name)):
            return tuple(sorted(chosen))
    return None


def read_condition(text: str) -> Condition:
    """Read names joined by `and`, `or` and `not`, or by `&&`, `||` and `!`. Whatever follows a mistake is ignored."""
    tokens = [_SIGNS.get(token[0], token[0]) for token in _TOKEN.finditer(text)][::-1]

    def take(token: str) -> bool:
        return tokens[-1:] == [token] and bool(tokens.pop())

    def series(kind: Literal["all", "any"], sign: str, read_part: Callable[[], Condition]) -> Condition:
        parts = [read_part()]
        while take(sign):
            parts.append(read_part())
        return Combined(kind, tuple(parts))

    def alternatives() -> Condition:
        return series("any", "or", lambda: series("all", "and", single))

    def single() -> Condition:
        if take("not"):
            return Combined("none", (single(),))
        if take("("):
            inner = alternatives()
            take(")")
            return inner
        return tokens.pop() if tokens else Combined("all", ())

    return alternatives()
