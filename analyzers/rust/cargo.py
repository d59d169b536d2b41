"""The crates that each Cargo.toml describes, and what each of them may name."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple, cast

import tomli

from ...core.code.model import Package, Requirement
from ...core.provenance import Provenance
from ...core.repository import paths
from ..builds import reachable
from ..interface import Project
from ..shapes import RawTable, string, strings, table

_TARGET_FOLDERS = {"bin": "src/bin", "example": "examples", "test": "tests", "bench": "benches"}
_DEPENDENCY_TABLES = (
    "build-dependencies",
    "build_dependencies",
    "dev-dependencies",
    "dev_dependencies",
    "dependencies",
)


class CrateDependency(NamedTuple):
    package: str
    directory: str | None = None
    """Where the dependency lies, or None unless it is in the repository."""


@dataclass(frozen=True, eq=False)
class Crate:
    root: str
    edition: str
    dependencies: dict[str, CrateDependency] | None
    """The dependencies by the name that code uses, or None where no manifest says."""


class CargoTarget(NamedTuple):
    kind: str
    """`lib`, `bin`, `example`, `test`, `bench` or `build`."""
    name: str
    settings: RawTable
    """Its own table in the manifest, which is empty for a target that Cargo finds by itself."""


def packages(project: Project) -> Iterator[Package]:
    cargo = project.once(Cargo)
    for directory in cargo.packages:
        name = cargo.name(directory)
        place = Provenance("discovered", paths.child(directory, "Cargo.toml"), None, "crate")
        for spelling in dict.fromkeys((name, name.replace("-", "_"), cargo.library_name(directory))):
            yield Package(spelling, directory, place)


def requirements(project: Project) -> Iterator[Requirement]:
    cargo = project.once(Cargo)
    for directory in cargo.packages:
        places = (dependency.directory for dependency in cargo.dependencies(directory).values())
        yield from (Requirement(paths.child(directory, "Cargo.toml"), place) for place in places if place)


class Cargo:
    def __init__(self, project: Project) -> None:
        self._tree = project.tree
        self._manifests: dict[str, RawTable] = {
            paths.parent(path): project.load_manifest(path, tomli.loads) or {}
            for path in project.tree.named("Cargo.toml")
        }
        self.packages = dict.fromkeys(directory for directory in self._manifests if self.name(directory))
        self.dependencies = cache(self._dependencies)

    def name(self, directory: str) -> str:
        return string(self._manifests.get(directory), "package", "name")

    def library_name(self, directory: str) -> str:
        return (string(self._manifests.get(directory), "lib", "name") or self.name(directory)).replace("-", "_")

    def library_root(self, directory: str) -> str:
        return paths.join(directory, string(self._manifests.get(directory), "lib", "path") or "src/lib.rs")

    def crates(self, directory: str) -> list[Crate]:
        """Return the crates of a package. The library, if there is one, comes first."""
        manifest, library = self._manifests[directory], self.library_root(directory)
        workspace = self._workspace(directory)
        edition = string(manifest, "package", "edition") or "2015"
        if table(manifest, "package", "edition"):
            edition = string(self._manifests.get(workspace), "workspace", "package", "edition") or "2021"
        dependencies = self.dependencies(directory)
        crates = [Crate(library, string(manifest, "lib", "edition") or edition, dependencies)]
        if library in self._tree.files:
            dependencies = {
                self.library_name(directory): CrateDependency(self.name(directory), directory)
            } | dependencies
        others = ((root, target) for root, target in self.targets(directory).items() if target.kind != "lib")
        crates += [Crate(root, string(target.settings, "edition") or edition, dependencies) for root, target in others]
        return [crate for crate in crates if crate.root in self._tree.files]

    def targets(self, directory: str) -> dict[str, CargoTarget]:
        """Return the targets that a package may have, by the root of each. Not every root need exist."""
        manifest, package = self._manifests[directory], self.name(directory)
        found = {
            paths.join(directory, "src/main.rs"): CargoTarget("bin", package, {}),
            paths.join(directory, string(manifest, "package", "build") or "build.rs"): CargoTarget("build", "", {}),
        }
        for kind, folder in _TARGET_FOLDERS.items():
            plural = "benches" if kind == "bench" else f"{kind}s"
            listed = cast(list[object], manifest[kind]) if isinstance(manifest.get(kind), list) else []
            named = {string(target, "name"): table(target) for target in listed if not string(target, "path")}
            automatic = table(manifest, "package").get(f"auto{plural}") is not False
            if kind == "bin" and package in named:
                found[paths.join(directory, "src/main.rs")] = CargoTarget(kind, package, named[package])
            for entry in self._tree.children(paths.join(directory, folder)):
                if (name := paths.name(entry).removesuffix(".rs")) in named or automatic:
                    root = entry if entry.endswith(".rs") else f"{entry}/main.rs"
                    found[root] = CargoTarget(kind, name, named.get(name, {}))
            for target in listed:
                if path := string(target, "path"):
                    found[paths.join(directory, path)] = CargoTarget(kind, string(target, "name"), table(target))
        library = CargoTarget("lib", self.library_name(directory), table(manifest, "lib"))
        return {self.library_root(directory): library} | found

    def default_features(self, directory: str) -> frozenset[str]:
        features = table(self._manifests[directory], "features")
        return frozenset(reachable(["default"], lambda name: strings(features.get(name))))

    def _workspace(self, directory: str) -> str:
        if given := string(self._manifests[directory], "package", "workspace"):
            return paths.join(directory, given)
        return next((up for up in paths.lineage(directory) if "workspace" in self._manifests.get(up, ())), directory)

    def _dependencies(self, directory: str) -> dict[str, CrateDependency]:
        manifest, workspace = self._manifests[directory], self._workspace(directory)
        sections = [*table(manifest, "target").values(), manifest]
        found: dict[str, CrateDependency] = {}
        entries = (pair for name in _DEPENDENCY_TABLES for part in sections for pair in table(part, name).items())
        for key, entry in entries:
            base = directory
            if table(entry).get("workspace"):
                base, entry = workspace, table(self._manifests.get(workspace), "workspace", "dependencies", key)
            renamed, path = string(entry, "package"), string(entry, "path")
            package = renamed or key
            place = paths.join(base, path) if path else self._patch(workspace, package, entry)
            local = place if place and not paths.escapes(place) else None
            name = self.library_name(local) if local and local in self.packages and not renamed else key
            found[name.replace("-", "_")] = CrateDependency(package, local)
        return found

    def _patch(self, workspace: str, package: str, entry: object) -> str | None:
        source = string(entry, "git") or string(entry, "registry") or "crates-io"
        for key, patch in table(self._manifests.get(workspace), "patch", source).items():
            if (string(patch, "package") or key) == package and string(patch, "path"):
                return paths.join(workspace, string(patch, "path"))
        return None
