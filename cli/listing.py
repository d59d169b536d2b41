"""Titled lists that stop before they flood the terminal."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import click
from rich.text import Text

from .terminal import columns, text

Item = TypeVar("Item")

ROW_LIMIT = 12


def _limit(_context: click.Context, _parameter: click.Parameter, everything: bool) -> int | None:
    return None if everything else ROW_LIMIT


all_option = click.option("--all", "limit", is_flag=True, callback=_limit, help="Do not shorten long lists.")
"""The `--all` option, which gives the command a `limit` for `section`."""


def section(
    title: str, items: Sequence[Item], row: Callable[[Item], Sequence[Text | str]], limit: int | None
) -> Iterator[Text]:
    """Yield a titled list, cut to `limit` rows. With no items, yield nothing."""
    if not items:
        return
    shown = items[:limit]
    yield Text()
    yield text(title, "bold").append(text(f" ({len(items):,})", "not bold"))
    yield from columns([row(item) for item in shown])
    if len(items) > len(shown):
        yield text(f"  … and {len(items) - len(shown):,} more (--all)", "dim")
