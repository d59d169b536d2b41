"""package.json files, and which of them a package manager would link together."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import NamedTuple

from ...core.code.model import Package, Requirement
from ...core.provenance import Provenance
from ...core.repository import paths
from ..interface import Project
from ..shapes import Table, only_table, string, strings, table
from .patterns import expand_braces, glob_matches

_DEPENDENCY_FIELDS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_PATH_DEPENDENCY = re.compile(r"(?:link:|file:|portal:|(?:workspace:)?(?=\.\.?/))(.*)")
_ALIAS = re.compile(r"(?:workspace|npm):((?:@[^@/]+/)?[A-Za-z][^@]*)(?:@(.*))?")
_SIMPLE_RANGE = re.compile(r"([~^]|=?)v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})(?:[-+]\S*)?")


class Manifest:
    def __init__(self, directory: str, fields: Table) -> None:
        self.directory = directory
        self.fields = fields
        self.path = paths.child(directory, "package.json")
        self.name = string(fields.get("name"))

    @cached_property
    def dependencies(self) -> Table:
        return {name: wanted for field in _DEPENDENCY_FIELDS for name, wanted in table(self.fields.get(field)).items()}


_UNDECLARED = "it is in the pnpm workspace, but no package.json above this file depends on it"


class PackageLink(NamedTuple):
    """What a package name means to one importer. With neither directory nor problem, it comes from a registry."""

    directory: str = ""
    declared: bool = False
    problem: str = ""


class _Workspace(NamedTuple):
    directory: str
    members: dict[str, list[Manifest]]
    links_by_version: bool
    """Whether a version range links a member. pnpm links one only where a dependency says `workspace:`."""


def packages(project: Project) -> Iterator[Package]:
    for manifest in project.once(Manifests).by_directory.values():
        if manifest.name:
            yield Package(manifest.name, manifest.directory, Provenance("discovered", manifest.path, None, "name"))


def requirements(project: Project) -> Iterator[Requirement]:
    manifests = project.once(Manifests)
    names = {manifest.name for manifest in manifests.by_directory.values()}
    for directory, manifest in manifests.by_directory.items():
        for name, wanted in manifest.dependencies.items():
            # Most are a registry's version under a name that no package here has, and need no search.
            may_be_local = name in names or ":" in string(wanted) or "/" in string(wanted)
            if may_be_local and (target := manifests.link(directory, name).directory):
                yield Requirement(manifest.path, target)


def split_specifier(spec: str) -> tuple[str, str]:
    """Return the package's name, and the subpath as `exports` spells it."""
    name = "/".join(spec.split("/", 2)[: 2 if spec.startswith("@") else 1])
    return name, "." + spec[len(name) :]


