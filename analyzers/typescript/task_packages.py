"""The packages of a workspace, as the options of npm, pnpm, yarn and bun choose them."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache

from ...core.code.tasks.runner import CommandUse, PackageSet
from ...core.code.tasks.targets import Answer, Targets, TaskFiles
from ...core.documents.settings import Setting, parse_settings
from ...core.errors import Unreadable
from ...core.provenance import Provenance
from ...core.repository import paths
from ...core.repository.globs import matching
from ...core.repository.origin import is_sample

MANIFEST = "package.json"

_PNPM_WORKSPACE = "pnpm-workspace.yaml"
_NOT_FOLLOWED = re.compile(r"[!\[\]<>$]")
"""A selector that excludes, asks git, or is a placeholder."""
_VERSION = re.compile(r"(?<=\w)@[^/]*$")


def read_manifest(files: TaskFiles, path: str) -> dict[str, Setting]:
    """Return the fields of a package.json. Raises `Unreadable`."""
    if (manifest := files.manifest(path)) is None:
        raise Unreadable("it is not JSON" if files.text(path).lstrip()[:1] != "[" else "it is not a JSON object")
    return dict(manifest.pairs or ())


class NodePackages(PackageSet):
    """Every package in the repository, but for those that each workspace above them leaves out."""

    def __init__(self, files: TaskFiles) -> None:
        self._files = files
        self._members = cache(self._read_members)
        self._manifests = [path for path in files.tree.named(MANIFEST) if not self._is_left_out(paths.parent(path))]
        self._chosen: dict[tuple[str, str, Sequence[str]], list[str]] = {}
        self._by_name: dict[str, list[str]] = {}
        super().__init__(Targets(min(self._manifests, key=lambda path: path.count("/"), default=MANIFEST)))
        for path in self._manifests:
            try:
                name = read_manifest(files, path).get("name", Setting())
            except Unreadable as error:
                if not is_sample(path):
                    self.packages.doubt_all(path, None, f"{path} cannot be read: {error}")
                continue
            if isinstance(name.value, str):
                self.packages.define(name.value, path, name)
                self._by_name.setdefault(name.value, []).append(path)

    def find(self, name: str, use: CommandUse) -> Answer | None:
        answer = self.packages.find(name)
        for manifest in self.chosen_by(name, use)[:1] if answer is None or answer.doubt else ():
            return Answer(Provenance("discovered", manifest, None, f"defines {name}"))
        return answer

    def chosen_by(self, selector: str, use: CommandUse) -> list[str]:
        """Return the manifests that a name, a glob or a path chooses. `/` is the workspace's root."""
        # Only npm takes a path that is not marked as one.
        directories = use.directories if use.program == "npm" or selector.startswith((".", "{", "/")) else ()
        if (key := (selector, use.program, directories)) not in self._chosen:
            self._chosen[key] = list(dict.fromkeys(self._choose(*key)))
        return self._chosen[key]

    def _choose(self, selector: str, program: str, directories: Sequence[str]) -> Iterator[str]:
        tree = self._files.tree
        if selector == "*" or _NOT_FOLLOWED.search(selector):
            yield from self._manifests
        elif selector == "/":
            above = (paths.child(step, MANIFEST) for directory in directories for step in paths.lineage(directory))
            yield from (path for path in above if path in tree.files)
        elif named := self._named(selector, program):
            yield from named
        elif "*" in selector:
            globs = [paths.join(directory, selector.strip("{}")) for directory in directories]
            yield from (path for path in self._manifests if any(fnmatchcase(paths.parent(path), at) for at in globs))
        else:
            for place in (paths.join(directory, selector.strip("{}")) for directory in directories):
                if place in tree.directories:
                    yield from (path for path in self._manifests if paths.holds(place, path))

    def _named(self, selector: str, program: str) -> list[str]:
        """Return the manifests whose names match. Only pnpm takes a version, or a name without its scope."""
        selector = _VERSION.sub("", selector) if program == "pnpm" else selector
        names = [name for name in self._by_name if fnmatchcase(name, selector)]
        if not names and program == "pnpm":
            names = [name for name in self._by_name if fnmatchcase(paths.name(name), selector)]
        return [path for name in names for path in self._by_name[name]]

    def _is_left_out(self, directory: str) -> bool:
        workspaces = [members for members in map(self._members, paths.lineage(directory)) if members is not None]
        return bool(workspaces) and not any(directory in members for members in workspaces)

    def _read_members(self, root: str) -> frozenset[str] | None:
        """Return the directories of the workspace that starts at `root`, or None if none does.

        Exclusions are not followed, and an unusual glob takes in everything. Both only let a command pass.
        """
        files, globs = self._files, list[str]()
        try:
            if path := files.first_in(root, (_PNPM_WORKSPACE,)):
                globs += parse_settings(files.text(path), "yaml as text").get("packages").texts()
            if path := files.first_in(root, (MANIFEST,)):
                listed = read_manifest(files, path).get("workspaces", Setting())
                globs += listed.table.get("packages", listed).texts()
        except Unreadable:
            return files.tree.directories
        if any(re.search(r"[{(\[]", glob) for glob in globs):
            return files.tree.directories
        patterns = (paths.join(root, glob, MANIFEST) for glob in globs if not glob.startswith("!"))
        members = {paths.parent(path) for pattern in patterns for path in matching(files.tree, pattern)}
        return frozenset((root, *members)) if globs else None
