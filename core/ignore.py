"""Which paths are not part of the repository."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from . import paths
from .errors import Unreadable
from .text import lines

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

    from .source import Source

ALWAYS_SKIPPED = (".git", "node_modules")


def compile_patterns(patterns: Iterable[str]) -> "GitIgnoreSpec":
    """As git does, pass over a pattern that is not valid."""
    from pathspec import GitIgnoreSpec

    valid: list[str] = []
    for pattern in patterns:
        try:
            GitIgnoreSpec.from_lines([pattern])
        except ValueError:
            continue
        valid.append(pattern)
    return GitIgnoreSpec.from_lines(valid)


class IgnoreRules:
    """A source's .gitignore files. Judges any path, whether or not it exists."""

    def __init__(self, source: "Source") -> None:
        self._source = source
        self._specs: dict[str, GitIgnoreSpec | None] = {}
        self._directories = {paths.ROOT: False}

    def keep(self, files: Iterable[str]) -> list[str]:
        return sorted(file for file in files if not self.ignores(file))

    def ignores(self, path: str, *, directory: bool = False) -> bool:
        above = paths.parent(path)
        if above not in self._directories:
            for step in reversed(list(paths.lineage(above))):
                if step not in self._directories:
                    self._directories[step] = self._directories[paths.parent(step)] or self._matches(step, "/")
        return self._directories[above] or self._matches(path, "/" if directory else "")

    def _matches(self, path: str, suffix: str) -> bool:
        if paths.name(path) in ALWAYS_SKIPPED:
            return True
        for directory in paths.lineage(paths.parent(path)):
            spec = self._spec(directory)
            verdict = spec.check_file(paths.relative(directory, path) + suffix).include if spec else None
            if verdict is not None:
                return verdict
        return False

    def _spec(self, directory: str) -> "GitIgnoreSpec | None":
        if directory not in self._specs:
            try:
                text = self._source.read(paths.child(directory, ".gitignore")).decode("utf-8-sig", "replace")
                self._specs[directory] = compile_patterns(lines(text))
            except Unreadable:
                self._specs[directory] = None
        return self._specs[directory]


def select_files(listed: Sequence[str], ignore: Sequence[str]) -> Sequence[str]:
    """What is left of any source's files without virtual environments and the config's `ignore`."""
    environments = tuple(file.removesuffix("pyvenv.cfg") for file in listed if file.endswith("/pyvenv.cfg"))
    if environments:
        listed = [file for file in listed if not file.startswith(environments)]
    return list(compile_patterns(ignore).match_files(listed, negate=True)) if ignore else listed
