"""The words that start a program in the environment that a project's lockfile describes."""

import re
from typing import NamedTuple

from ...core.repository import paths
from ..interface import LinkedProject
from ..shapes import strings, table, value_at

_BY_LOCKFILE = {"uv.lock": "uv run", "poetry.lock": "poetry run", "pdm.lock": "pdm run"}


class Launcher(NamedTuple):
    words: tuple[str, ...] = ()
    quotes: tuple[str, ...] = ()
    """The manifest, if the words repeat a name from it."""


def launcher(project: LinkedProject, directory: str, package: str) -> Launcher:
    """Return how to start the program of a package in a directory. With no package, it is Python itself."""
    own = paths.child(project.homes(paths.child(directory, "x"), "pyproject.toml")[0], "pyproject.toml")
    for above in paths.lineage(directory):
        manifest = project.manifest_contents.get(paths.child(above, "pyproject.toml"))
        # A lockfile serves a project further down only as the root of a workspace.
        if paths.holds(paths.parent(own), above) or table(manifest, "tool", "uv", "workspace"):
            for lock, words in _BY_LOCKFILE.items():
                if paths.child(above, lock) in project.tree.files:
                    is_uv = lock == "uv.lock" and package
                    extra = _uv_option(project.manifest_contents.get(own), package) if is_uv else ()
                    return Launcher((*words.split(), *extra), (own,) if extra else ())
    return Launcher()


def _uv_option(manifest: object, package: str) -> tuple[str, ...]:
    """Return the option that makes uv install a package, if only an extra or a group that is not default has it."""

    def has_it(requirements: object) -> bool:
        return any(re.match(rf"{package}\b", requirement) for requirement in strings(requirements))

    uv, groups = table(manifest, "tool", "uv"), table(manifest, "dependency-groups")
    defaults = strings(uv.get("default-groups", "dev"))
    installed = [value_at(manifest, "project", "dependencies"), uv.get("dev-dependencies"), *map(groups.get, defaults)]
    if "all" in defaults or any(map(has_it, installed)):
        return ()
    choices = [
        (option, name)
        for option, lists in (("--group", groups), ("--extra", table(manifest, "project", "optional-dependencies")))
        for name, requirements in lists.items()
        if has_it(requirements)
    ]
    return min(choices, key=lambda choice: "test" not in choice[1], default=())
