"""Finding what keeps instruction files and skills from working."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping

from ...documents.conflicts import first_conflict_line
from ...documents.file_names import is_markdown
from ...documents.front_matter import read_front_matter_fields
from ...documents.includes import find_includes, find_keyword_imports
from ...errors import NotText
from ...provenance import Provenance
from ...repository import paths
from ...repository.globs import expand_braces
from ..names.resolver import NameResolver
from ..names.spelling import path_from
from ..problems import LoadingFault
from .activation import front_matter_faults
from .instructions import InstructionFile, Instructions, InstructionText
from .loading import reachable_documents
from .misnamed import find_misnamed
from .table import AGENTS_MD, SKILL_FILE, Agent

_FILE_TYPE = re.compile(r"(?:\*\*/)?\*\.\w+")


def find_faults(
    instructions: Instructions, names: NameResolver, contracts: Iterable[str], mentioned: Container[str]
) -> Iterator[LoadingFault]:
    """Yield the faults of all instruction files and skills.

    `mentioned` are the paths that contracts point to, and so that an agent can find under any name.
    """
    yield from instructions.settings_faults
    for agent in instructions.agents.values():
        for kind, file in instructions.read_by(agent):
            yield from _in_rule(names, agent, file) if kind.trigger else ()
        for _, path in instructions.skills_of(agent):
            yield from _in_skill(instructions, agent, instructions.document(path))
    yield from _of_names(instructions, mentioned)
    yield from _of_unseen_skills(instructions)
    yield from _of_imports(instructions)
    for path in contracts:
        yield from _conflicts(instructions.document(path))
        yield from _imports_by_keyword(instructions, instructions.document(path))
        yield from _bare_pointer(instructions, instructions.document(path))


def _in_rule(names: NameResolver, agent: Agent, file: InstructionFile) -> Iterator[LoadingFault]:
    path, activation = file.document.path, file.activation
    yield from activation.faults
    # What is ignored, such as build output, may be there when the agent works.
    dead = [rule for rule in activation.globs if not rule.glob.matches and not names.is_hidden(rule.glob.pattern)]
    is_partial = len(dead) < len(activation.globs)
    # A list of file types often has some that the project does not use.
    dead = [rule for rule in dead if not (is_partial and _FILE_TYPE.fullmatch(rule.written))]
    for rule in dead if activation.when == "on-read" else ():
        outcome = "Correct it, or remove it" if is_partial else "So this rule never loads. Correct the glob"
        message = f"For {agent.title}, `{rule.written}` matches no file. {outcome}."
        # Pages such as plans and reports come and go with the work.
        is_minor = is_partial or all(map(is_markdown, expand_braces(rule.written)))
        yield LoadingFault(Provenance("declared", path, rule.line, rule.written), message, rule.written, is_minor)
    size = len(file.document.text.replace("\r\n", "\n"))
    if agent.rule_characters and size > agent.rule_characters:
        message = f"This rule has {size:,} characters, and {agent.title} takes {agent.rule_characters:,}. Split it."
        yield LoadingFault(Provenance("declared", path, None, "size"), message, "size")


def _in_skill(instructions: Instructions, agent: Agent, skill: InstructionText) -> Iterator[LoadingFault]:
    where = Provenance("declared", skill.path, None, "skill")
    if isinstance(skill.problem, NotText):
        yield LoadingFault(where, f"Agents cannot read this skill: {skill.problem}. Save it as UTF-8.", "encoding")
    if skill.problem:
        return
    yield from _conflicts(skill)
    front = read_front_matter_fields(skill.text)
    faults = list(front_matter_faults(skill.path, front, is_yaml=True))
    yield from faults
    if not faults and not ("description" in front.fields and front.fields["description"].values):
        outcome = "ignores" if agent.needs_skill_description else "must guess when to use"
        message = f"{agent.title} {outcome} a skill with no `description`. Add one in front matter."
        yield LoadingFault(where, message, "description", not agent.needs_skill_description)
    elif not faults and instructions.lacks_skill_name(agent, skill.path) and _is_set_up(instructions, agent):
        message = f"{agent.title} ignores a skill with no `name`. Add one in front matter."
        yield LoadingFault(where, message, "name", is_minor=True)
    for key, field in front.fields.items() if not (faults or agent.mends_front_matter) else ():
        if field.needs_quotes and _is_meant_for(instructions, agent, skill.path):
            message = f"`{key}` is not YAML, so {agent.title} may drop this skill. Put it in quotes."
            yield LoadingFault(Provenance("declared", skill.path, field.line, key), message, "front matter", True)


def _is_meant_for(instructions: Instructions, agent: Agent, skill: str) -> bool:
    """Tell whether an agent reads this skill, or some instructions, that no agent which mends front matter does."""

    def files_of(reader: Agent) -> set[str]:
        skills = {instructions.document(path).path for _, path in instructions.skills_of(reader)}
        return {file.path for _, file in instructions.read_by(reader)} | (skills & {skill})

    mending = (files_of(other) for other in instructions.agents.values() if other.mends_front_matter)
    return bool(files_of(agent).difference(*mending))


def _is_set_up(instructions: Instructions, agent: Agent) -> bool:
    """Tell whether an agent has files of its own here. Without any, a shared folder may be meant for other agents."""
    return any(map(instructions.paths_named, agent.signs))


def _of_unseen_skills(instructions: Instructions) -> Iterator[LoadingFault]:
    """Report the skills that lie too deep. One inside another skill's folder is only a part of that."""
    for agent in instructions.agents.values():
        seen = {instructions.document(path).path for _, path in instructions.skills_of(agent)}
        homes = set(map(paths.parent, seen))
        for folder in () if agent.reads_deep_skills or not _is_set_up(instructions, agent) else agent.skill_folders:
            for real in (instructions.tree.real_path(path) for _, path in instructions.under(folder)):
                if paths.name(real) == SKILL_FILE and homes.isdisjoint(paths.lineage(real)):
                    message = f"{agent.title} finds a skill only in a folder directly under {folder}. Move it there."
                    yield LoadingFault(Provenance("declared", real, None, "skill"), message, folder, is_minor=True)


