"""Saving decisions. Each save reads the file afresh under a lock, so two instances lose none of each other's."""

from collections.abc import Collection, Iterable
from pathlib import Path

from ..core.decisions import DECISIONS, DECISIONS_LIMIT, Decision, acceptance, read_decisions, rejection, rewritten
from ..core.edits import FileChange
from ..core.errors import Missing, Refused, Unreadable
from ..core.model import Finding
from ..core.suggestions import Suggestion
from .disk import DiskSource
from .writes import locked, write_locked


def reject(root: Path, suggestions: Iterable[Suggestion], reason: str = "") -> None:
    save(root, add=[rejection(suggestion, reason) for suggestion in suggestions])


def accept(root: Path, findings: Iterable[Finding], reason: str = "") -> None:
    save(root, add=[acceptance(finding, reason) for finding in findings])


def restore(root: Path, ids: Iterable[str]) -> None:
    """Bring back rejected suggestions and accepted findings."""
    save(root, remove=set(ids))


def list_decisions(root: Path) -> list[Decision]:
    return list(read_decisions(DiskSource(root)))


def save(root: Path, add: Iterable[Decision] = (), remove: Collection[str] = ()) -> None:
    """The file goes when its last line does."""
    with locked(root):
        try:
            before = DiskSource(root).read(DECISIONS, DECISIONS_LIMIT)
        except Missing:
            before = None
        except Unreadable as error:
            raise Refused(f"{DECISIONS} was left alone, because it cannot be read: {error}.") from error
        write_locked(root, [FileChange(DECISIONS, before, rewritten(before or b"", add, remove) or None)])
