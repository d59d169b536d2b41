"""What an agent's conversation has changed, and what the hook has told it.

Each conversation has a small record in the user's state folder. Losing one costs at most a repeated reminder.
"""

import hashlib
import json
import time
from collections.abc import Generator, Iterable
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_state_path

from . import git
from .file_stamp import stamp_of
from .lock import locked
from .root import find_root

_KEPT_SECONDS = 30 * 24 * 3600
_MOST_COMMITS = 500


class WorkState(NamedTuple):
    """How a working tree stands, without reading any file."""

    commit: str | None
    stamps: dict[str, str]
    """The stamp of each file that has uncommitted changes."""

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(json.dumps(self).encode()).hexdigest()


@dataclass
class _Record:
    started: float
    commit: str | None
    stamps: dict[str, str] = field(default_factory=dict[str, str])
    """Those of the work that was uncommitted when it started."""
    seen: str = ""
    """The fingerprint of the last state that the hook has looked at."""
    raised: list[str] = field(default_factory=list[str])


class AgentWork(NamedTuple):
    """What a conversation has done, in the terms of a `ReminderRequest`."""

    since: str
    untouched: frozenset[str]
    raised: frozenset[str]
    changed: frozenset[str]
    """The files that it may have changed."""


class Conversation:
    """One conversation in one repository. With no id it has no record, and its work is all that is uncommitted."""

    def __init__(self, root: Path, id: str) -> None:
        name = hashlib.sha256(json.dumps([str(root), id]).encode()).hexdigest()[:32]
        self._root = root
        self._file = user_state_path("driftmap", appauthor=False) / "conversations" / f"{name}.json" if id else None

    def start(self) -> None:
        """Note how the files stand, so that earlier work is not taken for this conversation's."""
        state = _read_state(self._root)
        with self._record(state) as record:
            record.started, record.commit, record.stamps = time.time(), state.commit, state.stamps
            record.seen = state.fingerprint
        for old in self._file.parent.glob("*.json") if self._file else ():
            with suppress(OSError):
                if old.stat().st_mtime < record.started - _KEPT_SECONDS:
                    old.unlink()

    def take_work(self, since: str | None) -> AgentWork | None:
        """Return the work since a commit, or else since the start. Of several calls for one state, only one gets it."""
        state = _read_state(self._root)
        with self._record(state) as record:
            seen, record.seen = record.seen, state.fingerprint + (since or "")
        if state.commit is None or seen == record.seen:
            return None
        base = since or (state.commit if state.commit == record.commit else _before_own_commits(self._root, record))
        earlier = () if since else record.stamps.items()
        untouched = frozenset(path for path, stamp in earlier if _stamp(self._root / path) == stamp)
        if base == state.commit and state.stamps.keys() <= untouched:
            return None
        committed = () if base == state.commit else _differing(self._root, base, state.commit)
        return AgentWork(base, untouched, frozenset(record.raised), frozenset((*state.stamps, *committed)) - untouched)

    def note_raised(self, ids: Iterable[str]) -> None:
        with self._record(WorkState(None, {})) as record:
            record.raised = sorted({*record.raised, *ids})

    @contextmanager
    def _record(self, state: WorkState) -> Generator[_Record]:
        """Give the record to change, or a new one, and then store it."""
        record = _Record(time.time(), state.commit)
        if self._file is None:
            yield record
            return
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with locked(self._file.parent):
            with suppress(FileNotFoundError, ValueError, TypeError):
                record = _Record(**json.loads(self._file.read_bytes()))
            yield record
            self._file.write_text(json.dumps(asdict(record)))


def _read_state(root: Path) -> WorkState:
    status, top = git.status(root), find_root(root)
    places = (top / path for path in status.changed)
    stamps = {place.relative_to(root).as_posix(): _stamp(place) for place in places if place.is_relative_to(root)}
    return WorkState(status.basis.commit, stamps)


def _differing(root: Path, before: str, after: str) -> list[str]:
    options = "-r", "-z", "--name-only", "--no-renames", *git.PLAIN
    return git.ask(root, "diff-tree", *options, before, after, "--").split("\0")[:-1]


def _stamp(place: Path) -> str:
    """Return a file's stamp as a record keeps it."""
    return " ".join(map(str, stamp_of(place)))


def _before_own_commits(root: Path, record: _Record) -> str:
    """Return the newest commit that the conversation did not write.

    A pull, a rebase or a change of branch brings commits that were written before it started, or a merge.
    """
    commit = ""
    for row in git.run(
        root, "log", "--first-parent", f"--max-count={_MOST_COMMITS}", "--format=%H %at %P"
    ).splitlines():
        commit, written, *parents = row.split()
        if commit == record.commit or len(parents) != 1 or int(written) < int(record.started):
            break
    return commit
