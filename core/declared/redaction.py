"""What a private contract, note or deliverable declares, without its words. The paths that it names still count."""

from collections.abc import Sequence
from dataclasses import replace

from ..documents.file_names import without_markdown_extension
from ..repository import paths
from ..repository.private import WITHHELD, place_only
from .contracts.contract import Contract
from .deliverables.deliverable import Deliverable, Need
from .model import NamedPath, Owner
from .notes.note import Note


def redact_contract(contract: Contract) -> Contract:
    """Take the words out of a contract's dependencies, owners and named paths.

    Its statements and citations stay, to be judged. Their findings and verdicts lose their words later.
    """
    return replace(
        contract,
        dependencies=tuple(
            replace(dependency, provenance=place_only(dependency.provenance), condition="")
            for dependency in contract.dependencies
        ),
        owners=redact_owners(contract.owners),
        owns=_redact_named_paths(contract.owns),
        find_requires=lambda: _redact_named_paths(contract.requires),
        find_named_paths=lambda: _redact_named_paths(contract.named_paths),
    )


def redact_owners(owners: Sequence[Owner]) -> tuple[Owner, ...]:
    """Return one owner with no name in place of any, so that what is owned does not seem unowned."""
    return tuple(Owner(WITHHELD, place_only(owner.provenance)) for owner in owners[:1])


def redact_note(note: Note) -> Note:
    relations = tuple(
        relation._replace(written=relation.target, why="", provenance=place_only(relation.provenance))
        for relation in note.relations
        if relation.target
    )
    title = without_markdown_extension(paths.name(note.path))
    return Note(note.path, title, place_only(note.provenance), relations=relations)


def redact_deliverable(deliverable: Deliverable) -> Deliverable:
    """Name a deliverable by its directory, and keep only its needs inside the repository and its code."""
    needs = tuple(
        Need(need.target, "", place_only(need.provenance), gating=need.gating, target=need.target)
        for need in deliverable.needs
        if need.target and not need.is_external
    )
    name, place = deliverable.directory, place_only(deliverable.provenance)
    return Deliverable(name, name, place, needs, deliverable.text_file, code=_redact_named_paths(deliverable.code))


def _redact_named_paths(named_paths: tuple[NamedPath, ...]) -> tuple[NamedPath, ...]:
    return tuple(NamedPath(named.target, place_only(named.provenance)) for named in named_paths)
