"""Which files a runner takes for tests, by its globs and regular expressions."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from fnmatch import translate
from functools import cache, partial
from typing import NamedTuple

from ....core.repository import paths
from ....core.repository.globs import expand_braces
from ...shapes import RawTable, items
from ...wildcards import name_globs
from .config_values import OTHER_KEYS, Regex, RunnerDefault

Matcher = Callable[[str], bool]
"""Tells whether a path from the repository's root matches."""

_EXTENDED = re.compile(r"([?*+@])\(([^()]*+)\)")
_CLASS = re.compile(r"\[(\w{2,8})\]")
_GROUP = re.compile(r"\(([^()]*\|[^()]*)\)")
_MAY_BACKTRACK = re.compile(r"\)[*+{]|(?:[*+][^*+]*+){5}")
ROOT_MARK = "<rootDir>"


class Patterns(NamedTuple):
    """Some patterns, any of which may match."""

    matchers: Sequence[Matcher] = ()
    is_complete: bool = True
    """Whether all of them could be read."""

    def match(self, path: str) -> bool:
        return any(matcher(path) for matcher in self.matchers)


class Selection(NamedTuple):
    """The files that one project of a runner takes."""

    required: Sequence[Patterns]
    """A file must match each of these."""
    excluded: Sequence[Patterns] = ()
    is_complete: bool = True
    """Whether the config has no further key that could not be read."""

    def takes(self, path: str) -> bool | None:
        """Tell whether a file is taken. Return None if that rests on something which could not be read."""
        missed = [patterns for patterns in self.required if not patterns.match(path)]
        if any(patterns.is_complete for patterns in missed) or any(patterns.match(path) for patterns in self.excluded):
            return False
        is_known = self.is_complete and not missed and all(patterns.is_complete for patterns in self.excluded)
        return is_known or None


def under(*directories: str) -> Patterns:
    return Patterns([partial(paths.holds, directory) for directory in directories])


def setting(config: RawTable, key: str, default: Sequence[object] = ()) -> list[object]:
    """Return the entries of a key, with the runner's default where the config has none or names it."""
    if key not in config:
        return list(default)
    given = config[key]
    entries = [given] if isinstance(given, Regex) else items(given)
    return [one for entry in entries for one in (default if isinstance(entry, RunnerDefault) else [entry])]


def is_whole(config: RawTable) -> bool:
    return OTHER_KEYS not in config


def folder(base: str, config: RawTable, key: str) -> str | None:
    """Return the directory that a key names, `base` if it names none, or None if it is computed."""
    value = config.get(key, "")
    return paths.join(base, value.replace(ROOT_MARK, ".")) if isinstance(value, str) else None


def globs(base: str, entries: Iterable[object]) -> Patterns:
    """Read globs that start at a directory. Those with a leading `!` exclude, and a `Regex` may be among them."""
    wanted, unwanted = list[str](), list[str]()
    others: list[object] = []
    for entry in entries:
        if isinstance(entry, str) and "!(" not in entry:
            glob = entry.removeprefix("!").replace(ROOT_MARK, ".")
            (unwanted if entry.startswith("!") else wanted).extend(
                paths.join(base, spelled) for spelled in expand_braces(_with_braces(glob))
            )
        else:
            others.append(entry if isinstance(entry, Regex) else None)
    rest, takes, drops = regexes(base, others), _glob_matcher(wanted), _glob_matcher(unwanted)

    def matches(path: str) -> bool:
        return takes(path) and not drops(path)

    return Patterns([matches, *rest.matchers], rest.is_complete)


def _with_braces(glob: str) -> str:
    """Write the extended forms, such as `?(c|m)[jt]s`, as braces. A repetition counts as one at most."""
    glob = _CLASS.sub(lambda match: f"{{{','.join(match[1])},[{match[1]}]}}", glob)
    glob = _EXTENDED.sub(lambda match: f"{{{match[2].replace('|', ',')}{',' if match[1] in '?*' else ''}}}", glob)
    return _GROUP.sub(lambda match: f"{{{match[1].replace('|', ',')}}}", glob)


def _glob_matcher(patterns: Iterable[str]) -> Matcher:
    """Return a matcher that follows each directory once, since one glob's braces stand for dozens of patterns."""
    by_folder: dict[str, list[str]] = defaultdict(list)
    for pattern in patterns:
        by_folder[pattern if paths.name(pattern) == "**" else paths.parent(pattern)].append(paths.name(pattern))
    names = {
        paths.child(start, "*"): re.compile("|".join(translate(name.replace("[", "[[]")) for name in written))
        for start, written in by_folder.items()
    }

    reaches = cache(name_globs)

    def matches(path: str) -> bool:
        directory, name = paths.parent(path), paths.name(path)
        return any(pattern.match(name) and reaches(glob, directory) for glob, pattern in names.items())

    return matches


def regexes(base: str, entries: Iterable[object]) -> Patterns:
    """Read expressions that are searched for in an absolute path. One that could take long is not read."""
    root = "^" if base == paths.ROOT else f"^/{re.escape(base)}"
    matchers: list[Matcher] = []
    is_complete = True
    for entry in entries:
        source, flags = entry if isinstance(entry, Regex) else (entry, "")
        try:
            if not isinstance(source, str) or _MAY_BACKTRACK.search(source):
                raise re.error("it is computed, or may backtrack")
            written = source.removeprefix("^") if ROOT_MARK in source else source
            pattern = re.compile(written.replace(ROOT_MARK, root), re.IGNORECASE if "i" in flags else 0)
            matchers.append(lambda path, search=pattern.search: search(f"/{path}") is not None)
        except (re.error, OverflowError):
            is_complete = False
    return Patterns(matchers, is_complete)


def containing(base: str, parts: Sequence[str]) -> Patterns:
    """Match the paths that hold any of some texts, as the filters of Vitest and Bun do."""
    wanted = [part.removeprefix("./").lower() for part in parts]

    def matches(path: str) -> bool:
        return any(part in paths.relative(base, path).lower() for part in wanted)

    return Patterns([matches])
