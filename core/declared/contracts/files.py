"""From the files that agents load to contracts: one for each text, with every scope that it has."""

import posixpath
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from ...documents.file_names import is_markdown
from ...documents.includes import holds_only_includes
from ...errors import Unreadable
from ...repository import paths
from ...repository.tree import Tree
from ...text import lines
from ..agents.instructions import InstructionFile, Instructions, InstructionText
from ..agents.loading import find_lasting_obstacle
from ..agents.misnamed import miscased_files
from ..agents.table import SKILL_FILE
from .placement import Placement, Scope

_LEADING_NAMES = ("agents.md", "claude.md")
"""A directory's main contract is the first of these that it has."""


class ContractFile(NamedTuple):
    placement: Placement
    text: str = ""
    problem: Unreadable | None = None


class _DocumentUse(NamedTuple):
    """One way by which a document comes to apply."""

    document: InstructionText
    scope: Scope
    import_hops: int
    """How far its own imports are followed."""
    is_imported: bool = False


def find_contracts(instructions: Instructions) -> list[ContractFile]:
    """Return the contracts sorted by directory, each directory's main one first."""
    uses = _with_imports(instructions, _direct_uses(instructions))
    by_document: dict[str, list[_DocumentUse]] = defaultdict(list)
    for use in sorted(uses, key=_precedence):
        by_document[use.document.path].append(use)
    files = (
        ContractFile(
            Placement(path, first.scope, _further_scopes(first.scope, others)),
            first.document.text,
            first.document.problem,
        )
        for path, (first, *others) in by_document.items()
        if not _only_points(instructions, first, by_document)
    )
    return sorted(_without_copies(files), key=lambda file: file.placement.scope.directory)


def _direct_uses(instructions: Instructions) -> list[_DocumentUse]:
    """Return a use for each file that an agent finds by itself.

    A name that fits two kinds, as `.claude/CLAUDE.md` does, is of the one that speaks for the higher directory.
    """
    files: dict[str, InstructionFile] = {file.path: file for file in miscased_files(instructions)}
    hops: dict[str, int] = defaultdict(int)
    for agent in instructions.agents.values():
        for kind, file in instructions.read_by(agent):
            if not (kind.is_fallback and find_lasting_obstacle(instructions, agent, kind, file.directory)):
                files[file.path] = min(files.get(file.path, file), file, key=lambda file: _depth(file.directory))
                hops[file.path] = max(hops[file.path], agent.import_hops if kind.has_imports else 0)
    own = (file for file in files.values() if not _is_page_of_skill(instructions.tree, file.path))
    return [_DocumentUse(file.document, _scope(file), hops[file.path]) for file in own]


def _is_page_of_skill(tree: Tree, path: str) -> bool:
    """Tell whether a file is part of a skill, where a name such as AGENTS.md is only that of a page."""
    folders = (folder for folder in paths.lineage(paths.parent(path)) if "skills" in paths.parent(folder).split("/"))
    return any(paths.child(folder, SKILL_FILE) in tree.files for folder in folders)


def _scope(file: InstructionFile) -> Scope:
    when, globs = file.activation.when, file.activation.globs
    live = [rule for rule in globs if rule.glob.matches]
    if not globs or (when == "always" and not live) or any(file.directory in rule.glob.matches for rule in live):
        return Scope(file.directory, name=file.path, is_general=not file.is_rule, is_on_request=when == "on-request")
    shared = posixpath.commonpath([rule.stem for rule in live]) if live else ""
    directory = shared if shared and paths.holds(file.directory, shared) else file.directory
    return Scope(directory, tuple(rule.glob for rule in live or globs), file.path, is_general=False)


def _with_imports(instructions: Instructions, direct: Sequence[_DocumentUse]) -> list[_DocumentUse]:
    """Add a use for each imported document.

    An imported document has its importer's scope, unless agents find it at a place of its own.
    """
    placed = {use.document.path for use in direct}
    uses, seen = list(direct), set[Hashable]()
    for importer in uses:
        for found in instructions.imports(importer.document) if importer.import_hops else ():
            document = instructions.document(found.target)
            key = document.path, importer.scope.directory, importer.scope.globs
            if document.path not in placed and key not in seen and _is_prose(document.path):
                seen.add(key)
                is_general = importer.scope.is_general and holds_only_includes(importer.document.text)
                uses.append(
                    _DocumentUse(
                        document,
                        replace(importer.scope, name=document.path, is_general=is_general, is_imported=True),
                        importer.import_hops - 1,
                        True,
                    )
                )
    return uses


def _is_prose(path: str) -> bool:
    return is_markdown(path) or paths.extension(path) == ".txt"


def _depth(directory: str) -> int:
    return sum(1 for _ in paths.lineage(directory))


def _precedence(use: _DocumentUse) -> tuple[bool, int, bool, bool, int, bool, str]:
    """Return the key that sorts uses.

    The widest use comes first. In one directory, its AGENTS.md does, and then its CLAUDE.md.
    """
    scope = use.scope
    inside = paths.relative(scope.directory, scope.name).lower() if paths.parent(scope.name) == scope.directory else ""
    rank = _LEADING_NAMES.index(inside) if inside in _LEADING_NAMES else len(_LEADING_NAMES)
    is_elsewhere = paths.parent(use.document.path) != scope.directory
    return (
        bool(scope.globs),
        _depth(scope.directory),
        scope.is_on_request,
        use.is_imported,
        rank,
        is_elsewhere,
        scope.name,
    )


def _further_scopes(first: Scope, others: Iterable[_DocumentUse]) -> tuple[Scope, ...]:
    scopes = [first]
    for use in others:
        if not all(any(scope.covers(root) for scope in scopes) for root in use.scope.roots):
            scopes.append(use.scope)
    return tuple(scopes[1:])


def _only_points(instructions: Instructions, use: _DocumentUse, by_document: dict[str, list[_DocumentUse]]) -> bool:
    """Tell whether a file holds nothing but imports of other contracts for its own directory."""
    if not holds_only_includes(use.document.text):
        return False
    targets = [instructions.document(found.target) for found in instructions.imports(use.document)]
    return len(targets) == len(use.document.text.split()) and all(
        not holds_only_includes(target.text)
        and any(other.scope.directory == use.scope.directory for other in by_document.get(target.path, ()))
        for target in targets
    )


def _without_copies(files: Iterable[ContractFile]) -> list[ContractFile]:
    """Keep the first of the files that say exactly the same for one scope, and note the others as its copies.

    A tool's file that repeats a contract from above is a copy too: it would say it all about the wrong directory.
    """
    kept: dict[tuple[str, Hashable], ContractFile] = {}
    for file in files:
        placement, scope = file.placement, file.placement.scope
        is_unique = not file.text.strip() or placement.further_scopes
        content = placement.path if is_unique else (scope.globs, tuple(lines(file.text)))
        is_agents_md = paths.name(placement.path).lower() == _LEADING_NAMES[0]
        places = ((above, content) for above in ([scope.directory] if is_agents_md else paths.lineage(scope.directory)))
        if key := next((key for key in places if key in kept), None):
            original = kept[key].placement
            kept[key] = kept[key]._replace(placement=replace(original, copies=(*original.copies, placement.path)))
        else:
            kept[scope.directory, content] = file
    return list(kept.values())
