"""What one agent loads: when it works on a path, and from any working directory at all."""

from collections.abc import Iterator
from typing import NamedTuple

from ...provenance import Provenance
from ...repository import paths
from .instructions import InstructionFile, Instructions, InstructionText
from .table import WHENS, Agent, FileKind, When


class LoadedFile(NamedTuple):
    path: str
    """The name under which the agent opens it."""
    document: InstructionText
    when: When
    provenance: Provenance
    """The place that makes it load. Its detail says how."""
    is_rule: bool = False
    bytes_taken: int | None = None
    """How much of it fits, if the agent's limit cuts it short."""


class Obstacle(NamedTuple):
    reason: str
    cause: str | None = None
    """The file that stands in the way."""


class Loading:
    """The files that an agent gets if it starts in `cwd` and works on `path`, in the order of their directories."""

    def __init__(self, instructions: Instructions, agent: Agent, cwd: str, path: str) -> None:
        self._instructions, self._agent, self._cwd, self._path = instructions, agent, cwd, path
        self._loaded: dict[str, LoadedFile] = {}
        self._earliest: dict[str, When] = {}
        self._room = agent.total_bytes
        self.obstacles: dict[str, Obstacle] = {}
        """Why each other file that the agent looked at stays out, by its real path."""
        self._directories = list(
            dict.fromkeys((*reversed(list(paths.lineage(cwd))), *reversed(list(paths.lineage(path)))))
        )
        for directory in self._directories:
            for kind in agent.files:
                for file in instructions.of_kind(kind).get(directory, ()):
                    self._consider(kind, file)

    @property
    def files(self) -> list[LoadedFile]:
        return list(self._loaded.values())

    @property
    def skills(self) -> list[LoadedFile]:
        near = (path for directory, path in self._instructions.skills_of(self._agent) if directory in self._directories)
        found = (path for path in near if not self._instructions.lacks_skill_name(self._agent, path))
        documents = {self._instructions.document(path): path for path in reversed(list(found))}
        return [
            LoadedFile(path, document, "on-request", Provenance("declared", document.path, None, "a skill"))
            for document, path in reversed(documents.items())
        ]

    def _consider(self, kind: FileKind, file: InstructionFile) -> None:
        obstacle = find_obstacle(self._instructions, self._agent, kind, file.directory, self._cwd)
        if self._room == 0 and not obstacle:
            obstacle = Obstacle(f"the files above it fill the {self._agent.total_bytes:,} bytes that it takes")
        if file.is_rule and file.document.path != file.path and self._is_outside(file.document.path):
            obstacle = Obstacle(f"{file.path} links to it outside the working directory, which a person must allow")
        if obstacle:
            self.obstacles.setdefault(file.document.path, obstacle)
            return
        if not self._instructions.counts(self._agent, file.path) or not (
            file.document.text.strip() or file.document.problem
        ):
            return
        when: When = "always" if paths.holds(file.directory, self._cwd) else "on-read"
        if loaded := self._activated(file, when):
            self._add(loaded._replace(is_rule=file.is_rule))
        # An import has no globs of its own, so it loads even where its rule does not.
        if kind.has_imports:
            self._add_imports(file.document, when, self._agent.import_hops)

    def _activated(self, file: InstructionFile, when: When) -> LoadedFile | None:
        def loaded(when: When, how: str, line: int | None = None) -> LoadedFile:
            return LoadedFile(file.path, file.document, when, Provenance("declared", file.document.path, line, how))

        if file.activation.when == "on-request":
            return loaded("on-request", "a rule with no globs")
        if file.activation.when == "always":
            return loaded(when, "at the start" if when == "always" else f"on reading a file in {file.directory}")
        for written, line, glob, _ in file.activation.globs:
            if glob.overlaps(self._path):
                return loaded("on-read", f"on reading a file that matches {written}", line)
        self.obstacles.setdefault(file.document.path, Obstacle(f"none of its globs matches {self._path}"))
        return None

    def _add(self, file: LoadedFile) -> None:
        if self._room is not None:
            # Sizes are counted with LF line ends, so that a checkout on Windows gives the same answer.
            size = self._room + 1 if file.document.problem else size_of(file.document)
            file = file._replace(bytes_taken=self._room) if size > self._room else file
            self._room = max(0, self._room - size)
        if file.path not in self._loaded or _is_sooner(file.when, self._loaded[file.path].when):
            self._loaded[file.path] = file
        if _is_sooner(file.when, self._earliest.get(file.document.path)):
            self._earliest[file.document.path] = file.when

    def _is_outside(self, path: str) -> bool:
        return self._agent.asks_before_outside_imports and not paths.holds(self._cwd, path)

    def _add_imports(self, importer: InstructionText, when: When, hops: int) -> None:
        agent = self._agent
        for target, provenance in self._instructions.imports(importer) if agent.import_hops else ():
            document = self._instructions.document(target)
            if not _is_sooner(when, self._earliest.get(document.path)):
                continue
            if hops == 0:
                reason = f"it is more than {agent.import_hops} imports away"
                self.obstacles[document.path] = Obstacle(reason, importer.path)
            elif paths.extension(target) in agent.unimportable:
                self.obstacles[document.path] = Obstacle(f"it imports no {paths.extension(target)} file", importer.path)
            elif self._is_outside(document.path):
                reason = f"{importer.path} imports it from outside the working directory, which a person must allow"
                self.obstacles[document.path] = Obstacle(reason, importer.path)
            elif self._instructions.counts(agent, target):
                how = Provenance("declared", provenance.source, provenance.line, f"imported by {importer.path}")
                self._add(LoadedFile(target, document, when, how))
                self._add_imports(document, when, hops - 1)


