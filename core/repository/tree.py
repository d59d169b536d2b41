"""The file set, indexed so that nothing has to ask the disk."""

from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property

from . import paths
from .ignore import OuterIgnoreFile

_FEW_FILES = 100
_IndexKey = Callable[[str], str]


class Tree:
    """The paths of one state of the repository."""

    def __init__(
        self,
        files: Iterable[str],
        absent: Iterable[str] = (),
        outer_ignore_files: Sequence[OuterIgnoreFile] = (),
        links: Mapping[str, str] | None = None,
        earlier: "Tree | None" = None,
        links_as_text: Sequence[str] | None = None,
    ) -> None:
        """`earlier` is the tree of the scan before. Its indexes are reused where that is quicker."""
        # Sorting in the order given, which is nearly always sorted already, is many times faster than from a set.
        self.sorted_files = sorted(dict.fromkeys(files))
        self.files = frozenset(self.sorted_files)
        self.absent = frozenset(absent) & self.files
        """The files that a sparse checkout leaves off the disk. They exist, and what they hold is unknown."""
        self.outer_ignore_files = outer_ignore_files
        self.links_as_text = links_as_text
        """The symlinks that were checked out as files which hold their targets. It is None if any file may be one."""
        self._indexes: dict[_IndexKey, dict[str, list[str]]] = {}
        if earlier:
            self._extend_indexes(earlier)
        self.links = {link: real for link, real in (links or {}).items() if real in self}
        """Where each symlink to one of the files or directories ends. A link to a directory is not in the tree."""

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.directories

    def _extend_indexes(self, earlier: "Tree") -> None:
        """Copy an earlier tree's indexes and add the new files, if that is all that differs."""
        added = self.files - earlier.files
        if len(added) > _FEW_FILES or len(earlier.files) + len(added) != len(self.files):
            return
        if not earlier.directories.issuperset(map(paths.parent, added)) or not earlier.directories.isdisjoint(added):
            return
        self.directories = directories = earlier.directories
        for key_of, known in earlier._indexes.copy().items():
            index = self._indexes[key_of] = known.copy()
            for file in added:
                key = key_of(file)
                index[key] = [*index.get(key, ())]
                insort(index[key], file, key=lambda path: (path not in directories, path))

    @cached_property
    def directories(self) -> frozenset[str]:
        directories = {paths.ROOT}
        for directory in {file.rpartition("/")[0] for file in self.sorted_files}:
            while directory and directory not in directories:
                directories.add(directory)
                directory = directory.rpartition("/")[0]
        return frozenset(directories)

    def spell(self, path: str) -> str:
        """Return a path with its accents stored as the tree stores them, as far as the path exists."""
        if path.isascii() or path in self:
            return path
        for above in paths.lineage(path):
            if stored := self._by_composed.get(paths.composed(above)):
                return stored + path[len(above) :]
        return path

    def real_path(self, path: str) -> str:
        """Return where a path leads through the symlinks."""
        real = paths.ROOT
        for step in path.split("/") if self.links else ():
            real = self.links.get(place := paths.child(real, step), place)
        return real if self.links else path

    def files_through_links(self, path: str) -> list[str]:
        """Return the files under a path as a program that follows a link on the way, and one inside, names them."""
        real = self.real_path(path)
        inside = list(self.files_under(real))
        for link, target in self.links.items():
            if (
                link != real
                and paths.holds(real, link)
                and target in self.directories
                and not paths.holds(target, link)
            ):
                inside += (paths.child(link, paths.relative(target, file)) for file in self.files_under(target))
        return sorted(paths.join(path, paths.relative(real, file)) for file in inside)

    def is_partly_absent(self, path: str) -> bool:
        """Tell whether a file, or any file under a directory, is not checked out."""
        return path in self.absent or path in self._above_absent

    @cached_property
    def absent_places(self) -> list[str]:
        """The highest files and directories of which nothing is checked out."""
        if not self.absent:
            return []
        present = Tree(self.files - self.absent).directories
        missing = (self.absent | self._above_absent) - present
        return sorted(path for path in missing if paths.parent(path) in present)

    def children(self, directory: str) -> list[str]:
        """Return a directory's subdirectories and then its files, each sorted."""
        return self._index(paths.parent).get(directory, [])

    def files_under(self, path: str) -> list[str]:
        """Return the files under a path, sorted. A file is under itself."""
        if path == paths.ROOT:
            return self.sorted_files
        if path in self.files:
            return [path]
        # "0" is the character after "/".
        return self.sorted_files[
            bisect_left(self.sorted_files, path + "/") : bisect_left(self.sorted_files, path + "0")
        ]

    def named(self, name: str) -> list[str]:
        """Return the files with exactly this name, sorted."""
        return self._index(paths.name).get(name, [])

    def ending_in(self, *extensions: str) -> list[str]:
        """Return the files with any of the extensions, sorted.

        Each is given with its dot and in lower case, and matches any case.
        """
        return sorted(file for extension in extensions for file in self._index(_ending).get(extension, ()))

    @cached_property
    def by_name(self) -> Mapping[str, Sequence[str]]:
        """The files and directories that have each name."""
        by_name = {name: list(files) for name, files in self._index(paths.name).items()}
        for directory in self.directories - {paths.ROOT}:
            by_name.setdefault(paths.name(directory), []).append(directory)
        return by_name

    @cached_property
    def _above_absent(self) -> frozenset[str]:
        return Tree(self.absent).directories if self.absent else frozenset()

    @cached_property
    def _by_composed(self) -> dict[str, str]:
        accented = (path for path in (*sorted(self.directories), *self.sorted_files) if not path.isascii())
        return {paths.composed(path): path for path in accented}

    def _index(self, key_of: _IndexKey) -> dict[str, list[str]]:
        """Return the files grouped by a key. Grouped by their parent, they follow the directories beside them."""
        if key_of not in self._indexes:
            index: dict[str, list[str]] = defaultdict(list)
            directories = sorted(self.directories - {paths.ROOT}) if key_of is paths.parent else ()
            for path in (*directories, *self.sorted_files):
                index[key_of(path)].append(path)
            self._indexes[key_of] = index
        return self._indexes[key_of]


def _ending(file: str) -> str:
    return file[file.rfind(".") :].lower()
