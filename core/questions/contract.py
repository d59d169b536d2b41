"""The one contract to read for a path, with its statements, and the other documents that bear on the path."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ..declared.contracts.contract import Contract
from ..findings.proof import Proof
from ..provenance import Provenance
from ..repository import paths
from ..snapshot import Snapshot
from ..statements.judgement import Judgement
from ..statements.tally import Tally

_MOST_IN_SECTION = 200


class DocumentRow(NamedTuple):
    place: Provenance
    statements: Sequence[Judgement]
    """In the order in which they are written."""
    tally: Tally | None
    """None if it has no statements."""

    @property
    def broken(self) -> list[Judgement]:
        return [statement for statement in self.statements if statement.verdict == "broken" and not statement.waiver]


@dataclass(frozen=True)
class ContractRequest:
    path: str
    proof: Proof | None
    """The snapshot's proof, which is costly and so kept by the caller. Without it, no document has statements."""


@dataclass(frozen=True)
class ContractAnswer:
    contract: Contract | None
    """The path itself if it is a contract or a skill, or else the nearest contract that governs it."""
    own: DocumentRow | None
    sections: Mapping[str, Sequence[DocumentRow]]
    """The other documents, by title. Each is listed once, and no section is empty."""


def ask_contract(snapshot: Snapshot, request: ContractRequest) -> ContractAnswer:
    """Return the documents of a path. Nothing is read, so it is quick enough for each move of a cursor."""
    declared, path, proof = snapshot.declared, request.path, request.proof
    contract = declared.by_any_name.get(path) or declared.supplements.get(path)
    contract = contract or next(iter(declared.governing(path)), None)

    def row(file: str, title: str = "") -> DocumentRow:
        statements = proof.in_file(file) if proof else ()
        place = Provenance("memory" if title == "Memory" else "declared", file)
        return DocumentRow(place, statements, proof.tally(statements) if proof and statements else None)

    listed = {contract.path} if contract else set[str]()
    sections: dict[str, list[DocumentRow]] = {}
    for title, files in _documents(snapshot, path).items():
        if new := [file for file in dict.fromkeys(files) if file not in listed][:_MOST_IN_SECTION]:
            listed.update(new)
            sections[title] = [row(file, title) for file in new]
    return ContractAnswer(contract, row(contract.path) if contract else None, sections)


def evidence_of(snapshot: Snapshot, statement: Judgement) -> list[Provenance]:
    """Return the places to look at, the best first. For what is gone, those are where it went or where it was.

    This may search the files.
    """
    best = snapshot.verdicts.evidence_for([statement])[statement]
    breakage = statement.breakage
    left = (breakage.was_at if statement.words.file_label else breakage.successor,) if breakage else ()
    return list(best) or [Provenance("discovered", path) for path in left if path and path in snapshot.tree]


def _documents(snapshot: Snapshot, path: str) -> dict[str, list[str]]:
    declared = snapshot.declared
    governing = declared.governing(path)
    partly = declared.concerning(path)[len(governing) :]
    below = [
        contract
        for contract in declared.contracts.values()
        if not contract.scope.globs and contract.directory != path and paths.holds(path, contract.directory)
    ]
    deliverables = filter(None, (declared.deliverables.get(above) for above in paths.lineage(path)))
    files = declared.supplement_files.items()
    supplements = [(name, file.placement.role) for name, file in files if paths.holds(path, name)]
    return {
        "Deliverable": [deliverable.text_file or deliverable.path for deliverable in deliverables],
        "Also governed by": [contract.path for contract in governing],
        "Some files governed by": [contract.path for contract in partly],
        "Memory": [snapshot.memory[above].source for above in paths.lineage(path) if above in snapshot.memory],
        "Skills and standards": [
            *(named.target for contract in governing for named in contract.requires),
            *(file for file, role in supplements if role == "skill"),
        ],
        "Prompts, hooks and guides": [file for file, role in supplements if role != "skill"],
        "Notes": [file for file in sorted(declared.notes) if paths.holds(path, file)],
        "Contracts below": [contract.path for contract in below],
    }
