"""The paths that a contract names."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from ...documents.passages import Passage
from ...documents.references import Reference
from ...repository import paths
from ..model import NamedPath
from ..names.absence import find_absence, looks_like_path
from ..names.resolver import NameResolver
from .entry_resolver import ListedDependency
from .reading import ContractReading


def read_named_paths(reading: ContractReading, listed: Iterable[ListedDependency]) -> tuple[NamedPath, ...]:
    """Return the existing paths that a contract names, each where it first does."""
    named_paths: dict[str, NamedPath] = {}
    own_paths = reading.directory, reading.path
    for reference in _references(reading, listed):
        path = reading.resolve(reference)
        if path and path not in named_paths and names_another_path(reading.names, reference, path, own_paths):
            named_paths[path] = NamedPath(path, reading.provenance(reference.line, reference.written))
    return tuple(named_paths.values())


def names_another_path(names: NameResolver, reference: Reference, path: str | None, own_paths: Container[str]) -> bool:
    """Tell whether a reference means another path. A word such as `test` may match a directory by chance."""
    is_other = path not in (None, paths.ROOT) and path not in own_paths
    return is_other and (looks_like_path(names, reference) or names.is_package(reference.written))


def lines_with_missing_paths(reading: ContractReading) -> Iterator[int]:
    """Yield the line of each link that leads nowhere, and of each other path that is surely gone."""
    for reference in _references(reading, ()):
        if looks_like_path(reading.names, reference) and not reading.resolve(reference):
            absence = find_absence(reading.names, reading.placement.bases(reference)[0], reference)
            if absence and (absence.anchored or reference.form == "link"):
                yield reference.line


def _references(reading: ContractReading, listed: Iterable[ListedDependency]) -> Iterator[Reference]:
    """Yield each passage's references, its dependencies first. A dependency may be a plain word."""
    by_passage: dict[Passage, list[Reference]] = defaultdict(list)
    for entry in listed:
        by_passage[entry.passage].append(entry.reference)
    for passage in reading.passages:
        yield from by_passage.get(passage, ())
        for sentence in passage.sentences:
            yield from sentence.references
