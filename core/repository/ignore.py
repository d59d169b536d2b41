"""Which paths are not part of the repository."""

import re
import warnings
from collections.abc import Container, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from ..errors import Unreadable
from ..text import lines
from . import paths
from .source import Source

_PACKAGES = "node_modules"
ALWAYS_SKIPPED = (".git", _PACKAGES)
IGNORE_FILE = ".gitignore"
ENVIRONMENT_MARKER = "pyvenv.cfg"

_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-.0-~",
    "lower": "a-z",
    "print": " -.0-~",
    "punct": r"!-.:-@\[-`{-~",
    "space": r" \t\n\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
# pathspec knows no named classes, so each passes through it as one character that no pattern holds.
_STAND_INS = {f"[:{name}:]": chr(0xFDD0 + index) for index, name in enumerate(_CLASSES)}
_RANGES = {ord(stand_in): ranges for stand_in, ranges in zip(_STAND_INS.values(), _CLASSES.values(), strict=True)}
_BRACKETS = re.compile(r"\\.|\[[!^]?\]?(?:\[:\w+:\]|[^\]])*+\]")
_PLAIN = re.compile(r"/?([\w.@-]+(?:/[\w.@-]+)*)")
_NAMED_CLASS = re.compile(r"(?<=.)\[:\w+:\]")


class OuterIgnoreFile(NamedTuple):
    """An ignore file that lies above the root, and so is in no source."""

    way_to_root: str
    """The root as seen from the directory that the file's patterns start at, with a final slash unless it is empty."""
    data: bytes


class _Pattern(NamedTuple):
    regex: str
    ignores: bool
    by_name: bool
    """Whether it is matched against an entry's name, rather than its path."""
    directories_only: bool
    literal: str | None
    """The one name or path that it matches, if it has no wildcard."""


@lru_cache(maxsize=1 << 12)
def _compile(line: str) -> _Pattern | None:
    """Compile a pattern for one entry, not for what lies under it. As git does, pass over a line that is not valid."""
    body = line if line.endswith("\\ ") else line.rstrip(" ")
    glob = body.removeprefix("!").removesuffix("/")
    if not glob or line.startswith("#"):
        return None
    # To git, a step of more than two stars is one of two.
    glob = "/".join("**" if step.startswith("**") and not step.strip("*") else step for step in glob.split("/"))
    # Both of these match a name at any depth. For one that matches every name, pathspec's regex is not a whole match.
    glob = re.sub(r"^/?(?:\*\*/)+(?=[^/]+$)", "", glob)
    glob = "*" if glob in ("**", "/**") else glob
    plain = _PLAIN.fullmatch(glob)
    if (regex := re.escape(plain[1]) if plain else _regex_of(glob)) is None:
        return None
    return _Pattern(regex, not body.startswith("!"), "/" not in glob, body.endswith("/"), plain and plain[1])


def _regex_of(glob: str) -> str | None:
    from pathspec.patterns.gitignore.basic import GitIgnoreBasicPattern

    try:
        anchored = "/" + _BRACKETS.sub(_with_stand_ins, glob.removeprefix("/"))
        with warnings.catch_warnings(action="ignore"):
            regex, _ = GitIgnoreBasicPattern.pattern_to_regex(f"{anchored}/*" if anchored.endswith("/**") else anchored)
            if "[" in glob:
                re.compile(regex or "")
    except (ValueError, KeyError, re.error):
        return None
    return regex and regex.translate(_RANGES)


def _with_stand_ins(brackets: re.Match[str]) -> str:
    return _NAMED_CLASS.sub(lambda named: _STAND_INS[named[0]], brackets[0])


class PatternList:
    """One ignore file. pathspec tries its patterns one by one, which is too slow for a walk, so they are joined."""

    def __init__(self, directory: str, text: Iterable[str], way_to_root: str = "", ignores_case: bool = False) -> None:
        self._flags = re.IGNORECASE if ignores_case else re.NOFLAG
        self._way_to_root = way_to_root
        self._start = 0 if directory == paths.ROOT else len(directory) + 1
        patterns = [pattern for pattern in map(_compile, text) if pattern][::-1]
        self._patterns = [pattern._replace(literal=None) for pattern in patterns] if ignores_case else patterns
        # Most patterns have no wildcard, and compiling them would take longer than all the matching.
        self._literals = {pattern.literal for pattern in self._patterns}
        wild = [pattern for pattern in self._patterns if not pattern.literal]
        with warnings.catch_warnings(action="ignore"):
            self._any_name, self._any_path = (
                re.compile("|".join(one.regex for one in wild if one.by_name == by_name), self._flags).fullmatch
                for by_name in (True, False)
            )

    def verdict(self, path: str, name: str, directory: bool) -> bool | None:
        relative = self._way_to_root + path[self._start :]
        is_wild = self._any_name(name) or self._any_path(relative)
        if is_wild or name in self._literals or relative in self._literals:
            for regex, ignores, by_name, directories_only, literal in self._patterns:
                subject = name if by_name else relative
                if (directory or not directories_only) and (
                    subject == literal if literal else is_wild and re.fullmatch(regex, subject, self._flags)
                ):
                    return ignores
        return None


