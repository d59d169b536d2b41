"""The commands that a contract tells its reader to run."""

from collections.abc import Iterator

from .contract import Statement
from .reading import ContractReading


def read_commands(reading: ContractReading) -> Iterator[Statement]:
    yield from ()
