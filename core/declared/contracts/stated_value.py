"""What a statement of a default or a version says."""

from typing import NamedTuple


class StatedValue(NamedTuple):
    name: str
