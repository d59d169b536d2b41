"""package.json files, and which of them a package manager would link together.

`workspace:`, `link:`, `file:` and `portal:` always link. A range or an `npm:` alias may mean a member or the registry's
package, so the lockfile decides, or else what that package manager would do.
"""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from ...core.code.model import Package, Requirement
from ...core.provenance import Provenance
from ...core.repository import paths
from ...core.repository.globs import expand_braces
from ..interface import Project
from ..shapes import RawTable, only_table, string, strings, table
from ..wildcards import glob_matches

if TYPE_CHECKING:
    from .lockfiles import Lockfiles

_DEPENDENCY_FIELDS = ("peerDependencies", "optionalDependencies", "devDependencies", "dependencies")
_PATH_DEPENDENCY = re.compile(r"(?:link:|file:|portal:|(?:workspace:)?(?=\.\.?/))(.*)")
_ALIAS = re.compile(r"(?:workspace|npm):((?:@[^@/]+/)?(?:[^@/]+(?=@)|[A-Za-z][^@/]*))(?:@(.*))?")
_PATH_FROM_ROOT = re.compile(r"workspace:([^@]+/[^@]*)")
_NOT_SOURCE = re.compile(r"\.(?:tgz|tar|tar\.gz)$|(?:^|/)node_modules/")
_TAG = re.compile(r"(?![xX]$|v\d)[A-Za-z][\w.-]*")
_SIMPLE_RANGE = re.compile(r"([~^]|=?)v?(\d{1,9})\.(\d{1,9})\.(\d{1,9})(-[^\s+]*)?(?:\+\S*)?")


class PackageJson:
    def __init__(self, directory: str, fields: RawTable) -> None:
        self.directory = directory
        self.fields = fields
        self.path = paths.child(directory, "package.json")
        self.name = string(fields, "name")

    @cached_property
    def dependencies(self) -> RawTable:
        return {name: wanted for field in _DEPENDENCY_FIELDS for name, wanted in table(self.fields, field).items()}


_UNDECLARED = "it is in the pnpm workspace, but no package.json above this file depends on it"


class PackageLink(NamedTuple):
    """What a package name means to one importer. With neither directory nor problem, it comes from a registry."""

    directory: str = ""
    declared: bool = False
    problem: str = ""


_DOWNLOADED = PackageLink(declared=True)


