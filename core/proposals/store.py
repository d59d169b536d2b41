"""Reading and rewriting the file of proposals, which also says when each contract was last reviewed.

The file may be committed and merged, so each line stands alone and carries its own version. A line that is not
understood is kept as it is.
"""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from ..documents.conflicts import first_conflict_line
from ..documents.settings import parse_settings
from ..errors import Malformed, Missing, Refused, Unreadable
from ..repository.source import Source
from ..rules.decided import ProposedReading
from ..rules.tables import read_table
from .proposal import Proposal, ProposalRefused, is_commit_id, read_stored

PROPOSALS = ".driftmap/proposals.jsonl"
PROPOSALS_LIMIT = 4 * 1024 * 1024
VERSION = 1


class LastReview(NamedTuple):
    path: str
    commit: str


@dataclass(frozen=True)
class StoredProposals:
    """What the file says. No proposal may be shown until it has been audited."""

    proposals: Sequence[Proposal] = ()
    reviewed: Mapping[str, str] = field(default_factory=dict[str, str])
    """The commit at which each contract was last reviewed."""
    faults: Sequence[str] = ()
    """Why the file, or some of its lines, could not be read."""

    @property
    def readings(self) -> list[ProposedReading]:
        return [ProposedReading(one.path, one.subject, read_table(one.rule)) for one in self.proposals if one.rule]


class ProposalUpdate(NamedTuple):
    """A change to the file. It names whole values, so it can be made on the file as another writer has left it."""

    added: Sequence[Proposal] = ()
    removed: Sequence[Proposal] = ()
    reviewed: Sequence[LastReview] = ()


class _StoredLine(NamedTuple):
    number: int
    raw: bytes
    value: Proposal | LastReview | None = None
    fault: str = ""
    is_newer: bool = False


def read_proposals(source: Source) -> StoredProposals:
    try:
        lines = list(_lines(source.read(PROPOSALS, PROPOSALS_LIMIT)))
    except Missing:
        return StoredProposals()
    except Unreadable as error:
        return StoredProposals(faults=[f"{PROPOSALS} cannot be read: {error}."])
    return StoredProposals(
        [line.value for line in lines if isinstance(line.value, Proposal)],
        dict(line.value for line in lines if isinstance(line.value, LastReview)),
        [f"{PROPOSALS}:{line.number} is kept but ignored: {line.fault}" for line in lines if line.fault],
    )


def updated(data: bytes, update: ProposalUpdate) -> bytes:
    """Return the file with a change made, sorted so that two branches seldom touch the same place. Raises `Refused`."""
    if b"\0" in data:
        raise Refused(f"{PROPOSALS} is not UTF-8 text, so it was left alone. Save it as UTF-8, or delete it.")
    if conflict := first_conflict_line(data.decode(errors="replace")):
        raise Refused(f"{PROPOSALS}:{conflict} marks a merge conflict, so the file was left alone. Resolve it first.")
    lines = list(_lines(data))
    if newer := next((line for line in lines if line.is_newer), None):
        raise Refused(f"{PROPOSALS}:{newer.number} was left alone: {newer.fault}")
    reviewed = {review.path for review in update.reviewed}
    replaced = [*update.removed, *update.added]
    kept = [
        line
        for line in lines
        if not (line.value.path in reviewed if isinstance(line.value, LastReview) else line.value in replaced)
    ]
    ending = b"\r\n" if b"\r\n" in data else b"\n"
    new = _written([*update.reviewed, *update.added])
    result = b"".join(line.raw + ending for line in sorted((*kept, *new), key=_order))
    if len(result) > PROPOSALS_LIMIT:
        raise Refused(f"{PROPOSALS} would pass its limit of {PROPOSALS_LIMIT // 1024:,} KB. Clear the queue first.")
    return result


def _order(line: _StoredLine) -> tuple[bool, str, int]:
    value = line.value
    return value is None, value.path if value else "", value.line if isinstance(value, Proposal) else 0


def _written(values: Iterable[Proposal | LastReview]) -> Iterator[_StoredLine]:
    for value in values:
        record = value.as_record() if isinstance(value, Proposal) else {"path": value.path, "reviewed": value.commit}
        text = json.dumps({"version": VERSION, **record}, ensure_ascii=False)
        yield _StoredLine(0, text.encode(errors="backslashreplace"), value)


def _lines(data: bytes) -> Iterator[_StoredLine]:
    for number, raw in enumerate(data.removeprefix(b"\xef\xbb\xbf").splitlines(), 1):
        if raw.strip():
            yield _line(_StoredLine(number, raw))


def _line(line: _StoredLine) -> _StoredLine:
    record = None
    with suppress(UnicodeDecodeError, Malformed):
        record = parse_settings(line.raw.decode(), "json")
    version = record and record.get("version").value
    if record is None or type(version) is not int:
        return line._replace(fault="it is not a JSON object with a `version`.")
    if version > VERSION:
        return line._replace(fault=f"it has version {version}, and this driftmap knows {VERSION}.", is_newer=True)
    if (commit := record.get("reviewed").text) and is_commit_id(commit) and (path := record.get("path").text):
        return line._replace(value=LastReview(path, commit))
    try:
        return line._replace(value=read_stored(record))
    except ProposalRefused as refusal:
        return line._replace(fault=str(refusal))
