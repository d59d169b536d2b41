"""The defaults and versions that a contract states."""

from collections.abc import Iterator

from .contract import Statement
from .reading import ContractReading


def read_values(reading: ContractReading) -> Iterator[Statement]:
    yield from ()
