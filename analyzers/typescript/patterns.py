"""The wildcards of tsconfig and package.json: globs over paths, and maps whose keys have one star."""

import re
from collections.abc import Container, Iterable, Iterator
from fnmatch import fnmatchcase

from ...core.repository import paths
from ..shapes import items, table

_BRACES = re.compile(r"\{([^{}]*+)\}")
_MOST_ALTERNATIVES = 1000


def glob_matches(glob: str, path: str) -> bool:
    return name_matches(name_globs(glob, paths.parent(path)), paths.name(path))


def name_matches(globs: list[str], name: str) -> bool:
    return "**" in globs or any(fnmatchcase(name, glob.replace("[", "[[]")) for glob in globs)


def name_globs(glob: str, directory: str) -> list[str]:
    """Return what `glob` asks of the names in one directory.

    `*` and `?` stay within a segment, and `**` spans any number.
    """
    literal = glob.removesuffix("/**").partition("*")[0].partition("?")[0].rpartition("/")[0]
    if literal and not paths.holds(literal, directory):
        return []
    parts = paths.relative(literal or paths.ROOT, glob).split("/")
    below = paths.relative(literal or paths.ROOT, directory)
    reached = _skip_stars(parts, {0})
    for segment in () if below == paths.ROOT else below.split("/"):
        matched = (at for at in reached if name_matches([parts[at]], segment))
        reached = _skip_stars(parts, {at + (parts[at] != "**") for at in matched})
    last = max((at for at, part in enumerate(parts) if part != "**"), default=0)
    return [parts[at] for at in reached if at >= last]


def _skip_stars(parts: list[str], places: set[int]) -> list[int]:
    """Return the places in a glob, and those after them where a `**` matches nothing."""
    reached: list[int] = []
    for at in range(len(parts)):
        if at in places or (reached[-1:] == [at - 1] and parts[at - 1] == "**"):
            reached.append(at)
    return reached


def expand_braces(glob: str) -> list[str]:
    pending = [glob]
    found: list[str] = []
    while pending and len(found) + len(pending) < _MOST_ALTERNATIVES:
        partial = pending.pop()
        if group := _BRACES.search(partial):
            pending += (partial[: group.start()] + choice + partial[group.end() :] for choice in group[1].split(","))
        else:
            found.append(partial)
    return found


def best_key(keys: Iterable[str], spec: str) -> tuple[str, str] | None:
    """Return the key that equals `spec`, or else matches it with the longest prefix; and what its star stands for."""
    best: tuple[int, int, str, str] | None = None
    for key in keys:
        if key == spec:
            return key, ""
        prefix, star, suffix = key.partition("*")
        if star and len(spec) >= len(key) - 1 and spec.startswith(prefix) and spec.endswith(suffix):
            match = (len(prefix), len(key), key, spec[len(prefix) : len(spec) - len(suffix)])
            best = max(best or match, match)
    return best and best[2:]


def mapped_targets(mapping: object, subpath: str, conditions: Container[str] | None) -> Iterator[str]:
    """Yield what an `exports` or `imports` field offers for a subpath, in order.

    With no `conditions`, all of them hold.
    """
    entries = table(mapping)
    if not any(key.startswith((".", "#")) for key in entries):
        entries = {".": mapping}
    match = best_key(entries, subpath)
    if match is None:
        return
    pending = [entries[match[0]]]
    while pending and (target := pending.pop()) is not None:
        if isinstance(target, str):
            yield target.replace("*", match[1]) if "*" in match[0] else target
        elif branches := table(target):
            pending += reversed([value for key, value in branches.items() if conditions is None or key in conditions])
        elif (choices := items(target)) is target:
            pending += reversed(choices)