def _of_names(instructions: Instructions, mentioned: Container[str]) -> Iterator[LoadingFault]:
    for path, agent, wanted, may_be_reference in find_misnamed(instructions):
        real = instructions.tree.real_path(path) if path not in instructions.tree else path
        if not (may_be_reference and real in mentioned):
            reader = (
                f"{agent.title} ignores" if agent else "Where file names keep their case, as on Linux, agents ignore"
            )
            message = f"{reader} a file named {paths.name(path)}. Rename it to {wanted}."
            yield LoadingFault(Provenance("declared", real, None, "name"), message, paths.name(path))


def _conflicts(document: InstructionText) -> Iterator[LoadingFault]:
    if line := first_conflict_line(document.text):
        message = "Both sides of a merge conflict reach the agent. Resolve the conflict."
        yield LoadingFault(Provenance("declared", document.path, line, "conflict marker"), message, "conflict")


def _imports_by_keyword(instructions: Instructions, document: InstructionText) -> Iterator[LoadingFault]:
    """Report each `@import path`. An agent takes the word itself for the path."""
    for written, line in find_keyword_imports(document.text):
        places = (paths.join(above, written) for above in paths.lineage(paths.parent(document.path)))
        if target := next((place for place in places if place in instructions.tree.files), None):
            meant = path_from(paths.parent(document.path), target)
            message = f"An import is `@` and a path with no word between, so {target} does not load. Write `@{meant}`."
            yield LoadingFault(Provenance("declared", document.path, line, written), message, target)


def _bare_pointer(instructions: Instructions, document: InstructionText) -> Iterator[LoadingFault]:
    """Report a symlink that was committed as text. An AGENTS.md that it fails to load has a finding of its own."""
    if (target := instructions.file_named_by(document)) and paths.name(target) != AGENTS_MD:
        message = f"This file holds only a path, so {target} does not load. Make it a symlink, or an `@` import."
        yield LoadingFault(Provenance("declared", document.path, 1, target), message, target, is_minor=True)


def _of_imports(instructions: Instructions) -> Iterator[LoadingFault]:
    """Report the `@path` imports that do not bring what their author expects."""
    for agent in instructions.agents.values():
        hops = reachable_documents(instructions, agent) if agent.import_hops else {}
        yield from _cycles(instructions, hops)
        without_imports = {file.document.path for kind, file in instructions.read_by(agent) if not kind.has_imports}
        for document in (instructions.document(path) for path in hops if path not in without_imports):
            yield from _unfollowed(instructions, agent, document, hops)
            # Other agents and products read these files too, and to them `@path` is only a mention.
            if paths.name(document.path) not in (AGENTS_MD, "copilot-instructions.md"):
                yield from _from_wrong_folder(instructions, agent, document)


def _cycles(instructions: Instructions, documents: Mapping[str, int]) -> Iterator[LoadingFault]:
    """Report each import that leads back to a file on the way to it. A file that names itself does no harm."""
    finished: set[str] = set()
    for start in (path for path in documents if path not in finished):
        way = {start: iter(instructions.imports(instructions.document(start)))}
        while way:
            importer = next(reversed(way))
            if (found := next(way[importer], None)) is None:
                finished.add(way.popitem()[0])
                continue
            target = instructions.document(found.target)
            if target.path in way and target.path != importer:
                cycle = " → ".join([*list(way)[list(way).index(target.path) :], target.path])
                message = f"This import closes a cycle ({cycle}), so agents skip it. Remove it."
                yield LoadingFault(found.provenance, message, target.path)
            elif target.path in documents and target.path not in finished and target.path not in way:
                way[target.path] = iter(instructions.imports(target))


def _unfollowed(
    instructions: Instructions, agent: Agent, document: InstructionText, hops: Mapping[str, int]
) -> Iterator[LoadingFault]:
    for target, provenance in instructions.imports(document):
        if instructions.document(target).path in hops or not is_markdown(target):
            continue
        if paths.extension(target) in agent.unimportable:
            cause = f"imports no {paths.extension(target)} file, so {target} never loads. Link a .md name to it"
        else:
            cause = f"follows {agent.import_hops} imports in a row, so {target} never loads. Import it earlier"
        yield LoadingFault(
            provenance, f"{agent.title} {cause}.", target, is_minor=paths.name(document.path) == AGENTS_MD
        )


def _from_wrong_folder(instructions: Instructions, agent: Agent, document: InstructionText) -> Iterator[LoadingFault]:
    folder, files = paths.parent(document.path), instructions.tree.files

    def meant(written: str) -> str | None:
        """Return the file that an import would name from a directory above, if it names none from its own."""
        if not is_markdown(written):
            return None
        places = (paths.join(above, written.lstrip("/")) for above in paths.lineage(folder))
        is_sound = instructions.tree.real_path(paths.join(folder, written)) in files
        return None if is_sound else next((place for place in places if place in files), None)

    for written, line in find_includes(document.text, lambda written: meant(written) is not None):
        target = meant(written) or written
        message = (
            f"{agent.title} reads `@{written}` from this file's own folder, so {target} does not load. "
            f"Write `@{path_from(folder, target)}`."
        )
        yield LoadingFault(Provenance("declared", document.path, line, f"@{written}"), message, target)
