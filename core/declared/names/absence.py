"""Whether a name that does not resolve is a path that is gone, rather than a pattern, a route or an ignored file."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ...documents.references import Reference
from ...repository import paths
from ...repository.origin import is_built
from .resolver import NameResolver
from .spelling import places, spelled

_PATH = re.compile(r"[\w./@+\[\]() -]+")
_PLACEHOLDER = re.compile(
    r"\.\.\.|path/to|\b(?:foos?|baz|xyz|x{1,3}|yyyy|nnn+|my|your|some)(?:\b|_)|(?<![\w-])bar(?![\w-])"
    r"|\b(?:my|your|some)(?:(?-i:[A-Z])|(?:app|file|thing|module|package|pkg|feature|project|plugin|lib|test)s?\b)"
    r"|(?-i:(?<![A-Za-z])[NXY]{1,4}(?![A-Za-z]))"
    r"|[a-z](?:[_-]name|(?-i:Name))\b|\[(?!\w+\]/)|^[\w-]+(?:\.[\w-]+)*\.(?:com|org|net|io|dev|in)/"
    r"|^sub-?(?:directories|folders|dirs)/?$",
    re.IGNORECASE,
)
_DOTFILE = re.compile(r"\.(?:[a-z][\w-]{3,}|env(?=\.)|[A-Z][a-z]*(?:rc|ignore|profile))(?:\.[\w-]+)*")
_PLAINLY_A_DOTFILE = re.compile(r"(?:rc|ignore|\w\.(?:json|ya?ml|toml|example))$")
_PRODUCT = re.compile(r"[A-Z]\w*\.js")
"""In plain prose, this is a product's name, such as Node.js."""


class Absence(NamedTuple):
    path: str
    """Where it would be. It may lie outside the root."""
    anchored: bool
    """Its first part exists, or it starts with `./` or `../`, so it is surely meant as a path."""
    folder_exists: bool
    respelled: str | None = None
    """The path that differs only in letter case."""

    @property
    def hint(self) -> str:
        return f". It differs from {self.respelled} in letter case" if self.respelled else ""


def find_absence(
    names: NameResolver, directory: str, reference: Reference, bases: Sequence[str] = ()
) -> Absence | None:
    """Return where a reference that does not resolve would be, or None if it may be no path.

    `bases` are where it is likeliest to be read from.
    """
    name = spelled(reference)
    linked = reference.form in ("link", "include")
    if not _is_plain_path(name, reference):
        return None
    candidates = list(places(names.tree, directory, name))
    if paths.escapes(candidates[0]):
        return Absence(candidates[0], True, False)
    candidates = [path for path in candidates if not paths.escapes(path)]
    if any(path in (names.tree.directories if name.endswith("/") else names.tree) for path in candidates):
        return None
    for path in candidates if "/" in name else candidates[:1]:
        if same := [other for other in names.ending_in(path) if other != path and other.lower() == path.lower()]:
            return Absence(path, "/" in name, "/" in name, same[0])
    if is_placeholder(name):
        return None
    if not linked and names.ending_in(name.removeprefix("./")):
        return None
    likely = [] if linked or name.startswith((".", "/")) else [paths.join(base, name) for base in bases]
    # The place where most of the path exists is the one that was meant.
    path = min(
        [*(path for path in likely if path in candidates), *candidates], key=lambda path: _missing_steps(names, path)
    )
    if any(names.is_hidden(place) for place in candidates):
        return None
    depth = len(paths.join(paths.ROOT, name.lstrip("/")).split("/"))
    missing = _missing_steps(names, path)
    anchored = missing < depth or name.startswith(("./", "../"))
    if not linked and (names.is_imported_library(name) if anchored else names.is_in_library(name)):
        return None
    return Absence(path, anchored, missing == 1 and depth > 1)


def is_placeholder(name: str) -> bool:
    """Tell whether a path stands for any of many, or for something that a build makes."""
    return bool(_PLACEHOLDER.search(name) or is_built(name))


def _missing_steps(names: NameResolver, path: str) -> int:
    return sum(step not in names.tree.directories for step in paths.lineage(path))


def looks_like_path(names: NameResolver, reference: Reference) -> bool:
    """Tell `db/rows.ts` from `response.body` and from `and/or`, by the extensions that are in use here."""
    if reference.form in ("link", "include"):
        return True
    name = spelled(reference)
    if _is_command(names, name):
        return False
    if "/" in name:
        return reference.form == "code" or name.endswith("/") or paths.extension(name) in names.extensions
    is_product = reference.form == "bare" and _PRODUCT.fullmatch(name) and not names.tree.named(name)
    return paths.extension(name) in names.extensions and not name.startswith(".") and not is_product


def _is_command(names: NameResolver, text: str) -> bool:
    """Tell `./run.sh tests/`, whose first word is a file, from a path with a space in it."""
    first, space, _ = text.partition(" ")
    if not (space and "/" in first):
        return False
    program = first.removeprefix("./")
    return paths.extension(program) in names.extensions or not names.tree.files.isdisjoint(names.ending_in(program))


def is_dotfile(names: NameResolver, reference: Reference) -> bool:
    """Tell `.prettierrc` from an extension such as `.py`."""
    name = reference.written
    is_marked = reference.form == "code" or (reference.form == "bare" and _PLAINLY_A_DOTFILE.search(name) is not None)
    return is_marked and name.lower() not in names.extensions and bool(_DOTFILE.fullmatch(name))


def is_file_ending(names: NameResolver, reference: Reference) -> bool:
    """Tell whether it is the way that some files here end, such as `.test.ts`, and so names no one thing."""
    name = reference.written
    files = names.tree.ending_in(paths.extension(name)) if is_dotfile(names, reference) and "." in name[1:] else ()
    return any(file.endswith(name) and paths.name(file) != name for file in files)


def possible_places(names: NameResolver, directory: str, reference: Reference) -> tuple[str, ...]:
    """Return every place inside the root that a reference may mean, or none if it is no plain path."""
    name = spelled(reference)
    if not _is_plain_path(name, reference):
        return ()
    return tuple(dict.fromkeys(path for path in places(names.tree, directory, name) if not paths.escapes(path)))


def _is_plain_path(name: str, reference: Reference) -> bool:
    if not _PATH.fullmatch(name) or name[0] in "@-" or not name.strip("./"):
        return False
    may_have_spaces = reference.form in ("link", "include") or (
        name.endswith("/") and " " not in name.partition("/")[0]
    )
    return may_have_spaces or " " not in name
