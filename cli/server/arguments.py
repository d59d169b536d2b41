"""Checking the names of a call's arguments. The SDK checks their values, and drops an unknown name without a word."""

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any, cast

from ...core.errors import DriftmapError
from ...core.text import list_some
from ..forms import Json

_PATH_NAMES = ("path", "paths")


def accepted(tool: str, known: Collection[str], given: Json) -> Json:
    """Return the arguments under the tool's own names, where `path` and `paths` stand for each other.

    Raises `DriftmapError` for any other name that the tool does not have.
    """
    own = next((name for name in _PATH_NAMES if name in known), None)
    arguments = {name: value for name, value in given.items() if not (own and name in _PATH_NAMES)}
    if unknown := [f"`{name}`" for name in arguments if name not in known]:
        takes = ", ".join(f"`{name}`" for name in known) or "no arguments"
        raise DriftmapError(f"`{tool}` does not take {list_some(unknown)}. It takes {takes}.")
    paths = [path for name in _PATH_NAMES for path in _listed(given.get(name))]
    if not (own and paths):
        return arguments
    if own == "paths":
        return arguments | {own: paths}
    if any(path != paths[0] for path in paths):
        raise DriftmapError(f"`{tool}` takes one path. Call it for each, or give a directory that holds them all.")
    return arguments | {own: paths[0]}


def _listed(value: Any) -> list[Any]:
    # Some clients send a list as its JSON text. A path such as `[id]` or `[1]` is not one.
    if isinstance(value, str) and value.replace(" ", "").startswith(('["', "[]")):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    if isinstance(value, list):
        return cast("list[Any]", value)
    return [] if value is None else [value]
