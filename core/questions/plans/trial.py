"""A plan tried on a snapshot: the snapshot that a scan would give after the work."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from ...code.model import Code, Import, MovedCode, Requirement
from ...errors import DriftmapError, Missing
from ...findings.check import Finding
from ...repository import paths
from ...repository.private import Marks, Privacy
from ...repository.source import CODE_LIMIT, Source
from ...snapshot import Snapshot
from ..diff.comparison import Comparison, compare
from .imports import CarriedImports, ImportEdit
from .steps import Cut, Move, Places, Step

MOST_STEPS = 1000


class _Moved:
    """Today's files in the places that some moves give them."""

    def __init__(self, today: Snapshot, places: Places) -> None:
        self.today, self.places = today, places

    def list(self) -> Sequence[str]:
        return self.places.tree.sorted_files

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        return self.read_from(self.today.source, path, limit)

    def read_from(self, source: Source, path: str, limit: int) -> bytes:
        if path in self.places.moved and path not in self.places.tree.files:
            raise Missing("there is no such file")
        return source.read(self.places.origin(path), limit)

    @cached_property
    def code(self) -> MovedCode:
        today = self.today.code
        return today.reader.after_moves(self, self.places.tree, self.places.homes, today.manifests)

    @cached_property
    def imports(self) -> CarriedImports:
        return CarriedImports(self.today, self.places, self.code)


class _MovedPrivacy(Privacy):
    """A file is as private as it is today, wherever a plan puts it."""

    def __init__(self, moved: _Moved, today: Privacy) -> None:
        super().__init__(moved, moved.places.tree, lambda: Marks(problem=today.problem), bool)
        self._moved, self._today = moved, today

    def mark_on(self, path: str) -> str:
        return self._today.mark_on(self._moved.places.origin(path))

    def read(self, path: str, limit: int = CODE_LIMIT) -> bytes:
        return self._moved.read_from(self._today, path, limit)

    def together_with(self, other: Callable[[], Privacy]) -> Privacy:
        return _MovedPrivacy(self._moved, self._today.together_with(other))


@dataclass(frozen=True, eq=False)
class Trial:
    """Some steps that can all be made. What follows from them is derived when first asked for."""

    steps: tuple[Step, ...]
    """The steps with their whole paths."""
    _moved: _Moved
    _cut: frozenset[Import] = frozenset()

    @property
    def today(self) -> Snapshot:
        return self._moved.today

    @property
    def places(self) -> Places:
        return self._moved.places

    @property
    def imports(self) -> CarriedImports:
        return self._moved.imports

    def then(self, step: Step, start: str = paths.ROOT) -> "Trial":
        """Add a step, whose paths may be seen from the directory `start`. Raises `DriftmapError` with the reason."""
        if len(self.steps) == MOST_STEPS:
            raise DriftmapError(f"A plan has at most {MOST_STEPS:,} steps. Move directories, and not their files.")
        if isinstance(step, Move):
            move = self.places.settle(step, start)
            _require_same_language(self.today.code, self.places, move)
            return Trial((*self.steps, move), _Moved(self.today, self.places.after(move)), self._cut)
        cut = Cut(self.places.follow(step.source, start), self.places.follow(step.target, start), step.only)
        return Trial((*self.steps, cut), self._moved, self._cut.union(self.imports.chosen_by(cut, self._cut)))

    def on(self, today: Snapshot) -> "Trial":
        """Return the plan as tried on another state of the files, without the steps that can no longer be made."""
        if today is self.today:
            return self
        trial = try_plan(today, ())
        for step in self.steps:
            with suppress(DriftmapError):
                if not (isinstance(step, Move) and step.target in trial.places.tree):
                    trial = trial.then(step)
        return trial

    @cached_property
    def after(self) -> Snapshot:
        """The state after the work. Its imports are mended, and its contracts are as they are today."""
        today, moved, places = self.today, self._moved, self.places
        if not self.steps:
            return today
        return today.imagined(
            {*places.moved, *places.moved.values()},
            source=moved,
            basis=replace(today.basis, is_planned=True),
            tree=places.tree,
            code=_planned_code(today.code, places, moved.code, self.imports.planned(self._cut), self.imports.gained),
            privacy=_MovedPrivacy(moved, today.privacy),
            history=today.history.with_moves(places.moved),
        )

    def preview(self, shown: Snapshot) -> Snapshot:
        """Return `after` without checking it. It keeps those findings of the state that is `shown` whose files stay."""
        tree = self.places.tree
        stays = (
            one for one in shown.findings if all(path in tree or path not in shown.tree for path in _paths_of(one))
        )
        return self.after.unchecked(list(stays))

    @cached_property
    def comparison(self) -> Comparison:
        return compare(self.today, self.after, (), self.places.homes)

    @cached_property
    def edits(self) -> list[ImportEdit]:
        return self.imports.edits(self._cut)


def try_plan(today: Snapshot, steps: Iterable[Step], start: str = paths.ROOT) -> Trial:
    """Take some steps in turn. Raises `DriftmapError` with the reason for the first that cannot be made."""
    trial = Trial((), _Moved(today, Places(today.source, today.tree)))
    for step in steps:
        trial = trial.then(step, start)
    return trial


def _paths_of(finding: Finding) -> Iterable[str]:
    return finding.path, finding.target or paths.ROOT, *(place.source for place in finding.offenders)


def _require_same_language(code: Code, places: Places, move: Move) -> None:
    def title(path: str) -> str:
        return next((one.title for one in code.languages.values() if paths.extension(path) in one.extensions), "")

    was, now = title(move.source), title(move.target)
    if move.source in places.tree.files and was != now:
        change = f"no longer be {was}" if was else f"become {now}"
        raise DriftmapError(f"{move.source} cannot become {move.target}: with that name it would {change}.")


def _planned_code(
    today: Code, places: Places, moved: MovedCode, imports: Sequence[Import], gained: Iterable[Import]
) -> Code:
    home, is_moved = places.home, places.moved.__contains__
    names = {name for language in today.languages.values() for name in language.manifests}
    answered = {(one.source, one.line) for one in gained}
    unknowns = (one._replace(path=home(one.path)) for one in today.unknowns if (one.path, one.line) not in answered)
    outside = (
        (one for one in today.third_party if (one.source, one.line) not in answered) if answered else today.third_party
    )
    return replace(
        today,
        files=moved.files,
        reader=moved.reader,
        packages=moved.packages,
        imports=imports,
        third_party=sorted(one._replace(source=home(one.source)) if is_moved(one.source) else one for one in outside),
        unknowns=sorted(unknowns, key=lambda unknown: (unknown.path, unknown.line or 0, unknown.detail)),
        manifests=sorted(
            path for path in map(home, today.manifests) if paths.name(path) in names or paths.extension(path) in names
        ),
        requirements=sorted(Requirement(home(one.manifest), home(one.target)) for one in today.requirements),
        manifest_contents={home(path): content for path, content in today.manifest_contents.items()},
    )
