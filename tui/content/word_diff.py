"""Which words differ between an old text and a new one."""

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import Literal, NamedTuple

from ...core.text import shared_start
from ..page import Line, Span

Side = Literal["removed", "added"]

_TOKEN = re.compile(r"\w+(?:[.,]\d+)*|\s+|\W")
_MOST_COMPARED = 400
"""A longer stretch of tokens counts as changed whole, since comparing takes quadratic time."""
_SHORTEST_KEPT = 5
"""Fewer characters between two changes are most likely shared by chance."""
_SHORT_CHANGE = 12
"""A change of so few characters is named with the word on each side."""
_CONTEXT = 40
"""How many unchanged characters stay on each side of a change, where a text is shortened."""


class Run(NamedTuple):
    """A stretch of both texts. It is unchanged if its two sides are the same."""

    removed: str
    added: str

    @property
    def is_changed(self) -> bool:
        return self.removed != self.added


def compare_words(old: str, new: str) -> list[Run]:
    """Cut two texts into runs that are changed and unchanged by turns."""
    before, after = _TOKEN.findall(old), _TOKEN.findall(new)
    start = before[: shared_start(before, after)]
    before, after = before[len(start) :], after[len(start) :]
    end = before[len(before) - shared_start(before[::-1], after[::-1]) :]
    middle = _compare(before[: len(before) - len(end)], after[: len(after) - len(end)])
    return [run for run in (_kept(start), *middle, _kept(end)) if any(run)]


def side_of(runs: Sequence[Run], side: Side, plain: str) -> Line:
    """Return the old or the new text, with its changed words marked and the rest in the style `plain`."""
    return tuple((getattr(run, side), f"{side}-words" if run.is_changed else plain) for run in runs)


def without_far_context(runs: Sequence[Run]) -> list[Run]:
    """Put "…" in place of the unchanged words that are far from any change."""
    shortened: list[Run] = []
    for index, run in enumerate(runs):
        text = run.removed
        head = text[:_CONTEXT].rsplit(" ", 1)[0] + " " if index > 0 else ""
        tail = " " + text[-_CONTEXT:].split(" ", 1)[-1] if index < len(runs) - 1 else ""
        is_long = not run.is_changed and len(text) > _CONTEXT * (bool(head) + bool(tail) + 0.5)
        shortened.append(_kept([head, "…", tail]) if is_long else run)
    return shortened


def changed_words(runs: Sequence[Run]) -> Iterator[Span]:
    """Yield the first change on one line, as in "keeps 5 → 2 backups", and a count of the others."""
    plain = [Run(*(" ".join(text.split()) for text in run)) for run in runs]
    changes = [index for index, run in enumerate(plain) if run.is_changed]
    if not changes:
        yield "only spacing", "muted"
        return
    at = changes[0]
    old, new = plain[at]
    is_short = old and new and len(old + new) <= _SHORT_CHANGE
    if is_short and at > 0:
        yield "".join(_TOKEN.findall(runs[at - 1].added)[-2:]).replace("\n", " ").lstrip(), "muted"
    if old and new:
        yield from ((old, "removed"), (" → ", "muted"), (new, "added"))
    else:
        yield (f"− {old}", "removed") if old else (f"+ {new}", "added")
    if changes[1:]:
        yield f" +{len(changes) - 1}", "muted"
    elif is_short and runs[at + 1 :]:
        yield "".join(_TOKEN.findall(runs[at + 1].added)[:2]).replace("\n", " "), "muted"


def _kept(tokens: Sequence[str]) -> Run:
    return Run("".join(tokens), "".join(tokens))


def _compare(before: Sequence[str], after: Sequence[str]) -> Iterator[Run]:
    is_short = max(len(before), len(after)) <= _MOST_COMPARED
    old_end = new_end = 0
    for old, new, size in SequenceMatcher(None, before, after, False).get_matching_blocks() if is_short else ():
        kept = _kept(before[old : old + size])
        if len(kept.removed.strip()) >= _SHORTEST_KEPT:
            yield from (Run("".join(before[old_end:old]), "".join(after[new_end:new])), kept)
            old_end, new_end = old + size, new + size
    yield Run("".join(before[old_end:]), "".join(after[new_end:]))
