"""The files that may use a definition, by imports alone."""

from collections.abc import Iterator

from ..code.model import Import
from ..code.names import EVERYTHING
from ..repository import paths
from .files import SourceFiles

_BARRELS = ("__init__.", "index.", "lib.rs", "mod.rs", "main.rs")
"""Files that often pass on a whole module under its own name."""
_PASS_NAMES_ON = frozenset(("python", "typescript", "rust"))


def passing_on(files: SourceFiles, start: str, word: str) -> list[str]:
    """Return a file and those that may take a name from it, directly or through others that pass it on."""
    found = dict.fromkeys((start, *files.neighbours(start)))
    carriers = {start}
    queue = [start]
    for carrier in queue:
        for imported in _imports_of(files, carrier):
            path = imported.source
            found[path] = None
            if path not in carriers and files.code.files[path].language in _PASS_NAMES_ON:
                is_whole = not imported.names or EVERYTHING in imported.names or paths.name(path).startswith(_BARRELS)
                if is_whole or word in imported.names or files.holds(path, word):
                    carriers.add(path)
                    queue.append(path)
    return list(found)


def reaching(files: SourceFiles, start: str) -> list[str]:
    """Return a file and all that import it, however indirectly. Any of them may hold a value of its types."""
    found = {start: None}
    if files.code.files[start].language == "c":
        # Others include the header that declares what this file defines.
        found |= {own.target: None for own in files.code.imports_from(start) if own.target in files.code.files}
    queue = list(found)
    opened: set[str] = set()
    for path in queue:
        file = files.code.files[path]
        # Go imports a package as a whole, so its first file stands for the rest.
        if file.scope in opened and file.language == "go":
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
    """Python's `import a.b` also binds `a`, so a package's names reach the importers of all that is in it."""
    code = files.code
    yield from code.imports_into(path)
    if paths.name(path) == "__init__.py":
        package = paths.parent(path)
        for imported in code.imports_into(package):
            if not imported.names or paths.name(imported.target).removesuffix(".py") in imported.names:
                yield imported
