"""What keeps an instruction file from working as its author meant."""

from typing import NamedTuple

from ...provenance import Provenance


class Fault(NamedTuple):
    provenance: Provenance
    message: str
    """What is wrong, and what to do."""
    target: str
    """The glob, key, name or import concerned."""
    is_minor: bool = False
    """Whether the file still does most of its work."""
