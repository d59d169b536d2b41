"""From a contract's text to what it declares."""

from collections.abc import Container, Mapping
from operator import attrgetter

from ...documents.citations import citations_in
from ...documents.markdown import read_markdown
from ..names.resolver import NameResolver
from .bans import read_bans
from .commands import read_commands
from .contract import Contract
from .dependencies import read_dependencies
from .files import ContractFile
from .guidance import Guide, read_requires
from .inventories import read_inventories
from .ownership import read_owners, read_owns
from .reading import ContractReading
from .statements import first_mentions, read_statements
from .trees import read_trees
from .values import read_values


def read_contract(
    file: ContractFile, names: NameResolver, guides: Mapping[str, Guide], rejected_ids: Container[str]
) -> Contract:
    if file.problem:
        return Contract(file.placement, problem=file.problem)
    document = read_markdown(file.text.removeprefix("\ufeff"))
    reading = ContractReading(file.placement, document.passages, document.code_blocks, names, rejected_ids)
    listed = read_dependencies(reading)
    statements = read_statements(reading, listed.entries)
    of_paths = (*statements, *read_trees(reading))
    further = (*read_inventories(names, of_paths), *read_commands(reading), *read_values(reading))
    bans, unconfirmed_bans = read_bans(reading)
    return Contract(
        file.placement,
        file.text,
        statements=tuple(sorted((*of_paths, *further), key=attrgetter("span"))),
        dependencies=listed.dependencies,
        list_line=listed.list_line,
        bans=bans,
        unconfirmed_bans=unconfirmed_bans,
        owners=read_owners(reading),
        owns=read_owns(reading),
        requires=read_requires(reading, guides),
        mentions=first_mentions(reading, statements),
        citations=tuple(citations_in(document.passages)),
    )