class _Workspace(NamedTuple):
    directory: str
    members: dict[str, list[PackageJson]]
    links_by_version: bool
    """Whether a version range links a member. Since version 9, pnpm by default links only what says `workspace:`."""
    is_pnpm: bool
    catalogs: RawTable
    """The ranges that `catalog:NAME` stands for, by that name and then by package."""
    overrides: RawTable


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
            paths.parent(path): PackageJson(paths.parent(path), project.load_manifest(path, _parse_json) or {})
            for path in project.tree.named("package.json")
        }
        self.above = cache(self._above)
        self._workspace_at = cache(self._read_workspace)

    def _above(self, directory: str) -> list[PackageJson]:
        """Return the manifests above a directory, nearest first."""
        return [self.by_directory[step] for step in paths.lineage(directory) if step in self.by_directory]

    def link(self, directory: str, name: str) -> PackageLink:
        """Return what a package's name means in a directory.

        Node looks in each `node_modules` above the importer, so every manifest above it counts.
        """
        for manifest in self.above(directory):
            if name in manifest.dependencies:
                return self._declared(manifest, name, string(manifest.dependencies[name]))
        for workspace in self._workspaces(directory):
            if name in workspace.members:
                link = _only(workspace.members[name], declared=False)
                # Whether pnpm finds it depends on how it hoists, but which package is meant is plain.
                return link if workspace.links_by_version else link._replace(problem=_UNDECLARED)
        return PackageLink()

    def _declared(self, manifest: PackageJson, name: str, wanted: str) -> PackageLink:
        joined = [one for one in self._workspaces(manifest.directory) if _has(one, manifest)]
        workspace = joined[-1] if joined else None
        base = manifest.directory
        if workspace:
            override = string(workspace.overrides, name)
            if override.startswith("workspace:") or _PATH_DEPENDENCY.fullmatch(override):
                base, wanted = workspace.directory, override
            if wanted.startswith("catalog:"):
                wanted = string(workspace.catalogs, wanted.removeprefix("catalog:") or "default", name) or wanted
        if path := _PATH_DEPENDENCY.fullmatch(wanted):
            return self._at(paths.join(base, path[1]))
        if workspace and (path := _PATH_FROM_ROOT.fullmatch(wanted)):
            return self._at(paths.join(workspace.directory, path[1]))
        package = alias[1] if (alias := _ALIAS.fullmatch(wanted)) else name
        if wanted.startswith("workspace:"):
            listed = (one.members[package] for one in self._workspaces(manifest.directory) if package in one.members)
            # Rush and others keep the list of members elsewhere.
            members = next(listed, None) or _nearest(manifest.directory, self._by_name.get(package, []))
            return _only(members, declared=True)
        if not workspace or package not in self._by_name:
            return _DOWNLOADED
        workspace = next((one for one in joined if package in one.members), workspace)
        return self._member_or_download(workspace, manifest, name, wanted)

    def _member_or_download(self, workspace: _Workspace, manifest: PackageJson, name: str, wanted: str) -> PackageLink:
        """Decide a dependency that asks the registry for a name which a package here also has."""
        alias = _ALIAS.fullmatch(wanted)
        package, versions = (alias[1], alias[2] or "*") if alias else (name, wanted.removeprefix("npm:"))
        fits = {one: _admits(versions, string(one.fields, "version")) for one in workspace.members.get(package, [])}
        # npm, Yarn and Bun always link these. pnpm prefers a later version from the registry, so its lockfile is read.
        if not (workspace.is_pnpm or alias) and (sure := [one for one in fits if fits[one]]):
            return _only(sure, declared=True)
        installed = self._lockfiles.installed(manifest.directory, manifest.name, name, wanted)
        if len(installed) > 1:
            return PackageLink(declared=True, problem="the lockfiles disagree on whether it is the workspace's package")
        if installed:
            return self._at(place) if (place := installed.pop()) else _DOWNLOADED
        possible = [one for one in fits if fits[one] is not False]
        if possible and wanted.startswith("catalog:"):
            return PackageLink(declared=True, problem=f"no catalog or lockfile says what {wanted} stands for")
        if not (possible and workspace.links_by_version) or (_TAG.fullmatch(versions) and not workspace.is_pnpm):
            return _DOWNLOADED
        if alias and not workspace.is_pnpm:
            problem = f"no lockfile says whether {wanted} is {possible[0].directory} or comes from the registry"
            return PackageLink(declared=True, problem=problem)
        return _only(possible, declared=True)

    def _at(self, target: str) -> PackageLink:
        """Return the link to a path. One to a package's absent build output leads to that package."""
        if target in self._project.tree.directories:
            return PackageLink(target, declared=True)
        if paths.escapes(target) or _NOT_SOURCE.search(target):
            return _DOWNLOADED
        if (parent := paths.parent(target)) in self.by_directory:
            published = string(self.by_directory[parent].fields, "publishConfig", "directory")
            if paths.join(parent, published) == target:
                return PackageLink(parent, declared=True)
        return PackageLink(declared=True, problem=f"it is linked to {target}, which is not in the repository")

    @cached_property
    def _lockfiles(self) -> "Lockfiles":
        from .lockfiles import Lockfiles

        return Lockfiles(self._project)

    @cached_property
    def _by_name(self) -> dict[str, list[PackageJson]]:
        return _group(list(self.by_directory.values()))

    def _workspaces(self, directory: str) -> Iterator[_Workspace]:
        return (workspace for step in paths.lineage(directory) if (workspace := self._workspace_at(step)))

    def _read_workspace(self, directory: str) -> _Workspace | None:
        root = self.by_directory.get(directory)
        fields = root.fields if root else {}
        listed = fields.get("workspaces")
        globs = strings(table(listed).get("packages", listed))
        links_by_version = True
        if pnpm := self._load_yaml(paths.child(directory, "pnpm-workspace.yaml")):
            globs = strings(pnpm.get("packages"))
            npmrc = self._project.load(paths.child(directory, ".npmrc"), str) or ""
            setting = re.search(r"(?m)^link-workspace-packages *= *(\w+)", npmrc)
            by_default = re.match(r"pnpm@[1-8]\.", string(fields, "packageManager"))
            links_by_version = bool(pnpm.get("linkWorkspacePackages", setting[1] != "false" if setting else by_default))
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
        settings = pnpm or self._load_yaml(paths.child(directory, ".yarnrc.yml")) or {}
        catalogs: RawTable = {}
        overrides = table(fields, "resolutions") | table(fields, "pnpm", "overrides")
        for place in (fields, table(listed), settings):
            catalogs |= table(place, "catalogs")
            overrides |= table(place, "overrides")
            if "catalog" in place:
                catalogs["default"] = place["catalog"]
        return _Workspace(directory, _group(members), links_by_version, bool(pnpm), catalogs, overrides)

    def _load_yaml(self, path: str) -> RawTable | None:
        if path not in self._project.tree.files:
            return None
        import yaml

        return self._project.load(path, lambda text: only_table(yaml.safe_load(text)), yaml.YAMLError)


def _parse_json(text: str) -> RawTable:
    return only_table(json.loads(text))


def _group(manifests: list[PackageJson]) -> dict[str, list[PackageJson]]:
    by_name: dict[str, list[PackageJson]] = defaultdict(list)
    for manifest in manifests:
        by_name[manifest.name].append(manifest)
    return dict(by_name)


def _has(workspace: _Workspace, manifest: PackageJson) -> bool:
    return workspace.directory == manifest.directory or manifest in workspace.members.get(manifest.name, [])


def _nearest(directory: str, namesakes: list[PackageJson]) -> list[PackageJson]:
    least = min((paths.distance(directory, manifest.directory) for manifest in namesakes), default=None)
    return [manifest for manifest in namesakes if paths.distance(directory, manifest.directory) == least]


def _only(members: list[PackageJson], *, declared: bool) -> PackageLink:
    if len(members) == 1:
        return PackageLink(members[0].directory, declared)
    places = " and ".join(member.directory for member in members[:2])
    return PackageLink(
        "", declared, f"both {places} have this name" if members else "no workspace package has this name"
    )


def _admits(wanted: str, version: str) -> bool | None:
    """Tell whether a range admits a version. Only `*`, exact, `^` and `~` ranges are compared; others give None."""
    if wanted in ("", "*"):
        return True
    asked, has = _SIMPLE_RANGE.fullmatch(wanted), _SIMPLE_RANGE.fullmatch(version)
    if not asked or not has:
        is_address = ("/" in wanted or ":" in wanted) and not wanted.startswith("catalog:")
        return False if is_address else None
    low, actual = ([int(part) for part in match.group(2, 3, 4)] for match in (asked, has))
    fixed = {"^": next((at + 1 for at, part in enumerate(low) if part), 3), "~": 2}.get(asked[1], 3)
    if actual[:fixed] != low[:fixed] or actual < low:
        return False
    # Which prereleases a range admits is left to the lockfile.
    return True if asked[5] == has[5] and (not has[5] or actual == low) else None
