"""Where a contract lies, and what it governs."""

from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal

from ...documents.references import Reference
from ...repository import paths
from ...repository.globs import Glob

Role = Literal["contract", "skill", "prompt", "guide", "settings"]
"""What a file is to an agent. A `prompt` is a subagent or a slash command. All but a contract are supplements."""
PROMPTING: tuple[Role, ...] = ("skill", "prompt")
"""The roles of the files that set an agent a task. They are often a third party's."""


@dataclass(frozen=True, slots=True)
class Scope:
    """What a contract governs: a directory or, if there are globs, only their matches under that directory."""

    directory: str
    globs: tuple[Glob, ...] = ()
    name: str = ""
    """The path under which agents load the contract for this scope, which may be a link to it."""
    is_general: bool = True
    """Whether it is the directory's general guide, rather than one rule of several or an imported page."""
    is_on_request: bool = False
    """Whether agents load it only for some tasks, so that it may be about any part of its directory."""
    is_imported: bool = field(default=False, compare=False)
    """Whether agents load it only because another file imports it."""

    @property
    def roots(self) -> list[str]:
        """The paths that it covers, each with all that lies under it."""
        return sorted({path for glob in self.globs for path in glob.matches}) if self.globs else [self.directory]

    def covers(self, path: str) -> bool:
        if not self.globs:
            return paths.holds(self.directory, path)
        return any(glob.covers(path) for glob in self.globs)

    def overlaps(self, path: str) -> bool:
        """Tell whether it covers a path or, by a glob, some of what lies under it."""
        return any(glob.overlaps(path) for glob in self.globs) if self.globs else self.covers(path)


@dataclass(frozen=True, slots=True)
class Placement:
    """Where a contract lies, and where it applies."""

    path: str
    """The real file."""
    scope: Scope
    further_scopes: tuple[Scope, ...] = ()
    """Where else a link to it, or an import of it, makes it apply."""
    copies: tuple[str, ...] = ()
    """The other files that say exactly the same for the same scope."""
    role: Role = "contract"

    @property
    def scopes(self) -> tuple[Scope, ...]:
        return self.scope, *self.further_scopes

    def bases(self, reference: Reference) -> tuple[str, ...]:
        """Return the directories to read a path from, the likeliest first. A link starts at the file's own folder."""
        return _bases(self.path, self.scope.name, self.scope.directory, reference.form in ("link", "include"))

    def name_at(self, path: str = "") -> str:
        """Return the name by which it applies to a path. Ids are made from this, so a link keeps them as they were."""
        return (
            next((scope for scope in self.further_scopes if path and scope.covers(path)), self.scope).name or self.path
        )


@lru_cache(1 << 8)
def _bases(path: str, name: str, directory: str, is_link: bool) -> tuple[str, ...]:
    folder = paths.parent(name or path)
    likeliest = (folder, directory) if is_link else (directory, folder)
    return tuple(dict.fromkeys((*likeliest, paths.parent(path))))
