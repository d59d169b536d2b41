"""What a statement of a command says."""

from typing import NamedTuple


class CommandUse(NamedTuple):
    program: str
