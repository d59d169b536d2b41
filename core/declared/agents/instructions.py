"""Finding the instruction files that agents look for, and what those import."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ...documents.front_matter import read_front_matter_fields
from ...documents.includes import find_includes, without_hidden_text
from ...documents.settings import read_settings
from ...errors import Malformed, Missing, Unreadable
from ...provenance import Provenance
from ...repository import paths
from ...repository.source import Source, read_document
from ...repository.tree import Tree
from ..problems import LoadingFault
from .activation import Activation, read_activation
from .table import AGENTS, SKILL_FILE, Agent, FileKind

# Where git makes no symlinks, as on Windows, it checks one out as a file that holds the way to its target.
_LINK_AS_TEXT = re.compile(r"(?:[\w.-]+/)*[\w.-]+\.md", re.IGNORECASE)


class InstructionText(NamedTuple):
    """A file's content, which any number of links may lead to."""

    path: str
    text: str = ""
    problem: Unreadable | None = None


class InstructionFile(NamedTuple):
    path: str
    """Where an agent finds it, which may be a link or lie under one."""
    directory: str
    """The directory that it speaks for."""
    document: InstructionText
    activation: Activation = Activation()
    is_rule: bool = False


class ImportedFile(NamedTuple):
    target: str
    provenance: Provenance


class Instructions:
    """A repository's instruction files, as each agent would find them."""

    def __init__(self, source: Source, tree: Tree) -> None:
        self._source, self.tree = source, tree
        self._documents: dict[str, InstructionText] = {}
        self._imports: dict[str, list[ImportedFile]] = {}
        self._found: dict[Hashable, dict[str, list[InstructionFile]]] = {}
        configured = [_with_settings(agent, source, tree) for agent in AGENTS]
        self.agents = {agent.name: agent for agent, _ in configured}
        self.settings_faults: list[LoadingFault] = [fault for _, faults in configured for fault in faults]

    def of_kind(self, kind: FileKind) -> dict[str, list[InstructionFile]]:
        """Return the files of a kind, by the directory that they speak for."""
        if (key := (kind.name, kind.endings)) not in self._found:
            found: dict[str, list[InstructionFile]] = defaultdict(list)
            for directory, path in self._places(kind):
                document = self.document(path)
                activation = Activation()
                if kind.trigger:
                    activation = read_activation(self.tree, document.path, directory, document.text, kind.trigger)
                found[directory].append(InstructionFile(path, directory, document, activation, bool(kind.endings)))
            self._found[key] = dict(found)
        return self._found[key]

    def read_by(self, agent: Agent) -> Iterator[tuple[FileKind, InstructionFile]]:
        """Yield the files that an agent looks for anywhere, whether or not it then loads them."""
        return ((kind, file) for kind in agent.files for files in self.of_kind(kind).values() for file in files)

    def under(self, folder: str) -> Iterator[tuple[str, str]]:
        """Yield each file in any folder with this path from some directory, with that directory."""
        top = folder.partition("/")[0]
        for directory in self._tool_folders.get(top, ()):
            for path in self.tree.files_through_links(paths.child(directory, folder)):
                yield directory, path

    def paths_named(self, name: str) -> Sequence[str]:
        """Return the files with a name or, for a dot folder's name, the files in each such folder."""
        folders = (self.tree.real_path(paths.child(directory, name)) for directory in self._tool_folders.get(name, ()))
        return [*self.tree.named(name), *(file for folder in folders for file in self.tree.files_under(folder))]

    def skills_of(self, agent: Agent) -> Iterator[tuple[str, str]]:
        """Yield the skills that an agent finds, each with the directory that it serves."""
        for folder in agent.skill_folders:
            for directory, path in self.under(folder):
                depth = paths.relative(paths.child(directory, folder), path).count("/")
                if paths.name(path) == SKILL_FILE and (depth == 1 or (depth > 1 and agent.reads_deep_skills)):
                    yield directory, path

    def lacks_skill_name(self, agent: Agent, path: str) -> bool:
        """Tell whether an agent passes over a skill because its front matter gives no name."""
        name = read_front_matter_fields(self.document(path).text).fields.get("name") if agent.needs_skill_name else None
        return agent.needs_skill_name and not (name and name.values)

    def document(self, path: str) -> InstructionText:
        """Return the content at a path, under the name of the real file."""
        real = self.tree.real_path(path)
        if real not in self._documents:
            self._documents[real] = found = self._read(real)
            may_be_link = self.tree.links_as_text is None or real in self.tree.links_as_text
            if may_be_link and (target := self.file_named_by(found)):
                self._documents[real] = self.document(target)
        return self._documents[real]

    def file_named_by(self, document: InstructionText) -> str | None:
        """Return the file whose path is a document's whole text."""
        if not _LINK_AS_TEXT.fullmatch(way := document.text.strip()):
            return None
        target = paths.join(paths.parent(document.path), way)
        return target if target in self.tree.files else None

    def imports(self, document: InstructionText) -> Sequence[ImportedFile]:
        """Return the files that a document imports. An agent reads each path from the real file's folder."""
        if document.path not in self._imports:

            def target(written: str) -> str:
                return self.tree.spell(paths.join(paths.parent(document.path), written))

            self._imports[document.path] = [
                ImportedFile(target(written), Provenance("declared", document.path, line, f"@{written}"))
                for written, line in find_includes(document.text, lambda written: self._is_file(target(written)))
            ]
        return self._imports[document.path]

    def counts(self, agent: Agent, path: str) -> bool:
        """Tell whether an agent takes there to be a file at a path."""
        if not self._is_file(path):
            return False
        document = self.document(path)
        if not agent.drops_comments or document.problem:
            return not (agent.drops_comments and isinstance(document.problem, Missing))
        start = document.text.lstrip()
        return bool(without_hidden_text(document.text).strip() if start.startswith(("---", "<!--")) else start)

    def _is_file(self, path: str) -> bool:
        return path in self.tree.files or self.tree.real_path(path) in self.tree.files

    def _read(self, path: str) -> InstructionText:
        try:
            return InstructionText(path, read_document(self._source, path))
        except Unreadable as problem:
            return InstructionText(path, problem=problem)

    def _places(self, kind: FileKind) -> Iterator[tuple[str, str]]:
        if "/" not in kind.name and not kind.endings:
            return ((paths.parent(path), path) for path in self.tree.named(kind.name))
        return (
            (directory, path)
            for directory, path in self.under(kind.name)
            if is_of_kind(kind, paths.relative(paths.child(directory, kind.name), path))
        )

    @cached_property
    def _tool_folders(self) -> dict[str, list[str]]:
        """For the name of each dot folder, the directories that have one."""
        found: dict[str, list[str]] = defaultdict(list)
        # A folder that holds only links to directories is not in the tree.
        folders = self.tree.directories.union(*map(paths.lineage, self.tree.links))
        for folder in sorted(folder for folder in folders if folder.startswith(".") or "/." in folder):
            if folder != paths.ROOT and paths.name(folder).startswith("."):
                found[paths.name(folder)].append(paths.parent(folder))
        return found


