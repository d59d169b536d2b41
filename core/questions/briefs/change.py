"""The files that differ from an earlier commit, without any whose text may not be sent."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from ...code.words import is_searched
from ...declared.config import CONFIG
from ...declared.contracts.contract import Contract
from ...documents.file_names import is_markdown
from ...errors import DriftmapError, Missing, Unreadable
from ...findings.fingerprints import distinct_lines
from ...repository import paths
from ...repository.history import CommitFiles
from ...repository.origin import is_generated
from ...repository.private import Privacy
from ...repository.source import Source, read_code, read_or_nothing
from ...repository.tree import Tree
from ...snapshot import MEMORY, Snapshot
from ...text import lines, one_line
from ..diff.renames import find_alike, pair_files

_LARGEST_FILE = 512 * 1024
_MOST_FILES = 1500


class ChangedFile(NamedTuple):
    """One file at both ends of a change. A path is empty at an end where there is no such file."""

    old_path: str
    new_path: str
    before: str = ""
    after: str = ""
    """The two texts are empty if they are not evidence."""

    @property
    def path(self) -> str:
        return self.new_path or self.old_path

    @property
    def event(self) -> str:
        """What happened to it, in a few words."""
        if self.old_path and self.new_path:
            return f"changed {self.path}" if self.old_path == self.path else f"moved {self.old_path} -> {self.path}"
        return f"added {self.new_path}" if self.new_path else f"deleted {self.old_path}"


class FileChanges(NamedTuple):
    base: str
    files: Sequence[ChangedFile]
    """The private ones are not among them."""
    withheld: int
    """How many are private."""
    unread: int
    """How many came after the most that are read."""


class _End(NamedTuple):
    tree: Tree
    source: Source
    privacy: Privacy


def is_evidence(snapshot: Snapshot, path: str) -> bool:
    """Tell whether a file may bear on a contract. Lock files, images, others' code and contracts themselves do not."""
    declared, is_prose = snapshot.declared, is_markdown(path) or paths.extension(path) == ".rst"
    is_own_record = paths.parent(path) == paths.parent(CONFIG) or paths.name(path) == MEMORY
    is_excluded = is_own_record or path in declared.by_any_name or path in snapshot.tree.links
    return (is_prose or is_searched(path)) and not is_excluded and declared.origins.is_ours(path)


def why_skipped(snapshot: Snapshot, contract: Contract) -> str:
    """Say why a contract is shown to no reader. It is empty for one that may be."""
    if reason := snapshot.privacy.reason(contract.path):
        return f"It is never sent to a model: {reason}."
    if not snapshot.declared.origins.is_ours(contract.path):
        return "It is not this repository's own."
    return f"It cannot be read: {contract.problem}." if contract.problem else ""


def start_of_change(snapshot: Snapshot, since: str | None) -> CommitFiles | None:
    """Return where the tip's line left a commit's, since what that has done later is no part of the change."""
    history = snapshot.history
    if since is None:
        return None
    files = history.files_at(history.common_ancestor(history.tip, since) or since) if history.tip else None
    if files is None:
        raise DriftmapError(f"This clone lacks files of commit {one_line(since):.7}, and driftmap fetches nothing.")
    return files


def lines_written_since(base: CommitFiles, contract: Contract) -> set[int]:
    """Return the numbers of a contract's lines that a commit lacks. No change of the code need bear on them."""
    earlier = {row.strip() for row in lines(read_or_nothing(base.source, contract.path))}
    rows = lines(contract.text.removeprefix("\ufeff"))
    return {number for number, row in enumerate(rows, 1) if row.strip() and row.strip() not in earlier}


def changes_since(snapshot: Snapshot, base: CommitFiles) -> FileChanges:
    """Compare a commit with the snapshot's files."""
    history = snapshot.history
    suspects = {*history.differences([base.commit]).get(base.commit, ()), *history.uncommitted()}
    return changes_among(snapshot, base, suspects)


def changes_among(snapshot: Snapshot, base: CommitFiles, suspects: Iterable[str]) -> FileChanges:
    """Compare a commit with the snapshot's files, of which only the `suspects` may have been edited."""
    return _compare(snapshot, base, _End(snapshot.tree, snapshot.source, snapshot.privacy), suspects)


def changes_between(snapshot: Snapshot, before: CommitFiles, after: CommitFiles, path: str) -> FileChanges:
    """Compare one file at two commits."""
    return _compare(snapshot, before, _End(after.tree, after.source, after.privacy), [path], only=path)


def _compare(
    snapshot: Snapshot, base: CommitFiles, after: _End, suspects: Iterable[str], only: str = ""
) -> FileChanges:
    def is_private(path: str) -> bool:
        return any(privacy.reason(path) for privacy in (snapshot.privacy, base.privacy, after.privacy))

    old, new = base.tree.files - snapshot.tree.absent, after.tree.files - snapshot.tree.absent
    gone, come = sorted(old - new), sorted(new - old)
    moves, tainted = _moves(base.source, gone, after.source, come, {*filter(is_private, (*gone, *come))})
    pairs = [
        *((path, path) for path in sorted(old & new & set(suspects))),
        *((path, moves.get(path, "")) for path in gone),
        *(("", path) for path in sorted(set(come).difference(moves.values()))),
    ]
    records = paths.parent(CONFIG)
    pairs = [pair for pair in pairs if (not only or only in pair) and not paths.holds(records, pair[1] or pair[0])]
    shown = [pair for pair in pairs if not any(path in tainted or is_private(path) for path in pair if path)]
    shown.sort(key=lambda pair: snapshot.code.is_test(pair[1] or pair[0]))
    files = (_read(snapshot, ChangedFile(*pair), base.privacy, after.privacy) for pair in shown[:_MOST_FILES])
    unread = [ChangedFile(*pair) for pair in shown[_MOST_FILES:]]
    return FileChanges(base.commit, [*filter(None, files), *unread], len(pairs) - len(shown), len(unread))


def _moves(
    before: Source, gone: Sequence[str], after: Source, come: Sequence[str], private: set[str]
) -> tuple[Mapping[str, str], set[str]]:
    """Return where files went, and those that are much like a private file at the other end, however they pair."""
    if not (gone and come):
        return {}, set()
    old, new = {path: distinct_lines(before, path) for path in gone}, {one: distinct_lines(after, one) for one in come}
    moves = pair_files(old, new)
    pairs = (*moves.items(), *(find_alike(old, new) if private else ()))
    return moves, {path for pair in pairs if private.intersection(pair) for path in pair}


def _read(snapshot: Snapshot, file: ChangedFile, before: Source, after: Source) -> ChangedFile | None:
    """Fill in a file's two texts. Return None for one that turns out not to have changed."""
    with suppress(Unreadable):
        old, new = _texts((before, file.old_path), (after, file.new_path))
        if old == new and file.old_path == file.new_path:
            return None
        is_small = max(len(old), len(new)) <= _LARGEST_FILE
        if is_small and is_evidence(snapshot, file.path) and not is_generated(file.path, new or old):
            return file._replace(before=old.decode(errors="replace"), after=new.decode(errors="replace"))
    return file


def _texts(*ends: tuple[Source, str]) -> Iterator[bytes]:
    for source, path in ends:
        try:
            yield read_code(source, path) if path else b""
        except Missing:
            yield b""
