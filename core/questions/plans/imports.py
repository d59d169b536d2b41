"""The imports as they would be after some moves, and the lines that must change to make them so."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, filterfalse
from typing import Literal, NamedTuple

from ...code.model import Import, MovedCode
from ...errors import DriftmapError
from ...repository import paths
from ...snapshot import Snapshot
from .packages import Regrouping
from .steps import Cut, Places

ImportChange = Literal["rewrite", "add", "remove", "cut"]


class ImportEdit(NamedTuple):
    """One import that a plan changes. Its `source`, `line` and `target` are today's."""

    source: str
    line: int
    target: str
    change: ImportChange
    """An import is added or removed where a file leaves or joins a package, or gets another parent module."""
    new_target: str
    is_declaration: bool = False
    """Whether the line that is added or removed declares a module, as Rust's `mod` does."""


class CarriedImports:
    """Follows each of today's imports through some moves."""

    def __init__(self, today: Snapshot, places: Places, moved: MovedCode) -> None:
        self._today, self._places, self._moved = today, places, moved
        self.regrouping = Regrouping(today, places, moved.files)

    @cached_property
    def _touched(self) -> Mapping[Import, Import | None]:
        """What becomes of each import that the moves bear on. One that they call for is given in today's paths."""
        touched = {
            one: None if declarer else self._carried(one, self.regrouping.destination(one))
            for one, declarer in self._new_declarers.items()
        }
        return touched | {one: self._carried(one, target) for one, target in (self._needed | self.gained).items()}

    @cached_property
    def _new_declarers(self) -> Mapping[Import, str]:
        """Today's imports at either end of a move, each with the file that takes it over, if one does."""
        homes = self._places.homes
        ends = homes.keys() | self.regrouping.folders
        near = (one for one in self._today.code.imports if one.source in homes or one.target in ends)
        return {one: self._moved.new_declarer(one) for one in near}

    @cached_property
    def _needed(self) -> dict[Import, str]:
        """The imports that must be added, in today's paths, each with its planned target."""
        places = self._places
        return self.regrouping.needed | {
            one._replace(source=places.origin(declarer), line=1): places.home(one.target)
            for one, declarer in self._new_declarers.items()
            if declarer
        }

    @cached_property
    def gained(self) -> dict[Import, str]:
        """The imports that lead out of the repository or nowhere, and that a moved file would come to answer.

        Each is in today's paths, with its planned target.
        """
        code, places = self._today.code, self._places
        names = {paths.name(_stem(path)) for path in self._arrived}
        asking = {one.source for one in code.third_party if one.package in names}
        for one in code.unknowns:
            if one.kind == "unresolved-import" and (
                one.path in places.moved or any(name in one.detail for name in names)
            ):
                asking.add(one.path)
        gained = (one for path in sorted(asking) for one in self._moved.gained_imports(path))
        return {
            one._replace(target=places.origin(one.target)): one.target
            for one in gained
            if one.target != places.home(one.source)
        }

    @cached_property
    def _arrived(self) -> set[str]:
        """The new paths of files, and the new folders above them."""
        return paths.with_folders(list(self._places.moved.values())) - self._today.tree.directories

    def _carried(self, imported: Import, target: str) -> Import | None:
        source = self._places.home(imported.source)
        if target not in self._places.tree or self.regrouping.joins(imported, target):
            return None
        was_test, is_test = self._today.code.files[imported.source].test, self._moved.files[source].test
        return imported._replace(source=source, target=target, test=is_test or (imported.test and not was_test))

    def planned(self, cut: frozenset[Import]) -> list[Import]:
        """Return the imports that are left, in order. Those that are `cut` are given as they are today."""
        touched, changed = self._touched, cut.union(self._touched)
        sources = {one.source for one in changed}
        kept = (one for one in self._today.code.imports if one.source not in sources or one not in changed)
        return sorted(chain(kept, {planned for one, planned in touched.items() if planned and one not in cut}))

    def chosen_by(self, cut: Cut, earlier: frozenset[Import]) -> list[Import]:
        """Return today's imports that a cut removes. Raises `DriftmapError` if there are none.

        Those of tests stay, as they make no cycle, unless there are no others.
        """
        inner = cut.source if paths.holds(cut.target, cut.source) else cut.target

        def is_meant(imported: Import) -> bool:
            source, target = imported[:2]
            if cut.only:
                return (source, target) in cut.only
            is_within = paths.holds(inner, source) and paths.holds(inner, target)
            return paths.holds(cut.source, source) and paths.holds(cut.target, target) and not is_within

        touched = self._touched
        untouched = filterfalse(touched.__contains__, self._today.code.imports_from(cut.source))
        pairs = chain(((one, one) for one in untouched), touched.items())
        meant = [(one, planned) for one, planned in pairs if planned and one not in earlier and is_meant(planned)]
        if not meant:
            raise DriftmapError(f"{cut.source} does not import {cut.target}, so there is nothing to cut.")
        return [one for one, planned in meant if not planned.test] or [one for one, _ in meant]

    def edits(self, cut: frozenset[Import]) -> list[ImportEdit]:
        """Return each line's change once, in the order of the files."""
        needed, touched = self._needed, self._touched
        edits = {one[:3]: ImportEdit(one.source, one.line, one.target, "cut", "") for one in cut if one not in needed}
        declared: list[ImportEdit] = []
        for one, planned in touched.items():
            if one in needed and planned and one not in cut:
                if one in self.regrouping.needed:
                    edits[one[:3]] = ImportEdit(one.source, one.line, one.target, "add", planned.target)
                else:  # The line that it goes above may need rewriting too.
                    declared.append(ImportEdit(one.source, one.line, one.target, "add", planned.target, True))
            elif planned is None and one not in needed:
                is_declaration = bool(self._new_declarers.get(one))
                edits.setdefault(one[:3], ImportEdit(one.source, one.line, one.target, "remove", "", is_declaration))
        for path in {*(one.source for one in touched), *self._shadowed()}:
            lost = set(self._moved.lost_imports(path))
            for one in self._today.code.imports_from(path):
                planned = touched.get(one, one)
                has_left = planned and planned.target != self._places.home(one.target)
                if planned and (has_left or (one.line, one.target) in lost):
                    edits.setdefault(one[:3], ImportEdit(path, one.line, one.target, "rewrite", planned.target))
        return sorted({*edits.values(), *declared})

    def _shadowed(self) -> Iterator[str]:
        """Yield the files that import a path which differs from a new one only by its extension."""
        tree, code = self._today.tree, self._today.code
        stems = set(map(_stem, self._arrived))
        for folder in set(map(paths.parent, self._arrived)) & tree.directories:
            for path in tree.children(folder):
                if _stem(path) in stems:
                    yield from (one.source for one in code.imports_into(path))


def _stem(path: str) -> str:
    return path.removesuffix(paths.extension(path))