def is_of_kind(kind: FileKind, inside: str) -> bool:
    """Tell whether a file counts, given its path from where the kind's name leads."""
    if not kind.endings:
        return inside == paths.ROOT
    return inside.endswith(kind.endings) and inside.partition("/")[0] not in kind.skips


def _with_settings(agent: Agent, source: Source, tree: Tree) -> tuple[Agent, list[LoadingFault]]:
    """Return an agent's row of the table as the repository's own settings change it, and the faults of those."""
    settings = agent.settings
    if settings is None or settings.path not in tree.files or settings.path in tree.absent:
        return agent, []
    try:
        saved = read_settings(source, settings.path)
    except Malformed as error:
        message = f"{agent.title} cannot read these settings: {error}. Mend them."
        return agent, [LoadingFault(Provenance("declared", settings.path, error.line, "settings"), message, "settings")]
    limit = saved.get(settings.limit_key).value
    if isinstance(limit, int) and limit >= 0:
        agent = agent._replace(total_bytes=limit)
    names = next(filter(None, (saved.get(*key.split(".")).texts() for key in settings.names_keys)), ())
    if not settings.are_names_fallbacks:
        return agent._replace(
            files=(*agent.files, *(FileKind(name) for name in names if name != agent.files[0].name))
        ), []
    kinds = list(agent.files)
    for name in names:
        if name not in (earlier := tuple(kind.name for kind in kinds)):
            kinds.append(kinds[0]._replace(name=name, yields_to=earlier, is_fallback=True))
    return agent._replace(files=tuple(kinds)), []
