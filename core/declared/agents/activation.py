"""When a rule loads, and what it is about, as its front matter says. Its globs match as its agent matches them."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ...documents.front_matter import Field, FrontMatter, read_front_matter_fields
from ...provenance import Provenance
from ...repository import paths
from ...repository.globs import Glob, expand_braces, matching
from ...repository.tree import Tree
from ..problems import LoadingFault
from .table import AGENTS, GlobStyle, Trigger, When

_GLOB_KEYS = frozenset(kind.trigger.globs_key.lower() for agent in AGENTS for kind in agent.files if kind.trigger)

MOST_PATTERNS = 256
"""How many patterns one glob's braces may stand for."""
_BETWEEN_GLOBS = re.compile(r"(?:\{[^{}]*(?:\{[^{}]*\}[^{}]*)*\}|[^,])+")

_WILD = re.compile(r"[*?\[{]")


class RuleGlob(NamedTuple):
    written: str
    line: int
    glob: Glob
    stem: str
    """The deepest directory that holds all that it could ever match."""


class Activation(NamedTuple):
    when: When = "always"
    globs: tuple[RuleGlob, ...] = ()
    """What its author says that it is about, even where the agent takes no notice of that."""
    faults: tuple[LoadingFault, ...] = ()


def read_activation(tree: Tree, path: str, directory: str, text: str, trigger: Trigger) -> Activation:
    front = read_front_matter_fields(text)
    key = next((key for key in (trigger.globs_key, *front.fields) if _has_globs(front, key)), None)
    globs = tuple(_read_globs(tree, directory, front.fields[key].values, trigger.style)) if key else ()
    fault = next(front_matter_faults(path, front, is_yaml=trigger.is_yaml), None)
    mode = None if fault else front.fields.get(trigger.mode_key)
    when = trigger.modes.get(_word(mode), "on-request")
    if when == "on-read" and (fault or key != trigger.globs_key or not globs):
        when = trigger.without_globs
    if mode and _word(mode) not in trigger.modes:
        allowed = ", ".join(filter(None, trigger.modes))
        message = f"`{trigger.mode_key}` is none of {allowed}, so this rule loads only on request. Correct it."
        fault = LoadingFault(Provenance("declared", path, mode.line, trigger.mode_key), message, trigger.mode_key)
    if not fault and key and key != trigger.globs_key:
        outcome = "always loads" if when == "always" else "loads only on request"
        message = f"The agent that reads this rule ignores `{key}`, so the rule {outcome}. Write `{trigger.globs_key}`."
        fault = LoadingFault(Provenance("declared", path, front.fields[key].line, key), message, key, when == "always")
    return Activation(when, globs, (fault,) if fault else ())


def front_matter_faults(path: str, front: FrontMatter, *, is_yaml: bool) -> Iterator[LoadingFault]:
    """Yield each cause for which an agent drops a file's front matter whole."""
    if front.misplacement:
        message = f"Agents ignore this front matter, because {front.misplacement}. Mend it."
        yield LoadingFault(Provenance("declared", path, 1, "front matter"), message, "front matter")
    for key, field in front.fields.items() if is_yaml else ():
        if not field.is_yaml:
            message = f"Agents ignore this front matter, because `{key}` is not YAML. Put each value in quotes."
            yield LoadingFault(Provenance("declared", path, field.line, key), message, "front matter")


def _has_globs(front: FrontMatter, key: str) -> bool:
    return key.lower() in _GLOB_KEYS and key in front.fields and bool(front.fields[key].values)


def _word(field: Field | None) -> str:
    return field.values[0][0].lower() if field and field.values else ""


def _read_globs(tree: Tree, directory: str, values: Iterable[tuple[str, int]], style: GlobStyle) -> list[RuleGlob]:
    """Match the globs of a rule for `directory`. One that starts with `!` takes its matches away from the others."""
    written = [
        (part, line)
        for value, line in values
        for found in _BETWEEN_GLOBS.findall(_without_list_brackets(value))
        if (part := found.strip().strip("\"'"))
    ]
    unwanted = {path for part, _ in written if part[0] == "!" for path in _matches(tree, directory, part[1:], style)}
    globs: list[RuleGlob] = []
    for part, line in written:
        if part[0] != "!":
            matches = _without(tree, _matches(tree, directory, part, style), unwanted, style)
            pattern = _from_root(directory, part, style)
            stems = (step for step in paths.lineage(pattern) if not _WILD.search(step) and step not in tree.files)
            globs.append(RuleGlob(part, line, Glob(pattern, matches), next(stems)))
    return globs


def _without_list_brackets(value: str) -> str:
    """Take the brackets off a value. People write a list of unquoted globs in brackets, which is not YAML."""
    return value[1:-1] if re.fullmatch(r"\[.*[*/].*\]", value) else value


def _from_root(directory: str, glob: str, style: GlobStyle) -> str:
    # Claude Code takes `db/**` for `db`, which in a .gitignore is a name at any depth.
    name = glob.removesuffix("/**" if style == "gitignore" else "").rstrip("/")
    is_anywhere = style != "from-root" and "/" not in name and not name.startswith("**")
    return paths.join(directory, "**" if is_anywhere else "", glob.lstrip("/"))


def _matches(tree: Tree, directory: str, glob: str, style: GlobStyle) -> frozenset[str]:
    found: set[str] = set()
    for choice in expand_braces(glob, MOST_PATTERNS):
        if style == "gitignore" and choice.startswith("./"):
            continue
        matches = matching(tree, _from_root(directory, choice, style), ignore_case=style == "gitignore")
        # Except in a .gitignore, `src/*` does not reach into the directories that it matches.
        is_whole = style == "gitignore" or choice.endswith(("**", "**/*", "/")) or not _WILD.search(paths.name(choice))
        found |= matches if is_whole else matches & tree.files
    return frozenset(found)


def _without(tree: Tree, matches: frozenset[str], unwanted: set[str], style: GlobStyle) -> frozenset[str]:
    """Take the unwanted paths out of some matches.

    In a .gitignore, nothing under a directory that matches can be taken back.
    """
    if not unwanted or style == "gitignore":
        return matches - unwanted
    files = (file for path in matches for file in tree.files_under(path))
    return frozenset(file for file in files if unwanted.isdisjoint(paths.lineage(file)))
