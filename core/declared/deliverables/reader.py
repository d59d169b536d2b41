"""Finding the deliverables, and joining each need to its supplier."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from ...repository import paths
from ...repository.globs import matching
from ..model import NamedPath
from ..names.resolver import NameResolver
from ..names.spelling import within_root
from ..problems import MissingTarget
from .deliverable import UNKNOWN, Deliverable, Need
from .file import DeliverableFile

_NAMES = ("deliverable.yaml", "deliverable.yml")
_PREFIXED = re.compile(r"(external|doc|package) ?: ?(.+)", re.IGNORECASE)


class Deliverables:
    def __init__(self, names: NameResolver) -> None:
        self._names = names
        self._tree = tree = names.tree
        found = tree.ending_in(".yaml", ".yml")
        files = [
            DeliverableFile(file)
            for file in found
            if paths.name(file).lower() in _NAMES and names.origins.is_ours(file)
        ]
        self._may_lack_some = any(file.path in tree.absent for file in files)
        files = [file for file in files if file.path not in tree.absent]
        self._read: dict[str, tuple[DeliverableFile, Deliverable]] = {}
        for file in files:
            if deliverable := file.read(names.source, _project(file.path)):
                self._register(file, deliverable)
        self.by_directory = {directory: self._link(*self._read[directory]) for directory in sorted(self._read)}
        self.mistakes = [mistake for file in files for mistake in file.mistakes]
        self.missing_targets = [missing for file in files for missing in file.missing_targets.values()]

    def _register(self, file: DeliverableFile, deliverable: Deliverable) -> None:
        line, directory = deliverable.provenance.line, deliverable.directory
        if directory in self._read:
            file.report(
                line, "file", f"{self._read[directory][0].path} already describes this directory. Keep one of the two."
            )
            return
        self._read[directory] = file, deliverable
        first = self._names.deliverable_ids.register(deliverable.id, _project(file.path), file.path)
        if first != file.path:
            message = f"The id {deliverable.id} is taken by {first}, which needs and commands use. Change one."
            file.report(line, "id", message)

    def _link(self, file: DeliverableFile, deliverable: Deliverable) -> Deliverable:
        beside = self._tree.children(deliverable.directory)
        return replace(
            deliverable,
            needs=tuple(self._with_supplier(file, need) for need in deliverable.needs),
            text_file=next((path for path in beside if paths.name(path).lower() == "scopeofwork.md"), None),
            code=tuple(
                NamedPath(path, where)
                for pattern, where in deliverable.code_paths
                for path in sorted(matching(self._tree, pattern))
            ),
        )

    def _with_supplier(self, file: DeliverableFile, need: Need) -> Need:
        target = self._supplier(file, need)
        return need._replace(target=target, is_external=target is not None and target not in self._tree)

    def _supplier(self, file: DeliverableFile, need: Need) -> str | None:
        if holders := self._names.deliverable_ids.directories(need.supplier, file.path):
            if holders[1:]:
                _missing(file, need, f"could be {holders[0]} or {holders[1]}. Name one with `doc:`")
            return None if holders[1:] else holders[0]
        if need.supplier.lower() == UNKNOWN:
            return UNKNOWN
        prefixed = _PREFIXED.fullmatch(need.supplier)
        if not prefixed and self._may_lack_some:
            return None
        if not prefixed:
            _missing(file, need, "is no deliverable's id. Correct it, or write `external:name` or `unknown`")
            return None
        kind, name = prefixed[1].lower(), prefixed[2]
        if kind == "doc":
            return self._document(file, need, name.partition("#")[0].strip())
        if kind == "external":
            return f"{kind}:{name}"
        homes = {*self._grouping_folders.get(name.casefold(), ()), *self._names.package_directories(name)}
        project = _project(file.path)
        homes = [home for home in homes if paths.holds(project, home)] or homes
        return next(iter(homes)) if len(homes) == 1 else f"{kind}:{name}"

    def _document(self, file: DeliverableFile, need: Need, name: str) -> str | None:
        bases = (_project(file.path), paths.ROOT, paths.parent(file.path))
        if name and (found := self._names.locate(name, bases)):
            return found
        places = [place for base in bases if (place := within_root(base, name))]
        if not places:
            file.report(
                need.provenance.line, name, f"The document {name} lies outside the repository. Use `external:`."
            )
        elif name and self._names.is_hidden(places[0]):
            return f"doc:{name}"
        else:
            _missing(file, need, "does not exist. Correct the path, or remove the need")
        return None

    @cached_property
    def _grouping_folders(self) -> Mapping[str, set[str]]:
        """The folders that group deliverables, such as `PKG-01` or `PKG-01_Billing`, by their ids."""
        folders: dict[str, set[str]] = defaultdict(set)
        for directory in self._read:
            for above in paths.lineage(paths.parent(directory)):
                name = paths.name(above).casefold()
                for id in (name, re.split("[_ ]", name)[0]):
                    folders[id].add(above)
        return folders


def _project(path: str) -> str:
    """Return the folder that holds the `execution/` above a deliverable, or else the root."""
    return next(
        (paths.parent(above) for above in paths.lineage(path) if paths.name(above).lower() == "execution"), paths.ROOT
    )


def _missing(file: DeliverableFile, need: Need, problem: str) -> None:
    missing = MissingTarget(need.provenance, need.supplier, f"The supplier {need.supplier} {problem}.")
    file.missing_targets.setdefault(need.supplier, missing)
