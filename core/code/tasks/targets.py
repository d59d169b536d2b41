"""What one task file defines, and what about it cannot be known."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ...documents.settings import Setting, SettingsSyntax, parse_settings
from ...errors import Malformed, Unreadable
from ...provenance import Provenance
from ...repository import paths
from ...repository.source import Source, read_code
from ...repository.tree import Tree
from ..manifests import manifest_settings

_MOST_PATTERNS = 1000
_MOST_FILES = 200
"""How many files one task file may bring in. It ends includes that multiply."""


_Place = tuple[str, int | Setting | None]
"""A file, and a line or the setting that stands on it. Finding a setting's line costs a scan, and few are shown."""


class Answer(NamedTuple):
    """Where a name is defined or, with a doubt, why it may be."""

    place: Provenance
    doubt: str = ""


class Pattern(NamedTuple):
    prefix: str
    suffix: str
    answer: Answer


@dataclass(eq=False)
class Targets:
    path: str
    defined: dict[str, _Place] = field(default_factory=dict[str, _Place])
    patterns: list[Pattern] = field(default_factory=list[Pattern])
    doubted: dict[str, Answer] = field(default_factory=dict[str, Answer])
    """The names that are defined only under some condition."""
    takes_arguments: set[str] = field(default_factory=set[str])
    """The recipes that take the words after them."""
    modules: set[str] = field(default_factory=set[str])
    falls_back: bool = False
    """Whether a name that it lacks is looked up in the task file above it."""
    files_read: int = 0

    def define(self, name: str, path: str, line: int | Setting | None) -> None:
        self.defined.setdefault(name, (path, line))

    def place_of(self, name: str) -> Provenance:
        path, line = self.defined[name]
        return Provenance("discovered", path, line.line if isinstance(line, Setting) else line, f"defines {name}")

    def allow(self, prefix: str, suffix: str, path: str, line: int | None, doubt: str = "") -> None:
        """Record that all names with these ends are defined or, with a doubt, that any of them may be."""
        if len(self.patterns) == _MOST_PATTERNS:
            prefix, suffix, doubt = "", "", f"{self.path} has too many patterns to follow"
        if len(self.patterns) <= _MOST_PATTERNS:
            place = Provenance("discovered", path, line, doubt or f"defines {prefix}*{suffix}")
            self.patterns.append(Pattern(prefix, suffix, Answer(place, doubt)))

    def doubt(self, name: str, path: str, line: int | None, doubt: str) -> None:
        """Record that one name may be defined."""
        self.doubted.setdefault(name, Answer(Provenance("discovered", path, line, doubt), doubt))

    def doubt_all(self, path: str, line: int | None, doubt: str) -> None:
        self.allow("", "", path, line, doubt)

    def find(self, name: str) -> Answer | None:
        if name in self.defined:
            return Answer(self.place_of(name))
        matching = (
            answer
            for prefix, suffix, answer in self.patterns
            if name.startswith(prefix) and name[len(prefix) :].endswith(suffix)
        )
        return surest((self.doubted.get(name), *matching))


def surest(answers: Iterable[Answer | None]) -> Answer | None:
    return min(filter(None, answers), key=lambda answer: bool(answer.doubt), default=None)


class TaskFiles:
    """The files that runners read."""

    def __init__(self, source: Source, tree: Tree, manifest_contents: Mapping[str, object]) -> None:
        """`source` refuses private files, since a verdict may quote a task file's names and expressions."""
        self.source, self.tree, self._manifest_contents = source, tree, manifest_contents
        self._manifests: dict[str, Setting | None] = {}

    def first_in(self, directory: str, names: Iterable[str]) -> str | None:
        return next((path for name in names if (path := paths.join(directory, name)) in self.tree.files), None)

    def text(self, path: str) -> str:
        """Return a file's text. Raises `Unreadable`."""
        if path not in self.tree.files:
            raise Unreadable("it is not in the repository")
        return read_code(self.source, path).decode(errors="replace")

    def manifest(self, path: str) -> Setting | None:
        """Return a manifest as its analyzer parsed it, or None if it is malformed. Raises `Unreadable`."""
        if path not in self._manifests:
            self._manifests[path] = manifest_settings(self._manifest_contents, path, self.text(path))
        return self._manifests[path]

    def text_for(self, targets: Targets, path: str, prefix: str = "") -> str:
        """Return the text of one of the files behind `targets`. If there is none, doubt the names with the prefix."""
        targets.files_read += 1
        try:
            if targets.files_read > _MOST_FILES:
                raise Unreadable("too many files are included")
            return self.text(path)
        except Unreadable as error:
            targets.allow(prefix, "", targets.path, None, f"{path} cannot be read: {error}")
            return ""

    def settings_for(self, targets: Targets, path: str, syntax: SettingsSyntax, prefix: str = "") -> Setting:
        """Parse one of the files behind `targets`. If that fails, doubt the names with the prefix."""
        try:
            text = self.text_for(targets, path, prefix)
            return parse_settings(text, syntax) if text else Setting()
        except Malformed as error:
            targets.allow(prefix, "", path, error.line, f"{path} cannot be read: {error}")
            return Setting()
