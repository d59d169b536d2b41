"""Reading JSON and YAML that may have any shape. A value of the wrong type counts as absent, as it does for npm."""

from typing import cast

Table = dict[str, object]


def table(value: object) -> Table:
    return cast(Table, value) if isinstance(value, dict) else {}


def items(value: object) -> list[object]:
    """A lone value counts as a list of one."""
    return cast(list[object], value) if isinstance(value, list) else [value]


def strings(value: object) -> list[str]:
    return [each for each in items(value) if isinstance(each, str)]


def string(value: object) -> str:
    return value if isinstance(value, str) else ""


def only_table(value: object) -> Table:
    if value is not None and not isinstance(value, dict):
        raise ValueError("its top level is not an object")
    return table(cast(object, value))