class Manifests:
    def __init__(self, project: Project) -> None:
        self._project = project
        self.by_directory = {
            paths.parent(path): Manifest(paths.parent(path), project.load(path, _parse_json) or {})
            for path in project.tree.named("package.json")
        }
        self.above = cache(self._above)
        self._workspace_at = cache(self._read_workspace)

    def _above(self, directory: str) -> list[Manifest]:
        """Return the manifests above a directory, nearest first."""
        return [self.by_directory[step] for step in paths.lineage(directory) if step in self.by_directory]

    def link(self, directory: str, name: str) -> PackageLink:
        """Node looks in each `node_modules` above the importer, so every manifest above it counts."""
        for manifest in self.above(directory):
            if name in manifest.dependencies:
                return self._declared(manifest, name, string(manifest.dependencies[name]))
        for workspace in self._workspaces(directory):
            if name in workspace.members:
                link = _only(workspace.members[name], declared=False)
                # Whether pnpm finds it depends on how it hoists, but which package is meant is plain.
                return link if workspace.links_by_version else link._replace(problem=_UNDECLARED)
        return PackageLink()

    def _declared(self, manifest: Manifest, name: str, wanted: str) -> PackageLink:
        if path := _PATH_DEPENDENCY.fullmatch(wanted):
            target = paths.join(manifest.directory, path[1])
            return PackageLink(target if target in self._project.tree.directories else "", declared=True)
        explicit = wanted.startswith("workspace:")
        if alias := _ALIAS.fullmatch(wanted):
            name, wanted = alias[1], alias[2] or ""
        for workspace in self._workspaces(manifest.directory):
            members = workspace.members.get(name, [])
            if not explicit:
                namesakes = workspace.members.get(manifest.name, [])
                joined = workspace.directory == manifest.directory or manifest in namesakes
                linked = workspace.links_by_version and joined and not alias
                members = [
                    manifest
                    for manifest in members
                    if linked and _admits(wanted, string(manifest.fields.get("version")))
                ]
            if members:
                return _only(members, declared=True)
        # Rush and others keep the list of members elsewhere.
        if not explicit:
            return PackageLink(declared=True)
        return _only(_nearest(manifest.directory, self._by_name.get(name, [])), declared=True)

    @cached_property
    def _by_name(self) -> dict[str, list[Manifest]]:
        return _group(list(self.by_directory.values()))

    def _workspaces(self, directory: str) -> Iterator[_Workspace]:
        return (workspace for step in paths.lineage(directory) if (workspace := self._workspace_at(step)))

    def _read_workspace(self, directory: str) -> _Workspace | None:
        root = self.by_directory.get(directory)
        listed = root.fields.get("workspaces") if root else None
        globs = strings(table(listed).get("packages", listed))
        links_by_version = True
        if pnpm := self._load_yaml(paths.child(directory, "pnpm-workspace.yaml")):
            globs = strings(pnpm.get("packages"))
            npmrc = self._project.load(paths.child(directory, ".npmrc"), str) or ""
            links_by_version = bool(
                pnpm.get("linkWorkspacePackages") or re.search(r"(?m)^link-workspace-packages *= *(true|deep)", npmrc)
            )
        elif not globs and (lerna := self._project.load(paths.child(directory, "lerna.json"), _parse_json)):
            globs = strings(lerna.get("packages", "packages/*"))
        if not globs:
            return None
        rules = [
            (paths.join(directory, pattern), not glob.startswith("!"))
            for glob in globs
            for pattern in expand_braces(glob.removeprefix("!"))
        ]
        members = [
            manifest
            for manifest in self.by_directory.values()
            if paths.holds(directory, manifest.directory)
            and {wanted for glob, wanted in rules if glob_matches(glob, manifest.directory)} == {True}
        ]
        return _Workspace(directory, _group(members), links_by_version)

    def _load_yaml(self, path: str) -> Table | None:
        if path not in self._project.tree.files:
            return None
        import yaml

        return self._project.load(path, lambda text: only_table(yaml.safe_load(text)), yaml.YAMLError)


def _parse_json(text: str) -> Table:
    return only_table(json.loads(text))


def _group(manifests: list[Manifest]) -> dict[str, list[Manifest]]:
    by_name: dict[str, list[Manifest]] = defaultdict(list)
    for manifest in manifests:
        by_name[manifest.name].append(manifest)
    return dict(by_name)


def _nearest(directory: str, namesakes: list[Manifest]) -> list[Manifest]:
    least = min((paths.distance(directory, manifest.directory) for manifest in namesakes), default=None)
    return [manifest for manifest in namesakes if paths.distance(directory, manifest.directory) == least]


def _only(members: list[Manifest], *, declared: bool) -> PackageLink:
    if len(members) == 1:
        return PackageLink(members[0].directory, declared)
    places = " and ".join(member.directory for member in members[:2])
    return PackageLink(
        "", declared, f"both {places} have this name" if members else "no workspace package has this name"
    )


def _admits(wanted: str, version: str) -> bool:
    """Tell whether a member of this version is linked.

    Only exact, `^` and `~` ranges are compared; others admit any.
    """
    asked, has = _SIMPLE_RANGE.fullmatch(wanted), _SIMPLE_RANGE.fullmatch(version)
    if not asked or not has:
        return ":" not in wanted and "/" not in wanted
    low, actual = ([int(part) for part in match.groups()[1:]] for match in (asked, has))
    fixed = {"^": next((at + 1 for at, part in enumerate(low) if part), 3), "~": 2}.get(asked[1], 3)
    return actual[:fixed] == low[:fixed] and actual >= low
