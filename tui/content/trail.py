"""The trail in the header: the links by which the person came to the cursor."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ...core.questions.tree import split_id
from ...core.repository import paths
from ..page import Line
from .names import short


class Crumb(NamedTuple):
    id: str
    name: str
    is_user: bool = False
    """Whether it uses the crumb before it, so that the sign between them points back."""


def crumb_of(id: str, *, is_user: bool = False) -> Crumb:
    """Make the crumb of a path or a `path::name`."""
    path, name = split_id(id)
    return Crumb(id, name or short(path), is_user)


def trail_lines(trail: Sequence[Crumb]) -> Iterator[Line]:
    """Yield the ways to write a trail, from the whole of it to its last crumb. A lone crumb makes no trail."""
    crumbs = trail[1:] if trail and trail[0].id == paths.ROOT else trail
    for start in range(len(crumbs)) if len(crumbs) > 1 else ():
        spans = [
            span
            for crumb in crumbs[start:]
            for span in (
                (" ‹ " if crumb.is_user else " › ", "muted"),
                (crumb.name, "key" if crumb is crumbs[-1] else ""),
            )
        ]
        yield (("…", "muted"), *spans) if start else tuple(spans[1:])