def _is_sooner(when: When, other: When | None) -> bool:
    return other is None or WHENS.index(when) < WHENS.index(other)


def size_of(document: InstructionText) -> int:
    return len(document.text.replace("\r\n", "\n").encode())


def find_obstacle(
    instructions: Instructions, agent: Agent, kind: FileKind, directory: str, cwd: str
) -> Obstacle | None:
    """Say why an agent that starts in `cwd` would load no file of this kind in `directory`. None need be there."""
    for above in (directory, *(paths.lineage(cwd) if kind.is_switched_off_from_above else ())):
        for rival in (paths.child(above, name) for name in kind.yields_to):
            if instructions.counts(agent, rival):
                if kind.is_switched_off_from_above and paths.holds(above, cwd):
                    return Obstacle(f"{rival} turns off every {paths.name(kind.name)}", rival)
                return Obstacle(f"{rival} is read in its place", rival)
    if not (kind.loads_below or paths.holds(directory, cwd)):
        return Obstacle(f"it lies below the working directory, and loads only if {agent.title} starts in {directory}")
    return None


def find_lasting_obstacle(instructions: Instructions, agent: Agent, kind: FileKind, directory: str) -> Obstacle | None:
    """Say why a file would load from no working directory. The root and its own directory are its best chances."""
    from_there = find_obstacle(instructions, agent, kind, directory, directory)
    return from_there and find_obstacle(instructions, agent, kind, directory, paths.ROOT)


def reachable_documents(instructions: Instructions, agent: Agent) -> dict[str, int]:
    """Return what an agent loads from some working directory, by real path, each with its fewest import hops."""
    loadable = list(_loadable(instructions, agent))
    hops = {path: 0 for _, path in loadable}
    waiting = list(dict.fromkeys(path for kind, path in loadable if kind.has_imports))
    for path in waiting:
        for found in instructions.imports(instructions.document(path)) if hops[path] < agent.import_hops else ():
            real = instructions.document(found.target).path
            if real not in hops and paths.extension(found.target) not in agent.unimportable:
                hops[real] = hops[path] + 1
                waiting.append(real)
    return hops


def _loadable(instructions: Instructions, agent: Agent) -> Iterator[tuple[FileKind, str]]:
    for kind, file in instructions.read_by(agent):
        if not find_lasting_obstacle(instructions, agent, kind, file.directory):
            yield kind, file.document.path
