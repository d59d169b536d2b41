"""The slash commands and skills that a contract names. Each is a file, so that is what it is judged by."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...declared.agents.table import COMMAND_FOLDERS, SKILL_FILE, SKILL_FOLDERS
from ...documents.passages import Passage
from ...documents.references import Reference
from ...past.breakage import PathSearch
from ...provenance import Provenance
from ...repository import paths
from ..excuses import excuse
from ..grounds import Grounds, Stated
from ..judgement import Judgement

_NAME = r"[a-z][a-z\d_-]+(?::[a-z\d_-]+){0,3}"
_SLASH_COMMAND = re.compile(rf"/({_NAME})(?: .*)?")
_SKILL = re.compile(rf"\$?({_NAME})")
_CALLED_A_SKILL = re.compile(r"[* ]+skill\b", re.IGNORECASE)
_ENDINGS = (".md", ".prompt.md", ".toml")


class PromptUse(NamedTuple):
    name: str
    noun: str


def prompt_use(passage: Passage, reference: Reference) -> PromptUse | None:
    """Read `/name`, or a name that the next word calls a skill."""
    if reference.form != "code":
        return None
    if command := _SLASH_COMMAND.fullmatch(reference.written):
        return PromptUse(command[1], "slash command or skill")
    skill = _CALLED_A_SKILL.match(passage.text, reference.end) and _SKILL.fullmatch(reference.written)
    return PromptUse(skill[1], "skill") if skill else None


def judge_prompts(grounds: Grounds, stated: Stated) -> Iterator[Judgement]:
    """Judge each by its file. With none it may be built in, personal or a route, so only a witness breaks it."""
    for contract, statement in stated:
        if not isinstance(use := statement.detail, PromptUse):
            continue
        if file := _file_of(grounds, use.name):
            evidence = (Provenance("discovered", file, None, f"defines {use.name}"),)
            yield Judgement(contract, statement, "holds", f"{file} exists", use.name, evidence)
        elif why := excuse(statement, "existence"):
            yield Judgement(contract, statement, "unchecked", why, use.name)
        else:
            reason = f"The repository has no {use.noun} `{use.name}`"
            question = PathSearch(tuple(_places(contract.directory, use.name)))
            yield Judgement(contract, statement, "unchecked", reason, use.name, question=question)


def _file_of(grounds: Grounds, name: str) -> str | None:
    """Return the file of a command or skill, in an agent's folder or a plug-in's. A prefix may name either."""
    last, names = name.rpartition(":")[2], grounds.declared.names
    skills = names.ending_in(f"{last}/{SKILL_FILE}")
    homes = set(map(paths.name, COMMAND_FOLDERS))
    files = (path for ending in _ENDINGS for path in grounds.tree.named(last + ending))
    commands = (path for path in files if not homes.isdisjoint(paths.parent(path).split("/")))
    return next((path for path in (*skills, *commands) if _is_for_agents(grounds, path)), None)


def _is_for_agents(grounds: Grounds, path: str) -> bool:
    """Tell a prompt from a page of a manual, such as docs/commands/init.md."""
    is_in_plugin = any(paths.child(above, ".claude-plugin") in grounds.tree for above in paths.lineage(path))
    return paths.name(path) == SKILL_FILE or "/." in f"/{path}" or (is_in_plugin and "docs" not in path.split("/"))


def _places(directory: str, name: str) -> Iterator[str]:
    inner = name.replace(":", "/")
    files = [f"{folder}/{inner}{ending}" for folder in COMMAND_FOLDERS for ending in _ENDINGS]
    files += (f"{folder}/{inner}/{SKILL_FILE}" for folder in SKILL_FOLDERS)
    return (paths.child(above, file) for above in paths.lineage(directory) for file in files)
