"""Each crate's tree of modules, built by following `mod` items from its root file."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from ...core.repository import paths
from ..interface import Project, Resolution
from .cargo import Cargo, Crate
from .facts import BLOCK, INCLUDE, MOD, DeclaredItem, decode

ROOT_NAMES = ("lib.rs", "main.rs")
FOLDER_FILES = ("mod.rs", *ROOT_NAMES)
"""The files whose module is their folder."""


@dataclass(eq=False)
class ModuleScope:
    """A module, or a block inside one."""

    crate: Crate
    file: str
    parent: "ModuleScope | None"
    is_block: bool = False
    test: bool = False
    modules: "dict[str, list[ModuleScope]]" = field(default_factory=dict[str, "list[ModuleScope]"])
    """The child modules by name.

    A name has several where `cfg` chooses among them, and none where the file is missing.
    """
    names: dict[str, list[DeclaredItem]] = field(default_factory=dict[str, list[DeclaredItem]])
    """Its `mod`, `use` and `extern crate` items, by the name that each binds. Globs are under `*`."""
    has_includes: bool = False

    @cached_property
    def resolution(self) -> Resolution:
        """The answer for a path that ends here."""
        return Resolution((self.file,))

    @property
    def module(self) -> "ModuleScope":
        scope = self
        while scope.is_block and scope.parent:
            scope = scope.parent
        return scope


class ModuleTrees:
    def __init__(self, project: Project) -> None:
        self._files = project.tree.files
        self._declared = {
            path: [decode(declare) for declare in found.declares] for path, found in project.extracts.items()
        }
        self._mounted: dict[tuple[Crate, str], ModuleScope] = {}
        self.bound = {item.name for items in self._declared.values() for item in items}
        """Every name that an item binds anywhere."""
        self.module_names = {item.name for items in self._declared.values() for item in items if item.form == MOD}
        self.cargo = project.once(Cargo)
        self.mounts: dict[str, list[dict[str, ModuleScope]]] = defaultdict(list)
        """Each file's scopes by number, once for each crate that it is part of."""
        self.roots: dict[Crate, ModuleScope] = {}
        """Lacks the stand-in crates of files that no crate declares."""
        self.libraries: dict[str, ModuleScope] = {}
        crates = {directory: self.cargo.crates(directory) for directory in self.cargo.packages}
        for directory, own in crates.items():
            for crate in own:
                self.roots[crate] = self._grow(crate, paths.parent(crate.root))
                if crate.root == self.cargo.library_root(directory):
                    self.libraries.setdefault(directory, self.roots[crate])
        strays = [path for path in project.extracts if path not in self.mounts]
        for path in sorted(strays, key=lambda path: (path.count("/"), paths.name(path) not in FOLDER_FILES, path)):
            if path not in self.mounts:
                sibling = next((crates[up][-1] for up in paths.lineage(path) if crates.get(up)), None)
                crate = Crate(path, sibling.edition, sibling.dependencies) if sibling else Crate(path, "2021", None)
                folder = path.removesuffix(".rs")
                root = self._grow(crate, folder if folder in project.tree.directories else paths.parent(path))
                if paths.name(path) in ROOT_NAMES:
                    self.roots[crate] = root

    def _grow(self, crate: Crate, folder: str) -> ModuleScope:
        root = self._mounted[crate, crate.root] = ModuleScope(crate, crate.root, None)
        pending = [(crate.root, root, folder)]
        while pending:
            pending += self._mount(*pending.pop())
        return root

    def _mount(self, file: str, top: ModuleScope, folder: str) -> list[tuple[str, ModuleScope, str]]:
        """Fill `top` from a file whose child modules lie in `folder`. Returns the files that this brings in."""
        inside: dict[str, list[DeclaredItem]] = defaultdict(list)
        for item in self._declared.get(file, ()):
            inside[item.scope].append(item)
        scopes = {"0": top}
        self.mounts[file].append(scopes)
        brought: list[tuple[str, ModuleScope, str]] = []
        # At a file's top level `#[path]` starts from the file's own directory, and inside an inline module from that.
        pending = [("0", folder, paths.parent(file))]
        while pending:
            number, folder, base = pending.pop()
            scope = scopes[number]
            for item in inside[number]:
                if item.form == BLOCK:
                    scopes[item.value] = ModuleScope(top.crate, file, scope, True, scope.test)
                    pending.append((item.value, folder, base))
                elif item.form == INCLUDE:
                    scope.has_includes = True
                    if (top.crate, included := paths.join(paths.parent(file), item.files)) not in self._mounted:
                        self._mounted[top.crate, included] = scope
                        brought.append((included, scope, paths.parent(included)))
                else:
                    scope.names.setdefault(item.name, []).append(item)
                if item.form == MOD and item.value:
                    scopes[item.value] = ModuleScope(top.crate, file, scope, test=scope.test or bool(item.test))
                    scope.modules.setdefault(item.name, []).append(scopes[item.value])
                    given = item.files.partition("\n")[0]
                    below = paths.join(base, given) if given else paths.child(folder, item.name)
                    pending.append((item.value, below, below))
                elif item.form == MOD:
                    brought += self._attach(scope, item, folder, base)
        return brought

    def _attach(
        self, scope: ModuleScope, item: DeclaredItem, folder: str, base: str
    ) -> list[tuple[str, ModuleScope, str]]:
        places: dict[str, str] = {}
        for given in item.files.split("\n"):
            if given:
                places[paths.join(base, given)] = paths.parent(paths.join(base, given))
            else:
                below = paths.child(folder, item.name)
                found = [file for file in (f"{below}.rs", f"{below}/mod.rs") if file in self._files]
                # rustc refuses a module that has both.
                places |= dict.fromkeys(found if len(found) == 1 else (), below)
        modules = scope.modules.setdefault(item.name, [])
        brought: list[tuple[str, ModuleScope, str]] = []
        for file, below in places.items():
            if file in self._files:
                if (scope.crate, file) not in self._mounted:
                    child = ModuleScope(scope.crate, file, scope, test=scope.test or bool(item.test))
                    self._mounted[scope.crate, file] = child
                    brought.append((file, child, below))
                modules.append(self._mounted[scope.crate, file])
        return brought
