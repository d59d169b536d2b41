"""Files that are meant for an agent, under a name that it does not look for."""

from collections.abc import Iterator
from typing import NamedTuple

from ...documents.file_names import is_documentation, is_markdown
from ...repository import paths
from ...repository.tree import Tree
from ...text import letters_and_digits
from .instructions import InstructionFile, Instructions, is_of_kind
from .table import SKILL_FILE, Agent, FileKind

_USUAL_NAMES = {name.lower(): name for name in ("AGENTS.md", "CLAUDE.md")}


class Misnamed(NamedTuple):
    path: str
    agent: Agent | None
    """The agent that it is meant for, where that is one agent."""
    wanted: str
    """The name that would load."""
    may_be_reference: bool = False
    """Whether it may be a page that other files point to, and not meant to load by itself."""


def miscased_files(instructions: Instructions) -> Iterator[InstructionFile]:
    """Yield each `agents.md` or `Claude.md`. It loads where file names ignore case, so it counts as a contract."""
    for path in instructions.tree.ending_in(".md"):
        if path[-9:].lower() in _USUAL_NAMES and _is_miscased(instructions.tree, path):
            yield InstructionFile(path, paths.parent(path), instructions.document(path))


def find_misnamed(instructions: Instructions) -> Iterator[Misnamed]:
    for file in miscased_files(instructions):
        yield Misnamed(file.path, None, _USUAL_NAMES[paths.name(file.path).lower()])
    for agent in instructions.agents.values():
        for kind in agent.files:
            yield from (
                _in_rules_folder(instructions, agent, kind) if kind.endings else _nearly(instructions, agent, kind)
            )
        for folder in agent.skill_folders:
            for _, path in instructions.under(folder):
                is_alone = (
                    paths.child(paths.parent(instructions.tree.real_path(path)), SKILL_FILE) not in instructions.tree
                )
                if paths.name(path).lower() == SKILL_FILE.lower() and is_alone:
                    yield Misnamed(path, None, SKILL_FILE)


def _is_miscased(tree: Tree, path: str) -> bool:
    """Tell whether a file is a contract in the wrong letter case.

    One page among others, such as docs/agents.md, is no contract, and neither is one that is named after its folder.
    """
    name, directory = paths.name(path), paths.parent(path)
    if name.lower() not in _USUAL_NAMES or name in _USUAL_NAMES.values():
        return False
    if name[:6].isupper() or directory == paths.ROOT:
        return True
    if name == f"{paths.name(directory)}.md":
        return False
    siblings = (paths.name(other) for other in tree.children(directory))
    pages = (other for other in siblings if other.endswith(".md") and other.islower())
    is_aside = is_documentation(directory) or any(step.startswith(".") for step in directory.split("/"))
    return not is_aside and all(page in (*_USUAL_NAMES, "readme.md") for page in pages)


def _in_rules_folder(instructions: Instructions, agent: Agent, kind: FileKind) -> Iterator[Misnamed]:
    for directory, path in instructions.under(kind.name):
        inside, stem = paths.relative(paths.child(directory, kind.name), path), paths.name(path).partition(".")[0]
        wanted = paths.join(paths.parent(inside), stem + kind.endings[0])
        is_page = is_markdown(path) and stem.lower() not in ("readme", "agents", "claude")
        if is_page and is_of_kind(kind, wanted) and not is_of_kind(kind, inside):
            yield Misnamed(path, agent, paths.name(wanted), may_be_reference=True)


def _nearly(instructions: Instructions, agent: Agent, kind: FileKind) -> Iterator[Misnamed]:
    """Yield the files whose names differ from a kind's only in case or punctuation.

    Look at the root alone, where a name that differs in case or punctuation is no other document's.
    """
    name, tree = paths.name(kind.name), instructions.tree
    if kind.name.lower() in _USUAL_NAMES or kind.is_fallback or instructions.of_kind(kind).get(paths.ROOT):
        return
    for path in tree.children(paths.parent(kind.name)):
        if path in tree.files and letters_and_digits(paths.name(path)) == letters_and_digits(name):
            yield Misnamed(path, agent, name)
