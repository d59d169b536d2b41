"""Which files are contracts, and the scope of each."""

import re
from collections import defaultdict
from typing import NamedTuple

from ...errors import Unreadable
from ...repository import paths
from ...repository.source import Source, read_document
from ...repository.tree import Tree
from .contract import Scope

_NAMES = ("AGENTS.md", "CLAUDE.md")
_LOWER_NAMES = tuple(name.lower() for name in _NAMES)
_PAGES = re.compile(r"(?:^|/)(?:docs?|documentation|content|pages|wiki|references?|\.\w+)/", re.IGNORECASE)
# An import, or a symlink as git stores it and as Windows checks it out.
_POINTER = re.compile(r"@?((?:[\w.-]+/)*(?:AGENTS|CLAUDE)\.md)", re.IGNORECASE)


class ContractFile(NamedTuple):
    path: str
    scope: Scope
    text: str = ""
    problem: Unreadable | None = None


def find_contracts(source: Source, tree: Tree) -> list[ContractFile]:
    """Return the contracts, sorted by directory."""
    candidates: dict[str, list[str]] = defaultdict(list)
    for file in tree.ending_in(".md"):
        if file[-9:].lower() in _LOWER_NAMES and _is_contract(tree, file):
            candidates[paths.parent(file)].append(file)
    found: dict[str, ContractFile] = {}
    for directory in sorted(candidates, key=lambda directory: (directory != paths.ROOT, directory)):
        files = sorted(candidates[directory], key=lambda file: (paths.name(file).lower(), paths.name(file)))
        first = _read(source, files[0])
        if pointer := _POINTER.fullmatch(first.text.strip()):
            other = paths.join(directory, pointer[1])
            first = _read(source, other) if other in files[1:] else first
        # A CLAUDE.md that links to a contract above would say everything again, about the wrong directory.
        above = (found[step].text for step in paths.lineage(directory) if step in found)
        if not (first.text and paths.name(first.path) == _NAMES[1] and first.text in above):
            found[directory] = first
    return [found[directory] for directory in sorted(found)]


def _is_contract(tree: Tree, file: str) -> bool:
    """In another letter case the name counts too, unless the file is one page among others, such as docs/agents.md."""
    name, directory = paths.name(file), paths.parent(file)
    if name.lower() not in _LOWER_NAMES:
        return False
    if name[:6].isupper() or directory == paths.ROOT:
        return True
    siblings = (paths.name(other) for other in tree.children(directory))
    pages = (other for other in siblings if other.endswith(".md") and other.islower())
    return not _PAGES.search(file) and all(page in (*_LOWER_NAMES, "readme.md") for page in pages)


def _read(source: Source, path: str) -> ContractFile:
    scope = Scope(paths.parent(path))
    try:
        return ContractFile(path, scope, read_document(source, path))
    except Unreadable as problem:
        return ContractFile(path, scope, problem=problem)
