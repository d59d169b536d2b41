"""The main parts of a directory, their layers, and what each is for."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial
from typing import NamedTuple
from weakref import WeakKeyDictionary

from ..code.cycles import Pair, cut_of_all_cycles, heights
from ..code.model import Code
from ..declared.purposes import document_purpose, own_purposes
from ..provenance import Provenance
from ..repository import paths
from ..repository.source import read_or_nothing
from .graph import Graph
from .product import product_files

_SHARED_PURPOSE = 3
_ENOUGH_PARTS, _MOST_PARTS = 5, 60
_NOTABLE_SHARE, _LARGE_SHARE, _WHOLE_SHARE = 0.02, 0.25, 0.9


class MainPart(NamedTuple):
    path: str
    name: str
    """Its path from the directory, with `…` for the middle of a long one."""
    files: int
    used_by: int
    """How many other parts import it."""
    layer: int | None
    """The layer is 0 if it needs no other part, and None if no import joins it to one."""
    upward: int
    """How many of its imports run against the layers, and so close a cycle."""

    @property
    def weight(self) -> int:
        return 4 * self.files + self.used_by


class MainParts:
    """Some source files, divided into the few parts by which a person would describe them."""

    def __init__(self, code: Code, directory: str, files: Collection[str]) -> None:
        self._code, self._files = code, files
        self.sizes = Counter[str]()
        """How many of the files each folder holds."""
        self._folders: dict[str, list[str]] = defaultdict(list)
        self._loose: dict[str, list[str]] = defaultdict(list)
        for path in files:
            self._loose[paths.parent(path)].append(path)
        for folder, loose in self._loose.items():
            for above in paths.lineage(folder):
                self.sizes[above] += len(loose)
        for folder in self.sizes.keys() - {paths.ROOT}:
            self._folders[paths.parent(folder)].append(folder)
        self._homes = set(map(paths.parent, code.manifests))
        self.directory = self._past_lone_folders(directory)
        """The deepest folder that holds them all."""
        self.opened = set(paths.lineage(self.directory))
        """The folders that give way to what they hold."""
        self._divide()

    def part_of(self, path: str) -> str:
        """Return the part that a file or folder belongs to, or nothing if it belongs to none."""
        part = self._part_by_path.get(path, "")
        return part if part in self._names or part in self.opened else ""

    def name_of(self, part: str) -> str:
        return self._names.get(part) or (
            "(own files)" if part == self.directory else paths.relative(self.directory, part)
        )

    @cached_property
    def stacks(self) -> list[list[MainPart]]:
        """The parts in groups that no import joins, the largest first, each from its top layer down.

        Last come the parts that stand alone, as one group.
        """
        weights = self._weights
        cut = cut_of_all_cycles(weights)
        layers, users, upward = heights(weights.keys() - cut), Counter(target for _, target in weights), Counter[str]()
        for pair in cut:
            upward[pair[0]] += weights[pair]

        def stack(group: Iterable[str]) -> list[MainPart]:
            parts = (
                MainPart(path, self._names[path], self._files_in[path], users[path], layers.get(path), upward[path])
                for path in group
            )
            return sorted(parts, key=lambda part: (-(part.layer or 0), -part.files, part.path))

        joined = [stack(group) for group in self._groups if len(group) > 1]
        joined.sort(key=lambda parts: (-sum(part.files for part in parts), parts[0].path))
        return list(filter(None, (*joined, stack(min(group) for group in self._groups if len(group) == 1))))

    def weightiest(self, most: int) -> list[list[MainPart]]:
        """Return the stacks with only so many parts in all."""
        kept = set(sorted(self, key=lambda part: -part.weight)[:most])
        return list(filter(None, ([part for part in stack if part in kept] for stack in self.stacks)))

    def __iter__(self) -> Iterator[MainPart]:
        return (part for stack in self.stacks for part in stack)

    @cached_property
    def _files_in(self) -> Counter[str]:
        return Counter(map(self._part_by_path.__getitem__, self._files))

    @cached_property
    def _groups(self) -> list[set[str]]:
        """The parts that imports join. Loose files that none joins to a folder are scripts, unless they are most."""
        group_of = {part: {part} for part in self._files_in}
        for pair in self._weights:
            smaller, larger = sorted(map(group_of.__getitem__, pair), key=len)
            if smaller is not larger:
                larger |= smaller
                group_of.update(dict.fromkeys(smaller, larger))
        groups = list({id(group): group for group in group_of.values()}.values())
        is_flat = 2 * len(self._files_in.keys() - self.sizes.keys()) >= len(self._files)
        return [group for group in groups if is_flat or not self.sizes.keys().isdisjoint(group)]

    @cached_property
    def _names(self) -> dict[str, str]:
        whole = {part: paths.relative(self.directory, part) for group in self._groups for part in group}
        short = {part: re.sub(r"/[^/]+/.+/", "/…/", name) for part, name in whole.items()}
        repeats = Counter(short.values())
        names = {part: name if repeats[name] == 1 else whole[part] for part, name in short.items()}
        if self.directory in names:
            first, *others = self._loose[self.directory]
            names[self.directory] = "(own files)" if others else paths.name(first)
        return names

    @cached_property
    def _weights(self) -> Counter[Pair]:
        """How many imports run from each part to each other."""
        part, imports = self._part_by_path.get, self._code.imports_from(self.directory)
        counts = Counter((part(one.source, ""), part(one.target, "")) for one in imports if not one.test)
        rows = set(self._files_in)
        return Counter({pair: total for pair, total in counts.items() if pair[0] != pair[1] and rows.issuperset(pair)})

    @cached_property
    def _part_by_path(self) -> dict[str, str]:
        parts: dict[str, str] = {}
        for folder in sorted(self.sizes, key=len):
            above = paths.parent(folder)
            is_row = folder in self.opened or above in self.opened
            parts[folder] = folder if is_row else parts[above]
            is_divided = folder in self.opened
            for path in self._loose.get(folder, ()):
                parts[path] = path if is_divided and not self._code.files[path].scope else parts[folder]
        return parts

    def _divide(self) -> None:
        """Open the folders that only group packages, the large ones while there are too few parts, and lone ones."""
        total = self.sizes[paths.ROOT]
        self._open({folder: folder for folder in self._closed() if self._groups_packages(folder)})
        while sum(self.sizes[folder] >= _NOTABLE_SHARE * total for folder in self._closed()) < _ENOUGH_PARTS:
            large = filter(self._is_worth_opening, self._closed())
            if not self._open({folder: self._past_lone_folders(folder) for folder in large}):
                break
        lone = self._closed()
        for folder in lone:
            if self._is_lone(folder) and folder not in self._homes:
                self.opened.add(folder)
                lone += self._folders[folder]

    def _is_worth_opening(self, folder: str) -> bool:
        """Tell whether a folder is large and made of folders, or is nearly all that there is."""
        inner, share = self._past_lone_folders(folder), self.sizes[folder] / self.sizes[paths.ROOT]
        loose = sum(not self._code.files[path].scope for path in self._loose.get(inner, ()))
        return share >= (_LARGE_SHARE if loose < len(self._folders.get(inner, ())) else _WHOLE_SHARE)

    def _open(self, folders: Mapping[str, str]) -> bool:
        """Open each folder down to an inner one, the largest first, if the parts stay few. Tell whether any was."""
        before = len(self.opened)
        for folder in sorted(folders, key=lambda folder: (-self.sizes[folder], folder)):
            inner = folders[folder]
            if len(self._closed()) + len(self._folders.get(inner, ())) <= _MOST_PARTS:
                self.opened.update(paths.lineage(inner))
        return len(self.opened) > before

    def _closed(self) -> list[str]:
        return [folder for above in self.opened for folder in self._folders.get(above, ()) if folder not in self.opened]

    def _groups_packages(self, folder: str) -> bool:
        """Tell whether a folder is no package and has no code of its own, and most folders in it are packages."""

        def is_package(inner: str) -> bool:
            return inner in self._homes or any(self._code.files[path].scope for path in self._loose.get(inner, ()))

        folders = self._folders.get(folder, ())
        is_bare = folder not in self._homes and folder not in self._loose
        return is_bare and 2 * sum(map(is_package, folders)) >= len(folders)

    def _is_lone(self, folder: str) -> bool:
        return folder not in self._loose and len(self._folders.get(folder, ())) == 1

    def _past_lone_folders(self, folder: str) -> str:
        while self._is_lone(folder):
            folder = self._folders[folder][0]
        return folder


_KNOWN: WeakKeyDictionary[Graph, tuple[frozenset[str], dict[str, MainParts]]] = WeakKeyDictionary()


def main_parts(graph: Graph, directory: str) -> MainParts:
    """Return the parts of the product under a directory. Where that has none of it, all its source but tests counts."""
    if graph not in _KNOWN:
        _KNOWN[graph] = product_files(graph), {}
    product, known = _KNOWN[graph]
    if directory not in known:
        code, origins = graph.code, graph.declared.origins
        under = graph.tree.files_under(directory)
        files = [path for path in under if path in product] or [
            path
            for path in under
            if path in code.files and not code.is_test(path) and origins.is_ours(path) >= origins.is_ours(directory)
        ]
        known[directory] = MainParts(code, directory, files)
    return known[directory]


def purposes_of(graph: Graph, path: str) -> Iterator[Provenance]:
    """Yield what a path's contract says that it is for, then its manifests and docstrings, then its README."""
    read = partial(read_or_nothing, graph.declared.privacy)
    contracts = (contract.path for contract in graph.declared.contracts_in(path) if contract.scope.is_general)
    readmes = (file for file in graph.tree.children(path) if paths.name(file).lower() == "readme.md")
    yield from filter(None, (document_purpose(file, read(file)) for file in contracts))
    yield from own_purposes(graph.tree, graph.code, read, path)
    yield from filter(None, (document_purpose(file, read(file)) for file in readmes))


def telling(purposes: Mapping[str, Sequence[Provenance]]) -> dict[str, Provenance]:
    """Choose each path's first purpose that is its own. Words that several paths share are boilerplate."""
    repeats = Counter(words for said in purposes.values() for words in {purpose.detail for purpose in said})
    return {
        path: purpose
        for path, said in purposes.items()
        for purpose in reversed(said)
        if repeats[purpose.detail] < _SHARED_PURPOSE
    }
