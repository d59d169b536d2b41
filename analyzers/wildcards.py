"""Globs as build tools and test runners write them, matched against one path at a time."""

from fnmatch import fnmatchcase
from functools import lru_cache

from ..core.repository import paths


def glob_matches(glob: str, path: str) -> bool:
    return name_matches(name_globs(glob, paths.parent(path)), paths.name(path))


def name_matches(globs: list[str], name: str) -> bool:
    return "**" in globs or "*" in globs or any(_matches(glob, name) for glob in globs)


def _matches(glob: str, name: str) -> bool:
    # Most have no wildcard, and compiling a pattern for each takes longer than all the matching.
    return fnmatchcase(name, glob.replace("[", "[[]")) if "*" in glob or "?" in glob else name == glob


def name_globs(glob: str, directory: str) -> list[str]:
    """Return what `glob` asks of the names in one directory.

    `*` and `?` stay within a segment, and `**` spans any number.
    """
    whole = glob.removesuffix("/**")
    plain = whole.partition("*")[0].partition("?")[0]
    if glob == "**" or (plain == whole != glob and f"{directory}/".startswith(f"{whole}/")):
        return ["**"]
    literal = plain.rpartition("/")[0]
    if plain == whole and directory != (literal or paths.ROOT):
        return []
    if literal and not paths.holds(literal, directory):
        return []
    parts = tuple(paths.relative(literal or paths.ROOT, glob).split("/"))
    below = paths.relative(literal or paths.ROOT, directory)
    if parts[0] == "**" and len(parts) == 2 and parts[1] != "**":
        # The commonest kind, `src/**/*.ts`, asks the same at every depth.
        return [parts[1]]
    reached = _skip_stars(parts, {0})
    for segment in () if below == paths.ROOT else below.split("/"):
        reached = _advance(parts, reached, segment)
    last = max((at for at, part in enumerate(parts) if part != "**"), default=0)
    return [parts[at] for at in reached if at >= last]


@lru_cache(1 << 12)
def _advance(parts: tuple[str, ...], reached: tuple[int, ...], segment: str) -> tuple[int, ...]:
    """Return the places in a glob that one more segment of a path leads to."""
    return _skip_stars(parts, {at + (parts[at] != "**") for at in reached if name_matches([parts[at]], segment)})


def _skip_stars(parts: tuple[str, ...], places: set[int]) -> tuple[int, ...]:
    """Return the places in a glob, and those after them where a `**` matches nothing."""
    reached: list[int] = []
    for at in range(len(parts)):
        if at in places or (reached[-1:] == [at - 1] and parts[at - 1] == "**"):
            reached.append(at)
    return tuple(reached)