class IgnoreRules:
    """A source's .gitignore files, and the config's `ignore`. Judges any path, whether or not it exists."""

    def __init__(
        self,
        source: Source | None,
        configured: Sequence[str] = (),
        outer: Sequence[OuterIgnoreFile] = (),
        top: str = paths.ROOT,
        ignores_case: bool = False,
    ) -> None:
        """`outer` comes nearest first. Only paths under `top` may be asked about, and no file above it is read."""
        self._source, self._ignores_case = source, ignores_case
        self._configured = PatternList(paths.ROOT, map(paths.composed, configured)) if configured else None
        inherited = tuple(PatternList(top, _lines(file.data), file.way_to_root, ignores_case) for file in outer)
        self._in_force: dict[str, tuple[PatternList, ...] | None] = {top: self._own(top) + inherited}
        """Nearest first; None for a directory that is ignored."""

    @staticmethod
    def seen_from(way_to_root: str, patterns: Sequence[str]) -> "IgnoreRules":
        """Make the rules of some patterns that start at or above the root, and that may match the root itself."""
        rules = IgnoreRules(None, patterns)
        if not way_to_root:
            return rules
        is_whole = rules.ignores(way_to_root.removesuffix("/"), directory=True)
        return IgnoreRules(None, (), [OuterIgnoreFile(way_to_root, b"*" if is_whole else "\n".join(patterns).encode())])

    def keep(self, files: Iterable[str]) -> list[str]:
        return sorted(file for file in files if not self.ignores(file))

    def apply_in(self, directory: str, names: Container[str]) -> bool:
        """Tell whether any rule bears on the entries of a directory that is not ignored.

        A walk asks this from the top down.
        """
        if directory not in self._in_force:
            own = self._own(directory) if IGNORE_FILE in names else ()
            self._in_force[directory] = own + (self._in_force[paths.parent(directory)] or ())
        return bool(self._configured or self._in_force[directory]) or any(name in names for name in ALWAYS_SKIPPED)

    def ignores(self, path: str, *, directory: bool = False) -> bool:
        above, _, name = path.rpartition("/")
        above = above or paths.ROOT
        if above not in self._in_force:
            self._enter(above)
        in_force = self._in_force[above]
        if in_force is None or name in ALWAYS_SKIPPED:
            return True
        if self._configured and self._configured.verdict(paths.composed(path), paths.composed(name), directory):
            return True
        for patterns in in_force:
            if (verdict := patterns.verdict(path, name, directory)) is not None:
                return verdict
        return False

    def _enter(self, directory: str) -> None:
        new: list[str] = []
        while directory not in self._in_force:
            new.append(directory)
            directory = paths.parent(directory)
        for step in reversed(new):
            inherited = self._in_force[paths.parent(step)] or ()
            self._in_force[step] = None if self.ignores(step, directory=True) else self._own(step) + inherited

    def _own(self, directory: str) -> tuple[PatternList, ...]:
        try:
            data = self._source.read(paths.child(directory, IGNORE_FILE)) if self._source else b""
        except Unreadable:
            return ()
        return (PatternList(directory, _lines(data), "", self._ignores_case),) if data else ()


def _lines(data: bytes) -> Iterable[str]:
    return lines(data.decode("utf-8-sig", "replace"))


def select_files(listed: Sequence[str], ignore: Sequence[str]) -> Sequence[str]:
    """Return what is left of any list of files without installed packages and the config's `ignore`."""
    marker = f"/{ENVIRONMENT_MARKER}"
    if environments := tuple(file.removesuffix(ENVIRONMENT_MARKER) for file in listed if file.endswith(marker)):
        listed = [file for file in listed if not file.startswith(environments)]
    if ignore:
        return IgnoreRules(None, ignore).keep(listed)
    return [file for file in listed if _PACKAGES not in file or _PACKAGES not in file.split("/")]
