"""The files that may use a definition, by their imports and their text alone. This spares most parsing."""

import re
from collections import defaultdict
from collections.abc import Iterator

from ...repository import paths
from ..model import Import
from ..names import DEFAULT, EVERYTHING
from ..whole_words import word_starts
from .files import SourceFiles

_WORD = re.compile(r"[\w$]+")
_CHAIN_BACKWARDS = re.compile(r"(?:\s*\.[?!]?\s*[\w$]+)*")
_ASSIGNED = re.compile(rb"= ([\w$]+) *(?:[;\n]|\Z)")
_LOOK_BEHIND = 200


def passing_on(files: SourceFiles, start: str, word: str) -> dict[str, list[Import]]:
    """Return a file and those that may take a name from it, directly or through others that pass it on.

    Each comes with the imports that may bring the name, which are none for the file and its neighbours.
    """
    near = (start, *files.neighbours(start))
    found: dict[str, list[Import]] = defaultdict(list)
    carriers = {start}
    queue = [start]
    for carrier in queue:
        for imported in _imports_of(files, carrier):
            found[imported.source].append(imported)
            if imported.source not in carriers and _passes_on(files, imported, word):
                carriers.add(imported.source)
                queue.append(imported.source)
    return {path: [] for path in near} | {path: imports for path, imports in found.items() if path not in near}


def _passes_on(files: SourceFiles, imported: Import, word: str) -> bool:
    path, scoping = imported.source, files.scoping(imported.source)
    if not scoping.barrels:
        return False
    if paths.name(path).startswith(scoping.barrels) or word in imported.names:
        return True
    if scoping.exports:
        return _may_export(files, imported, word)
    return not imported.names or EVERYTHING in imported.names or files.holds(path, word)


def reaching(files: SourceFiles, *starts: str) -> list[str]:
    """Return some files and all that import them, however indirectly. Any of them may hold a value of their types."""
    found = dict.fromkeys(starts)
    for start in starts:
        if files.scoping(start).has_headers:
            # Others include the header that declares what this file defines.
            found |= {own.target: None for own in files.code.imports_from(start) if own.target in files.code.files}
    queue = list(found)
    opened: set[str] = set()
    for path in queue:
        file = files.code.files[path]
        # Where a package is imported as a whole, its first file stands for the rest.
        if file.scope in opened and files.scoping(path).imports_directories:
            continue
        users = [imported.source for imported in _imports_of(files, path)]
        if file.scope not in opened:
            users += files.neighbours(path)
            opened.update(() if file.test else [file.scope])
        fresh = [user for user in dict.fromkeys(users) if user not in found]
        found.update(dict.fromkeys(fresh))
        queue += fresh
    return list(found)


def _imports_of(files: SourceFiles, path: str) -> Iterator[Import]:
    """Yield the imports of a file. A package's own file has those of all in it, since `import a.b` also binds `a`."""
    code = files.code
    yield from code.imports_into(path)
    if paths.name(path) == files.scoping(path).package_file:
        package = paths.parent(path)
        for imported in code.imports_into(package):
            if not imported.names or paths.name(imported.target).removesuffix(paths.extension(path)) in imported.names:
                yield imported


def may_take(files: SourceFiles, imported: Import, word: str) -> bool:
    """Tell whether a file may write a name of an import's target: bare, or after a name that the import binds."""
    bound = _bound_names(files, imported, word)
    if bound is None or not bound.isdisjoint(_qualifiers(files, imported.source, word)):
        return True
    # The module may be given to a variable, or be taken apart by a pattern.
    return not bound.isdisjoint(
        name.decode("utf-8", "replace") for name in _ASSIGNED.findall(files.data(imported.source))
    )


def _may_export(files: SourceFiles, imported: Import, word: str) -> bool:
    """Tell whether a file may give out a name of an import's target, or the whole target."""
    bound = _bound_names(files, imported, word)
    if bound is None:
        return True
    exports = re.finditer(files.scoping(imported.source).exports, files.data(imported.source))
    exported = b" ".join(b"".join(export.groups(b"")) for export in exports)
    return not bound.isdisjoint(_WORD.findall(exported.decode("utf-8", "replace")))


def is_written_bare(files: SourceFiles, path: str, word: str) -> bool:
    data = files.data(path)
    return any(data[start - 1 : start] != b"." or data[start - 2 : start] == b".." for start in word_starts(data, word))


def _bound_names(files: SourceFiles, imported: Import, word: str) -> set[str] | None:
    """Return at least the names that an import binds, or None if the word itself may be one of them."""
    path = imported.source
    module_import = files.scoping(path).module_import
    if not module_import or word in imported.names:
        return None
    if not imported.names or EVERYTHING in imported.names or DEFAULT in imported.names:
        line = files.line(path, imported.line)
        if not re.match(module_import, line):
            return None
        packages = (files.code.files[target].package for target in files.at(imported.target))
        return {*_WORD.findall(line), *packages} - {"import", "type", "as", "from"}
    names = "|".join(map(re.escape, imported.names)).encode()
    aliases = re.findall(rb"(?:%b)(?:\s+as\s|\s*:)\s*([\w$\x80-\xff]+)" % names, files.data(path))
    return {*imported.names, *(alias.decode("utf-8", "replace") for alias in aliases)}


def _qualifiers(files: SourceFiles, path: str, word: str) -> set[str]:
    """Return the names that stand before a word in dotted chains."""
    data = files.data(path)
    befores = (
        data[max(0, start - _LOOK_BEHIND) : start].decode("utf-8", "replace") for start in word_starts(data, word)
    )
    return {name[::-1] for before in befores for name in _WORD.findall(_CHAIN_BACKWARDS.findall(before[::-1])[0])}
