"""The links from files to what a toolchain loads for everything in its scope."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ...provenance import Provenance
from ...repository import paths
from ...snapshot import Snapshot

_DATA_FOLDERS = frozenset(
    ("testdata", "test_data", "fixtures", "__fixtures__", "snapshots", "__snapshots__", "cassettes")
)


class ImplicitLink(NamedTuple):
    """A link that is no import: a file names another in a literal, or a toolchain loads one for it."""

    kind: Literal["literal", "loaded"]
    source: str
    target: str
    verb: str
    """What joins the two in a sentence, such as "names"."""
    place: tuple[str, int | None]

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", *self.place, f"{self.source} {self.verb} {self.target}")


def loaded_links(snapshot: Snapshot, path: str) -> Iterator[ImplicitLink]:
    """Yield the links into one file."""
    loaded_for = {
        "is loaded after": _modules_of_package(snapshot, path),
        "is run with": _tests_run_with(snapshot, path),
        "is built with": _files_built_with(snapshot, path),
        "has its data in": _tests_with_data_in(snapshot, path),
        "is implemented in": _files_implemented_in(snapshot, path),
    }
    for verb, sources in loaded_for.items():
        yield from (ImplicitLink("loaded", source, path, verb, (path, None)) for source in sources if source != path)


def files_of(snapshot: Snapshot, directory: str, language: str | None, *, tests: bool = False) -> list[str]:
    """Return the source files under a directory, or only its tests, of one language or of all."""
    files = snapshot.code.files
    under = (path for path in snapshot.tree.files_under(directory) if path in files)
    return [path for path in under if language in (None, files[path].language) and (files[path].test or not tests)]


def is_named(path: str, pattern: str) -> bool:
    """Tell whether a file's name is one that a toolchain's pattern gives."""
    return bool(pattern and re.fullmatch(pattern, paths.name(path)))


def is_fixture_file(snapshot: Snapshot, path: str) -> bool:
    return paths.name(path) == snapshot.code.conventions_of(path).scoping.fixture_file


def is_test_data(snapshot: Snapshot, path: str) -> bool:
    """Tell whether a file lies among the tests in a folder of data."""
    folders = {paths.name(above) for above in paths.lineage(path)}
    return "testdata" in folders or (snapshot.code.is_test(path) and not folders.isdisjoint(_DATA_FOLDERS))


def _modules_of_package(snapshot: Snapshot, path: str) -> Iterator[str]:
    """Yield the modules of the package that a file stands for. An inner package's own file stands for its modules."""
    name, tree = snapshot.code.conventions_of(path).scoping.package_file, snapshot.tree
    folders = [paths.parent(path)] if paths.name(path) == name and "/" in path else []
    for child in (child for folder in folders for child in tree.children(folder)):
        if f"{child}/{name}" in tree.files:
            yield f"{child}/{name}"
        elif child in tree.directories:
            folders.append(child)
        elif child.endswith(paths.extension(name)):
            yield child


def _tests_run_with(snapshot: Snapshot, path: str) -> Iterator[str]:
    code = snapshot.code
    fixtures_for = code.files[path].language if is_fixture_file(snapshot, path) else None
    for language, toolchain in code.toolchains.items():
        if language == fixtures_for or is_named(path, toolchain.test_configs):
            yield from files_of(snapshot, paths.parent(path), language, tests=True)


def _files_built_with(snapshot: Snapshot, path: str) -> Iterator[str]:
    files = snapshot.code.files
    for language, toolchain in snapshot.code.toolchains.items():
        if is_named(path, toolchain.build_files):
            yield from files_of(snapshot, paths.parent(path), language)
        for file in toolchain.built_with(snapshot.tree, path):
            if file in files and files[file].language == language:
                yield file


def _tests_with_data_in(snapshot: Snapshot, path: str) -> Iterable[str]:
    """Return the test that a data file is named for, or else all the tests beside its folder."""
    if file := snapshot.code.files.get(path):
        # A mock with no module beside its folder stands in for a package, without being asked for.
        beside = paths.parent(paths.parent(path))
        is_mock = paths.name(paths.parent(path)) == snapshot.code.conventions_of(path).toolchain.mock_folder
        if is_mock and paths.child(beside, paths.name(path)) not in snapshot.tree:
            return files_of(snapshot, beside, file.language, tests=True)
        if "/testdata/" not in f"/{path}":
            return ()
    folder = next((above for above in paths.lineage(path) if paths.name(above) in _DATA_FOLDERS), None)
    if folder is None:
        return ()
    tests = [
        test for test in files_of(snapshot, paths.parent(folder), None, tests=True) if not paths.holds(folder, test)
    ]
    words = set(re.split(r"[/.]", paths.relative(folder, path)))
    return [test for test in tests if paths.name(test).partition(".")[0] in words] or tests


def _files_implemented_in(snapshot: Snapshot, path: str) -> Iterable[str]:
    """Return the files whose declarations a file fulfils, such as its header."""
    code = snapshot.code
    if not (implemented_in := code.conventions_of(path).toolchain.implemented_in):
        return ()
    imported = [own.target for own in code.imports_from(path)]
    return implemented_in(path, imported, snapshot.uses.files.data)
