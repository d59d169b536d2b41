"""The wildcards of tsconfig and package.json: globs over paths, and maps whose keys have one star."""

import re
from collections.abc import Container, Iterable, Iterator
from fnmatch import fnmatchcase

from .shapes import items, table

_BRACES = re.compile(r"\{([^{}]*+)\}")
_MOST_ALTERNATIVES = 1000


def glob_matches(glob: str, path: str) -> bool:
    """`*` and `?` stay within a segment, and `**` spans any number."""
    if "*" not in (stem := glob.removesuffix("/**")) and "?" not in stem:
        return path == stem or (stem != glob and path.startswith(stem + "/"))
    segments = path.split("/")
    reached = [0]
    for part in glob.replace("[", "[[]").split("/"):
        if part == "**":
            reached = list(range(reached[0], len(segments) + 1))
        else:
            reached = [at + 1 for at in reached if at < len(segments) and fnmatchcase(segments[at], part)]
        if not reached:
            return False
    return reached[-1] == len(segments)


def expand_braces(glob: str) -> list[str]:
    found = [glob]
    while len(found) < _MOST_ALTERNATIVES and (group := _BRACES.search(found[0])):
        found = [each.replace(group[0], choice, 1) for each in found for choice in group[1].split(",")]
    return found


def best_key(keys: Iterable[str], spec: str) -> tuple[str, str] | None:
    """The key that equals `spec`, or else matches it with the longest prefix; and what its star stands for."""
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
    """What an `exports` or `imports` field offers for a subpath, in order. With no `conditions`, all of them hold."""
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
