"""What the analyzers found: the discovered half of a snapshot."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from operator import attrgetter
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol, TypeVar

from ..provenance import Provenance
from ..repository import paths
from ..repository.source import Source
from ..repository.tree import Tree
from .conventions import NO_CONVENTIONS, Conventions, Language, ManifestKeys, Toolchain
from .definitions import Definition
from .names import FileNames
from .runs import CallFinder
from .tokens import CodeToken

if TYPE_CHECKING:
    from .tasks.runner import TaskRunner

_SOURCE = attrgetter("source")
_TARGET = attrgetter("target")


ImportKind = Literal["runtime", "deferred", "type-only", "dynamic"]


class Import(NamedTuple):
    """A file's import of a file, or of a directory's own files (a Go package, a wildcard, a namespace)."""

    source: str
    target: str
    line: int
    kind: ImportKind
    test: bool
    names: tuple[str, ...] = ()
    """What the statement takes, by the names that the target gives them and not by any alias. `*` is everything.

    It is empty where the statement names nothing, as in Go, C and Ruby, or in Python's `import a.b`.
    """

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", self.source, self.line, f"{self.kind} import of {self.target}")


class Unknown(NamedTuple):
    """Something that the scan could not see."""

    kind: Literal[
        "unresolved-import", "unreadable-file", "no-analyzer", "unmapped-path", "not-checked-out", "git-failed"
    ]
    path: str
    line: int | None
    detail: str

    @property
    def may_quote(self) -> bool:
        """Whether its detail may hold text of its file."""
        return self.kind in ("unresolved-import", "unreadable-file")

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", self.path, self.line, self.detail)


class CodeFile(NamedTuple):
    language: str
    """Files can import each other only if this is the same: Java and Kotlin share one."""
    test: bool
    origin: Literal["written", "generated", "vendored"]
    scope: str = ""
    """Files with the same scope use each other with no import (a Go or Java package). Empty if there is none."""

    @property
    def is_main(self) -> bool:
        """Whether it is the product's own code: no test, and neither generated nor vendored."""
        return self.origin == "written" and not self.test

    @property
    def package(self) -> str:
        """The name of the package that it declares itself a part of, if its language has such."""
        return self.scope.rpartition(":")[2]


class Package(NamedTuple):
    """A name by which a contract may mean a directory: a distribution, crate, module path or import name."""

    name: str
    directory: str
    provenance: Provenance


class Requirement(NamedTuple):
    """A build file's dependency on another package of the repository."""

    manifest: str
    target: str
    """The directory of the package that it requires."""

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", self.manifest, None, f"requires {self.target}")


class ThirdParty(NamedTuple):
    """A file's import of a package from outside the repository and the standard library."""

    source: str
    package: str
    line: int

    @property
    def provenance(self) -> Provenance:
        return Provenance("discovered", self.source, self.line, f"import of {self.package}")


class ImportStatement(NamedTuple):
    """An import as it is written, with where it leads. With no target and no package, it is the standard library's."""

    spec: str
    line: int
    kind: ImportKind
    test: bool
    names: tuple[str, ...]
    targets: tuple[str, ...]
    package: str
    """The third-party package that it takes from."""
    is_declaration: bool
    """Whether it only makes its target a part of the importer, as Rust's `mod` does."""


class MovedCode(NamedTuple):
    """What the analyzers would find once some files had moved, and their imports had been mended."""

    files: Mapping[str, CodeFile]
    packages: Sequence[Package]
    reader: "CodeReader"
    lost_imports: Callable[[str], Iterable[tuple[int, str]]]
    """Gives the line and the target of each import of a file that would lead elsewhere if it stayed as it is written.

    The file and the targets have their paths from before the moves.
    """
    gained_imports: Callable[[str], Iterable[Import]]
    """Gives those imports of a file that lead to no file before the moves, and to one after. Its target is that one."""
    new_declarer: Callable[[Import], str]
    """Gives the planned file that takes over a declaration, such as Rust's `mod`. For any other import it is empty."""


class CodeReader(Protocol):
    """Answers what few questions need, and the scan therefore does not keep."""

    def statements_of(self, path: str, specs: Container[str] | None = None) -> Sequence[ImportStatement]:
        """Return those of a source file's imports that resolve. With `specs`, only those that are written so."""
        ...

    def own_imports_in(self, path: str, data: bytes) -> Sequence[tuple[int, Sequence[str]]]:
        """Return the line and the names of each import of this repository's code, if a source file had this text."""
        ...

    def importers_by_spec(self) -> Mapping[str, Sequence[str]]:
        """Return the files that write each import, such as `os.path`, wherever it leads."""
        ...

    def names_of(self, path: str, data: bytes) -> FileNames:
        """Return the names in a source file with this text. It need not be one that was scanned."""
        ...

    def top_names(self, path: str, read: Callable[[], bytes]) -> Iterable[str]:
        """Return at least the names that a file offers to its package, without parsing it.

        `Type.member` is a member that it adds to a type, and `Type.` says that it may add any. `.member`
        is an extension method that is in sight everywhere.
        """
        ...

    def outline(
        self, path: str, data: bytes, *, is_complete: bool = False, lines: Sequence[int] | None = None
    ) -> Sequence[Definition]:
        """Return the definitions of any file with this text. There are none if no analyzer can read it.

        Unless `is_complete`, those that say little to a reader may be left out, such as plain variables. With
        `lines`, which are sorted, so may those that touch none of them.
        """
        ...

    def opening(self, data: bytes) -> bytes:
        """Return a short text whole, and of a long one a start that can be parsed by itself."""
        ...

    def without_comments(self, path: str, data: bytes) -> bytes:
        """Leave out the comments and docstrings, and keep each line where it is. An unknown format stays whole."""
        ...

    def only_strings(self, path: str, data: bytes) -> bytes:
        """Leave out all but the strings, and keep each line where it is. An unknown format has none."""
        ...

    def tokens_on(self, path: str, data: bytes, lines: Sequence[int]) -> Sequence[CodeToken]:
        """Return the tokens that touch some lines of a source file with this text. The lines are sorted."""
        ...

    def reads_alike(self, path: str, old: bytes, new: bytes) -> bool:
        """Tell whether two texts of a source file differ in no more than layout, and comments that no tool obeys."""
        ...

    def call_finder(self, source: Source) -> CallFinder:
        """Return what tells how each file is run as a test. It reads the runners' configs when it needs them."""
        ...

    def task_runner(self, language: str) -> "TaskRunner":
        """Return the runner of a language that has `task_programs`."""
        ...

    def excerpt(self, path: str, data: bytes, words: Collection[str], *, keeps_types: bool = False) -> bytes:
        """Return a text that is quicker to parse, in which some words mean the same and stand on the same lines.

        With `keeps_types`, so does all that the type of a receiver can rest on.
        """
        ...

    def after_moves(self, source: Source, tree: Tree, homes: Mapping[str, str], manifests: Iterable[str]) -> MovedCode:
        """Return the code of a tree in which each of some files and directories has a new path. Nothing is parsed.

        The `manifests` are today's.
        """
        ...


