"""What history says of where a task lies: in code that changed lately, or under a subject like the task's.

Only numbers leave this module, so no subject or removed line can reach a slice.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from math import log1p, sqrt

from ...errors import DriftmapError
from ...repository.history import FileEdit
from ...repository.source import DOCUMENT_LIMIT
from .chunk_signals import scanned_chunks
from .numbered_file import Chunk
from .task import Task
from .tools import SliceTools, remembered

_SCALE = 30
"""The weight of a one-file commit whose subject is the most like the task. The newest commit has half of it."""
_EDITS_READ = 60


def file_activity(tools: SliceTools, task: Task) -> Mapping[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for edit, weight in _weighed_edits(tools, task):
        totals[edit.path] += weight
    return {path: log1p(total) for path, total in totals.items()}


def chunk_activity(tools: SliceTools, task: Task, files: Sequence[str]) -> Mapping[tuple[str, Chunk], float]:
    """Score the chunks that hold a line which one of the weightiest edits brought to their file."""
    edits = [(edit, weight) for edit, weight in _weighed_edits(tools, task) if edit.path in files][:_EDITS_READ]
    versions = {id: DOCUMENT_LIMIT for edit, _ in edits for id in (edit.before, edit.after) if id}
    rows: dict[str | None, set[str]] = {None: set()}
    with suppress(DriftmapError):
        rows |= {id: _rows(data.decode(errors="replace")) for id, data in tools.snapshot.history.read(versions)}
    edited = {edit.path for edit, _ in edits}
    chunks = {path: {one.chunk: _rows(one.text) for one in scanned_chunks(tools, path)} for path in edited}
    totals: dict[tuple[str, Chunk], float] = defaultdict(float)
    for edit, weight in edits:
        if edit.before in rows and edit.after in rows:
            added = rows[edit.after] - rows[edit.before]
            touched = [chunk for chunk, own in chunks[edit.path].items() if not own.isdisjoint(added)]
            for chunk in touched:
                totals[edit.path, chunk] += weight / len(touched) ** 0.35
    return {place: log1p(total) for place, total in totals.items()}


@remembered
def _weighed_edits(tools: SliceTools, task: Task) -> list[tuple[FileEdit, float]]:
    """Weigh each edit by its commit's age, size and likeness to the task. The weightiest is first.

    A slice does without a history that git cannot read.
    """
    try:
        commits = tools.snapshot.history.latest_edits() if task.text else ()
    except DriftmapError:
        return []
    matches = tools.match([edits[0].commit.subject for edits in commits], task.stressed_words)
    weighed = (
        (edit, _SCALE * (matches[age] ** 3 + 1 / (2 + age)) / sqrt(len(edits)))
        for age, edits in enumerate(commits)
        for edit in edits
    )
    return sorted(weighed, key=lambda pair: -pair[1])


def _rows(text: str) -> set[str]:
    return set(map(str.strip, text.split("\n")))
