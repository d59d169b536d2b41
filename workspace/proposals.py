"""Saving proposals. Each save reads the file afresh under a lock, so two writers lose none of each other's."""

from collections.abc import Collection, Sequence
from pathlib import Path
from typing import BinaryIO

from ..core.errors import Refused
from ..core.fixes.edits.change import FileChange
from ..core.fixes.proposals.audit import suggestion_id
from ..core.proposals.proposal import Proposal
from ..core.proposals.reply import REPLY_LIMIT, Reply, UnusableReply, read_replies, too_large
from ..core.proposals.store import PROPOSALS, PROPOSALS_LIMIT, ProposalUpdate, read_proposals, updated
from ..core.questions.propose import ProposeAnswer, ProposeRequest, ask_propose
from ..core.snapshot import Snapshot
from .disk import DiskSource
from .lock import locked
from .records import read_record, write_record


def read_reply_stream(stream: BinaryIO) -> list[Reply]:
    """Return the replies in an open file. Raises `UnusableReply`."""
    data = stream.read(REPLY_LIMIT + 1)
    if len(data) > REPLY_LIMIT:
        raise too_large()
    try:
        return read_replies(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise UnusableReply("The reply is not UTF-8 text. Save it as UTF-8.") from error


def read_reply_file(name: str) -> list[Reply]:
    """Return the replies in a file that a person has named. Raises `UnusableReply`."""
    try:
        path = Path(name).expanduser().absolute()
        # Opening a pipe or a terminal would wait for ever.
        if not path.is_file():
            raise UnusableReply(f"There is no file {path}.")
        with path.open("rb") as stream:
            return read_reply_stream(stream)
    except (OSError, ValueError, RuntimeError) as error:
        raise UnusableReply(f"{name} cannot be read: {getattr(error, 'strerror', error)}.") from error


def take_replies(root: Path, snapshot: Snapshot, replies: Sequence[Reply], by: str = "") -> ProposeAnswer:
    """Audit some replies, and store what passes. Raises `Refused`."""
    # The slow part of the audit is done before the lock is taken, and the snapshot keeps it.
    stored = read_proposals(DiskSource(root))
    answer = ask_propose(snapshot, ProposeRequest(replies, by, stored))
    if answer.update.added or answer.update.reviewed:
        with locked(root):
            if (latest := read_proposals(DiskSource(root))) != stored:
                answer = ask_propose(snapshot, ProposeRequest(replies, by, latest))
            _save(root, answer.update)
    return answer


def forget_proposals(root: Path, written: Collection[FileChange]) -> list[Proposal]:
    """Remove the proposals that some changes have written, and return them for `restore_proposals`."""
    ids = {id for change in written for id in change.ids}
    done = [one for one in read_proposals(DiskSource(root)).proposals if suggestion_id(one) in ids]
    _save_locking(root, ProposalUpdate(removed=done))
    return done


def restore_proposals(root: Path, proposals: Sequence[Proposal]) -> None:
    _save_locking(root, ProposalUpdate(added=proposals))


def _save_locking(root: Path, update: ProposalUpdate) -> None:
    if any(update):
        with locked(root):
            _save(root, update)


def _save(root: Path, update: ProposalUpdate) -> None:
    # Nobody confirms this write, so a repository must not be able to point it at a contract.
    if (root / PROPOSALS).resolve() != root.resolve() / PROPOSALS:
        raise Refused(f"{PROPOSALS} was left alone, because it or its folder is a link.")
    before = read_record(root, PROPOSALS, PROPOSALS_LIMIT)
    write_record(root, FileChange(PROPOSALS, before, updated(before or b"", update) or None))
