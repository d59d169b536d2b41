"""How paths are written: from written text to the places that it may mean, and back."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from ...documents.references import Reference, ReferenceForm
from ...repository import paths
from ...repository.tree import Tree

_SUFFIX = re.compile(r"(?:::[\w:.\[\]-]+|:L?\d[\d:,L–-]*|(?<=\w)#[\w-]*|(?<=\.\w\w):\w+|\(\))$")
_EVERYTHING = re.compile(r"(?:/\*\*/\*|/\*\*?|/\.\.\.|\.\*|::\*)$")
_SCHEME = re.compile(r"[a-z][a-z+.-]+:|//|#", re.IGNORECASE)
_FIRST_STEPS = re.compile(r"^(?:\.{0,2}/)+")
_LONGEST = 400


def spelled(reference: Reference) -> str:
    """Return the path in a reference, without its anchor, line or symbol. It is empty for an address."""
    return _spelled(reference.written, reference.form)


@lru_cache(maxsize=1 << 12)
def _spelled(written: str, form: ReferenceForm) -> str:
    written = paths.composed(written)
    if len(written) > _LONGEST or (form == "link" and _SCHEME.match(written)):
        return ""
    if form == "link":
        return paths.composed(unquote(re.split("[#?]", written)[0]))
    written = written.strip("\"'").replace("\\_", "_" if form == "bare" else "/_").replace("\\", "/")
    written = _EVERYTHING.sub(lambda match: "/" if match[0][0] == "/" else "", written)
    return _SUFFIX.sub("", written) if "/" in written or "." in written else written


def without_first_steps(written: str) -> str:
    """Return a path without the `/`, `./` and `../` that say where it starts."""
    return _FIRST_STEPS.sub("", written)


def places(tree: Tree, directory: str, name: str) -> Iterator[str]:
    """Yield where a path may lie, nearest first. The first can be outside the root."""
    return map(tree.spell, _places(directory, name))


@lru_cache(maxsize=1 << 8)
def _places(directory: str, name: str) -> tuple[str, ...]:
    if name.startswith("/"):
        return (paths.join(paths.ROOT, name.lstrip("/")),)
    bases = (directory,) if name.startswith("../") else paths.lineage(directory)
    return tuple([paths.join(base, name) for base in bases])


def within_root(base: str, written: str) -> str | None:
    """Return a path or glob as seen from the root, unless it leaves the root."""
    path = paths.join(base, written.replace("\\", "/"))
    return None if paths.escapes(path) or re.match(r"[A-Za-z]:[\\/]|~/", written) else path


def path_from(directory: str, path: str) -> str:
    return posixpath.relpath(f"/{path}", f"/{directory}")


class Respelling(NamedTuple):
    old: str
    """The part of a reference that spells a path, without any anchor, line or symbol after it."""
    new: str


def respell(reference: Reference, directory: str, old_path: str, new_path: str) -> Respelling:
    """Spell `new_path` from the place that a reference to `old_path`, in a file in `directory`, starts from."""
    is_link = reference.form in ("link", "include")
    written = reference.written
    old = re.split("[#?]", written)[0] if is_link else _SUFFIX.sub("", _EVERYTHING.sub("/", written))
    given = spelled(reference)
    bases = {paths.composed(paths.join(above, given)): above for above in reversed(list(paths.lineage(directory)))}
    base = bases.get(paths.composed(old_path), paths.ROOT)
    if given.startswith("/"):
        new = f"/{new_path}"
    elif given.startswith(("./", "../")) or (is_link and base == directory):
        new = path_from(directory, new_path)
        new = f"./{new}" if given.startswith("./") and not new.startswith("../") else new
    else:
        new = paths.relative(base, new_path) if paths.holds(base, new_path) else new_path
    return Respelling(old, f"{new}/" if given.endswith("/") else new)
