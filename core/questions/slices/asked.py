"""A request in normal form: its files, its definitions, and what its pins and exclusions come to."""

from dataclasses import replace
from functools import partial

from ...code.uses.model import Defined, split_id
from ...documents.words import query_words
from ...errors import DriftmapError
from ...repository import paths
from .file_ranking import stem
from .model import SliceRequest
from .numbered_file import numbered_file
from .task import read_task
from .tools import SliceTools


class Asked:
    def __init__(self, tools: SliceTools, request: SliceRequest) -> None:
        """Raises `DriftmapError` for a path or a definition that is missing or withheld."""
        self._tools = tools
        snapshot = tools.snapshot
        normal = partial(snapshot.require_subject, read_path=snapshot.require)
        self.request = request = replace(
            request,
            paths=tuple(dict.fromkeys(map(normal, request.paths))),
            task=request.task.replace("\r\n", "\n").strip(),
            pinned=frozenset(map(normal, sorted(request.pinned))),
            excluded=frozenset(map(normal, sorted(request.excluded))),
        )
        wanted = (*request.paths, *sorted(request.pinned))
        every = (*wanted, *sorted(request.excluded))
        self._defined = {id: snapshot.uses.require(*split_id(id)) for id in every if id not in snapshot.tree}
        for path in map(self.path_of, wanted):
            if cause := tools.reader.refusal(path):
                raise DriftmapError(f"{path} never enters a slice: {cause}.")
        self.paths = tuple(dict.fromkeys(map(self.path_of, request.paths)))
        """The files and directories that were asked for, and the files of the definitions."""
        self.definitions = [self._defined[id] for id in request.paths if id in self._defined]
        self.pinned_definitions = [self._defined[id] for id in sorted(request.pinned) if id in self._defined]
        self.task = read_task(request.task, (defined.name for defined in self.definitions))
        self.aim = self.task.text
        """The task, and the names of the definitions. Without one, a slice gives an overview."""
        self.is_task_alone = bool(self.aim) and set(self.paths) <= {paths.ROOT}
        self.words = query_words(" ".join([self.aim, *map(stem, self.paths)]))

    def path_of(self, id: str) -> str:
        return self._defined[id].path if id in self._defined else id

    def is_pinned(self, path: str) -> bool:
        return not self.request.pinned.isdisjoint(paths.lineage(path))

    def excludes(self, path: str) -> bool:
        """Tell whether nothing of a path may come."""
        return self._is_under_exclusion(path) and all(defined.path != path for defined in self.pinned_definitions)

    def hidden_lines(self, path: str) -> frozenset[int]:
        """Return the lines of a file that are excluded, where pins and exclusions name definitions in it."""
        request = self.request
        marked = [d for d in self._defined.values() if d.path == path and d.id in request.pinned | request.excluded]
        if not marked:
            return frozenset()
        source = numbered_file(self._tools, path)
        hidden = set(range(1, len(source.rows) + 1) if self._is_under_exclusion(path) else ())
        for defined in sorted(marked, key=lambda defined: len(defined.chain)):
            same = (other for other in source.definitions if other.chain[: len(defined.chain)] == defined.chain)
            change = hidden.difference_update if defined.id in request.pinned else hidden.update
            change(*map(source.span, same))
        return frozenset(hidden)

    def hides(self, defined: Defined) -> bool:
        return self.excludes(defined.path) or defined.line in self.hidden_lines(defined.path)

    def _is_under_exclusion(self, path: str) -> bool:
        """Tell whether the nearest pin or exclusion at or above a path is an exclusion."""
        pinned, excluded = self.request.pinned, self.request.excluded
        marked = (above for above in paths.lineage(path) if above in pinned or above in excluded)
        return bool(excluded) and (nearest := next(marked, None)) is not None and nearest not in pinned