@dataclass(frozen=True)
class Code:
    """All that the analyzers found. Every sequence is sorted."""

    files: Mapping[str, CodeFile]
    reader: CodeReader = field(compare=False, repr=False)
    imports: Sequence[Import] = ()
    third_party: Sequence[ThirdParty] = ()
    unknowns: Sequence[Unknown] = ()
    manifests: Sequence[str] = ()
    packages: Sequence[Package] = ()
    """The packages, sorted by directory only. Each directory's own manifest name comes before its other names."""
    requirements: Sequence[Requirement] = ()
    manifest_contents: Mapping[str, object] = field(default_factory=dict[str, object], compare=False, repr=False)
    """The manifests as their analyzers parsed them, by path. Private ones are among them."""
    languages: Mapping[str, Language] = field(default_factory=dict[str, Language], repr=False)
    """Every language that has an analyzer, by name."""
    conventions: Mapping[str, Conventions] = field(default_factory=dict[str, Conventions], repr=False)
    """The conventions of the languages that have a file or a manifest here, by name."""

    def conventions_of(self, path: str) -> Conventions:
        """Return the conventions of a file's language, or the defaults for anything that is no source file."""
        file = self.files.get(path)
        return self.conventions.get(file.language, NO_CONVENTIONS) if file else NO_CONVENTIONS

    @cached_property
    def toolchains(self) -> Mapping[str, Toolchain]:
        """The toolchain of each language that is here, by rank."""
        ranked = sorted(self.conventions.items(), key=lambda item: item[1].toolchain.rank)
        return {language: conventions.toolchain for language, conventions in ranked}

    @cached_property
    def wrappers(self) -> dict[str, str]:
        """The commands of every language that run the rest of their line."""
        return {name: valued for language in self.languages.values() for name, valued in language.wrappers.items()}

    @cached_property
    def programs(self) -> frozenset[str]:
        """The well-known programs of every language."""
        return frozenset(
            name for one in self.languages.values() for name in (*one.task_programs, *one.programs.split())
        )

    def manifest_keys(self, path: str) -> ManifestKeys:
        """Return where a manifest keeps what core asks of it."""
        known = (toolchain.manifests.get(paths.name(path)) for toolchain in self.toolchains.values())
        return next(filter(None, known), ManifestKeys())

    def lists_dependencies(self, path: str) -> bool:
        return any(re.fullmatch(toolchain.dependency_files, paths.name(path)) for toolchain in self.toolchains.values())

    def autoloads(self, languages: Iterable[str]) -> bool:
        """Tell whether each of some languages can load code with no import."""
        return all(self.conventions.get(language, NO_CONVENTIONS).scoping.autoloads for language in languages)

    def is_test(self, path: str) -> bool:
        return path in self.files and self.files[path].test

    def imports_from(self, path: str) -> Sequence[Import]:
        """Return the imports that any file under `path` makes."""
        return _under(self.imports, _SOURCE, path)

    def imports_into(self, path: str) -> Sequence[Import]:
        """Return the imports of anything under `path`. For a file, that includes the imports of its directory."""
        found = _under(self._by_target, _TARGET, path)
        if path not in self.files or self.files[path].test:
            return found
        language = self.files[path].language
        whole = _equal(self._by_target, _TARGET, paths.parent(path))
        return [*found, *(imported for imported in whole if self.files[imported.source].language == language)]

    def requirements_from(self, path: str) -> Sequence[Requirement]:
        """Return what the build files under `path` require."""
        return _under(self.requirements, attrgetter("manifest"), path)

    def third_party_from(self, path: str) -> Sequence[ThirdParty]:
        return _under(self.third_party, _SOURCE, path)

    @cached_property
    def _by_target(self) -> list[Import]:
        return sorted(self.imports, key=_TARGET)


_Row = TypeVar("_Row")


def _equal(rows: Sequence[_Row], key: Callable[[_Row], str], path: str) -> Sequence[_Row]:
    return rows[bisect_left(rows, path, key=key) : bisect_right(rows, path, key=key)]


def _under(rows: Sequence[_Row], key: Callable[[_Row], str], path: str) -> Sequence[_Row]:
    if path == paths.ROOT:
        return rows
    below = rows[bisect_left(rows, path + "/", key=key) : bisect_left(rows, path + "0", key=key)]
    return [*_equal(rows, key, path), *below]
