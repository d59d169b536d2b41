"""The things that a source file defines."""

from typing import NamedTuple


class Signature(NamedTuple):
    """One entry of a file's outline."""

    line: int
    depth: int
    """0 at the top level, 1 for a member, and so on."""
    text: str
