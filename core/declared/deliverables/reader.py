"""Finding the deliverables, and joining each need to its supplier."""

import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property

from ...checks.check import Finding
from ...repository import paths
from ...repository.globs import matching
from ...repository.samples import is_sample
from ..model import Mention
from ..names.resolver import NameResolver
from .deliverable import UNKNOWN, Deliverable, Need
from .file import DeliverableFile, inside

_NAMES = ("deliverable.yaml", "deliverable.yml")
_PREFIXED = re.compile(r"(external|doc|package) ?: ?(.+)", re.IGNORECASE)


class Deliverables:
    def __init__(self, targets: NameResolver) -> None:
        self._targets = targets
        self._tree = tree = targets.tree
        self._ids: dict[str, dict[str, Deliverable]] = {}
        """By id, then project."""
        found = tree.ending_in(".yaml", ".yml")
        files = [DeliverableFile(file) for file in found if paths.name(file).lower() in _NAMES and not is_sample(file)]
        read: dict[str, tuple[DeliverableFile, Deliverable]] = {}
        for file in files:
            if deliverable := file.read(targets.source, _project(file.path)):
                self._register(file, deliverable, read)
        self.by_directory = {directory: self._link(*read[directory]) for directory in sorted(read)}
        self.findings = [finding for file in files for finding in file.findings]

    def holders(self, id: str, seen_from: str = paths.ROOT) -> list[str]:
        """The directories with this id, in any letter case. Each project has its own ids, and the nearest wins."""
        by_project = self._ids.get(id.strip().casefold(), {})
        own = next((above for above in paths.lineage(seen_from) if above in by_project), None)
        return [each.directory for project, each in by_project.items() if own in (None, project)]

    def _register(
        self, file: DeliverableFile, deliverable: Deliverable, read: dict[str, tuple[DeliverableFile, Deliverable]]
    ) -> None:
        line, directory = deliverable.provenance.line, deliverable.directory
        if directory in read:
            file.report(
                line, "file", f"{read[directory][0].path} already describes this directory. Keep one of the two."
            )
            return
        read[directory] = file, deliverable
        first = self._ids.setdefault(deliverable.id.casefold(), {}).setdefault(_project(file.path), deliverable)
        if first is not deliverable:
            message = f"The id {deliverable.id} is taken by {first.path}, which needs and commands use. Change one."
            file.report(line, "id", message)

    def _link(self, file: DeliverableFile, deliverable: Deliverable) -> Deliverable:
        beside = self._tree.children(deliverable.directory)
        return replace(
            deliverable,
            needs=tuple(need._replace(target=self._supplier(file, need)) for need in deliverable.needs),
            text_file=next((path for path in beside if paths.name(path).lower() == "scopeofwork.md"), None),
            code=tuple(
                Mention(path, where)
                for pattern, where in deliverable.code_paths
                for path in sorted(matching(self._tree, pattern))
            ),
        )

    def _supplier(self, file: DeliverableFile, need: Need) -> str | None:
        if holders := self.holders(need.supplier, file.path):
            if holders[1:]:
                _missing(file, need, f"could be {holders[0]} or {holders[1]}. Name one with `doc:`")
            return None if holders[1:] else holders[0]
        if need.supplier.lower() == UNKNOWN:
            return UNKNOWN
        prefixed = _PREFIXED.fullmatch(need.supplier)
        if not prefixed:
            _missing(file, need, "is no deliverable's id. Correct it, or write `external:name` or `unknown`")
            return None
        kind, name = prefixed[1].lower(), prefixed[2]
        if kind == "doc":
            return self._document(file, need, name.partition("#")[0].strip())
        homes = self._packages.get(name.casefold(), ()) if kind == "package" else ()
        project = _project(file.path)
        homes = [home for home in homes if paths.holds(project, home)] or homes
        return next(iter(homes)) if len(homes) == 1 else f"{kind}:{name}"

    def _document(self, file: DeliverableFile, need: Need, name: str) -> str | None:
        bases = (_project(file.path), paths.ROOT, paths.parent(file.path))
        places = [place for base in bases if (place := inside(base, name))]
        if name and (found := next((place for place in places if place in self._tree), None)):
            return found
        if not places:
            file.report(
                need.provenance.line, name, f"The document {name} lies outside the repository. Use `external:`."
            )
        elif name and self._targets.is_hidden(places[0]):
            return f"doc:{name}"
        else:
            _missing(file, need, "does not exist. Correct the path, or remove the need")
        return None

    @cached_property
    def _packages(self) -> Mapping[str, set[str]]:
        """By id: the code's packages, and the folders that group deliverables, such as `PKG-01` or `PKG-01_Billing`."""
        homes: dict[str, set[str]] = defaultdict(set)
        for deliverable in (each for by_project in self._ids.values() for each in by_project.values()):
            for above in paths.lineage(paths.parent(deliverable.directory)):
                name = paths.name(above).casefold()
                for id in (name, re.split("[_ ]", name)[0]):
                    homes[id].add(above)
        for package in self._targets.code.packages:
            if not is_sample(package.provenance.source):
                homes[package.name.casefold()].add(package.directory)
        return homes


def _project(path: str) -> str:
    """The folder that holds the `execution/` above a deliverable, or else the root."""
    return next(
        (paths.parent(above) for above in paths.lineage(path) if paths.name(above).lower() == "execution"), paths.ROOT
    )


def _missing(file: DeliverableFile, need: Need, problem: str) -> None:
    if all(finding.target != need.supplier for finding in file.findings):
        message = f"The supplier {need.supplier} {problem}."
        where = need.provenance
        file.findings.append(Finding("DM003", "warning", file.path, where.line, need.supplier, message, where))
